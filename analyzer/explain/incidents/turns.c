/* The story of one incident: change, first symptom, what was tried, what mended it, recovery. */
#include "turns.h"

#include "base/bisect.h"
#include "explain/journal.h"
#include "history/chain.h"
#include "history/tolerances.h"

/* Of one workload's edits, and of its pods, while the harm lasted. */
enum { MOST_ANSWERS = 50 };

struct narration {
    struct arena *arena;
    struct journal *journal;
    struct incident *incident;
    LIST(struct incident_turn) answers;
    struct table told; /* a set of edits */
    struct table hits; /* a set, by change and life */
};

static bool is_news(struct narration *narration, struct table *set, const void *a, const void *b)
{
    const void *key[] = {a, b};
    void **slot = table_slot(narration->arena, set, TABLE_KEY(key));
    bool is_new = !*slot;
    *slot = narration;
    return is_new;
}

static void tell_origins(struct narration *narration, strand_list strands)
{
    struct arena *arena = narration->arena;
    struct table turns = {0};
    for (size_t i = 0; i < strands.count; i++) {
        const struct origin *origin = strands.items[i]->origin;
        const struct casualty *casualty = strands.items[i]->casualty;
        enum turn_kind kind = origin->role == ORIGIN_FAULT ? TURN_FAULT : TURN_TRIGGER;
        void **slot = table_slot(arena, &turns, TABLE_KEY(strands.items[i]->change));
        bool is_first = !*slot;
        struct incident_turn *turn =
            is_first ? *slot = ARENA_NEW(arena, struct incident_turn) : *slot;
        bool is_clearer = !is_first && kind == turn->kind && origin->edit == turn->edit &&
                          origin->via.count < turn->origin->via.count;
        if (is_first || kind < turn->kind || is_clearer)
            *turn =
                (struct incident_turn){kind, origin->at, origin, origin->edit, 0, turn->casualties};
        is_news(narration, &narration->told, origin->edit, NULL);
        if (is_news(narration, &narration->hits, turn, casualty->harm->life))
            LIST_PUSH(arena, turn->casualties, casualty);
    }
    for (size_t i = 0; i < turns.entries.count; i++)
        LIST_PUSH(arena, narration->incident->turns,
                  *(struct incident_turn *)turns.entries.items[i].value);
}

static void add_answer(struct narration *narration, enum turn_kind kind, const struct edit *edit,
                       const struct origin *origin)
{
    journal_find_delivery(narration->journal, edit);
    if (is_news(narration, &narration->told, edit, NULL))
        LIST_PUSH(
            narration->arena, narration->answers,
            (struct incident_turn){.kind = kind, .at = edit->at, .origin = origin, .edit = edit});
}

static enum turn_kind kind_of_answer(const struct edit *edit)
{
    const struct rollout *rollout = edit_rollout(edit);
    bool is_workload = edit->life && kind_is_workload(edit->life->kind);
    return !is_workload || (rollout && (rollout->trigger == TRIGGER_ROLLBACK ||
                                        rollout->trigger == TRIGGER_RESTART))
               ? TURN_TRIED
               : TURN_OTHER;
}

static void add_changes_to(struct narration *narration, const struct life *life,
                           struct interval during)
{
    edit_list edits = edits_between(
        journal_of_object(narration->journal, life->history, kind_name(life->kind), life->name),
        during.from, during.until);
    for (size_t i = 0; i < LESSER(edits.count, MOST_ANSWERS); i++) {
        const struct edit *edit = edits.items[i];
        bool matters = life->kind == KIND_POD ? edit->effect == EDIT_DELETE
                                              : edit_touches(edit, FIELD("spec")) != TRUTH_NO;
        if (matters && edit_user(edit))
            add_answer(narration, kind_of_answer(edit), edit, NULL);
    }
}

static void add_changes_during(struct narration *narration, const struct casualty *casualty)
{
    const struct harm *harm = casualty->harm;
    const struct workload *workload = history_workload_of(harm->life);
    struct interval during = {casualty_onset(casualty),
                              moment_known(casualty->until) ? casualty->until : MOMENT_NEVER};
    if (!workload || !moment_known(during.from))
        return;
    add_changes_to(narration, workload->life, during);
    size_t first;
    BISECT(first, workload->pods.count,
           workload->pods.items[first]->states.items[0].at < during.from - ANSWER_TIME);
    for (size_t i = first; i < LESSER(workload->pods.count, first + MOST_ANSWERS); i++)
        add_changes_to(narration, workload->pods.items[i], during);
}

/* A mend long after the recovery is no part of the story. */
static void gather_answers(struct narration *narration, strand_list strands)
{
    const struct incident *incident = narration->incident;
    moment limit = moment_known(incident->until) ? incident->until + EPISODE_GAP : MOMENT_NEVER;
    for (size_t i = 0; i < strands.count; i++) {
        const struct origin *origin = strands.items[i]->origin;
        if (origin->mend && origin->mend->at <= limit)
            add_answer(narration, TURN_MENDED, origin->mend, origin);
    }
    for (size_t i = 0; i < strands.count; i++) {
        const struct origin *origin = strands.items[i]->origin;
        for (size_t a = 0; a < origin->attempts.count; a++)
            add_answer(narration, kind_of_answer(origin->attempts.items[a]),
                       origin->attempts.items[a], origin);
    }
    for (size_t i = 0; i < incident->casualties.count; i++)
        add_changes_during(narration, incident->casualties.items[i]);
}

