/* Bytes to records. Walks folders, inflates, opens archives, settles encodings, frames JSON and
 * YAML, splits lists into items and takes off envelopes. Content decides; a name never does.
 * What the records mean is the sink's business. */
#ifndef ROLLAUDIT_INPUT_INPUT_H
#define ROLLAUDIT_INPUT_INPUT_H

#include "base/error.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/run.h"
#include "base/source.h"
#include "doc/node.h"
#include "input/unexamined.h"

/* What was saved together: one collector's output, as a folder or an archive, or else one file.
 * Its fields are final once input_read() returns. */
struct capture {
    symbol name;
    symbol cluster;  /* where the collector names it */
    moment taken_at; /* where the collector says; never a file's time */
    bool is_whole;   /* the collector leaves out no object of a kind in a namespace */
    bool is_renamed; /* its one file, from an extract, has a namesake and so goes by `name` */
};

enum watch_change { WATCH_NONE, WATCH_STORED, WATCH_DELETED };

/* One object or audit record. `json` and `tree` are valid only during the call to the sink. */
struct record {
    /* Either JSON text that has not been checked... */
    struct span json;
    /* ...or a YAML document or list item, with its positions. */
    const struct node *tree;

    struct source source; /* where it begins */
    bool in_place;        /* `json` stands in the file as it is, so positions within it hold */
    const struct capture *capture;
    symbol cluster;                     /* where an envelope names it */
    symbol kind_hint, api_version_hint; /* from a typed list, for items that lack their own */
    symbol template_file;               /* from Helm's "# Source:" comment */
    enum watch_change watch;

    bool is_extracted; /* an extract holds it, and has counted it already */
    bool is_summary;   /* it is a line about the records that were left out */

    /* It was cut down as one of a Job's pod: "NAMESPACE/NAME", or empty if those are not plain. */
    struct span job_pod;
};

enum uptake {
    UPTAKE_TAKEN,   /* a Kubernetes object or an audit record */
    UPTAKE_FOREIGN, /* sound, but neither: perhaps a list or an envelope */
    UPTAKE_DAMAGED, /* not sound; the error says why */
};

/* `take` is called from several threads at once, in no fixed order; `worker` is below run->jobs
 * and names the thread. A record's line must be final when it is handed over. */
struct record_sink {
    enum uptake (*take)(void *context, unsigned worker, const struct record *record,
                        struct error *error);
    void *context;
};

/* The file of sources in standard input. */
#define STANDARD_INPUT_NAME "<stdin>"

struct input_request {
    const char *const *paths; /* files, folders, archives, or "-" */
    size_t path_count;
    struct span standard_input; /* if it has data, "-" reads these bytes instead */
    bool will_render;           /* so a chart or a kustomization is data enough */
    bool will_extract;          /* so the sink keeps what an extract needs */
    bool may_be_empty;

    /* Optional, and called from any thread. `total` is 0 when it is not known. */
    bool (*is_ignored)(void *context, const char *path);
    void (*progress)(void *context, uint64_t done_bytes, uint64_t total_bytes);
    void *context;
};

/* Damage of one kind in one file: the first place, and how often. */
struct problem {
    struct source source;
    const char *message;
    uint64_t count;
};

struct skipped {
    symbol path;
    const char *reason;
    bool is_named; /* worth naming to the user, as a chart's templates are; else only counted */
};

/* A file that held data. An extract is one, and so is each file that it was made from. */
struct source_file {
    symbol path;
    symbol recorded_as; /* what its records called it; see `is_renamed` */
    const struct capture *capture;
    uint64_t bytes, other_records;
    bool is_extract;
};

/* Sorted, so that it does not depend on threads or on the order of the paths. */
struct inputs {
    uint64_t files;         /* that held Kubernetes data */
    uint64_t bytes;         /* after inflating */
    uint64_t other_records; /* sound lines and documents among that data that are something else */
    LIST(struct source_file) sources;
    LIST(const struct capture *) captures;
    LIST(struct problem) problems;
    LIST(struct source) cuts; /* of those, where a file's rest is missing; line 0 for all of it */
    LIST(struct skipped) skipped;
    unexamined_list unexamined; /* an analysis adds releases, and takes out what it renders */
};

/* False where the job cannot be done: a missing path, a limit passed, a file given by name that
 * cannot serve, or no Kubernetes data at all. Damage among sound data is a problem instead. */
bool input_read(struct run *run, const struct input_request *request,
                const struct record_sink *sink, struct inputs *inputs, struct error *error);

#endif
