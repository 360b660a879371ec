/* What the summary says of a harm: its extent, its cause and its end. */
#include "speech.h"

#include "history/actor.h"
#include "report/origin_words.h"
#include "report/phrase.h"

#define MOST_FINDINGS_TOLD 2
#define MOST_ORIGINS_TOLD 3
#define LONGEST_CAUSE 180

static void say_culprit(struct speech *speech, const struct revision *culprit)
{
    struct arena *arena = speech->arena;
    struct buffer text = {0};
    buffer_format(&text, "Revision %d began at %s", culprit->rollout->revision,
                  prose_time(speech->view, culprit->rollout->started_at));
    if (culprit->author.user)
        buffer_format(&text, ", by %s", author_name(arena, &culprit->author));
    if (release_text(arena, &culprit->release))
        buffer_format(&text, " (%s)", release_text(arena, &culprit->release));
    if (culprit->changes.count > 0) {
        struct change brief = change_abridge(arena, &culprit->changes.items[0]);
        buffer_format(&text, ": %s %s", brief.label, change_values_text(arena, &brief));
    }
    if (culprit->changes.count > 1)
        buffer_format(&text, ", and %s",
                      prose_count(arena, culprit->changes.count - 1, "more change"));
    say(speech, "%s", buffer_finish(&text, arena));
}

static void say_actor(struct speech *speech, const struct finding *finding)
{
    say(speech, "The request behind it came from %s", actor_short_name(finding->actor));
}

/* False where all began with the workload's own template, which its revision tells better. */
static bool say_origins(struct speech *speech, const struct finding *finding)
{
    if (!finding || !finding->harm || !finding->harm->origins.count)
        return false;
    const origin_list *origins = &finding->harm->origins;
    if (origins->count == 1 && origins->items[0].route == ROUTE_TEMPLATE &&
        !origins->items[0].via.count)
        return false;
    for (size_t i = 0; i < LESSER(origins->count, MOST_ORIGINS_TOLD); i++) {
        const struct origin *origin = &origins->items[i];
        const char *time = moment_known(origin->at) ? prose_time(speech->view, origin->at) : NULL;
        say(speech, "%s%s: %s", origin->role == ORIGIN_FAULT ? "Fault" : "Trigger",
            text_or(prose_prefixed(speech->arena, ", at ", time), ""),
            origin_sentence(speech->view, origin, finding->subject.namespace));
    }
    return true;
}

static void say_cause(struct speech *speech, const struct chapter *chapter,
                      const struct finding *finding)
{
    if (finding && (finding->detail || finding->cause))
        say(speech, "Cause: %s",
            prose_shorten(speech->arena, text_or(finding->detail, finding->cause), LONGEST_CAUSE));
    else
        say(speech, "The evidence does not show the cause");

    if (say_origins(speech, finding))
        return;
    const struct revision *culprit = chapter_culprit(chapter);
    if (culprit && culprit->rollout->revision && moment_known(culprit->rollout->started_at))
        say_culprit(speech, culprit);
    else if (finding && finding->actor)
        say_actor(speech, finding);
}

static void say_extent(struct speech *speech, const struct chapter *chapter, const char *subject)
{
    struct arena *arena = speech->arena;
    const struct impact *impact = chapter->impact;
    const char *start = prose_time(speech->view, impact->started_at);
    const char *under = length_text(arena, impact->under_floor, impact->is_inferred);
    const char *dips =
        impact->dip_count > 1 ? arena_format(arena, " in %zu dips", impact->dip_count) : "";
    const char *floor =
        impact->floor > 0
            ? arena_format(arena, " of %lld (the fewest ready pods that its strategy allows)",
                           (long long)impact->floor)
            : " (the fewest ready pods that its strategy allows)";
    if (!moment_known(impact->zero_at)) {
        const char *depth =
            !amount_known(impact->least_ready) || !amount_known(impact->desired)
                ? ""
                : arena_format(arena, ", down to %lld ready of %lld",
                               (long long)impact->least_ready, (long long)impact->desired);
        say(speech, "%s was under its floor%s for %s%s from %s%s", subject, floor, under, dips,
            start, depth);
        return;
    }

    if (!length_is_known(impact->at_zero))
        say(speech, "%s had no ready pod at %s; for how long is not known", subject,
            prose_time(speech->view, impact->zero_at));
    else
        say(speech, "%s had no ready pod for %s%s from %s", subject,
            length_text(arena, impact->at_zero, impact->is_inferred),
            impact->outage_count > 1 ? arena_format(arena, " in %zu outages", impact->outage_count)
                                     : "",
            prose_time(speech->view, impact->zero_at));
    if (impact->under_floor.least - impact->at_zero.least >= BURST ||
        impact->zero_at - impact->started_at >= BURST)
        say(speech, "In all it was under its floor%s for %s%s from %s", floor, under, dips, start);
}

static void say_action(struct speech *speech, const struct told_impact *told)
{
    const struct impact *impact = told->impact;
    say(speech, "First corrective action, %s in: %s",
        prose_between(speech->arena, impact->started_at, impact->correction->at), told->correction);
}

