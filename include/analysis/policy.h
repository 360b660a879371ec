/* The third stage of an analysis: severities, suppressions, the baseline and the filter. It needs
 * findings alone, never the objects, so it serves stored findings too. Threads may share a policy.
 */
#ifndef ROLLAUDIT_ANALYSIS_POLICY_H
#define ROLLAUDIT_ANALYSIS_POLICY_H

#include "analysis/filter.h"
#include "analysis/suppression.h"

struct baseline;
struct config;
struct privacy;

struct policy {
    const struct config *config;     /* may be NULL */
    const struct baseline *baseline; /* may be NULL */
    const struct filter *filter;
    moment now; /* suppressions expire by it */

    /* Optional, and only to find lapses: the groups of rules that ran, as GROUP_BITs, and the
     * objects, whose annotations may be unused. Without them nothing is called unused or unneeded.
     */
    unsigned groups;
    const object_list *objects;
};

/* A finding that a suppression silences. */
struct silenced {
    struct finding *finding;
    const char *reason;
    bool is_annotation; /* else the configuration holds the suppression */
};

/* What is left to show. It lives in the arena, and borrows from the findings and the policy. */
struct ruling {
    finding_list findings; /* worst first */
    unknown_list unknowns;
    LIST(struct silenced) silenced;
    lapse_list lapses;
    finding_list recordable; /* what a new baseline would hold: the originals, not masked */
    size_t baselined;        /* findings that the baseline knows */
    size_t inherited;        /* findings that what runs now has too */
    size_t filtered;         /* findings that the filter leaves out */
};

struct ruling policy_apply(struct arena *arena, const struct policy *policy,
                           const finding_list *findings, const unknown_list *unknowns);

/* Masks credentials in every text, and under --redact user names too. Do this before showing it.
 * The ruling then borrows from `privacy`. */
void ruling_mask(struct ruling *ruling, struct privacy *privacy);

/* The findings of exactly that severity. */
size_t ruling_count(const struct ruling *ruling, enum severity severity);

/* What fails a run. */
struct gate {
    bool fails_on_findings, fails_on_unknowns;
    enum severity least;
};

bool gate_fails_on(const struct gate *gate, enum severity severity);
bool gate_fails(const struct gate *gate, const struct ruling *ruling);

#endif
