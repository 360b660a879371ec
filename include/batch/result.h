/* A result: what the rules found in one snapshot, before filters, severities and suppressions, as
 * JSON that schemas/batch-result.schema.json describes. Every snapshot reaches the trend through
 * one, stored or not, so a stored result gives exactly what a fresh one does. */
#ifndef ROLLAUDIT_BATCH_RESULT_H
#define ROLLAUDIT_BATCH_RESULT_H

#include "analysis/analysis.h"
#include "analysis/disclosure.h"
#include "analysis/policy.h"
#include "base/table.h"
#include "batch/inventory.h"
#include "batch/snapshot.h"

#include <jansson.h>

#define RESULT_VERSION 1

/* How a result covers a kind: a dump or a manifest has it, or only a log or an Event speaks of it.
 */
#define COVERAGE_LISTED "listed"
#define COVERAGE_MENTIONED "mentioned"

/* Changes with the code and the settings that decide what a result holds. */
uint64_t result_recipe(const struct analysis_request *request, enum disclosure disclosure);

/* What a result was made from. */
struct provenance {
    struct holding holding;
    uint64_t stamp, recipe;
};

/* A new reference to the origins of a finding that has a `harm`, masked and in words. Words are the
 * reports' to give. Any thread may call it. */
typedef json_t *origin_wording(const struct analysis *analysis, struct privacy *privacy,
                               const struct finding *finding);

/* Appends the result of an analysis that has been judged. */
void result_write(struct buffer *out, const struct analysis *analysis, const struct config *config,
                  const struct provenance *provenance, enum disclosure disclosure,
                  origin_wording *word_origins);

/* A new reference to the origins that were stored with it, or NULL. */
json_t *sighting_origins(const struct snapshot *snapshot, const struct sighting *sighting);

/* Puts the format's version and a checksum around the JSON text `body`. */
void result_seal(struct buffer *out, struct span body);

enum soundness { RESULT_SOUND, RESULT_DAMAGED, RESULT_NEWER };

struct opened_result {
    enum soundness soundness;
    int64_t version;
    const struct node *body;
    struct provenance provenance;
};

/* All of it lives in the arena. */
struct opened_result result_open(struct arena *arena, struct span text);

/* What one thread needs to take in results. */
struct result_reader {
    struct symbols *symbols;
    struct symbol_cache cache;
    struct arena kept;         /* for the run to adopt */
    struct arena scratch;      /* for the caller to reset */
    const struct table *rules; /* by id */
    const struct policy *policy;
    enum disclosure disclosure;
};

struct digest {
    snapshot_list snapshots;  /* one for each cluster in it, which is nearly always one */
    struct evidence evidence; /* only its totals and problems */
    size_t checked;
};

/* Applies the policy. The digest borrows the holding's path and name, and nothing from `body`. */
void result_digest(struct result_reader *reader, const struct node *body,
                   const struct holding *holding, struct digest *digest);

#endif