static void say_ending(struct speech *speech, const struct chapter *chapter)
{
    const struct impact *impact = chapter->impact;
    const char *end = prose_time(speech->view, impact->ended_at);
    bool is_action_late = impact->correction && moment_known(impact->ended_at) &&
                          impact->correction->at > impact->ended_at;
    if (impact->correction && !is_action_late)
        say_action(speech, chapter->worst);

    bool is_unaided = !impact->correction && impact->is_correction_known;
    if (impact->end == DIP_END_RECOVERED && is_action_late)
        say(speech, "Its pods were ready again %s %s, before that revision was replaced",
            impact->is_end_exact ? "at" : "by", end);
    else if (impact->end == DIP_END_RECOVERED)
        say(speech, "It recovered %s %s%s", impact->is_end_exact ? "at" : "by", end,
            is_unaided ? arena_format(speech->arena, ", with no change to the %s",
                                      kind_name(chapter->workload->life->kind))
                       : "");
    else if (impact->end == DIP_END_REMOVED)
        say(speech, "It had not recovered when it was %s at %s",
            impact->ended_at >= chapter->workload->deleting_since ? "deleted" : "scaled to 0", end);
    else if (impact->end == DIP_END_ONGOING)
        say(speech, "It has not recovered when the evidence ends");
    else
        say(speech, "The evidence does not show whether it recovered");
    if (is_action_late)
        say_action(speech, chapter->worst);
}

static void say_stall(struct speech *speech, const struct chapter *chapter, const char *subject)
{
    const struct revision *stall = chapter_stall(chapter);
    const struct finding *finding = chapter_stall_finding(chapter);
    if (!stall || !stall->rollout->revision || !moment_known(stall->rollout->stalled_at)) {
        say(speech, "%s", finding ? finding->message : chapter->headline);
        say_cause(speech, chapter, finding);
        return;
    }
    say(speech, "%s stalled in revision %d at %s; it was not seen short of ready pods", subject,
        stall->rollout->revision, prose_time(speech->view, stall->rollout->stalled_at));
    say_cause(speech, chapter, finding);

    if (stall == &LIST_LAST(chapter->revisions)) {
        if (!moment_known(stall->rollout->superseded_at))
            say(speech, "It is still stalled when the evidence ends");
        return;
    }
    const struct revision *next = stall + 1;
    const char *parts[] = {
        revision_trigger_text(speech->arena, next->rollout),
        prose_prefixed(speech->arena, "by ", author_name(speech->arena, &next->author)),
        revision_outcome_text(speech->arena, next->rollout)};
    say(speech, "%s replaced it%s: %s", revision_heading(speech->arena, next->rollout),
        moment_known(next->rollout->started_at)
            ? prose_prefixed(speech->arena, " at ",
                             prose_time(speech->view, next->rollout->started_at))
            : "",
        text_or(prose_join(speech->arena, parts, COUNT_OF(parts)), "nothing more is known"));
}

void say_findings(struct speech *speech, const story_findings *findings, enum severity least)
{
    for (size_t i = 0; i < LESSER(findings->count, MOST_FINDINGS_TOLD); i++) {
        const struct finding *finding = findings->items[i];
        if (finding->severity < least || (i > 0 && finding->rule == findings->items[0]->rule))
            continue;
        say(speech, "%s", phrase_headline(speech->view, finding));
        if (i == 0 && finding->detail)
            say(speech, "Cause: %s", prose_shorten(speech->arena, finding->detail, LONGEST_CAUSE));
        bool is_traced = i == 0 && finding->harm && finding->harm->kind != HARM_WRITE &&
                         say_origins(speech, finding);
        if (i == 0 && !is_traced && finding->actor &&
            !(finding->harm && finding->harm->is_removal && finding->detail))
            say_actor(speech, finding);
    }
}

static void say_other_harm(struct speech *speech, const struct chapter *chapter)
{
    size_t unplanned = 0;
    for (size_t i = 0; i < chapter->impacts.count; i++)
        unplanned += !chapter->impacts.items[i].impact->is_planned;
    if (unplanned > 1)
        say(speech, "It also fell short %s",
            prose_count(speech->arena, unplanned - 1, "other time"));
}

/* The deletion of a namespace is a finding on no workload. */
static void say_removal(struct speech *speech, const struct chapter *chapter)
{
    const struct finding *removal = chapter_removal(chapter);
    const story_findings *others = &speech->story->other_findings;
    for (size_t i = 0; !removal && i < others->count; i++)
        if (others->items[i]->harm->is_removal &&
            others->items[i]->subject.namespace == chapter->workload->history->namespace)
            removal = others->items[i];
    if (removal)
        say_findings(speech, &(story_findings){&removal, 1, 1}, SEVERITY_NOTE);
    else
        say(speech, "%s was %s", chapter->title, chapter->headline);
}

void say_worst(struct speech *speech, const struct chapter *chapter, bool has_rivals)
{
    const struct impact *impact = chapter->impact;
    const char *subject = has_rivals
                              ? arena_format(speech->arena, "The worst hit, %s,", chapter->title)
                              : chapter->title;
    if (chapter->worst && impact && !impact->is_planned) {
        say_extent(speech, chapter, subject);
        say_cause(speech, chapter, chapter->worst->finding);
        say_ending(speech, chapter);
        say_other_harm(speech, chapter);
    } else if (chapter->gravity == GRAVITY_STALLED) {
        say_stall(speech, chapter, subject);
    } else if (chapter->gravity == GRAVITY_REMOVED) {
        say_removal(speech, chapter);
    } else {
        say_findings(speech, &chapter->findings, SEVERITY_WARNING);
    }
}
