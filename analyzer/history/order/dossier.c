/* Finding a life by uid or by name. */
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

struct dossier *dossier_new(struct builder *builder, enum kind kind, symbol name, symbol uid,
                            moment seen)
{
    struct dossier *dossier = ARENA_NEW(builder->arena, struct dossier);
    dossier->life = (struct life){
        .kind = kind, .name = name, .history = builder->history, .created = MOMENT_UNKNOWN};
    dossier->draft = ARENA_NEW(&builder->scratch, struct draft);
    dossier->draft->first_seen = dossier->draft->last_seen = seen;
    set_uid(builder, dossier, uid);
    LIST_PUSH(&builder->scratch, builder->dossiers, dossier);

    /* Namesakes are chained from the youngest to the oldest. */
    struct name_key key = {name, kind};
    void **youngest = table_slot(&builder->scratch, &builder->by_name, TABLE_KEY(key));
    struct dossier *younger = NULL, *older = *youngest;
    for (; older && older->draft->first_seen > seen; older = older->draft->namesake)
        younger = older;
    dossier->draft->namesake = older;
    if (younger)
        younger->draft->namesake = dossier;
    else
        *youngest = dossier;
    return dossier;
}

struct dossier *dossier_named(const struct builder *builder, enum kind kind, symbol name, moment at)
{
    struct name_key key = {name, kind};
    struct dossier *dossier = table_get(&builder->by_name, TABLE_KEY(key));
    while (dossier && dossier->draft->namesake && dossier->draft->first_seen > at)
        dossier = dossier->draft->namesake;
    return dossier;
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
}

void dossier_insert(struct builder *builder, struct dossier *dossier, struct life_entry entry)
{
    entry_list *entries = &dossier->draft->entries;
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
