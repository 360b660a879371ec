#include "analysis/when.h"

#include "base/buffer.h"
#include "base/pattern.h"

#include <ctype.h>
#include <strings.h>

#define FORMS "write 06:18, '2026-12-25 06:18:30', 06:18+01:00, or 15m for a time before the end"

enum part { YEAR, MONTH, MDAY, HOURS, MINUTES, SECONDS, FRACTION, HALF_DAY, OFFSET, PART_COUNT };

static const char time_expression[] =
    "(?i)^\\s*(?:(\\d{4})[-/](\\d\\d?)[-/](\\d\\d?)(?:[T_]|,?\\s+|$))?"
    "(?:(\\d\\d?)(?::(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?|(?=\\s*[ap]m))\\s*([ap]m)?)?"
    "\\s*([-+][\\d:]+|[a-z][-+\\w/:]*)?\\s*$";

static const char duration_expression[] =
    "(?i)^\\s*-?(?:(\\d{1,5})\\s*d(?:ays?)?\\s*)?(?:(\\d{1,6})\\s*h(?:ours?|rs?)?\\s*)?"
    "(?:(\\d{1,7})\\s*m(?:in(?:ute)?s?)?\\s*)?(?:(\\d{1,9})\\s*s(?:ec(?:ond)?s?)?\\s*)?(?:ago)?$";

/* What one flag says, before the evidence settles which day it means. */
struct typed_time {
    const char *flag, *text;
    moment exact; /* of a duration; else unknown */
    struct calendar date;
    const struct zone *zone;
    bool has_date;
    int64_t grain; /* "06:18" names a whole minute */
};

static bool matches(const char *expression, const char *text, struct span *groups, size_t count)
{
    struct pattern *pattern = pattern_builtin(expression);
    bool is_match = pattern_match(pattern, span_of(text), groups, count) == TRUTH_YES;
    pattern_free(pattern);
    return is_match;
}

static int number(struct span digits)
{
    int64_t value = 0;
    return digits.data && span_to_integer(digits, &value) ? (int)value : 0;
}

static bool read_duration(const char *text, int64_t *length)
{
    static const int64_t units[] = {DAY, HOUR, MINUTE, SECOND};
    struct span parts[COUNT_OF(units)];
    *length = 0;
    if (text_equal(text, "end"))
        return true;
    if (!matches(duration_expression, text, parts, COUNT_OF(parts)))
        return false;
    bool has_part = false;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        has_part = has_part || parts[i].data;
        *length += number(parts[i]) * units[i];
    }
    return has_part;
}

static int microseconds(struct span fraction)
{
    int value = 0;
    for (size_t i = 0; i < 6; i++)
        value = value * 10 + (fraction.data && i < fraction.length ? fraction.data[i] - '0' : 0);
    return value;
}

static bool read_calendar(const struct span *parts, struct calendar *date)
{
    /* Any valid day will do until the evidence settles it. */
    *date = (struct calendar){.year = 2000,
                              .month = 1,
                              .day = 1,
                              .hour = number(parts[HOURS]),
                              .minute = number(parts[MINUTES]),
                              .second = number(parts[SECONDS]),
                              .microsecond = microseconds(parts[FRACTION])};
    if (parts[HALF_DAY].data) {
        if (date->hour < 1 || date->hour > 12)
            return false;
        date->hour = date->hour % 12 + (tolower(parts[HALF_DAY].data[0]) == 'p' ? 12 : 0);
    }
    if (parts[YEAR].data) {
        date->year = number(parts[YEAR]);
        date->month = number(parts[MONTH]);
        date->day = number(parts[MDAY]);
    }
    return date->year >= 1 && date->month >= 1 && date->month <= 12 && date->hour < 24 &&
           date->minute < 60 && date->second < 60 &&
           moment_to_calendar(moment_from_calendar(*date)).day == date->day;
}

/* An abbreviation such as CST or IST names several zones, so only those of --tz are taken. */
static bool read_zone(const struct when_context *context, struct span written,
                      struct typed_time *time, struct error *error)
{
    time->zone = context->zone;
    if (!written.data)
        return true;
    const char *name = arena_text(context->arena, written.data, written.length);
    time->zone = zone_of_abbreviation(context->arena, context->zone, name);
    if (time->zone)
        return true;
    if (text_equal(name, "GMT"))
        name = "UTC";
    if (isalpha((unsigned char)name[0]) && name[1] && !strchr(name, '/') &&
        strcasecmp(name, "UTC") != 0)
        return error_set(error,
                         "%s '%s': '%s' is not a zone that means one thing; write an offset such "
                         "as +01:00, or name the zone with --tz",
                         time->flag, time->text, name);
    time->zone = zone_load(context->arena, name, error);
    return time->zone || error_set(error, "%s '%s': %s", time->flag, time->text, error->message);
}

