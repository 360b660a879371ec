/* Extracts: the records that matter, cut down, with their sources and with what was counted of the
 * rest. docs/extract.md has the format. Reading one needs no call, since any input may be one. */
#ifndef ROLLAUDIT_DECODE_EXTRACT_H
#define ROLLAUDIT_DECODE_EXTRACT_H

#include "decode/evidence.h"

#include <stdio.h>

/* What a record is about. */
struct record_subject {
    symbol namespace; /* a Namespace is in itself, and an Event with its object */
    symbol name;      /* for an Event about a pod, the pod's; NULL where there is none */
    moment at;        /* of a write or an Event; else unknown */
    enum kind kind;
    bool is_logged, is_job_pod, is_event_of_pod;
};

struct extract_scope {
    moment until; /* where the log is made to end, or MOMENT_NEVER */
    bool (*keeps)(const void *context, const struct record_subject *subject);
    const void *context;
    log_loss_list losses; /* in a fixed order */
};

/* The evidence must have been read with `will_extract`. Errors show on the stream. */
void extract_write(const struct evidence *evidence, const struct extract_scope *scope, FILE *out);

#endif
