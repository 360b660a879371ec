#include "explain/change_log.h"

#include "base/buffer.h"
#include "base/table.h"
#include "explain/causes.h"
#include "history/chain.h"
#include "history/tolerances.h"
#include "kube/references.h"
#include "kube/selector.h"

struct use {
    const struct workload *workload;
    struct interval during;
};

typedef LIST(struct use) use_list;

struct usage {
    struct arena *arena;
    struct label_search labels;
    struct table uses; /* by cluster, namespace, kind and name */
};

static use_list *uses_of(struct usage *usage, symbol cluster, struct object_name object)
{
    struct buffer key = {0};
    buffer_format(&key, "%s\n%s\n%s\n%s", text_or(cluster, ""), text_or(object.namespace, ""),
                  object.kind, text_or(object.name, ""));
    void **slot = table_slot(usage->arena, &usage->uses, key.data, key.length);
    buffer_free(&key);
    if (!*slot)
        *slot = ARENA_NEW(usage->arena, use_list);
    return *slot;
}

static void add_use(struct usage *usage, struct object_name object, struct use use)
{
    use_list *uses = uses_of(usage, use.workload->history->cluster, object);
    if (!uses->count || LIST_LAST(*uses).workload != use.workload ||
        use.during.from > LIST_LAST(*uses).during.until)
        LIST_PUSH(usage->arena, *uses, use);
    else if (use.during.until > LIST_LAST(*uses).during.until)
        LIST_LAST(*uses).during.until = use.during.until;
}

static moment shortly_before(moment at)
{
    return moment_known(at) ? at - USE_LEAD : MOMENT_UNKNOWN;
}

static void add_template(struct usage *usage, const struct workload *workload,
                         const struct node *template, struct interval during)
{
    struct arena scratch = {0};
    reference_list references = pod_references(&scratch, node_get(template, "spec"));
    for (size_t i = 0; i < references.count; i++) {
        const struct reference *reference = &references.items[i];
        const char *namespace = reference_is_cluster_wide(reference)
                                    ? NULL
                                    : text_or(reference->namespace, workload->history->namespace);
        add_use(usage, (struct object_name){reference->kind, namespace, reference->name},
                (struct use){workload, during});
    }
    arena_free(&scratch);
}

/* The first template that is known stands for the time before it too. */
static void add_workload(struct usage *usage, const struct workload *workload)
{
    const struct life *life = workload->life;
    const struct spec *spec = NULL;
    moment since = shortly_before(life->created);
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        if (!state_template_id(state) || (spec && spec->template_id == state->spec->template_id))
            continue;
        if (spec) {
            add_template(usage, workload, spec->template, (struct interval){since, state->at});
            since = shortly_before(state->at);
        }
        spec = state->spec;
    }
    if (spec)
        add_template(usage, workload, spec->template, (struct interval){since, life_gone_at(life)});
    for (size_t i = 0; i < workload->pods.count; i++) {
        const struct life *pod = workload->pods.items[i];
        if (pod_node(pod))
            add_use(usage, (struct object_name){kind_name(KIND_NODE), NULL, pod_node(pod)},
                    (struct use){workload, {pod->created, life_gone_at(pod)}});
    }
}

struct usage *usage_index(struct arena *arena, const struct timeline *timeline)
{
    struct usage *usage = ARENA_NEW(arena, struct usage);
    usage->arena = usage->labels.arena = arena;
    for (size_t i = 0; i < timeline->workloads.count; i++) {
        const struct workload *workload = timeline->workloads.items[i];
        struct object_name home = {kind_name(KIND_NAMESPACE), NULL, workload->history->namespace};
        add_use(usage, home,
                (struct use){workload, {workload->life->created, life_gone_at(workload->life)}});
        add_workload(usage, workload);
    }
    return usage;
}

static bool exists_at(const struct life *life, moment at)
{
    return shortly_before(life->created) <= at && at <= life_gone_at(life);
}

