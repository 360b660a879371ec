/* Runs the stages that tell one workload's story, and sums it up. */
#include "telling.h"

#include "base/bisect.h"
#include "explain/removal.h"
#include "kube/workload_kind.h"
#include "rules/rule.h"

#define LONGEST_HEADLINE 56
#define UUID_START 8

static bool has_namesake(const struct workload *workload)
{
    const struct life *newest =
        history_find(workload->history, workload->life->kind, workload->life->name);
    return newest && newest != workload->life;
}

static int compare_names(const struct life *a, const struct life *b)
{
    return a->kind != b->kind ? COMPARE(a->kind, b->kind) : text_compare(a->name, b->name);
}

/* Its place among those that had its name, from 1. */
static size_t namesake_number(const struct workload *workload)
{
    struct workload *const *all = workload->history->workloads.items;
    size_t count = workload->history->workloads.count;
    size_t first;
    BISECT(first, count, compare_names(all[first]->life, workload->life) < 0);
    size_t own;
    BISECT(own, count,
           own < first ||
               (compare_names(all[own]->life, workload->life) == 0 &&
                all[own]->life->states.items[0].at < workload->life->states.items[0].at));
    while (own < count && all[own] != workload)
        own++;
    return own - first + 1;
}

/* What tells it from its namesakes: the start of a UUID, any other UID whole, or else its place. */
static const char *namesake_mark(struct arena *arena, const struct workload *workload)
{
    const char *uid = workload->life->uid;
    if (uid)
        return strcspn(uid, "-") == UUID_START ? arena_text(arena, uid, UUID_START) : uid;
    size_t number = namesake_number(workload);
    return number == 1 ? "earlier" : arena_format(arena, "earlier, no. %zu", number);
}

/* Of those that had one name, the last goes by it alone, and the commonest kind goes without
 * saying. The page makes its ids from titles, so no two may be the same. */
const char *workload_title(const struct view *view, const struct workload *workload)
{
    const struct life *life = workload->life;
    struct buffer title = {0};
    if (life->kind != KIND_DEPLOYMENT)
        buffer_format(&title, "%s ", kind_name(life->kind));
    buffer_format(&title, "%s/%s", text_or(life->history->namespace, "?"), life->name);
    if (has_namesake(workload))
        buffer_format(&title, " (%s)", namesake_mark(view->arena, workload));
    const struct history *history = life->history;
    size_t restore = coverage_epoch_at(history->coverage, history->epoch.from) + 1;
    if (restore == 1 && history->coverage->restores.count == 1)
        buffer_add_text(&title, " (before the restore)");
    else if (restore <= history->coverage->restores.count)
        buffer_format(&title, " (before restore %zu)", restore);
    if (life->history->cluster && view->analysis->timeline->coverage.clusters.count > 1)
        buffer_format(&title, " in %s", life->history->cluster);
    return buffer_finish(&title, view->arena);
}

const char *chapters_noun(const chapter_list *chapters)
{
    for (size_t i = 1; i < chapters->count; i++) {
        if (chapters->items[i]->workload->kind != chapters->items[0]->workload->kind)
            return "workload";
    }
    return chapters->count ? kind_name(chapters->items[0]->workload->life->kind) : "workload";
}

static enum gravity weigh(const struct chapter *chapter, struct interval window)
{
    const struct impact *impact = chapter->impact;
    bool is_harmed = impact && !impact->is_planned;
    if ((is_harmed && moment_known(impact->zero_at)) || chapter_finding(chapter, RULE_OUTAGE))
        return GRAVITY_OUTAGE;
    if (is_harmed || chapter_finding(chapter, RULE_UNDER_FLOOR))
        return GRAVITY_UNDER_FLOOR;
    if (chapter_stall(chapter) || chapter_finding(chapter, RULE_STALLED))
        return GRAVITY_STALLED;
    bool has_warning =
        chapter->findings.count > 0 && chapter->findings.items[0]->severity >= SEVERITY_WARNING;
    if (has_warning)
        return GRAVITY_TROUBLED;
    const struct teardown *teardown = teardown_that_took(chapter->workload);
    bool is_torn_down = teardown && teardown->at >= window.from && teardown->at <= window.until;
    return chapter_removal(chapter) || is_torn_down ? GRAVITY_REMOVED : GRAVITY_QUIET;
}

static const char *with_cause(struct arena *arena, const char *text, const struct finding *finding)
{
    return finding && finding->cause ? arena_format(arena, "%s (%s)", text, finding->cause) : text;
}

static const char *harm_headline(struct arena *arena, const struct chapter *chapter)
{
    const struct impact *impact = chapter->impact;
    bool is_outage = chapter->gravity == GRAVITY_OUTAGE;
    const char *what = is_outage ? "no ready pod" : "too few ready pods";
    if (!impact || impact->is_planned)
        return with_cause(arena, what,
                          chapter_finding(chapter, is_outage ? RULE_OUTAGE : RULE_UNDER_FLOOR));
    struct length length = is_outage ? impact->at_zero : impact->under_floor;
    if (length_is_known(length))
        what =
            arena_format(arena, "%s for %s", what, length_text(arena, length, impact->is_inferred));
    if (impact->end == DIP_END_ONGOING)
        what = arena_format(arena, "%s, not recovered", what);
    return with_cause(arena, what, chapter->worst->finding);
}

