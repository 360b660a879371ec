/* The pods cannot be configured, mounted or admitted without an object that the message names: who
 * deleted it, or took the key out of it? */
#include "trail.h"

static enum bearing bearing_on_presence(const void *context, const struct edit *edit)
{
    (void)context;
    return edit->effect == EDIT_DELETE   ? BEARING_HARMS
           : edit->effect == EDIT_CREATE ? BEARING_MENDS
                                         : BEARING_NONE;
}

/* What is missing. `key` is NULL where the whole object is. */
struct lack {
    struct object_name object;
    const char *key;
};

/* The kubelet's message on a volume's key names neither the object nor, always, the volume. */
static const struct reference *find_reference(struct arena *arena, const struct node *template,
                                              struct lack lack)
{
    reference_list references = pod_references(arena, node_get(template, "spec"));
    const struct reference *found = NULL;
    for (size_t i = 0; i < references.count; i++) {
        const struct reference *reference = &references.items[i];
        if (!text_equal(reference->kind, lack.object.kind) ||
            (lack.object.name && !text_equal(reference->name, lack.object.name)) ||
            (lack.key && !text_equal(reference->key, lack.key)))
            continue;
        if (found && !text_equal(found->name, reference->name))
            return NULL;
        found = reference;
    }
    return found;
}

static bool read_lack(const struct trail *trail, struct lack *lack)
{
    const struct meaning *meaning = &trail->symptom.meaning;
    bool is_data = text_equal(meaning->kind, kind_name(KIND_CONFIG_MAP)) ||
                   text_equal(meaning->kind, kind_name(KIND_SECRET));
    *lack = (struct lack){
        .object = {meaning->kind,
                   meaning->sign == SIGN_CLASS_MISSING ? NULL : trail->workload->history->namespace,
                   span_text(trail->arena, meaning->name)},
        .key = is_data ? span_text(trail->arena, meaning->part) : NULL,
    };
    if (meaning->kind && !lack->object.name) {
        const struct reference *only = find_reference(trail->arena, trail->template, *lack);
        lack->object.name = only ? only->name : NULL;
    }
    return lack->object.name != NULL;
}

static bool is_newly_needed(const struct trail *trail, struct lack lack)
{
    const struct node *before = template_before_suspect(trail);
    if (!trail->suspect || !find_reference(trail->arena, trail->template, lack))
        return false;
    return before ? !find_reference(trail->arena, before, lack)
                  : trail->suspect->trigger == TRIGGER_CREATE;
}

static moment last_start(const struct trail *trail)
{
    struct start_range range = starts_between(trail, MOMENT_UNKNOWN, trail->began);
    return range.first < range.end ? range.end[-1].at : MOMENT_UNKNOWN;
}

/* `kubectl delete --all` deletes one by one, but a client can ask for a whole collection. */
static bool blame_collection(struct trail *trail, struct inquiry inquiry, struct object_name object)
{
    edit_list own = inquiry.edits;
    inquiry.edits =
        edits_of_object(trail, (struct object_name){object.kind, object.namespace, NULL});
    inquiry.basis = BASIS_LIKELY;
    inquiry.window.from = last_start(trail);
    struct origin *origin = blame(trail, &inquiry);
    if (origin) {
        origin->object = object;
        inquiry.edits = own;
        find_mend(trail, &inquiry, origin);
    }
    return origin != NULL;
}

enum outcome_of_trail follow_missing(struct trail *trail)
{
    struct lack lack;
    if (!read_lack(trail, &lack))
        return TRAIL_COLD;
    bool is_new = is_newly_needed(trail, lack);
    struct inquiry inquiry = {
        .edits = edits_of_object(trail, lack.object),
        .window = {is_new ? trail->suspect->started_at : MOMENT_UNKNOWN, trail->symptom.at},
        .route = ROUTE_NEEDED,
        .bearing = lack.key ? bearing_on_data : bearing_on_presence,
    };
    if (lack.key && !is_new)
        inquiry.window.from = last_start(trail);
    if (blame(trail, &inquiry) ||
        (!lack.key && !is_new && blame_collection(trail, inquiry, lack.object)))
        return TRAIL_SOLE;

    /* A claim that waits for its volume is not missing. */
    if (is_new || text_equal(lack.object.kind, kind_name(KIND_CLAIM)))
        return TRAIL_COLD;
    find_mend(trail, &inquiry, name_object(trail, lack.object, ROUTE_NEEDED));
    return TRAIL_SOLE;
}

/* With the image as it was, what can have changed is the right to pull it. */
enum outcome_of_trail follow_pull(struct trail *trail)
{
    reference_list references = pod_references(trail->arena, node_get(trail->template, "spec"));
    for (size_t i = 0; !trail->suspect && i < references.count; i++) {
        const struct reference *reference = &references.items[i];
        struct object_name secret = {reference->kind, trail->workload->history->namespace,
                                     reference->name};
        if (reference->use == USE_PULL)
            blame(trail, &(struct inquiry){edits_of_object(trail, secret),
                                           {last_start(trail), trail->symptom.at},
                                           ROUTE_NEEDED,
                                           BASIS_LIKELY,
                                           bearing_on_data,
                                           NULL});
    }
    mark_alternatives(trail);
    return trail->found.count ? TRAIL_SOLE : TRAIL_COLD;
}

/* With no message: the volumes whose object was deleted, or changed where they take single keys. */
void follow_mounts(struct trail *trail)
{
    reference_list references = pod_references(trail->arena, node_get(trail->template, "spec"));
    struct table asked = {0};
    for (size_t i = 0; i < references.count; i++) {
        const struct reference *reference = &references.items[i];
        struct lack lack = {{reference->kind, trail->workload->history->namespace, reference->name},
                            NULL};
        struct inquiry inquiry = {edits_of_object(trail, lack.object),
                                  {last_start(trail), trail->symptom.at},
                                  ROUTE_NEEDED,
                                  BASIS_LIKELY,
                                  bearing_on_presence,
                                  NULL};
        void **slot = table_slot(trail->arena, &asked, TABLE_KEY(inquiry.edits.items));
        if (*slot || reference->use != USE_VOLUME || reference->is_optional ||
            !moment_known(inquiry.window.from) || is_newly_needed(trail, lack))
            continue;
        *slot = trail;
        if (!blame(trail, &inquiry) && reference->key) {
            inquiry.bearing = bearing_on_data;
            blame(trail, &inquiry);
        }
    }
    mark_alternatives(trail);
}
