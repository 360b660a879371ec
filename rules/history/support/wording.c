#include "wording.h"

#include "base/table.h"
#include "base/utf8.h"
#include "rules/finding.h"

enum { EXCERPT_CHARACTERS = 300 };

const char *text_excerpt(struct arena *arena, const char *text)
{
    struct span line = {text, strcspn(text, "\r\n")}, rest = line;
    for (size_t taken = 0; rest.length && taken < EXCERPT_CHARACTERS; taken++)
        utf8_take(&rest);
    return arena_format(arena, "%.*s%s", (int)(line.length - rest.length), text,
                        rest.length ? "..." : "");
}

static bool lists_former_numbers(const struct state *holder)
{
    const struct workload_kind *kind =
        workload_kind_of(holder->owner ? holder->owner->kind : KIND_DEPLOYMENT);
    return kind->history_annotation && state_annotation(holder, kind->history_annotation);
}

const char *rollout_title(struct arena *arena, const struct rollout *rollout)
{
    if (rollout->revision > 0)
        return arena_format(arena, "revision %d", rollout->revision);
    return rollout->group ? group_title(arena, rollout->group, MOMENT_NEVER) : "a revision";
}

const char *group_title(struct arena *arena, const struct pod_group *group, moment at)
{
    if (group->holder)
        return holder_title(arena, group->holder, at);
    return group->name ? arena_format(arena, "revision %s", group->name) : "a revision";
}

const char *holder_title(struct arena *arena, const struct life *holder, moment at)
{
    const struct state *state = life_state_at(holder, at);
    /* A ReplicaSet that was never used again has had one number only. */
    const struct state *last = life_last_state(holder);
    if ((!state || !state->revision) && !lists_former_numbers(last))
        state = last;
    if (state && state->revision > 0)
        return arena_format(arena, "revision %d", state->revision);
    return arena_format(arena, "%s %s", kind_name(holder->kind), text_or(holder->name, UNNAMED));
}

/* A pod that has just been released has no owner any more. */
static const struct pod_group *group_at(const struct life *pod, moment at)
{
    const struct state *state = life_state_at(pod, at);
    for (state = state ? state : pod->states.items; state; state = life_state_before(pod, state))
        if (state->owner)
            return pod_group_of(state->owner->kind == KIND_REPLICA_SET ? state->owner : pod);
    return NULL;
}

/* The pods that share one cause. */
struct victims {
    size_t count;
    const struct pod_group *group; /* of them all, or NULL */
};

static struct victims count_victims(const struct explanation *lead, explanation_list all)
{
    struct victims victims = {1, group_at(lead->pod, lead->at)};
    struct arena arena = {0};
    struct table seen = {0};
    for (size_t i = 0; i < all.count; i++) {
        const struct explanation *other = &all.items[i];
        if (other->cause != lead->cause || !other->pod || other->pod == lead->pod)
            continue;
        void **slot = table_slot(&arena, &seen, TABLE_KEY(other->pod));
        victims.count += *slot == NULL;
        *slot = &victims;
        if (group_at(other->pod, other->at) != victims.group)
            victims.group = NULL;
    }
    arena_free(&arena);
    return victims;
}

static bool has_several_containers(const struct life *pod)
{
    const struct state *state = life_last_with_spec(pod);
    const struct node *spec = state ? state->spec->root : NULL;
    return node_count(node_get(spec, "containers")) + node_count(node_get(spec, "initContainers")) >
           1;
}

static const char *fate_text(const struct explanation *lead, size_t count)
{
    const struct workload *workload = history_workload_of(lead->pod);
    if (lead->cause == CAUSE_UNKNOWN && lead->detail)
        return count == 1 ? "is not ready" : "are not ready";
    if (lead->cause == CAUSE_ROLLOUT && workload && !workload->replica_sets.count)
        return count == 1 ? "was stopped for an update" : "were stopped for an update";
    return cause_phrase(lead->cause, count);
}

const char *explanation_text(struct arena *arena, const struct explanation *lead,
                             explanation_list all)
{
    struct buffer text = {0};
    if (lead->pod) {
        struct victims victims = count_victims(lead, all);
        buffer_format(&text, "%zu pod%s", victims.count, text_plural((int64_t)victims.count));
        if (victims.group)
            buffer_format(&text, " of %s", group_title(arena, victims.group, lead->at));
        if (explanations_share_node(lead, all))
            buffer_format(&text, " on %s", lead->node);
        buffer_format(&text, " %s", fate_text(lead, victims.count));
    } else if (lead->cause != CAUSE_UNKNOWN) {
        buffer_format(&text, "pods %s", cause_phrase(lead->cause, 2));
    } else {
        return NULL;
    }
    if (!text_is_empty(lead->detail)) {
        bool names_container = lead->container && has_several_containers(lead->pod);
        buffer_format(&text, " (%s%s%s)", names_container ? lead->container : "",
                      names_container ? ": " : "", text_excerpt(arena, lead->detail));
    }
    return buffer_finish(&text, arena);
}

const char *stretch_text(struct arena *arena, struct stretch stretch)
{
    int64_t length = stretch_length(stretch);
    if (stretch.has_ended)
        return arena_format(arena, " for %s", duration_format(length).text);
    if (length < SECOND)
        return stretch.is_ongoing ? " at the end of the evidence" : "";
    return arena_format(arena, " for at least %s%s", duration_format(length).text,
                        stretch.is_ongoing ? ", up to the end of the evidence" : "");
}

const char *unguarded_text(struct arena *arena, const struct workload *workload,
                           const struct rollout *rollout)
{
    const struct rollout *previous = workload_rollout(workload, rollout->revision - 1);
    const char *time = "";
    if (moment_known(rollout->started_at) && rollout->ended_at >= rollout->started_at)
        time = arena_format(arena, " in %s",
                            duration_format(rollout->ended_at - rollout->started_at).text);
    return arena_format(arena, "with no readiness probe, %s had replaced %s%s",
                        rollout_title(arena, rollout),
                        previous ? rollout_title(arena, previous) : "the old pods", time);
}

const char *rollout_remedy(struct arena *arena, const struct workload *workload,
                           const struct explanation *why, bool can_be_undone)
{
    const struct state *state = life_last_with_spec(workload->life);
    bool has_surge = !state || state->spec->strategy.max_surge.value != 0;
    bool is_about_surge = why->cause == CAUSE_UNSCHEDULABLE || why->cause == CAUSE_QUOTA;
    const char *remedy =
        text_or(explanation_remedy(arena, why, can_be_undone && (has_surge || !is_about_surge)),
                HELD_UP_REMEDY);
    if (!state || !can_be_undone || !why->pod || why->cause == CAUSE_STUCK_POD)
        return remedy;
    if (state->spec->strategy.is_ordered && cause_info(why->cause)->class != CLASS_REMOVAL)
        return arena_format(
            arena,
            "%s After an undo or a fix, delete the failing pod too: the controller waits for it.",
            remedy);
    if (workload->kind->program)
        return arena_format(
            arena, "%s For this kind the commands are `kubectl argo rollouts abort` and `undo`.",
            remedy);
    return remedy;
}
