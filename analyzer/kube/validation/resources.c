/* The requests and limits of a container or of a whole pod. */
#include "between.h"
#include "kube/placeholder.h"
#include "kube/pod_template.h"
#include "kube/quantity.h"
#include "slips.h"

#define HUGE_PAGES "hugepages-"

/* A device, or anything else that is handed out whole and never overcommitted. */
static bool is_extended(const char *name)
{
    return strchr(name, '/') && !text_contains(name, "kubernetes.io/");
}

static bool is_cpu_or_memory(const char *name)
{
    return strcmp(name, "cpu") == 0 || strcmp(name, "memory") == 0;
}

bool is_container_resource(const char *name)
{
    if (is_cpu_or_memory(name) || text_equal(name, "ephemeral-storage"))
        return true;
    return form_accepts(FORM_LABEL_KEY, span_of(name)) && !text_starts_with(name, "requests.") &&
           (strchr(name, '/') || text_starts_with(name, HUGE_PAGES));
}

static bool has_cpu_or_memory(const struct node *list)
{
    NODE_EACH (member, list) {
        if (!member->key || is_cpu_or_memory(member->key) || text_is_placeholder(member->key))
            return true;
    }
    return node_is_placeholder(list);
}

static void refuse_name(const struct frame *at, enum api_field field, const struct node *member)
{
    static const char *const usual[] = {"cpu", "memory", "ephemeral-storage"};
    const char *meant = text_nearest(member->key, usual, COUNT_OF(usual));
    if (!meant || text_equal(meant, member->key))
        refuse_part(at, field, member, "is no resource that a %s can have",
                    at->via == PodSpec_resources ? "whole pod" : "container");
    else
        refuse_part(at, field, member, "should be spelt %s", meant)->topic =
            is_watched(at, field) ? TOPIC_SLIP : TOPIC_FIELD;
}

static void validate_amounts(const struct frame *at, enum api_field field, bool has_basics)
{
    const struct node *list = value_of(at, field);
    for (size_t i = 0; node_is(list, NODE_MAP) && i < list->length; i++) {
        const struct node *member = &list->children[i];
        const char *name = member->key;
        if (is_cpu_or_memory(name) || text_is_placeholder(name))
            continue;
        amount quantity = quantity_read(member), page;
        bool is_paged = text_starts_with(name, HUGE_PAGES);
        if (at->via == PodSpec_resources ? !is_paged : !is_container_resource(name))
            refuse_name(at, field, member);
        else if (is_extended(name) && quantity > 0 && quantity < INT64_MAX &&
                 quantity % QUANTITY_ONE)
            refuse_value(at, field, member, "must be a whole number");
        else if (is_paged && (!quantity_parse(name + strlen(HUGE_PAGES), &page) || page <= 0 ||
                              (quantity > 0 && quantity % page)))
            refuse_value(at, field, member, "must be a whole number of pages");
        else if (is_paged && !has_basics)
            refuse_part(at, field, member, "needs cpu or memory beside it");
    }
}

static void validate_requests(const struct frame *at)
{
    enum api_field field = ResourceRequirements_requests;
    const struct node *requests = value_of(at, field);
    const struct node *limits = value_of(at, ResourceRequirements_limits);
    struct node_index by_name = node_index_of(at->walk->arena, limits);
    for (size_t i = 0; node_is(requests, NODE_MAP) && i < requests->length; i++) {
        const struct node *request = &requests->children[i];
        const struct node *limit = node_index_get(&by_name, request->key);
        bool is_exact = is_extended(request->key) || text_starts_with(request->key, HUGE_PAGES);
        if (!node_is_set(limit)) {
            if (is_exact && node_is_set(request) && !node_is_placeholder(limits) &&
                !text_is_placeholder(request->key))
                refuse_part(at, field, request, "needs an equal limit");
            continue;
        }
        amount wanted = quantity_read(request), allowed = quantity_read(limit);
        if (amount_known(wanted) && amount_known(allowed) &&
            (is_exact ? wanted != allowed : wanted > allowed))
            refuse_value(at, field, request, "%s its limit of %s",
                         is_exact ? "must equal" : "may not be above", limit->text);
    }
}

/* What a pod states for itself must cover its containers. */
static void validate_pod_totals(const struct frame *at)
{
    static const char *const resources[] = {"cpu", "memory"};
    struct arena *arena = at->walk->arena;
    const struct node *containers_alone = node_with(arena, at->parent->map, "resources", NULL);
    struct pod_template pod =
        pod_template_read(arena, node_with(arena, NULL, "spec", containers_alone));
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        const struct node *request =
            node_get(value_of(at, ResourceRequirements_requests), resources[i]);
        const struct node *limit =
            node_get(value_of(at, ResourceRequirements_limits), resources[i]);
        const struct node *cover = node_is_set(request) ? request : limit;
        if (amount_known(quantity_read(cover)) &&
            pod_request(&pod, resources[i]) > quantity_read(cover))
            refuse_value(
                at, cover == request ? ResourceRequirements_requests : ResourceRequirements_limits,
                cover, "may not be below what the containers request together");
        amount highest = 0;
        EACH_CONTAINER (container, &pod) {
            if (container->role == ROLE_MAIN)
                highest =
                    GREATER(highest, quantity_read(node_get(container->limits, resources[i])));
        }
        if (amount_known(quantity_read(limit)) && highest > quantity_read(limit))
            refuse_value(at, ResourceRequirements_limits, limit,
                         "may not be below a container's limit");
    }
}

void validate_resources(struct frame *at)
{
    bool has_basics = has_cpu_or_memory(value_of(at, ResourceRequirements_requests)) ||
                      has_cpu_or_memory(value_of(at, ResourceRequirements_limits));
    validate_amounts(at, ResourceRequirements_requests, has_basics);
    validate_amounts(at, ResourceRequirements_limits, has_basics);
    validate_requests(at);
    if (at->via == PodSpec_resources) {
        forbid(at, ResourceRequirements_claims, "for a whole pod");
        validate_pod_totals(at);
    }
}

void validate_resource_claim(struct frame *at)
{
    struct walk *walk = at->walk;
    const char *name = word_of(at, ResourceClaim_name, NULL);
    if (name && !walk->has_open_claim &&
        !names_have(walk->arena, &walk->names, PodResourceClaim_name, name))
        refuse_value(at, ResourceClaim_name, NULL, "must name one of the pod's resourceClaims");
}
