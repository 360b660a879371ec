/* The pods are refused by a quota or a LimitRange: which write made it too tight for them? */
#include "trail.h"

#include "kube/pod_template.h"
#include "kube/quantity.h"

struct demand {
    const char *resource; /* the key in `spec.hard`; NULL where the message has none */
    amount total;         /* that the quota would have had to allow; may be unknown */
};

static enum truth quota_refuses(const struct demand *demand, const struct node *quota)
{
    if (!quota || !demand->resource)
        return TRUTH_UNKNOWN;
    amount hard = quantity_read(node_get(node_at(quota, "spec.hard"), demand->resource));
    return truth_of(amount_known(hard) && (!amount_known(demand->total) || hard < demand->total));
}

/* What does not exist refuses nothing, and a dump shows only how the object stands now. */
static enum bearing bearing_of_rule(const struct edit *edit, enum truth touches, enum truth before,
                                    enum truth after)
{
    if (edit->owned)
        return touches == TRUTH_NO || after == TRUTH_NO ? BEARING_NONE : BEARING_UNKNOWN;
    return bearing_between(touches, edit->effect == EDIT_CREATE ? TRUTH_NO : before,
                           edit->effect == EDIT_DELETE ? TRUTH_NO : after);
}

static enum bearing bearing_on_quota(const void *context, const struct edit *edit)
{
    const struct demand *demand = context;
    if (edit->before && edit->after && edit_touches(edit, FIELD("spec", "hard")) == TRUTH_NO &&
        edit_touches(edit, FIELD("spec")) == TRUTH_YES)
        return BEARING_UNKNOWN; /* its scopes */
    return bearing_of_rule(edit, edit_touches(edit, FIELD("spec", "hard", demand->resource)),
                           quota_refuses(demand, edit->before), quota_refuses(demand, edit->after));
}

static amount quantity_in(struct arena *arena, struct span text)
{
    amount value;
    return quantity_parse(span_text(arena, text), &value) ? value : AMOUNT_UNKNOWN;
}

/* A quota lets pods through until it is full, so those of this very rollout do not clear it. */
enum outcome_of_trail follow_quota(struct trail *trail)
{
    const struct meaning *meaning = &trail->symptom.meaning;
    struct object_name quota = {meaning->kind, trail->workload->history->namespace,
                                span_text(trail->arena, meaning->name)};
    struct demand demand = {span_text(trail->arena, meaning->part), AMOUNT_UNKNOWN};
    struct quota_figures figures = quota_figures_of(meaning);
    demand.total = quantity_add(quantity_in(trail->arena, figures.requested),
                                quantity_in(trail->arena, figures.used));
    moment since = last_pod_made(trail->workload, trail->began - SECOND);
    if (!quota.name)
        return TRAIL_COLD;
    struct origin *origin = blame(trail, &(struct inquiry){edits_of_object(trail, quota),
                                                           {since, trail->symptom.at},
                                                           ROUTE_ADMISSION,
                                                           BASIS_SHOWN,
                                                           bearing_on_quota,
                                                           &demand});
    bool is_sure = origin && origin->basis == BASIS_SHOWN && origin->edit &&
                   (origin->edit->before || origin->edit->effect == EDIT_CREATE);
    if (origin && (is_sure || !trail->suspect))
        return TRAIL_SOLE;

    /* A template that asks for more explains it, and the write may as well have raised the quota.
     */
    trail->found.count = 0;
    return !trail->suspect && name_if_unlogged(trail, quota, ROUTE_ADMISSION, since) ? TRAIL_SOLE
                                                                                     : TRAIL_COLD;
}

/* What a container ends up with, after the API server's defaults and then the LimitRange's. */
struct allowance {
    amount request, limit;
};

static amount first_known(const struct node *const *maps, size_t count, const char *resource)
{
    for (size_t i = 0; i < count; i++)
        if (node_get(maps[i], resource))
            return quantity_read(node_get(maps[i], resource));
    return AMOUNT_UNKNOWN;
}

