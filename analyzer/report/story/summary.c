/* The few sentences that open every telling of the story. */
#include "telling.h"

#include "history/actor.h"
#include "report/origin_words.h"
#include "report/phrase.h"

#define MOST_FINDINGS_TOLD 2
#define MOST_ORIGINS_TOLD 3
#define MOST_UNREADY_NAMED 2
#define LONGEST_CAUSE 180

struct speech {
    const struct view *view;
    struct arena *arena;
    struct story *story;
    bool is_retold; /* what is being said, by an incident */
};

static void PRINTF_LIKE(2, 3) say(struct speech *speech, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(speech->arena, format, arguments);
    va_end(arguments);
    if (!text_ends_with(text, ".") && !text_ends_with(text, "…"))
        text = arena_format(speech->arena, "%s.", text);
    LIST_PUSH(speech->arena, speech->story->summary, text);
    if (!speech->is_retold)
        LIST_PUSH(speech->arena, speech->story->framing, text);
    if (speech->story->framing.count == speech->story->summary.count)
        speech->story->opening_count = speech->story->framing.count;
}

static size_t count_doubtful(const chapter_list *chapters)
{
    size_t doubtful = 0;
    for (size_t i = 0; i < chapters->count; i++)
        doubtful += chapters->items[i]->is_doubtful;
    return doubtful;
}

static const char *tally(struct arena *arena, const chapter_list *chapters, bool is_doubtful)
{
    static const struct predicate fates[] = {
        [GRAVITY_REMOVED] = {"was taken down", "were taken down"},
        [GRAVITY_TROUBLED] = {"had a warning or an error", NULL},
        [GRAVITY_STALLED] = {"stalled", NULL},
        [GRAVITY_UNDER_FLOOR] = {"had too few ready pods", NULL},
        [GRAVITY_OUTAGE] = {"had an outage", NULL},
    };
    size_t counts[GRAVITY_OUTAGE + 1] = {0};
    for (size_t i = 0; i < chapters->count; i++)
        counts[chapters->items[i]->gravity]++;
    text_list parts = {0};
    for (enum gravity gravity = GRAVITY_OUTAGE; gravity > GRAVITY_QUIET; gravity--) {
        if (counts[gravity])
            LIST_PUSH(arena, parts,
                      arena_format(arena, "%zu %s", counts[gravity],
                                   predicate_text(fates[gravity], counts[gravity])));
    }
    const char *quiet = is_doubtful ? "none shows harm, but not all is known" : "no harm seen";
    return arena_format(arena, "%s: %s.",
                        prose_count(arena, chapters->count, chapters_noun(chapters)),
                        parts.count ? prose_list(arena, &parts, parts.count) : quiet);
}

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

static void say_findings(struct speech *speech, const story_findings *findings, enum severity least)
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

static void say_worst(struct speech *speech, const struct chapter *chapter, bool has_rivals)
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

static void say_quiet(struct speech *speech)
{
    const chapter_list *chapters = &speech->story->chapters;
    const struct chapter *first = chapters->items[0];
    if (chapters->count == 1)
        say(speech, "%s %s: %s",
            speech->story->verdict.doubts ? "What the evidence shows of" : "No harm was seen in",
            first->title, first->headline);
    const struct impact *gaps = first->impact;
    if (gaps)
        say(speech, "%s left %s with no ready pod for %s%s from %s, as planned",
            gaps->dip_count > 1 ? "Rollouts that stop their pods first"
                                : "A rollout that stops its pods first",
            chapters->count == 1 ? "it" : first->title,
            length_text(speech->arena, gaps->at_zero, gaps->is_inferred),
            gaps->dip_count > 1 ? arena_format(speech->arena, " in %zu gaps", gaps->dip_count) : "",
            prose_time(speech->view, GREATER(gaps->started_at, gaps->zero_at)));
}

