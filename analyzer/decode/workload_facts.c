/* The status of a workload or a ReplicaSet, and what a ControllerRevision holds. */
#include "body.h"

/* For a number whose place may hold other text in a sound record; that reads as 0. */
static int64_t lenient_number(struct decoder *decoder, struct span value)
{
    bool has_text_for_number = decoder->has_text_for_number;
    int64_t number = decode_integer(decoder, value, 0);
    decoder->has_text_for_number = has_text_for_number;
    return GREATER(number, 0);
}

static struct span member_if_named(struct decoder *decoder, struct span object, const char *key)
{
    return key ? scan_member(&decoder->scanner, object, key) : (struct span){0};
}

const struct workload_status *workload_status(struct decoder *decoder, enum kind kind,
                                              struct span value)
{
    /* A ReplicaSet counts as a Deployment does. */
    const struct status_fields *fields =
        &workload_kind_of(kind == KIND_REPLICA_SET ? KIND_DEPLOYMENT : kind)->status;
    struct span observed, replicas, updated, ready, available, collisions, terminating, conditions;
    SCAN_FIELDS(&decoder->scanner, value, {"observedGeneration", &observed},
                {fields->replicas, &replicas}, {fields->updated, &updated}, {fields->ready, &ready},
                {fields->available, &available}, {"collisionCount", &collisions},
                {"terminatingReplicas", &terminating}, {"conditions", &conditions});
    struct workload_status status;
    memset(&status, 0, sizeof status);
    /* Early releases of Argo Rollouts wrote a hash here. */
    status.observed_generation = lenient_number(decoder, observed);
    status.replicas = decode_count(decoder, replicas, 0);
    status.updated = decode_count(decoder, updated, 0);
    status.ready = decode_count(decoder, ready, 0);
    status.available = decode_count(decoder, available, 0);
    status.collisions = decode_count(decoder, collisions, 0);
    status.terminating = decode_count(decoder, terminating, AMOUNT_UNKNOWN);
    status.desired = decode_count(decoder, member_if_named(decoder, value, fields->desired), 0);
    status.settled_revision =
        decode_symbol(decoder, member_if_named(decoder, value, fields->settled_revision));
    status.newest_revision =
        decode_symbol(decoder, member_if_named(decoder, value, fields->newest_revision));
    status.text = fields->has_more ? decode_json(decoder, value) : NULL;
    const struct wanted_condition wanted[] = {{"Available", &status.availability},
                                              {"Progressing", &status.progressing},
                                              {"ReplicaFailure", &status.replica_failure}};
    decode_conditions(decoder, conditions, false, wanted, COUNT_OF(wanted));
    return KEEP(decoder, status);
}

void add_revision_facts(struct decoder *decoder, const struct body_parts *body, struct facts *facts)
{
    struct scanner *scanner = &decoder->scanner;
    struct span data, revision;
    SCAN_FIELDS(scanner, body->whole, {"data", &data}, {"revision", &revision});
    struct span spec = scan_member(scanner, data, "spec");
    if (scan_is_object(scan_member(scanner, scan_member(scanner, spec, "template"), "spec")))
        facts->spec = decode_json(decoder, spec);
    int64_t number = lenient_number(decoder, revision);
    facts->revision = number <= INT32_MAX ? (int32_t)number : 0;
}
