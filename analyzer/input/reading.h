/* The state of one input_read(), which all of this folder shares.
 *
 * One thread reads a file from start to end: it takes off compression and archives (bytes/), and
 * cuts the text into pieces (text/). Pieces travel in chunks to any thread, which offers them to
 * the sink and opens those that turn out to be envelopes (envelope/). A plain log is read by all
 * threads at once (text/shared_lines.h). What goes wrong is noted on
 * the file, and judged only at the end, so that the outcome does not depend on the threads. */
#ifndef ROLLAUDIT_INPUT_READING_H
#define ROLLAUDIT_INPUT_READING_H

#include "base/table.h"
#include "input/input.h"
#include "scan/scan.h"

#include <pthread.h>

#define RECORD_SIZE_LIMIT ((size_t)128 << 20)
#define EXPANSION_RATIO 200
#define WRAPPING_LIMIT 8

/* For all the YAML of a reading: what aliases expand to beyond the ratio of their documents. */
#define ALIAS_EXCESS_LIMIT ((uint64_t)256 << 20)

#define NOT_KUBERNETES "not Kubernetes data"

/* A file has one problem of each kind at most. */
enum trouble {
    TROUBLE_BYTES,   /* reading or unpacking failed */
    TROUBLE_SYNTAX,  /* not JSON, or not YAML */
    TROUBLE_CUT,     /* ends too early */
    TROUBLE_CONTENT, /* sound, but not usable */
    TROUBLE_STRAY_TEXT,
    TROUBLE_TEMPLATE,
    TROUBLE_LIMIT, /* ends the run */
};

struct file_problem {
    enum trouble trouble;
    struct problem problem;
};

/* A path that the user gave. */
struct root {
    const char *path;
    bool is_served; /* it led to data or damage, or the user has it ignored */
};

/* A file on disk, standard input, or a member of an archive. */
struct input_file {
    symbol path;
    struct root *root;
    bool is_named, is_pipe;
    enum source_form form;

    /* Only for the thread that reads it. */
    size_t member_offset; /* where in `path` a member's own name begins */
    const struct capture *capture;
    const char *skip_reason;
    bool is_skip_named;
    bool is_archive, is_extract;
    bool seems_kubernetes;   /* so damage in it is a problem even if nothing can be read */
    const char *resemblance; /* the problem to report if nothing in it can be read */
    uint64_t size, text_bytes;
    uint32_t last_line;

    /* Under the reading's lock. */
    uint64_t records, other_records, alias_excess;
    uint32_t cut_line; /* the last on which a value breaks off */
    LIST(struct file_problem) problems;
};

/* A file that an extract was made from. */
struct extracted_file {
    struct source_file source;
    struct capture *capture;
    symbol extract;
};

/* What one thread reuses from record to record. Each depth of wrapping has its own. */
struct worker {
    struct reading *reading;
    unsigned number;
    const struct scan_path *scan_path;
    struct scanner scanners[WRAPPING_LIMIT];
    struct buffer texts[WRAPPING_LIMIT];
    struct buffer block; /* text/shared_lines.c */
    LIST(struct piece) lines;
    struct arena trees;
    struct error error;
};

struct reading {
    struct run *run;
    const struct input_request *request;
    const struct record_sink *sink;
    LIST(struct root) roots;
    LIST(struct input_file *) to_read;
    uint64_t total_bytes; /* 0 if a pipe is among the files */
    bool has_renderable;  /* a chart or a kustomization, which the caller will render */

    pthread_mutex_t lock; /* guards all that follows, and the run's arena */
    struct arena arena;
    uint64_t done_bytes, alias_excess;
    LIST(struct input_file *) files;
    struct table folder_notes, captures;              /* capture.c */
    struct table extracted_files, extracted_captures; /* extract/ */
    struct inputs extracted;

    pthread_cond_t work_changed; /* chunk.c */
    size_t files_begun, files_ended, waiting_count;
    struct chunk *waiting, *spare;

    pthread_cond_t turn_changed; /* text/shared_lines.c */
    struct shared_lines *shared_lines;
};

void reading_begin(struct reading *reading, struct run *run, const struct input_request *request,
                   const struct record_sink *sink);
void reading_end(struct reading *reading);

/* Any thread may call these. */
void reading_count_progress(struct reading *reading, uint64_t bytes);
struct input_file *file_add(struct reading *reading, struct root *root, const char *path);
void file_count(struct reading *reading, struct input_file *file, uint64_t records,
                uint64_t other_records);

void file_note_cut_value(struct reading *reading, struct input_file *file, uint32_t line);

/* False once the reading is past ALIAS_EXCESS_LIMIT, for which it will be refused. */
bool file_count_aliases(struct reading *reading, struct input_file *file, uint64_t excess);

/* Of several notes of one trouble, the message of the earliest place is kept. */
void file_note(struct reading *reading, struct input_file *file, enum trouble trouble,
               uint32_t line, const char *format, ...) PRINTF_LIKE(5, 6);

/* Notes trouble with the whole file that counts whatever the file may hold. */
void file_note_unreadable(struct reading *reading, struct input_file *file, int error_number);

/* Fills in `to_read` from the request's paths. False if one of them cannot be opened. */
bool reading_find_files(struct reading *reading, struct error *error);

int compare_problems(const void *a, const void *b);

/* Sorts what was noted into problems, skipped files, and a reason to refuse. */
bool reading_conclude(struct reading *reading, struct inputs *inputs, struct error *error);

#endif
