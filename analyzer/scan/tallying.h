/* The counts of scan_tally(), block by block. */
#ifndef ROLLAUDIT_SCAN_TALLYING_H
#define ROLLAUDIT_SCAN_TALLYING_H

#include "masks.h"

/* Counts the braces in the block's bytes that `counted` has, and the marks that end there. */
KERNEL void tally_block(struct scan_tally *tally, const char *block, uint64_t counted,
                        const char *mark)
{
    tally->open_braces += count_bits(find_byte(block, '{') & counted);
    tally->open_braces -= count_bits(find_byte(block, '}') & counted);
    tally->marks += count_bits(find_byte(block - 2, mark[0]) & find_byte(block - 1, mark[1]) &
                               find_byte(block, mark[2]) & counted);
}

KERNEL size_t find_last_opener(struct span text)
{
    for (size_t end = text.length; end;) {
        size_t start = end - LESSER(end, SCAN_BLOCK);
        uint64_t openers = find_byte(text.data + start, '{');
        if (openers)
            return start + 63 - (size_t)__builtin_clzll(openers);
        end = start;
    }
    return 0;
}

PATH_TARGET static struct scan_tally tally_text(struct span text, const char *mark)
{
    const char bytes[] = {mark[0], mark[1], mark[2]};
    struct scan_tally tally = {.last_opener = find_last_opener(text)};
    size_t offset = 0;
    for (; offset < 2; offset++)
        tally.open_braces += (text.data[offset] == '{') - (text.data[offset] == '}');
    for (; offset + SCAN_BLOCK < text.length; offset += SCAN_BLOCK)
        tally_block(&tally, text.data + offset, UINT64_MAX, bytes);

    /* The last block overlaps the one before it, which is quicker than to pad it. */
    tally_block(&tally, text.data + text.length - SCAN_BLOCK,
                ~low_bits(offset + SCAN_BLOCK - text.length), bytes);
    return tally;
}

#endif
