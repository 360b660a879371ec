/* Hands each finding to its workload, has each chapter told, and ranks them. */
#include "telling.h"

#include "base/bisect.h"
#include "rules/rule.h"

/* So few are all told in full. Of more, those that were hit are, or else the last changed. */
#define FEW_CHAPTERS ((size_t)3)
#define MOST_CHAPTERS_TOLD ((size_t)10)

/* The workloads that had one name in one namespace, oldest first. */
struct namesakes {
    struct telling *first;
    size_t count;
};

struct cast {
    struct table by_uid, by_name;
};

/* `place` is the workload's history; or its cluster, which stands for the latest epoch. */
static void add_to_cast(struct arena *arena, struct cast *cast, const void *place,
                        struct telling *telling)
{
    const struct life *life = telling->workload->life;
    const void *uid[] = {place, life->uid};
    if (life->uid)
        *table_slot(arena, &cast->by_uid, TABLE_KEY(uid)) = telling;

    const void *name[] = {place, life->history->namespace, kind_name(life->kind), life->name};
    void **slot = table_slot(arena, &cast->by_name, TABLE_KEY(name));
    const struct namesakes *known = *slot;
    if (!known || known->first->workload->history != life->history)
        *slot = arena_copy(arena, &(struct namesakes){telling, 0}, sizeof(struct namesakes));
    ((struct namesakes *)*slot)->count++;
}

static moment first_seen(const struct workload *workload)
{
    return workload->life->states.items[0].at;
}

static struct telling *find_telling(const struct cast *cast, const void *place,
                                    const struct subject *subject, moment since)
{
    const void *uid[] = {place, subject->uid};
    struct telling *telling = table_get(&cast->by_uid, TABLE_KEY(uid));
    const void *name[] = {place, subject->namespace, kind_name(subject->workload_kind),
                          subject->workload};
    const struct namesakes *namesakes = table_get(&cast->by_name, TABLE_KEY(name));
    if (telling || !namesakes)
        return telling;

    /* The last that existed when the finding began. */
    moment at = moment_known(since) ? since : MOMENT_NEVER;
    size_t born;
    BISECT(born, namesakes->count, first_seen(namesakes->first[born].workload) <= at);
    return &namesakes->first[born > 0 ? born - 1 : 0];
}

/* After a restore of etcd one uid has a chapter in each epoch. */
static struct telling *telling_of(const struct cast *cast, const struct finding *finding)
{
    const struct life *life = finding->harm ? finding->harm->life : NULL;
    const void *place = life ? (const void *)life->history : finding->subject.cluster;
    return find_telling(cast, place, &finding->subject, finding->at);
}

static void hand_out_findings(const struct view *view, const struct cast *cast, struct story *story)
{
    const finding_list *all = &view->analysis->findings;
    for (size_t i = 0; i < all->count; i++) {
        const struct harm *harm = all->items[i]->harm;
        struct telling *telling = harm && harm->shortfall ? telling_of(cast, all->items[i]) : NULL;
        if (!telling)
            continue;
        telling->chapter->capacity = harm->capacity;
        *table_slot(view->arena, &telling->findings, TABLE_KEY(harm->shortfall)) = all->items[i];
    }
    for (size_t i = 0; i < view->ruling->findings.count; i++) {
        const struct finding *finding = view->ruling->findings.items[i];
        if (finding->rule->group != GROUP_HISTORY)
            continue;
        struct telling *telling = telling_of(cast, finding);
        story_findings *findings = telling ? &telling->chapter->findings : &story->other_findings;
        LIST_PUSH(view->arena, *findings, finding);
    }
    for (size_t i = 0; i < view->ruling->unknowns.count; i++) {
        const struct unknown *unknown = &view->ruling->unknowns.items[i];
        struct telling *telling =
            unknown_is_grave(unknown)
                ? find_telling(cast, unknown->subject->cluster, unknown->subject, MOMENT_UNKNOWN)
                : NULL;
        if (telling)
            telling->chapter->is_doubtful = true;
    }
}

/* By its worst finding's severity, and then by whether that still holds. */
static int urgency(const struct chapter *chapter)
{
    const struct finding *worst = chapter->findings.count ? chapter->findings.items[0] : NULL;
    return worst && chapter->gravity > GRAVITY_QUIET ? 2 * (int)worst->severity + worst->is_ongoing
                                                     : 0;
}

