/* Extracts: the records that matter, cut down, with their sources and with what was counted of the
 * rest. docs/extract.md has the format. Reading one needs no call, since any input may be one. */
#ifndef ROLLAUDIT_DECODE_EXTRACT_H
#define ROLLAUDIT_DECODE_EXTRACT_H

#include "decode/evidence.h"

#include <stdio.h>

/* What a record is about. */
struct record_subject {
    symbol namespace; /* a Namespace is in itself, and an Event with its object */
    symbol name;      /* NULL where it has none, and for a Job's pod */
    moment at;        /* of a write or an Event; else unknown */
    enum kind kind;
    bool is_logged;
};

enum extract_choice {
    EXTRACT_LEAVE_OUT,
    EXTRACT_KEEP,
    EXTRACT_KEEP_AS_CONTEXT, /* from before the time for which the extract is whole */
};

struct extract_scope {
    moment from, until; /* of the log that is kept; MOMENT_UNKNOWN and MOMENT_NEVER for all of it */
    enum extract_choice (*choose)(const void *context, const struct record_subject *subject);
    const void *context;
};

/* The evidence must have been read with `will_extract`. Errors show on the stream. Returns the
 * number of records. */
uint64_t extract_write(const struct evidence *evidence, const struct extract_scope *scope,
                       FILE *out);

#endif
