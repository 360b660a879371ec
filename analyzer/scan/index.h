/* Checks JSON and indexes it. Each path compiles this for itself, as masks.h describes.
 *
 * Nearly all of the grammar says which token may follow which, and "the token after each of these"
 * is one addition whose carries run through the bytes in between. That is done for several blocks
 * at once. Only brackets, scalars and rare bytes are visited one by one. The text is taken in
 * strips that fit the cache, and each job is a loop of its own over the strip. */
#ifndef ROLLAUDIT_SCAN_INDEX_H
#define ROLLAUDIT_SCAN_INDEX_H

#include "masks.h"
#include "scan/lexeme.h"

enum { STRIP_BLOCKS = 64, STRIP_BYTES = STRIP_BLOCKS * SCAN_BLOCK };

/* One mask for each block of a strip. */
typedef uint64_t strip_masks[STRIP_BLOCKS];

/* Bytes that need a look of their own, and a bit for each block that has any. */
struct visits {
    strip_masks bytes;
    uint64_t blocks;
};

struct strip {
    size_t offset, block_count;
    strip_masks sign, paired, leading, odd;

    /* A token that is `bound` must stand in an object if it is a colon, and else in an array. */
    strip_masks faults, bound, colons;
    struct visits brackets, scalars, odd_escapes, odd_bytes;

    /* Where the container is of another type than at the block's start. */
    uint64_t flipped[STRIP_BLOCKS + 1];
};

/* What one strip hands to the next. */
struct progress {
    unsigned escape, in_string, in_scalar, in_object;
    unsigned before_value, before_entry, before_colon;
    uint32_t depth, containers;
    uint32_t *stack; /* a container's place in `ends`, doubled, plus 1 for an object */
};

/* The first byte of each token, and what else the index needs. */
struct tokens {
    lanes all, string, scalar, opener, closer, colon, comma;
    lanes quotes, backslashes, spaces, odd_escapes, odd_bytes;
};

KERNEL void store_planes(struct strip *strip, size_t i, struct planes planes, uint64_t past_text)
{
    strip->sign[i] = planes.sign | past_text;
    strip->paired[i] = planes.paired;
    strip->leading[i] = planes.leading & ~past_text;
    strip->odd[i] = planes.odd | past_text;
}

KERNEL void classify_strip(struct span text, struct strip *strip)
{
    size_t length = LESSER(text.length - strip->offset, STRIP_BYTES), i = 0;
    for (; i < length / SCAN_BLOCK; i++)
        store_planes(strip, i, classify(text.data + strip->offset + i * SCAN_BLOCK), 0);
    if (length % SCAN_BLOCK) {
        char spare[SCAN_BLOCK];
        const char *last = block_at(text, strip->offset + i * SCAN_BLOCK, spare);
        store_planes(strip, i++, classify(last), ~low_bits(length % SCAN_BLOCK));
    }
    for (; i % LANES; i++)
        store_planes(strip, i, (struct planes){0}, UINT64_MAX);
    strip->block_count = i;
}

/* Returns the bytes outside strings. */
KERNEL lanes find_strings(struct progress *progress, const struct strip *strip, size_t i,
                          struct tokens *tokens)
{
    lanes sign = load_lanes(&strip->sign[i]), paired = load_lanes(&strip->paired[i]) & ~sign;
    lanes quotes = paired & load_lanes(&strip->leading[i]), backslashes = paired ^ quotes;
    lanes carry =
        carries_in(lane_tops(ESCAPING(backslashes)), empty_lanes(~backslashes), &progress->escape);
    lanes escaped = ESCAPED(backslashes, carry);
    lanes in_string = tokens->quotes = quotes & ~escaped;
    PREFIX_XOR(in_string);
    in_string = follow_state(in_string, &progress->in_string);
    tokens->string = tokens->quotes & in_string;
    tokens->backslashes = backslashes;
    tokens->odd_escapes = escaped & ~paired & in_string;
    tokens->odd_bytes = load_lanes(&strip->odd[i]) & ~sign & in_string;
    return ~(in_string | tokens->quotes);
}

