#include "report/origin_words.h"

#include "analysis/privacy.h"

enum { MOST_READERS = 3, MOST_SUSPECTS = 4 };

const char *origin_role_name(enum origin_role role)
{
    return role == ORIGIN_FAULT ? "fault" : "trigger";
}

/* With no one to name, the object is the subject. */
static const char *deed_without_edit(struct arena *arena, const struct origin *origin,
                                     const char *title)
{
    if (origin->suspects.count)
        return arena_format(arena, "one of %zu writes by different users changed %s",
                            origin->suspects.count, title);
    switch (origin->route) {
    case ROUTE_NODE_LOSS:
        return arena_format(arena, "%s was declared lost", title);
    case ROUTE_NEEDED:
        return arena_format(arena, "%s %s", title,
                            origin->symptom.meaning.part.length ? "lacks a key" : "is missing");
    case ROUTE_ADMISSION:
        return arena_format(arena, "%s refuses the pods", title);
    case ROUTE_PREEMPTION:
        return arena_format(arena, "a pod of %s took their place", title);
    default:
        return arena_format(arena, "%s got a new template", title);
    }
}

static const char *what_was_done(const struct view *view, const struct origin *origin,
                                 const char *home)
{
    const char *title = object_name_title(view, origin->object, home);
    if (!origin->edit)
        return deed_without_edit(view->arena, origin, title);
    if (origin->route == ROUTE_DRAIN)
        return arena_format(view->arena, "drained %s", title);
    if (origin->route == ROUTE_REMOVAL && origin->pod_count > 1 &&
        origin->edit->effect == EDIT_DELETE && origin->edit->record->kind == KIND_POD)
        return arena_format(view->arena, "%s and %zu more", edit_deed(view, origin->edit, home),
                            origin->pod_count - 1);
    return edit_deed(view, origin->edit, home);
}

const char *origin_deed(const struct view *view, const struct origin *origin, const char *home)
{
    const char *deed = what_was_done(view, origin, home);
    return origin->edit ? edit_attributed(view, origin->edit, deed) : deed;
}

const char *origin_link(const struct view *view, const struct origin *origin,
                        const text_list *readers)
{
    struct arena *arena = view->arena;
    if (!readers->count || origin->route == ROUTE_NODE_LOSS)
        return "";
    const char *names = prose_list(arena, readers, MOST_READERS);
    const char *ending = readers->count == 1 ? "s" : "";
    if (!origin->edit && !origin->suspects.count)
        return "; the evidence lacks the write";
    switch (origin->route) {
    case ROUTE_READ_AT_START:
        return arena_format(arena, ", which %s read%s at start", names, ending);
    case ROUTE_NEEDED:
        return arena_format(arena, ", which %s need%s", names, ending);
    case ROUTE_PLACEMENT:
        return arena_format(arena, "; it was the last to take the pods of %s", names);
    case ROUTE_PREEMPTION:
        return arena_format(arena, ", whose pod preempted those of %s", names);
    case ROUTE_NETWORK:
        return arena_format(arena, ", which cut %s off", names);
    default:
        return "";
    }
}

const char *origin_doubt(const struct origin *origin)
{
    return origin->is_alternative          ? " (one of the candidates)"
           : origin->basis == BASIS_LIKELY ? " (likely)"
                                           : "";
}

static const char *origin_path(const struct view *view, const struct origin *origin,
                               const char *home)
{
    struct buffer text = {0};
    for (size_t i = 0; i < origin->via.count; i++)
        buffer_join(&text, " → ", object_name_title(view, origin->via.items[i], home));
    return text.length ? buffer_finish(&text, view->arena) : NULL;
}

text_list origin_chain(const struct view *view, const struct origin *origin, const struct life *end,
                       const char *home)
{
    text_list chain = {0};
    LIST_PUSH(view->arena, chain, object_name_title(view, origin->object, home));
    for (size_t i = 0; i < origin->via.count; i++)
        LIST_PUSH(view->arena, chain, object_name_title(view, origin->via.items[i], home));
    if (!object_name_equal(origin->object, object_name_of(end)))
        LIST_PUSH(view->arena, chain, object_name_title(view, object_name_of(end), home));
    return chain;
}

const char *origin_answer(const struct view *view, const struct origin *origin,
                          const struct edit *edit, const char *home)
{
    const char *deed = edit_deed(view, edit, home);
    const struct edit *first = origin->edit;
    bool is_again = first && object_name_equal(first->object, edit->object) && edit->hides_data &&
                    edit->effect == first->effect;
    return edit_attributed(view, edit,
                           is_again ? arena_format(view->arena, "%s again", deed) : deed);
}

