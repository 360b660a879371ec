#include "trim.h"

#include "doc/json.h"

struct trimmer {
    struct scanner *scanner;
    struct buffer *out;
    enum bodies_kept kept;
    bool has_data;
};

/* Adds one member as it is to be kept, or nothing. */
typedef void member_rule(struct trimmer *trimmer, const struct scan_walk *member);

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

static bool is_any(struct span key, const char *const *names)
{
    for (; *names; names++)
        if (span_is(key, *names))
            return true;
    return false;
}

#define IS_ANY(key, ...) is_any((key), (const char *const[]){__VA_ARGS__, NULL})

/* The annotations of a ConfigMap or a Secret can repeat its data. */
static void in_logged_metadata(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (!span_is(member->key, "managedFields") &&
        !(trimmer->has_data && span_is(member->key, "annotations")))
        keep(trimmer, member);
}

static void in_body(struct trimmer *trimmer, const struct scan_walk *member)
{
    if (span_is(member->key, "metadata")) {
        keep_by_rule(trimmer, member, in_logged_metadata);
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
    if (span_is(member->key, "conditions") || span_is(member->key, "phase"))
        keep(trimmer, member);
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
    if (span_is(member->key, "audit.k8s.io/truncated"))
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
        keep_by_rule(trimmer, member, in_annotations);
    } else if (IS_ANY(key, "apiVersion", "auditID", "stage", "requestURI", "verb", "sourceIPs",
                      "userAgent", "objectRef", "responseStatus", "requestReceivedTimestamp",
                      "stageTimestamp", "timestamp")) {
        keep(trimmer, member);
    }
}

void trim_audit_record(struct decoder *decoder, enum kind kind, enum bodies_kept kept,
                       struct buffer *out)
{
    struct trimmer trimmer = {&decoder->scanner, out, kept,
                              kind == KIND_SECRET || kind == KIND_CONFIG_MAP};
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
