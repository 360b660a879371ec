/* What the JSON of `timeline`, `history` and `state` says of a workload of any kind. */
#ifndef ROLLAUDIT_REPORT_WORKLOAD_JSON_H
#define ROLLAUDIT_REPORT_WORKLOAD_JSON_H

#include "report/timeline_json.h"

/* Opens a map as json_open_life() does, with `kind` too. */
void json_open_workload(struct json_writer *writer, const struct workload *workload);

/* The key for what holds a revision: "replicaSet" or "controllerRevision", and its plural. */
const char *json_holder_key(const struct workload *workload);
const char *json_holders_key(const struct workload *workload);

/* Adds `ordinal` for a pod that has one. */
void json_put_ordinal(json_t *map, const struct workload *workload, const struct life *pod);

/* Adds `hold` and `milestones`. */
void json_put_course(struct json_writer *writer, const struct view *view,
                     const struct workload *workload);

#endif
