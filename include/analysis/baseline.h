/* A baseline: how many findings of each fingerprint are accepted. It lives in an arena, and never
 * changes once made. */
#ifndef ROLLAUDIT_ANALYSIS_BASELINE_H
#define ROLLAUDIT_ANALYSIS_BASELINE_H

#include "base/error.h"
#include "base/table.h"
#include "rules/rule.h"

#define BASELINE_VERSION 1

struct baseline_entry {
    const char *fingerprint, *rule_id;
    struct subject subject; /* only its scope, kind, namespace and name */
    enum severity severity; /* the worst, as the rule gave it */
    size_t count;
    size_t index; /* among the entries */
};

struct baseline {
    const char *path;                      /* NULL unless it was loaded */
    LIST(struct baseline_entry *) entries; /* by object, then rule */
    struct table by_fingerprint;
};

/* It borrows from the findings. */
const struct baseline *baseline_of(struct arena *arena, const finding_list *findings);

/* NULL, with the cause in the error, if the file is not a sound baseline. */
const struct baseline *baseline_load(struct arena *arena, const char *path, struct error *error);

/* On failure an older file at the path stays as it was. It refuses to replace a manifest. */
bool baseline_store(const struct baseline *baseline, const char *path, struct error *error);

/* Whether the baseline still has room for the finding, and knew it to be this severe. `uses`, which
 * starts as a zero for each entry, counts the findings that asked for that room. */
bool baseline_absorbs(const struct baseline *baseline, size_t *uses, const struct finding *finding);

#endif