KERNEL void find_tokens(struct progress *progress, const struct strip *strip, size_t i,
                        struct tokens *tokens)
{
    lanes outside = find_strings(progress, strip, i, tokens);
    lanes paired = load_lanes(&strip->paired[i]), leading = load_lanes(&strip->leading[i]);
    lanes signs = load_lanes(&strip->sign[i]) & outside, others = outside ^ signs;
    lanes brackets = signs & paired, separators = signs & ~(paired | load_lanes(&strip->odd[i]));
    tokens->opener = brackets & leading;
    tokens->closer = brackets ^ tokens->opener;
    tokens->colon = separators & leading;
    tokens->comma = separators ^ tokens->colon;
    tokens->spaces = others & leading & ~paired;
    lanes in_scalar = others ^ tokens->spaces;
    lanes goes_on = carries_in(lane_tops(in_scalar), 0, &progress->in_scalar);
    tokens->scalar = in_scalar & ~(in_scalar << 1 | goes_on);
    tokens->all = brackets | separators | tokens->string | tokens->scalar;
}

KERNEL lanes tokens_after(lanes these, lanes all, unsigned *carry)
{
    lanes sum = (these << 1) + ~all;
    unsigned overflows = lane_tops(these | (~all & ~sum));
    return (sum + carries_in(overflows, empty_lanes(all), carry)) & all;
}

/* An entry is a member or an item. A string that begins one is a key if a colon follows. */
KERNEL void check_order(struct progress *progress, const struct tokens *tokens, struct strip *strip,
                        size_t i)
{
    lanes all = tokens->all, values = tokens->string | tokens->scalar | tokens->opener;
    lanes due = tokens_after(tokens->comma | tokens->colon, all, &progress->before_value);
    lanes entries = tokens_after(tokens->comma | tokens->opener, all, &progress->before_entry) &
                    ~tokens->closer;
    lanes after_names = tokens_after(entries & tokens->string, all, &progress->before_colon);
    store_lanes(&strip->faults[i], (values ^ (due | entries)) | (tokens->colon & ~after_names));
    store_lanes(&strip->bound[i], (entries & ~tokens->string) | after_names);
    store_lanes(&strip->colons[i], tokens->colon);
}

KERNEL void plan_visits(struct visits *visits, size_t i, lanes bytes)
{
    store_lanes(&visits->bytes[i], bytes);
    visits->blocks |= filled_lanes(bytes) << i;
}

/* With the shortcut "{}", which is half of all brackets, is left out of the matching. */
KERNEL void index_tokens(struct scanner *scanner, bool takes_shortcut, struct progress *progress,
                         struct strip *strip)
{
    size_t first = strip->offset / SCAN_BLOCK;
    uint64_t *marks = scanner->marks + first, *quotes = scanner->quotes + first;
    uint64_t *openers = scanner->openers + first;
    lanes spaces = {0};
    strip->brackets.blocks = strip->scalars.blocks = 0;
    strip->odd_escapes.blocks = strip->odd_bytes.blocks = 0;
    for (size_t i = 0; i < strip->block_count; i += LANES) {
        struct tokens tokens;
        find_tokens(progress, strip, i, &tokens);
        store_lanes(&marks[i], tokens.all | tokens.quotes | tokens.backslashes);
        store_lanes(&quotes[i], tokens.quotes);
        plan_visits(&strip->scalars, i, tokens.scalar);
        if (RARELY(filled_lanes(tokens.odd_escapes | tokens.odd_bytes))) {
            plan_visits(&strip->odd_escapes, i, tokens.odd_escapes);
            plan_visits(&strip->odd_bytes, i, tokens.odd_bytes);
        }
        spaces |= tokens.spaces;

        lanes curly = load_lanes(&strip->odd[i]) & (takes_shortcut ? UINT64_MAX : 0);
        lanes empty = tokens.opener & curly & (tokens.closer & curly) >> 1;
        store_lanes(&openers[i], tokens.opener ^ empty);
        plan_visits(&strip->brackets, i, (tokens.opener | tokens.closer) ^ empty ^ empty << 1);
        store_lanes(&strip->flipped[i + 1], (lanes){0});
        check_order(progress, &tokens, strip, i);
    }
    scanner->has_space |= filled_lanes(spaces) != 0;
}

/* Each check below returns the offset in the strip of its first fault, or SCAN_SOUND. */

