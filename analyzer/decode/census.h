/* Counts the distinct audit records and objects of a run. Each thread has a taker, which hands its
 * counts to the one census in batches. */
#ifndef ROLLAUDIT_DECODE_CENSUS_H
#define ROLLAUDIT_DECODE_CENSUS_H

#include "base/table.h"
#include "decode/evidence.h"
#include "distinct.h"

#include <pthread.h>

#define CENSUS_BATCH 128

struct census {
    pthread_mutex_t lock;
    struct distinct records, truncated;
    struct table kinds; /* by name */
    struct arena arena;
};

/* What tells one object from another of its kind. */
struct census_key {
    symbol cluster, namespace, name, uid;
};

/* The same, where nothing else needs the symbols. */
struct census_name {
    struct span cluster, namespace, name, uid;
};

struct census_entry {
    const char *kind_name;
    uint64_t name, uid; /* digests; 0 where there is none */
};

/* A zeroed one is ready once `census` is set. */
struct census_taker {
    struct census *census;
    LIST(uint64_t) records; /* on the heap, as are `objects` */
    LIST(struct census_entry) objects;

    /* Most writes are to an object just counted. */
    struct {
        const char *kind_name;
        struct census_key key;
    } recent[CENSUS_BATCH];
};

void census_begin(struct census *census);
void census_count_record(struct census_taker *taker, struct span audit_id);
void census_count_truncated(struct census_taker *taker, struct span audit_id);

/* An object is its uid, or else its name, unless that name is also seen with a uid. `kind_name`
 * must live as long as the run. */
void census_count_object(struct census_taker *taker, const char *kind_name, struct census_key key);
void census_count_named(struct census_taker *taker, const char *kind_name, struct census_name name);

static inline void census_count_observation(struct census_taker *taker, const char *kind_name,
                                            const struct observation *seen)
{
    census_count_object(taker, kind_name,
                        (struct census_key){seen->cluster, seen->namespace, seen->name, seen->uid});
}

/* Hands over the rest, and frees the taker. */
void census_flush(struct census_taker *taker);

/* Some or all of the digests behind one count, as an extract holds them. */
struct digest_set {
    const char *of;
    symbol kind_name; /* for a count of objects */
    unsigned sample_bits;
    const uint64_t *digests;
    size_t count;
};

typedef LIST(struct digest_set) digest_sets;

/* False if there is no such count. Any thread may call it. */
bool census_add_set(struct census *census, const struct digest_set *set);

/* Sets the evidence's counts, and frees the census. If `sets` is given, it gets all the digests, in
 * a fixed order and in the run's arena. */
void census_finish(struct census *census, struct run *run, struct evidence *evidence,
                   digest_sets *sets);

#endif
