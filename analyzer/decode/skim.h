/* Most of a log is reads, leases and the like, which the first few hundred bytes of a record give
 * away. Such a record is counted and dated without being parsed. Only its framing is checked: that
 * it is whole, and that no other record is glued to it.
 *
 * This knows only the spelling of the API server itself. Whatever differs goes the usual way, to
 * the same result. */
#ifndef ROLLAUDIT_DECODE_SKIM_H
#define ROLLAUDIT_DECODE_SKIM_H

#include "decoder.h"

/* True if nothing is left to do. Otherwise `text` may have become a copy, in the decoder's scratch,
 * that lacks a body which no decoder reads. */
bool skim_audit_record(struct decoder *decoder, struct span *text);

#endif
