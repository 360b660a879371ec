/* Which fields an edit touched, from whatever the log has of it. */
#include "explain/edit.h"

#include "base/bisect.h"
#include "base/span.h"
#include "history/chain.h"
#include "history/tolerances.h"
#include "kube/patch.h"

/* kubectl names its field manager after the command, which tells even a log with no bodies. */
static const struct {
    const char *manager;
    key_path field;
} commands[] = {
    {"kubectl-label", FIELD("metadata", "labels")},
    {"kubectl-annotate", FIELD("metadata", "annotations")},
    {"kubectl-taint", FIELD("spec", "taints")},
};

struct object_name object_name_of(const struct life *life)
{
    const char *kind = kind_name(life->kind);
    if (!kind && life->records.count)
        kind = life->records.items[0]->details->kind_name;
    return (struct object_name){kind, life->history->namespace, life->name};
}

const struct node *field_in(const struct node *object, key_path path)
{
    for (; *path; path++)
        object = node_get(object, *path);
    return object;
}

static bool paths_overlap(key_path a, key_path b)
{
    for (; *a && *b; a++, b++)
        if (!text_equal(*a, *b))
            return false;
    return true;
}

/* In a JSON pointer "~1" is a slash, and "~0" a tilde. */
static bool is_token_of(struct span token, const char *key)
{
    for (size_t i = 0; i < token.length; i++, key++) {
        char byte = token.data[i];
        if (byte == '~' && i + 1 < token.length)
            byte = token.data[++i] == '1' ? '/' : '~';
        if (!*key || byte != *key)
            return false;
    }
    return !*key;
}

static bool pointer_overlaps(const char *pointer, key_path path)
{
    struct span rest = span_of(pointer);
    for (take_until(&rest, '/'); rest.length && *path; path++)
        if (!is_token_of(take_until(&rest, '/'), *path))
            return false;
    return pointer != NULL;
}

static enum truth patch_names(const struct node *patch, key_path path)
{
    if (node_is(patch, NODE_LIST)) {
        NODE_EACH (operation, patch)
            if (!text_equal(node_string(node_get(operation, "op")), "test") &&
                (pointer_overlaps(node_string(node_get(operation, "path")), path) ||
                 pointer_overlaps(node_string(node_get(operation, "from")), path)))
                return TRUTH_YES;
        return TRUTH_NO;
    }
    if (patch_is_apply(patch))
        return TRUTH_UNKNOWN; /* it names all that its manager wants, changed or not */
    for (; *path && node_is(patch, NODE_MAP); path++) {
        if (node_get(patch, "$retainKeys") || node_get(patch, "$patch"))
            return TRUTH_UNKNOWN;
        patch = node_get(patch, *path);
    }
    return truth_of(patch != NULL);
}

static bool is_owned(const struct node *fields, key_path path)
{
    if (!*path)
        return true;
    NODE_EACH (field, fields)
        if (text_starts_with(field->key, "f:") && text_equal(field->key + strlen("f:"), *path))
            return is_owned(field, path + 1);
    return false;
}

/* Whether the request spoke of the field. */
static enum truth request_names(const struct edit *edit, key_path path)
{
    if (edit->owned)
        return is_owned(edit->owned, path) ? TRUTH_UNKNOWN : TRUTH_NO;
    if (edit->record->subresource == SUBRESOURCE_SCALE)
        return truth_of(paths_overlap(FIELD("spec", "replicas"), path));
    if (edit->patch)
        return patch_names(edit->patch, path);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (text_equal(edit->manager, commands[i].manager) &&
            !paths_overlap(commands[i].field, path))
            return TRUTH_NO;
    return TRUTH_UNKNOWN;
}

/* The request is asked first: where the log lacks a write, the next one would seem to have made its
 * change. */
enum truth edit_touches(const struct edit *edit, key_path path)
{
    if (edit->effect != EDIT_CHANGE && !edit->owned)
        return TRUTH_YES;
    enum truth is_named = request_names(edit, path);
    bool is_hidden = edit->hides_data && !text_equal(*path, "metadata");
    if (is_named == TRUTH_NO || is_hidden || !edit->before || !edit->after)
        return is_named;
    if (paths_overlap(FIELD("spec", "replicas"), path) &&
        edit->replicas_before != edit->replicas_after)
        return TRUTH_YES;
    return truth_of(!node_equal(field_in(edit->before, path), field_in(edit->after, path)));
}

bool edit_is_by_client(const struct edit *edit)
{
    return edit->owned || write_is_by_client(edit->record);
}

const struct rollout *edit_rollout(const struct edit *edit)
{
    const struct workload *workload = edit->life ? history_workload_of(edit->life) : NULL;
    const struct rollout *rollout =
        workload ? workload_rollout_at(workload, edit->at + ANSWER_TIME) : NULL;
    for (; rollout && rollout->write != edit->record; rollout--)
        if (rollout == workload->rollouts.items || rollout->begun_by < edit->at)
            return NULL;
    return rollout;
}

int edit_compare(const void *left, const void *right)
{
    const struct edit *a = *(const struct edit *const *)left;
    const struct edit *b = *(const struct edit *const *)right;
    int order = COMPARE(a->at, b->at);
    order = order ? order : text_compare(a->history->cluster, b->history->cluster);
    order = order ? order : text_compare(a->object.namespace, b->object.namespace);
    order = order ? order : text_compare(a->object.kind, b->object.kind);
    order = order ? order : text_compare(a->object.name, b->object.name);
    order = order ? order : COMPARE(a->record->version, b->record->version);
    order = order ? order : COMPARE(a->record->received, b->record->received);
    order = order ? order : text_compare(a->record->source.audit_id, b->record->source.audit_id);
    order = order ? order : text_compare(a->manager, b->manager);
    return order ? order : source_compare(&a->record->source, &b->record->source);
}

edit_list edits_between(edit_list edits, moment from, moment until)
{
    size_t first, end;
    BISECT(first, edits.count, edits.items[first]->at <= from);
    BISECT(end, edits.count, edits.items[end]->at <= until);
    return end > first ? (edit_list){.items = edits.items + first, .count = end - first}
                       : (edit_list){0};
}
