/* The steps by which object_set_build() reads and relates the members of one namespace. What they
 * keep is in `arena`; `scratch` may be reset once a step returns. */
#ifndef ROLLAUDIT_KUBE_RELATIONS_H
#define ROLLAUDIT_KUBE_RELATIONS_H

#include "kube/object_set.h"

/* Fills in what a member's own object says. */
void member_read(struct arena *arena, struct member *member);

/* Joins autoscalers to their targets and Rollouts to their Deployments, which settles replicas. */
void relate_scaling(const struct space *space);

/* Notes what the object shows that the cluster may do by itself. */
void note_unseen(struct arena *arena, struct cluster_view *cluster, const struct object *object);

const struct object *find_pod_source(const struct space *space);

/* Fills in `space->quota_use`, once replicas are settled. */
void sum_quota_use(struct arena *arena, struct space *space);

/* Gives each selector its selection, and tells the selected about their Services and budgets. */
void relate_selectors(struct arena *arena, struct arena *scratch, const struct space *space);

/* Joins the ports of a selection's Services to those of its pods. */
void relate_ports(struct arena *scratch, const struct selection *selection);

#endif
