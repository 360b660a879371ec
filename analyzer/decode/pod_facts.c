/* A pod's facts: from the pod, from the kubelet's patch, and from its Binding. */
#include "body.h"

static const struct termination *termination_of(struct decoder *decoder, struct span value)
{
    if (!scan_is_object(value))
        return NULL;
    struct span reason, exit_code, started, finished;
    SCAN_FIELDS(&decoder->scanner, value, {"reason", &reason}, {"exitCode", &exit_code},
                {"startedAt", &started}, {"finishedAt", &finished});
    struct termination termination;
    memset(&termination, 0, sizeof termination);
    termination.reason = decode_symbol(decoder, reason);
    termination.exit_code = (int32_t)decode_integer(decoder, exit_code, 0);
    termination.started = decode_moment(decoder, started);
    termination.finished = decode_moment(decoder, finished);
    return KEEP(decoder, termination);
}

static void add_container(struct decoder *decoder, struct span value, struct buffer *out)
{
    struct scanner *scanner = &decoder->scanner;
    struct span name, state, last_state, restarts, waiting, running, terminated;
    struct span reason, message;
    SCAN_FIELDS(scanner, value, {"name", &name}, {"state", &state}, {"lastState", &last_state},
                {"restartCount", &restarts});
    SCAN_FIELDS(scanner, state, {"waiting", &waiting}, {"running", &running},
                {"terminated", &terminated});
    SCAN_FIELDS(scanner, waiting, {"reason", &reason}, {"message", &message});

    struct container_status status;
    memset(&status, 0, sizeof status);
    status.name = decode_symbol(decoder, name);
    status.waiting_reason = decode_symbol(decoder, reason);
    status.waiting_message = decode_symbol(decoder, message);
    status.running_since = decode_moment(decoder, scan_member(scanner, running, "startedAt"));
    status.terminated = termination_of(decoder, terminated);
    status.last_terminated =
        termination_of(decoder, scan_member(scanner, last_state, "terminated"));
    status.restarts = decode_count(decoder, restarts, 0);
    buffer_add(out, &status, sizeof status);
}

static const struct container_statuses *containers_of(struct decoder *decoder, struct span list)
{
    struct buffer *out = &decoder->text;
    struct container_statuses head = {0};
    buffer_truncate(out, 0);
    buffer_add(out, &head, sizeof head);
    SCAN_ITEMS (item, &decoder->scanner, list) {
        add_container(decoder, item.value, out);
        head.count++;
    }
    memcpy(out->data, &head, sizeof head);
    return head.count ? decoder_keep(decoder, out->data, out->length) : NULL;
}

static enum phase phase_of(struct span text)
{
    return span_is(text, "Running")     ? PHASE_RUNNING
           : span_is(text, "Pending")   ? PHASE_PENDING
           : span_is(text, "Succeeded") ? PHASE_SUCCEEDED
           : span_is(text, "Failed")    ? PHASE_FAILED
                                        : PHASE_UNKNOWN;
}

/* Returns the facts that the value mentions. */
static unsigned read_status(struct decoder *decoder, struct span value, bool is_patch,
                            struct pod_status *status)
{
    struct span phase, reason, conditions, containers, init_containers;
    SCAN_FIELDS(&decoder->scanner, value, {"phase", &phase}, {"reason", &reason},
                {"conditions", &conditions}, {"containerStatuses", &containers},
                {"initContainerStatuses", &init_containers});
    memset(status, 0, sizeof *status);
    status->phase = phase_of(decode_string(decoder, phase));
    status->reason = decode_symbol(decoder, reason);
    const struct wanted_condition wanted[] = {{"Ready", &status->ready},
                                              {"ContainersReady", &status->containers_ready},
                                              {"PodScheduled", &status->scheduled},
                                              {"DisruptionTarget", &status->disruption}};
    decode_conditions(decoder, conditions, is_patch, wanted, COUNT_OF(wanted));
    status->containers = containers_of(decoder, containers);
    status->init_containers = containers_of(decoder, init_containers);
    return (phase.data ? FACT_PHASE : 0U) | (containers.data ? FACT_CONTAINERS : 0U) |
           (init_containers.data ? FACT_INIT_CONTAINERS : 0U);
}

static void add_comma(struct buffer *out)
{
    char last = out->data[out->length - 1];
    if (last != '{' && last != '[')
        buffer_add_char(out, ',');
}

static void add_key(struct buffer *out, struct span key)
{
    add_comma(out);
    buffer_add_char(out, '"');
    buffer_add(out, key.data, key.length);
    buffer_add_text(out, "\":");
}

static void add_member(struct decoder *decoder, const struct scan_walk *member)
{
    struct span value = scan_compact(&decoder->scanner, member->value);
    add_key(&decoder->text, member->key);
    buffer_add(&decoder->text, value.data, value.length);
}

/* Protobuf's JSON has this number in quotes, as it has every one of 64 bits. */
static void add_grace(struct decoder *decoder, const struct scan_walk *member)
{
    if (!scan_is_string(member->value)) {
        add_member(decoder, member);
        return;
    }
    int32_t seconds = decode_count(decoder, member->value, AMOUNT_UNKNOWN);
    add_key(&decoder->text, member->key);
    buffer_format(&decoder->text, "%d", seconds);
}

