/* The pods are of a new template: which rollout brought the change that can give their symptom? */
#include "trail.h"

#include "base/span.h"
#include "explain/steps.h"
#include "explain/unguarded.h"

/* How many rollouts in a row are followed, back to the fault or on to its mend. */
enum { STREAK_LIMIT = 16 };

#define PARTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* What a changed field's path must hold to give each obstacle. Other causes can come of any. */
static const char *const *const telling_parts[CAUSE_COUNT] = {
    [CAUSE_IMAGE_PULL] = PARTS("].image", "imagePullSecrets", "serviceAccount"),
    [CAUSE_CONFIG_ERROR] = PARTS("].env", "securityContext", "].volumeMounts", "].image"),
    [CAUSE_VOLUME] = PARTS("volume", "serviceAccount", "nodeSelector", "affinity"),
    [CAUSE_QUOTA] = PARTS("resources", "priorityClassName", "runtimeClassName"),
    [CAUSE_UNSCHEDULABLE] = PARTS("resources", "ffinity", "nodeSelector", "nodeName", "tolerations",
                                  "topologySpread", "priorityClassName", "runtimeClassName",
                                  "schedulerName", "].ports", "hostNetwork", "spec.volumes"),
};

static const char *const *const telling_parts_by_sign[SIGN_COUNT] = {
    [SIGN_LIMIT_RANGE] = PARTS("resources"),
    [SIGN_POD_SECURITY] = PARTS("securityContext", "spec.host", "].ports", "spec.volumes",
                                "apparmor", "Probe", "lifecycle"),
};

const struct spec *spec_near(const struct life *life, moment at)
{
    const struct state *state = life_state_at(life, at), *last = life_last_state(life);
    const struct state *first = state ? state : life->states.items;
    for (state = first; state <= last && state - first < SEARCH_LIMIT; state++)
        if (state->spec && state->spec->root)
            return state->spec;
    state = life_last_with_spec(life);
    return state ? state->spec : NULL;
}

const struct node *template_at(const struct workload *workload, moment at)
{
    const struct spec *spec = spec_near(workload->life, at);
    return spec ? spec->template : NULL;
}

static bool is_whole_container(const char *path)
{
    const char *bracket = strchr(path, '[');
    return text_contains(path, "ontainers[") && bracket && strchr(bracket, ']') &&
           !strchr(bracket, ']')[1];
}

/* A restart, or a checksum in an annotation, only makes the pods start again. */
static bool can_give(const struct rollout *rollout, const struct explanation *symptom)
{
    const char *const *parts = telling_parts_by_sign[symptom->meaning.sign];
    parts = parts ? parts : telling_parts[symptom->cause];
    if (!rollout->are_changes_known)
        return rollout->trigger != TRIGGER_RESTART;
    for (size_t i = 0; i < rollout->changes.count; i++) {
        const char *path = rollout->changes.items[i].path;
        if (parts ? span_contains_any(span_of(path), parts) || is_whole_container(path)
                  : !text_starts_with(path, "metadata.annotations."))
            return true;
    }
    return rollout->trigger == TRIGGER_CREATE;
}

static bool share_template(const struct rollout *a, const struct rollout *b)
{
    return a && b && (a == b || (a->group && a->group == b->group));
}

/* Whether pods of its template started well by then. The nearest starts are the telling ones. */
static bool is_proven(const struct trail *trail, const struct rollout *rollout, moment by)
{
    const struct start *failing = failing_start(trail);
    struct start_range range = starts_between(trail, MOMENT_UNKNOWN, by);
    struct start_range before = starts_between(trail, MOMENT_UNKNOWN, trail->symptom.at);
    if (before.end - before.first > SEARCH_LIMIT / 2)
        range.first = LESSER(before.end - SEARCH_LIMIT / 2, range.end);
    for (const struct start *start = range.first;
         start < range.end && start - range.first < SEARCH_LIMIT; start++)
        if (share_template(start->rollout, rollout) && start_went_well(start, failing))
            return true;
    bool needs_readiness_only = !failing || failing->outcome == START_NEVER_READY;
    return needs_readiness_only && rollout->outcome == OUTCOME_COMPLETE &&
           rollout->ended_at <= by &&
           !(failing && failing->has_failed && rollout_was_unguarded(rollout));
}

static bool met_same(const struct trail *trail, const struct rollout *rollout)
{
    explanation_list troubles = rollout_troubles(trail->arena, trail->workload, rollout);
    const struct meaning *meaning = &trail->symptom.meaning;
    for (size_t i = 0; i < troubles.count; i++) {
        const struct explanation *trouble = &troubles.items[i];
        if (trouble->cause == trail->symptom.cause && trouble->meaning.sign == meaning->sign &&
            text_equal(span_text(trail->arena, trouble->meaning.name),
                       span_text(trail->arena, meaning->name)))
            return true;
    }
    return false;
}

