/* The rules between fields: one function for each type that has any. It runs before the type's
 * fields are walked, so it may gather what the maps below it will ask for. */
#ifndef ROLLAUDIT_KUBE_VALIDATION_BETWEEN_H
#define ROLLAUDIT_KUBE_VALIDATION_BETWEEN_H

#include "walk.h"

#define BETWEEN(type, function) void function(struct frame *at);
#include "between.def"
#undef BETWEEN

extern void (*const RULES_BETWEEN[API_TYPE_COUNT])(struct frame *at);

/* Refuses a percentage above 100. */
void require_at_most_all(const struct frame *at, enum api_field field);

/* Notes under `field` the name of each item of a list. Returns whether any name is unknown. */
bool gather_names(struct walk *walk, enum api_field field, const struct node *list,
                  const char *path);

/* Whether it is that of a resource which a container may ask for. */
bool is_container_resource(const char *name);

#endif