bool container_field_is_kept(struct span key)
{
    return span_is(key, "name") || span_is(key, "image") || span_is(key, "ports") ||
           span_is(key, "restartPolicy") || span_is(key, "readinessProbe") ||
           span_is(key, "livenessProbe") || span_is(key, "startupProbe") ||
           span_is(key, "lifecycle");
}

static void add_cut_containers(struct decoder *decoder, const struct scan_walk *list)
{
    add_key(&decoder->text, list->key);
    buffer_add_char(&decoder->text, '[');
    SCAN_ITEMS (container, &decoder->scanner, list->value) {
        add_comma(&decoder->text);
        buffer_add_char(&decoder->text, '{');
        SCAN_MEMBERS (member, &decoder->scanner, container.value)
            if (container_field_is_kept(member.key))
                add_member(decoder, &member);
        buffer_add_char(&decoder->text, '}');
    }
    buffer_add_char(&decoder->text, ']');
}

/* What differs between siblings is left out, so that they all share one text. */
static symbol cut_spec(struct decoder *decoder, struct span spec)
{
    if (!scan_is_object(spec))
        return NULL;
    buffer_truncate(&decoder->text, 0);
    buffer_add_char(&decoder->text, '{');
    SCAN_MEMBERS (member, &decoder->scanner, spec) {
        if (span_is(member.key, "containers") || span_is(member.key, "initContainers"))
            add_cut_containers(decoder, &member);
        else if (span_is(member.key, "terminationGracePeriodSeconds"))
            add_grace(decoder, &member);
        else if (span_is(member.key, "readinessGates"))
            add_member(decoder, &member);
    }
    buffer_add_char(&decoder->text, '}');
    return decoder_intern(decoder, buffer_span(&decoder->text));
}

static struct span first_item(struct scanner *scanner, struct span object, const char *key)
{
    struct scan_walk items = scan_items(scanner, scan_member(scanner, object, key));
    return scan_next(&items) ? items.value : (struct span){0};
}

/* The controller puts the same one field, metadata.name, into every term. */
static symbol pinned_node(struct decoder *decoder, struct span spec)
{
    struct scanner *scanner = &decoder->scanner;
    struct span affinity =
        scan_member(scanner, scan_member(scanner, spec, "affinity"), "nodeAffinity");
    struct span required =
        scan_member(scanner, affinity, "requiredDuringSchedulingIgnoredDuringExecution");
    struct span field =
        first_item(scanner, first_item(scanner, required, "nodeSelectorTerms"), "matchFields");
    return decode_symbol(decoder, first_item(scanner, field, "values"));
}

static symbol node_name(struct decoder *decoder, struct span spec)
{
    return decode_symbol(decoder, scan_member(&decoder->scanner, spec, "nodeName"));
}

/* A pod's spec changes once, when it is bound. */
static void read_owned_spec(struct decoder *decoder, struct span spec, symbol *cut, symbol *node)
{
    enum { CUT, NODE };
    const void **known = decoder_recall(decoder, READING_POD_SPEC, spec);
    *cut = known[CUT] ? known[CUT] : cut_spec(decoder, spec);
    if (!known[CUT])
        known[NODE] = node_name(decoder, spec);
    known[CUT] = decoder->has_text_for_number ? NULL : *cut;
    *node = known[NODE];
}

void add_pod_facts(struct decoder *decoder, const struct body_parts *body, struct facts *facts)
{
    struct pod_status status;
    read_status(decoder, facts->known & FACT_STATUS ? body->status : (struct span){0}, false,
                &status);
    if (facts->owner) {
        read_owned_spec(decoder, body->spec, &facts->spec, &status.node);
    } else {
        facts->spec = decode_json(decoder, body->spec);
        status.node = node_name(decoder, body->spec);
    }
    const struct workload_kind *owner =
        facts->owner && !status.node ? workload_kind_named(facts->owner->kind) : NULL;
    if (owner && owner->pins_pods)
        status.pinned_to = pinned_node(decoder, body->spec);
    facts->pod = KEEP(decoder, status);
}

static const struct facts *partial_facts(struct decoder *decoder, unsigned known,
                                         const struct pod_status *status)
{
    struct facts facts;
    facts_clear(&facts);
    facts.known = known;
    facts.pod = KEEP(decoder, *status);
    return KEEP(decoder, facts);
}

const struct facts *facts_of_pod_status_patch(struct decoder *decoder,
                                              const struct body_parts *body)
{
    struct pod_status status;
    unsigned known = read_status(decoder, body->status, true, &status);
    return partial_facts(decoder, known, &status);
}

const struct facts *facts_of_binding(struct decoder *decoder, const struct body_parts *body)
{
    struct span target = scan_member(&decoder->scanner, body->whole, "target");
    struct pod_status status;
    memset(&status, 0, sizeof status);
    status.node = decode_symbol(decoder, scan_member(&decoder->scanner, target, "name"));
    return status.node ? partial_facts(decoder, FACT_NODE, &status) : NULL;
}
