/* Who owns what. The ownerReference decides; Events and names stand in where no record shows it. */
#include "history/infer/track.h"
#include "history/order/order.h"
#include "history/replay/replay.h"

static bool can_be_owned(enum kind kind)
{
    return kind == KIND_POD || kind == KIND_REPLICA_SET || kind == KIND_CONTROLLER_REVISION;
}

struct life *owner_of(struct builder *builder, const struct life *life, const struct owner *owner)
{
    if (!owner || !owner->name)
        return NULL;
    enum kind kind = kind_of_object((struct span){0}, symbol_span(owner->kind));
    if (!kind_owns(kind, life->kind))
        return NULL;
    const struct working_state *owned = working_of(life);
    struct tracked_object *tracked =
        tracked_for(builder, kind, owner->name, owner->uid, owned->first_seen);
    if (!tracked->working->first_witness)
        tracked_note_sighting(tracked, owned->first_witness, owned->first_seen);
    return &tracked->life;
}

static int32_t annotated_revision(const struct workload_kind *kind, const struct state *state)
{
    int64_t revision;
    bool is_sound =
        kind && kind->revision_annotation &&
        span_to_integer(span_of(state_annotation(state, kind->revision_annotation)), &revision);
    return is_sound && revision > 0 && revision <= INT32_MAX ? (int32_t)revision : 0;
}

/* A controller copies its workload's annotations, and those may hold another kind's number. */
int32_t revision_borne(const struct life *life, const struct state *state)
{
    if (life->kind == KIND_CONTROLLER_REVISION)
        return state->facts->revision;
    if (life->kind != KIND_REPLICA_SET || state->owner)
        return annotated_revision(
            workload_kind_of(life->kind == KIND_REPLICA_SET ? state->owner->kind : life->kind),
            state);
    int32_t revision = 0;
    for (size_t i = 0; i < workload_kind_count() && !revision; i++)
        revision = annotated_revision(workload_kind_at(i), state);
    return revision;
}

static const struct facts *first_with_owner(const struct working_state *working)
{
    for (size_t i = 0; i < working->entries.count; i++) {
        const struct facts *facts = working->entries.items[i].observation->facts;
        if (facts && (facts->known & FACT_OWNER))
            return facts;
    }
    return NULL;
}

/* The owners of pods with generated names, by the prefix of those. A prefix that several names
 * share leads to `ambiguous`. */
static const struct life ambiguous;

static struct table index_prefixes(struct builder *builder)
{
    struct table prefixes = {0};
    for (size_t i = 0; i < builder->objects.count; i++) {
        const struct life *life = &builder->objects.items[i]->life;
        const struct workload_kind *workload = workload_kind_of(life->kind);
        if (kind_owned_by(life->kind) != KIND_POD || !life->name ||
            (workload && workload->numbers_pods))
            continue;
        struct span prefix =
            kept_prefix(span_of(arena_format(&builder->scratch, "%s-", life->name)));
        void **slot = table_slot(&builder->scratch, &prefixes, prefix.data, prefix.length);
        const struct life *other = *slot;
        bool is_shared = other && (other->name != life->name || other->kind != life->kind);
        *slot = (void *)(is_shared ? &ambiguous : life);
    }
    return prefixes;
}

/* An object that shows no owner may yet have had one of this kind, if it bears that kind's hash. */
static bool may_have_been_owned(struct builder *builder, const struct facts *facts,
                                const struct workload_kind *kind)
{
    return !facts || (!facts->owner && node_get(tree_of(builder, facts->labels), kind->hash_label));
}

/* A revision is named after its workload and a hash, and a numbered pod after it and an ordinal.
 * NULL unless exactly one workload fits. */
