#include "explain/change_log.h"

#include "base/buffer.h"
#include "base/table.h"
#include "explain/causes.h"
#include "history/chain.h"
#include "kube/references.h"
#include "kube/selector.h"

/* One run of a tool writes a ConfigMap a moment before the workload that will read it. */
#define USE_LEAD (10 * SECOND)

struct use {
    const struct workload *workload;
    struct interval during;
};

typedef LIST(struct use) use_list;

struct usage {
    struct arena *arena;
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
    struct use *last = uses->count ? &LIST_LAST(*uses) : NULL;
    if (last && last->workload == use.workload && use.during.from <= last->during.until)
        last->during.until = GREATER(last->during.until, use.during.until);
    else
        LIST_PUSH(usage->arena, *uses, use);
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
    usage->arena = arena;
    for (size_t i = 0; i < timeline->workloads.count; i++) {
        const struct workload *workload = timeline->workloads.items[i];
        struct object_name home = {kind_name(KIND_NAMESPACE), NULL, workload->history->namespace};
        add_use(usage, home,
                (struct use){workload, {workload->life->created, life_gone_at(workload->life)}});
        add_workload(usage, workload);
    }
    return usage;
}

static bool selects(struct arena *scratch, const struct edit *edit, const struct node *object,
                    const struct life *workload)
{
    const struct state *state = life_state_at(workload, edit->at);
    if (!state_template_id(state))
        state = life_last_with_spec(workload);
    const struct node *spec = node_get(object, "spec");
    const struct node *pods = node_get(spec, "podSelector");
    struct selector selector;
    bool is_read =
        edit->record->kind == KIND_SERVICE
            ? selector_read_map(scratch, node_get(spec, "selector"), &selector)
            : selector_read(scratch, pods ? pods : node_get(spec, "selector"), &selector);
    return is_read && state && state->spec &&
           selector_matches(&selector, node_at(state->spec->template, "metadata.labels"));
}

static bool governs(struct arena *scratch, const struct edit *edit, const struct workload *workload)
{
    const struct life *life = workload->life;
    enum kind kind = edit->record->kind;
    if (life_gone_at(life) < edit->at || shortly_before(life->created) > edit->at)
        return false;
    if (kind == KIND_QUOTA || kind == KIND_LIMIT_RANGE)
        return true;
    const struct node *target =
        node_at(edit->after ? edit->after : edit->before, "spec.scaleTargetRef");
    if (target)
        return text_equal(node_string(node_get(target, "name")), life->name) &&
               text_equal(
                   text_or(node_string(node_get(target, "kind")), kind_name(KIND_DEPLOYMENT)),
                   kind_name(life->kind));
    return selects(scratch, edit, edit->before, life) || selects(scratch, edit, edit->after, life);
}

static bool may_govern(const struct edit *edit)
{
    const kind_set kinds = KIND_BIT(KIND_QUOTA) | KIND_BIT(KIND_LIMIT_RANGE) |
                           KIND_BIT(KIND_SERVICE) | KIND_BIT(KIND_BUDGET) |
                           KIND_BIT(KIND_AUTOSCALER) | KIND_BIT(KIND_SCALED_OBJECT);
    return kinds & KIND_BIT(edit->record->kind) || text_equal(edit->object.kind, "NetworkPolicy");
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

user_list usage_of(struct usage *usage, const struct edit *edit)
{
    struct arena scratch = {0};
    user_list found = {0}, users = {0};
    const use_list *uses = uses_of(usage, edit->history->cluster, edit->object);
    for (size_t i = 0; i < uses->count; i++)
        if (uses->items[i].during.from <= edit->at && edit->at <= uses->items[i].during.until)
            LIST_PUSH(&scratch, found, uses->items[i].workload);
    for (size_t i = 0; may_govern(edit) && i < edit->history->workloads.count; i++)
        if (governs(&scratch, edit, edit->history->workloads.items[i]))
            LIST_PUSH(&scratch, found, edit->history->workloads.items[i]);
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
