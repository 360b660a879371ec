/* Which kind an object is, also where a collector left the kind out. */
#include "kube/template.h"
#include "records.h"

/* Takes off the text after the last `separator`, or all of it. */
static struct span take_last(struct span *text, char separator)
{
    size_t start = text->length;
    while (start && text->data[start - 1] != separator)
        start--;
    struct span taken = span_after(*text, start);
    text->length = start ? start - 1 : 0;
    return taken;
}

static void set_kind(struct decoder *decoder, enum kind kind, struct object_type *type)
{
    type->kind = kind;
    type->name = intern(decoder->symbols, kind_name(kind));
    if (!type->api_version)
        type->api_version = intern(decoder->symbols, kind_api_version(kind));
}

/* "/api/VERSION/" or "/apis/GROUP/VERSION/", then "[namespaces/NS/]RESOURCE/NAME". */
static enum kind kind_by_link(struct span link)
{
    take_until(&link, '/');
    struct span group =
        span_is(take_until(&link, '/'), "apis") ? take_until(&link, '/') : (struct span){0};
    take_until(&link, '/');
    struct span resource = take_until(&link, '/');
    take_until(&link, '/');
    if (span_is(resource, "namespaces") && link.length)
        resource = take_until(&link, '/');
    return kind_of_resource(group, resource);
}

enum part { WHOLE, SPEC, STATUS };

/* A member that only one kind has, once those above it are ruled out. */
static const struct {
    enum part part;
    const char *key, *with_spec_key;
    enum kind kind;
} shapes[] = {
    {WHOLE, "involvedObject", NULL, KIND_EVENT},
    {WHOLE, "regarding", NULL, KIND_EVENT},
    {SPEC, "containers", NULL, KIND_POD},
    {SPEC, "progressDeadlineSeconds", "template", KIND_DEPLOYMENT},
    {SPEC, "podManagementPolicy", "template", KIND_STATEFUL_SET},
    {STATUS, "desiredNumberScheduled", "template", KIND_DAEMON_SET},
    {SPEC, "jobTemplate", "schedule", KIND_CRON_JOB},
    {SPEC, "backoffLimit", "template", KIND_JOB},
    {SPEC, "scaleTargetRef", "maxReplicas", KIND_AUTOSCALER},
    {SPEC, "sessionAffinity", NULL, KIND_SERVICE},
    {STATUS, "disruptionsAllowed", NULL, KIND_BUDGET},
    {STATUS, "nodeInfo", NULL, KIND_NODE},
    {SPEC, "accessModes", "resources", KIND_CLAIM},
};

static bool has(struct decoder *decoder, struct span object, const char *key)
{
    return scan_is_set(scan_member(&decoder->scanner, object, key));
}

/* These three have no member of their own that is always there. */
static enum kind replicated_kind(struct decoder *decoder, const struct body_parts *body)
{
    struct span strategy, selector;
    SCAN_FIELDS(&decoder->scanner, body->spec, {"strategy", &strategy}, {"selector", &selector});
    if (has(decoder, selector, "matchLabels") || has(decoder, selector, "matchExpressions")) {
        if (has(decoder, strategy, "type"))
            return KIND_DEPLOYMENT;
        return has(decoder, body->status, "fullyLabeledReplicas") ||
                       has(decoder, body->labels, TEMPLATE_HASH_LABEL)
                   ? KIND_REPLICA_SET
                   : KIND_OTHER;
    }
    return has(decoder, body->status, "fullyLabeledReplicas") ? KIND_REPLICATION_CONTROLLER
                                                              : KIND_OTHER;
}

static enum kind kind_by_shape(struct decoder *decoder, const struct body_parts *body)
{
    const struct span parts[] = {
        [WHOLE] = body->whole, [SPEC] = body->spec, [STATUS] = body->status};
    struct span strategy = scan_member(&decoder->scanner, body->spec, "strategy");
    if (has(decoder, strategy, "canary") || has(decoder, strategy, "blueGreen"))
        return KIND_ARGO_ROLLOUT;
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (has(decoder, parts[shapes[i].part], shapes[i].key) &&
            (!shapes[i].with_spec_key || has(decoder, body->spec, shapes[i].with_spec_key)))
            return shapes[i].kind;
    return has(decoder, body->spec, "template") ? replicated_kind(decoder, body) : KIND_OTHER;
}

static enum kind kind_by_word(struct span word)
{
    for (enum kind kind = KIND_DEPLOYMENT; kind < KIND_COUNT; kind++) {
        const char *resource = kind_resource(kind);
        size_t same = 0;
        while (same < word.length && (word.data[same] | 0x20) == resource[same])
            same++;
        if (same == word.length && !resource[same])
            return kind;
    }
    return KIND_OTHER;
}

/* Collectors name a file after its resource ("apps_v1_deployments.json", "Pods.json"), or the
 * folder that holds it ("deployments/shop.json"). */
static enum kind kind_by_path(symbol file, const struct body_parts *body)
{
    struct span path = span_of(file);
    path = take_last(&path, '!');
    struct span name = take_last(&path, '/'), stem = take_until(&name, '.');
    enum kind kind = kind_by_word(take_last(&stem, '_'));
    if (kind == KIND_OTHER)
        kind = kind_by_word(take_last(&path, '/'));
    /* The metrics API has "pods" and "nodes" too. */
    return (kind == KIND_POD || kind == KIND_NODE) && !scan_is_object(body->spec) ? KIND_OTHER
                                                                                  : kind;
}

static bool infer_type(struct decoder *decoder, const struct body_parts *body,
                       struct object_type *type)
{
    struct span link = decode_string(decoder, body->self_link);
    enum kind kind = link.length ? kind_by_link(link) : kind_by_shape(decoder, body);
    if (kind == KIND_OTHER && !link.length)
        kind = kind_by_path(decoder->record->source.file, body);
    if (!kind_name(kind))
        return false;
    set_kind(decoder, kind, type);
    return true;
}

/* Kinds that have metadata, or look as if they had, but that no cluster stores. */
static bool is_no_object(struct span name, struct span api_version, const struct body_parts *body)
{
    if (span_ends_with(name, "List"))
        return body->items.data || !scan_is_set(body->name);
    return span_is(name, "Status") || span_starts_with(api_version, "meta.k8s.io/") ||
           span_starts_with(api_version, "kustomize.config.k8s.io/") ||
           span_starts_with(api_version, "audit.k8s.io/");
}

bool object_type_of(struct decoder *decoder, const struct body_parts *body, bool is_stored,
                    struct object_type *type)
{
    const struct record *record = decoder->record;
    *type = (struct object_type){.name = decode_symbol(decoder, body->kind),
                                 .api_version = decode_symbol(decoder, body->api_version)};
    if (!type->name && scan_is_object(body->metadata))
        type->name = record->kind_hint;
    if (!type->api_version && type->name == record->kind_hint)
        type->api_version = record->api_version_hint;
    if (!type->name)
        return is_stored && infer_type(decoder, body, type);

    struct span name = symbol_span(type->name), api_version = symbol_span(type->api_version);
    bool is_manifest = !is_stored && scan_is_object(body->metadata);
    type->kind = (is_manifest ? kind_of_manifest : kind_of_object)(api_version, name);
    if (kind_name(type->kind))
        return type->api_version || scan_is_object(body->metadata);
    return (type->api_version || is_stored) && scan_is_object(body->metadata) &&
           !is_no_object(name, api_version, body);
}
