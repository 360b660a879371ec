/* Slips of the pen in the fields of a workload that matter to rollouts. */
#ifndef ROLLAUDIT_KUBE_VALIDATION_SLIPS_H
#define ROLLAUDIT_KUBE_VALIDATION_SLIPS_H

#include "walk.h"

/* Whether a mistake in this field of the walk's object counts as a slip. */
bool is_watched(const struct frame *at, enum api_field field);

/* Reports each watched field of the map that is misspelt, misplaced or given twice. Any other
 * unknown member passes, since a later Kubernetes may know it. */
void check_other_members(const struct frame *at);

/* A later member of the field's map has the key of `member`. */
void report_repeat(const struct frame *at, enum api_field field, const struct node *member);

#endif