static int compare_turns(const void *left, const void *right)
{
    const struct incident_turn *a = left, *b = right;
    int order = COMPARE(a->at, b->at);
    order = order ? order : COMPARE(a->kind, b->kind);
    if (!order && a->edit && b->edit)
        order = edit_compare(&a->edit, &b->edit);
    if (!order && a->origin && b->origin)
        order = origin_compare(a->origin, b->origin);
    if (!order && a->casualties.count && b->casualties.count)
        order = COMPARE(a->casualties.items[0], b->casualties.items[0]);
    return order;
}

/* Of the edits of one change, the one that mends speaks for all. */
static void tell_answers(struct narration *narration)
{
    struct change_keys keys = {.arena = narration->arena};
    struct table turns = {0};
    bool is_mended = false;
    LIST_SORT(narration->answers, compare_turns);
    for (size_t i = 0; i < narration->answers.count; i++) {
        struct incident_turn *answer = &narration->answers.items[i];
        const void *change = change_of_edit(&keys, answer->edit);
        void **slot = table_slot(narration->arena, &turns, TABLE_KEY(change));
        struct incident_turn *known = *slot;
        is_mended |= answer->kind == TURN_MENDED;
        if (is_mended && answer->kind == TURN_TRIED && answer->edit->record->kind == KIND_POD)
            answer->kind = TURN_OTHER;
        if (known)
            answer->more_edits = ++known->more_edits;
        if (!known || (answer->kind == TURN_MENDED && known->kind != TURN_MENDED))
            *slot = answer;
    }
    for (size_t i = 0; i < turns.entries.count; i++)
        LIST_PUSH(narration->arena, narration->incident->turns,
                  *(struct incident_turn *)turns.entries.items[i].value);
}

/* A stall also ends when another rollout replaces it, and any harm does when all is deleted. */
static bool has_recovered(const struct casualty *casualty)
{
    const struct harm *harm = casualty->harm;
    const struct workload *workload = history_workload_of(harm->life);
    if (!moment_known(casualty->until) || !workload || harm->kind == HARM_WRITE)
        return moment_known(casualty->until);
    const struct sample *sample = workload_sample_at(workload, casualty->until);
    return casualty->until < workload->deleting_since &&
           (harm->kind == HARM_ROLLOUT || (sample && sample->counts.ready > 0));
}

/* When the rollout that was held up, or the one that replaced it, completed; else unknown. */
static moment completion_of(const struct casualty *casualty)
{
    const struct workload *workload = history_workload_of(casualty->harm->life);
    const struct rollout *rollout = workload_rollout_at(workload, casualty->until + SECOND);
    bool is_complete = rollout && moment_known(rollout->ended_at) &&
                       rollout->ended_at != rollout->superseded_at &&
                       rollout->outcome != OUTCOME_ABORTED;
    return is_complete ? rollout->ended_at : MOMENT_UNKNOWN;
}

static void tell_harms(struct narration *narration)
{
    struct incident *incident = narration->incident;
    bool is_over = moment_known(incident->until);
    moment end = incident->until;
    for (size_t i = 0; i < incident->casualties.count; i++) {
        const struct casualty **casualty = &incident->casualties.items[i];
        is_over &= has_recovered(*casualty);
        if (is_over && (*casualty)->harm->kind == HARM_ROLLOUT) {
            is_over = moment_known(completion_of(*casualty));
            end = GREATER(end, completion_of(*casualty));
        }
        if ((*casualty)->harm->kind != HARM_WRITE ||
            (incident->casualties.count > 1 && !(*casualty)->harm->is_removal))
            LIST_PUSH(narration->arena, incident->turns,
                      (struct incident_turn){.kind = TURN_HARM,
                                             .at = casualty_onset(*casualty),
                                             .casualties = {casualty, 1, 1}});
    }

    /* Pods that crash by turns are all ready now and then, which is no recovery. */
    const struct origin *first = &incident->casualties.items[0]->harm->origins.items[0];
    bool is_lull = first->mend && first->mend->at > end && cause_is_failure(first->symptom.cause);
    if (is_over && !is_lull)
        LIST_PUSH(narration->arena, incident->turns,
                  (struct incident_turn){.kind = TURN_RECOVERED, .at = end});
}

void incident_find_turns(struct arena *arena, strand_list strands, struct incident *incident)
{
    struct narration narration = {
        .arena = arena, .journal = strands.items[0]->casualty->harm->journal, .incident = incident};
    tell_origins(&narration, strands);
    tell_harms(&narration);
    gather_answers(&narration, strands);
    tell_answers(&narration);
    LIST_SORT(incident->turns, compare_turns);
}
