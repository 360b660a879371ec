/* The pods crash, or fail their probes, from their start: what did they read or call that had
 * changed between the last container that started well and the first that did not? */
#include "trail.h"

static bool is_same_failure(const struct start *start, const struct start *failing)
{
    if (start_went_well(start, failing) || start->outcome == START_UNKNOWN)
        return false;
    return start->has_failed || (start->outcome == START_NEVER_READY && !failing->has_failed &&
                                 start->span > GREATER(failing->span / 2, BRIEF_WAIT));
}

/* Sets the window, and returns the first start that failed; NULL if none is known to have gone well
 * before it. A start of which nothing is known may have, and so clears what came before it. */
static const struct start *find_window(const struct trail *trail, const struct start *failing,
                                       struct interval *window)
{
    struct start_range range = starts_between(trail, MOMENT_UNKNOWN, failing->at);
    const struct start *first = failing;
    for (const struct start *start = failing;
         start != range.first && failing - start < SEARCH_LIMIT;) {
        start--;
        bool is_sibling = start->at > first->at - CLOCK_SLACK;
        if (is_same_failure(start, failing)) {
            first = start;
        } else if (start_went_well(start, failing) ||
                   (start->outcome == START_UNKNOWN && !is_sibling)) {
            *window = (struct interval){start->at, first->at};
            return first;
        }
    }
    return NULL;
}

enum bearing bearing_on_data(const void *context, const struct edit *edit)
{
    (void)context;
    return edit_touches(edit, FIELD("data")) == TRUTH_NO ? BEARING_NONE : BEARING_UNKNOWN;
}

/* Whether a container started well on the data as the origin left it, after the failure too. */
static bool is_cleared(const struct trail *trail, const struct start *failing, edit_list edits,
                       moment from)
{
    edit_list later = edits_between(edits, from, MOMENT_NEVER);
    moment until = MOMENT_NEVER;
    for (size_t i = 0; i < LESSER(later.count, SEARCH_LIMIT) && until == MOMENT_NEVER; i++)
        if (bearing_on_data(NULL, later.items[i]) != BEARING_NONE)
            until = later.items[i]->at;
    struct start_range range = starts_between(trail, from, until);
    for (const struct start *start = range.first;
         start < range.end && start - range.first < SEARCH_LIMIT; start++)
        if (start_went_well(start, failing))
            return true;
    return false;
}

static bool reads(const struct node *template, struct arena *arena, const struct reference *wanted)
{
    reference_list references = pod_references(arena, node_get(template, "spec"));
    for (size_t i = 0; i < references.count; i++)
        if (text_equal(references.items[i].name, wanted->name) &&
            text_equal(references.items[i].kind, wanted->kind))
            return true;
    return false;
}

static bool is_read_by(const struct reference *reference, symbol container)
{
    return (reference->use == USE_VARIABLES || reference->use == USE_VOLUME) &&
           reference->container && !text_equal(reference->kind, kind_name(KIND_CLAIM)) &&
           (!container || text_equal(reference->container, container));
}

/* Where the template newly names the object, the template is what changed for these pods. */
static void follow_data(struct trail *trail, const struct start *failing, struct interval window)
{
    reference_list references = pod_references(trail->arena, node_get(trail->template, "spec"));
    const struct node *before = template_before_suspect(trail);
    struct table asked = {0};
    for (size_t i = 0; i < references.count; i++) {
        const struct reference *reference = &references.items[i];
        if (!is_read_by(reference, trail->symptom.container))
            continue;
        struct object_name object = {reference->kind, trail->workload->history->namespace,
                                     reference->name};
        struct inquiry inquiry = {edits_of_object(trail, object),
                                  window,
                                  ROUTE_READ_AT_START,
                                  BASIS_LIKELY,
                                  bearing_on_data,
                                  NULL};
        void **slot = table_slot(trail->arena, &asked, TABLE_KEY(inquiry.edits.items));
        if (*slot || !edits_between(inquiry.edits, window.from, window.until).count ||
            (before && !reads(before, trail->arena, reference)))
            continue;
        *slot = trail;
        if (!is_cleared(trail, failing, inquiry.edits, window.until))
            blame(trail, &inquiry);
    }
}

/* A template is innocent where the one before it fails in the same way, after an undo or beside it,
 * and where no pod served any more when it came. */
static bool fails_without_suspect(const struct trail *trail, const struct start *failing,
                                  struct interval window)
{
    const struct rollout *suspect = trail->suspect;
    const struct sample *before = workload_sample_at(
        trail->workload, moment_known(suspect->begun_by) ? suspect->begun_by - 1 : MOMENT_UNKNOWN);
    if (!failing->has_failed && before && before->counts.ready == 0 &&
        trail->found.items[0].via.count)
        return true;
    const struct edit *mend = trail->found.items[0].mend;
    struct start_range range = starts_between(trail, window.from, mend ? mend->at : MOMENT_NEVER);
    const struct start *good = starts_between(trail, window.from - 1, window.from).first;
    for (const struct start *start = range.first;
         good && good->rollout && start < range.end && start - range.first < SEARCH_LIMIT; start++)
        if (start->rollout && start->rollout->group == good->rollout->group &&
            is_same_failure(start, failing))
            return true;
    return false;
}

static bool has_failed_by(const struct trail *trail, const struct start *failing, moment at)
{
    struct start_range range = starts_between(trail, at - FRESH_REVISION - EPISODE_GAP, at);
    for (const struct start *start = range.end;
         start != range.first && range.end - start < SEARCH_LIMIT;) {
        start--;
        if (start->has_failed && start->at + start->span < at && start->rollout == failing->rollout)
            return true;
    }
    return false;
}

/* A container that served, and then crashed or was killed by its probe, may have lost what it
 * calls; unless its kind did so before that too. */
static bool failed_of_callee(struct trail *trail, const struct start *failing)
{
    if (failing && failing->outcome != START_READY)
        return false;
    follow_unreadiness(trail);
    moment last = MOMENT_UNKNOWN;
    for (size_t i = 0; i < trail->found.count; i++)
        last = GREATER(last, trail->found.items[i].at);
    if (failing && moment_known(last) && has_failed_by(trail, failing, last))
        trail->found.count = 0;
    return trail->found.count > 0;
}

/* Where the loss of a callee ended the last good start, the failure came before any container could
 * read what had changed. */
static bool restarted_by_callee(struct trail *trail, moment good_at)
{
    const struct start *good = starts_between(trail, good_at - 1, good_at).first;
    if (!good || !good->has_failed)
        return false;
    struct trail earlier = *trail;
    earlier.symptom.at = good->at + good->span;
    earlier.symptom.pod = good->pod;
    if (failed_of_callee(&earlier, good))
        trail->found = earlier.found;
    return trail->found.count > 0;
}

enum outcome_of_trail follow_reading(struct trail *trail)
{
    const struct start *failing = failing_start(trail);
    if (failed_of_callee(trail, failing))
        return TRAIL_SOLE;
    struct interval window;
    const struct start *first = failing ? find_window(trail, failing, &window) : NULL;
    if (!first)
        return TRAIL_COLD;

    if (restarted_by_callee(trail, window.from))
        return TRAIL_SOLE;

    follow_data(trail, failing, window);
    size_t readings = trail->found.count;
    follow_calls(trail,
                 (struct interval){window.from, first->at + (first->has_failed ? first->span : 0)});
    if (readings)
        mark_alternatives(trail);
    if (!trail->found.count)
        return TRAIL_COLD;
    return trail->suspect && fails_without_suspect(trail, failing, window) ? TRAIL_SOLE
                                                                           : TRAIL_RIVAL;
}
