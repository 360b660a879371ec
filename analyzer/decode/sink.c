/* The sink that input hands its records to, and the gathering of what the threads found. */
#include "decode/sink.h"

#include "base/memory.h"
#include "doc/json.h"
#include "records.h"
#include "skim.h"

#include <stdlib.h>

struct evidence_sink {
    struct run *run;
    struct census census;
    struct decoder *decoders[]; /* one for each job, made when it is first needed */
};

static struct decoder *decoder_of(struct evidence_sink *sink, unsigned worker)
{
    if (!sink->decoders[worker]) {
        struct decoder *decoder = memory_alloc(1, sizeof *decoder);
        decoder->symbols = sink->run->symbols;
        decoder->scanner.path = scan_path_default();
        decoder->census.census = &sink->census;
        sink->decoders[worker] = decoder;
    }
    return sink->decoders[worker];
}

static struct span json_of(struct decoder *decoder, const struct record *record)
{
    if (!record->tree)
        return record->json;
    buffer_truncate(&decoder->yaml_as_json, 0);
    node_to_json(&decoder->yaml_as_json, record->tree);
    return buffer_span(&decoder->yaml_as_json);
}

enum uptake evidence_sink_take(void *context, unsigned worker, const struct record *record,
                               struct error *error)
{
    struct decoder *decoder = decoder_of(context, worker);
    struct scan_fault fault;
    decoder->record = record;
    decoder->has_text_for_number = false;
    arena_reset(&decoder->scratch);
    struct span json = json_of(decoder, record);
    if (skim_audit_record(decoder, &json))
        return UPTAKE_TAKEN;
    if (!scan_load(&decoder->scanner, json, &fault)) {
        error_set(error, "not valid JSON: %s", fault.cause);
        return UPTAKE_DAMAGED;
    }
    enum uptake uptake = take_audit_record(decoder, error);
    if (uptake == UPTAKE_FOREIGN)
        uptake = take_object(decoder, error);
    if (!decoder->has_text_for_number)
        return uptake;
    error_set(error, "an object has text where a number belongs, such as \"3\" for 3");
    return UPTAKE_DAMAGED;
}

struct evidence_sink *evidence_sink_new(struct run *run)
{
    struct evidence_sink *sink =
        memory_alloc(1, sizeof *sink + run->jobs * sizeof(struct decoder *));
    sink->run = run;
    census_begin(&sink->census);
    return sink;
}

/* Only now is it known which cluster a capture is of. */
static void name_clusters(const struct decoder *decoder)
{
    size_t end = decoder->observations.count;
    for (size_t i = decoder->capture_runs.count; i-- > 0;) {
        struct capture_run run = decoder->capture_runs.items[i];
        for (size_t k = run.first; run.capture && run.capture->cluster && k < end; k++)
            if (!decoder->observations.items[k]->cluster)
                decoder->observations.items[k]->cluster = run.capture->cluster;
        end = run.first;
    }
}

static void decoder_free(struct decoder *decoder)
{
    scanner_free(&decoder->scanner);
    free(decoder->observations.items);
    free(decoder->capture_runs.items);
    free(decoder->manifests.items);
    arena_free(&decoder->scratch);
    buffer_free(&decoder->yaml_as_json);
    buffer_free(&decoder->text);
    free(decoder);
}

static void reserve_lists(const struct evidence_sink *sink, struct evidence *evidence)
{
    struct arena *arena = &sink->run->arena;
    for (unsigned i = 0; i < sink->run->jobs; i++) {
        if (sink->decoders[i]) {
            evidence->observations.capacity += sink->decoders[i]->observations.count;
            evidence->manifests.capacity += sink->decoders[i]->manifests.count;
        }
    }
    evidence->observations.items =
        ARENA_ARRAY(arena, const struct observation *, evidence->observations.capacity);
    evidence->manifests.items = ARENA_ARRAY(arena, struct object, evidence->manifests.capacity);
}

static void gather(struct decoder *decoder, struct arena *arena, struct evidence *evidence)
{
    name_clusters(decoder);
    for (size_t i = 0; i < decoder->observations.count; i++)
        LIST_PUSH(arena, evidence->observations, decoder->observations.items[i]);
    for (size_t i = 0; i < decoder->manifests.count; i++)
        LIST_PUSH(arena, evidence->manifests, decoder->manifests.items[i]);
    census_flush(&decoder->census);
    arena_adopt(arena, &decoder->arena);
}

/* Items inside an envelope's string all have the envelope's position. */
static int compare_manifests(const void *left, const void *right)
{
    const struct object *a = left, *b = right;
    int order = source_compare(&a->source, &b->source);
    order = order ? order : text_compare(a->kind_name, b->kind_name);
    order = order ? order : text_compare(a->namespace, b->namespace);
    return order ? order : text_compare(a->name, b->name);
}

void evidence_sink_finish(struct evidence_sink *sink, struct evidence *evidence)
{
    struct run *run = sink->run;
    struct stretches stretches = {0};
    *evidence = (struct evidence){.inputs = evidence->inputs};
    reserve_lists(sink, evidence);
    for (unsigned i = 0; i < run->jobs; i++) {
        if (sink->decoders[i]) {
            gather(sink->decoders[i], &run->arena, evidence);
            stretches_adopt(&stretches, &sink->decoders[i]->stretches);
            decoder_free(sink->decoders[i]);
        }
    }
    LIST_SORT(evidence->manifests, compare_manifests);
    stretches_finish(&stretches, &run->arena, evidence);
    census_finish(&sink->census, run, evidence);
    free(sink);
}
