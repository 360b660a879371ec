/* A baseline: the faults that are accepted, each with a count. It lives in an arena, borrows from
 * what it was made of, and never changes once made. */
#ifndef ROLLAUDIT_ANALYSIS_BASELINE_H
#define ROLLAUDIT_ANALYSIS_BASELINE_H

#include "base/error.h"
#include "base/table.h"
#include "rules/rule.h"

#define BASELINE_VERSION 2

struct baseline_entry {
    const char *fingerprint, *rule_id;

    /* Only its cluster, scope, kind, namespace and name. Evidence that names no cluster may be of
     * any, so a missing cluster matches every one. */
    struct subject subject;

    /* One of finding_about(). With none, it accepts a finding whatever that is about. */
    const char *about;
    enum severity severity; /* the worst, as the rule gave it */
    size_t count;
    size_t index;                /* among the entries */
    struct baseline_entry *next; /* of the same fingerprint and `about`, in another cluster */
};

typedef LIST(struct baseline_entry *) baseline_entry_list;

struct baseline {
    const char *path;            /* NULL unless it was loaded */
    baseline_entry_list entries; /* by object, then rule */
    struct table by_fault;
};

/* Of the findings, and of `kept`: entries of an older one. */
struct baseline *baseline_of(struct arena *arena, const finding_list *findings,
                             baseline_entry_list kept);

/* Whether the baseline still has room for all that the finding is about, and knew it to be this
 * severe. `uses`, which starts as a zero for each entry, counts the faults that asked for that
 * room. */
bool baseline_absorbs(const struct baseline *baseline, struct arena *arena, size_t *uses,
                      const struct finding *finding);

struct analysis;
struct filter;

/* The entries of `old` that a run under this filter has no say on. */
baseline_entry_list baseline_outside(struct arena *arena, const struct baseline *old,
                                     const struct analysis *analysis, const struct filter *filter);

/* NULL, with the cause in the error, if the file is not a sound baseline. */
const struct baseline *baseline_load(struct arena *arena, const char *path, struct error *error);

/* On failure an older file at the path stays as it was. It refuses to replace a manifest. */
bool baseline_store(const struct baseline *baseline, const char *path, struct error *error);

#endif
