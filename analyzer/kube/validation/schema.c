#include "schema.h"

#include "base/bisect.h"
#include "base/span.h"

#define IS_REQUIRED true
#define IS_OPTIONAL false

const struct field_schema FIELD_SCHEMAS[API_FIELD_COUNT] = {
#define TYPE(...)
#define FIELD(owner, name, shape, type, need, legal, keys)                                         \
    [owner##_##name] = {#name, legal, keys, API_##type, SHAPE_##shape, IS_##need},
#include "fields.def"
#undef TYPE
#undef FIELD
};

const struct type_schema TYPE_SCHEMAS[API_TYPE_COUNT] = {
#define TYPE(name, first, last) [API_##name] = {name##_##first, name##_##last + 1},
#define FIELD(...)
#include "fields.def"
#undef TYPE
#undef FIELD
};

#define TYPE(name, first, last)                                                                    \
    _Static_assert(name##_##last - name##_##first < FIELDS_PER_TYPE, #name " has too many "        \
                                                                           "fields");
#define FIELD(...)
#include "fields.def"
#undef TYPE
#undef FIELD

enum api_field field_named(enum api_type type, const char *name)
{
    enum api_field first = TYPE_SCHEMAS[type].first, end = TYPE_SCHEMAS[type].end;
    size_t before;
    BISECT(before, end - first, FIELD_SCHEMAS[first + before].name[0] < name[0]);
    for (enum api_field field = first + (unsigned)before; field < end; field++) {
        const char *known = FIELD_SCHEMAS[field].name;
        if (known[0] != name[0])
            break;
        if (known[1] == name[1] && strcmp(known, name) == 0)
            return field;
    }
    return NO_FIELD;
}

enum api_type type_of_object(const struct object *object)
{
    static const enum api_type types[KIND_COUNT] = {
        [KIND_DEPLOYMENT] = API_Deployment,
        [KIND_REPLICA_SET] = API_ReplicaSet,
        [KIND_POD] = API_Pod,
        [KIND_SERVICE] = API_Service,
        [KIND_STATEFUL_SET] = API_StatefulSet,
        [KIND_DAEMON_SET] = API_DaemonSet,
        [KIND_REPLICATION_CONTROLLER] = API_ReplicationController,
        [KIND_ARGO_ROLLOUT] = API_Rollout,
        [KIND_DEPLOYMENT_CONFIG] = API_DeploymentConfig,
        [KIND_JOB] = API_Job,
        [KIND_CRON_JOB] = API_CronJob,
        [KIND_BUDGET] = API_PodDisruptionBudget,
        [KIND_AUTOSCALER] = API_HorizontalPodAutoscaler,
        [KIND_CLAIM] = API_PersistentVolumeClaim,
    };
    /* v2beta1 has all of v1's fields, and metrics of a shape that no table holds. */
    if (object->kind == KIND_AUTOSCALER && (text_ends_with(object->api_version, "/v1") ||
                                            text_ends_with(object->api_version, "/v2beta1")))
        return API_HorizontalPodAutoscalerV1;
    return types[object->kind];
}

bool words_hold(const char *words, struct span word)
{
    for (struct span rest = span_of(words); rest.length;) {
        struct span each = take_until(&rest, ' ');
        if (each.length == word.length && memcmp(each.data, word.data, word.length) == 0)
            return true;
    }
    return false;
}
