/* Where the scheduler may put a pod, as far as its spec and the nodes tell. */
#ifndef ROLLAUDIT_KUBE_PLACEMENT_H
#define ROLLAUDIT_KUBE_PLACEMENT_H

#include "kube/pod_labels.h"
#include "kube/pod_template.h"

#define HOSTNAME_LABEL "kubernetes.io/hostname"
#define REQUIRED_TERMS "requiredDuringSchedulingIgnoredDuringExecution"

/* The value that names the only node which the pod may run on, or NULL. */
const struct node *pod_only_node(const struct pod_template *pod);

/* The first field that makes the pod take a port of its node, or NULL. */
const struct node *pod_host_port(const struct pod_template *pod);

/* How far a pod affinity term matches the pods of `object` itself. */
enum match term_matches_own_pods(const struct node *term, const struct object *object,
                                 const struct pod_template *pod);

/* By nodeName, nodeSelector, required node affinity, taints and cordons; not by free resources.
 * What turns on a placeholder is taken to pass. */
bool node_admits_pod(const struct object *node, const struct pod_template *pod);

/* After how many seconds the taint evicts a pod with that spec, which may be NULL; AMOUNT_UNKNOWN
 * if it never does. */
amount taint_evicts_after(const struct node *taint, const struct node *spec);

#endif
