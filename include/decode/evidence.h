/* Records to observations: the first pass over all input, and all that is kept of it. */
#ifndef ROLLAUDIT_DECODE_EVIDENCE_H
#define ROLLAUDIT_DECODE_EVIDENCE_H

#include "decode/observation.h"

enum audit_level { LEVEL_METADATA, LEVEL_REQUEST, LEVEL_RESPONSE, LEVEL_COUNT };

/* A time in which a cluster's log is never silent for more than LOG_SILENCE. Records of every
 * resource and verb count. */
struct log_stretch {
    symbol cluster;
    moment first, last;
    bool has_heartbeat; /* it holds lease renewals, so a silence after it is no quiet spell */
};

#define LOG_SILENCE (10 * SECOND)

/* What the whole of a log showed to be missing, in an extract that lacks the records which showed
 * it. With no times, records are lost outside the gaps too. */
struct log_loss {
    symbol cluster;
    moment from, until;
};

typedef LIST(struct log_loss) log_loss_list;

/* A file that holds audit records, of one cluster, with the times of its first and last. */
struct log_file {
    symbol file, cluster;
    moment first, last;
    bool is_cut; /* it is among the inputs' `cuts` */
};

struct kind_total {
    symbol kind_name;
    uint64_t count;
};

struct evidence {
    struct inputs inputs;

    /* Of objects that a cluster stored, in no fixed order, and with repeats where the input has
     * them. From logs: the writes that wanted_writes.h picks; Events only about what the timeline
     * follows, and not the routine Pulling, Pulled and Created; no 404 or 409 of the control
     * plane's. Of the pods of Jobs, only what job_pods.h says. From dumps: objects of every kind.
     */
    observation_list observations;

    /* Objects that no cluster stored, in order of file and line. */
    object_list manifests;

    LIST(struct log_stretch) stretches; /* by cluster, then time */
    LIST(struct log_file) log_files;    /* by file, then cluster */
    log_loss_list losses;               /* in no fixed order */
    LIST(struct kind_total) objects;    /* distinct objects, by the kind's name */
    uint64_t audit_records;             /* distinct audit IDs */
    bool audit_records_estimated;       /* past a million */
    uint64_t truncated_records;         /* that the API server marked as having lost their bodies */

    const struct extract_material *for_extract; /* NULL unless the request says `will_extract` */
};

/* Fails as input_read() does. */
bool evidence_read(struct run *run, const struct input_request *request, struct evidence *evidence,
                   struct error *error);

#endif