static bool read_typed(const struct when_context *context, const char *flag, const char *text,
                       struct typed_time *time, struct error *error)
{
    *time = (struct typed_time){.flag = flag, .text = text, .exact = MOMENT_UNKNOWN, .grain = 1};
    if (!moment_known(context->span.from))
        return error_set(error, "%s '%s': nothing in the input has a time", flag, text);

    int64_t length = 0;
    if (read_duration(text, &length)) {
        time->exact = context->span.until - length;
        return true;
    }
    struct span parts[PART_COUNT];
    if (!matches(time_expression, text, parts, PART_COUNT) ||
        (!parts[YEAR].data && !parts[HOURS].data))
        return error_set(error, "%s '%s' cannot be read as a time; " FORMS, flag, text);
    if (!read_calendar(parts, &time->date))
        return error_set(error, "%s '%s' is no date or time on the calendar", flag, text);

    time->has_date = parts[YEAR].data;
    if (!parts[FRACTION].data)
        time->grain = parts[SECONDS].data ? SECOND : parts[HOURS].data ? MINUTE : DAY;
    return read_zone(context, parts[OFFSET], time, error);
}

static const char *evidence_range(const struct when_context *context)
{
    return zone_range(context->arena, context->zone, context->span.from, context->span.until);
}

static struct interval reach_of(const struct when_context *context)
{
    return (struct interval){context->span.from - context->hindsight, context->span.until};
}

static bool refuse_outside(const struct when_context *context, const char *what, const char *said,
                           struct error *error)
{
    struct interval reach = reach_of(context);
    return error_set(error, "the %s lies outside the evidence, which covers %s (read %s)", what,
                     zone_range(context->arena, context->zone, reach.from, reach.until), said);
}

static int64_t distance(struct interval span, moment at, int64_t grain)
{
    if (at + grain <= span.from)
        return span.from - at - grain + 1;
    return at > span.until ? at - span.until : 0;
}

/* The readings that lie nearest to the evidence. More than one is an ambiguity. */
struct choice {
    moment first, second;
    int64_t distance;
};

static void consider_day(const struct when_context *context, const struct typed_time *time,
                         struct calendar day, struct choice *choice)
{
    struct calendar date = time->date;
    date.year = day.year;
    date.month = day.month;
    date.day = day.day;
    moment found[2];
    size_t count = zone_moments(time->zone, date, found);
    for (size_t i = 0; i < count; i++) {
        int64_t away = distance(context->span, found[i], time->grain);
        if (away < choice->distance)
            *choice = (struct choice){found[i], MOMENT_UNKNOWN, away};
        else if (away == 0 && !moment_known(choice->second))
            choice->second = found[i];
    }
}

static bool settle(const struct when_context *context, const struct typed_time *time, moment *at,
                   struct error *error)
{
    *at = time->exact;
    if (moment_known(*at))
        return true;

    struct choice choice = {MOMENT_UNKNOWN, MOMENT_UNKNOWN, INT64_MAX};
    if (time->has_date) {
        consider_day(context, time, time->date, &choice);
    } else {
        moment last = context->span.until + 2 * DAY;
        for (moment day = context->span.from - 2 * DAY; day <= last && !moment_known(choice.second);
             day += DAY)
            consider_day(context, time, moment_to_calendar(day), &choice);
    }
    if (!moment_known(choice.first))
        return error_set(error, "%s '%s' never happened in %s: the clocks were set forward over it",
                         time->flag, time->text, zone_name(time->zone));
    if (moment_known(choice.second))
        return error_set(error,
                         "%s '%s' is ambiguous: the evidence (%s) has it at %s and again at %s; "
                         "add the date or an offset",
                         time->flag, time->text, evidence_range(context),
                         zone_stamp(context->zone, choice.first).text,
                         zone_stamp(context->zone, choice.second).text);
    *at = choice.first;
    return true;
}

