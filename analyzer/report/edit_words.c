#include "report/edit_words.h"

#include "analysis/privacy.h"
#include "history/actor.h"
#include "report/prose.h"
#include "report/revision.h"

#include <inttypes.h>

enum { MOST_FIELDS = 3, WIDEST_VALUE = 60 };

const char *object_name_title(const struct view *view, struct object_name object, const char *home)
{
    bool is_abroad = object.namespace && !text_equal(object.namespace, home);
    const char *title =
        arena_format(view->arena, "%s %s%s%s", object.kind, is_abroad ? object.namespace : "",
                     is_abroad ? "/" : "", text_or(object.name, "*"));
    return privacy_wording(view->privacy, title);
}

static const char *change_text(const struct view *view, const struct change *change,
                               bool are_compared)
{
    struct arena *arena = view->arena;
    struct change masked = privacy_change(view->privacy, change);
    struct change brief = change_abridge(arena, &masked);
    const char *before = prose_shorten(arena, brief.before, WIDEST_VALUE);
    const char *after = prose_shorten(arena, brief.after, WIDEST_VALUE);
    if (!after)
        return arena_format(arena, "%s removed", brief.label);
    if (text_equal(after, VALUE_MASK) || text_equal(masked.before, masked.after))
        return arena_format(arena, "%s %s", brief.label,
                            before || !are_compared ? "changed" : "added");
    return before ? arena_format(arena, "%s %s → %s", brief.label, before, after)
                  : arena_format(arena, "%s set to %s", brief.label, after);
}

static const char *changes_text(const struct view *view, change_list changes, bool are_compared)
{
    struct buffer text = {0};
    size_t listed = prose_listed_in(view, changes.count, MOST_FIELDS);
    for (size_t i = 0; i < listed; i++)
        buffer_join(&text, ", ", change_text(view, &changes.items[i], are_compared));
    if (listed < changes.count)
        buffer_format(&text, " and %zu more", changes.count - listed);
    return buffer_finish(&text, view->arena);
}

/* Those of `taints` that `others` lacks; NULL if there is none. */
static const char *taints_text(const struct view *view, const struct node *taints,
                               const struct node *others)
{
    text_list names = {0};
    NODE_EACH (taint, taints) {
        const char *key = node_string(node_get(taint, "key"));
        const char *effect = node_string(node_get(taint, "effect"));
        bool is_shared = false;
        NODE_EACH (other, others)
            is_shared |= text_equal(node_string(node_get(other, "key")), key) &&
                         text_equal(node_string(node_get(other, "effect")), effect);
        if (!is_shared && key && effect)
            LIST_PUSH(view->arena, names, arena_format(view->arena, "%s:%s", key, effect));
    }
    return names.count
               ? privacy_wording(view->privacy, prose_list(view->arena, &names, MOST_FIELDS))
               : NULL;
}

/* NULL where it did nothing that kubectl has a word for. */
static const char *node_deed(const struct view *view, const struct edit *edit, const char *title)
{
    struct arena *arena = view->arena;
    const struct node *after = edit->after ? edit->after : edit->patch;
    if (after && edit_touches(edit, FIELD("spec", "unschedulable")) == TRUTH_YES)
        return arena_format(arena, "%scordoned %s",
                            node_is_true(node_at(after, "spec.unschedulable")) ? "" : "un", title);
    if (!edit->before || !edit->after || edit_touches(edit, FIELD("spec", "taints")) != TRUTH_YES)
        return NULL;
    const struct node *old = node_at(edit->before, "spec.taints");
    const struct node *new = node_at(edit->after, "spec.taints");
    const char *added = taints_text(view, new, old), *removed = taints_text(view, old, new);
    if (added && !removed)
        return arena_format(arena, "tainted %s with %s", title, added);
    return removed && !added ? arena_format(arena, "took the taint %s off %s", removed, title)
                             : NULL;
}

static const char *scaling_text(struct arena *arena, const struct edit *edit)
{
    if (!amount_known(edit->replicas_after) || edit->replicas_before == edit->replicas_after)
        return NULL;
    if (amount_known(edit->replicas_before))
        return arena_format(arena, "from %" PRId64 " to %" PRId64, edit->replicas_before,
                            edit->replicas_after);
    return edit_touches(edit, FIELD("spec", "replicas")) == TRUTH_YES
               ? arena_format(arena, "to %" PRId64, edit->replicas_after)
               : NULL;
}