static struct tracked_object *owner_by_stem(struct builder *builder, const struct life *life,
                                            const struct facts *facts, moment at)
{
    const char *dash = life->name ? strrchr(life->name, '-') : NULL;
    int64_t ordinal;
    if (!dash || (life->kind == KIND_POD && !span_to_integer(span_of(dash + 1), &ordinal)))
        return NULL;
    symbol stem =
        intern_bytes(builder->shared->run->symbols, life->name, (size_t)(dash - life->name));
    struct tracked_object *found = NULL;
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        bool fits = life->kind == KIND_POD ? kind->numbers_pods : kind->revision_kind == life->kind;
        struct tracked_object *owner = fits && may_have_been_owned(builder, facts, kind)
                                           ? tracked_named(builder, kind->kind, stem, at)
                                           : NULL;
        if (owner && found)
            return NULL;
        found = owner ? owner : found;
    }
    return found;
}

static struct tracked_object *owner_by_prefix(struct builder *builder, const struct table *prefixes,
                                              const struct life *pod, const struct facts *facts,
                                              moment at)
{
    struct span prefix = generated_prefix(pod->name);
    const struct life *owner = table_get(prefixes, prefix.data, prefix.length);
    for (size_t i = 0; owner && owner != &ambiguous && i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        if ((kind->kind == owner->kind || kind->revision_kind == owner->kind) &&
            may_have_been_owned(builder, facts, kind))
            return tracked_named(builder, owner->kind, owner->name, at);
    }
    return NULL;
}

void presume_owners(struct builder *builder)
{
    LIST(struct tracked_object *) unowned = {0};
    for (size_t i = 0; i < builder->objects.count; i++) {
        struct tracked_object *tracked = builder->objects.items[i];
        if (!can_be_owned(tracked->life.kind))
            continue;
        const struct facts *facts = first_with_owner(tracked->working);
        struct life *owner = facts ? owner_of(builder, &tracked->life, facts->owner) : NULL;
        if (owner)
            tracked->working->presumed_owner = tracked_of(owner);
        else if (!tracked->working->presumed_owner && !(facts && facts->owner))
            LIST_PUSH(&builder->scratch, unowned, tracked);
    }
    struct table prefixes = unowned.count ? index_prefixes(builder) : (struct table){0};
    for (size_t i = 0; i < unowned.count; i++) {
        const struct life *life = &unowned.items[i]->life;
        struct working_state *working = unowned.items[i]->working;
        const struct facts *facts = first_with_owner(working);
        moment at = working->first_seen + SECOND;
        if (life->kind == KIND_POD)
            working->presumed_owner = owner_by_prefix(builder, &prefixes, life, facts, at);
        if (!working->presumed_owner)
            working->presumed_owner = owner_by_stem(builder, life, facts, at);
    }
}

/* A controller adopts what matches it as soon as both exist. So an orphan passes to the next
 * workload of the same name; a ReplicaSet's pods are collected with it instead. */
static void presume_in(struct builder *builder, struct life *life, size_t index,
                       struct tracked_object *likely)
{
    moment at = life->states.items[index].at + CLOCK_SLACK;
    bool stays = likely->life.kind == KIND_REPLICA_SET;
    struct tracked_object *owner =
        stays ? likely : tracked_named(builder, likely->life.kind, likely->life.name, at);
    bool is_born = owner->working->first_seen <= at || !moment_known(owner->life.created);
    const struct tracked_object *next =
        !is_born ? owner
        : stays  ? NULL
                 : tracked_named_after(builder, likely->life.kind, likely->life.name, at);
    if (next && next->working->first_seen < track_until(life, index))
        track_split(builder, life, next->working->first_seen, next->working->first_witness);
    life->states.items[index].owner = is_born ? &owner->life : NULL;
}

void settle_owners(struct builder *builder, struct tracked_object *tracked)
{
    struct life *life = &tracked->life;
    struct tracked_object *likely = tracked->working->presumed_owner;
    for (size_t i = 0; i < life->states.count; i++) {
        if (likely && !state_knows(&life->states.items[i], FACT_OWNER))
            presume_in(builder, life, i, likely);
        struct life *owner = life->states.items[i].owner;
        if (!owner)
            continue;
        life_list *owned = life->kind == KIND_CONTROLLER_REVISION
                               ? &working_of(owner)->controller_revisions
                               : &owner->owned;
        if (!owned->count || LIST_LAST(*owned) != life)
            LIST_PUSH(builder->arena, *owned, life);
    }
}
