/* The fields that a server-side apply may not take from their managers. */
#include "kube/apply.h"
#include "kube/keyed.h"
#include "kube/managed_fields.h"
#include "kube/placeholder.h"
#include "kube/quantity.h"

struct search {
    struct arena *arena;
    const char *manager;
    conflict_list found;
};

static bool differs(const struct node *live, const struct node *next)
{
    amount quantity = quantity_read(live);
    return node_scalar(live) && node_scalar(next) && !node_equal(live, next) &&
           !node_is_placeholder(next) &&
           (!amount_known(quantity) || quantity != quantity_read(next));
}

static void search_owned(struct search *search, const char *parent, const char *name,
                         const struct node *owned, const struct node *live, const struct node *next)
{
    if (next->key && differs(live, next))
        LIST_PUSH(search->arena, search->found, (struct conflict){next, search->manager});
    const char *merge_key = node_is(live, NODE_LIST) ? merge_key_of(parent, name) : NULL;
    struct keyed has = keyed_parts(search->arena, live, merge_key);
    struct keyed gets = keyed_parts(search->arena, next, merge_key);
    NODE_EACH (element, owned) {
        const char *key = managed_fields_element(search->arena, element->key, merge_key);
        if (key && keyed_get(&has, key) && keyed_get(&gets, key))
            search_owned(search, name, merge_key ? name : key, element, keyed_get(&has, key),
                         keyed_get(&gets, key));
    }
}

static const char *manager_of(const struct node *entry)
{
    return text_or(node_string(node_get(entry, "manager")), "");
}

conflict_list apply_conflicts(struct arena *arena, const struct object *running,
                              const struct object *manifest)
{
    struct search search = {.arena = arena};
    const struct node *applier = managed_fields_applier(running->root);
    const struct node *entries = node_at(running->root, "metadata.managedFields");
    const struct node *live = node_get(running->root, "spec"),
                      *next = node_get(manifest->root, "spec");

    /* Controllers such as Argo CD's and Flux's always force. */
    if (!managed_fields_is_server_side(applier) || !next ||
        !(text_equal(manager_of(applier), "kubectl") || text_equal(manager_of(applier), "helm")))
        return search.found;
    NODE_EACH (entry, entries) {
        search.manager = manager_of(entry);

        /* Both tools hand over what they wrote before they applied on the server's side. */
        bool is_own = text_equal(search.manager, "kubectl-client-side-apply") ||
                      text_equal(search.manager, "before-first-apply") ||
                      text_equal(search.manager, "helm");
        if (entry != applier && !is_own)
            search_owned(&search, NULL, "spec", node_at(entry, "fieldsV1.f:spec"), live, next);
    }
    return search.found;
}
