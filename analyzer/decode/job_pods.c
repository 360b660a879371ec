/* Which pods are known to be a Job's, and what is set aside of them. */
#include "job_pods.h"

#include "audit.h"
#include "base/hash.h"
#include "base/memory.h"
#include "trim.h"

void job_pods_begin(struct job_pods *pods)
{
    pods->known = pods->namespaces = (struct key_set){0};
    if (pthread_mutex_init(&pods->lock, NULL))
        memory_exhausted();
}

void job_pods_end(struct job_pods *pods)
{
    key_set_free(&pods->known);
    key_set_free(&pods->namespaces);
    pthread_mutex_destroy(&pods->lock);
}

uint64_t pod_key(struct span namespace, struct span name)
{
    const uint64_t parts[] = {hash_bytes(namespace.data, namespace.length),
                              hash_bytes(name.data, name.length)};
    return key_of_bytes(parts, sizeof parts);
}

uint64_t pod_key_of_event(struct span namespace, struct span event_name)
{
    while (event_name.length && event_name.data[--event_name.length] != '.')
        continue;
    return pod_key(namespace, event_name);
}

static void job_pods_add(struct job_pods *pods, symbol namespace, uint64_t key)
{
    pthread_mutex_lock(&pods->lock);
    if (key_set_add(&pods->known, key))
        key_set_add(&pods->namespaces, key_of_bytes(&namespace, sizeof namespace));
    pthread_mutex_unlock(&pods->lock);
}

bool job_pods_are_in(const struct job_pods *pods, symbol namespace)
{
    return key_set_has(&pods->namespaces, key_of_bytes(&namespace, sizeof namespace));
}

bool job_pods_have(struct job_pods *pods, uint64_t key)
{
    pthread_mutex_lock(&pods->lock);
    bool have = key_set_has(&pods->known, key);
    pthread_mutex_unlock(&pods->lock);
    return have;
}

uint64_t observation_pod_key(const struct observation *observation)
{
    if (!observation->name || !observation_is_logged(observation) ||
        (observation->kind != KIND_POD && observation->kind != KIND_EVENT))
        return 0;
    return (observation->kind == KIND_POD ? pod_key : pod_key_of_event)(
        symbol_span(observation->namespace), symbol_span(observation->name));
}

bool observation_is_incidental(const struct observation *observation)
{
    return observation->kind == KIND_EVENT || observation->subresource == SUBRESOURCE_BINDING ||
           (observation->subresource == SUBRESOURCE_STATUS && observation->body == BODY_PATCH &&
            observation->facts && !observation->facts->pod->ready);
}

/* Their pods run to completion, and have names that are not used again. */
static bool makes_job_pods(struct span kind)
{
    return span_is(kind, "\"Job\"") || span_is(kind, "\"Workflow\"") ||
           span_is(kind, "\"TaskRun\"") || span_is(kind, "\"SparkApplication\"") ||
           span_is(kind, "\"EphemeralRunner\"");
}

static bool has_job_owner(struct scanner *scanner, struct span references)
{
    SCAN_ITEMS (reference, scanner, references) {
        struct span kind, controller;
        SCAN_FIELDS(scanner, reference.value, {"kind", &kind}, {"controller", &controller});
        if (scan_is_true(controller))
            return makes_job_pods(kind);
    }
    return false;
}

/* Absent if the status has none. */
static struct span ready_condition(struct decoder *decoder, struct span status)
{
    struct scanner *scanner = &decoder->scanner;
    SCAN_ITEMS (condition, scanner, scan_member(scanner, status, "conditions"))
        if (span_is(decode_string(decoder, scan_member(scanner, condition.value, "type")), "Ready"))
            return condition.value;
    return (struct span){0};
}

/* The kubelet's first patch, which sets the start time, mostly says what the creation implied.
 * Another may give only a new reason. */
static bool changes_readiness(struct decoder *decoder, struct span patch)
{
    struct scanner *scanner = &decoder->scanner;
    struct span status = scan_member(scanner, patch, "status"), phase, started;
    struct span ready = ready_condition(decoder, status);
    struct span is_ready = scan_member(scanner, ready, "status");
    SCAN_FIELDS(scanner, status, {"phase", &phase}, {"startTime", &started});
    if (!ready.data || phase.data)
        return ready.data != NULL;
    return is_ready.data && !(scan_is_set(started) && span_is(is_ready, "\"False\""));
}

