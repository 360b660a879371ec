/* What may leave the machine. Every format passes text from the input through here before it
 * escapes it. values/ decides what the default shows; this adds what the user's flags ask for.
 *
 * Each function takes NULL text and returns NULL for it. A result is the argument itself or lives
 * until privacy_free(). One thread uses a privacy at a time. */
#ifndef ROLLAUDIT_ANALYSIS_PRIVACY_H
#define ROLLAUDIT_ANALYSIS_PRIVACY_H

#include "analysis/analysis.h"
#include "analysis/disclosure.h"
#include "values/value.h"

struct privacy;

/* The analysis, which may be NULL, supplies the names and values to look for inside messages. */
struct privacy *privacy_new(const struct analysis *analysis, enum disclosure disclosure);
void privacy_free(struct privacy *privacy);

/* For a privacy that was made before the analysis was. */
void privacy_learn_from(struct privacy *privacy, const struct analysis *analysis);

enum disclosure privacy_disclosure(const struct privacy *privacy);
bool privacy_redacts(const struct privacy *privacy);

/* Where results live. */
struct arena *privacy_arena(struct privacy *privacy);

/* Text that others wrote, or that quotes such text: a server's message, a change-cause. */
const char *privacy_text(struct privacy *privacy, const char *text);

/* A name, or the program's own words about names. It must quote no value that is not yet masked. */
const char *privacy_wording(struct privacy *privacy, const char *text);

const char *privacy_value(struct privacy *privacy, struct value value);

/* The value of the field at `path`, as a scalar's text or as compact JSON. */
const char *privacy_field(struct privacy *privacy, const char *path, const char *value);

/* The value of the label `key`. */
const char *privacy_label(struct privacy *privacy, const char *key, const char *value);

/* Kubernetes' own components keep their names. From this call on the user is also looked for inside
 * messages, which serves findings that come from no analysis. */
const char *privacy_user(struct privacy *privacy, const char *user);
const char *privacy_address(struct privacy *privacy, const char *address);

/* Copies with every text in them made safe. Of a finding, only `detail` and the citations' notes
 * may quote what others wrote. */
struct change privacy_change(struct privacy *privacy, const struct change *change);
struct finding *privacy_finding(struct privacy *privacy, const struct finding *finding);

#endif
