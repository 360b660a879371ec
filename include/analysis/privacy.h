/* What must not leave the machine. Every format passes text from the input through here before it
 * escapes it. Credentials are always masked. With `redact`, so is the value of every variable and
 * argument, and users and network addresses become aliases that are the same in every run.
 *
 * Each function takes NULL text and returns NULL for it. A result is the argument itself or lives
 * until privacy_free(). One thread uses a privacy at a time. */
#ifndef ROLLAUDIT_ANALYSIS_PRIVACY_H
#define ROLLAUDIT_ANALYSIS_PRIVACY_H

#include "analysis/analysis.h"
#include "analysis/credentials.h"

struct privacy;

/* The analysis, which may be NULL, supplies the users and credentials to look for inside messages.
 */
struct privacy *privacy_new(const struct analysis *analysis, bool redact);
void privacy_free(struct privacy *privacy);

bool privacy_redacts(const struct privacy *privacy);

/* Where results live. */
struct arena *privacy_arena(struct privacy *privacy);

/* Free text: a message, a change-cause, a URL, an annotation. */
const char *privacy_text(struct privacy *privacy, const char *text);

/* One line of a manifest. A `value` is masked whatever it holds: its name is on another line. */
const char *privacy_quote(struct privacy *privacy, const char *line);

/* The value of the variable or header `name`. */
const char *privacy_variable(struct privacy *privacy, const char *name, const char *value);

/* One of a container's arguments; `previous` is the one before it, or NULL. */
const char *privacy_argument(struct privacy *privacy, const char *previous, const char *argument);

/* Kubernetes' own components keep their names. From this call on the user is also looked for inside
 * messages, which serves findings that come from no analysis. */
const char *privacy_user(struct privacy *privacy, const char *user);
const char *privacy_address(struct privacy *privacy, const char *address);

/* Copies with every text in them made safe. */
struct change privacy_change(struct privacy *privacy, const struct change *change);
struct finding *privacy_finding(struct privacy *privacy, const struct finding *finding);

#endif
