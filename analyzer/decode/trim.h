/* Copies of the loaded record without what no decoder reads, for keeping as text. Each is compact
 * JSON, is added to `out`, and holds no data of a ConfigMap or a Secret. */
#ifndef ROLLAUDIT_DECODE_TRIM_H
#define ROLLAUDIT_DECODE_TRIM_H

#include "decoder.h"

enum bodies_kept {
    KEEP_BOTH,
    KEEP_REQUEST,
    KEEP_ANSWER,
    KEEP_READINESS, /* of the request, which patches a pod's status */
};

/* `kind` is what it writes to. */
void trim_audit_record(struct decoder *decoder, enum kind kind, enum bodies_kept kept,
                       struct buffer *out);

/* For an object that needs no tree. */
void trim_object(struct decoder *decoder, struct buffer *out);

#endif