/* Pods that have yet to come up are no harm, but not health either. */
static void say_unready(struct speech *speech)
{
    const chapter_list *chapters = &speech->story->chapters;
    text_list unready = {0};
    for (size_t i = speech->story->hit_count; i < chapters->count; i++) {
        const struct workload *workload = chapters->items[i]->workload;
        moment end = LESSER(workload->history->end, speech->view->filter->window.until);
        struct counts counts = sample_shown_at(workload, end).counts;
        if (end < workload->deleting_since && counts_are_short(&counts) == TRUTH_YES)
            LIST_PUSH(speech->arena, unready,
                      arena_format(speech->arena, "%s (%lld of %s ready)",
                                   chapters->items[i]->title, (long long)counts.ready,
                                   amount_text(speech->arena, counts.desired)));
    }
    if (unready.count > 0)
        say(speech, "Still waiting for pods when the %s ends: %s",
            speech->view->filter->window.until <
                    speech->view->analysis->timeline->coverage.span.until
                ? "window"
                : "evidence",
            prose_list(speech->arena, &unready, MOST_UNREADY_NAMED));
}

/* Silence must never read as health. */
static void say_doubts(struct speech *speech)
{
    const chapter_list *chapters = &speech->story->chapters;
    size_t doubtful = count_doubtful(chapters);
    const struct chapter *first = chapters->items[0];
    const char *more = speech->story->verdict.state == VERDICT_HARM ? "more " : "";
    if (!doubtful || !(speech->story->verdict.doubts & (DOUBT_UNCOUNTED | DOUBT_UNDECIDED)))
        return;
    if (chapters->count > 1)
        say(speech, "For %s, ready pods cannot always be counted, so %sharm is not ruled out",
            doubtful == chapters->count ? "all of them"
                                        : arena_format(speech->arena, "%zu of them", doubtful),
            more);
    else if (first->unknown_time >= SECOND)
        say(speech, "For %s its ready pods cannot be counted, so %sharm is not ruled out",
            duration_format(first->unknown_time).text, more);
    else
        say(speech, "The evidence lacks some of what its pods did, so %sharm is not ruled out",
            more);
}

static void say_omissions(struct speech *speech)
{
    const struct verdict *verdict = &speech->story->verdict;
    const struct inputs *inputs = &speech->view->analysis->evidence.inputs;
    if (inputs->cuts.count)
        say(speech, "%s is cut off%s, so this says nothing of what the rest held",
            inputs->cuts.items[0].file, inputs->cuts.count > 1 ? ", as is more of the input" : "");
    else if (verdict->doubts & DOUBT_UNREAD)
        say(speech, "Part of the input could not be read, so this says nothing of what it held: %s",
            phrase_problem(speech->view, inputs->problems.items));
    if (verdict->not_examined.count)
        say(speech, "Not examined: %s", phrase_unexamined_totals(speech->view));
}

void sum_up(const struct view *view, struct story *story)
{
    struct speech speech = {view, view->arena, story, false};
    const chapter_list *chapters = &story->chapters;
    if (chapters->count == 0) {
        say(&speech, view->analysis->timeline->workloads.count > 0
                         ? "No workload matches the filters, so nothing was judged"
                         : "The evidence shows no workload in a cluster, so nothing was judged");
        say_findings(&speech, &story->other_findings, SEVERITY_NOTE);
        say_omissions(&speech);
        return;
    }

    const struct chapter *worst = chapters->items[0];
    bool has_other_finding = story->other_findings.count > 0 &&
                             story->other_findings.items[0]->severity >= SEVERITY_WARNING;
    if (chapters->count > 1)
        say(&speech, "%s", tally(view->arena, chapters, story->verdict.doubts));
    speech.is_retold =
        worst->gravity > GRAVITY_QUIET &&
        is_in_incident(worst->worst && !worst->impact->is_planned ? worst->worst->finding
                       : worst->findings.count                    ? worst->findings.items[0]
                                                                  : NULL);
    if (worst->gravity > GRAVITY_QUIET)
        say_worst(&speech, worst,
                  chapters->count > 1 && chapters->items[1]->gravity > GRAVITY_QUIET);
    else if (!has_other_finding)
        say_quiet(&speech);
    speech.is_retold =
        story->other_findings.count && is_in_incident(story->other_findings.items[0]);
    say_findings(&speech, &story->other_findings,
                 worst->gravity > GRAVITY_REMOVED ? SEVERITY_ERROR : SEVERITY_WARNING);
    speech.is_retold = false;
    say_unready(&speech);
    say_doubts(&speech);
    say_omissions(&speech);
}
