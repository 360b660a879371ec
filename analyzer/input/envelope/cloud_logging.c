/* GKE. Cloud Logging translates an audit record instead of wrapping it; this translates it back. */
#include "base/span.h"
#include "envelope.h"

#include <inttypes.h>

/* A `resourceName`: GROUP/VERSION[/namespaces/NAMESPACE]/RESOURCE[/NAME[/SUBRESOURCE]]. */
struct target {
    struct span group, version;
    struct span namespace_name, resource, name, subresource;
};

static struct target parse_target(struct span text)
{
    struct target target = {.group = take_until(&text, '/')};
    target.version = take_until(&text, '/');
    if (span_is(target.group, "core"))
        target.group.length = 0;

    target.resource = take_until(&text, '/');
    target.name = take_until(&text, '/');
    if (span_is(target.resource, "namespaces")) {
        target.namespace_name = target.name;
        if (text.length && !span_is(text, "status") && !span_is(text, "finalize")) {
            target.resource = take_until(&text, '/');
            target.name = take_until(&text, '/');
        }
    }
    target.subresource = take_until(&text, '/');
    return target;
}

/* "PROJECT/LOCATION/NAME": the name alone may be used in many projects. */
static symbol cluster_of(struct parcel *parcel, struct span resource)
{
    struct scanner *scanner = parcel->scanner;
    struct span parts[3];
    SCAN_FIELDS(scanner, scan_member(scanner, resource, "labels"), {"project_id", &parts[0]},
                {"location", &parts[1]}, {"cluster_name", &parts[2]});
    if (!scan_is_string(parts[2]))
        return parcel->cluster;

    struct buffer *name = parcel_rewrite(parcel);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct span part = scan_string(scanner, parts[i]);
        if (name->length)
            buffer_add_char(name, '/');
        buffer_add(name, part.data, part.length);
    }
    return intern(parcel->symbols, buffer_text(name));
}

/* Groups hold dots too, so only the last word of a method is sure. */
static struct span verb_of(struct span method)
{
    size_t start = method.length;
    while (start && method.data[start - 1] != '.')
        start--;
    return method.data ? span_after(method, start) : method;
}

static void rewrite_target(struct buffer *out, struct span resource_name, struct span verb,
                           bool is_dry_run)
{
    struct target target = parse_target(resource_name);
    bool is_resource = target.resource.length && span_starts_with(target.version, "v");
    struct buffer uri = {0};
    if (!is_resource) {
        buffer_add_char(&uri, '/');
    } else if (target.group.length) {
        buffer_add_text(&uri, "/apis/");
    } else {
        buffer_add_text(&uri, "/api");
        resource_name = span_after(resource_name, strlen("core"));
    }
    buffer_add(&uri, resource_name.data, resource_name.length);
    buffer_add_text(&uri, is_dry_run ? "?dryRun=All" : "");
    /* The entry has no query, and a URI with none would say that it took the whole collection. */
    if (is_dry_run || !span_is(verb, "deletecollection"))
        rewrite_text(out, "requestURI", buffer_span(&uri));
    buffer_free(&uri);
    if (!is_resource)
        return;

    buffer_add_text(out, ",\"objectRef\":{");
    rewrite_text(out, "resource", target.resource);
    rewrite_text(out, "namespace", target.namespace_name);
    rewrite_text(out, "name", target.name);
    rewrite_text(out, "apiGroup", target.group);
    rewrite_text(out, "apiVersion", target.version);
    rewrite_text(out, "subresource", target.subresource);
    buffer_add_char(out, '}');
}

/* The HTTP status for one of gRPC's codes. */
static int64_t http_code(int64_t grpc_code, struct span verb)
{
    static const int codes[] = {200, 499, 500, 400, 504, 404, 409, 403, 429,
                                400, 409, 400, 501, 500, 503, 500, 401};
    if (grpc_code == 0 && span_is(verb, "create"))
        return 201;
    return grpc_code >= 0 && grpc_code < (int64_t)COUNT_OF(codes) ? codes[grpc_code] : 500;
}

/* A Status in the response says more than gRPC's code does. */
static void rewrite_status(struct buffer *out, struct scanner *scanner, struct span status,
                           struct span response, struct span verb)
{
    struct span grpc_code, grpc_message, kind, code, outcome, message, reason, details;
    SCAN_FIELDS(scanner, status, {"code", &grpc_code}, {"message", &grpc_message});
    SCAN_FIELDS(scanner, response, {"kind", &kind}, {"code", &code}, {"status", &outcome},
                {"message", &message}, {"reason", &reason}, {"details", &details});

