#include "kube/placement.h"
#include "manifest/common/check.h"

/* What allows one pod in each domain: each node, or each value of a topology key. */
struct exclusion {
    const struct node *field;
    const char *topology_key; /* NULL for a host port */
};

/* The domains that admit the pod, counted no further than one beyond its replicas. */
static amount count_domains(const struct member *member, const char *topology_key)
{
    const struct cluster_view *cluster = member->space->cluster;
    amount enough = member->maker->least + 1, count = 0;
    struct arena scratch = {0};
    struct table seen = {0};
    for (size_t i = 0; i < cluster->nodes.count && count < enough; i++) {
        const struct object *node = cluster->nodes.items[i];
        if (!node_admits_pod(node, &member->maker->pod))
            continue;
        const char *domain = node->name;
        if (topology_key && !text_equal(topology_key, HOSTNAME_LABEL))
            domain = label_value(node_get(node_at(node->root, "metadata.labels"), topology_key));
        if (domain)
            table_slot(&scratch, &seen, domain, strlen(domain));
        /* A node without the key is in no domain, and takes any number of pods. */
        count = domain ? (amount)seen.entries.count : enough;
    }
    arena_free(&scratch);
    return count;
}

static const char *describe(struct arena *arena, struct exclusion exclusion)
{
    if (!exclusion.topology_key)
        return arena_format(arena, "host port %s allows one pod on each node",
                            exclusion.field->text);
    if (text_equal(exclusion.topology_key, HOSTNAME_LABEL))
        return "its anti-affinity allows one pod on each node";
    return arena_format(arena, "its anti-affinity allows one pod in each %s",
                        exclusion.topology_key);
}

static bool report_if_blocked(struct verdicts *out, const struct object_set *set,
                              const struct member *member, struct exclusion exclusion)
{
    if (member->object->kind == KIND_DAEMON_SET) {
        object_finding(out, member->object, exclusion.field,
                       "cannot roll: with maxSurge each new pod starts beside the old one, and %s",
                       describe(out->arena, exclusion))
            ->fix = "Set maxSurge to 0 and maxUnavailable to 1.";
        return true;
    }
    bool has_nodes = set->is_whole || (member->space->cluster->listed_kinds & KIND_BIT(KIND_NODE));
    amount domains = has_nodes ? count_domains(member, exclusion.topology_key) : 0;
    if (domains > member->maker->least)
        return false;
    const char *cause = describe(out->arena, exclusion);
    const char *replicas = replicas_phrase(out->arena, member);
    struct finding *finding;
    if (domains > 0 && !member->space->cluster->may_add_nodes) {
        finding = object_finding(out, member->object, exclusion.field,
                                 "cannot roll: it has %s and none may stop, %s, and only %" PRId64
                                 " can take its pods",
                                 replicas, cause, domains);
    } else {
        finding = object_finding(out, member->object, exclusion.field,
                                 "can roll only where %" PRId64
                                 " pods fit: it has %s and none may stop, and %s",
                                 member->maker->least + 1, replicas, cause);
        finding->severity = SEVERITY_NOTE;
    }
    if (member->maker->strategy->has_no_ceiling)
        finding->fix = "Keep room for a second set of pods, since this strategy runs both at once.";
    else if (!exclusion.topology_key)
        finding->fix = "Set maxUnavailable to 1, keep a spare node, or use a DaemonSet.";
    return true;
}

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    const struct pod_template *pod = &member->maker->pod;
    const struct node *port = pod_host_port(pod);
    const struct node *terms = node_at(pod->spec, "affinity.podAntiAffinity." REQUIRED_TERMS);
    if ((!port && !terms) || !must_surge(member))
        return;
    if (port && report_if_blocked(out, set, member, (struct exclusion){port, NULL}))
        return;
    NODE_EACH (term, terms) {
        const char *key = node_string(node_get(term, "topologyKey"));
        bool is_per_revision = node_list_has(node_get(term, "matchLabelKeys"),
                                             *controller_label_keys(member->object->kind));
        if (key && !text_is_placeholder(key) && !is_per_revision &&
            term_matches_own_pods(term, member->object, pod) == MATCH_ALL &&
            report_if_blocked(out, set, member, (struct exclusion){term, key}))
            return;
    }
}

const struct rule rule_placement_blocks_rollout = {
    .id = "placement-blocks-rollout",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "The surge pod has no node to run on",
    .why = "A host port or a required anti-affinity allows one pod on each node, or in each zone. "
           "With every one taken and maxUnavailable at 0, the new pod stays Pending and no old pod "
           "may stop, unless something adds a node. The default of 25% comes to 0 for up to 3 "
           "replicas.",
    .fix = "Set maxUnavailable to 1, or keep a spare node. For an anti-affinity, matchLabelKeys: "
           "[pod-template-hash] lets a new pod start beside an old one.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT
        "  replicas: 2\n"
        EXAMPLE_PODS
        "        ports: [{containerPort: 8080, hostPort: 80}]\n"
        "---\n"
        EXAMPLE_HEAD("v1", "Node", "node-1")
        "---\n"
        EXAMPLE_HEAD("v1", "Node", "node-2"),
    .good =
        EXAMPLE_DEPLOYMENT
        "  replicas: 2\n"
        "  strategy: {rollingUpdate: {maxUnavailable: 1}}\n"
        EXAMPLE_PODS
        "        ports: [{containerPort: 8080, hostPort: 80}]\n"
        "---\n"
        EXAMPLE_HEAD("v1", "Node", "node-1")
        "---\n"
        EXAMPLE_HEAD("v1", "Node", "node-2"),
    // clang-format on
    .on = STRATEGY_KINDS,
    .check_object = check,
};