static struct allowance allowance_of(const struct container *container, const struct node *limits,
                                     const char *resource)
{
    const struct node *fallback = node_get(limits, "default"), *most = node_get(limits, "max");
    const struct node *for_limit[] = {container->limits, fallback, most};
    const struct node *for_request[] = {container->requests,
                                        container->limits,
                                        node_get(limits, "defaultRequest"),
                                        fallback,
                                        most,
                                        node_get(limits, "min")};
    return (struct allowance){first_known(for_request, COUNT_OF(for_request), resource),
                              first_known(for_limit, COUNT_OF(for_limit), resource)};
}

/* Models the LimitRanger's checks, and the validation that a request is within its limit. */
static bool breaks(const struct node *limits, const char *resource, struct allowance has)
{
    amount least = quantity_read(node_get(node_get(limits, "min"), resource));
    amount most = quantity_read(node_get(node_get(limits, "max"), resource));
    amount ratio = quantity_read(node_get(node_get(limits, "maxLimitRequestRatio"), resource));
    if (amount_known(least) && has.request < least)
        return true;
    if (amount_known(most) && (has.limit <= 0 || GREATER(has.limit, has.request) > most))
        return true;
    if (amount_known(ratio) &&
        (has.request <= 0 || has.limit <= 0 ||
         (double)has.limit / (double)has.request * QUANTITY_ONE > (double)ratio))
        return true;
    return has.limit > 0 && has.request > has.limit;
}

static bool limits_refuse(const struct node *limits, const struct pod_template *pod,
                          const char *resource)
{
    const char *type = node_string(node_get(limits, "type"));
    if (text_equal(type, "Pod"))
        return breaks(limits, resource,
                      (struct allowance){pod_request(pod, resource), pod_limit(pod, resource)});
    EACH_CONTAINER (container, pod)
        if (text_equal(type, "Container") &&
            breaks(limits, resource, allowance_of(container, limits, resource)))
            return true;
    return false;
}

static enum truth range_refuses(const struct pod_template *pod, const struct node *range)
{
    static const char *const fields[] = {"min", "max", "default", "maxLimitRequestRatio"};
    if (!range || !pod->spec)
        return TRUTH_UNKNOWN;
    const struct node *items = node_at(range, "spec.limits");
    NODE_EACH (limits, items) {
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            const struct node *resources = node_get(limits, fields[i]);
            NODE_EACH (resource, resources)
                if (limits_refuse(limits, pod, resource->key))
                    return TRUTH_YES;
        }
    }
    return TRUTH_NO;
}

static enum bearing bearing_on_range(const void *context, const struct edit *edit)
{
    return bearing_of_rule(edit, edit_touches(edit, FIELD("spec")),
                           range_refuses(context, edit->before),
                           range_refuses(context, edit->after));
}

/* The message never says which LimitRange. Where one's default limit is under a request, it does
 * not even say that it was one, and then only the bodies can. */
enum outcome_of_trail follow_limit_range(struct trail *trail)
{
    struct pod_template pod = pod_template_read(trail->arena, trail->template);
    struct interval window = {last_pod_made(trail->workload, trail->symptom.at), trail->symptom.at};
    edit_list edits = edits_between(
        journal_of_kind(trail->journal, trail->workload->history, kind_name(KIND_LIMIT_RANGE)),
        window.from, window.until);
    bool is_named = trail->symptom.meaning.sign == SIGN_LIMIT_RANGE;
    enum outcome_of_trail outcome = TRAIL_COLD;
    for (size_t i = edits.count; i-- > 0 && !outcome && edits.count - i <= SEARCH_LIMIT;) {
        enum bearing bearing = bearing_on_range(&pod, edits.items[i]);
        if ((bearing == BEARING_HARMS || (bearing == BEARING_UNKNOWN && is_named)) &&
            blame(trail, &(struct inquiry){edits_of_object(trail, edits.items[i]->object), window,
                                           ROUTE_ADMISSION, BASIS_LIKELY, bearing_on_range, &pod}))
            outcome = bearing == BEARING_HARMS ? TRAIL_SOLE : TRAIL_RIVAL;
    }
    return outcome;
}