static const char *change_deed(const struct view *view, const struct edit *edit, const char *title)
{
    struct arena *arena = view->arena;
    const struct rollout *rollout = edit_rollout(edit);
    enum trigger trigger = rollout ? rollout->trigger : TRIGGER_UNKNOWN;
    if (trigger == TRIGGER_RESTART)
        return arena_format(arena, "restarted %s", title);
    if (trigger == TRIGGER_ROLLBACK && rollout->rollback_of)
        return arena_format(arena, "put %s back to revision %d", title, rollout->rollback_of);

    bool are_compared;
    change_list changes = edit_changes(arena, edit, &are_compared);
    if (!changes.count && rollout && rollout->are_changes_known) {
        changes = rollout->changes;
        are_compared = true;
    }
    const char *scaling = scaling_text(arena, edit);
    const char *fields = changes_text(view, changes, are_compared);
    if (scaling && (!are_compared && changes.count == 1))
        changes.count = 0;
    if (!changes.count && (scaling || edit->record->subresource == SUBRESOURCE_SCALE))
        return arena_format(arena, "scaled %s%s", title,
                            text_or(prose_prefixed(arena, " ", scaling), ""));
    if (changes.count)
        return arena_format(
            arena, "changed %s: %s%s", title, fields,
            are_compared ? text_or(prose_prefixed(arena, ", replicas ", scaling), "") : "");
    bool is_metadata = edit_touches(edit, FIELD("data")) == TRUTH_NO &&
                       edit_touches(edit, FIELD("spec")) == TRUTH_NO;
    return arena_format(arena, "changed %s%s", is_metadata ? "the metadata of " : "", title);
}

const char *edit_deed(const struct view *view, const struct edit *edit, const char *home)
{
    const char *title = object_name_title(view, edit->object, home);
    if (edit->effect == EDIT_CREATE)
        return arena_format(view->arena, "created %s", title);
    if (edit->effect == EDIT_DELETE)
        return arena_format(
            view->arena, "%s %s",
            edit->record->subresource == SUBRESOURCE_EVICTION ? "evicted" : "deleted", title);
    if (edit->owned)
        return arena_format(view->arena, "last wrote to %s", title);
    const char *deed = edit->record->kind == KIND_NODE ? node_deed(view, edit, title) : NULL;
    return deed ? deed : change_deed(view, edit, title);
}

const char *edit_author(const struct view *view, const struct edit *edit)
{
    if (edit_user(edit))
        return actor_short_name(privacy_user(view->privacy, edit_user(edit)));
    return text_or(prose_prefixed(view->arena, "field manager ",
                                  privacy_wording(view->privacy, edit->manager)),
                   "someone");
}

const char *edit_attributed(const struct view *view, const struct edit *edit, const char *deed)
{
    struct arena *arena = view->arena;
    const struct tool_delivery *delivery = edit->delivery;
    if (!delivery)
        return arena_format(arena, "%s %s", edit_author(view, edit), deed);
    size_t count = delivery->edits.count;
    return arena_format(arena, "%s %s (%s%s)", edit_author(view, edit), deed,
                        delivery_title(view, delivery),
                        count > 1 ? arena_format(arena, ", %zu writes", count) : "");
}

const char *edit_verb_name(const struct edit *edit)
{
    static const char *const names[] = {[VERB_CREATE] = "create",
                                        [VERB_UPDATE] = "update",
                                        [VERB_PATCH] = "patch",
                                        [VERB_DELETE] = "delete",
                                        [VERB_DELETE_COLLECTION] = "deletecollection"};
    if (edit && edit->record->subresource == SUBRESOURCE_EVICTION)
        return "evict";
    return edit && !edit->owned ? names[edit->record->verb] : NULL;
}

const char *delivery_title(const struct view *view, const struct tool_delivery *delivery)
{
    struct arena *arena = view->arena;
    const char *title = delivery->name
                            ? arena_format(arena, "%s %s %s", delivery->tool, delivery->noun,
                                           privacy_wording(view->privacy, delivery->name))
                            : arena_format(arena, "a run of %s", delivery->tool);
    return delivery->revision
               ? arena_format(arena, "%s, revision %" PRId64, title, delivery->revision)
               : title;
}

void json_put_object_name(json_t *map, const struct view *view, struct object_name object)
{
    json_put(map, "kind", json_from_text(object.kind));
    json_put(map, "namespace", json_from_text(object.namespace));
    json_put(map, "name", json_from_text(privacy_wording(view->privacy, object.name)));
}

json_t *json_from_delivery(const struct view *view, const struct tool_delivery *delivery)
{
    if (!delivery)
        return json_null();
    json_t *map = json_object();
    json_put(map, "tool", json_from_text(delivery->tool));
    json_put(map, "name", json_from_text(privacy_wording(view->privacy, delivery->name)));
    json_put(map, "revision", json_from_ordinal(delivery->revision));
    json_put(
        map, "at",
        json_from_moment(delivery->edits.count ? delivery->edits.items[0]->at : MOMENT_UNKNOWN));
    json_put(map, "writes", json_integer((json_int_t)delivery->edits.count));
    return map;
}
