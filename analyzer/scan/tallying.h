/* The counts of scan_tally(), block by block. */
#ifndef ROLLAUDIT_SCAN_TALLYING_H
#define ROLLAUDIT_SCAN_TALLYING_H

#include "masks.h"

PATH_TARGET static struct scan_tally tally_text(struct span text, const char *mark)
{
    struct scan_tally tally = {0};
    const char first = mark[0], second = mark[1], third = mark[2];
    uint64_t firsts_before = 0, pairs_before = 0;
    for (size_t offset = 0; offset < text.length; offset += SCAN_BLOCK) {
        /* The last block overlaps the one before it, which is quicker than to pad it. */
        size_t overlap = offset + SCAN_BLOCK > text.length ? offset + SCAN_BLOCK - text.length : 0;
        const char *block = text.data + offset - overlap;
        uint64_t openers = find_byte(block, '{') >> overlap;
        uint64_t firsts = find_byte(block, first) >> overlap;
        uint64_t pairs = (firsts << 1 | firsts_before >> 63) & find_byte(block, second) >> overlap;
        tally.marks +=
            count_bits((pairs << 1 | pairs_before >> 63) & find_byte(block, third) >> overlap);
        tally.open_braces += count_bits(openers);
        tally.open_braces -= count_bits(find_byte(block, '}') >> overlap);
        size_t last = offset + 63 - (size_t)__builtin_clzll(openers | 1);
        tally.last_opener = openers ? last : tally.last_opener;
        firsts_before = firsts;
        pairs_before = pairs;
    }
    return tally;
}

#endif
