/* What an output format is given. Formats decide nothing: they show the analysis, through the
 * filter and the privacy settings, on a stream. The caller checks the stream for errors. */
#ifndef ROLLAUDIT_REPORT_VIEW_H
#define ROLLAUDIT_REPORT_VIEW_H

#include "analysis/analysis.h"
#include "analysis/policy.h"

#include <stdio.h>

struct privacy;
struct repository;
struct revision_pair;
struct trend;
struct zone;

struct view {
    FILE *out;
    struct arena *arena; /* for scratch */
    const struct analysis *analysis;
    const struct ruling *ruling; /* the findings to show, already filtered and masked; or NULL */
    const struct config *config; /* may be NULL */
    const struct rule *rule;     /* the one that `rules` is asked about, or NULL */
    const struct gate *gate;
    const struct filter *filter;
    const struct zone *zone; /* for times that people read; JSON is always in UTC */
    struct privacy *privacy;
    const struct repository *repository;    /* for the paths that a forge reads */
    size_t checked;                         /* objects judged that the filter keeps */
    const struct revision_pair *comparison; /* that `history --diff` is asked for, or NULL */
    const struct trend *trend;              /* of `batch`, or NULL */
    moment at;                              /* that `state` is asked about */
    bool verbose, color;
};

struct format {
    const char *name;
    void (*write)(const struct view *view);
};

#endif
