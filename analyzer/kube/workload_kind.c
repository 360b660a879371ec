#include "kube/workload_kind.h"

#include "base/span.h"
#include "kube/template.h"
#include "strategies.h"

#include <strings.h>

#define REPLICA_COUNTERS                                                                           \
    .replicas = "replicas", .updated = "updatedReplicas", .ready = "readyReplicas",                \
    .available = "availableReplicas"

static const struct workload_kind kinds[] = {
    {
        .kind = KIND_DEPLOYMENT,
        .short_name = "deploy",
        .json_list = "deployments",
        .revision_kind = KIND_REPLICA_SET,
        .hash_label = TEMPLATE_HASH_LABEL,
        .revision_annotation = REVISION_ANNOTATION,
        .history_annotation = REVISION_HISTORY_ANNOTATION,
        .desired_annotation = DESIRED_REPLICAS_ANNOTATION,
        .controller = "deployment-controller",
        .status = {REPLICA_COUNTERS},
        .read_strategy = strategy_read,
    },
    {
        .kind = KIND_STATEFUL_SET,
        .short_name = "sts",
        .json_list = "statefulSets",
        .revision_kind = KIND_CONTROLLER_REVISION,
        .hash_label = CONTROLLER_REVISION_HASH_LABEL,
        .numbers_pods = true,
        .controller = "statefulset-controller",
        .status = {REPLICA_COUNTERS, .settled_revision = "currentRevision",
                   .newest_revision = "updateRevision"},
        .read_strategy = stateful_set_strategy,
    },
    {
        .kind = KIND_DAEMON_SET,
        .short_name = "ds",
        .json_list = "daemonSets",
        .revision_kind = KIND_CONTROLLER_REVISION,
        .hash_label = CONTROLLER_REVISION_HASH_LABEL,
        .pins_pods = true,
        .controller = "daemon-set-controller",
        .status = {.replicas = "currentNumberScheduled",
                   .updated = "updatedNumberScheduled",
                   .ready = "numberReady",
                   .available = "numberAvailable",
                   .desired = "desiredNumberScheduled"},
        .read_strategy = daemon_set_strategy,
    },
    {
        .kind = KIND_ARGO_ROLLOUT,
        .short_name = "ro",
        .json_list = "argoRollouts",
        .revision_kind = KIND_REPLICA_SET,
        .hash_label = ARGO_HASH_LABEL,
        .revision_annotation = "rollout.argoproj.io/revision",
        .history_annotation = "rollout.argoproj.io/revision-history",
        .desired_annotation = "rollout.argoproj.io/desired-replicas",
        .controller = "argo-rollouts",
        .program = "rollouts-controller",
        .status = {REPLICA_COUNTERS, .settled_revision = "stableRS",
                   .newest_revision = "currentPodHash", .has_more = true},
        .read_strategy = argo_rollout_strategy,
    },
};

size_t workload_kind_count(void)
{
    return COUNT_OF(kinds);
}

const struct workload_kind *workload_kind_at(size_t index)
{
    return &kinds[index];
}

const struct workload_kind *workload_kind_of(enum kind kind)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].kind == kind)
            return &kinds[i];
    return NULL;
}

const struct workload_kind *workload_kind_named(const char *kind)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(kind, kind_name(kinds[i].kind)))
            return &kinds[i];
    return NULL;
}

static bool spells(struct span word, const char *name)
{
    return word.length == strlen(name) && strncasecmp(word.data, name, word.length) == 0;
}

const struct workload_kind *workload_kind_typed(struct span word)
{
    struct span group = word, name = take_until(&group, '.');
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        enum kind kind = kinds[i].kind;
        bool is_named = spells(name, kind_name(kind)) || spells(name, kind_resource(kind)) ||
                        spells(name, kinds[i].short_name);
        if (is_named &&
            (!group.length || kind_of_resource(group, span_of(kind_resource(kind))) == kind))
            return &kinds[i];
    }
    return NULL;
}

kind_set workload_kinds(void)
{
    kind_set set = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        set |= KIND_BIT(kinds[i].kind);
    return set;
}

enum kind kind_owned_by(enum kind kind)
{
    const struct workload_kind *workload = workload_kind_of(kind);
    if (workload && workload->revision_kind == KIND_REPLICA_SET)
        return KIND_REPLICA_SET;
    return workload || kind == KIND_REPLICA_SET ? KIND_POD : KIND_OTHER;
}

bool kind_owns(enum kind owner, enum kind owned)
{
    const struct workload_kind *workload = workload_kind_of(owner);
    return owned != KIND_OTHER &&
           (kind_owned_by(owner) == owned || (workload && workload->revision_kind == owned));
}

struct strategy strategy_of(enum kind kind, const struct node *spec, const char *api_version)
{
    const struct workload_kind *workload = workload_kind_of(kind);
    if (workload && node_is(spec, NODE_MAP))
        return workload->read_strategy(spec, api_version);
    return strategy_read(kind == KIND_REPLICA_SET ? spec : NULL, api_version);
}

const char *revision_hash(const char *name)
{
    const char *dash = name ? strrchr(name, '-') : NULL;
    return dash ? dash + 1 : name;
}