bool follows_same_failure(const struct trail *trail, const struct rollout *rollout)
{
    if (rollout == trail->workload->rollouts.items)
        return false;
    const struct sample *before =
        moment_known(rollout->started_at)
            ? workload_sample_at(trail->workload, rollout->started_at - ANSWER_TIME)
            : NULL;
    if (rollout[-1].outcome == OUTCOME_COMPLETE)
        return before && before->at > rollout[-1].ended_at && counts_are_down(&before->counts);
    return met_same(trail, rollout - 1);
}

/* A change on top of one that already failed in this way is innocent. Each image that cannot be
 * pulled is a fault of its own. Pods that get past an obstacle later do not clear the template,
 * since what it lacked may have been supplied. */
static const struct rollout *find_suspect(const struct trail *trail)
{
    const struct rollout *suspect = NULL, *rollout = trail->rollout;
    enum cause cause = trail->symptom.cause;
    moment by = cause_is_fault_of_pods(cause) ? MOMENT_NEVER : trail->symptom.at;
    for (size_t i = 0; i < STREAK_LIMIT && !is_proven(trail, rollout, by); i++) {
        if (suspect && !met_same(trail, rollout))
            break;
        if (can_give(rollout, &trail->symptom))
            suspect = rollout;
        if (rollout == trail->workload->rollouts.items || (suspect && cause == CAUSE_IMAGE_PULL) ||
            (rollout - 1)->revision + 1 != rollout->revision)
            break;
        rollout--;
    }
    return suspect;
}

void trail_find_template(struct trail *trail)
{
    const struct workload *workload = trail->workload;
    const struct explanation *symptom = &trail->symptom;
    if (symptom->pod)
        trail->rollout = rollout_of_pod(workload, symptom->pod);
    else if (!trail->rollout)
        trail->rollout = workload_rollout_at(workload, symptom->at);
    const struct rollout *rollout = trail->rollout;
    trail->template =
        rollout && rollout->spec ? rollout->spec->template : template_at(workload, symptom->at);
    bool may_be_template =
        cause_info(symptom->cause)->class == CLASS_OBSTACLE || failing_start(trail);
    if (rollout && may_be_template && symptom->cause != CAUSE_STALE_ANNOTATION)
        trail->suspect = find_suspect(trail);

    /* An old revision whose first pods the evidence lacks is not a new one. */
    const struct rollout *suspect = trail->suspect;
    if (suspect && suspect->outcome == OUTCOME_COMPLETE && moment_known(suspect->started_at) &&
        GREATER(suspect->started_at, suspect->ended_at) < symptom->at - FRESH_REVISION &&
        !suspect->write)
        trail->suspect = NULL;
}

const struct node *template_before_suspect(const struct trail *trail)
{
    const struct rollout *suspect = trail->suspect;
    if (!suspect || suspect == trail->workload->rollouts.items || !suspect[-1].spec)
        return NULL;
    return suspect[-1].spec->template;
}

/* Its pods may have been replaced before they could prove it, so it is enough that none failed. */
static bool has_held(const struct trail *trail, const struct rollout *rollout)
{
    if (rollout->stall)
        return false;
    moment until = moment_known(rollout->superseded_at) ? rollout->superseded_at : MOMENT_NEVER;
    struct start_range range = starts_between(trail, rollout->begun_by, until);
    bool was_ready = rollout->outcome == OUTCOME_COMPLETE, has_started = false;
    for (const struct start *start = range.first;
         start < range.end && start - range.first < SEARCH_LIMIT; start++) {
        if (!share_template(start->rollout, rollout))
            continue;
        if (start->has_failed && start->span <= FRESH_REVISION)
            return false;
        has_started = true;
        was_ready |= start->outcome == START_READY;
    }
    return was_ready || (!has_started && is_proven(trail, rollout, MOMENT_NEVER) &&
                         !rollout_troubles(trail->arena, trail->workload, rollout).count);
}

/* The first later template that pods run well on mends it. */
static void find_later_rollouts(struct trail *trail, const struct rollout *rollout,
                                struct origin *origin)
{
    const struct rollout *last = &LIST_LAST(trail->workload->rollouts);
    for (const struct rollout *later = rollout + 1;
         later <= last && later - rollout <= STREAK_LIMIT; later++) {
        struct edit *edit = journal_edit_by(trail->journal, trail->workload->history, later->write);
        if (!share_template(later, rollout) && has_held(trail, later)) {
            origin->mend = edit;
            return;
        }
        if (edit && edit->at > trail->symptom.at && edit->at <= trail->until)
            LIST_PUSH(trail->arena, origin->attempts, edit);
    }
}

struct origin *name_rollout(struct trail *trail, const struct rollout *rollout,
                            enum origin_role role)
{
    const struct workload *workload = trail->workload;
    const struct edit *edit = journal_edit_by(trail->journal, workload->history, rollout->write);
    struct origin *origin =
        edit ? name_edit(trail, edit, ROUTE_TEMPLATE)
             : name_object(trail, object_name_of(workload->life), ROUTE_TEMPLATE);
    origin->role = role;
    if (!edit)
        origin->at = rollout->started_at;
    if (!origin->symptom.proof)
        origin->symptom.proof = rollout->proof;
    if (role == ORIGIN_FAULT)
        find_later_rollouts(trail, rollout, origin);
    return origin;
}
