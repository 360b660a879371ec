/* What a pod's spec refers to. Results live in the arena, and borrow from the spec. */
#ifndef ROLLAUDIT_KUBE_REFERENCES_H
#define ROLLAUDIT_KUBE_REFERENCES_H

#include "kube/object.h"

enum reference_use {
    USE_VARIABLES, /* env or envFrom */
    USE_VOLUME,
    USE_PULL,      /* imagePullSecrets */
    USE_ADMISSION, /* a ServiceAccount or a class, without which the pod is refused */
    USE_CALL,      /* a Service whose host name stands in a variable or an argument */
};

struct reference {
    const char *kind, *name;
    const char *namespace; /* only where a host name has one */
    const char *key;       /* where it takes single keys, one reference for each */
    const char *container; /* that reads it or calls it; NULL where the pod as a whole does */
    const char *volume;
    const struct node *field; /* that has the name; NULL for a call */
    enum reference_use use;
    bool is_optional;
};

typedef LIST(struct reference) reference_list;

/* A volume gives its references once for each container that mounts it, and once if none does. */
reference_list pod_references(struct arena *arena, const struct node *spec);

/* The same without the calls, which take far longer to find, and with each volume once. */
reference_list pod_needs(struct arena *arena, const struct node *spec);

/* Adds the Services that a text may name: in a URL, as "NAME:PORT", or as "NAME.NAMESPACE.svc". A
 * bare name counts only under a variable or a flag, `label`, that suggests a host. */
void references_add_hosts(struct arena *arena, reference_list *list, const char *container,
                          const char *label, const char *text);

/* Whether objects of the kind belong to no namespace. */
bool reference_is_cluster_wide(const struct reference *reference);

#endif
