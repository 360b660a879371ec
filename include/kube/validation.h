/* What the API server would refuse in an object, or in the pods of its template, and the slips that
 * it would let pass. Nothing is said of a field that the tables lack, of a value that is a
 * placeholder, or of what depends on the cluster's settings. Its texts quote no value. */
#ifndef ROLLAUDIT_KUBE_VALIDATION_H
#define ROLLAUDIT_KUBE_VALIDATION_H

#include "kube/object.h"

enum topic {
    TOPIC_FIELD,
    TOPIC_STRATEGY,
    TOPIC_SELECTOR, /* of a workload */
    TOPIC_SLIP,     /* of a workload's field that matters to rollouts: its name, place or type */
    TOPIC_COUNT
};

struct violation {
    enum topic topic;
    bool is_refusal;          /* else the field is only dropped or overridden */
    bool is_of_value;         /* `field` is a scalar, and what it says is at fault */
    const struct node *field; /* or its nearest parent */
    const char *path;         /* "spec.template.spec.containers[app].image" */
    const char *fault;        /* what follows the path in a sentence: "is required" */
    const char *fix;          /* NULL where the fault says it all */
};

typedef LIST(struct violation) violation_list;

struct validation_settings {
    int kube_minor;      /* 0 accepts whatever the newest releases do */
    bool is_server_side; /* such an apply also refuses list items with equal keys */
};

/* Empty for a kind that has no table. The list lives in `arena` and borrows from the object. */
violation_list object_validate(struct arena *arena, const struct object *object,
                               struct validation_settings settings);

#endif
