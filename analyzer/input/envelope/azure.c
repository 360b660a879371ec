/* AKS, through Azure Monitor: entries in storage and Event Hub, and rows of Log Analytics. */
#include "base/span.h"
#include "envelope.h"

#include <stdlib.h>

#define SKIPPED_BODY "skipped-too-big-size-object"

/* Azure allows none this long, and each is copied for every row. */
#define LONGEST_COLUMN_NAME 64

/* "SUBSCRIPTION/GROUP/NAME", in lower case since Azure spells one id in several ways. */
static symbol cluster_of(struct parcel *parcel, struct span id_value)
{
    static const char *const keys[] = {"subscriptions", "resourcegroups", "managedclusters"};
    struct span id = scan_string(parcel->scanner, id_value);
    struct buffer *lower = parcel_rewrite(parcel);
    buffer_add(lower, id.data, id.length);
    for (size_t i = 0; i < id.length; i++)
        lower->data[i] =
            (char)(id.data[i] + (id.data[i] >= 'A' && id.data[i] <= 'Z') * ('a' - 'A'));

    /* The parts are shorter than the id, so they are gathered over its start. */
    size_t found = 0, length = 0;
    for (struct span rest = buffer_span(lower); rest.length && found < COUNT_OF(keys);) {
        if (!span_is(take_until(&rest, '/'), keys[found]))
            continue;
        struct span part = take_until(&rest, '/');
        if (found++)
            lower->data[length++] = '/';
        memmove(lower->data + length, part.data, part.length);
        length += part.length;
    }
    return found == COUNT_OF(keys) ? intern_bytes(parcel->symbols, lower->data, length)
                                   : parcel->cluster;
}

bool open_azure_entry(struct parcel *parcel, struct span object)
{
    struct span id, table_id;
    SCAN_FIELDS(parcel->scanner, object, {"resourceId", &id}, {"_ResourceId", &table_id});
    parcel->cluster = cluster_of(parcel, id.data ? id : table_id);
    parcel_search_members(parcel, object);
    return true;
}

static const struct {
    const char *column, *field;
    bool is_nested;
} columns[] = {
    {"Level", "level", false},
    {"AuditId", "auditID", false},
    {"Stage", "stage", false},
    {"RequestUri", "requestURI", false},
    {"Verb", "verb", false},
    {"User", "user", true},
    {"ImpersonatedUser", "impersonatedUser", true},
    {"SourceIps", "sourceIPs", true},
    {"UserAgent", "userAgent", false},
    {"ObjectRef", "objectRef", true},
    {"ResponseStatus", "responseStatus", true},
    {"RequestObject", "requestObject", true},
    {"ResponseObject", "responseObject", true},
    {"RequestReceivedTime", "requestReceivedTimestamp", false},
    {"StageReceivedTime", "stageTimestamp", false},
};

/* A nested column comes as itself, or as a string of JSON. */
static struct span nested_value(struct scanner *scanner, struct span value)
{
    if (scan_is_string(value))
        value = trim_start(scan_string(scanner, value));
    return value.length && (scan_is_object(value) || scan_is_array(value)) ? value
                                                                           : (struct span){0};
}

bool open_azure_row(struct parcel *parcel, struct span object)
{
    struct scanner *scanner = parcel->scanner;
    struct span id, annotations;
    SCAN_FIELDS(scanner, object, {"_ResourceId", &id}, {"Annotations", &annotations});
    parcel->cluster = cluster_of(parcel, id);

    bool has_lost_body = false;
    struct buffer *out = parcel_rewrite(parcel);
    buffer_add_text(out, AUDIT_RECORD_START "v1\"");
    SCAN_MEMBERS (member, scanner, object) {
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            if (!span_is(member.key, columns[i].column))
                continue;
            struct span value = member.value;
            has_lost_body |=
                value.length < 2 * strlen(SKIPPED_BODY) && span_contains(value, SKIPPED_BODY);
            rewrite_member(out, columns[i].field,
                           columns[i].is_nested ? nested_value(scanner, value) : value);
        }
    }
    rewrite_member(out, "annotations",
                   has_lost_body ? span_of("{\"audit.k8s.io/truncated\":\"true\"}")
                                 : nested_value(scanner, annotations));
    buffer_add_char(out, '}');
    parcel_offer_rewrite(parcel, object);
    return true;
}

typedef LIST(struct span) name_list;

static void rewrite_row(struct buffer *out, struct scanner *scanner, name_list names,
                        struct span row)
{
    struct scan_walk cell = scan_items(scanner, row);
    buffer_add_char(out, '{');
    for (size_t i = 0; i < names.count && scan_next(&cell); i++) {
        struct span name = names.items[i];
        if (!scan_is_string(name) || name.length > LONGEST_COLUMN_NAME)
            continue;
        buffer_format(out, "%s%.*s:", out->length > 1 ? "," : "", (int)name.length, name.data);
        buffer_add(out, cell.value.data, cell.value.length);
    }
    buffer_add_char(out, '}');
}

/* The query API's table: each row is offered as an object, with the columns' names for keys. */
bool open_azure_table(struct parcel *parcel, struct span object)
{
    struct scanner *scanner = parcel->scanner;
    struct span headings, rows;
    SCAN_FIELDS(scanner, object, {"columns", &headings}, {"rows", &rows});
    if (!scan_is_array(headings) || !scan_is_array(rows))
        return false;

    name_list names = {0};
    SCAN_ITEMS (heading, scanner, headings)
        LIST_PUSH(NULL, names, scan_member(scanner, heading.value, "name"));
    SCAN_ITEMS (row, scanner, rows) {
        rewrite_row(parcel_rewrite(parcel), scanner, names, row.value);
        parcel_offer_rewrite(parcel, row.value);
    }
    free(names.items);
    return true;
}
