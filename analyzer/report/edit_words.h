/* An edit in words. They have been through the view's privacy, live in its arena, and are not yet
 * escaped for any format. */
#ifndef ROLLAUDIT_REPORT_EDIT_WORDS_H
#define ROLLAUDIT_REPORT_EDIT_WORDS_H

#include "doc/json_writer.h"
#include "explain/edit.h"
#include "report/view.h"

/* "ConfigMap shop/settings", without the namespace if that is `home`. */
const char *object_name_title(const struct view *view, struct object_name object, const char *home);

/* What was done, to follow the user's name: "scaled Deployment shop/api from 3 to 0". */
const char *edit_deed(const struct view *view, const struct edit *edit, const char *home);

/* "ci:deployer", or for an edit that only a dump shows "field manager kubectl-edit". */
const char *edit_author(const struct view *view, const struct edit *edit);

/* `deed` after its author, and with its delivery where it had one. */
const char *edit_attributed(const struct view *view, const struct edit *edit, const char *deed);

static inline const char *edit_sentence(const struct view *view, const struct edit *edit,
                                        const char *home)
{
    return edit_attributed(view, edit, edit_deed(view, edit, home));
}

/* As the request had it: "create", "update", "patch", "delete"; NULL where the log lacks it. */
const char *edit_verb_name(const struct edit *edit);

/* "Helm release shop, revision 2". */
const char *delivery_title(const struct view *view, const struct tool_delivery *delivery);

/* Adds `kind`, `namespace` and `name`. */
void json_put_object_name(json_t *map, const struct view *view, struct object_name object);

/* A new reference; null for NULL. */
json_t *json_from_delivery(const struct view *view, const struct tool_delivery *delivery);

#endif
