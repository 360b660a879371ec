/* The sink that input hands its records to, and the gathering of what the threads found. */
#include "decode/sink.h"

#include "base/memory.h"
#include "doc/json.h"
#include "extract/material.h"
#include "records.h"
#include "skim.h"

#include <stdlib.h>

struct evidence_sink {
    struct run *run;
    struct census census;
    struct job_pods job_pods;
    bool will_extract;
    struct decoder *decoders[]; /* one for each job, made when it is first needed */
};

static struct decoder *decoder_of(struct evidence_sink *sink, unsigned worker)
{
    if (!sink->decoders[worker]) {
        struct decoder *decoder = memory_alloc(1, sizeof *decoder);
        decoder->symbols = sink->run->symbols;
        decoder->scanner.path = scan_path_default();
        decoder->census.census = &sink->census;
        decoder->job_pods = &sink->job_pods;
        decoder->will_extract = sink->will_extract;
        sink->decoders[worker] = decoder;
    }
    return sink->decoders[worker];
}

/* A manifest's spec is read from its tree alone, and is most of its size. */
static const struct node *without_manifest_spec(struct decoder *decoder, const struct node *tree)
{
    static const char *const signs_of_storage[] = {"uid", "resourceVersion", "creationTimestamp"};
    const struct node *metadata = node_get(tree, "metadata");
    if (decoder->will_extract || !metadata || !node_is(node_get(tree, "spec"), NODE_MAP))
        return tree;
    for (size_t i = 0; i < COUNT_OF(signs_of_storage); i++)
        if (node_is_set(node_get(metadata, signs_of_storage[i])))
            return tree;
    return node_with(&decoder->scratch, tree, "spec", &(struct node){.type = NODE_MAP});
}

static struct span json_of(struct decoder *decoder, const struct record *record)
{
    if (!record->tree)
        return record->json;
    buffer_truncate(&decoder->yaml_as_json, 0);
    node_to_json(&decoder->yaml_as_json, without_manifest_spec(decoder, record->tree));
    return buffer_span(&decoder->yaml_as_json);
}

static enum uptake take_loaded(struct decoder *decoder, struct error *error)
{
    enum uptake uptake = take_audit_record(decoder, error);
    if (uptake == UPTAKE_FOREIGN)
        uptake = take_object(decoder, error);
    if (!decoder->has_text_for_number)
        return uptake;
    error_set(error, "an object has text where a number belongs, such as \"3\" for 3");
    return UPTAKE_DAMAGED;
}

enum uptake decoder_take(struct decoder *decoder, const struct record *record, struct error *error)
{
    struct scan_fault fault;
    decoder->record = record;
    decoder->has_text_for_number = decoder->is_of_known_job_pod = false;
    arena_reset(&decoder->scratch);
    struct span json = json_of(decoder, record);
    if (skim_audit_record(decoder, &json))
        return UPTAKE_TAKEN;
    if (!scan_load(&decoder->scanner, json, &fault)) {
        error_set(error, "not valid JSON: %s", fault.cause);
        return UPTAKE_DAMAGED;
    }
    if (record->is_summary)
        return extract_take_summary(decoder, error);
    if (take_if_named_job_pod(decoder))
        return UPTAKE_TAKEN;

    size_t observations = decoder->observations.count, manifests = decoder->manifests.count;
    enum uptake uptake = take_loaded(decoder, error);
    if (uptake == UPTAKE_TAKEN && decoder->will_extract && !decoder->is_settling)
        extract_keep(decoder, observations, manifests);
    return uptake;
}

enum uptake evidence_sink_take(void *context, unsigned worker, const struct record *record,
                               struct error *error)
{
    return decoder_take(decoder_of(context, worker), record, error);
}

struct evidence_sink *evidence_sink_new(struct run *run)
{
    struct evidence_sink *sink =
        memory_alloc(1, sizeof *sink + run->jobs * sizeof(struct decoder *));
    sink->run = run;
    census_begin(&sink->census);
    job_pods_begin(&sink->job_pods);
    return sink;
}

void evidence_sink_keep_for_extract(struct evidence_sink *sink)
{
    sink->will_extract = true;
}

/* Only now is it known which cluster a capture is of, and what its file is called. */
static void apply_captures(const struct decoder *decoder)
{
    size_t end = decoder->observations.count;
    for (size_t i = decoder->capture_runs.count; i-- > 0;) {
        struct capture_run run = decoder->capture_runs.items[i];
        bool has_news = run.capture && (run.capture->cluster || run.capture->is_renamed);
        for (size_t k = run.first; has_news && k < end; k++) {
            struct observation *observation = decoder->observations.items[k];
            if (observation && !observation->cluster)
                observation->cluster = run.capture->cluster;
            if (observation && run.capture->is_renamed)
                observation->source.file = run.capture->name;
        }
        end = run.first;
    }
}

