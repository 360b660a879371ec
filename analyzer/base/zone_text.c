/* Moments as people read them. */
#include "base/zone.h"

#include <stdio.h>

struct moment_text zone_clock(const struct zone *zone, moment at)
{
    struct moment_text out = {"unknown"};
    if (moment_known(at)) {
        struct calendar date = zone_calendar(zone, at);
        snprintf(out.text, sizeof out.text, "%02d:%02d:%02d", date.hour, date.minute, date.second);
    }
    return out;
}

struct moment_text zone_date(const struct zone *zone, moment at)
{
    struct moment_text out = {"unknown"};
    if (moment_known(at)) {
        struct calendar date = zone_calendar(zone, at);
        snprintf(out.text, sizeof out.text, "%04d-%02d-%02d", date.year, date.month, date.day);
    }
    return out;
}

struct moment_text zone_stamp(const struct zone *zone, moment at)
{
    struct moment_text out = {"unknown"};
    if (moment_known(at))
        snprintf(out.text, sizeof out.text, "%.12s %.8s %.12s", zone_date(zone, at).text,
                 zone_clock(zone, at).text, zone_abbreviation(zone, at));
    return out;
}

const char *zone_range(struct arena *arena, const struct zone *zone, moment from, moment until)
{
    if (!moment_known(from) || !moment_known(until))
        return "an unknown time";
    if (moment_whole_second(from) == moment_whole_second(until))
        return arena_format(arena, "%s", zone_stamp(zone, from).text);
    if (zone_offset(zone, from) != zone_offset(zone, until))
        return arena_format(arena, "%s to %s", zone_stamp(zone, from).text,
                            zone_stamp(zone, until).text);

    bool is_one_day = text_equal(zone_date(zone, from).text, zone_date(zone, until).text);
    return arena_format(arena, "%s %s to %s%s%s %s", zone_date(zone, from).text,
                        zone_clock(zone, from).text, is_one_day ? "" : zone_date(zone, until).text,
                        is_one_day ? "" : " ", zone_clock(zone, until).text,
                        zone_abbreviation(zone, until));
}
