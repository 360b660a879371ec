#include "base/zone.h"

#include "base/bisect.h"
#include "base/list.h"
#include "base/memory.h"
#include "base/span.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* The years for which the C library is asked, and how often. No zone has changed its offset and
 * changed it back within that step. */
#define FIRST_YEAR 2000
#define LAST_YEAR 2100
#define PROBE_STEP (6 * DAY)

#define LARGEST_OFFSET_HOURS 14

struct era {
    moment from;
    int64_t offset;
    const char *abbreviation;
};

struct zone {
    const char *name;
    LIST(struct era) eras; /* the first also serves for all time before it */
};

static size_t read_digits(struct span text, size_t at, int *value)
{
    size_t count = 0;
    for (*value = 0; count < 2 && at + count < text.length; count++) {
        if (!is_digit(text.data[at + count]))
            break;
        *value = *value * 10 + (text.data[at + count] - '0');
    }
    return count;
}

bool zone_parse_offset(struct span text, int64_t *offset)
{
    *offset = 0;
    if (span_is(text, "Z") || span_is(text, "z"))
        return true;
    if (!span_starts_with(text, "+") && !span_starts_with(text, "-"))
        return false;

    int hours = 0;
    int minutes = 0;
    size_t at = 1 + read_digits(text, 1, &hours);
    if (at == 1)
        return false;
    if (at < text.length) {
        at += text.data[at] == ':';
        if (read_digits(text, at, &minutes) != 2 || at + 2 != text.length)
            return false;
    }
    *offset = (hours * HOUR + minutes * MINUTE) * (text.data[0] == '-' ? -1 : 1);
    return hours <= LARGEST_OFFSET_HOURS && minutes < 60;
}

static const struct zone *fixed_zone(struct arena *arena, int64_t offset)
{
    struct zone *zone = ARENA_NEW(arena, struct zone);
    int minutes = (int)(llabs(offset) / MINUTE);
    zone->name = offset == 0 ? "UTC"
                             : arena_format(arena, "%c%02d:%02d", offset < 0 ? '-' : '+',
                                            minutes / 60, minutes % 60);
    LIST_PUSH(arena, zone->eras, (struct era){0, offset, zone->name});
    return zone;
}

/* The C library takes a name that it does not know for UTC, so the file is looked at first. */
static const char *find_zone_file(struct arena *arena, const char *name)
{
    /* These two are whatever the machine is set to. */
    if (!is_letter(name[0]) || strchr(name, '.') || text_equal(name, "localtime") ||
        text_equal(name, "posixrules"))
        return NULL;

    const char *folder = getenv("TZDIR");
    const char *path =
        arena_format(arena, "%s/%s", text_is_empty(folder) ? "/usr/share/zoneinfo" : folder, name);
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    char magic[4];
    bool is_zone = fread(magic, 1, sizeof magic, file) == sizeof magic &&
                   memcmp(magic, "TZif", sizeof magic) == 0;
    fclose(file);
    return is_zone ? path : NULL;
}

static int64_t library_offset(moment at, struct tm *local)
{
    time_t seconds = (time_t)(at / SECOND);
    if (!localtime_r(&seconds, local))
        return 0;
    struct calendar date = {local->tm_year + 1900,
                            local->tm_mon + 1,
                            local->tm_mday,
                            local->tm_hour,
                            local->tm_min,
                            local->tm_sec,
                            0};
    return moment_from_calendar(date) - at;
}

static void add_era(struct arena *arena, struct zone *zone, moment from)
{
    struct tm local = {0};
    struct moment_text abbreviation = {""};
    int64_t offset = library_offset(from, &local);
    size_t length = strftime(abbreviation.text, sizeof abbreviation.text, "%Z", &local);
    LIST_PUSH(arena, zone->eras,
              (struct era){from, offset, arena_text(arena, abbreviation.text, length)});
}

