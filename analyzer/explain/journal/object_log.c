/* Turns the records on one object into edits: the states of its lives, other writes, and what the
 * managedFields of a dump remember. */
#include "parts.h"

#include "doc/json.h"
#include "history/chain.h"
#include "history/tolerances.h"
#include "kube/patch.h"

struct reading {
    struct arena *arena;
    struct table *trees;
    struct object_log *object_log;
};

static const struct node *tree_of(const struct reading *reading, symbol text)
{
    if (!text)
        return NULL;
    void **slot = table_slot(reading->arena, reading->trees, TABLE_KEY(text));
    if (!*slot)
        *slot = (void *)node_from_json(reading->arena, symbol_span(text), NULL);
    return *slot;
}

static struct edit edit_of(const struct reading *reading, const struct observation *record,
                           moment at)
{
    bool is_creation =
        !record->subresource && (record->verb == VERB_CREATE || record->code == HTTP_CREATED);
    return (struct edit){
        .object = reading->object_log->object,
        .history = reading->object_log->history,
        .at = at,
        .effect = observation_is_removal(record) ? EDIT_DELETE
                  : is_creation                  ? EDIT_CREATE
                                                 : EDIT_CHANGE,
        .record = record,
        .manager = record->actor ? record->actor->manager : NULL,
        .patch = tree_of(reading, record->details->patch),
        .replicas_before = AMOUNT_UNKNOWN,
        .replicas_after = AMOUNT_UNKNOWN,
        .hides_data = record->kind == KIND_CONFIG_MAP || record->kind == KIND_SECRET,
    };
}

static void keep(const struct reading *reading, const struct edit *edit)
{
    LIST_PUSH(reading->arena, reading->object_log->edits,
              arena_copy(reading->arena, edit, sizeof *edit));
}

static const struct node *object_in(struct arena *arena, const struct state *state)
{
    if (!state || !state_knows(state, FACT_LABELS | FACT_SPEC))
        return NULL;
    const struct node *metadata = node_with(arena, NULL, "labels", state->labels);
    metadata = node_with(arena, metadata, "annotations", state->annotations);
    const struct node *spec = state->spec ? state->spec->root : NULL;
    if (node_get(spec, "replicas"))
        spec = node_with(arena, spec, "replicas", NULL);
    return node_with(arena, node_with(arena, NULL, "metadata", metadata), "spec", spec);
}

/* Of the control plane's writes to a node, those that taint it or take it away. */
static bool is_worth_an_edit(const struct life *life, const struct state *state)
{
    const struct observation *write = state->write;
    if (!write || write->kind != life->kind || write->subresource == SUBRESOURCE_STATUS ||
        write->subresource == SUBRESOURCE_BINDING)
        return false;
    return life->kind == KIND_NODE || write_is_by_client(write);
}

/* A quota's status repeats its limits, and the answer to a write still has the old ones. */
static const struct node *quota_before(const struct reading *reading, const struct state *state,
                                       const struct node *after)
{
    struct arena *arena = reading->arena;
    const struct node *hard = node_get(tree_of(reading, state->facts->status), "hard");
    return hard && after ? node_with(arena, after, "spec",
                                     node_with(arena, node_get(after, "spec"), "hard", hard))
                         : NULL;
}

static void read_life(const struct reading *reading, const struct life *life)
{
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i], *before = i ? state - 1 : NULL;
        if (!is_worth_an_edit(life, state))
            continue;
        struct edit edit = edit_of(reading, state->write, state->at);
        edit.life = life;
        edit.before = object_in(reading->arena, before);
        edit.replicas_before = before ? before->replicas : AMOUNT_UNKNOWN;
        if (edit.effect == EDIT_DELETE) {
            edit.before = edit.before ? edit.before : object_in(reading->arena, state);
        } else {
            edit.after = object_in(reading->arena, state);
            edit.replicas_after = state->replicas;
        }
        bool is_idle = edit.effect == EDIT_CHANGE && edit.before && edit.after &&
                       edit.replicas_before == edit.replicas_after &&
                       node_equal(edit.before, edit.after);
        if (life->kind == KIND_QUOTA && !edit.before && edit.effect == EDIT_CHANGE &&
            edit_touches(&edit, FIELD("spec", "hard")) != TRUTH_NO)
            edit.before = quota_before(reading, state, edit.after);
        if (!is_idle)
            keep(reading, &edit);
    }
}

