/* A rollout as people are told of it: who made it, through what, and why. Every string has been
 * through the view's privacy, lives in its arena, and is NULL where the evidence does not say. */
#ifndef ROLLAUDIT_REPORT_REVISION_H
#define ROLLAUDIT_REPORT_REVISION_H

#include "report/view.h"

struct author {
    const char *user;         /* who authenticated */
    const char *impersonated; /* whose rights applied */
    const char *client;       /* "kubectl/v1.34.3" */
    const char *manager, *address;
};

/* From the labels and annotations that deployment tools leave. */
struct release {
    const char *tool;        /* "Argo CD", "Flux" or "Helm" */
    const char *noun, *name; /* "application", "Kustomization", "release"; and which */
    const char *chart, *commit;
    bool may_be_stale; /* the change was made with kubectl, which leaves such marks as they were */
};

struct revision {
    const struct rollout *rollout;
    struct author author;
    struct release release;
    const char *change_cause;
    bool is_cause_inherited; /* left over from the revision before, so it may not be about this */
    change_list changes;
    bool is_pruned; /* its ReplicaSet or ControllerRevision has been deleted */
};

typedef LIST(struct revision) revision_list;

/* Those that the filter keeps, by number. */
revision_list revisions_describe(const struct view *view, const struct workload *workload);

struct release release_describe(const struct view *view, const struct workload *workload,
                                const struct rollout *rollout);
struct author author_describe(const struct view *view, const struct actor *actor);
change_list changes_mask(const struct view *view, const change_list *changes);

/* "Revision 2", or "A revision" where its number is unknown. */
const char *revision_heading(struct arena *arena, const struct rollout *rollout);

/* Each of the next is NULL with nothing to say. */

/* "ci:deployer", or "oncall as admin". */
const char *author_name(struct arena *arena, const struct author *author);

/* "kubectl/v1.34.3, field manager kubectl-set, from 10.0.0.7". */
const char *author_means(struct arena *arena, const struct author *author);

/* "Helm release shop, chart web-1.4.0, commit 3f2a1bc". */
const char *release_text(struct arena *arena, const struct release *release);

/* "rollback to 1", "restart", "first revision" or "template change". */
const char *revision_trigger_text(struct arena *arena, const struct rollout *rollout);

/* From its start until `at`: "after 4 s" or "at once". */
const char *rollout_elapsed_text(struct arena *arena, const struct rollout *rollout, moment at);

/* "complete after 4 s", "stalled", "superseded after 9 s" or "in progress". */
const char *revision_outcome_text(struct arena *arena, const struct rollout *rollout);

/* A masked change cut down to fit a line: images lose the registry that they share, and long values
 * what is far from their difference. */
struct change change_abridge(struct arena *arena, const struct change *change);

/* "web:1.0.0 → web:4.0.0", "added: debug" or "removed: debug". */
const char *change_values_text(struct arena *arena, const struct change *change);

#endif