static void survey_eras(struct arena *arena, struct zone *zone)
{
    moment first = moment_from_calendar((struct calendar){FIRST_YEAR, 1, 1, 0, 0, 0, 0});
    moment last = moment_from_calendar((struct calendar){LAST_YEAR, 1, 1, 0, 0, 0, 0});
    struct tm local;
    add_era(arena, zone, first);
    for (moment at = first + PROBE_STEP; at < last; at += PROBE_STEP) {
        int64_t offset = LIST_LAST(zone->eras).offset;
        if (library_offset(at, &local) == offset)
            continue;
        moment before = at - PROBE_STEP;
        moment after = at;
        while (after - before > SECOND) {
            moment middle = moment_whole_second(before + (after - before) / 2);
            *(library_offset(middle, &local) == offset ? &before : &after) = middle;
        }
        add_era(arena, zone, after);
    }
}

static void set_library_zone(const char *setting)
{
    if ((setting ? setenv("TZ", setting, 1) : unsetenv("TZ")) != 0)
        memory_exhausted();
    tzset();
}

/* tzset() has no result. Where it cannot load the file it takes UTC, and leaves only errno. */
static bool has_system_failed(const char *name, struct error *error)
{
    if (errno != ENOMEM && errno != EIO && errno != EMFILE && errno != ENFILE)
        return false;
    error_set(error, "cannot read the time zone '%s': %s", name, error_cause(errno).text);
    return true;
}

const struct zone *zone_load(struct arena *arena, const char *name, struct error *error)
{
    int64_t offset = 0;
    if (!name || text_equal(name, "UTC") || text_equal(name, "utc") ||
        zone_parse_offset(span_of(name), &offset))
        return fixed_zone(arena, offset);

    errno = 0;
    const char *path = find_zone_file(arena, name);
    if (has_system_failed(name, error))
        return NULL;
    if (!path) {
        error_set(error,
                  "unknown time zone '%s'; give UTC, an offset such as +02:00, or a name from the "
                  "tzdata package such as Europe/Berlin",
                  name);
        return NULL;
    }

    struct zone *zone = ARENA_NEW(arena, struct zone);
    zone->name = arena_format(arena, "%s", name);
    const char *setting = getenv("TZ");
    const char *saved = setting ? arena_format(arena, "%s", setting) : NULL;
    set_library_zone(arena_format(arena, ":%s", path));
    survey_eras(arena, zone);
    bool has_failed = has_system_failed(name, error);
    set_library_zone(saved);
    return has_failed ? NULL : zone;
}

const struct zone *zone_of_abbreviation(struct arena *arena, const struct zone *zone,
                                        const char *abbreviation)
{
    for (size_t i = zone ? zone->eras.count : 0; i-- > 0;) {
        if (text_equal(zone->eras.items[i].abbreviation, abbreviation))
            return fixed_zone(arena, zone->eras.items[i].offset);
    }
    return NULL;
}

static const struct era *era_at(const struct zone *zone, moment at)
{
    static const struct era utc = {0, 0, "UTC"};
    if (!zone)
        return &utc;
    size_t begun;
    BISECT(begun, zone->eras.count, zone->eras.items[begun].from <= at);
    return &zone->eras.items[begun ? begun - 1 : 0];
}

const char *zone_name(const struct zone *zone)
{
    return zone ? zone->name : "UTC";
}

int64_t zone_offset(const struct zone *zone, moment at)
{
    return era_at(zone, at)->offset;
}

const char *zone_abbreviation(const struct zone *zone, moment at)
{
    return era_at(zone, at)->abbreviation;
}

struct calendar zone_calendar(const struct zone *zone, moment at)
{
    return moment_to_calendar(at + zone_offset(zone, at));
}

size_t zone_moments(const struct zone *zone, struct calendar date, moment found[2])
{
    moment as_utc = moment_from_calendar(date);
    int64_t offsets[] = {zone_offset(zone, as_utc - DAY), zone_offset(zone, as_utc + DAY)};
    size_t count = 0;
    for (size_t i = 0; i < (offsets[0] == offsets[1] ? 1U : 2U); i++) {
        if (zone_offset(zone, as_utc - offsets[i]) == offsets[i])
            found[count++] = as_utc - offsets[i];
    }
    return count;
}