KERNEL size_t match_brackets(struct scanner *scanner, uint32_t depth_limit,
                             struct progress *progress, struct strip *strip)
{
    if (RARELY(progress->containers + STRIP_BYTES >= scanner->end_capacity))
        scan_reserve_ends(scanner, progress->containers + STRIP_BYTES);
    const char *text = scanner->text + strip->offset;
    uint32_t *ends = scanner->ends, *stack = progress->stack, base = (uint32_t)strip->offset;
    uint32_t depth = progress->depth, containers = progress->containers, inner = stack[depth];
    for (uint64_t blocks = strip->brackets.blocks; blocks; blocks &= blocks - 1) {
        unsigned i = lowest_bit(blocks);
        scanner->openers_before[base / SCAN_BLOCK + i] = containers;
        for (uint64_t mask = strip->brackets.bytes[i]; mask; mask &= mask - 1) {
            uint32_t offset = i * SCAN_BLOCK + lowest_bit(mask), before = inner;
            uint32_t byte = (unsigned char)text[offset], is_curly = byte >> 5 & 1;
            if (byte & 2) { /* { or [ */
                if (RARELY(depth == depth_limit))
                    return offset;
                inner = stack[++depth] = ++containers << 1 | is_curly;
            } else {
                if (RARELY(!depth || (inner & 1) != is_curly))
                    return offset;
                ends[inner >> 1] = base + offset;
                inner = stack[--depth];
            }
            offset++; /* the bracket itself is judged by what went before it */
            if ((inner ^ before) & 1)
                strip->flipped[offset / SCAN_BLOCK] ^= UINT64_MAX << offset % SCAN_BLOCK;
        }
    }
    progress->depth = depth;
    progress->containers = containers;
    return SCAN_SOUND;
}

KERNEL size_t check_containers(struct progress *progress, struct strip *strip)
{
    for (size_t i = 0; i < strip->block_count; i += LANES) {
        lanes in_object = follow_state(load_lanes(&strip->flipped[i]), &progress->in_object);
        lanes misplaced =
            load_lanes(&strip->bound[i]) & (load_lanes(&strip->colons[i]) ^ in_object);
        lanes faults = load_lanes(&strip->faults[i]) | misplaced;
        if (RARELY(filled_lanes(faults))) {
            store_lanes(&strip->faults[i], faults);
            i += lowest_bit(filled_lanes(faults));
            return i * SCAN_BLOCK + lowest_bit(strip->faults[i]);
        }
    }
    strip->flipped[0] = strip->flipped[strip->block_count];
    return SCAN_SOUND;
}

KERNEL size_t visit(struct span text, size_t base, const struct visits *visits,
                    bool (*is_sound)(struct span text, size_t offset))
{
    for (uint64_t blocks = visits->blocks; blocks; blocks &= blocks - 1) {
        size_t i = lowest_bit(blocks);
        for (uint64_t mask = visits->bytes[i]; mask; mask &= mask - 1)
            if (RARELY(!is_sound(text, base + i * SCAN_BLOCK + lowest_bit(mask))))
                return i * SCAN_BLOCK + lowest_bit(mask);
    }
    return SCAN_SOUND;
}

KERNEL size_t check_lexemes(struct span text, const struct strip *strip)
{
    size_t scalar = visit(text, strip->offset, &strip->scalars, scalar_is_sound);
    size_t escape = visit(text, strip->offset, &strip->odd_escapes, escape_is_sound);
    size_t byte = visit(text, strip->offset, &strip->odd_bytes, string_byte_is_sound);
    return LESSER(scalar, LESSER(escape, byte));
}

PATH_TARGET static size_t index_text(struct scanner *scanner, struct span text, bool takes_shortcut)
{
    uint32_t stack[SCAN_DEPTH_LIMIT + 1];
    struct progress progress = {.before_value = 1, .stack = stack};
    struct strip strip;
    stack[0] = 0;
    strip.flipped[0] = 0;
    for (strip.offset = 0; strip.offset < text.length; strip.offset += STRIP_BYTES) {
        classify_strip(text, &strip);
        index_tokens(scanner, takes_shortcut, &progress, &strip);
        size_t bracket =
            match_brackets(scanner, SCAN_DEPTH_LIMIT - takes_shortcut, &progress, &strip);
        size_t lexeme = check_lexemes(text, &strip);
        size_t token = check_containers(&progress, &strip);
        size_t first = LESSER(bracket, LESSER(token, lexeme));
        if (RARELY(first != SCAN_SOUND))
            return strip.offset + first;
    }
    return progress.depth || progress.in_string ? text.length : SCAN_SOUND;
}

#endif
