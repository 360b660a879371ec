/* Entries for the start and the outcome of each rollout. */
#include "telling.h"

#define MOST_CHANGES_TOLD 4

const char *revision_name(struct arena *arena, const struct rollout *rollout)
{
    return rollout->revision ? arena_format(arena, "revision %d", rollout->revision) : "a revision";
}

void tell_changes(struct telling *telling, struct entry *entry, const change_list *masked)
{
    struct arena *arena = telling->arena;
    size_t shown =
        telling->with_routine ? masked->count : prose_listed(masked->count, MOST_CHANGES_TOLD);
    for (size_t i = 0; i < shown; i++) {
        struct change brief = masked->items[i];
        if (!telling->with_routine)
            brief = change_abridge(arena, &brief);
        LIST_PUSH(arena, entry->details,
                  arena_format(arena, "%s  %s", brief.label, change_values_text(arena, &brief)));
    }
    if (shown < masked->count)
        LIST_PUSH(arena, entry->details,
                  arena_format(arena, "and %zu more changes", masked->count - shown));
}

/* The workload is there a moment before its first revision, and may adopt others meanwhile. */
static bool is_creation(const struct telling *telling, const struct rollout *rollout)
{
    moment born = telling->workload->life->states.items[0].at;
    return rollout->trigger == TRIGGER_CREATE && moment_known(born) &&
           moment_known(rollout->started_at) && rollout->started_at >= born &&
           rollout->started_at - born <= CREATION_DELAY;
}

static struct entry *tell_start(struct telling *telling, const struct revision *revision)
{
    struct arena *arena = telling->arena;
    const struct rollout *rollout = revision->rollout;
    const char *name = revision_name(arena, rollout);
    const char *by = telling_by(telling, rollout->write);
    bool names_trigger =
        rollout->trigger == TRIGGER_ROLLBACK || rollout->trigger == TRIGGER_RESTART;
    struct entry *entry =
        is_creation(telling, rollout)
            ? tell(telling, ENTRY_REVISION, telling->workload->life->states.items[0].at,
                   "created%s: %s", by, name)
            : tell(telling, ENTRY_REVISION, rollout->started_at, "%s%s%s%s", name, by,
                   names_trigger ? ": " : "",
                   names_trigger ? revision_trigger_text(arena, rollout) : "");
    entry->revision = rollout->revision;
    entry->is_remedy = rollout->trigger != TRIGGER_CREATE;
    entry->source = &rollout->proof->source;
    tell_source(telling, entry, rollout->write);

    if (rollout->trigger != TRIGGER_RESTART)
        tell_changes(telling, entry, &revision->changes);
    if (!revision->is_cause_inherited && rollout->trigger != TRIGGER_ROLLBACK)
        tell_detail(telling, entry,
                    prose_prefixed(arena, "change-cause  ", revision->change_cause));
    const char *release = release_text(arena, &revision->release);
    if (release)
        LIST_PUSH(arena, entry->details, release);
    if (telling->with_routine && revision->author.user)
        LIST_PUSH(arena, entry->details,
                  text_or(author_means(arena, &revision->author), "client unknown"));
    return entry;
}

static const char *after(struct arena *arena, const struct rollout *rollout, moment at)
{
    return text_or(prose_prefixed(arena, " ", rollout_elapsed_text(arena, rollout, at)), "");
}

static void tell_stall(struct telling *telling, const struct rollout *rollout)
{
    struct arena *arena = telling->arena;
    struct explanation why = explain_rollout(arena, telling->workload, rollout);
    struct entry *entry =
        tell(telling, ENTRY_OUTCOME, rollout->stalled_at, "%s stalls%s%s",
             revision_name(arena, rollout), after(arena, rollout, rollout->stalled_at),
             why.cause ? arena_format(arena, " (%s)", cause_name(why.cause)) : "");
    entry->mark = MARK_STALLED;
    entry->revision = rollout->revision;
    entry->cause = why.cause;
    if (rollout->stall)
        entry->source = &rollout->stall->proof->source;

    /* Any other cause has an entry of its own. */
    if (why.cause == CAUSE_NOT_READY || why.cause == CAUSE_STALE_ANNOTATION || rollout->stuck_pod)
        tell_detail(telling, entry, why.detail);
}

static void tell_completion(struct telling *telling, const struct rollout *rollout)
{
    struct entry *entry = tell(telling, ENTRY_OUTCOME, rollout->ended_at, "%s complete%s",
                               revision_name(telling->arena, rollout),
                               after(telling->arena, rollout, rollout->ended_at));
    entry->revision = rollout->revision;

    /* A time from an object is cut to the second, so the last pod may seem to get ready, or to go,
     * later. */
    struct sample later = sample_shown_at(telling->workload, rollout->ended_at + SECOND);
    if ((entry->ready < entry->desired || entry->is_inferred) &&
        later.counts.ready == entry->desired) {
        entry->ready = later.counts.ready;
        entry->is_inferred = true;
    }
}

static void tell_outcome(struct telling *telling, const struct rollout *rollout)
{
    struct arena *arena = telling->arena;
    const struct workload *workload = telling->workload;
    if (moment_known(rollout->stalled_at))
        tell_stall(telling, rollout);
    if (rollout->outcome == OUTCOME_COMPLETE && moment_known(rollout->ended_at))
        tell_completion(telling, rollout);
    if (rollout->outcome == OUTCOME_IN_PROGRESS && !workload->hold.reason &&
        !moment_known(workload->deleting_since) && moment_known(workload->history->end)) {
        struct entry *entry =
            tell(telling, ENTRY_OUTCOME, workload->history->end,
                 "the evidence ends with %s in progress", revision_name(arena, rollout));
        entry->revision = rollout->revision;
        entry->placed_at++; /* after all else of that moment */
    }
}

void tell_revisions(struct telling *telling)
{
    const revision_list *revisions = &telling->chapter->revisions;
    struct entry **starts = ARENA_ARRAY(telling->arena, struct entry *, revisions->count);
    for (size_t i = 0; i < revisions->count; i++) {
        starts[i] = tell_start(telling, &revisions->items[i]);
        tell_outcome(telling, revisions->items[i].rollout);
    }

    /* One whose start is unknown goes as late as it can have been, and before the next. */
    moment next = telling->workload->history->end;
    for (size_t i = revisions->count; i-- > 0;) {
        moment begun_by = revisions->items[i].rollout->begun_by;
        if (!moment_known(starts[i]->at))
            starts[i]->placed_at = moment_known(begun_by) ? LESSER(begun_by, next) : next;
        next = starts[i]->placed_at;
    }
}
