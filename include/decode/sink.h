/* The decoders as a sink, for records that come from elsewhere than input_read(). */
#ifndef ROLLAUDIT_DECODE_SINK_H
#define ROLLAUDIT_DECODE_SINK_H

#include "decode/evidence.h"

struct evidence_sink;

struct evidence_sink *evidence_sink_new(struct run *run);

/* Call it before the first record, to get the evidence's `for_extract`. */
void evidence_sink_keep_for_extract(struct evidence_sink *sink);

/* A record_sink's `take`, whose context is the evidence_sink. */
enum uptake evidence_sink_take(void *context, unsigned worker, const struct record *record,
                               struct error *error);

/* Sets all of the evidence but its `inputs`, and frees the sink. */
void evidence_sink_finish(struct evidence_sink *sink, struct evidence *evidence);

#endif
