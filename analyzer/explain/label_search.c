#include "explain/label_search.h"

#include "base/buffer.h"
#include "kube/selector.h"

/* With no label, the list of all in the namespace. */
static workload_list *list_for(struct label_search *search, const struct history *history,
                               const struct node *label)
{
    struct buffer key = {0};
    buffer_add(&key, &history, sizeof history);
    if (label)
        buffer_format(&key, "%s=%s", label->key, text_or(label_value(label), ""));
    void **slot = table_slot(search->arena, &search->by_label, key.data, key.length);
    buffer_free(&key);
    if (!*slot)
        *slot = ARENA_NEW(search->arena, workload_list);
    return *slot;
}

static void add_workload(struct label_search *search, const struct workload *workload)
{
    const struct spec *previous = NULL;
    for (size_t i = 0; i < workload->life->states.count; i++) {
        const struct spec *spec = workload->life->states.items[i].spec;
        if (!spec || spec == previous)
            continue;
        previous = spec;
        const struct node *labels = node_at(spec->template, "metadata.labels");
        for (size_t l = 0; node_is(labels, NODE_MAP) && l < node_count(labels); l++) {
            workload_list *list = list_for(search, workload->history, node_child(labels, l));
            if (!list->count || LIST_LAST(*list) != workload)
                LIST_PUSH(search->arena, *list, workload);
        }
    }
}

workload_list workloads_that_may_have(struct label_search *search, const struct history *history,
                                      const struct node *labels)
{
    workload_list *fewest = list_for(search, history, NULL);
    for (size_t i = fewest->count; i < history->workloads.count; i++) {
        LIST_PUSH(search->arena, *fewest, history->workloads.items[i]);
        add_workload(search, history->workloads.items[i]);
    }
    for (size_t l = 0; node_is(labels, NODE_MAP) && l < node_count(labels); l++) {
        workload_list *list = list_for(search, history, node_child(labels, l));
        fewest = list->count < fewest->count ? list : fewest;
    }
    return *fewest;
}
