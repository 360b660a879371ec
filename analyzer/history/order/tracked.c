/* Finding a life by uid or by name. */
#include "base/bisect.h"
#include "history/order/order.h"

/* Kinds that the program does not know share one `enum kind`; their uids keep them apart. */
struct name_key {
    symbol name;
    uintptr_t kind;
};

static void set_uid(struct builder *builder, struct tracked_object *tracked, symbol uid)
{
    struct name_key key = {uid, tracked->life.kind};
    tracked->life.uid = uid;
    if (uid)
        *table_slot(&builder->scratch, &builder->by_uid, TABLE_KEY(key)) = tracked;
}

struct tracked_object *tracked_by_uid(const struct builder *builder, enum kind kind, symbol uid)
{
    struct name_key key = {uid, kind};
    return uid ? table_get(&builder->by_uid, TABLE_KEY(key)) : NULL;
}

/* The lives under one name, oldest first. */
typedef LIST(struct tracked_object *) lineage;

/* How many lead up to the last one that was seen by `at`. A later record can move a life's first
 * sighting before that of an older namesake, so only `name_seen` is sure to be in order. */
static size_t count_seen_by(const lineage *lives, moment at)
{
    size_t leading;
    BISECT(leading, lives->count, lives->items[leading]->working->name_seen <= at);
    return leading;
}

static void join_lineage(struct builder *builder, struct tracked_object *tracked)
{
    struct name_key key = {tracked->life.name, tracked->life.kind};
    void **slot = table_slot(&builder->scratch, &builder->by_name, TABLE_KEY(key));
    lineage *lives = *slot = *slot ? *slot : ARENA_NEW(&builder->scratch, lineage);
    size_t place = count_seen_by(lives, tracked->working->name_seen);
    LIST_PUSH(&builder->scratch, *lives, tracked);
    struct tracked_object **own = &lives->items[place];
    size_t younger = lives->count - 1 - place;
    memmove(own + 1, own, younger * sizeof *own);
    *own = tracked;
    tracked->working->namesake = place ? own[-1] : NULL;
    tracked->working->successor = younger ? own[1] : NULL;
    if (place)
        own[-1]->working->successor = tracked;
    if (younger)
        own[1]->working->namesake = tracked;
}

struct tracked_object *tracked_new(struct builder *builder, enum kind kind, symbol name, symbol uid,
                                   moment seen)
{
    struct tracked_object *tracked = ARENA_NEW(builder->arena, struct tracked_object);
    tracked->life = (struct life){
        .kind = kind, .name = name, .history = builder->history, .created = MOMENT_UNKNOWN};
    tracked->working = ARENA_NEW(&builder->scratch, struct working_state);
    tracked->working->first_seen = tracked->working->last_seen = tracked->working->name_seen = seen;
    set_uid(builder, tracked, uid);
    LIST_PUSH(&builder->scratch, builder->objects, tracked);
    join_lineage(builder, tracked);
    return tracked;
}

struct tracked_object *tracked_named(const struct builder *builder, enum kind kind, symbol name,
                                     moment at)
{
    struct name_key key = {name, kind};
    const lineage *lives = table_get(&builder->by_name, TABLE_KEY(key));
    if (!lives)
        return NULL;
    size_t seen = count_seen_by(lives, at);
    return lives->items[seen ? seen - 1 : 0];
}

struct tracked_object *tracked_named_after(const struct builder *builder, enum kind kind,
                                           symbol name, moment at)
{
    struct name_key key = {name, kind};
    const lineage *lives = table_get(&builder->by_name, TABLE_KEY(key));
    size_t seen = lives ? count_seen_by(lives, at) : 0;
    return lives && seen < lives->count ? lives->items[seen] : NULL;
}

struct tracked_object *tracked_for(struct builder *builder, enum kind kind, symbol name, symbol uid,
                                   moment at)
{
    struct tracked_object *tracked = tracked_by_uid(builder, kind, uid);
    if (tracked)
        return tracked;
    tracked = tracked_named(builder, kind, name, at);
    if (!tracked || (uid && tracked->life.uid))
        return tracked_new(builder, kind, name, uid, at);
    if (uid)
        set_uid(builder, tracked, uid);
    return tracked;
}

void tracked_note_sighting(struct tracked_object *tracked, const struct observation *witness,
                           moment at)
{
    struct working_state *working = tracked->working;
    if (!working->first_witness || at < working->first_seen)
        working->first_witness = witness;
    working->first_seen = LESSER(working->first_seen, at);
    working->last_seen = GREATER(working->last_seen, at);
    for (; tracked && tracked->working->name_seen > at; tracked = tracked->working->namesake)
        tracked->working->name_seen = at;
}

void tracked_insert(struct arena *arena, struct tracked_object *tracked, struct life_entry entry)
{
    life_entry_list *entries = &tracked->working->entries;
    LIST_PUSH(arena, *entries, entry);
    size_t i = entries->count - 1;
    for (; i > 0 &&
           (entries->items[i - 1].at > entry.at ||
            (entries->items[i - 1].at == entry.at && entries->items[i - 1].rank > entry.rank));
         i--)
        entries->items[i] = entries->items[i - 1];
    entries->items[i] = entry;
    tracked_note_sighting(tracked, entry.observation, entry.at);
}