/* Of repeats, the one that says most comes first. */
static int by_answer(const void *left, const void *right)
{
    const struct observation *a = *(const struct observation *const *)left;
    const struct observation *b = *(const struct observation *const *)right;
    int order = COMPARE(a->at, b->at);
    order = order ? order : text_compare(a->source.audit_id, b->source.audit_id);
    order = order ? order : COMPARE(b->body, a->body);
    return order ? order : source_compare(&a->source, &b->source);
}

static bool is_repeat(const struct observation *a, const struct observation *b)
{
    return a->at == b->at && a->verb == b->verb &&
           text_equal(a->source.audit_id, b->source.audit_id);
}

/* An apply also carries what an object's content leaves out. */
static const struct node *after_patch(struct arena *arena, const struct edit *edit)
{
    if (!edit->patch || edit->hides_data || (!edit->before && edit->effect != EDIT_CREATE))
        return NULL;
    const struct node *after = patch_apply(arena, edit->before, edit->patch);
    if (!after)
        return NULL;
    const struct node *metadata =
        node_with(arena, NULL, "labels", node_at(after, "metadata.labels"));
    after = node_with(arena, node_with(arena, after, "apiVersion", NULL), "kind", NULL);
    return node_with(arena, after, "metadata", metadata);
}

static bool changes_nothing(const struct edit *edit, const struct observation *previous)
{
    if (edit->effect != EDIT_CHANGE)
        return false;
    if (previous && previous->version && previous->version == edit->record->version)
        return true;
    return !edit->hides_data && edit->before && edit->after &&
           !node_at(edit->patch, "metadata.annotations") && node_equal(edit->before, edit->after);
}

static void read_other_writes(const struct reading *reading)
{
    observation_list *writes = &reading->object_log->other_writes;
    const struct observation *previous = NULL;
    const struct node *object = NULL;
    LIST_SORT(*writes, by_answer);
    for (size_t i = 0; i < writes->count; i++) {
        const struct observation *write = writes->items[i];
        if (previous && is_repeat(previous, write))
            continue;
        struct edit edit = edit_of(reading, write, write->at);
        const struct node *content = tree_of(reading, write->details->content);
        edit.before = edit.effect == EDIT_CREATE ? NULL : object;
        if (edit.effect == EDIT_DELETE)
            edit.before = content ? content : object;
        else
            edit.after = content ? content : after_patch(reading->arena, &edit);
        if (!changes_nothing(&edit, previous))
            keep(reading, &edit);
        object = edit.after;
        previous = write;
    }
}

static const struct observation *last_dumped(const struct life *life)
{
    for (size_t i = life->records.count; i-- > 0;)
        if (life->records.items[i]->details->tree)
            return life->records.items[i];
    return NULL;
}

/* Each manager's entry has the time of its last write. */
static void read_managed_fields(const struct reading *reading, const struct life *life,
                                edit_list logged)
{
    const struct observation *dumped = last_dumped(life);
    const struct node *tree = dumped ? dumped->details->tree : NULL;
    const struct node *entries = node_at(tree, "metadata.managedFields");
    NODE_EACH (entry, entries) {
        moment at = moment_parse(span_of(node_string(node_get(entry, "time"))));
        if (!moment_known(at) ||
            text_equal(node_string(node_get(entry, "subresource")), "status") ||
            edits_between(logged, at - CLOCK_SLACK, at + INFERENCE_SLACK).count)
            continue;
        struct edit edit = edit_of(reading, dumped, at);
        edit.life = life;
        edit.effect = at == life->created ? EDIT_CREATE : EDIT_CHANGE;
        edit.manager = node_string(node_get(entry, "manager"));
        edit.owned = node_get(entry, "fieldsV1");
        edit.after = tree;
        if (edit.owned && !text_starts_with(edit.manager, "kube-"))
            keep(reading, &edit);
    }
}

void object_log_read(struct arena *arena, struct table *trees, struct object_log *object_log)
{
    struct reading reading = {arena, trees, object_log};
    for (size_t i = 0; i < object_log->lives.count; i++)
        read_life(&reading, object_log->lives.items[i]);
    read_other_writes(&reading);
    LIST_SORT(object_log->edits, edit_compare);
    edit_list logged = object_log->edits;
    for (size_t i = 0; i < object_log->lives.count; i++)
        read_managed_fields(&reading, object_log->lives.items[i], logged);
    if (object_log->edits.count > logged.count)
        LIST_SORT(object_log->edits, edit_compare);
}
