/* What a write's bodies say. The stored answer is best, then what was sent, then a patch. */
#include "audit.h"

static enum propagation propagation_of(struct span policy, bool orphans)
{
    return span_is(policy, "Orphan") || orphans ? PROPAGATION_ORPHAN
           : span_is(policy, "Foreground")      ? PROPAGATION_FOREGROUND
           : span_is(policy, "Background")      ? PROPAGATION_BACKGROUND
                                                : PROPAGATION_UNKNOWN;
}

static void set_grace(struct decoder *decoder, struct write *write, struct span seconds)
{
    write->details.grace_seconds = decode_count(decoder, seconds, AMOUNT_UNKNOWN);
}

static void read_options(struct decoder *decoder, struct span options, struct write *write)
{
    struct scanner *scanner = &decoder->scanner;
    struct span grace, policy, orphans, dry_run, preconditions;
    SCAN_FIELDS(scanner, options, {"gracePeriodSeconds", &grace}, {"propagationPolicy", &policy},
                {"orphanDependents", &orphans}, {"dryRun", &dry_run},
                {"preconditions", &preconditions});
    struct scan_walk stages = scan_items(scanner, dry_run);
    write->observation.is_dry_run |= scan_next(&stages);
    set_grace(decoder, write, grace);
    write->details.propagation =
        propagation_of(decode_string(decoder, policy), scan_is_true(orphans));
    if (!write->observation.uid)
        write->observation.uid = decode_symbol(decoder, scan_member(scanner, preconditions, "uid"));
}

/* The server reads a delete's options from the query only where there is no body. */
static void read_delete(struct decoder *decoder, struct write *write)
{
    if (scan_is_object(write->request)) {
        write->observation.is_dry_run = false;
        read_options(decoder, write->request, write);
        return;
    }
    set_grace(decoder, write, uri_parameter(decoder, write->uri, "gracePeriodSeconds"));
    write->details.propagation =
        propagation_of(uri_parameter(decoder, write->uri, "propagationPolicy"),
                       span_is(uri_parameter(decoder, write->uri, "orphanDependents"), "true"));
}

static void observe(struct decoder *decoder, struct write *write)
{
    struct observation *observation = &write->observation;
    /* In a request that was refused, the mistake is the client's and not the log's. */
    decoder->has_text_for_number &= observation_succeeded(observation);
    if (decoder->has_text_for_number)
        return;
    if (!observation->source.audit_id && write->id.length)
        observation->source.audit_id = audit_id_keep(&decoder->arena, write->id);
    observation->details = KEEP(decoder, write->details);
    decoder_observe(decoder, observation);
    if (observation_took_effect(observation) && !observation_is_other_write(observation))
        census_count_observation(&decoder->census, kind_name(observation->kind), observation);
}

static void take_identity(struct decoder *decoder, const struct body_parts *body, bool is_stored,
                          struct observation *observation)
{
    bool is_new = observation->verb == VERB_CREATE && !observation->subresource;
    if (!observation->name)
        observation->name = decode_symbol(decoder, body->name);
    if (!observation->namespace && kind_is_namespaced(observation->kind))
        observation->namespace = decode_symbol(decoder, body->namespace);
    if (scan_is_string(body->uid) && observation->kind != KIND_EVENT &&
        (is_stored || (!observation->uid && !is_new)))
        observation->uid = decode_symbol(decoder, body->uid);
    if (is_stored)
        observation->version = decode_version(decoder, body->version);
    else if (observation->verb == VERB_UPDATE && !observation->base_version)
        observation->base_version = decode_version(decoder, body->version);
}

/* Sets the facts; false for an Event that is not worth keeping. */
static bool read_event(struct decoder *decoder, const struct body_parts *body,
                       struct observation *observation)
{
    struct event_parts event;
    event_split(decoder, body->whole, &event);
    if (!event_is_wanted(decoder, &event)) {
        if (observation_took_effect(observation))
            census_count_observation(&decoder->census, kind_name(KIND_EVENT), observation);
        return false;
    }
    add_event_facts(decoder, body, &event, observation);
    return true;
}

/* An update that names no version was written without a look at what the server adds. */
static unsigned trusted_facts(struct decoder *decoder, const struct body_parts *body,
                              const struct observation *observation)
{
    if (span_starts_with(decode_string(decoder, body->kind), "PartialObjectMetadata"))
        return FACTS_OF_METADATA;
    if (observation->body == BODY_SENT && observation->verb == VERB_UPDATE &&
        !scan_is_string(body->version) && !observation->subresource)
        return FACT_LABELS | FACT_ANNOTATIONS | FACT_OWNER | FACT_SPEC | FACT_REPLICAS | FACT_NODE;
    return FACT_ALL;
}

static bool read_object(struct decoder *decoder, const struct body_parts *body, enum body trust,
                        struct observation *observation)
{
    observation->body = trust;
    take_identity(decoder, body, trust == BODY_STORED, observation);
    if (observation->kind == KIND_EVENT)
        return read_event(decoder, body, observation);
    if (observation->subresource == SUBRESOURCE_SCALE)
        observation->facts = facts_of_scale(decoder, body, false);
    else if (observation->subresource == SUBRESOURCE_BINDING)
        observation->facts = facts_of_binding(decoder, body);
    else
        observation->facts = facts_of_object(decoder, observation->kind, body,
                                             trusted_facts(decoder, body, observation));
    if (!observation->facts)
        observation->body = BODY_NONE;
    return true;
}