/* Chapters lie in one array in the timeline's order, which settles a tie. */
static int compare_chapters(const void *left, const void *right)
{
    const struct chapter *a = *(const struct chapter *const *)left;
    const struct chapter *b = *(const struct chapter *const *)right;
    int order = COMPARE(b->gravity, a->gravity);
    order = order ? order : COMPARE(b->impact != NULL, a->impact != NULL);
    if (!order && a->impact && b->impact)
        order = impact_compare(a->impact, b->impact);
    order = order ? order : COMPARE(urgency(b), urgency(a));
    if (!order && a->gravity == GRAVITY_QUIET)
        order = COMPARE(b->changed_at, a->changed_at);
    return order ? order : COMPARE(a, b);
}

static int compare_quiet(const void *left, const void *right)
{
    const struct chapter *a = *(const struct chapter *const *)left;
    const struct chapter *b = *(const struct chapter *const *)right;
    int order = COMPARE(b->impact != NULL, a->impact != NULL);
    order = order ? order : COMPARE(first_seen(a->workload), first_seen(b->workload));
    return order ? order : COMPARE(a, b);
}

static size_t count_told(const struct story *story)
{
    if (story->chapters.count <= FEW_CHAPTERS)
        return story->chapters.count;
    if (story->hit_count > 0)
        return LESSER(story->hit_count, MOST_CHAPTERS_TOLD);
    size_t count = 0;
    while (count < FEW_CHAPTERS && moment_known(story->chapters.items[count]->changed_at))
        count++;
    return count;
}

/* The chapters are worst first. */
static void choose_told(struct story *story)
{
    story->hit_count = 0;
    while (story->hit_count < story->chapters.count &&
           story->chapters.items[story->hit_count]->gravity > GRAVITY_QUIET)
        story->hit_count++;
    story->told_count = count_told(story);

    /* The latest quiet ones are told, but the oldest first. */
    if (story->told_count > story->hit_count)
        list_sort(story->chapters.items + story->hit_count, story->told_count - story->hit_count,
                  sizeof *story->chapters.items, compare_quiet);
}

/* A window has been clamped already, and may lie in the past of a dump. */
static struct interval span_told(const struct view *view)
{
    struct interval window = view->filter->window;
    return moment_known(window.from) ? window : view->analysis->timeline->coverage.span;
}

const struct story *story_tell(const struct view *view, bool with_routine)
{
    static const struct capacity unharmed = {0};
    struct arena *arena = view->arena;
    const struct timeline *timeline = view->analysis->timeline;
    size_t count = timeline->workloads.count;
    struct story *story = ARENA_NEW(arena, struct story);
    struct chapter *chapters = ARENA_ARRAY(arena, struct chapter, count);
    struct telling *tellings = ARENA_ARRAY(arena, struct telling, count);
    struct cast cast = {0};
    story->verdict = view_verdict(view);
    story->span = span_told(view);
    for (size_t i = 0; i < count; i++) {
        chapters[i].capacity = &unharmed;
        chapters[i].workload = timeline->workloads.items[i];
        tellings[i] = (struct telling){.view = view,
                                       .arena = arena,
                                       .workload = chapters[i].workload,
                                       .chapter = &chapters[i],
                                       .with_routine = with_routine};
        const struct history *history = tellings[i].workload->history;
        add_to_cast(arena, &cast, history, &tellings[i]);
        add_to_cast(arena, &cast, history->cluster, &tellings[i]);
    }
    hand_out_findings(view, &cast, story);

    for (size_t i = 0; i < count; i++) {
        if (!filter_keeps_workload(view->filter, chapters[i].workload))
            continue;
        chapter_tell(&tellings[i]);
        LIST_PUSH(arena, story->chapters, &chapters[i]);
        LIST_PUSH(arena, story->by_name, &chapters[i]);
    }
    LIST_SORT(story->chapters, compare_chapters);
    chapter_list joined_chapters = join_lives(arena, story);
    choose_told(story);
    tell_incidents(view, story);

    struct story *joined = arena_copy(arena, story, sizeof *story);
    joined->chapters = joined_chapters;
    choose_told(joined);
    sum_up(view, joined);
    story->summary = joined->summary;
    story->framing = joined->framing;
    story->opening_count = joined->opening_count;
    story->joined = joined->joined = joined;
    return story;
}
