/* What the sources of this folder share. Each way in which pods can suffer has a file, which
 * follows a trail from the symptom to the writes behind it. */
#ifndef ROLLAUDIT_EXPLAIN_ORIGINS_TRAIL_H
#define ROLLAUDIT_EXPLAIN_ORIGINS_TRAIL_H

#include "base/table.h"
#include "explain/journal.h"
#include "explain/label_search.h"
#include "explain/origin.h"
#include "history/chain.h"
#include "history/tolerances.h"
#include "kube/references.h"

/* No search looks at more edits or starts than this, so that many harms in a long history cost no
 * more than their number. One that is cut short names nothing. */
enum { SEARCH_LIMIT = 2000 };

struct tracer {
    struct arena *arena;
    struct journal *journal;
    const struct timeline *timeline;
    struct table starts, capacities; /* by workload */
    struct table traced;             /* what is known of each shortfall */
    struct label_search labels;
    struct table placed_pods; /* by cluster */

    /* Of the way from workload to workload: how long it is, how many have been begun, and how often
     * one was cut short. */
    size_t depth, question, cuts;
};

/* One symptom of one workload, on its way to origins. */
struct trail {
    struct tracer *tracer;
    struct arena *arena;
    struct journal *journal;
    const struct workload *workload;
    struct explanation symptom;
    moment began; /* when the pods that suffer were called for */
    moment until; /* the harm's end, or MOMENT_NEVER */

    /* Of those pods; each may be NULL. */
    const struct rollout *rollout;
    const struct node *template;

    /* The rollout whose change of template can have given the symptom, or NULL. */
    const struct rollout *suspect;
    origin_list found;
};

/* What a trail's end says about the suspect template. */
enum outcome_of_trail {
    TRAIL_COLD,  /* nothing else differs */
    TRAIL_RIVAL, /* either can be the fault */
    TRAIL_SOLE,  /* the fault lies elsewhere */
};

/* trace.c */

/* `during` is the harm's time. */
struct trail trail_of(struct tracer *tracer, const struct workload *workload,
                      struct explanation symptom, struct interval during);

/* One write can both set a harm off and make it last, and is then named once, as a fault. */
void origins_merge(struct arena *arena, origin_list *origins, origin_list more);

/* Makes the list final. */
void origins_settle(struct tracer *tracer, origin_list *origins);

/* symptom.c. These work on a copy of the trail. */

/* Why pods did not come up, or did not stay up. */
origin_list follow_symptom(struct trail trail);

/* Each adds to `origins`: for the first of each kind of trouble; for a pod that runs and never gets
 * ready; and for one that never starts, with no message to say why. */
void follow_troubles(struct trail trail, explanation_list troubles, origin_list *origins);
void follow_stuck_start(struct trail trail, origin_list *origins);
void follow_unstarted(struct trail trail, origin_list *origins);

/* The ways. Each adds to `found`. */
enum outcome_of_trail follow_reading(struct trail *trail);
enum outcome_of_trail follow_missing(struct trail *trail);
enum outcome_of_trail follow_pull(struct trail *trail);
enum outcome_of_trail follow_quota(struct trail *trail);
enum outcome_of_trail follow_limit_range(struct trail *trail);
enum outcome_of_trail follow_pod_security(struct trail *trail);
enum outcome_of_trail follow_policy(struct trail *trail);
enum outcome_of_trail follow_denial(struct trail *trail);
enum outcome_of_trail follow_silence(struct trail *trail);
enum outcome_of_trail follow_placement(struct trail *trail);
void follow_mounts(struct trail *trail);
void follow_removal(struct trail *trail);
void follow_preemption(struct trail *trail);
void follow_unreadiness(struct trail *trail);

/* The Services that the pods call, where one went down within `window`. */
void follow_calls(struct trail *trail, struct interval window);

/* Adds what took that Service down within `window` and kept it so, with it on their way. */
bool follow_service(struct trail *trail, const struct history *history, const char *name,
                    struct interval window);

/* Adds a NetworkPolicy that closed the way to `callee` within `window`. */
bool follow_network(struct trail *trail, const struct workload *callee, struct interval window);

/* Of a shortfall of any workload. Empty while that very one is being traced, which ends a loop. */
origin_list origins_of_shortfall(struct tracer *tracer, const struct workload *workload,
                                 const struct shortfall *shortfall);

