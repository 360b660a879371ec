/* The edits to each object, worked out when they are first asked for. A journal and all that it
 * gives live in its arena, and one thread uses it. Every list is in order of time.
 *
 * It has what clients wrote, and of nodes also what the control plane did. It leaves out status,
 * and writes that are known to have changed nothing. */
#ifndef ROLLAUDIT_EXPLAIN_JOURNAL_H
#define ROLLAUDIT_EXPLAIN_JOURNAL_H

#include "explain/edit.h"

struct journal;

struct journal *journal_new(struct arena *arena, const struct timeline *timeline);

/* That namespace of the cluster of `near`, or with NULL what belongs to none; may be NULL. */
const struct history *journal_history(struct journal *journal, const struct history *near,
                                      const char *namespace);

/* To all that bore the name. Each of these takes a NULL history, which has no edit. */
edit_list journal_of_object(struct journal *journal, const struct history *history,
                            const char *kind, const char *name);
edit_list journal_of_kind(struct journal *journal, const struct history *history, const char *kind);

/* All that bore the name, oldest first. */
life_list journal_lives(struct journal *journal, const struct history *history, const char *kind,
                        const char *name);

/* The edit that a logged write made; NULL for no write, and one that the journal leaves out. */
struct edit *journal_edit_by(struct journal *journal, const struct history *near,
                             const struct observation *write);

/* All that the logs have of clients' writes. This also finds the deliveries. */
edit_list journal_all(struct journal *journal);

/* Sets the `delivery` of an edit, which may be NULL, if a tool made it. */
void journal_find_delivery(struct journal *journal, const struct edit *edit);

#endif