/* A day on which the clocks are set is longer or shorter by as much. */
static int64_t length_from(const struct typed_time *time, moment start)
{
    if (time->grain != DAY)
        return time->grain;
    moment found[2];
    struct calendar next_day = moment_to_calendar(moment_from_calendar(time->date) + DAY);
    return zone_moments(time->zone, next_day, found) ? found[0] - start : DAY;
}

/* `named` is all the time that the text stands for. */
static bool read_flag(const struct when_context *context, const char *flag, const char *text,
                      struct interval *named, struct error *error)
{
    struct typed_time time;
    if (!read_typed(context, flag, text, &time, error) ||
        !settle(context, &time, &named->from, error))
        return false;
    named->until = named->from + length_from(&time, named->from) - 1;
    return true;
}

static bool is_whole_day(struct interval named)
{
    return named.until - named.from > HOUR;
}

static const char *read_as(const struct when_context *context, const char *flag, const char *text,
                           moment at)
{
    return arena_format(context->arena, "%s %s as %s", flag, text,
                        zone_stamp(context->zone, at).text);
}

static bool read_around(const struct when_context *context, const char *text,
                        struct interval *window, struct buffer *how, struct error *error)
{
    struct interval named;
    if (!read_flag(context, "--around", text, &named, error))
        return false;
    if (is_whole_day(named))
        return error_set(error, "--around '%s' is a whole day; add a time, or use --since", text);
    *window = (struct interval){named.from - WHEN_AROUND, named.from + WHEN_AROUND};
    buffer_format(how, "%s, %s either side", read_as(context, "--around", text, named.from),
                  duration_format(WHEN_AROUND).text);
    return true;
}

static bool read_ends(const struct when_context *context, struct when_window typed,
                      struct interval *window, struct buffer *how, struct error *error)
{
    struct interval named;
    if (typed.since) {
        if (!read_flag(context, "--since", typed.since, &named, error))
            return false;
        window->from = named.from;
        buffer_add_text(how, read_as(context, "--since", typed.since, window->from));
    }
    if (typed.until) {
        if (!read_flag(context, "--until", typed.until, &named, error))
            return false;
        /* Text shows whole seconds, so the second that it shows belongs to the window. */
        window->until =
            is_whole_day(named) ? named.until : LESSER(named.until, named.from + SECOND - 1);
        buffer_join(how, " and ", read_as(context, "--until", typed.until, window->until));
    }
    return window->from <= window->until ||
           error_set(error, "the window ends before it begins: read %s", buffer_text(how));
}

bool when_read_window(const struct when_context *context, struct when_window typed,
                      struct interval *window, const char **reading, struct error *error)
{
    *window = (struct interval){MOMENT_UNKNOWN, MOMENT_NEVER};
    *reading = NULL;
    if (!typed.around && !typed.since && !typed.until)
        return true;
    if (typed.around && (typed.since || typed.until))
        return error_set(error, "--around cannot be combined with --since or --until");

    struct buffer how = {0};
    bool is_read = typed.around ? read_around(context, typed.around, window, &how, error)
                                : read_ends(context, typed, window, &how, error);
    const char *said = buffer_finish(&how, context->arena);
    if (!is_read)
        return false;
    struct interval reach = reach_of(context);
    if (window->until < reach.from || window->from > reach.until)
        return refuse_outside(context, "window", said, error);

    window->from = GREATER(window->from, reach.from);
    window->until = LESSER(window->until, reach.until);
    *reading = arena_format(context->arena, "Read %s. Showing %s.", said,
                            zone_range(context->arena, context->zone, window->from, window->until));
    return true;
}

bool when_read_moment(const struct when_context *context, const char *typed, moment *at,
                      const char **reading, struct error *error)
{
    struct interval named;
    if (!read_flag(context, "--at", typed, &named, error))
        return false;
    if (is_whole_day(named))
        return error_set(error, "--at '%s' is a whole day; add a time", typed);

    /* The evidence's first second is shown whole, and may be typed back. */
    const char *said = read_as(context, "--at", typed, named.from);
    struct interval reach = reach_of(context);
    if (named.from < moment_whole_second(reach.from) || named.from > reach.until)
        return refuse_outside(context, "moment", said, error);
    *at = GREATER(named.from, reach.from);
    *reading = arena_format(context->arena, "Read %s.", said);
    return true;
}
