/* What applying a manifest makes of an object that runs. Apply sets what the manifest has, and
 * removes what the previous manifest had and this one lacks. Defaults, and what others added, stay.
 * The result lives in the arena and shares subtrees with both objects. */
#ifndef ROLLAUDIT_KUBE_APPLY_H
#define ROLLAUDIT_KUBE_APPLY_H

#include "kube/object.h"

/* What tells which fields the previous manifest had. */
enum apply_basis {
    BASIS_NONE,
    BASIS_RENDER, /* the running object is that manifest */
    BASIS_LAST_APPLIED,
    BASIS_MANAGED_FIELDS,
};

/* The object's `spec` afterwards. It is one of the two, or something between: `most` keeps every
 * field whose fate the evidence leaves open, and `least` drops them. Whatever differs from the
 * running object has the manifest's positions, or none. */
struct applied {
    const struct node *most, *least;
    enum apply_basis basis;
    bool is_server_side;

    /* A client changes a list whose items share a merge key, as a TCP and a UDP port of one number
     * do. Its patch may then hit the wrong one, so more may change than shows here. */
    bool may_garble;
};

/* `running` is NULL for an object that does not exist yet. */
struct applied apply_manifest(struct arena *arena, const struct object *running,
                              const struct object *manifest);

/* A field of the manifest that has another value in the running object, and another owner. */
struct conflict {
    const struct node *field;
    const char *manager;
};

typedef LIST(struct conflict) conflict_list;

/* Empty unless the object was applied on the server's side, by a tool that need not force. */
conflict_list apply_conflicts(struct arena *arena, const struct object *running,
                              const struct object *manifest);

/* As the JSON output spells it; NULL for none. */
const char *apply_basis_name(enum apply_basis basis);

#endif