const char *origin_delay(const struct view *view, const struct origin *origin)
{
    if (!origin->mend || !moment_known(origin->retried_at))
        return NULL;
    bool is_refusal = sign_is_in(origin->symptom.meaning.sign, SIGNS_OF_REFUSAL);
    return arena_format(view->arena, "the %s's back-off put off the next try for %s",
                        is_refusal ? "controller" : "kubelet",
                        duration_format(origin->retried_at - origin->mend->at).text);
}

const char *origin_sentence(const struct view *view, const struct origin *origin, const char *home)
{
    const char *reader =
        origin->hit ? privacy_wording(view->privacy, origin->hit->life->name) : NULL;
    text_list readers = {.items = &reader, .count = reader != NULL};
    const char *path = prose_prefixed(view->arena, "; through ", origin_path(view, origin, home));
    return arena_format(view->arena, "%s%s%s%s", origin_deed(view, origin, home),
                        origin_link(view, origin, &readers), text_or(path, ""),
                        origin_doubt(origin));
}

static const char *timed(const struct view *view, moment at, const char *text)
{
    return moment_known(at) ? arena_format(view->arena, "%s %s", prose_time(view, at), text) : text;
}

labelled_list origins_describe(const struct view *view, const struct harm *harm)
{
    struct arena *arena = view->arena;
    labelled_list lines = {0};
    if (!harm || !harm->origins.count || harm->kind == HARM_WRITE)
        return lines;
    const char *home = harm->life->history->namespace;
    for (size_t i = 0; i < harm->origins.count; i++) {
        const struct origin *origin = &harm->origins.items[i];
        const char *text = origin_sentence(view, origin, home);
        LIST_PUSH(arena, lines,
                  (struct labelled){origin_role_name(origin->role), timed(view, origin->at, text)});
    }
    for (size_t i = 0; i < harm->origins.count; i++) {
        const struct origin *origin = &harm->origins.items[i];
        if (!origin->mend)
            continue;
        const char *delay = prose_prefixed(arena, "; ", origin_delay(view, origin));
        const char *text = arena_format(
            arena, "%s%s", origin_answer(view, origin, origin->mend, home), text_or(delay, ""));
        LIST_PUSH(arena, lines, (struct labelled){"undone", timed(view, origin->mend->at, text)});
    }
    return lines;
}

static void cite(json_t *list, const struct observation *record, const char *note)
{
    if (!record)
        return;
    json_t *item = json_from_source(&record->source);
    json_put(item, "note", json_from_text(note));
    json_push(list, item);
}

static json_t *json_from_proofs(const struct origin *origin)
{
    json_t *list = json_array();
    const struct edit *edit = origin->edit;
    if (edit)
        cite(list, edit->record, edit->owned ? "its managedFields" : "the write");
    for (size_t i = 0; i < LESSER(origin->suspects.count, MOST_SUSPECTS); i++)
        cite(list, origin->suspects.items[i]->record, "a write that may be it");
    if (!edit || origin->symptom.proof != edit->record)
        cite(list, origin->symptom.proof, "what came of it");
    if (origin->mend)
        cite(list, origin->mend->record, "the write that undid it");
    return list;
}

static json_t *json_from_origin(const struct view *view, const struct origin *origin)
{
    const struct edit *edit = origin->edit, *mend = origin->mend;
    json_t *map = json_object(), *via = json_array();
    json_put(map, "role", json_from_text(origin_role_name(origin->role)));
    json_put(map, "basis", json_from_text(origin->basis == BASIS_SHOWN ? "shown" : "likely"));
    json_put(map, "alternative", json_boolean(origin->is_alternative));
    json_put_object_name(map, view, origin->object);
    json_put(map, "verb", json_from_text(edit_verb_name(edit)));
    json_put(map, "at", json_from_moment(origin->at));
    json_put(map, "actor", json_from_text(privacy_user(view->privacy, edit_user(edit))));
    json_put(map, "manager",
             json_from_text(privacy_wording(view->privacy, edit ? edit->manager : NULL)));
    json_put(map, "what", json_from_text(what_was_done(view, origin, origin->object.namespace)));
    json_put(map, "delivery", json_from_delivery(view, edit ? edit->delivery : NULL));
    for (size_t i = 0; i < origin->via.count; i++) {
        json_t *hop = json_object();
        json_put_object_name(hop, view, origin->via.items[i]);
        json_push(via, hop);
    }
    json_put(map, "via", via);
    json_put(map, "undoneAt", json_from_moment(mend ? mend->at : MOMENT_UNKNOWN));
    json_put(map, "undoneBy", json_from_text(privacy_user(view->privacy, edit_user(mend))));
    json_put(map, "backOffUntil", json_from_moment(origin->retried_at));
    json_put(map, "evidence", json_from_proofs(origin));
    return map;
}

json_t *json_from_origins(const struct view *view, origin_list origins)
{
    json_t *list = json_array();
    for (size_t i = 0; i < origins.count; i++)
        json_push(list, json_from_origin(view, &origins.items[i]));
    return list;
}