/* template.c */

/* Sets `rollout`, `template` and `suspect`. */
void trail_find_template(struct trail *trail);

/* Whether the rollout before it already had the symptom, or had no pod left, so that this one set
 * nothing off. */
bool follows_same_failure(const struct trail *trail, const struct rollout *rollout);

/* Adds the write that began a rollout. */
struct origin *name_rollout(struct trail *trail, const struct rollout *rollout,
                            enum origin_role role);

/* The workload's template at that time, or else the next that is known; may be NULL. */
const struct node *template_at(const struct workload *workload, moment at);

/* The spec of an object, likewise. */
const struct spec *spec_near(const struct life *life, moment at);

/* The template that `suspect` replaced; may be NULL. */
const struct node *template_before_suspect(const struct trail *trail);

/* starts.c */

enum start_outcome { START_UNKNOWN, START_READY, START_NEVER_READY };

/* A pod's containers start: at first, or again after a failure. */
struct start {
    moment at;
    int64_t span; /* until it failed, or was last seen */
    const struct life *pod;
    const struct rollout *rollout; /* may be NULL */
    enum start_outcome outcome;
    bool has_failed;
};

struct start_range {
    const struct start *first, *end;
};

/* Those after `from`, up to and with `until`. */
struct start_range starts_between(const struct trail *trail, moment from, moment until);

/* The start that ended in the symptom; NULL if the pods never started, or had long run well. */
const struct start *failing_start(const struct trail *trail);

/* Whether it got past the point at which `failing`, which may be NULL, failed. */
bool start_went_well(const struct start *start, const struct start *failing);

/* The rollout whose template the pod has, or NULL. */
const struct rollout *rollout_of_pod(const struct workload *workload, const struct life *pod);

/* When the workload last made a pod, up to `at`; unknown if it is not known to have. */
moment last_pod_made(const struct workload *workload, moment at);

/* blame.c */

enum bearing {
    BEARING_NONE,
    BEARING_HARMS,
    BEARING_MENDS,
    BEARING_UNKNOWN, /* it may do either */
};

/* A question about the edits to one object. */
struct inquiry {
    edit_list edits;
    struct interval window; /* after `from`, up to and with `until` */
    enum route route;
    enum origin_basis basis;
    enum bearing (*bearing)(const void *context, const struct edit *edit);
    const void *context;
};

/* From whether the object stood in the pods' way on each side of the edit. */
enum bearing bearing_between(enum truth touches, enum truth before, enum truth after);

/* Adds the last edit in the window that harms, unless one mended it there; else those that may
 * have. NULL if there is none. An origin stays where it is until the next is added. */
struct origin *blame(struct trail *trail, const struct inquiry *inquiry);

/* Looks for what undid the origin, among the inquiry's edits. */
void find_mend(const struct trail *trail, const struct inquiry *inquiry, struct origin *origin);

/* A fault that is shown, unless the caller says otherwise. */
struct origin *name_edit(struct trail *trail, const struct edit *edit, enum route route);

/* An object with no write to show. */
struct origin *name_object(struct trail *trail, struct object_name object, enum route route);

/* Adds the object that a message names, unless the log has all its edits since `since`. */
bool name_if_unlogged(struct trail *trail, struct object_name object, enum route route,
                      moment since);

/* Where several faults were found. */
void mark_alternatives(struct trail *trail);

/* Where a message's object lives, and its edits. */
edit_list edits_of_object(const struct trail *trail, struct object_name object);

static inline const char *span_text(struct arena *arena, struct span text)
{
    return text.length ? arena_text(arena, text.data, text.length) : NULL;
}

/* refused_by_policy.c */

/* Asks about the configuration that holds the message's webhook, and sets its name, or zeroes it.
 */
struct origin *blame_webhook(struct trail *trail, struct object_name *configuration);

/* read_at_start.c */

/* Any write to a ConfigMap's or a Secret's data may harm or mend. */
enum bearing bearing_on_data(const void *context, const struct edit *edit);

/* removed.c */

/* Adds the loss of a node, or the request that deleted it. */
void name_lost_node(struct trail *trail, const char *node, moment at);

/* service_down.c */

/* A deletion or a scaling to 0 harms, and a creation or a scaling up from there mends. */
enum bearing bearing_of_takedown(const void *context, const struct edit *edit);

#endif
