/* One thread's state while it turns records into observations, and the readers of single values.
 * Each takes a value of the loaded record; one that is absent or of the wrong type is unknown. */
#ifndef ROLLAUDIT_DECODE_DECODER_H
#define ROLLAUDIT_DECODE_DECODER_H

#include "base/hash.h"
#include "base/span.h"
#include "census.h"
#include "job_pods.h"
#include "scan/scan.h"
#include "stretches.h"

/* From `first` on, a decoder's observations come from this capture. */
struct capture_run {
    const struct capture *capture;
    size_t first;
};

#define RECENT_FACTS 1024

struct recent_fact {
    const void *bytes;
    uint32_t size, hash;
};

#define RECENT_READINGS 2048

enum reading_of {
    READING_ACTOR,
    READING_OWNER,
    READING_POD_SPEC,
    READING_CONDITION,
    READING_CONDITION_PATCH
};

/* What was read from a text that many records repeat. */
struct recent_reading {
    struct long_hash text;
    const void *results[2];
};

/* The last second that skim.c read, as "2006-01-02T15:04:05.". */
struct known_second {
    char text[20];
    moment at;
};

struct decoder {
    struct symbols *symbols;
    struct symbol_cache symbol_cache;
    struct recent_fact recent_facts[RECENT_FACTS];
    struct recent_reading recent_readings[RECENT_READINGS];
    struct known_second known_second;
    struct scanner scanner;
    const struct record *record;

    /* What it found. The lists are on the heap, and what they point to is in the arenas. */
    struct arena arena;
    struct arena observed; /* the observations alone, which later passes go through in order */
    LIST(struct observation *) observations;
    LIST(struct capture_run) capture_runs;
    object_list manifests;
    struct stretches stretches;
    log_loss_list losses;
    struct census_taker census;

    /* Records that are kept as text, whose blocks are in `stored`. */
    struct job_pods *job_pods;
    struct record_store set_aside, for_extract;
    struct arena stored;
    bool will_extract, has_met_job_pod;
    bool is_settling; /* it reads what was set aside */

    /* Lives until the next record. */
    bool has_text_for_number; /* so its facts cannot be trusted */
    bool is_of_known_job_pod; /* so its answer was left out */
    struct arena scratch;
    struct buffer yaml_as_json;
    struct buffer text;
};

/* Keeps a copy, and returns it. */
struct observation *decoder_observe(struct decoder *decoder, const struct observation *observation);

static inline struct span decode_string(struct decoder *decoder, struct span value)
{
    return scan_string(&decoder->scanner, value);
}

/* The empty text is NULL. */
static inline symbol decoder_intern(struct decoder *decoder, struct span text)
{
    return text.length ? intern_cached(decoder->symbols, &decoder->symbol_cache, text) : NULL;
}

static inline symbol decode_symbol(struct decoder *decoder, struct span value)
{
    return decoder_intern(decoder, decode_string(decoder, value));
}

/* The run's one copy of a struct, whose padding must be zero. */
#define INTERN(decoder, variable)                                                                  \
    ((const void *)decoder_intern((decoder),                                                       \
                                  (struct span){(const char *)&(variable), sizeof(variable)}))

/* A copy that lives as long as the run, and is shared with an equal one that this thread kept
 * lately. Facts mostly repeat at once or never, so a search of the whole run would not pay. */
const void *decoder_keep(struct decoder *decoder, const void *bytes, size_t size);
#define KEEP(decoder, variable) decoder_keep((decoder), &(variable), sizeof(variable))

/* Two places for what is read from `text`. They hold what this thread left there for the same text
 * lately, or else NULL, and are valid until the next call. */
const void **decoder_recall(struct decoder *decoder, enum reading_of what, struct span text);

/* Compact JSON, of an object or an array. */
symbol decode_json(struct decoder *decoder, struct span value);

/* Go's zero time and the epoch stand for "never", and are unknown. */
moment decode_moment(struct decoder *decoder, struct span value);

/* A whole number, in quotes or not. Other text sets `has_text_for_number`. */
int64_t decode_integer(struct decoder *decoder, struct span value, int64_t fallback);

/* Likewise, from 0 to INT32_MAX. */
int32_t decode_count(struct decoder *decoder, struct span value, int32_t fallback);

/* A resourceVersion; 0 unless it is a number. */
uint64_t decode_version(struct decoder *decoder, struct span value);

static inline struct span either(struct span value, struct span otherwise)
{
    return scan_is_set(value) ? value : otherwise;
}

#endif