static const struct node *pod_labels_at(const struct life *workload, moment at)
{
    const struct state *state = life_state_at(workload, at);
    if (!state_template_id(state))
        state = life_last_with_spec(workload);
    return state && state->spec ? node_at(state->spec->template, "metadata.labels") : NULL;
}

/* `object` is a Service, a budget or a NetworkPolicy, on one side of the edit. */
static void add_selected(struct usage *usage, struct arena *scratch, const struct edit *edit,
                         const struct node *object, workload_list *found)
{
    bool is_service = edit->record->kind == KIND_SERVICE;
    const struct node *wanted =
        node_at(object, edit->record->kind == KIND_OTHER ? "spec.podSelector" : "spec.selector");
    struct selector selector;
    if (!(is_service ? selector_read_map : selector_read)(scratch, wanted, &selector) ||
        (is_service && !node_count(wanted)))
        return;
    workload_list candidates = workloads_that_may_have(
        &usage->labels, edit->history, is_service ? wanted : node_get(wanted, "matchLabels"));
    for (size_t i = 0; i < candidates.count; i++) {
        const struct life *life = candidates.items[i]->life;
        if (exists_at(life, edit->at) && selector_matches(&selector, pod_labels_at(life, edit->at)))
            LIST_PUSH(scratch, *found, candidates.items[i]);
    }
}

static void add_governed(struct usage *usage, struct arena *scratch, const struct edit *edit,
                         workload_list *found)
{
    enum kind kind = edit->record->kind;
    const struct history *history = edit->history;
    const struct node *target =
        node_at(edit->after ? edit->after : edit->before, "spec.scaleTargetRef");
    if (kind == KIND_QUOTA || kind == KIND_LIMIT_RANGE) {
        for (size_t i = 0; i < history->workloads.count; i++)
            if (exists_at(history->workloads.items[i]->life, edit->at))
                LIST_PUSH(scratch, *found, history->workloads.items[i]);
    } else if (node_string(node_get(target, "name"))) {
        const struct workload_kind *scaled = workload_kind_named(
            text_or(node_string(node_get(target, "kind")), kind_name(KIND_DEPLOYMENT)));
        const struct life *life =
            scaled ? history_find(history, scaled->kind, node_string(node_get(target, "name")))
                   : NULL;
        if (life && history_workload_of(life))
            LIST_PUSH(scratch, *found, history_workload_of(life));
    } else if (kind == KIND_SERVICE || kind == KIND_BUDGET ||
               text_equal(edit->object.kind, "NetworkPolicy")) {
        add_selected(usage, scratch, edit, edit->before, found);
        add_selected(usage, scratch, edit, edit->after, found);
    }
}

static int by_place(const void *left, const void *right)
{
    const struct life *a = (*(const struct workload *const *)left)->life;
    const struct life *b = (*(const struct workload *const *)right)->life;
    int order = text_compare(a->history->namespace, b->history->namespace);
    order = order ? order : COMPARE(a->kind, b->kind);
    order = order ? order : text_compare(a->name, b->name);
    return order ? order : COMPARE(a->created, b->created);
}

workload_list usage_of(struct usage *usage, const struct edit *edit)
{
    struct arena scratch = {0};
    workload_list found = {0}, users = {0};
    const use_list *uses = uses_of(usage, edit->history->cluster, edit->object);
    for (size_t i = 0; i < uses->count; i++)
        if (uses->items[i].during.from <= edit->at && edit->at <= uses->items[i].during.until)
            LIST_PUSH(&scratch, found, uses->items[i].workload);
    add_governed(usage, &scratch, edit, &found);
    const struct workload *owner = edit->life ? history_workload_of(edit->life) : NULL;
    if (owner && owner->life != edit->life)
        LIST_PUSH(&scratch, found, owner);

    LIST_SORT(found, by_place);
    for (size_t i = 0; i < found.count; i++)
        if (!i || !object_name_equal(object_name_of(found.items[i]->life),
                                     object_name_of(found.items[i - 1]->life)))
            LIST_PUSH(usage->arena, users, found.items[i]);
    arena_free(&scratch);
    return users;
}
