/* Picks the write to name among the edits to one object, and the one that undid it. */
#include "trail.h"

#include "base/bisect.h"

enum bearing bearing_between(enum truth touches, enum truth before, enum truth after)
{
    if (touches == TRUTH_NO || (before == after && after != TRUTH_UNKNOWN))
        return BEARING_NONE;
    if (after == TRUTH_NO)
        return BEARING_MENDS;
    bool is_flip = before == TRUTH_NO || touches == TRUTH_YES;
    return after == TRUTH_YES && is_flip ? BEARING_HARMS : BEARING_UNKNOWN;
}

struct origin *name_object(struct trail *trail, struct object_name object, enum route route)
{
    struct origin origin = {
        .route = route,
        .object = object,
        .history = trail->workload ? trail->workload->history : NULL,
        .at = MOMENT_UNKNOWN,
        .hit = trail->workload,
        .symptom = trail->symptom,
        .retried_at = MOMENT_UNKNOWN,
    };
    LIST_PUSH(trail->arena, trail->found, origin);
    return &LIST_LAST(trail->found);
}

struct origin *name_edit(struct trail *trail, const struct edit *edit, enum route route)
{
    struct origin *origin = name_object(trail, edit->object, route);
    origin->history = edit->history;
    origin->edit = edit;
    origin->at = edit->at;
    return origin;
}

void mark_alternatives(struct trail *trail)
{
    size_t faults = 0;
    for (size_t i = 0; i < trail->found.count; i++)
        faults += trail->found.items[i].role == ORIGIN_FAULT;
    for (size_t i = 0; faults > 1 && i < trail->found.count; i++)
        trail->found.items[i].is_alternative = trail->found.items[i].role == ORIGIN_FAULT;
}

edit_list edits_of_object(const struct trail *trail, struct object_name object)
{
    const struct history *history =
        journal_history(trail->journal, trail->workload->history, object.namespace);
    return journal_of_object(trail->journal, history, object.kind, object.name);
}

/* A logged write to the object shows that the audit policy covers its kind. */
bool name_if_unlogged(struct trail *trail, struct object_name object, enum route route,
                      moment since)
{
    const struct cluster_coverage *coverage = trail->workload->history->coverage;
    edit_list edits =
        edits_between(edits_of_object(trail, object), MOMENT_UNKNOWN, trail->symptom.at);
    const struct edit *first = edits.count ? edits.items[0] : NULL;
    if (first && edit_user(first) && (first->effect == EDIT_CREATE || moment_known(since)) &&
        coverage_is_logged(coverage,
                           first->effect == EDIT_CREATE ? GREATER(since, first->at) : since,
                           trail->symptom.at))
        return false;
    name_object(trail, object, route);
    return true;
}

static bool gains_ready_pod(const struct workload *workload, struct interval during)
{
    const struct sample *sample = workload_sample_at(workload, during.from);
    const struct sample *end = workload->samples.items + workload->samples.count;
    for (size_t i = 0; sample && ++sample < end && sample->at <= during.until && i < SEARCH_LIMIT;
         i++)
        if (amount_known(sample[-1].counts.ready) && sample->counts.ready > sample[-1].counts.ready)
            return true;
    return false;
}

static bool pods_fared_well(const struct trail *trail, struct interval during)
{
    if (!cause_is_failure(trail->symptom.cause))
        return gains_ready_pod(trail->workload, during);
    const struct start *failing = failing_start(trail);
    struct start_range range = starts_between(trail, during.from, during.until);
    for (const struct start *start = range.first; start < range.end; start++)
        if (start_went_well(start, failing))
            return true;
    return false;
}

/* A ReplicaSet waits ever longer between refused pods, as a kubelet does between failed starts. */
static moment next_try(const struct trail *trail, moment at)
{
    const struct workload *workload = trail->workload;
    if (sign_is_in(trail->symptom.meaning.sign, SIGNS_OF_REFUSAL)) {
        size_t i;
        BISECT(i, workload->pods.count, workload->pods.items[i]->states.items[0].at <= at);
        return i < workload->pods.count ? workload->pods.items[i]->created : MOMENT_UNKNOWN;
    }
    enum cause cause = trail->symptom.cause;
    struct start_range range = starts_between(trail, at, MOMENT_NEVER);
    bool backs_off = cause_is_failure(cause) || cause == CAUSE_IMAGE_PULL ||
                     trail->symptom.meaning.sign == SIGN_MOUNT_FAILED;
    return backs_off && range.first < range.end && range.first->pod->created < at ? range.first->at
                                                                                  : MOMENT_UNKNOWN;
}

