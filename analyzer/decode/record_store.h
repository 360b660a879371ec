/* Records that are kept as text, compressed, until all input is read. Each thread has a store of
 * its own. It holds blocks, and in each the records are of one file and in its order. */
#ifndef ROLLAUDIT_DECODE_RECORD_STORE_H
#define ROLLAUDIT_DECODE_RECORD_STORE_H

#include "base/buffer.h"
#include "decode/extract.h"

struct stored_head {
    uint32_t line, column;
    symbol cluster;
    struct record_subject subject;
    uint64_t incidental_to; /* the pod's key, if nothing needs it should that be a Job's; else 0 */
    uint64_t job_pod;       /* the key of the Job's pod that it is about; else 0 */
    bool may_show_labels;   /* of that pod */
    size_t members_length, text_length;
};

struct stored_record {
    struct stored_head head;
    struct span members; /* what else an extract says of it, each with a comma before it */
    struct span text;
};

struct record_block {
    symbol file;
    const struct capture *capture;
    uint32_t line, column; /* of its first record */
    struct span packed;
    size_t size;
};

typedef LIST(struct record_block) record_blocks;

/* A zeroed one is empty. */
struct record_store {
    record_blocks blocks; /* on the heap; their bytes are in the arena that was given */
    struct record_block open;
    struct buffer bytes, packed;
    struct stored_head last;
    void *compressor;
};

/* Takes the place and the cluster from `record`. */
void record_store_add(struct record_store *store, struct arena *arena, const struct record *record,
                      struct stored_record stored);

/* Moves the blocks to the end of `all`, which grows in `arena`, and frees the store. */
void record_store_finish(struct record_store *store, struct arena *arena, record_blocks *all);

struct block_reader {
    struct stored_record record; /* valid until the next one is read */
    char *bytes;
    struct span rest;
};

struct block_reader block_open(const struct record_block *block);

/* False at the end, where it frees the reader. */
bool block_next(struct block_reader *reader);

#endif
