/* The times that a chart is drawn over. */
#include "chart_data.h"

/* The end of the year 9999: far beyond any evidence, and still a date to a browser. */
#define FAR_FUTURE (INT64_C(253402300799) * SECOND)

/* A chart starts zoomed in if what matters would take less than this part of it. */
#define CRAMPED_PART 8

/* The margins of a chart, and the room for a dump's last state, are this part of it. */
#define MARGIN_PART 40

#define CREATION_SLACK (2 * SECOND)
#define LEAST_MARGIN (SECOND / 4)
#define LEAST_FOCUS (30 * SECOND)
#define LONGEST_PRELUDE (15 * MINUTE)

static const struct interval no_interval = {MOMENT_NEVER, MOMENT_UNKNOWN};

static void widen(struct interval *interval, moment at)
{
    if (!moment_known(at))
        return;
    interval->from = LESSER(interval->from, at);
    interval->until = GREATER(interval->until, at);
}

static int64_t length_of(struct interval interval)
{
    return interval.until - interval.from;
}

/* A window that was clamped to the evidence cuts nothing off at that end. */
static struct interval cut_to_window(const struct review *review, struct interval interval)
{
    struct interval evidence = review->view->analysis->timeline->coverage.span;
    if (review->story->span.from != evidence.from)
        interval.from = GREATER(interval.from, review->story->span.from);
    if (review->story->span.until < evidence.until)
        interval.until = LESSER(interval.until, review->story->span.until);
    return interval;
}

/* `subject` with room around it, if it is small within `span`; else `span`. */
static struct interval focus_on(struct interval subject, struct interval span)
{
    if (subject.until < span.from || subject.from > span.until)
        return span;
    int64_t length = GREATER(length_of(subject), LEAST_FOCUS);
    if (length > length_of(span) / CRAMPED_PART)
        return span;
    return (struct interval){GREATER(span.from, subject.from - length / 2),
                             LESSER(span.until, subject.until + length / 2)};
}

/* The worst harm, with the rollout just before it; else the gravest finding; else the last
 * rollout. */
static struct interval subject_of(const struct chapter *chapter, moment end)
{
    struct interval subject = no_interval;
    const struct impact *impact = chapter->impact;
    if (impact) {
        const struct revision *culprit = chapter_culprit(chapter);
        widen(&subject, impact->started_at);
        widen(&subject, moment_known(impact->ended_at) ? impact->ended_at : end);
        if (culprit && culprit->rollout->started_at > impact->started_at - LONGEST_PRELUDE)
            widen(&subject, culprit->rollout->started_at);
    } else if (chapter->gravity > GRAVITY_QUIET && chapter->findings.count) {
        const struct finding *finding = chapter->findings.items[0];
        widen(&subject, finding->at);
        widen(&subject, finding->is_ongoing ? end : finding->until);
    } else if (chapter->revisions.count) {
        const struct rollout *rollout = LIST_LAST(chapter->revisions).rollout;
        widen(&subject, rollout->started_at);
        widen(&subject, moment_known(rollout->ended_at) ? rollout->ended_at : end);
    }
    return subject;
}

/* `seen` runs from the first sample to the last. One at the very end, as a dump's is, gets room. */
static struct extent extent_of(const struct review *review, struct interval seen, moment end,
                               struct interval subject)
{
    struct interval span = seen;
    widen(&span, end);
    if (span.from > span.until)
        return (struct extent){no_interval, no_interval, MOMENT_UNKNOWN};

    int64_t shown = length_of(focus_on(subject, cut_to_window(review, span)));
    int64_t margin = GREATER(shown / MARGIN_PART, LEAST_MARGIN);
    span.from -= margin;
    if (moment_known(seen.until))
        span.until = GREATER(span.until, seen.until + margin);
    struct interval cut = cut_to_window(review, span);
    return (struct extent){cut, focus_on(subject, cut), span.until};
}

static moment life_end(const struct life *life)
{
    return LESSER(life_gone_at(life), life->history->end);
}

struct extent chapter_extent(const struct review *review, const struct chapter *chapter)
{
    const struct workload *workload = chapter->workload;
    moment end = LESSER(life_end(workload->life), workload->deleting_since);
    struct interval seen = no_interval;
    if (workload->samples.count) {
        widen(&seen, workload->samples.items[0].at);
        widen(&seen, LESSER(LIST_LAST(workload->samples).at, end));
    }
    for (size_t i = 0; i < chapter->entries.count; i++)
        widen(&seen, chapter->entries.items[i]->at);
    return extent_of(review, seen, end, subject_of(chapter, end));
}

struct extent incident_extent(const struct review *review, const struct told_incident *incident,
                              const chapter_list *members)
{
    struct interval subject = no_interval;
    for (size_t i = 0; i < incident->turns.count; i++)
        widen(&subject, incident->turns.items[i].at);
    struct interval seen = subject;
    for (size_t i = 0; i < members->count; i++) {
        struct interval span = chapter_extent(review, members->items[i]).span;
        if (span.from < span.until) {
            widen(&seen, span.from);
            widen(&seen, span.until);
        }
    }
    if (!moment_known(incident->facts->until))
        widen(&subject, seen.until);

    /* The members' spans have their room at the end already. */
    return extent_of(review, (struct interval){seen.from, MOMENT_UNKNOWN}, seen.until, subject);
}

struct extent service_extent(const struct review *review, const struct service *service)
{
    struct interval seen = {service->samples.items[0].at, LIST_LAST(service->samples).at};
    return extent_of(review, seen, life_end(service->life), no_interval);
}

void write_overview_span(const struct review *review, const chapter_list *rows)
{
    struct interval span = no_interval;
    struct interval harm = no_interval;
    for (size_t i = 0; i < rows->count; i++) {
        const struct chapter *chapter = rows->items[i];
        struct extent extent = chapter_extent(review, chapter);
        struct interval subject = subject_of(chapter, extent.end);
        widen(&span, extent.span.from);
        widen(&span, extent.span.until);
        widen(&harm, subject.from);
        widen(&harm, subject.until);
    }
    html_data(review->view, "overview-span", json_from_span(focus_on(harm, span)));
}

moment life_born_at(const struct life *life)
{
    moment first = life->states.items[0].at;
    return moment_known(life->created) && first < life->created + CREATION_SLACK ? first
                                                                                 : life->created;
}

json_t *json_from_instant(moment at)
{
    return json_integer(GREATER(-FAR_FUTURE, LESSER(at, FAR_FUTURE)) / MILLISECOND);
}

json_t *json_from_span(struct interval span)
{
    json_t *map = json_object();
    json_put(map, "from", json_from_instant(span.from));
    json_put(map, "until", json_from_instant(span.until));
    return map;
}

json_t *push_span(const struct review *review, json_t *list, moment from, moment until)
{
    struct interval cut = cut_to_window(review, (struct interval){from, until});
    if (cut.from >= cut.until)
        return NULL;
    json_t *span = json_from_span((struct interval){from, until});
    json_push(list, span);
    return span;
}
