#include "trim.h"

#include "audit.h"
#include "doc/json.h"

struct trimmer {
    struct scanner *scanner;
    struct buffer *out;
    enum bodies_kept kept;
    enum kind kind;
    bool has_data;
    bool has_controller; /* as the metadata of the body at hand has shown */
};

/* Adds one member as it is to be kept, or nothing. */
typedef void member_rule(struct trimmer *trimmer, const struct scan_walk *member);

static member_rule in_body;

static void add_comma(struct buffer *out)
{
    char last = out->data[out->length - 1];
    if (last != '{' && last != '[')
        buffer_add_char(out, ',');
}

static void add_key(struct trimmer *trimmer, const struct scan_walk *member)
{
    add_comma(trimmer->out);
    /* Where it stands as usual, it needs no escaping anew. */
    if (span_end(member->key) + strlen("\":") == member->value.data) {
        buffer_add(trimmer->out, member->key.data - 1, member->key.length + strlen("\"\":"));
    } else {
        json_text_quote(trimmer->out, member->key);
        buffer_add_char(trimmer->out, ':');
    }
}

static void add_whole(struct trimmer *trimmer, struct span value)
{
    value = scan_compact(trimmer->scanner, value);
    buffer_add(trimmer->out, value.data, value.length);
}

static void keep(struct trimmer *trimmer, const struct scan_walk *member)
{
    add_key(trimmer, member);
    add_whole(trimmer, member->value);
}

/* The rule applies to an object, and to each object in an array. */
static void add_by_rule(struct trimmer *trimmer, struct span value, member_rule *rule)
{
    if (scan_is_object(value)) {
        buffer_add_char(trimmer->out, '{');
        SCAN_MEMBERS (member, trimmer->scanner, value)
            rule(trimmer, &member);
        buffer_add_char(trimmer->out, '}');
        trimmer->has_controller &= rule != in_body;
    } else if (scan_is_array(value)) {
        buffer_add_char(trimmer->out, '[');
        SCAN_ITEMS (item, trimmer->scanner, value) {
            add_comma(trimmer->out);
            add_by_rule(trimmer, item.value, rule);
        }
        buffer_add_char(trimmer->out, ']');
    } else {
        add_whole(trimmer, trimmer->has_data && scan_is_string(value) ? span_of("\"\"") : value);
    }
}

static void keep_by_rule(struct trimmer *trimmer, const struct scan_walk *member, member_rule *rule)
{
    add_key(trimmer, member);
    add_by_rule(trimmer, member->value, rule);
}

/* Inlined and unrolled, so that each name becomes a comparison with constants. */
__attribute__((always_inline)) static inline bool is_any(struct span key, const char *const *names,
                                                         size_t count)
{
#pragma GCC unroll 32
    for (size_t i = 0; i < count; i++)
        if (span_is(key, names[i]))
            return true;
    return false;
}

#define IS_ANY(key, ...)                                                                           \
    is_any((key), (const char *const[]){__VA_ARGS__},                                              \
           COUNT_OF(((const char *const[]){__VA_ARGS__})))

static void in_condition(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (!IS_ANY(member->key, "lastProbeTime", "observedGeneration"))
        keep(trimmer, member);
}

static bool is_condition_kept(struct trimmer *trimmer, struct span condition)
{
    struct scanner *scanner = trimmer->scanner;
    struct span type = scan_string(scanner, scan_member(scanner, condition, "type"));
    return trimmer->kept == KEEP_READINESS
               ? span_is(type, "Ready")
               : !IS_ANY(type, "Initialized", "PodReadyToStartContainers");
}

static void keep_conditions(struct trimmer *trimmer, const struct scan_walk *member)
{
    add_key(trimmer, member);
    buffer_add_char(trimmer->out, '[');
    SCAN_ITEMS (condition, trimmer->scanner, member->value) {
        if (is_condition_kept(trimmer, condition.value)) {
            add_comma(trimmer->out);
            add_by_rule(trimmer, condition.value, in_condition);
        }
    }
    buffer_add_char(trimmer->out, ']');
}

static void in_container_status(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (IS_ANY(member->key, "name", "state", "lastState", "restartCount"))
        keep(trimmer, member);
}

static void in_pod_status(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (span_is(member->key, "conditions"))
        keep_conditions(trimmer, member);
    else if (IS_ANY(member->key, "containerStatuses", "initContainerStatuses"))
        keep_by_rule(trimmer, member, in_container_status);
    else if (IS_ANY(member->key, "phase", "reason", "message", "startTime"))
        keep(trimmer, member);
}

static void in_container(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (container_field_is_kept(member->key))
        keep(trimmer, member);
}

/* Of a pod that has a controller, whose template has the rest. */
static void in_pod_spec(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (IS_ANY(member->key, "containers", "initContainers"))
        keep_by_rule(trimmer, member, in_container);
    else if (IS_ANY(member->key, "terminationGracePeriodSeconds", "readinessGates", "nodeName",
                    "affinity", "priority"))
        keep(trimmer, member);
}

