/* Since when a workload's spec has been as its first record shows it, told by its generation. */
#include "history/infer/infer.h"
#include "history/infer/track.h"

/* Each revision takes one generation. With none to spare, the spec last changed when the newest
 * revision began; returns that time, or MOMENT_NEVER. A revision that was adopted took none, and
 * one that was used again began later than its holder. */
static moment last_change(const struct life *workload, int64_t generation)
{
    const struct workload_kind *kind = workload_kind_of(workload->kind);
    const life_list *holders = kind->revision_kind == KIND_REPLICA_SET
                                   ? &workload->owned
                                   : &working_of(workload)->controller_revisions;
    moment began = MOMENT_NEVER;
    for (size_t i = 0; i < holders->count; i++) {
        const struct life *holder = holders->items[i];
        const struct state *last = life_last_state(holder);
        if (moment_known(holder->created) && holder->created + CLOCK_SLACK < workload->created)
            return MOMENT_NEVER;
        bool is_first_use = kind->history_annotation
                                ? !state_annotation(last, kind->history_annotation)
                                : holders->count == (size_t)generation;
        if (last->revision == generation && moment_known(holder->created) && is_first_use)
            began = holder->states.items[0].at;
    }
    return began;
}

/* The write that changed the template may have changed anything else too, so nothing follows for
 * the time before it. */
void infer_unchanged(struct builder *builder, struct tracked_object *tracked)
{
    struct life *workload = &tracked->life;
    size_t first = 0;
    while (first < workload->states.count &&
           !state_knows(&workload->states.items[first], FACT_SPEC | FACT_GENERATION))
        first++;
    if (!first || first == workload->states.count)
        return;
    struct state shown = workload->states.items[first];
    moment since = shown.facts->generation == 1 ? MOMENT_UNKNOWN
                                                : last_change(workload, shown.facts->generation);
    if (!shown.facts->generation || since >= shown.at)
        return;
    for (size_t i = track_split(builder, workload, since, shown.proof);
         workload->states.items[i].at < shown.at; i++) {
        if (!workload->states.items[i].spec)
            workload->states.items[i].spec = shown.spec;
    }
    if (!workload_kind_of(workload->kind)->status.desired)
        track_fill(builder, workload, (struct interval){since, shown.at}, FIELD_REPLICAS,
                   shown.replicas, shown.proof);
}
