/* What selectors match, and what follows from it for the pods that they match. */
#include "base/table.h"
#include "kube/definitions.h"
#include "label_index.h"
#include "relations.h"

struct selections {
    struct arena *arena, *scratch;
    struct label_index *index;
    struct table by_selector;
    struct buffer key;
};

/* Selectors that differ only in their placeholders match the same, so they share a key. */
static void write_key(struct buffer *key, const struct selector *selector)
{
    buffer_truncate(key, 0);
    buffer_add_char(key, '\0');
    for (size_t i = 0; i < selector->requirements.count; i++) {
        const struct requirement *requirement = &selector->requirements.items[i];
        if (!requirement->has_placeholder)
            requirement_format(key, requirement);
        buffer_add_char(key, '\0');
    }
}

static struct selection *select_for(struct selections *selections, struct member *member,
                                    size_t workload_limit)
{
    write_key(&selections->key, member->selector);
    void **slot = table_slot(selections->scratch, &selections->by_selector, selections->key.data,
                             selections->key.length);
    if (!*slot) {
        struct selection found = label_index_select(selections->arena, selections->index,
                                                    member->selector, workload_limit);
        *slot = arena_copy(selections->arena, &found, sizeof found);
    }
    member->selection = *slot;
    return member->selection;
}

static bool is_of_job(const struct object *object)
{
    return object->kind == KIND_JOB || object->kind == KIND_CRON_JOB ||
           (object->owner && text_equal(object->owner->kind, kind_name(KIND_JOB)));
}

/* A pod or a ReplicaSet that its workload's replicas already count. */
static bool is_of_workload(const struct member *member)
{
    const struct owner *owner = member->object->owner;
    return owner && !member->is_workload &&
           (KIND_BIT(kind_of_object(span_of(NULL), span_of(owner->kind))) & WORKLOAD_KINDS);
}

/* Of an object's definitions that go with the budget, the largest counts. */
static amount count_pods(const struct member *budget)
{
    amount total = 0, of_previous = 0;
    const struct member *previous = NULL;
    bool has_workload = false, has_owned = false;
    struct nearby walk = {.list = &budget->selection->matches, .other = budget};
    for (const struct selected *selected; (selected = nearby_next(&walk));) {
        const struct member *member = selected->member;
        if (is_of_job(member->object) || member->is_hook)
            continue;
        if (is_of_workload(member)) {
            has_owned = true;
            continue;
        }
        if (selected->match != MATCH_ALL || !amount_known(member->maker->least))
            return AMOUNT_UNKNOWN;
        if (!previous || !member_is_same_object(previous, member))
            of_previous = 0;
        total += GREATER(member->maker->least - of_previous, 0);
        of_previous = GREATER(of_previous, member->maker->least);
        previous = member;
        has_workload |= member->is_workload;
    }
    return has_owned && !has_workload ? AMOUNT_UNKNOWN : total;
}

static bool has_no_scale(const struct member *member)
{
    const kind_set kinds = KIND_BIT(KIND_DAEMON_SET) | KIND_BIT(KIND_JOB) | KIND_BIT(KIND_CRON_JOB);
    const struct object *object = member->object;
    enum kind kind = object->kind == KIND_POD && object->owner
                         ? kind_of_object(span_of(NULL), span_of(object->owner->kind))
                         : object->kind;

    /* A stored Job may have no pod left, and a dump with pods would show one. */
    bool shows_no_pod =
        object->kind != KIND_POD && object->origin != ORIGIN_MANIFEST && is_of_job(object);
    return (KIND_BIT(kind) & kinds) && !shows_no_pod;
}

/* A hook's pod is there only for a while, so any other comes first. */
static const struct member *find_unscaled(const struct member *budget)
{
    const struct member *hook = NULL;
    struct nearby walk = {.list = &budget->selection->matches, .other = budget};
    for (const struct selected *selected; (selected = nearby_next(&walk));) {
        if (selected->match < MATCH_SOME || !has_no_scale(selected->member))
            continue;
        if (!selected->member->is_hook)
            return selected->member;
        hook = hook ? hook : selected->member;
    }
    return hook;
}

/* Counts once for each file at most, and only once if no match has several definitions. */
static void tell_budgets(const struct selection *selection)
{
    bool has_repeats = false;
    for (size_t i = 0; i < selection->matches.count; i++)
        has_repeats |= selection->matches.items[i].member->definitions.count > 1;
    const struct member *last = NULL;
    for (size_t i = 0; i < selection->budgets.count; i++) {
        struct member *budget = selection->budgets.items[i].member;
        bool is_as_last =
            last && (!has_repeats || last->object->source.file == budget->object->source.file);
        budget->pod_count = is_as_last ? last->pod_count : count_pods(budget);
        budget->unscaled = is_as_last ? last->unscaled : find_unscaled(budget);
        last = budget;
    }
}

static void tell_selected(struct arena *arena, struct selection *selection)
{
    for (size_t i = 0; i < selection->matches.count; i++) {
        const struct selected *selected = &selection->matches.items[i];
        struct pod_maker *maker = selected->member->maker;
        if (!maker)
            continue;
        if (selection->services.count && selected->match >= MATCH_SOME && !maker->service)
            maker->service = selection->services.items[0].member;
        maker->may_have_budget |= selection->budgets.count > 0;
        if (selection->budgets.count && selected->match == MATCH_ALL &&
            selected->member->is_workload)
            LIST_PUSH(arena, maker->budget_selections, selection);
    }
}

void relate_selectors(struct arena *arena, struct arena *scratch, const struct space *space)
{
    struct member_range members = space->members;
    struct selections selections = {
        .arena = arena, .scratch = scratch, .index = label_index_build(scratch, members)};

    /* Services and budgets come first, since they need every match and workloads only a few. */
    for (size_t i = 0; i < members.count; i++) {
        struct member *member = &members.items[i];
        if (!member->selector || member->is_workload)
            continue;
        struct selection *selection = select_for(&selections, member, SIZE_MAX);
        selected_list *users = member->service ? &selection->services : &selection->budgets;
        LIST_PUSH(arena, *users, (struct selected){member, MATCH_ALL});
    }
    struct arena port_scratch = {0};
    for (size_t i = 0; i < selections.by_selector.entries.count; i++) {
        struct selection *selection = selections.by_selector.entries.items[i].value;
        tell_selected(arena, selection);
        tell_budgets(selection);
        relate_ports(&port_scratch, selection);
        arena_reset(&port_scratch);
    }
    for (size_t i = 0; i < members.count; i++) {
        if (members.items[i].selector && members.items[i].is_workload)
            select_for(&selections, &members.items[i], SELECTION_WORKLOAD_LIMIT);
    }
    arena_free(&port_scratch);
    buffer_free(&selections.key);
}
