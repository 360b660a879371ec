#include "kube/definitions.h"

#include "base/bisect.h"

/* The length of the folders that two members' files share; the most if it is one file. */
static size_t closeness(const struct member *a, const struct member *b)
{
    symbol left = a->object->source.file, right = b->object->source.file;
    if (left == right)
        return SIZE_MAX;
    size_t shared = 0;
    for (size_t i = 0; left && right && left[i] && left[i] == right[i]; i++) {
        if (left[i] == '/')
            shared = i + 1;
    }
    return shared;
}

/* Definitions are sorted by file, so their closeness to `other` rises up to where its file would go
 * and then falls. Those that are as close as `enough` are leading only with `inclusive`. */
static bool is_leading(const struct member *definition, const struct member *other, size_t enough,
                       bool inclusive)
{
    if (closeness(definition, other) >= enough)
        return inclusive;
    return text_compare(definition->object->source.file, other->object->source.file) < 0;
}

static size_t count_before(struct member_range definitions, const struct member *other,
                           size_t enough, bool inclusive)
{
    size_t count;
    BISECT(count, definitions.count,
           is_leading(&definitions.items[count], other, enough, inclusive));
    return count;
}

static size_t greatest_closeness(struct member_range definitions, const struct member *other)
{
    size_t place = count_before(definitions, other, SIZE_MAX, false);
    size_t before = place > 0 ? closeness(&definitions.items[place - 1], other) : 0;
    size_t after = place < definitions.count ? closeness(&definitions.items[place], other) : 0;
    return GREATER(before, after);
}

struct member_range nearest_definitions(struct member_range definitions, const struct member *other)
{
    if (definitions.count <= 1)
        return definitions;
    size_t best = greatest_closeness(definitions, other);
    size_t first = count_before(definitions, other, best, false);
    return (struct member_range){definitions.items + first,
                                 count_before(definitions, other, best, true) - first};
}

bool member_goes_with(const struct member *definition, const struct member *other)
{
    if (definition->definitions.count == 1)
        return true;
    size_t own = closeness(definition, other);
    return own == SIZE_MAX || own == greatest_closeness(definition->definitions, other);
}

/* Moves on to the first whose member is not before `member` in the set. */
static void seek(struct nearby *walk, const struct member *member)
{
    size_t passed;
    BISECT(passed, walk->list->count - walk->next,
           walk->list->items[walk->next + passed].member < member);
    walk->next += passed;
}

void nearby_skip_object(struct nearby *walk, const struct member *member)
{
    if (member->definitions.count > 1)
        seek(walk, member->definitions.items + member->definitions.count);
}

const struct selected *nearby_next(struct nearby *walk)
{
    while (walk->next < walk->list->count) {
        const struct member *member = walk->list->items[walk->next].member;
        if (member_goes_with(member, walk->other))
            return &walk->list->items[walk->next++];
        const struct member *nearest = nearest_definitions(member->definitions, walk->other).items;
        if (member < nearest)
            seek(walk, nearest);
        else
            nearby_skip_object(walk, member);
    }
    return NULL;
}
