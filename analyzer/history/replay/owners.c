/* Who owns what. The ownerReference decides; Events and names stand in where no record shows it. */
#include "history/infer/track.h"
#include "history/order/order.h"
#include "history/replay/replay.h"

static enum kind owner_kind(enum kind kind)
{
    return kind == KIND_POD           ? KIND_REPLICA_SET
           : kind == KIND_REPLICA_SET ? KIND_DEPLOYMENT
                                      : KIND_OTHER;
}

struct life *owner_of(struct builder *builder, const struct life *life, const struct owner *owner)
{
    enum kind kind = owner_kind(life->kind);
    if (!owner || !owner->name || kind == KIND_OTHER || !text_equal(owner->kind, kind_name(kind)))
        return NULL;
    const struct working_state *owned = working_of(life);
    struct tracked_object *tracked =
        tracked_for(builder, kind, owner->name, owner->uid, owned->first_seen);
    if (!tracked->working->first_witness)
        tracked_note_sighting(tracked, owned->first_witness, owned->first_seen);
    return &tracked->life;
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

/* ReplicaSets by the prefix of their pods' names; `ambiguous` marks one that several share. */
static struct table index_prefixes(struct builder *builder, const void *ambiguous)
{
    struct table prefixes = {0};
    for (size_t i = 0; i < builder->objects.count; i++) {
        const struct life *life = &builder->objects.items[i]->life;
        if (life->kind != KIND_REPLICA_SET || !life->name)
            continue;
        struct span prefix =
            kept_prefix(span_of(arena_format(&builder->scratch, "%s-", life->name)));
        void **slot = table_slot(&builder->scratch, &prefixes, prefix.data, prefix.length);
        *slot = (void *)(*slot && *slot != life->name ? ambiguous : life->name);
    }
    return prefixes;
}

static symbol deployment_name_in(const struct builder *builder, symbol replica_set)
{
    const char *dash = replica_set ? strrchr(replica_set, '-') : NULL;
    return dash ? intern_bytes(builder->shared->run->symbols, replica_set,
                               (size_t)(dash - replica_set))
                : NULL;
}

/* An object that shows no owner may yet have had one, if it bears that owner's name and hash. */
static bool may_have_been_owned(struct builder *builder, const struct facts *facts)
{
    return !facts ||
           (!facts->owner && node_get(tree_of(builder, facts->labels), TEMPLATE_HASH_LABEL));
}

void presume_owners(struct builder *builder)
{
    static const char ambiguous[] = "";
    LIST(struct tracked_object *) unowned = {0};
    for (size_t i = 0; i < builder->objects.count; i++) {
        struct tracked_object *tracked = builder->objects.items[i];
        if (owner_kind(tracked->life.kind) == KIND_OTHER)
            continue;
        const struct facts *facts = first_with_owner(tracked->working);
        struct life *owner = facts ? owner_of(builder, &tracked->life, facts->owner) : NULL;
        if (owner)
            tracked->working->presumed_owner = tracked_of(owner);
        else if (!tracked->working->presumed_owner && may_have_been_owned(builder, facts))
            LIST_PUSH(&builder->scratch, unowned, tracked);
    }
    struct table prefixes = unowned.count ? index_prefixes(builder, ambiguous) : (struct table){0};
    for (size_t i = 0; i < unowned.count; i++) {
        const struct life *life = &unowned.items[i]->life;
        struct span prefix = generated_prefix(life->name);
        symbol name = life->kind == KIND_POD ? table_get(&prefixes, prefix.data, prefix.length)
                                             : deployment_name_in(builder, life->name);
        if (name && name != ambiguous)
            working_of(life)->presumed_owner = tracked_named(builder, owner_kind(life->kind), name,
                                                             working_of(life)->first_seen + SECOND);
    }
}

/* A controller adopts what matches it as soon as both exist. So an orphaned ReplicaSet passes to
 * the next Deployment of the same name; pods are collected with their ReplicaSet instead. */
static void presume_in(struct builder *builder, struct life *life, size_t index,
                       struct tracked_object *likely)
{
    moment at = life->states.items[index].at + CLOCK_SLACK;
    bool is_pod = life->kind == KIND_POD;
    struct tracked_object *owner =
        is_pod ? likely : tracked_named(builder, likely->life.kind, likely->life.name, at);
    bool is_born = owner->working->first_seen <= at || !moment_known(owner->life.created);
    const struct tracked_object *next =
        !is_born ? owner
        : is_pod ? NULL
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
        if (owner && !(owner->owned.count && LIST_LAST(owner->owned) == life))
            LIST_PUSH(builder->arena, owner->owned, life);
    }
}
