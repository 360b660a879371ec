/* How the work is shared. A thread that reads a file hands its chunks to the others, and delivers
 * one itself only when enough are waiting. So inflating never stalls, and memory stays bounded. */
#ifndef ROLLAUDIT_INPUT_CHUNK_H
#define ROLLAUDIT_INPUT_CHUNK_H

#include "reading.h"

/* Small enough to be scanned while it is still in the processor's cache. */
#define CHUNK_SIZE ((size_t)256 << 10)

enum piece_form {
    PIECE_LINE, /* taken for one JSON value because it is one line; it may prove to be several */
    PIECE_JSON,
    PIECE_SHELL,     /* the JSON around a list whose items were cut out */
    PIECE_YAML,      /* a document, or items of a list with their dashes */
    PIECE_EXTRACTED, /* a line of an extract */
};

/* What a list or a comment says about the objects under it. */
struct hints {
    symbol kind, api_version, template_file;
    const struct extracted_file *from;
};

struct piece {
    struct span text;
    uint32_t line, column; /* the column is 0 if the text was put together from parts */
    enum piece_form form;
    struct hints hints;
};

struct chunk {
    struct input_file *file;
    char *bytes;
    size_t capacity;
    LIST(struct piece) pieces; /* in `bytes` or `copies` */
    struct arena copies;
    struct chunk *next;
};

/* An empty chunk with room for at least `capacity` bytes. */
struct chunk *chunk_take(struct reading *reading, struct input_file *file, size_t capacity);

/* Has the pieces delivered, now or by another thread. The chunk is no longer the caller's. */
void chunk_submit(struct worker *worker, struct chunk *chunk);

/* Reads files and delivers chunks until none are left. */
void work_until_done(struct worker *worker);

void chunks_free(struct reading *reading);

#endif