/* A new rollout does not wait for the old one's back-off. */
static void note_back_off(const struct trail *trail, struct origin *origin)
{
    moment mended = origin->mend->at, retried = next_try(trail, mended);
    const struct rollout *rollout = workload_rollout_at(trail->workload, mended);
    if (moment_known(retried) && retried - mended >= BRIEF_WAIT &&
        (retried <= trail->until || (rollout && rollout->outcome != OUTCOME_UNKNOWN &&
                                     rollout_is_under_way(rollout, retried))) &&
        workload_rollout_at(trail->workload, retried) == rollout)
        origin->retried_at = retried;
}

/* Of writes with no body, the one after which the pods fared well is the mend. */
void find_mend(const struct trail *trail, const struct inquiry *inquiry, struct origin *origin)
{
    edit_list later =
        edits_between(inquiry->edits, GREATER(inquiry->window.until, origin->at), MOMENT_NEVER);
    moment limit = moment_known(trail->until) ? trail->until + EPISODE_GAP : MOMENT_NEVER;
    edit_list unknown = {0};
    const struct edit *mend = NULL;
    for (size_t i = 0; i < LESSER(later.count, SEARCH_LIMIT) && !mend; i++) {
        enum bearing bearing = inquiry->bearing(inquiry->context, later.items[i]);
        if (bearing == BEARING_MENDS)
            mend = later.items[i];
        else if (bearing == BEARING_UNKNOWN && later.items[i]->at <= limit &&
                 edit_is_by_client(later.items[i]))
            LIST_PUSH(trail->arena, unknown, later.items[i]);
    }
    for (size_t i = 0; trail->workload && i < unknown.count; i++) {
        const struct edit *next = i + 1 < unknown.count ? unknown.items[i + 1] : mend;
        struct interval during = {unknown.items[i]->at, unknown.items[i]->at + EPISODE_GAP};
        during.until = next ? LESSER(during.until, next->at) : during.until;
        if (pods_fared_well(trail, during)) {
            mend = unknown.items[i];
            unknown.count = i;
        }
    }
    origin->attempts = unknown;
    origin->mend = mend && edit_is_by_client(mend) ? mend : NULL;
    if (origin->mend && trail->workload)
        note_back_off(trail, origin);
}

static bool have_one_author(const struct edit *a, const struct edit *b)
{
    return edit_user(a) == edit_user(b) && (edit_user(a) || text_equal(a->manager, b->manager));
}

struct origin *blame(struct trail *trail, const struct inquiry *inquiry)
{
    edit_list edits = edits_between(inquiry->edits, inquiry->window.from, inquiry->window.until);
    edit_list suspects = {0};
    const struct edit *culprit = NULL;
    bool is_ambiguous = false;
    for (size_t i = edits.count; i-- > 0 && !culprit && edits.count - i <= SEARCH_LIMIT;) {
        struct edit *edit = edits.items[i];
        enum bearing bearing = inquiry->bearing(inquiry->context, edit);
        if (bearing == BEARING_MENDS)
            break;
        if (bearing == BEARING_HARMS) {
            culprit = edit;
        } else if (bearing == BEARING_UNKNOWN && edit_is_by_client(edit)) {
            is_ambiguous |= suspects.count && !have_one_author(edit, suspects.items[0]);
            LIST_PUSH(trail->arena, suspects, edit);
        }
    }
    if (culprit ? !edit_is_by_client(culprit) : !suspects.count)
        return NULL;

    struct origin *origin = name_edit(trail, culprit ? culprit : suspects.items[0], inquiry->route);
    origin->basis = culprit ? inquiry->basis : BASIS_LIKELY;
    find_mend(trail, inquiry, origin);
    if (!culprit && is_ambiguous) {
        LIST_SORT(suspects, edit_compare);
        origin->suspects = suspects;
        origin->edit = NULL;
        origin->at = MOMENT_UNKNOWN;
    }
    return origin;
}
