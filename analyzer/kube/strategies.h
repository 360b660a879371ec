/* How each kind spells its strategy, for the table of kinds. `spec` is a map. */
#ifndef ROLLAUDIT_KUBE_STRATEGIES_H
#define ROLLAUDIT_KUBE_STRATEGIES_H

#include "kube/bounds.h"

struct strategy stateful_set_strategy(const struct node *spec, const char *api_version);
struct strategy daemon_set_strategy(const struct node *spec, const char *api_version);
struct strategy argo_rollout_strategy(const struct node *spec, const char *api_version);

/* OpenShift calls it Rolling, and has a timeout for each step in place of a deadline. */
struct strategy deployment_config_strategy(const struct node *spec);

#endif
