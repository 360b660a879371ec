/* Comparing pod templates as the Deployment controller does (EqualIgnoreHash): defaults applied,
 * quantities by value, and the controllers' hash labels left out. */
#ifndef ROLLAUDIT_KUBE_TEMPLATE_H
#define ROLLAUDIT_KUBE_TEMPLATE_H

#include "base/list.h"
#include "doc/node.h"

#define TEMPLATE_HASH_LABEL "pod-template-hash"
#define ARGO_HASH_LABEL "rollouts-pod-template-hash"
#define TEMPLATE_RESTARTED_AT "kubectl.kubernetes.io/restartedAt"

struct change {
    const char *path;           /* "spec.containers[app].env[LOG_LEVEL].value" */
    const char *label;          /* for people: "image", "env LOG_LEVEL", "sidecar: image" */
    const char *before, *after; /* a scalar's text, or compact JSON; NULL where absent */
    const struct node *field;   /* in the newer template: the field, or its nearest parent */
};

typedef LIST(struct change) change_list;

/* The template in a form that is the same text exactly where the controller sees no difference. */
const char *template_canonical(struct arena *arena, const struct node *template);

/* Field by field, containers and other named items by name. Values are not masked. */
change_list template_diff(struct arena *arena, const struct node *before, const struct node *after);

/* Whether the changes are those of `kubectl rollout restart` and no more. */
bool template_is_restart(const change_list *changes);

#endif
