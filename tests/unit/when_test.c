#include "analysis/when.h"
#include "support/program.h"

#include <criterion/criterion.h>
#include <stdlib.h>

TestSuite(when, .timeout = 120);

static moment utc(const char *text)
{
    return moment_parse(span_of(text));
}

static struct when_context evidence(const char *zone_name, const char *from, const char *until)
{
    struct error error = {0};
    const struct zone *zone = zone_load(test_arena(), zone_name, &error);
    cr_assert(zone, "%s", error.message);
    return (struct when_context){test_arena(), zone, {utc(from), utc(until)}, 0};
}

static struct when_context morning(const char *zone_name)
{
    return evidence(zone_name, "2026-12-25T06:00:00Z", "2026-12-25T07:00:00Z");
}

static const char *take_message(struct error *error)
{
    const char *message = arena_format(test_arena(), "%s", error->message);
    error_clear(error);
    return message;
}

/* The moment in UTC, or the error. */
static const char *read_at(struct when_context context, const char *typed)
{
    struct error error = {0};
    const char *reading = NULL;
    moment at = 0;
    if (!when_read_moment(&context, typed, &at, &reading, &error))
        return take_message(&error);
    return arena_format(test_arena(), "%s", moment_format(at).text);
}

static const char *read_window(struct when_window typed)
{
    struct when_context context = morning("UTC");
    struct error error = {0};
    struct interval window;
    const char *reading = NULL;
    return when_read_window(&context, typed, &window, &reading, &error) ? reading
                                                                        : take_message(&error);
}

Test(when, reads_what_people_type)
{
    static const char *const forms[] = {
        "06:18",       "6:18:00",     "6:18am",         "2026-12-25 06:18", "2026-12-25T06:18:00Z",
        "07:18+01:00", "01:18 -0500", "06:18 UTC",      "2026/12/25 6:18",  "07:18 Europe/Berlin",
        "42m",         "-42m",        "42 minutes ago", "0h41m60s",         "2026-12-24 22:18 -08"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *read = read_at(morning("UTC"), forms[i]);
        cr_expect_str_eq(read, "2026-12-25T06:18:00Z", "%s: %s", forms[i], read);
    }
    cr_expect_str_eq(read_at(morning("UTC"), "end"), "2026-12-25T07:00:00Z");
}

Test(when, a_clock_time_is_in_the_zone_and_on_the_day_of_the_evidence)
{
    cr_expect_str_eq(read_at(morning("Asia/Kolkata"), "11:48"), "2026-12-25T06:18:00Z");
    cr_expect_str_eq(read_at(morning("America/Los_Angeles"), "22:18 PST"), "2026-12-25T06:18:00Z");
    struct when_context night = evidence("UTC", "2026-12-24T23:00:00Z", "2026-12-25T01:00:00Z");
    cr_expect_str_eq(read_at(night, "23:30"), "2026-12-24T23:30:00Z");
    cr_expect_str_eq(read_at(night, "00:30"), "2026-12-25T00:30:00Z");
}

Test(when, refuses_the_ambiguous)
{
    struct when_context days = evidence("UTC", "2026-12-23T00:00:00Z", "2026-12-25T00:00:00Z");
    assert_contains(read_at(days, "06:18"), "2026-12-23 06:18:00 UTC and again at 2026-12-24");
    assert_contains(read_at(morning("UTC"), "06:18 CST"), "write an offset");

    struct when_context autumn =
        evidence("Europe/Berlin", "2026-10-24T23:00:00Z", "2026-10-25T03:00:00Z");
    assert_contains(read_at(autumn, "2026-10-25 02:30"), "02:30:00 CEST and again at");
    cr_expect_str_eq(read_at(autumn, "02:30+01:00"), "2026-10-25T01:30:00Z");
    cr_expect_str_eq(read_at(autumn, "02:30 CEST"), "2026-10-25T00:30:00Z");
    cr_expect_str_eq(read_at(autumn, "2026-10-25 02:30 CET"), "2026-10-25T01:30:00Z");
    assert_contains(read_at(autumn, "2026-03-29 02:30"), "never happened");
}

Test(when, refuses_what_is_no_time_or_outside_the_evidence)
{
    static const char *const unreadable[] = {"", "soon", "618", "12/25 06:18", "ago", "06:1"};
    for (size_t i = 0; i < COUNT_OF(unreadable); i++)
        assert_contains(read_at(morning("UTC"), unreadable[i]), "cannot be read");
    assert_contains(read_at(morning("UTC"), "25:00"), "calendar");
    assert_contains(read_at(morning("UTC"), "2026-02-30 06:00"), "calendar");
    assert_contains(read_at(morning("UTC"), "2026-12-25"), "whole day");
    assert_contains(read_at(morning("UTC"), "08:00"), "covers 2026-12-25 06:00:00 to 07:00:00 UTC");
}

Test(when, a_window_is_clamped_and_says_how_it_was_read)
{
    cr_expect_str_eq(read_window((struct when_window){.around = "06:05"}),
                     "Read --around 06:05 as 2026-12-25 06:05:00 UTC, 10 min either side. "
                     "Showing 2026-12-25 06:00:00 to 06:15:00 UTC.");
    assert_contains(read_window((struct when_window){.since = "15m"}), "06:45:00 to 07:00:00");
    assert_contains(read_window((struct when_window){.until = "2026-12-25"}),
                    "06:00:00 to 07:00:00");
    assert_contains(read_window((struct when_window){.around = "07:11"}), "outside the evidence");
    assert_contains(read_window((struct when_window){"06:30", "06:20", NULL}), "ends before");
    assert_contains(read_window((struct when_window){"06:30", NULL, "06:20"}), "combined");
    cr_expect_null(read_window((struct when_window){0}));
}

Test(when, a_day_ends_at_midnight_also_where_the_clocks_are_set)
{
    static const char *const cases[][2] = {{"2026-03-29", "2026-03-29T22:00:00Z"},
                                           {"2026-10-25", "2026-10-25T23:00:00Z"}};
    struct when_context year =
        evidence("Europe/Berlin", "2026-01-01T00:00:00Z", "2027-01-01T00:00:00Z");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct interval window;
        const char *reading;
        cr_assert(when_read_window(&year, (struct when_window){.until = cases[i][0]}, &window,
                                   &reading, &(struct error){0}));
        cr_expect_eq(window.until, utc(cases[i][1]) - 1, "%s", reading);
    }
}

Test(when, zones_follow_summer_time_and_leave_the_machine_alone)
{
    setenv("TZ", "Asia/Tokyo", 1);
    const struct zone *zone = morning("Europe/Berlin").zone;
    cr_expect_str_eq(getenv("TZ"), "Asia/Tokyo");
    struct moment_text before = zone_stamp(zone, utc("2026-03-29T00:59:59Z"));
    struct moment_text after = zone_stamp(zone, utc("2026-03-29T01:00:00Z"));
    cr_expect_str_eq(before.text, "2026-03-29 01:59:59 CET");
    cr_expect_str_eq(after.text, "2026-03-29 03:00:00 CEST");
    cr_expect_eq(zone_offset(morning("-03:30").zone, 0), -210 * MINUTE);

    static const char *const unknown[] = {"Mars/Olympus", "Europe", "", "localtime", "../x", "+25"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        struct error error = {0};
        cr_assert_null(zone_load(test_arena(), unknown[i], &error), "%s", unknown[i]);
        assert_contains(take_message(&error), "unknown time zone");
    }
}
