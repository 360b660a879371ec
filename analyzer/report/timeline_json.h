/* The parts that the JSON of `timeline`, `history` and `state` share. Values are new references. */
#ifndef ROLLAUDIT_REPORT_TIMELINE_JSON_H
#define ROLLAUDIT_REPORT_TIMELINE_JSON_H

#include "doc/json_writer.h"
#include "report/story.h"

/* Opens a map with `cluster`, `namespace`, `name` and `uid`. */
void json_open_life(struct json_writer *writer, const struct life *life);

/* Adds `rollouts`. */
void json_put_rollouts(struct json_writer *writer, const struct view *view,
                       const struct workload *workload);

/* Adds `verdict` and `summary`. */
void json_put_story(struct json_writer *writer, const struct story *story);

/* Adds `gravity`, `headline`, `impacts` and `events`. */
void json_put_chapter(struct json_writer *writer, const struct chapter *chapter);

/* The changes must have been masked. */
json_t *json_from_change(const struct change *change);
json_t *json_from_changes(const change_list *changes);

/* Adds the eight counts and `inferred`. */
void json_put_counts(json_t *map, const struct sample *sample);

#endif