static bool read_patch(struct decoder *decoder, struct write *write)
{
    struct observation *observation = &write->observation;
    struct body_parts patch;
    body_split(decoder, write->request, &patch);
    observation->body = BODY_PATCH;
    take_identity(decoder, &patch, false, observation);
    if (scan_is_object(patch.whole)) {
        if (observation->kind == KIND_EVENT)
            return read_event(decoder, &patch, observation);
        if (observation->kind == KIND_POD && observation->subresource == SUBRESOURCE_STATUS) {
            observation->facts = facts_of_pod_status_patch(decoder, &patch);
            return true;
        }
        if (observation->subresource == SUBRESOURCE_SCALE)
            observation->facts = facts_of_scale(decoder, &patch, true);
    }
    write->details.patch = decode_json(decoder, write->request);
    return true;
}

static bool read_request(struct decoder *decoder, struct write *write)
{
    struct observation *observation = &write->observation;
    if (observation->verb == VERB_PATCH &&
        (scan_is_object(write->request) || scan_is_array(write->request)))
        return read_patch(decoder, write);
    if (observation->verb == VERB_DELETE || observation->subresource == SUBRESOURCE_EVICTION ||
        !scan_is_object(write->request))
        return true;
    struct body_parts sent;
    body_split(decoder, write->request, &sent);
    return read_object(decoder, &sent, BODY_SENT, observation);
}

/* Whether the answer is the object, as opposed to a Status or a Table. */
static bool shows_object(struct decoder *decoder, const struct write *write,
                         const struct body_parts *answer)
{
    struct span kind = decode_string(decoder, answer->kind);
    return observation_succeeded(&write->observation) && scan_is_string(answer->name) &&
           !span_is(kind, "Status") && !span_is(kind, "Eviction") &&
           write->observation.subresource != SUBRESOURCE_BINDING;
}

static void take_single(struct decoder *decoder, struct write *write,
                        const struct body_parts *answer)
{
    struct observation *observation = &write->observation;
    if (shows_object(decoder, write, answer)) {
        if (!read_object(decoder, answer, BODY_STORED, observation))
            return;
        if (observation->verb == VERB_PATCH && !observation->subresource &&
            observation->kind != KIND_POD && observation->kind != KIND_EVENT)
            write->details.patch = decode_json(decoder, write->request);
    } else {
        if (!observation->uid && observation_succeeded(observation)) {
            struct span details = scan_member(&decoder->scanner, answer->whole, "details");
            observation->uid =
                decode_symbol(decoder, scan_member(&decoder->scanner, details, "uid"));
        }
        if (write->needs_answer || !read_request(decoder, write))
            return;
    }
    observe(decoder, write);
}

static void take_collection(struct decoder *decoder, struct write *write,
                            const struct body_parts *answer)
{
    struct observation *observation = &write->observation;
    struct write item = *write;
    write->details.label_selector =
        decoder_intern(decoder, uri_parameter(decoder, write->uri, "labelSelector"));
    write->details.field_selector =
        decoder_intern(decoder, uri_parameter(decoder, write->uri, "fieldSelector"));
    write->details.is_selector_unknown = !write->uri.length;
    write->details.is_answer_listed =
        answer->items.data && observation_succeeded(observation) && observation->kind != KIND_EVENT;
    observation->name = observation->uid = NULL;
    observe(decoder, write);
    if (!write->details.is_answer_listed)
        return;
    SCAN_ITEMS (listed, &decoder->scanner, answer->items) {
        struct body_parts body;
        body_split(decoder, listed.value, &body);
        if (!scan_is_string(body.name))
            continue;
        body.kind = either(body.kind, answer->kind);
        item.observation = *observation;
        item.observation.verb = VERB_DELETE;
        item.observation.is_from_collection = true;
        read_object(decoder, &body, BODY_STORED, &item.observation);
        observe(decoder, &item);
    }
}

static void take_other(struct decoder *decoder, struct write *write,
                       const struct body_parts *answer)
{
    if (!observation_took_effect(&write->observation))
        return;
    read_other_write(decoder, write, shows_object(decoder, write, answer) ? answer : NULL);
    observe(decoder, write);
}

void take_write(struct decoder *decoder, struct write *write, const struct body_parts *answer)
{
    struct observation *observation = &write->observation;
    bool deletes = observation->verb == VERB_DELETE || observation->verb == VERB_DELETE_COLLECTION;
    observation->is_dry_run = uri_parameter(decoder, write->uri, "dryRun").length > 0;
    if (deletes)
        read_delete(decoder, write);
    else if (observation->subresource == SUBRESOURCE_EVICTION)
        read_options(decoder, scan_member(&decoder->scanner, write->request, "deleteOptions"),
                     write);

    if (write->details.resource)
        take_other(decoder, write, answer);
    else if (observation->verb == VERB_DELETE_COLLECTION)
        take_collection(decoder, write, answer);
    else
        take_single(decoder, write, answer);
}