    int64_t number = http_code(scan_integer(grpc_code, scan_is_set(grpc_code) ? -1 : 0), verb);
    buffer_add_text(out, ",\"responseStatus\":{");
    if (span_is(kind, "\"Status\"")) {
        number = scan_integer(code, number);
        rewrite_member(out, "status", outcome);
        rewrite_member(out, "message", message);
        rewrite_member(out, "reason", reason);
        rewrite_member(out, "details", details);
    } else if (number >= 400) {
        rewrite_member(out, "message", grpc_message);
    }
    rewrite_key(out, "code");
    buffer_format(out, "%" PRId64 "}", number);
}

/* Copies a body without the "@type" that was added to it. */
static void rewrite_body(struct buffer *out, struct scanner *scanner, const char *key,
                         struct span body)
{
    if (!scan_is_object(body)) {
        rewrite_member(out, key, body);
        return;
    }
    rewrite_key(out, key);
    buffer_add_char(out, '{');
    const char *after_previous = body.data + 1;
    SCAN_MEMBERS (member, scanner, body) {
        const char *start = memchr(after_previous, '"', (size_t)(span_end(body) - after_previous));
        after_previous = span_end(member.value);
        if (span_is(member.key, "@type"))
            continue;
        if (!span_ends_in(buffer_span(out), '{'))
            buffer_add_char(out, ',');
        buffer_add(out, start, (size_t)(after_previous - start));
    }
    buffer_add_char(out, '}');
}

static void rewrite_caller(struct buffer *out, struct scanner *scanner, struct span authentication,
                           struct span metadata)
{
    struct span address, agent;
    SCAN_FIELDS(scanner, metadata, {"callerIp", &address}, {"callerSuppliedUserAgent", &agent});
    buffer_add_text(out, ",\"user\":{");
    rewrite_member(out, "username", scan_member(scanner, authentication, "principalEmail"));
    buffer_add_char(out, '}');
    if (scan_is_string(address))
        buffer_format(out, ",\"sourceIPs\":[%.*s]", (int)address.length, address.data);
    rewrite_member(out, "userAgent", agent);
}

static void rewrite_payload(struct buffer *out, struct scanner *scanner, struct span payload,
                            bool is_dry_run)
{
    struct span authentication, metadata, method, resource_name, status, request, response;
    SCAN_FIELDS(scanner, payload, {"authenticationInfo", &authentication},
                {"requestMetadata", &metadata}, {"methodName", &method},
                {"resourceName", &resource_name}, {"status", &status}, {"request", &request},
                {"response", &response});
    struct span verb = verb_of(scan_string(scanner, method));
    rewrite_text(out, "level",
                 span_of(scan_is_set(response)  ? "RequestResponse"
                         : scan_is_set(request) ? "Request"
                                                : "Metadata"));
    rewrite_text(out, "verb", verb);
    rewrite_caller(out, scanner, authentication, metadata);
    rewrite_target(out, scan_string(scanner, resource_name), verb, is_dry_run);
    rewrite_status(out, scanner, status, response, verb);
    rewrite_body(out, scanner, "requestObject", request);
    rewrite_body(out, scanner, "responseObject", response);
}

bool open_cloud_logging_audit(struct parcel *parcel, struct span object)
{
    struct scanner *scanner = parcel->scanner;
    struct span payload, operation, insert_id, labels, resource, time, id, first, last;
    SCAN_FIELDS(scanner, object, {"protoPayload", &payload}, {"operation", &operation},
                {"insertId", &insert_id}, {"labels", &labels}, {"resource", &resource},
                {"timestamp", &time});
    if (!span_is(scan_member(scanner, payload, "serviceName"), "\"k8s.io\""))
        return true; /* another of Google's services */
    SCAN_FIELDS(scanner, operation, {"id", &id}, {"first", &first}, {"last", &last});
    bool has_only_begun = scan_is_true(first) && !scan_is_true(last);
    parcel->cluster = cluster_of(parcel, resource);

    struct buffer *out = parcel_rewrite(parcel);
    buffer_add_text(out, AUDIT_RECORD_START "v1\"");
    rewrite_member(out, "auditID", scan_is_set(id) ? id : insert_id);
    rewrite_text(out, "stage", span_of(has_only_begun ? "ResponseStarted" : "ResponseComplete"));
    rewrite_payload(out, scanner, payload,
                    scan_member(scanner, labels, "command.gke.io/dryRun").data);
    rewrite_member(out, "requestReceivedTimestamp", time);
    rewrite_member(out, "stageTimestamp", time);
    rewrite_member(out, "annotations", labels);
    buffer_add_char(out, '}');
    parcel_offer_rewrite(parcel, object);
    return true;
}

bool open_cloud_logging_event(struct parcel *parcel, struct span object)
{
    struct span payload, resource;
    SCAN_FIELDS(parcel->scanner, object, {"jsonPayload", &payload}, {"resource", &resource});
    parcel->cluster = cluster_of(parcel, resource);
    parcel_search(parcel, payload);
    return true;
}
