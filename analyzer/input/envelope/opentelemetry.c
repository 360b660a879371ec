/* The OpenTelemetry collector's file exporter, which writes OTLP as JSON. There a map is a list of
 * keys and typed values; this turns it back into the object or record that it was. */
#include "base/span.h"
#include "envelope.h"

#include <inttypes.h>

static void rewrite_value(struct buffer *out, struct scanner *scanner, struct span any);

static void rewrite_pairs(struct buffer *out, struct scanner *scanner, struct span pairs)
{
    buffer_add_char(out, '{');
    SCAN_ITEMS (pair, scanner, pairs) {
        struct span key, value;
        SCAN_FIELDS(scanner, pair.value, {"key", &key}, {"value", &value});
        if (!scan_is_string(key))
            continue;
        if (!span_ends_in(buffer_span(out), '{'))
            buffer_add_char(out, ',');
        buffer_add(out, key.data, key.length);
        buffer_add_char(out, ':');
        rewrite_value(out, scanner, value);
    }
    buffer_add_char(out, '}');
}

static void rewrite_list(struct buffer *out, struct scanner *scanner, struct span values)
{
    buffer_add_char(out, '[');
    SCAN_ITEMS (item, scanner, values) {
        if (!span_ends_in(buffer_span(out), '['))
            buffer_add_char(out, ',');
        rewrite_value(out, scanner, item.value);
    }
    buffer_add_char(out, ']');
}

/* An AnyValue has one member, which names its type, or none for null. Integers are in quotes. */
static void rewrite_value(struct buffer *out, struct scanner *scanner, struct span any)
{
    struct scan_walk typed = scan_members(scanner, any);
    int64_t number;
    if (!scan_next(&typed))
        buffer_add_text(out, "null");
    else if (span_is(typed.key, "kvlistValue"))
        rewrite_pairs(out, scanner, scan_member(scanner, typed.value, "values"));
    else if (span_is(typed.key, "arrayValue"))
        rewrite_list(out, scanner, scan_member(scanner, typed.value, "values"));
    else if (span_is(typed.key, "intValue") && scan_is_string(typed.value) &&
             span_to_integer(scan_string(scanner, typed.value), &number))
        buffer_format(out, "%" PRId64, number);
    else
        buffer_add(out, typed.value.data, typed.value.length);
}

/* The raw value of a scalar attribute. */
static struct span attribute(struct scanner *scanner, struct span attributes, const char *name)
{
    SCAN_ITEMS (pair, scanner, attributes) {
        struct span key, value;
        SCAN_FIELDS(scanner, pair.value, {"key", &key}, {"value", &value});
        struct scan_walk typed = scan_members(scanner, value);
        if (span_is(scan_string(scanner, key), name) && scan_next(&typed))
            return typed.value;
    }
    return (struct span){0};
}

/* What the records of one resource share. */
struct resource {
    struct span kind, api_version, name, uid, field_path;
};

/* The k8s_events receiver spreads an Event over the attributes of the record and its resource. */
static void rewrite_event(struct buffer *out, struct scanner *scanner,
                          const struct resource *resource, struct span record)
{
    struct span attributes, body, type, time;
    SCAN_FIELDS(scanner, record, {"attributes", &attributes}, {"body", &body},
                {"severityText", &type}, {"timeUnixNano", &time});
    buffer_add_text(out, "{\"apiVersion\":\"v1\",\"kind\":\"Event\",\"metadata\":{");
    rewrite_member(out, "name", attribute(scanner, attributes, "k8s.event.name"));
    rewrite_member(out, "namespace", attribute(scanner, attributes, "k8s.namespace.name"));
    rewrite_member(out, "uid", attribute(scanner, attributes, "k8s.event.uid"));
    buffer_add_text(out, "},\"involvedObject\":{");
    rewrite_member(out, "kind", resource->kind);
    rewrite_member(out, "apiVersion", resource->api_version);
    rewrite_member(out, "name", resource->name);
    rewrite_member(out, "uid", resource->uid);
    rewrite_member(out, "fieldPath", resource->field_path);
    buffer_add_char(out, '}');
    rewrite_member(out, "type", type);
    rewrite_member(out, "reason", attribute(scanner, attributes, "k8s.event.reason"));
    rewrite_member(out, "count", attribute(scanner, attributes, "k8s.event.count"));
    rewrite_member(out, "message", scan_member(scanner, body, "stringValue"));
    int64_t nanoseconds = scan_integer(scan_is_string(time) ? scan_string(scanner, time) : time, 0);
    if (nanoseconds > 0)
        rewrite_text(out, "lastTimestamp", span_of(moment_format(nanoseconds / 1000).text));
    buffer_add_char(out, '}');
}

/* The record is the body, as a map or as text. A parser may have moved it into the attributes. */
static void open_log_record(struct parcel *parcel, const struct resource *resource,
                            struct span record)
{
    struct scanner *scanner = parcel->scanner;
    struct span body, attributes;
    SCAN_FIELDS(scanner, record, {"body", &body}, {"attributes", &attributes});
    struct buffer *out = parcel_rewrite(parcel);
    if (attribute(scanner, attributes, "k8s.event.name").data)
        rewrite_event(out, scanner, resource, record);
    else if (attribute(scanner, attributes, "auditID").data)
        rewrite_pairs(out, scanner, attributes);
    else
        rewrite_value(out, scanner, body);
    parcel_offer_rewrite(parcel, record);
}

static void open_resource(struct parcel *parcel, struct span entry)
{
    struct scanner *scanner = parcel->scanner;
    struct span described, scopes;
    SCAN_FIELDS(scanner, entry, {"resource", &described}, {"scopeLogs", &scopes});
    struct span attributes = scan_member(scanner, described, "attributes");
    struct span cluster = scan_string(scanner, attribute(scanner, attributes, "k8s.cluster.name"));
    if (cluster.length)
        parcel->cluster = intern_bytes(parcel->symbols, cluster.data, cluster.length);
    const struct resource resource = {
        .kind = attribute(scanner, attributes, "k8s.object.kind"),
        .api_version = attribute(scanner, attributes, "k8s.object.api_version"),
        .name = attribute(scanner, attributes, "k8s.object.name"),
        .uid = attribute(scanner, attributes, "k8s.object.uid"),
        .field_path = attribute(scanner, attributes, "k8s.object.fieldpath"),
    };
    SCAN_ITEMS (scope, scanner, scopes)
        SCAN_ITEMS (record, scanner, scan_member(scanner, scope.value, "logRecords"))
            open_log_record(parcel, &resource, record.value);
}

bool open_opentelemetry_logs(struct parcel *parcel, struct span object)
{
    symbol outer_cluster = parcel->cluster;
    SCAN_ITEMS (entry, parcel->scanner, scan_member(parcel->scanner, object, "resourceLogs")) {
        open_resource(parcel, entry.value);
        parcel->cluster = outer_cluster;
    }
    return true;
}
