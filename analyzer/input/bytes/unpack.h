/* Takes off compression, archives and encodings, each known by its first bytes, until text is
 * left. A new packing is one file, and one line in unpack.c. */
#ifndef ROLLAUDIT_INPUT_BYTES_UNPACK_H
#define ROLLAUDIT_INPUT_BYTES_UNPACK_H

#include "../reading.h"
#include "stream.h"

#define ARCHIVE_DEPTH_LIMIT 4
#define LAYER_LIMIT 16

/* Up to here, a file may expand by any ratio. */
#define EXPANSION_ALLOWANCE ((uint64_t)1 << 30)

/* Up to this size a file reaches its limit within 2 GiB, which is soon unpacked. */
#define SMALL_ORIGIN (2 * EXPANSION_ALLOWANCE / EXPANSION_RATIO)

/* How far one origin has expanded; expansion.c keeps it. */
struct expansion {
    uint64_t by_layer[LAYER_LIMIT]; /* by all the streams at each depth */
    uint64_t greatest;
    uint64_t calm_expanded, calm_packed; /* up to where nothing looked like a bomb */
    bool is_too_far, is_trial, has_had_trial;
};

/* One file on disk or one pipe, with all that comes out of it. */
struct packed_file {
    struct input_file *file;
    uint64_t bytes_read;
    struct span pipe_head; /* the first bytes of a packed pipe */
    size_t bytes_ahead;    /* of those, the ones that are not yet unpacked */
    bool is_stopped;       /* a limit was passed */
    struct expansion expansion;
};

struct unpacking {
    struct worker *worker;
    struct packed_file *origin;
    struct input_file *file;
    unsigned layers, archives; /* around the stream */
};

struct packing {
    bool (*matches)(struct span first_bytes);
    /* Calls unpack() on what is inside. `at` counts this layer already. */
    void (*open)(struct unpacking at, struct stream *packed);
};

extern const struct packing packing_gzip, packing_zstd, packing_compressed, packing_archive,
    packing_utf16;

/* Opens a file of `to_read`, and reads all that it holds. */
void read_file(struct worker *worker, struct input_file *file);

/* Reads the file from disk into `at.origin`. */
void read_origin(struct unpacking at);

/* Reads what `stream` holds. Then it notes the stream's fault, if any, and clears it. */
void unpack(struct unpacking at, struct stream *stream);

/* The same for an origin that cannot be opened again. */
void unpack_pipe(struct unpacking at, struct stream *pipe);

bool is_packed(struct span first_bytes);

/* Counts bytes that a layer gave, and returns their number; 0 once past the limit on expansion. */
size_t unpack_count(struct unpacking at, size_t bytes);

/* Stops the reading of the origin, and so refuses the run. */
void unpack_stop(struct unpacking at, const char *limit);

#endif
