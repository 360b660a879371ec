/* Who owns what. The ownerReference decides; Events and names stand in where no record shows it. */
#include "history/track.h"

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
    const struct draft *owned = draft_of(life);
    struct dossier *dossier =
        dossier_for(builder, kind, owner->name, owner->uid, owned->first_seen);
    if (!dossier->draft->first_witness)
        dossier_note_sighting(dossier, owned->first_witness, owned->first_seen);
    return &dossier->life;
}

static const struct facts *first_with_owner(const struct draft *draft)
{
    for (size_t i = 0; i < draft->entries.count; i++) {
        const struct facts *facts = draft->entries.items[i].observation->facts;
        if (facts && (facts->known & FACT_OWNER))
            return facts;
    }
    return NULL;
}

/* ReplicaSets by the prefix of their pods' names; `ambiguous` marks one that several share. */
static struct table index_prefixes(struct builder *builder, const void *ambiguous)
{
    struct table prefixes = {0};
    for (size_t i = 0; i < builder->dossiers.count; i++) {
        const struct life *life = &builder->dossiers.items[i]->life;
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
    return dash ? intern_bytes(builder->workshop->run->symbols, replica_set,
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
    LIST(struct dossier *) unowned = {0};
    for (size_t i = 0; i < builder->dossiers.count; i++) {
        struct dossier *dossier = builder->dossiers.items[i];
        if (owner_kind(dossier->life.kind) == KIND_OTHER)
            continue;
        const struct facts *facts = first_with_owner(dossier->draft);
        struct life *owner = facts ? owner_of(builder, &dossier->life, facts->owner) : NULL;
        if (owner)
            dossier->draft->presumed_owner = dossier_of(owner);
        else if (!dossier->draft->presumed_owner && may_have_been_owned(builder, facts))
            LIST_PUSH(&builder->scratch, unowned, dossier);
    }
    struct table prefixes = unowned.count ? index_prefixes(builder, ambiguous) : (struct table){0};
    for (size_t i = 0; i < unowned.count; i++) {
        const struct life *life = &unowned.items[i]->life;
        struct span prefix = generated_prefix(life->name);
        symbol name = life->kind == KIND_POD ? table_get(&prefixes, prefix.data, prefix.length)
                                             : deployment_name_in(builder, life->name);
        if (name && name != ambiguous)
            draft_of(life)->presumed_owner = dossier_named(builder, owner_kind(life->kind), name,
                                                           draft_of(life)->first_seen + SECOND);
    }
}

/* A controller adopts what matches it as soon as both exist. So an orphaned ReplicaSet passes to
 * the next Deployment of the same name; pods are collected with their ReplicaSet instead. */
static void presume_in(struct builder *builder, struct life *life, size_t index,
                       struct dossier *likely)
{
    moment at = life->states.items[index].at + CLOCK_SLACK;
    bool is_pod = life->kind == KIND_POD;
    struct dossier *owner =
        is_pod ? likely : dossier_named(builder, likely->life.kind, likely->life.name, at);
    bool is_born = owner->draft->first_seen <= at || !moment_known(owner->life.created);
    const struct dossier *next =
        !is_born ? owner
        : is_pod ? NULL
                 : dossier_named_after(builder, likely->life.kind, likely->life.name, at);
    if (next && next->draft->first_seen < track_until(life, index))
        track_split(builder, life, next->draft->first_seen, next->draft->first_witness);
    life->states.items[index].owner = is_born ? &owner->life : NULL;
}

void settle_owners(struct builder *builder, struct dossier *dossier)
{
    struct life *life = &dossier->life;
    struct dossier *likely = dossier->draft->presumed_owner;
    for (size_t i = 0; i < life->states.count; i++) {
        if (likely && !state_knows(&life->states.items[i], FACT_OWNER))
            presume_in(builder, life, i, likely);
        struct life *owner = life->states.items[i].owner;
        if (owner && !(owner->owned.count && LIST_LAST(owner->owned) == life))
            LIST_PUSH(builder->arena, owner->owned, life);
    }
}