static bool is_status_patch(const struct pod_write *write)
{
    return write->verb == VERB_PATCH && write->subresource == SUBRESOURCE_STATUS &&
           scan_is_object(write->request);
}

static void store(struct decoder *decoder, struct stored_head head, struct span text)
{
    decoder->has_met_job_pod = true;
    job_pods_add(decoder->job_pods, head.subject.namespace, head.job_pod);
    record_store_add(&decoder->set_aside, &decoder->stored, decoder->record,
                     (struct stored_record){.head = head, .text = text});
}

static void set_aside(struct decoder *decoder, const struct pod_write *write, struct span name,
                      struct span text)
{
    struct stored_head head = {
        .subject = {.kind = KIND_POD,
                    .namespace = decoder_intern(decoder, write->namespace),
                    .name = decoder->will_extract ? decoder_intern(decoder, name) : NULL,
                    .at = write->at,
                    .is_logged = true,
                    .is_job_pod = true},
        .job_pod = pod_key(write->namespace, name),
        .may_show_labels = write->verb != VERB_DELETE && !is_status_patch(write),
    };
    store(decoder, head, text);
}

bool take_if_named_job_pod(struct decoder *decoder)
{
    struct span name = decoder->record->job_pod, text = decoder->scanner.root;
    if (!name.length || decoder->will_extract)
        return false;
    struct span namespace = take_until(&name, '/');
    store(decoder,
          (struct stored_head){.subject.namespace = decoder_intern(decoder, namespace),
                               .job_pod = pod_key(namespace, name),
                               .may_show_labels = true},
          text);
    return true;
}

static void take_shown(struct decoder *decoder, const struct pod_write *write, struct span name)
{
    struct scanner *scanner = &decoder->scanner;
    enum bodies_kept kept = KEEP_ANSWER;
    if (is_status_patch(write)) {
        if (!changes_readiness(decoder, write->request))
            return;
        kept = KEEP_READINESS;
    } else if (write->verb == VERB_PATCH && scan_is_object(write->request)) {
        if (!scan_member(scanner, scan_member(scanner, write->request, "metadata"), "labels").data)
            return;
    } else if (write->verb == VERB_DELETE) {
        kept = KEEP_REQUEST;
    }
    buffer_truncate(&decoder->text, 0);
    trim_audit_record(decoder, KIND_POD, kept, &decoder->text);
    set_aside(decoder, write, name, buffer_span(&decoder->text));
}

/* The same as observation_is_incidental() would say. */
static bool is_incidental(struct decoder *decoder, const struct pod_write *write)
{
    return scan_is_object(write->request) &&
           (write->subresource == SUBRESOURCE_BINDING ||
            (is_status_patch(write) && !write->answer->whole.data &&
             !ready_condition(decoder, scan_member(&decoder->scanner, write->request, "status"))
                  .data));
}

bool take_if_job_pod(struct decoder *decoder, const struct pod_write *write)
{
    struct scanner *scanner = &decoder->scanner;
    const struct body_parts *pod = write->answer;
    struct span name = decode_string(decoder, pod->name);
    if (decoder->record->job_pod.data) {
        set_aside(decoder, write, name.length ? name : write->name, scanner->root);
        return true;
    }
    if (decoder->is_of_known_job_pod) {
        take_shown(decoder, write, write->name);
        return true;
    }
    if (!name.length || !pod->spec.data || !has_job_owner(scanner, pod->owners) ||
        uri_parameter(decoder, write->uri, "dryRun").data ||
        scan_integer(scan_member(scanner, pod->spec, "priority"), 0) > 0)
        return is_incidental(decoder, write) &&
               job_pods_have(decoder->job_pods, pod_key(write->namespace, write->name));

    census_count_named(&decoder->census, kind_name(KIND_POD),
                       (struct census_name){symbol_span(decoder->record->cluster), write->namespace,
                                            name, decode_string(decoder, pod->uid)});
    take_shown(decoder, write, name);
    return true;
}
