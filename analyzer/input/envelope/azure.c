/* AKS, through Azure Monitor: entries in storage and Event Hub, and rows of Log Analytics. */
#include "base/span.h"
#include "envelope.h"

#include <stdio.h>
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
};

/* The portal's exports name the zone in the heading, and write times as its language does. */
static const struct {
    const char *column, *field;
} time_columns[] = {
    {"RequestReceivedTime", "requestReceivedTimestamp"},
    {"StageReceivedTime", "stageTimestamp"},
};

/* Takes a number, and the one sign after it. */
static int take_number(struct span *text, char *sign)
{
    int number = 0;
    while (text->length && !is_digit(*text->data))
        *text = span_after(*text, 1);
    for (; text->length && is_digit(*text->data) && number < 10000; *text = span_after(*text, 1))
        number = number * 10 + (*text->data - '0');
    *sign = *(text->length ? text->data : "");
    return number;
}

/* "12/25/2026, 6:24:35.995 AM", "25.12.2026, 06:24:35.995" or "2026-12-25, 06:24:35.995". Other
 * dates with slashes may have the day or the month first. */
static moment portal_time(struct span text)
{
    bool is_afternoon = span_ends_with(text, "PM"),
         is_american = is_afternoon || span_ends_with(text, "AM");
    char date_sign, sign;
    int first = take_number(&text, &date_sign), second = take_number(&text, &sign);
    int third = take_number(&text, &sign), hour = take_number(&text, &sign);
    int minute = take_number(&text, &sign), seconds = take_number(&text, &sign);
    struct span fraction = {text.data, sign == '.'};
    while (fraction.length && fraction.length < text.length && is_digit(text.data[fraction.length]))
        fraction.length++;

    bool has_year_first = first > 31;
    if (text.length > fraction.length ? !is_american : !has_year_first && date_sign != '.')
        return MOMENT_UNKNOWN;
    char standard[64];
    snprintf(standard, sizeof standard, "%04d-%02d-%02dT%02d:%02d:%02d%.*sZ",
             has_year_first ? first : third, is_american && !has_year_first ? first : second,
             has_year_first ? third
             : is_american  ? second
                            : first,
             is_american ? hour % 12 + 12 * is_afternoon : hour, minute, seconds,
             (int)LESSER(fraction.length, 10), fraction.data);
    return moment_parse(span_of(standard));
}

/* False where the time is ambiguous. */
static bool rewrite_time(struct buffer *out, struct scanner *scanner,
                         const struct scan_walk *member)
{
    for (size_t i = 0; i < COUNT_OF(time_columns); i++) {
        if (!span_starts_with(member->key, time_columns[i].column) ||
            !scan_is_string(member->value))
            continue;
        struct span text = scan_string(scanner, member->value);
        moment at = moment_parse(text);
        if (!moment_known(at) && span_ends_with(member->key, " [UTC]"))
            at = portal_time(text);
        if (!moment_known(at))
            return false;
        rewrite_text(out, time_columns[i].field, span_of(moment_format(at).text));
    }
    return true;
}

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
        if (!rewrite_time(out, scanner, &member)) {
            delivery_note(parcel->delivery, TROUBLE_CONTENT, parcel->outer->source.line,
                          "a row's time leaves its zone or the order of day and month open; export "
                          "the table in UTC with the portal in US English, or as JSON");
            return true;
        }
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
