/* The facts that all kinds share, and those of the kinds that have few of their own. */
#include "body.h"

void body_split(struct decoder *decoder, struct span body, struct body_parts *parts)
{
    parts->whole = body;
    SCAN_FIELDS(&decoder->scanner, body, {"kind", &parts->kind},
                {"apiVersion", &parts->api_version}, {"metadata", &parts->metadata},
                {"spec", &parts->spec}, {"status", &parts->status}, {"items", &parts->items});
    SCAN_FIELDS(&decoder->scanner, parts->metadata, {"name", &parts->name},
                {"generateName", &parts->generate_name}, {"namespace", &parts->namespace},
                {"uid", &parts->uid}, {"resourceVersion", &parts->version},
                {"generation", &parts->generation}, {"selfLink", &parts->self_link},
                {"creationTimestamp", &parts->created}, {"deletionTimestamp", &parts->deleting},
                {"deletionGracePeriodSeconds", &parts->grace_seconds}, {"labels", &parts->labels},
                {"annotations", &parts->annotations}, {"ownerReferences", &parts->owners},
                {"managedFields", &parts->managed_fields});
}

void facts_clear(struct facts *facts)
{
    memset(facts, 0, sizeof *facts);
    facts->created = facts->deleting = MOMENT_UNKNOWN;
}

const struct owner *decode_owner(struct decoder *decoder, struct span references)
{
    SCAN_ITEMS (reference, &decoder->scanner, references) {
        struct span kind, name, uid, controller;
        SCAN_FIELDS(&decoder->scanner, reference.value, {"kind", &kind}, {"name", &name},
                    {"uid", &uid}, {"controller", &controller});
        if (scan_is_true(controller)) {
            struct owner owner = {decode_symbol(decoder, kind), decode_symbol(decoder, name),
                                  decode_symbol(decoder, uid)};
            return INTERN(decoder, owner);
        }
    }
    return NULL;
}

static int64_t generation_in(struct decoder *decoder, struct span value)
{
    int64_t generation = decode_integer(decoder, value, 0);
    return GREATER(generation, 0);
}

static void add_metadata(struct decoder *decoder, enum kind kind, const struct body_parts *body,
                         struct facts *facts)
{
    facts->labels = decode_json(decoder, body->labels);
    if (kind == KIND_SECRET || kind == KIND_CONFIG_MAP)
        facts->known &= ~(unsigned)FACT_ANNOTATIONS; /* they can repeat the data */
    else
        facts->annotations = decode_json(decoder, body->annotations);
    facts->owner = decode_owner(decoder, body->owners);
    facts->generate_name = decode_symbol(decoder, body->generate_name);
    facts->created = decode_moment(decoder, body->created);
    facts->deleting = decode_moment(decoder, body->deleting);
    facts->grace_seconds = decode_count(decoder, body->grace_seconds, 0);
    facts->generation = generation_in(decoder, body->generation);
}

static void set_replicas(struct decoder *decoder, struct facts *facts, struct span replicas,
                         int32_t if_absent)
{
    int32_t count =
        scan_is_set(replicas) ? decode_count(decoder, replicas, AMOUNT_UNKNOWN) : if_absent;
    if (!amount_known(count))
        facts->known &= ~(unsigned)FACT_REPLICAS;
    else
        facts->replicas = count;
}

static bool has_replicas(enum kind kind)
{
    return kind == KIND_DEPLOYMENT || kind == KIND_REPLICA_SET || kind == KIND_STATEFUL_SET ||
           kind == KIND_REPLICATION_CONTROLLER || kind == KIND_ARGO_ROLLOUT;
}

static void add_spec(struct decoder *decoder, enum kind kind, const struct body_parts *body,
                     struct facts *facts)
{
    if (kind == KIND_OTHER || kind == KIND_CUSTOM) {
        facts->known &= ~(unsigned)FACT_SPEC;
        return;
    }
    facts->spec = decode_json(decoder, body->spec);
    if (has_replicas(kind) && facts->known & FACT_REPLICAS) {
        struct span replicas = scan_member(&decoder->scanner, body->spec, "replicas");
        /* Then the ports are in quotes too, and the spec's readers cannot tell "80" from a name. */
        decoder->has_text_for_number |= scan_is_string(replicas);
        set_replicas(decoder, facts, replicas, facts->spec ? 1 : AMOUNT_UNKNOWN);
    }
}

static const struct workload_status *workload_status(struct decoder *decoder, struct span value)
{
    struct span observed, replicas, updated, ready, available, collisions, terminating, conditions;
    SCAN_FIELDS(&decoder->scanner, value, {"observedGeneration", &observed},
                {"replicas", &replicas}, {"updatedReplicas", &updated}, {"readyReplicas", &ready},
                {"availableReplicas", &available}, {"collisionCount", &collisions},
                {"terminatingReplicas", &terminating}, {"conditions", &conditions});
    struct workload_status status;
    memset(&status, 0, sizeof status);
    status.observed_generation = generation_in(decoder, observed);
    status.replicas = decode_count(decoder, replicas, 0);
    status.updated = decode_count(decoder, updated, 0);
    status.ready = decode_count(decoder, ready, 0);
    status.available = decode_count(decoder, available, 0);
    status.collisions = decode_count(decoder, collisions, 0);
    status.terminating = decode_count(decoder, terminating, AMOUNT_UNKNOWN);
    const struct wanted_condition wanted[] = {{"Available", &status.availability},
                                              {"Progressing", &status.progressing},
                                              {"ReplicaFailure", &status.replica_failure}};
    decode_conditions(decoder, conditions, false, wanted, COUNT_OF(wanted));
    return KEEP(decoder, status);
}

static const struct node_status *node_status(struct decoder *decoder, struct span value)
{
    struct node_status status = {0};
    decode_conditions(decoder, scan_member(&decoder->scanner, value, "conditions"), false,
                      &(struct wanted_condition){"Ready", &status.ready}, 1);
    return KEEP(decoder, status);
}

static void add_status(struct decoder *decoder, enum kind kind, struct span status,
                       struct facts *facts)
{
    if (kind == KIND_DEPLOYMENT || kind == KIND_REPLICA_SET)
        facts->workload = workload_status(decoder, status);
    else if (kind == KIND_NODE)
        facts->node = node_status(decoder, status);
    else if (kind == KIND_QUOTA || kind == KIND_BUDGET || kind == KIND_AUTOSCALER)
        facts->status = decode_json(decoder, status);
}

const struct facts *facts_of_object(struct decoder *decoder, enum kind kind,
                                    const struct body_parts *body, unsigned known)
{
    struct facts facts;
    facts_clear(&facts);
    facts.known = known;
    add_metadata(decoder, kind, body, &facts);
    if (kind == KIND_POD && known & FACT_SPEC) {
        add_pod_facts(decoder, body, &facts);
    } else if (known & FACT_SPEC) {
        add_spec(decoder, kind, body, &facts);
        if (known & FACT_STATUS && scan_is_object(body->status))
            add_status(decoder, kind, body->status, &facts);
    }
    return KEEP(decoder, facts);
}

const struct facts *facts_of_scale(struct decoder *decoder, const struct body_parts *body,
                                   bool is_patch)
{
    struct facts facts;
    facts_clear(&facts);
    facts.known = FACT_REPLICAS;
    /* A Scale leaves out a count of 0. */
    set_replicas(decoder, &facts, scan_member(&decoder->scanner, body->spec, "replicas"),
                 is_patch ? AMOUNT_UNKNOWN : 0);
    return facts.known ? KEEP(decoder, facts) : NULL;
}
