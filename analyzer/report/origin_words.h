/* An origin in words, and as JSON. The words have been through the view's privacy, live in its
 * arena, and are not yet escaped. Objects in the namespace `home` are named without it. */
#ifndef ROLLAUDIT_REPORT_ORIGIN_WORDS_H
#define ROLLAUDIT_REPORT_ORIGIN_WORDS_H

#include "explain/origin.h"
#include "report/edit_words.h"
#include "report/prose.h"

/* "fault" or "trigger", as JSON spells it. */
const char *origin_role_name(enum origin_role role);

/* "platform changed ConfigMap settings", with its delivery where it had one. */
const char *origin_deed(const struct view *view, const struct origin *origin, const char *home);

/* What ties it to the pods of `readers`, to follow the deed: ", which web and cart read at start".
 * "" where the deed says it. */
const char *origin_link(const struct view *view, const struct origin *origin,
                        const text_list *readers);

/* " (likely)", or "". */
const char *origin_doubt(const struct origin *origin);

/* The deed, its link, the way from it to the workload, and its doubt. */
const char *origin_sentence(const struct view *view, const struct origin *origin, const char *home);

/* The titles of the origin, of what lies between, and of `end`, which was harmed. */
text_list origin_chain(const struct view *view, const struct origin *origin, const struct life *end,
                       const char *home);

/* "oncall changed ConfigMap settings again", for its mend or one of its attempts. */
const char *origin_answer(const struct view *view, const struct origin *origin,
                          const struct edit *edit, const char *home);

/* "the kubelet's back-off held the next start for 22 s"; NULL where there was no such wait. */
const char *origin_delay(const struct view *view, const struct origin *origin);

/* The lines for a finding: "fault", "trigger" and "undone". */
labelled_list origins_describe(const struct view *view, const struct harm *harm);

/* A new reference. */
json_t *json_from_origins(const struct view *view, origin_list origins);

#endif
