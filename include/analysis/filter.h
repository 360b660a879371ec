/* What the user asked to see. A filter narrows the output and the exit status, never what is used
 * to rebuild the state. It borrows all that it points to. */
#ifndef ROLLAUDIT_ANALYSIS_FILTER_H
#define ROLLAUDIT_ANALYSIS_FILTER_H

#include "history/timeline.h"
#include "kube/selector.h"
#include "rules/finding.h"

/* Start from filter_none(). */
struct filter {
    const char *cluster, *namespace, *workload;
    enum kind workload_kind; /* KIND_OTHER for any */
    const struct selector *selector;
    struct interval window; /* MOMENT_UNKNOWN to MOMENT_NEVER if none was asked for */
};

struct filter filter_none(void);

/* A cloud's "PROJECT/LOCATION/NAME" also answers to its last part. NULL names every cluster. */
bool filter_names_cluster(const char *typed, const char *cluster);

/* "StatefulSet" where it asks for that kind; else "workload". */
const char *filter_workload_noun(const struct filter *filter);

/* Whether a workload of that kind and name is the one asked for, or none is. */
bool filter_names_workload(const struct filter *filter, enum kind kind, const char *name);

/* False if it keeps every subject. */
bool filter_picks_subjects(const struct filter *filter);
bool filter_has_window(const struct filter *filter);
bool filter_keeps_subject(const struct filter *filter, const struct subject *subject);

/* A window keeps whatever was under way in it, and findings that have no time. */
bool filter_keeps_finding(const struct filter *filter, const struct finding *finding);
bool filter_keeps_workload(const struct filter *filter, const struct workload *workload);
bool filter_keeps_service(const struct filter *filter, const struct service *service);
bool filter_keeps_rollout(const struct filter *filter, const struct rollout *rollout);

#endif
