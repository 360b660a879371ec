/* What one record does to what is known of an object. */
#include "history/order/order.h"
#include "history/replay/replay.h"

static const struct facts no_facts = {.created = MOMENT_UNKNOWN, .deleting = MOMENT_UNKNOWN};
static const struct pod_status no_pod_status;

struct state state_blank(moment at, const struct observation *proof)
{
    return (struct state){.at = at, .proof = proof, .facts = &no_facts, .replicas = AMOUNT_UNKNOWN};
}

static struct standing standing_of(const struct state *state)
{
    const struct pod_status *status = state->facts->pod ? state->facts->pod : &no_pod_status;
    if (state->is_gone || pod_is_finished(status))
        return (struct standing){TRUTH_NO, TRUTH_NO, TRUTH_NO};
    if (state->is_deleting)
        return (struct standing){TRUTH_NO, TRUTH_NO, TRUTH_YES};
    enum truth ready = status->ready ? status->ready->status : TRUTH_UNKNOWN;
    if (state_knows(state, FACT_STATUS) && ready != TRUTH_YES)
        ready = TRUTH_NO;
    if (!state_knows(state, FACT_DELETING))
        return (struct standing){.ready = ready == TRUTH_NO ? TRUTH_NO : TRUTH_UNKNOWN};
    return (struct standing){TRUTH_YES, ready, TRUTH_NO};
}

/* A DaemonSet's controller works out the size, and tells it in the status. */
static int32_t replicas_of(enum kind kind, const struct facts *facts)
{
    const struct workload_kind *workload = workload_kind_of(kind);
    if (workload && workload->status.desired)
        return facts->known & FACT_STATUS && facts->workload ? facts->workload->desired
                                                             : AMOUNT_UNKNOWN;
    return facts->known & FACT_REPLICAS ? facts->replicas : AMOUNT_UNKNOWN;
}

/* Installs new facts, and works out again whatever follows from those that differ. */
static void set_facts(struct builder *builder, const struct life *life, struct state *state,
                      const struct facts *facts)
{
    const struct facts *old = state->facts;
    state->facts = facts;
    if (facts->labels != old->labels)
        state->labels = tree_of(builder, facts->labels);
    if (facts->owner != old->owner)
        state->owner = owner_of(builder, life, facts->owner);
    if (facts->annotations != old->annotations)
        state->annotations = tree_of(builder, facts->annotations);
    if (facts->annotations != old->annotations || facts->revision != old->revision)
        state->revision = revision_borne(life, state);
    if (facts->spec != old->spec)
        state->spec = spec_of(builder, life->kind, facts->spec);
    state->is_deleting |= moment_known(facts->deleting);
    if (life->kind == KIND_POD)
        state->standing = standing_of(state);
    else if (kind_keeps_pods(life->kind))
        state->replicas = replicas_of(life->kind, facts);
}

static const struct condition *patch_condition(struct arena *arena, const struct condition *old,
                                               const struct condition *patch)
{
    if (!patch)
        return old;
    struct condition *merged = arena_copy(arena, patch, sizeof *patch);
    if (old && patch->status == TRUTH_UNKNOWN)
        merged->status = old->status;
    if (old && !moment_known(patch->since))
        merged->since = old->since;
    merged->reason = patch->reason || !old ? patch->reason : old->reason;
    merged->message = patch->message || !old ? patch->message : old->message;
    merged->reason = text_is_empty(merged->reason) ? NULL : merged->reason;
    merged->message = text_is_empty(merged->message) ? NULL : merged->message;
    return merged;
}

static const struct pod_status *merge_pod_status(struct arena *arena, const struct pod_status *old,
                                                 const struct pod_status *source, unsigned which)
{
    old = old ? old : &no_pod_status;
    source = source ? source : &no_pod_status;
    struct pod_status *merged = arena_copy(arena, which & FACT_STATUS ? source : old, sizeof *old);
    merged->node = which & FACT_NODE ? source->node : old->node;
    merged->pinned_to = which & FACT_NODE ? source->pinned_to : old->pinned_to;
    merged->phase = which & FACT_PHASE ? source->phase : old->phase;
    merged->containers = which & FACT_CONTAINERS ? source->containers : old->containers;
    merged->init_containers =
        which & FACT_INIT_CONTAINERS ? source->init_containers : old->init_containers;
    return merged;
}

static struct facts *merge_facts(struct arena *arena, enum kind kind, const struct facts *old,
                                 const struct facts *source, unsigned which)
{
    struct facts *merged = arena_copy(arena, old, sizeof *old);
    merged->known = (old->known & ~which) | (source->known & which);
    if (which & FACT_LABELS)
        merged->labels = source->labels;
    if (which & FACT_ANNOTATIONS) {
        merged->annotations = source->annotations;
        merged->revision = source->revision;
    }
    if (which & FACT_OWNER)
        merged->owner = source->owner;
    if (which & FACT_CREATED) {
        merged->created = source->created;
        merged->generate_name = source->generate_name;
    }
    if (which & FACT_DELETING) {
        merged->deleting = source->deleting;
        merged->grace_seconds = source->grace_seconds;
    }
    if (which & FACT_GENERATION)
        merged->generation = source->generation;
    if (which & FACT_SPEC)
        merged->spec = source->spec;
    if (which & FACT_REPLICAS)
        merged->replicas = source->replicas;
    if (kind == KIND_POD && (which & (FACTS_OF_STATUS | FACT_NODE)))
        merged->pod = merge_pod_status(arena, old->pod, source->pod, which);
    else if (which & FACT_STATUS)
        merged->workload = source->workload; /* whichever member of the union it is */
    return merged;
}

