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

static symbol owner_kind(struct decoder *decoder, struct span api_version, struct span kind)
{
    symbol name = decode_symbol(decoder, kind);
    if (!workload_kind_named(name))
        return name;
    api_version = decode_string(decoder, api_version);
    if (kind_of_object(api_version, symbol_span(name)) != KIND_CUSTOM)
        return name;
    struct span group = take_until(&api_version, '/');
    return intern(decoder->symbols,
                  arena_format(&decoder->scratch, "%s.%.*s", name, (int)group.length, group.data));
}

static const struct owner *read_owner(struct decoder *decoder, struct span references)
{
    SCAN_ITEMS (reference, &decoder->scanner, references) {
        struct span api_version, kind, name, uid, controller;
        SCAN_FIELDS(&decoder->scanner, reference.value, {"apiVersion", &api_version},
                    {"kind", &kind}, {"name", &name}, {"uid", &uid}, {"controller", &controller});
        if (scan_is_true(controller)) {
            struct owner owner = {owner_kind(decoder, api_version, kind),
                                  decode_symbol(decoder, name), decode_symbol(decoder, uid)};
            return INTERN(decoder, owner);
        }
    }
    return NULL;
}

const struct owner *decode_owner(struct decoder *decoder, struct span references)
{
    if (!references.data)
        return NULL;
    const void **owner = decoder_recall(decoder, READING_OWNER, references);
    if (!*owner)
        *owner = read_owner(decoder, references);
    return *owner;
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
    const struct workload_kind *workload = workload_kind_of(kind);
    return workload ? !workload->status.desired
                    : kind == KIND_REPLICA_SET || kind == KIND_REPLICATION_CONTROLLER;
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
    if (kind_keeps_pods(kind))
        facts->workload = workload_status(decoder, kind, status);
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
    } else if (kind == KIND_CONTROLLER_REVISION && known & FACT_SPEC) {
        add_revision_facts(decoder, body, &facts);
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
