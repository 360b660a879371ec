/* Finding a life by uid or by name. */
#include "base/bisect.h"
#include "history/builder.h"

/* Kinds that the program does not know share one `enum kind`; their uids keep them apart. */
struct name_key {
    symbol name;
    uintptr_t kind;
};

static void set_uid(struct builder *builder, struct dossier *dossier, symbol uid)
{
    struct name_key key = {uid, dossier->life.kind};
    dossier->life.uid = uid;
    if (uid)
        *table_slot(&builder->scratch, &builder->by_uid, TABLE_KEY(key)) = dossier;
}

struct dossier *dossier_by_uid(const struct builder *builder, enum kind kind, symbol uid)
{
    struct name_key key = {uid, kind};
    return uid ? table_get(&builder->by_uid, TABLE_KEY(key)) : NULL;
}

/* The lives under one name, oldest first. */
typedef LIST(struct dossier *) lineage;

/* How many lead up to the last one that was seen by `at`. A later record can move a life's first
 * sighting before that of an older namesake, so only `name_seen` is sure to be in order. */
static size_t count_seen_by(const lineage *lives, moment at)
{
    size_t leading;
    BISECT(leading, lives->count, lives->items[leading]->draft->name_seen <= at);
    return leading;
}

static void join_lineage(struct builder *builder, struct dossier *dossier)
{
    struct name_key key = {dossier->life.name, dossier->life.kind};
    void **slot = table_slot(&builder->scratch, &builder->by_name, TABLE_KEY(key));
    lineage *lives = *slot = *slot ? *slot : ARENA_NEW(&builder->scratch, lineage);
    size_t place = count_seen_by(lives, dossier->draft->name_seen);
    LIST_PUSH(&builder->scratch, *lives, dossier);
    struct dossier **own = &lives->items[place];
    size_t younger = lives->count - 1 - place;
    memmove(own + 1, own, younger * sizeof *own);
    *own = dossier;
    dossier->draft->namesake = place ? own[-1] : NULL;
    if (younger)
        own[1]->draft->namesake = dossier;
}

struct dossier *dossier_new(struct builder *builder, enum kind kind, symbol name, symbol uid,
                            moment seen)
{
    struct dossier *dossier = ARENA_NEW(builder->arena, struct dossier);
    dossier->life = (struct life){
        .kind = kind, .name = name, .history = builder->history, .created = MOMENT_UNKNOWN};
    dossier->draft = ARENA_NEW(&builder->scratch, struct draft);
    dossier->draft->first_seen = dossier->draft->last_seen = dossier->draft->name_seen = seen;
    set_uid(builder, dossier, uid);
    LIST_PUSH(&builder->scratch, builder->dossiers, dossier);
    join_lineage(builder, dossier);
    return dossier;
}

struct dossier *dossier_named(const struct builder *builder, enum kind kind, symbol name, moment at)
{
    struct name_key key = {name, kind};
    const lineage *lives = table_get(&builder->by_name, TABLE_KEY(key));
    if (!lives)
        return NULL;
    size_t seen = count_seen_by(lives, at);
    return lives->items[seen ? seen - 1 : 0];
}

struct dossier *dossier_named_after(const struct builder *builder, enum kind kind, symbol name,
                                    moment at)
{
    struct name_key key = {name, kind};
    const lineage *lives = table_get(&builder->by_name, TABLE_KEY(key));
    size_t seen = lives ? count_seen_by(lives, at) : 0;
    return lives && seen < lives->count ? lives->items[seen] : NULL;
}

struct dossier *dossier_for(struct builder *builder, enum kind kind, symbol name, symbol uid,
                            moment at)
{
    struct dossier *dossier = dossier_by_uid(builder, kind, uid);
    if (dossier)
        return dossier;
    dossier = dossier_named(builder, kind, name, at);
    if (!dossier || (uid && dossier->life.uid))
        return dossier_new(builder, kind, name, uid, at);
    if (uid)
        set_uid(builder, dossier, uid);
    return dossier;
}

void dossier_note_sighting(struct dossier *dossier, const struct observation *witness, moment at)
{
    struct draft *draft = dossier->draft;
    if (!draft->first_witness || at < draft->first_seen)
        draft->first_witness = witness;
    draft->first_seen = LESSER(draft->first_seen, at);
    draft->last_seen = GREATER(draft->last_seen, at);
    for (; dossier && dossier->draft->name_seen > at; dossier = dossier->draft->namesake)
        dossier->draft->name_seen = at;
}

void dossier_insert(struct builder *builder, struct dossier *dossier, struct life_entry entry)
{
    life_entry_list *entries = &dossier->draft->entries;
    LIST_PUSH(&builder->scratch, *entries, entry);
    size_t i = entries->count - 1;
    for (; i > 0 &&
           (entries->items[i - 1].at > entry.at ||
            (entries->items[i - 1].at == entry.at && entries->items[i - 1].rank > entry.rank));
         i--)
        entries->items[i] = entries->items[i - 1];
    entries->items[i] = entry;
    dossier_note_sighting(dossier, entry.observation, entry.at);
}