/* The annotations of a ConfigMap or a Secret can repeat its data. */
static void in_logged_metadata(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (span_is(member->key, "ownerReferences"))
        SCAN_ITEMS (owner, trimmer->scanner, member->value)
            trimmer->has_controller |=
                scan_is_true(scan_member(trimmer->scanner, owner.value, "controller"));
    if (!span_is(member->key, "managedFields") &&
        !(trimmer->has_data && span_is(member->key, "annotations")))
        keep(trimmer, member);
}

/* The record's user says as much. */
static bool names_reporter(struct span key)
{
    return IS_ANY(key, "source", "deprecatedSource", "reportingComponent", "reportingController",
                  "reportingInstance");
}

static void in_body(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (trimmer->kind == KIND_EVENT && names_reporter(member->key))
        return;
    if (span_is(member->key, "metadata")) {
        keep_by_rule(trimmer, member, in_logged_metadata);
    } else if (trimmer->kind == KIND_POD && span_is(member->key, "status")) {
        keep_by_rule(trimmer, member, in_pod_status);
    } else if (trimmer->kind == KIND_POD && span_is(member->key, "spec") &&
               trimmer->has_controller) {
        keep_by_rule(trimmer, member, in_pod_spec);
    } else if (span_is(member->key, "items")) {
        keep_by_rule(trimmer, member, in_body);
    } else if (!trimmer->has_data ||
               IS_ANY(member->key, "kind", "apiVersion", "op", "path", "code", "details", "dryRun",
                      "preconditions", "gracePeriodSeconds", "propagationPolicy",
                      "orphanDependents")) {
        keep(trimmer, member);
    } else {
        add_key(trimmer, member);
        buffer_add_text(trimmer->out, "{}");
    }
}

static void in_readiness_status(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (span_is(member->key, "phase"))
        keep(trimmer, member);
    else if (span_is(member->key, "conditions"))
        keep_conditions(trimmer, member);
}

static void in_readiness_patch(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (span_is(member->key, "status"))
        keep_by_rule(trimmer, member, in_readiness_status);
    else
        in_body(trimmer, member);
}

static void in_user(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (span_is(member->key, "username"))
        keep(trimmer, member);
}

static void in_annotations(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (span_is(member->key, TRUNCATED_ANNOTATION))
        keep(trimmer, member);
}

static void in_record(struct trimmer *trimmer, const struct scan_walk *member)
{
    struct span key = member->key;
    if (span_is(key, "requestObject")) {
        if (trimmer->kept != KEEP_ANSWER)
            keep_by_rule(trimmer, member,
                         trimmer->kept == KEEP_READINESS ? in_readiness_patch : in_body);
    } else if (span_is(key, "responseObject")) {
        if (trimmer->kept == KEEP_BOTH || trimmer->kept == KEEP_ANSWER)
            keep_by_rule(trimmer, member, in_body);
    } else if (span_is(key, "user") || span_is(key, "impersonatedUser")) {
        keep_by_rule(trimmer, member, in_user);
    } else if (span_is(key, "annotations")) {
        if (scan_member(trimmer->scanner, member->value, TRUNCATED_ANNOTATION).data)
            keep_by_rule(trimmer, member, in_annotations);
    } else if (span_is(key, "requestURI")) {
        /* objectRef says all that the path does. */
        if (span_contains(scan_string(trimmer->scanner, member->value), "?"))
            keep(trimmer, member);
    } else if (IS_ANY(key, "apiVersion", "auditID", "stage", "verb", "sourceIPs", "userAgent",
                      "objectRef", "responseStatus", "requestReceivedTimestamp", "stageTimestamp",
                      "timestamp")) {
        keep(trimmer, member);
    }
}

void trim_audit_record(struct decoder *decoder, enum kind kind, enum bodies_kept kept,
                       struct buffer *out)
{
    struct trimmer trimmer = {
        &decoder->scanner, out, kept, kind, kind == KIND_SECRET || kind == KIND_CONFIG_MAP, false};
    add_by_rule(&trimmer, decoder->scanner.root, in_record);
}

/* A dump is dated by these. */
static void in_managed_fields(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (span_is(member->key, "time"))
        keep(trimmer, member);
}

static void in_dumped_metadata(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (span_is(member->key, "managedFields"))
        keep_by_rule(trimmer, member, in_managed_fields);
    else
        keep(trimmer, member);
}

static void in_object(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (span_is(member->key, "metadata"))
        keep_by_rule(trimmer, member, in_dumped_metadata);
    else
        keep(trimmer, member);
}

void trim_object(struct decoder *decoder, struct buffer *out)
{
    add_by_rule(&(struct trimmer){.scanner = &decoder->scanner, .out = out}, decoder->scanner.root,
                in_object);
}
