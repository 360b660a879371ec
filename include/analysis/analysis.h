/* One analysis, in three stages: read the evidence and rebuild the timeline; run the rules; then
 * apply what the user configured and asked to see. `batch` stores what the second stage leaves. An
 * analysis owns its run, and all that it points to lives until analysis_end(). */
#ifndef ROLLAUDIT_ANALYSIS_ANALYSIS_H
#define ROLLAUDIT_ANALYSIS_ANALYSIS_H

#include "analysis/filter.h"
#include "render/render.h"
#include "rules/rule.h"

struct config;

struct analysis_request {
    struct input_request input;
    const char *against;          /* what runs now, for the change rules; may be NULL */
    const char *against_ref;      /* or else the git revision whose files run now */
    struct render_options render; /* where `input.will_render` */
    const char *default_namespace;
    const char *scope_pattern;
    const struct config *config;
    struct rule_settings settings;
    unsigned jobs;
    bool is_of_repository; /* so scopes are named from its top, and not from the first path */
    bool with_history;     /* run the history rules too */
    bool only_new;         /* mark the manifest findings that `against` has too */
};

static inline bool analysis_compares(const struct analysis_request *request)
{
    return request->against || request->against_ref;
}

struct analysis {
    struct run run;
    struct evidence evidence;
    const struct timeline *timeline;
    object_list objects;         /* the manifests, and the newest state of all else */
    object_list running;         /* of `against` */
    struct rendering *rendering; /* of `objects`; NULL if there was nothing to render */

    size_t checked;
    finding_list findings; /* worst first, each with its fingerprint */
    unknown_list unknowns;
    unsigned groups; /* of the rules that ran, as GROUP_BITs */
};

/* Call analysis_end() whether it fails or not. */
bool analysis_read(struct analysis *analysis, const struct analysis_request *request,
                   struct error *error);
void analysis_judge(struct analysis *analysis, const struct analysis_request *request);
void analysis_end(struct analysis *analysis);

static inline bool analysis_ran(const struct analysis *analysis, enum rule_group group)
{
    return analysis->groups & GROUP_BIT(group);
}

/* Where it has no workload: the first thing that declares some and was not examined. Else NULL. */
const struct unexamined *analysis_missed_workloads(const struct analysis *analysis);

/* The kinds that some built-in rule is called for. */
kind_set analysis_judged_kinds(void);

/* Whether a rule for one of those kinds, or a house rule, is called for the object. */
bool analysis_judges(const struct object *object, kind_set judged_kinds,
                     const struct config *config);

/* How many of the objects that rules judge the filter keeps. */
size_t analysis_count_checked(const struct analysis *analysis,
                              const struct analysis_request *request, const struct filter *filter);

/* Whether the filter, whatever its window, keeps anything of the input or of `against`. */
bool analysis_has_subject(const struct analysis *analysis, const struct filter *filter);

enum filter_field { FILTER_CLUSTER, FILTER_NAMESPACE, FILTER_WORKLOAD };

static inline const char *filter_name(const struct filter *filter, enum filter_field field)
{
    return field == FILTER_CLUSTER     ? filter->cluster
           : field == FILTER_NAMESPACE ? filter->namespace
                                       : filter->workload;
}

/* Whether the evidence has the name that the filter gives there. If not, `nearest` is the one
 * likely meant, or NULL. */
bool analysis_has_name(struct analysis *analysis, const struct filter *filter,
                       enum filter_field field, const char **nearest);

#endif
