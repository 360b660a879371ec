/* The two things that a record can be. Both work on the record that the decoder has loaded. */
#ifndef ROLLAUDIT_DECODE_RECORDS_H
#define ROLLAUDIT_DECODE_RECORDS_H

#include "body.h"

/* Loads a record, and has it taken as whichever it is. */
enum uptake decoder_take(struct decoder *decoder, const struct record *record, struct error *error);

enum uptake take_audit_record(struct decoder *decoder, struct error *error);
enum uptake take_object(struct decoder *decoder, struct error *error);

struct object_type {
    enum kind kind;
    symbol name, api_version;
};

/* False if the body is no Kubernetes object. */
bool object_type_of(struct decoder *decoder, const struct body_parts *body, bool is_stored,
                    struct object_type *type);

/* The record as a tree that lives as long as the run, without what must not or need not be kept. */
const struct node *object_tree(struct decoder *decoder, enum kind kind, bool is_stored);

/* The latest time in the body that had passed when it was saved. */
moment newest_moment(struct decoder *decoder, const struct body_parts *body);

#endif
