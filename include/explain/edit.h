/* One write that took effect, to an object of any kind, with the object as it stood on both sides.
 * Edits belong to the journal, and nothing in them is masked. */
#ifndef ROLLAUDIT_EXPLAIN_EDIT_H
#define ROLLAUDIT_EXPLAIN_EDIT_H

#include "history/timeline.h"

struct object_name {
    const char *kind; /* the resource, where no record spells the kind */
    const char *namespace;
    const char *name; /* NULL for all of its kind */
};

static inline bool object_name_equal(struct object_name a, struct object_name b)
{
    return text_equal(a.name, b.name) && text_equal(a.kind, b.kind) &&
           text_equal(a.namespace, b.namespace);
}

struct object_name object_name_of(const struct life *life);

enum edit_effect { EDIT_CREATE, EDIT_CHANGE, EDIT_DELETE };

struct edit {
    struct object_name object;
    const struct history *history;
    const struct life *life; /* NULL for an other write */
    moment at;
    enum edit_effect effect;

    /* The logged write. Where a dump's managedFields is all there is, the object in that dump; then
     * there is no actor, and `owned` has the fields that the manager owns. */
    const struct observation *record;
    const char *manager;
    const struct node *owned;

    /* The labels, the spec or its like, and of a life the annotations; each may be NULL. */
    const struct node *before, *after, *patch;
    amount replicas_before, replicas_after;
    bool hides_data; /* a ConfigMap or a Secret, of which only the labels are there */

    /* Set by journal_all(). */
    const struct tool_delivery *delivery;
    bool is_release_record; /* Helm's own note of a release, which is not among its edits */
};

typedef LIST(struct edit *) edit_list;

/* The writes of one run of Helm, Argo CD or Flux. */
struct tool_delivery {
    const char *tool, *noun; /* "Helm" and "release" */
    const char *name;        /* may be NULL */
    int64_t revision;        /* of a Helm release; else 0 */
    edit_list edits;         /* in order */
};

/* The keys that lead to a field, ended by NULL. */
typedef const char *const *key_path;

#define FIELD(...) ((const char *const[]){__VA_ARGS__, NULL})

const struct node *field_in(const struct node *object, key_path path);

/* Whether it changed anything at or below the field. A creation or a deletion does. */
enum truth edit_touches(const struct edit *edit, key_path path);

/* Whether a person, a pipeline or an operator made it. */
bool edit_is_by_client(const struct edit *edit);

/* The rollout that it began, or NULL. */
const struct rollout *edit_rollout(const struct edit *edit);

/* NULL where the log does not have the write. */
static inline symbol edit_user(const struct edit *edit)
{
    return edit && edit->record->actor ? edit->record->actor->user : NULL;
}

/* Field by field, without what tools note for themselves. Where the object before is unknown these
 * are the fields that the patch sets, with no `before`, and `*are_compared` is false. */
change_list edit_changes(struct arena *arena, const struct edit *edit, bool *are_compared);

/* By time, and then in a fixed order. For LIST_SORT on an edit_list. */
int edit_compare(const void *left, const void *right);

/* Those after `from`, up to and with `until`. The result borrows the items. */
edit_list edits_between(edit_list edits, moment from, moment until);

#endif
