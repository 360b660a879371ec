/* Offers pieces to the sink. What it does not know is tried as a list or an envelope. */
#ifndef ROLLAUDIT_INPUT_DELIVERY_H
#define ROLLAUDIT_INPUT_DELIVERY_H

#include "chunk.h"

/* How the API server begins each record, up to the version. */
#define AUDIT_RECORD_START "{\"kind\":\"Event\",\"apiVersion\":\"audit.k8s.io/"

/* Of the pieces of one chunk. */
struct delivery {
    struct worker *worker;
    struct input_file *file;
    uint64_t records, other_records;
    uint64_t accounted;       /* records, others and problems */
    bool is_in_compressed;    /* within an envelope that had to be inflated */
    const struct piece *yaml; /* that is being delivered */
    bool is_yaml_ascii;
    bool expects_envelope; /* the last piece was one */
};

void deliver_pieces(struct worker *worker, struct input_file *file, const struct piece *pieces,
                    size_t count);

/* `depth` counts the envelopes that were taken off already. */
void deliver_json(struct delivery *delivery, const struct record *record, unsigned depth);
void deliver_yaml(struct delivery *delivery, const struct piece *piece, struct record record);

/* Gives the record to the sink, and counts it if it is taken. */
enum uptake delivery_offer(struct delivery *delivery, const struct record *record);

/* Counts a list as Kubernetes data, even if it is empty. */
void delivery_count_list(struct delivery *delivery);
void delivery_note(struct delivery *delivery, enum trouble trouble, uint32_t line,
                   const char *message);

#endif
