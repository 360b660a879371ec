/* A CronJob's schedule and time zone. */
#include "base/list.h"
#include "base/span.h"
#include "forms.h"
#include "schema.h"

#include <strings.h>

static const struct column {
    int64_t least, most;
    const char *names; /* of three letters each, from `least` on */
} COLUMNS[] = {
    {0, 59, ""},
    {0, 23, ""},
    {1, 31, ""},
    {1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
    {0, 6, "sunmontuewedthufrisat"},
};

static bool read_value(const struct column *column, struct span text, int64_t *value)
{
    enum { NAME_LENGTH = 3 };
    *value = column->least;
    for (const char *name = column->names; text.length == NAME_LENGTH && *name;
         name += NAME_LENGTH, ++*value) {
        if (strncasecmp(name, text.data, NAME_LENGTH) == 0)
            return true;
    }
    return span_to_integer(text, value) && *value >= column->least && *value <= column->most;
}

/* A value, two of them with a dash between, or a star; then perhaps a slash and a step. */
static bool is_range(const struct column *column, struct span text)
{
    bool has_step = span_contains(text, "/");
    struct span range = take_until(&text, '/');
    int64_t from, to, step;
    if (has_step && (!span_to_integer(text, &step) || step <= 0))
        return false;
    bool has_end = span_contains(range, "-");
    struct span start = take_until(&range, '-');
    if (span_is(start, "*") || span_is(start, "?"))
        return true;
    return read_value(column, start, &from) &&
           (!has_end || (read_value(column, range, &to) && from <= to));
}

static struct span take_column(struct span *text)
{
    *text = trim_start(*text);
    struct span column = {text->data, 0};
    while (column.length < text->length && !is_blank(text->data[column.length]))
        column.length++;
    *text = span_after(*text, column.length);
    return column;
}

static bool is_named_schedule(struct span text)
{
    static const char *const names[] = {"@yearly", "@annually", "@monthly", "@weekly",
                                        "@daily",  "@midnight", "@hourly"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (span_is(text, names[i]))
            return true;
    }
    return span_starts_with(text, "@every ") &&
           (span_ends_in(text, 's') || span_ends_in(text, 'm') || span_ends_in(text, 'h'));
}

bool is_schedule(struct span text)
{
    if (span_starts_with(text, "@"))
        return is_named_schedule(text);
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        struct span ranges = take_column(&text);
        if (!ranges.length)
            return false;
        while (ranges.length) {
            struct span range = take_until(&ranges, ',');
            if (range.length && !is_range(&COLUMNS[i], range))
                return false;
        }
    }
    return trim_start(text).length == 0;
}

/* A city, or under Etc an offset such as GMT+2. */
static bool is_place(struct span text, bool may_have_digits)
{
    enum { LONGEST_PLACE = 14 };
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (!is_letter(byte) && byte != '_' && byte != '-' &&
            !(may_have_digits && (is_digit(byte) || byte == '+')))
            return false;
    }
    return text.length && text.length <= LONGEST_PLACE && text.data[0] >= 'A' &&
           text.data[0] <= 'Z';
}

bool is_time_zone(struct span text)
{
    /* The database takes new cities, but no new area and no new name outside the areas. */
    static const char areas[] = "Africa America Antarctica Arctic Asia Atlantic Australia Brazil "
                                "Canada Chile Etc Europe Indian Mexico Pacific US";
    static const char others[] =
        "CET CST6CDT Cuba EET EST EST5EDT Egypt Eire Factory GB GB-Eire GMT GMT+0 GMT-0 GMT0 "
        "Greenwich HST Hongkong Iceland Iran Israel Jamaica Japan Kwajalein Libya MET MST MST7MDT "
        "NZ NZ-CHAT Navajo PRC PST8PDT Poland Portugal ROC ROK Singapore Turkey UCT UTC Universal "
        "W-SU WET Zulu";
    if (!span_contains(text, "/"))
        return words_hold(others, text);
    struct span area = take_until(&text, '/');
    bool is_nested = span_is(area, "America") && span_contains(text, "/");
    return words_hold(areas, area) && (!is_nested || is_place(take_until(&text, '/'), false)) &&
           is_place(text, span_is(area, "Etc") && span_starts_with(text, "GMT"));
}
