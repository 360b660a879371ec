/* An Event's facts. core/v1 and events.k8s.io name the same fields differently. */
#include "body.h"
#include "decode/event_name.h"
#include "kube/reasons.h"

static void split_about(struct decoder *decoder, struct event_parts *parts)
{
    struct span kind, api_version;
    SCAN_FIELDS(&decoder->scanner, parts->about, {"kind", &kind}, {"apiVersion", &api_version},
                {"name", &parts->about_name}, {"uid", &parts->about_uid},
                {"fieldPath", &parts->field_path});
    api_version = decode_string(decoder, api_version);
    /* Old controllers wrote a group with no version, which would read as the core group. */
    if (span_is(api_version, "extensions") || span_is(api_version, "apps") ||
        span_is(api_version, "autoscaling"))
        api_version = (struct span){0};
    parts->about_kind = kind_of_object(api_version, decode_string(decoder, kind));
}

void event_split(struct decoder *decoder, struct span body, struct event_parts *parts)
{
    struct scanner *scanner = &decoder->scanner;
    struct span regarding, note, series, series_count, series_last;
    struct span old_first, old_last, old_count;
    SCAN_FIELDS(scanner, body, {"involvedObject", &parts->about}, {"regarding", &regarding},
                {"type", &parts->type}, {"reason", &parts->reason}, {"message", &parts->message},
                {"note", &note}, {"eventTime", &parts->event_time}, {"series", &series},
                {"firstTimestamp", &parts->first}, {"deprecatedFirstTimestamp", &old_first},
                {"lastTimestamp", &parts->last}, {"deprecatedLastTimestamp", &old_last},
                {"count", &parts->count}, {"deprecatedCount", &old_count});
    SCAN_FIELDS(scanner, series, {"count", &series_count}, {"lastObservedTime", &series_last});
    parts->about = either(parts->about, regarding);
    parts->message = either(parts->message, note);
    parts->first = either(parts->first, old_first);
    parts->last = either(series_last, either(parts->last, old_last));
    parts->count = either(series_count, either(parts->count, old_count));
    split_about(decoder, parts);
}

bool event_is_routine(struct span reason)
{
    return span_is(reason, "Pulling") || span_is(reason, REASON_PULLED) ||
           span_is(reason, "Created");
}

bool event_is_wanted(struct decoder *decoder, const struct event_parts *event)
{
    const kind_set kinds = workload_kinds() | KIND_BIT(KIND_REPLICA_SET) | KIND_BIT(KIND_POD) |
                           KIND_BIT(KIND_NODE) | KIND_BIT(KIND_AUTOSCALER);
    if (event_is_routine(decode_string(decoder, event->reason)))
        return false;
    return !scan_is_set(event->about) || kinds & KIND_BIT(event->about_kind);
}

moment moment_in_event_name(const char *name)
{
    enum { DIGITS = 16, NANOSECONDS_IN_MICROSECOND = 1000 };
    const char *dot = name ? strrchr(name, '.') : NULL;
    if (!dot || dot[1] != '1' || strlen(dot + 1) != DIGITS)
        return MOMENT_UNKNOWN;
    int64_t nanoseconds = 0;
    for (const char *digit = dot + 1; *digit; digit++) {
        if (hex_value(*digit) < 0)
            return MOMENT_UNKNOWN;
        nanoseconds = nanoseconds * 16 + hex_value(*digit);
    }
    return nanoseconds / NANOSECONDS_IN_MICROSECOND;
}

static moment first_occurrence(struct decoder *decoder, const struct event_parts *event,
                               symbol name)
{
    moment exact = decode_moment(decoder, event->event_time);
    if (moment_known(exact))
        return exact;
    moment stated = decode_moment(decoder, event->first), named = moment_in_event_name(name);
    return !moment_known(stated) || moment_whole_second(named) == stated ? named : stated;
}

/* From "spec.containers{app}". */
static symbol container_in_path(struct decoder *decoder, struct span path)
{
    take_until(&path, '{');
    return span_ends_in(path, '}') ? decoder_intern(decoder, take_until(&path, '}')) : NULL;
}

static void add_subject(struct decoder *decoder, const struct event_parts *event,
                        struct event_facts *facts)
{
    facts->about_kind = event->about_kind;
    facts->about_name = decode_symbol(decoder, event->about_name);
    facts->about_uid = decode_symbol(decoder, event->about_uid);
    facts->container = container_in_path(decoder, decode_string(decoder, event->field_path));
}

void add_event_facts(struct decoder *decoder, const struct body_parts *body,
                     const struct event_parts *event, struct observation *observation)
{
    bool is_patch = observation->body == BODY_PATCH;
    struct facts facts;
    facts_clear(&facts);
    facts.known = is_patch ? 0 : FACT_ALL;
    facts.created = decode_moment(decoder, body->created);
    observation->facts = KEEP(decoder, facts);
    struct event_facts *own = ARENA_NEW(&decoder->arena, struct event_facts);
    observation->event = own;

    add_subject(decoder, event, own);
    own->is_warning = span_is(decode_string(decoder, event->type), "Warning");
    own->reason = decode_symbol(decoder, event->reason);
    own->message = decode_symbol(decoder, event->message);
    own->sign = message_meaning(own->reason, own->message).sign;
    own->count = decode_count(decoder, event->count, 1);
    own->count = GREATER(own->count, 1);
    own->first = first_occurrence(decoder, event, observation->name);
    own->last = decode_moment(decoder, event->last);
    if (!moment_known(own->first) && !is_patch)
        own->first = moment_known(facts.created) ? facts.created : own->last;
    own->last = GREATER(own->last, own->first);
}
