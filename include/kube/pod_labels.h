/* Matching selectors against pods that do not exist yet, whose labels are not all known: a value
 * may be a placeholder, and controllers add labels of their own. */
#ifndef ROLLAUDIT_KUBE_POD_LABELS_H
#define ROLLAUDIT_KUBE_POD_LABELS_H

#include "kube/kind.h"
#include "kube/selector.h"

#define POD_NAME_LABEL "statefulset.kubernetes.io/pod-name"

/* How far a selector matches the pods of one object. */
enum match {
    MATCH_NONE,
    MATCH_UNKNOWN, /* it turns on a placeholder, or on what an operator does */
    MATCH_SOME,    /* it turns on a label that the controller adds */
    MATCH_ALL,
};

struct pod_labels {
    struct node_index written;
    enum kind maker; /* whose controller adds to them; KIND_OTHER for none */
    const char *maker_name;
};

/* The label keys that the controller of a kind adds to its pods, ending in NULL. */
const char *const *controller_label_keys(enum kind maker);

/* The length of a StatefulSet's pod name without its "-ORDINAL"; 0 if it has none. */
size_t pod_name_stem(const char *name);

enum match pod_labels_meet(const struct pod_labels *labels, const struct requirement *requirement);

/* The weakest of its requirements' matches. */
enum match pod_labels_match(const struct pod_labels *labels, const struct selector *selector);

#endif
