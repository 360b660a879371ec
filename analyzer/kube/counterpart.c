#include "counterpart.h"

struct ending {
    const struct member *first; /* whose path ends so */
};

static void add_path(struct counterparts *counterparts, const struct member *member)
{
    struct span path = span_of(member->object->source.file);
    struct ending *ending = counterparts->all;
    if (!ending->first)
        ending->first = member;
    while (path.length) {
        const uintptr_t key[] = {(uintptr_t)ending, (unsigned char)path.data[--path.length]};
        void **slot = table_slot(&counterparts->arena, &counterparts->longer, TABLE_KEY(key));
        if (!*slot)
            *slot = arena_copy(&counterparts->arena, &(struct ending){member}, sizeof *ending);
        ending = *slot;
    }
}

static void index_paths(struct counterparts *counterparts, struct member_range definitions)
{
    arena_reset(&counterparts->arena);
    counterparts->definitions = definitions.items;
    counterparts->all = ARENA_NEW(&counterparts->arena, struct ending);
    counterparts->longer = (struct table){0};
    for (size_t i = 0; i < definitions.count; i++) {
        if (definitions.items[i].object->root)
            add_path(counterparts, &definitions.items[i]);
    }
}

const struct member *counterpart_find(struct counterparts *counterparts, const struct space *space,
                                      const struct object *manifest)
{
    struct member_range definitions = space_find(space, manifest->kind, manifest->name);
    if (definitions.count <= 1)
        return definitions.count && definitions.items->object->root ? definitions.items : NULL;
    if (counterparts->definitions != definitions.items)
        index_paths(counterparts, definitions);

    const struct ending *ending = counterparts->all;
    for (struct span path = span_of(manifest->source.file); path.length;) {
        const uintptr_t key[] = {(uintptr_t)ending, (unsigned char)path.data[--path.length]};
        const struct ending *longer = table_get(&counterparts->longer, TABLE_KEY(key));
        if (!longer)
            break;
        ending = longer;
    }
    return ending->first;
}