static void decoder_free(struct decoder *decoder)
{
    scanner_free(&decoder->scanner);
    free(decoder->observations.items);
    free(decoder->capture_runs.items);
    free(decoder->manifests.items);
    free(decoder->losses.items);
    arena_free(&decoder->stored);
    arena_free(&decoder->scratch);
    buffer_free(&decoder->yaml_as_json);
    buffer_free(&decoder->text);
    free(decoder);
}

typedef LIST(struct decoder *) decoder_list;

static void reserve_lists(const decoder_list *decoders, struct arena *arena,
                          struct evidence *evidence)
{
    for (size_t i = 0; i < decoders->count; i++) {
        evidence->observations.capacity += decoders->items[i]->observations.count;
        evidence->manifests.capacity += decoders->items[i]->manifests.count;
    }
    evidence->observations.items =
        ARENA_ARRAY(arena, const struct observation *, evidence->observations.capacity);
    evidence->manifests.items = ARENA_ARRAY(arena, struct object, evidence->manifests.capacity);
}

static void gather(struct decoder *decoder, struct arena *arena, struct evidence *evidence)
{
    apply_captures(decoder);
    for (size_t i = 0; i < decoder->observations.count; i++)
        if (decoder->observations.items[i])
            LIST_PUSH(arena, evidence->observations, decoder->observations.items[i]);
    for (size_t i = 0; i < decoder->manifests.count; i++)
        LIST_PUSH(arena, evidence->manifests, decoder->manifests.items[i]);
    for (size_t i = 0; i < decoder->losses.count; i++)
        LIST_PUSH(arena, evidence->losses, decoder->losses.items[i]);
    census_flush(&decoder->census);
    arena_adopt(arena, &decoder->arena);
    arena_adopt(arena, &decoder->observed);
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

static struct extract_material *gather_material(struct evidence_sink *sink,
                                                const decoder_list *decoders,
                                                const record_blocks *set_aside,
                                                struct stretches *stretches)
{
    struct arena *arena = &sink->run->arena;
    struct extract_material *material = ARENA_NEW(arena, struct extract_material);
    for (size_t i = 0; i < set_aside->count; i++)
        LIST_PUSH(arena, material->blocks, set_aside->items[i]);
    for (size_t i = 0; i < decoders->count; i++) {
        record_store_finish(&decoders->items[i]->for_extract, arena, &material->blocks);
        arena_adopt(arena, &decoders->items[i]->stored);
    }
    stretches_merge(stretches);
    for (size_t i = 0; i < stretches->list.count; i++)
        LIST_PUSH(arena, material->stretches, stretches->list.items[i]);
    struct key_set *known = &material->job_pods;
    *known = sink->job_pods.known;
    known->keys = arena_copy(arena, known->keys, known->capacity * sizeof *known->keys);
    return material;
}

void evidence_sink_finish(struct evidence_sink *sink, struct evidence *evidence)
{
    struct run *run = sink->run;
    struct arena scratch = {0};
    struct stretches stretches = {0};
    decoder_list decoders = {0};
    record_blocks set_aside = {0};
    for (unsigned i = 0; i < run->jobs; i++) {
        if (sink->decoders[i]) {
            LIST_PUSH(&scratch, decoders, sink->decoders[i]);
            record_store_finish(&sink->decoders[i]->set_aside, &sink->decoders[i]->stored,
                                &set_aside);
            stretches_adopt(&stretches, &sink->decoders[i]->stretches);
        }
    }
    job_pods_settle(decoders.items, decoders.count, &set_aside);
    struct extract_material *material =
        sink->will_extract ? gather_material(sink, &decoders, &set_aside, &stretches) : NULL;

    *evidence = (struct evidence){.inputs = evidence->inputs, .for_extract = material};
    reserve_lists(&decoders, &run->arena, evidence);
    for (size_t i = 0; i < decoders.count; i++) {
        gather(decoders.items[i], &run->arena, evidence);
        decoder_free(decoders.items[i]);
    }
    LIST_SORT(evidence->manifests, compare_manifests);
    stretches_finish(&stretches, &run->arena, evidence);
    census_finish(&sink->census, run, evidence, material ? &material->digests : NULL);
    job_pods_end(&sink->job_pods);
    arena_free(&scratch);
    free(sink);
}
