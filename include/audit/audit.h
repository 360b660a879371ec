/* One audit, in three stages: read the evidence and rebuild the timeline; run the rules; then apply
 * what the user configured and asked to see. `batch` stores what the second stage leaves. An audit
 * owns its run, and all that it points to lives until audit_end(). */
#ifndef ROLLAUDIT_AUDIT_AUDIT_H
#define ROLLAUDIT_AUDIT_AUDIT_H

#include "audit/filter.h"
#include "rules/rule.h"

struct config;

struct audit_request {
    struct input_request input;
    const char *against; /* what runs now, for the change rules; may be NULL */
    const char *default_namespace;
    const char *scope_pattern;
    const struct config *config;
    struct rule_settings settings;
    unsigned jobs;
    bool with_history; /* run the history rules too */
    bool only_new;     /* mark the manifest findings that `against` has too */
};

struct audit {
    struct run run;
    struct evidence evidence;
    const struct timeline *timeline;
    object_list objects; /* the manifests, and the newest state of all else */
    object_list running; /* of `against` */

    size_t checked;
    finding_list findings; /* worst first, each with its fingerprint */
    unknown_list unknowns;
    unsigned groups; /* of the rules that ran, as GROUP_BITs */
};

/* Call audit_end() whether it fails or not. */
bool audit_read(struct audit *audit, const struct audit_request *request, struct error *error);
void audit_judge(struct audit *audit, const struct audit_request *request);
void audit_end(struct audit *audit);

static inline bool audit_ran(const struct audit *audit, enum rule_group group)
{
    return audit->groups & GROUP_BIT(group);
}

/* How many of the objects that rules judge the filter keeps. */
size_t audit_count_checked(const struct audit *audit, const struct audit_request *request,
                           const struct filter *filter);

enum filter_field { FILTER_CLUSTER, FILTER_NAMESPACE, FILTER_DEPLOYMENT };

/* Whether the evidence has such a name. If not, `nearest` is the one likely meant, or NULL. */
bool audit_has_name(struct audit *audit, enum filter_field field, const char *name,
                    const char **nearest);

#endif
