/* The few sentences that open every telling of the story. */
#include "speech.h"

#include "report/phrase.h"

#define MOST_UNREADY_NAMED 2

void say(struct speech *speech, const char *format, ...)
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
    if (speech->story->verdict.doubts & DOUBT_DISORDER)
        say(speech, "The order of the writes is not certain, so %sharm is not ruled out", more);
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