void state_learn(struct builder *builder, const struct life *life, struct state *state,
                 const struct facts *source, unsigned facts)
{
    facts &= source->known;
    if ((state->facts->known & ~facts) == 0 && facts == source->known && (facts & FACT_STATUS))
        set_facts(builder, life, state, source);
    else
        set_facts(builder, life, state,
                  merge_facts(builder->arena, life->kind, state->facts, source, facts));
}

void state_forget(struct builder *builder, const struct life *life, struct state *state,
                  unsigned facts)
{
    set_facts(builder, life, state,
              merge_facts(builder->arena, life->kind, state->facts, &no_facts, facts));
}

static void absorb_status_patch(struct builder *builder, const struct life *life,
                                struct state *state, const struct facts *patch)
{
    struct arena *arena = builder->arena;
    struct facts *facts = merge_facts(arena, KIND_POD, state->facts, patch, patch->known);
    struct pod_status *status =
        arena_copy(arena, facts->pod ? facts->pod : &no_pod_status, sizeof *status);
    const struct pod_status *change = patch->pod ? patch->pod : &no_pod_status;
    status->ready = patch_condition(arena, status->ready, change->ready);
    status->containers_ready =
        patch_condition(arena, status->containers_ready, change->containers_ready);
    status->scheduled = patch_condition(arena, status->scheduled, change->scheduled);
    status->disruption = patch_condition(arena, status->disruption, change->disruption);
    status->reason = text_or(change->reason, status->reason);
    facts->pod = status;
    set_facts(builder, life, state, facts);
}

/* What the server makes of any creation, whatever was sent. */
static void absorb_creation(struct builder *builder, const struct life *life, struct state *state,
                            const struct facts *sent)
{
    static const struct workload_status no_pods = {.terminating = AMOUNT_UNKNOWN};
    static const struct pod_status pending = {.phase = PHASE_PENDING};
    struct facts added = no_facts;
    added.known = FACT_CREATED | FACT_DELETING | FACT_GENERATION | FACTS_OF_STATUS;
    added.created = moment_whole_second(state->at);
    added.generate_name = sent ? sent->generate_name : NULL;
    added.generation = 1;
    if (life->kind == KIND_POD)
        added.pod = &pending;
    else if (kind_keeps_pods(life->kind))
        added.workload = &no_pods;
    set_facts(
        builder, life, state,
        merge_facts(builder->arena, life->kind, sent ? sent : &no_facts, &added, added.known));
}

/* With no body, a patch by the garbage collector orphans, and one by a ReplicaSet right after a
 * client's write releases. */
static bool clears_owner(const struct state *before, const struct observation *write)
{
    enum role role = actor_role(write->actor);
    return role == ROLE_GARBAGE_COLLECTOR ||
           (role == ROLE_POD_CONTROLLER && actor_role(state_actor(before)) == ROLE_CLIENT &&
            !is_creation(before->write));
}

static void absorb_unknown(struct builder *builder, const struct life *life, struct state *state,
                           const struct observation *write)
{
    unsigned reach = write_reach(builder, write);
    state_forget(builder, life, state, reach);
    if (reach == FACT_OWNER && clears_owner(state, write))
        state_learn(builder, life, state, &(struct facts){.known = FACT_OWNER}, FACT_OWNER);
}

static void absorb_body(struct builder *builder, const struct life *life, struct state *state,
                        const struct observation *observation, const struct facts *facts)
{
    /* Outside /status the server keeps the stored status, and counts the generation itself. */
    unsigned trusted = facts->known;
    if (observation->body == BODY_SENT && observation->subresource != SUBRESOURCE_STATUS)
        trusted &= ~(FACTS_OF_STATUS | FACT_GENERATION);
    state_learn(builder, life, state, facts, trusted);
    if (trusted == FACT_ALL || !observation_is_logged(observation))
        return;
    unsigned left_open = write_reach(builder, observation) & ~trusted & state->facts->known;
    if (left_open)
        state_forget(builder, life, state, left_open);
}

void state_absorb(struct builder *builder, const struct life *life, struct state *state,
                  const struct observation *observation)
{
    const struct facts *facts = observation->facts;
    bool is_patch = observation->body == BODY_PATCH;
    if (is_patch && !facts)
        facts = facts_after_patch(builder, life, state, observation);

    if (observation->body != BODY_STORED && is_creation(observation)) {
        absorb_creation(builder, life, state, facts);
    } else if (!facts) {
        absorb_unknown(builder, life, state, observation);
    } else if (is_patch && observation->facts && life->kind == KIND_POD) {
        absorb_status_patch(builder, life, state, facts);
    } else {
        absorb_body(builder, life, state, observation, facts);
    }
}
