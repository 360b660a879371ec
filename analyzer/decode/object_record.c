/* An object that stands by itself: saved from a cluster, or a manifest. */
#include "records.h"

#define ORIGIN_ANNOTATION "config.kubernetes.io/origin"

/* A manifest's name may have been written as a number. */
static symbol decode_name(struct decoder *decoder, struct span value)
{
    if (!scan_is_set(value) || scan_is_object(value) || scan_is_array(value))
        return NULL;
    return scan_is_string(value) ? decode_symbol(decoder, value) : decoder_intern(decoder, value);
}

/* kustomize's annotation is a few lines of YAML, one of which is "path: FILE". */
static symbol kustomize_origin(struct decoder *decoder, struct span annotations)
{
    struct span rest =
        decode_string(decoder, scan_member(&decoder->scanner, annotations, ORIGIN_ANNOTATION));
    while (rest.length) {
        struct span line = take_line(&rest);
        if (span_is(take_until(&line, ':'), "path"))
            return decoder_intern(decoder, trim_start(line));
    }
    return NULL;
}

static void take_manifest(struct decoder *decoder, const struct body_parts *body,
                          const struct object_type *type)
{
    const struct record *record = decoder->record;
    struct object object = {
        .kind = type->kind,
        .origin = ORIGIN_MANIFEST,
        .kind_name = type->name,
        .api_version = type->api_version,
        .namespace = decode_name(decoder, body->namespace),
        .name = decode_name(decoder, body->name),
        .owner = decode_owner(decoder, body->owners),
        .root = object_tree(decoder, type->kind, false),
        .source = record->source,
        .template_file = record->template_file ? record->template_file
                                               : kustomize_origin(decoder, body->annotations),
    };
    LIST_PUSH(NULL, decoder->manifests, object);

    /* Objects with no name are told apart by where they stand. */
    symbol name = object.name;
    if (!name)
        name = intern(decoder->symbols,
                      arena_format(&decoder->scratch, "%s:%u:%u", record->source.file,
                                   (unsigned)record->source.line, (unsigned)record->source.column));
    census_count_object(&decoder->census, type->name,
                        (struct census_key){.namespace = object.namespace, .name = name});
}

static void add_event(struct decoder *decoder, const struct body_parts *body,
                      struct observation *observation)
{
    struct event_parts event;
    event_split(decoder, body->whole, &event);
    add_event_facts(decoder, body, &event, observation);
    observation->newest = GREATER(observation->newest, observation->event->last);
}

/* A manifest that was saved from a cluster and then edited may have "3" or ${COUNT} for its
 * replicas, which the rules judge. A tool that quotes every number has quoted the generation too.
 */
static const struct facts *stored_facts(struct decoder *decoder, enum kind kind,
                                        const struct body_parts *body)
{
    const struct facts *facts = facts_of_object(decoder, kind, body, FACT_ALL);
    if (!decoder->has_text_for_number || scan_is_string(body->generation))
        return facts;
    decoder->has_text_for_number = false;
    return facts_of_object(decoder, kind, body, FACT_ALL & ~(unsigned)FACT_REPLICAS);
}

static bool needs_tree(const struct observation *observation)
{
    if (observation->kind == KIND_POD || observation->kind == KIND_REPLICA_SET ||
        observation->kind == KIND_CONTROLLER_REVISION)
        return !observation->facts->owner;
    return observation->kind != KIND_EVENT;
}

static void take_stored(struct decoder *decoder, const struct body_parts *body,
                        const struct object_type *type)
{
    const struct record *record = decoder->record;
    struct details details;
    memset(&details, 0, sizeof details); /* they are shared by value */
    details.grace_seconds = AMOUNT_UNKNOWN;
    details.capture = record->capture;
    details.kind_name = type->name;
    details.api_version = type->api_version;
    details.watch = record->watch;
    struct observation observation = {
        .source = record->source,
        .at = MOMENT_UNKNOWN,
        .received = MOMENT_UNKNOWN,
        .cluster = record->cluster,
        .namespace = decode_name(decoder, body->namespace),
        .name = decode_name(decoder, body->name),
        .uid = type->kind == KIND_EVENT ? NULL : decode_symbol(decoder, body->uid),
        .version = decode_version(decoder, body->version),
        .newest = newest_moment(decoder, body),
        .kind = type->kind,
        .verb = record->watch == WATCH_DELETED ? VERB_DELETE : VERB_SEEN,
        .body = BODY_STORED,
        .code = HTTP_OK,
    };
    if (type->kind == KIND_EVENT)
        add_event(decoder, body, &observation);
    else
        observation.facts = stored_facts(decoder, type->kind, body);
    if (decoder->has_text_for_number)
        return;
    if (needs_tree(&observation))
        details.tree = object_tree(decoder, type->kind, true);
    observation.details = KEEP(decoder, details);
    decoder_observe(decoder, &observation);
    census_count_named(
        &decoder->census, type->name,
        (struct census_name){symbol_span(observation.cluster), symbol_span(observation.namespace),
                             symbol_span(observation.name), decode_string(decoder, body->uid)});
}

static bool is_stored(struct decoder *decoder, const struct body_parts *body)
{
    return decode_string(decoder, body->name).length &&
           (decode_string(decoder, body->uid).length ||
            decode_string(decoder, body->version).length ||
            decode_string(decoder, body->created).length);
}

/* The API server refuses it, and no rule would look at it. */
static bool is_kind_misspelt(const struct object_type *type, struct error *error)
{
    if (kind_name(type->kind))
        return false;
    const char *meant = kind_name(kind_meant(symbol_span(type->api_version), type->name));
    if (meant)
        error_set(error, "there is no kind \"%s\"; write \"%s\"", type->name, meant);
    return meant != NULL;
}

/* A tool that has rewritten this time has rewritten all of them. */
static bool has_rewritten_times(struct decoder *decoder, const struct body_parts *body,
                                struct error *error)
{
    if (!scan_is_set(body->uid) || !scan_is_set(body->version))
        return false;
    struct span created = decode_string(decoder, body->created);
    if (!created.length || moment_known(moment_parse(created)))
        return false;
    error_set(error, "an object's creationTimestamp is not a time such as 2026-03-01T14:30:00Z");
    return true;
}

enum uptake take_object(struct decoder *decoder, struct error *error)
{
    struct body_parts body;
    struct object_type type;
    body_split(decoder, decoder->scanner.root, &body);
    bool stored = is_stored(decoder, &body);
    if (object_type_of(decoder, &body, stored, &type)) {
        if (is_kind_misspelt(&type, error) || has_rewritten_times(decoder, &body, error))
            return UPTAKE_DAMAGED;
        (stored ? take_stored : take_manifest)(decoder, &body, &type);
        return UPTAKE_TAKEN;
    }
    if (!stored && !scan_is_string(body.kind) && scan_is_string(body.api_version) &&
        scan_is_set(body.name) && scan_is_object(body.spec)) {
        error_set(error, "an object has an apiVersion and a name, but no kind");
        return UPTAKE_DAMAGED;
    }
    return UPTAKE_FOREIGN;
}