/* The finding, less the name that it starts with. */
static const char *finding_headline(struct arena *arena, const struct finding *worst)
{
    const char *title = arena_format(arena, "%s ", subject_title(arena, &worst->subject));
    bool is_own = kind_is_workload(kind_of_object((struct span){0}, span_of(worst->subject.kind)));
    const char *text =
        worst->message + (is_own && text_starts_with(worst->message, title) ? strlen(title) : 0);
    if (strlen(text) > LONGEST_HEADLINE)
        text = arena_text(arena, text, strcspn(text, ",;"));
    return with_cause(arena, text, worst);
}

static const char *quiet_headline(struct arena *arena, const struct chapter *chapter)
{
    size_t complete = 0;
    for (size_t i = 0; i < chapter->revisions.count; i++)
        complete += chapter->revisions.items[i].rollout->outcome == OUTCOME_COMPLETE;
    if (chapter->revisions.count == 0)
        return "no rollout seen";
    const char *rollouts = prose_count(arena, chapter->revisions.count, "rollout");
    if (complete == chapter->revisions.count)
        return arena_format(arena, "%s, %scomplete", rollouts, complete > 1 ? "all " : "");
    return complete == 0 ? rollouts : arena_format(arena, "%s, %zu complete", rollouts, complete);
}

static const char *headline(struct arena *arena, const struct chapter *chapter)
{
    if (chapter->gravity >= GRAVITY_UNDER_FLOOR)
        return harm_headline(arena, chapter);
    if (chapter->gravity == GRAVITY_TROUBLED)
        return finding_headline(arena, chapter->findings.items[0]);
    if (chapter->gravity == GRAVITY_REMOVED)
        return chapter_removal(chapter) ? finding_headline(arena, chapter_removal(chapter))
                                        : "deleted with its namespace";
    if (chapter->gravity == GRAVITY_QUIET)
        return quiet_headline(arena, chapter);
    const struct revision *stall = chapter_stall(chapter);
    return with_cause(arena,
                      stall && stall->rollout->revision
                          ? arena_format(arena, "revision %d stalled", stall->rollout->revision)
                          : "a rollout stalled",
                      chapter_stall_finding(chapter));
}

static moment hit_at(const struct chapter *chapter)
{
    const struct impact *impact = chapter->impact;
    const struct revision *stall = chapter_stall(chapter);
    if (impact && !impact->is_planned)
        return GREATER(impact->started_at, impact->zero_at);
    if (stall && chapter->gravity == GRAVITY_STALLED)
        return stall->rollout->stalled_at;
    if (chapter->gravity == GRAVITY_REMOVED)
        return chapter_removal(chapter) ? chapter_removal(chapter)->at
                                        : chapter->workload->deleting_since;
    return chapter->gravity > GRAVITY_QUIET && chapter->findings.count > 0
               ? chapter->findings.items[0]->at
               : MOMENT_UNKNOWN;
}

struct entry_range chapter_excerpt(const struct chapter *chapter, size_t most)
{
    size_t count = chapter->entries.count;
    if (count <= most)
        return (struct entry_range){0, count};
    size_t worst = moment_known(chapter->hit_at) ? 0 : count;
    while (worst < count && chapter->entries.items[worst]->placed_at < chapter->hit_at)
        worst++;
    size_t first = LESSER(worst - LESSER(worst, most / 3), count - most);
    return (struct entry_range){first, first + most};
}

/* A revision is there only if the filter kept it, so its start stays even from before the window.
 */
static bool is_in_window(const struct entry *entry, struct interval window)
{
    bool has_no_end =
        entry->kind == ENTRY_REVISION || (entry->kind == ENTRY_HARM && !moment_known(entry->until));
    return entry->at <= window.until &&
           (has_no_end || GREATER(entry->at, entry->until) >= window.from);
}

static moment last_change(const struct telling *telling)
{
    const entry_list *entries = &telling->chapter->entries;
    moment earliest = telling->workload->history->coverage->span.from;
    for (size_t i = entries->count; i-- > 0 && entries->items[i]->placed_at >= earliest;) {
        const struct entry *entry = entries->items[i];
        if (moment_known(entry->at) && (entry->is_remedy || entry->kind == ENTRY_CHANGE))
            return entry->at;
    }
    return MOMENT_UNKNOWN;
}

void chapter_tell(struct telling *telling)
{
    struct chapter *chapter = telling->chapter;
    chapter->title = workload_title(telling->view, telling->workload);
    chapter->revisions = revisions_describe(telling->view, telling->workload);

    tell_impacts(telling);
    tell_revisions(telling);
    tell_milestones(telling);
    tell_writes(telling);
    tell_refusals(telling);
    tell_mishaps(telling);
    tell_origins(telling);
    if (telling->with_routine)
        tell_routine(telling);
    tell_harm(telling);
    tell_findings(telling);
    entries_sort(telling->arena, &chapter->entries);
    settle_counts(telling);
    tell_corrections(telling);

    size_t kept = 0;
    for (size_t i = 0; i < chapter->entries.count; i++) {
        if (is_in_window(chapter->entries.items[i], telling->view->filter->window))
            chapter->entries.items[kept++] = chapter->entries.items[i];
    }
    chapter->entries.count = kept;
    struct interval window = telling->view->filter->window;
    chapter->unknown_time = uncounted_time(telling->workload, window);
    chapter->is_doubtful |= !readiness_is_followed(telling->workload, window) ||
                            telling->view->analysis->evidence.inputs.problems.count;
    chapter->changed_at = last_change(telling);
    chapter->promise = promise_text(telling);
    chapter->gravity = weigh(chapter, window);
    chapter->hit_at = hit_at(chapter);
    chapter->headline = headline(telling->arena, chapter);
}
