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

const char *rollout_title(struct arena *arena, const struct rollout *rollout)
{
    if (rollout->revision > 0)
        return arena_format(arena, "revision %d", rollout->revision);
    if (rollout->replica_set)
        return replica_set_title(arena, rollout->replica_set, MOMENT_NEVER);
    return "a revision";
}

const char *replica_set_title(struct arena *arena, const struct life *replica_set, moment at)
{
    const struct state *state = life_state_at(replica_set, at);
    /* A ReplicaSet that was never used again has had one number only. */
    const struct state *last = life_last_state(replica_set);
    if ((!state || !state->revision) && !state_annotation(last, REVISION_HISTORY_ANNOTATION))
        state = last;
    if (state && state->revision > 0)
        return arena_format(arena, "revision %d", state->revision);
    return arena_format(arena, "ReplicaSet %s", text_or(replica_set->name, UNNAMED));
}

/* A pod that has just been released has no owner any more. */
static const struct life *owner_of(const struct life *pod, moment at)
{
    const struct state *state = life_state_at(pod, at);
    for (state = state ? state : pod->states.items; state; state = life_state_before(pod, state))
        if (state->owner)
            return state->owner;
    return NULL;
}

/* The pods that share one cause. */
struct victims {
    size_t count;
    const struct life *owner; /* of them all, or NULL */
};

static struct victims count_victims(const struct explanation *lead, explanation_list all)
{
    struct victims victims = {1, owner_of(lead->pod, lead->at)};
    struct arena arena = {0};
    struct table seen = {0};
    for (size_t i = 0; i < all.count; i++) {
        const struct explanation *other = &all.items[i];
        if (other->cause != lead->cause || !other->pod || other->pod == lead->pod)
            continue;
        void **slot = table_slot(&arena, &seen, TABLE_KEY(other->pod));
        victims.count += *slot == NULL;
        *slot = &victims;
        if (owner_of(other->pod, other->at) != victims.owner)
            victims.owner = NULL;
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

const char *explanation_text(struct arena *arena, const struct explanation *lead,
                             explanation_list all)
{
    struct buffer text = {0};
    if (lead->pod) {
        struct victims victims = count_victims(lead, all);
        buffer_format(&text, "%zu pod%s", victims.count, text_plural((int64_t)victims.count));
        if (victims.owner)
            buffer_format(&text, " of %s", replica_set_title(arena, victims.owner, lead->at));
        if (explanations_share_node(lead, all))
            buffer_format(&text, " on %s", lead->node);
        buffer_format(&text, " %s",
                      lead->cause == CAUSE_UNKNOWN && lead->detail
                          ? (victims.count == 1 ? "is not ready" : "are not ready")
                          : cause_phrase(lead->cause, victims.count));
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
