/* A workload lost ready pods: what took them, and what kept their replacements from serving? */
#include "trail.h"

#include "history/actor.h"

/* How many workloads in a row are followed. */
enum { HOP_LIMIT = 16 };

/* Of one shortfall. */
enum { MOST_REMOVALS = 8 };

struct traced {
    origin_list origins;
    size_t question; /* for which it was last visited */
    bool is_whole;
};

/* The loss that counts, and one more for each other user or node that had a part in it. */
static void follow_removals(struct trail trail, explanation_list losses, origin_list *origins)
{
    struct explanation lead = trail.symptom;
    struct table followed = {0};
    for (size_t i = 0; i <= losses.count && followed.entries.count < MOST_REMOVALS; i++) {
        struct trail own = trail;
        own.symptom = i ? losses.items[i - 1] : lead;
        const struct observation *write = own.symptom.write;
        if (i && (own.symptom.cause == CAUSE_ROLLOUT || !moment_known(own.symptom.at) ||
                  cause_info(own.symptom.cause)->class != CLASS_REMOVAL))
            continue;
        const void *key[] = {actor_user(write ? write->actor : NULL), own.symptom.node};
        void **slot = table_slot(trail.arena, &followed, TABLE_KEY(key));
        if (!*slot) {
            follow_removal(&own);
            *slot = arena_copy(trail.arena, &own.found, sizeof own.found);
        }
        const origin_list *found = *slot;
        if (i && found->count)
            found->items[0].pod_count++;
    }
    for (size_t i = 0; i < followed.entries.count; i++)
        origins_merge(trail.arena, origins, *(origin_list *)followed.entries.items[i].value);
}

/* Pods that fail by themselves were called for by the rollout that they belong to. */
static void add_rolling_trigger(struct trail trail, origin_list *origins)
{
    const struct life *pod = trail.symptom.pod;
    const struct rollout *rollout = pod ? rollout_of_pod(trail.workload, pod) : NULL;
    if (!origins->count || !rollout || rollout->trigger == TRIGGER_CREATE || !rollout->write ||
        !failing_start(&trail) || follows_same_failure(&trail, rollout) ||
        !rollout_is_under_way(rollout, pod->created))
        return;
    name_rollout(&trail, rollout, ORIGIN_TRIGGER);
    origins_merge(trail.arena, origins, trail.found);
}

static origin_list trace_shortfall(struct tracer *tracer, const struct workload *workload,
                                   const struct shortfall *shortfall)
{
    struct stretch stretch = shortfall->stretch;
    struct interval during = {moment_known(shortfall->short_since) ? shortfall->short_since
                                                                   : stretch.at,
                              stretch.has_ended ? stretch.seen_until : MOMENT_NEVER};
    struct trail trail = trail_of(tracer, workload, shortfall->loss, during);
    origin_list origins = {0};
    if (shortfall->loss.cause == CAUSE_NOT_READY && !shortfall->failed &&
        moment_known(shortfall->loss.at)) {
        struct trail own = trail;
        trail_find_template(&own);
        follow_unreadiness(&own);
        origins = own.found;
    } else if (cause_info(shortfall->loss.cause)->class != CLASS_REMOVAL) {
        origins = follow_symptom(trail);
        add_rolling_trigger(trail, &origins);
    } else if (moment_known(shortfall->loss.at)) {
        follow_removals(trail, shortfall->losses, &origins);
        follow_stuck_start(trail, &origins);
    }
    if (!moment_known(trail.began))
        trail.began = stretch.at;
    follow_troubles(trail, shortfall->troubles, &origins);
    if (!shortfall->troubles.count)
        follow_unstarted(trail, &origins);
    return origins;
}

/* What is found while a loop is open lacks the rest of the loop. It serves until the first question
 * is answered, so that each shortfall is visited once for it, and is then forgotten. */
origin_list origins_of_shortfall(struct tracer *tracer, const struct workload *workload,
                                 const struct shortfall *shortfall)
{
    const int64_t key[] = {(intptr_t)workload, shortfall->stretch.at, shortfall->kind};
    void **slot = table_slot(tracer->arena, &tracer->traced, TABLE_KEY(key));
    if (!*slot)
        *slot = ARENA_NEW(tracer->arena, struct traced);
    struct traced *traced = *slot;
    if (traced->is_whole)
        return traced->origins;
    tracer->question += tracer->depth == 0;
    if (traced->question == tracer->question || tracer->depth == HOP_LIMIT) {
        tracer->cuts++;
        return traced->question == tracer->question ? traced->origins : (origin_list){0};
    }

    size_t cuts = tracer->cuts;
    *traced = (struct traced){.question = tracer->question};
    tracer->depth++;
    origin_list found = trace_shortfall(tracer, workload, shortfall);
    tracer->depth--;
    origins_settle(tracer, &found);
    traced->origins = found;
    traced->is_whole = tracer->cuts == cuts || tracer->depth == 0;
    return found;
}
