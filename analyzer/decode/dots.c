#include "dots.h"

#include "base/span.h"

static struct span prefix_of(struct span key)
{
    struct span rest = key, prefix = take_until(&rest, '/');
    return rest.length ? prefix : (struct span){0};
}

/* An API server annotates every record, so only one that was stripped needs a search. */
bool has_lost_dots(struct scanner *scanner, struct span annotations)
{
    struct scan_walk first = scan_members(scanner, annotations);
    if (!scan_next(&first))
        return span_contains(scanner->root, "_io/");
    struct span prefix = prefix_of(first.key);
    return prefix.length && memchr(prefix.data, '_', prefix.length);
}

/* The key is taken as it is spelt, since a shipper may also have escaped its slash. */
static void restore_within(struct scanner *scanner, struct span value, char *copy)
{
    SCAN_ITEMS (item, scanner, value)
        restore_within(scanner, item.value, copy);
    const char *after_previous = value.data;
    SCAN_MEMBERS (member, scanner, value) {
        struct span key = {after_previous, (size_t)(member.value.data - after_previous)};
        struct span prefix = prefix_of(key);
        for (size_t i = 0; i < prefix.length; i++)
            if (prefix.data[i] == '_')
                copy[prefix.data + i - scanner->root.data] = '.';
        restore_within(scanner, member.value, copy);
        after_previous = span_end(member.value);
    }
}

void restore_dots(struct scanner *scanner, struct arena *arena)
{
    struct span text = scanner->root;
    char *copy = arena_copy(arena, text.data, text.length);
    restore_within(scanner, text, copy);
    struct scan_fault fault;
    (void)scan_load(scanner, (struct span){copy, text.length}, &fault); /* as sound as it was */
}
