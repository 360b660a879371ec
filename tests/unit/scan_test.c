#include "base/span.h"
#include "scan/frame.h"
#include "scan/scan.h"
#include "support/json_oracle.h"
#include "support/json_samples.h"
#include "support/program.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <stdlib.h>

TestSuite(scan, .timeout = 120);

Test(scan, every_path_tallies_as_a_plain_loop_does)
{
    uint64_t seed = 7;
    for (size_t length = SCAN_TALLY_LEAST; length < 400; length++) {
        char *text = arena_alloc(test_arena(), length, 1);
        struct scan_tally expected = {0};
        for (size_t i = 0; i < length; i++) {
            text[i] = "{}tID"[sample_number(&seed, 5)];
            expected.open_braces += (text[i] == '{') - (text[i] == '}');
            expected.last_opener = text[i] == '{' ? i : expected.last_opener;
            expected.marks += i >= 2 && memcmp(text + i - 2, "tID", 3) == 0;
        }
        for (size_t i = 0; scan_path_at(i); i++) {
            struct scan_tally tally =
                scan_tally(scan_path_at(i), (struct span){text, length}, "tID");
            cr_assert(tally.open_braces == expected.open_braces && tally.marks == expected.marks &&
                          tally.last_opener == expected.last_opener,
                      "%s, %zu bytes", scan_path_name(scan_path_at(i)), length);
        }
    }
}

Test(scan, every_path_agrees_with_jansson)
{
    struct buffer text = {0};
    for (size_t path = 0; scan_path_at(path); path++) {
        struct scanner scanner = {.path = scan_path_at(path)};
        uint64_t seed = 7;
        for (int i = 0; i < 12000; i++) {
            sample_json(&seed, &text);
            if (i % 4)
                sample_damage(&seed, &text);
            if (i % 3 == 0)
                sample_shift(&seed, &text);
            if (!agrees_with_jansson(&scanner, buffer_span(&text)))
                cr_assert_fail("%s, sample %d: %s", scan_path_name(scanner.path), i, text.data);
        }
        scanner_free(&scanner);
    }
    buffer_free(&text);
}

/* Random damage seldom hits one particular pair of tokens, so try them all, astride two blocks. */
Test(scan, every_short_sequence_of_tokens_is_judged_as_jansson_does)
{
    static const char *const tokens[] = {"{", "}", "[", "]", ":", ",", "\"k\"", "1 "};
    struct scanner scanner = {0};
    struct buffer text = {0};
    for (unsigned code = 1; code < 1U << 19; code++) {
        unsigned rest = code;
        buffer_truncate(&text, 0);
        buffer_format(&text, "%*s", SCAN_BLOCK - (int)(code % 7), "");
        for (; rest > 7; rest >>= 3)
            buffer_add_text(&text, tokens[rest & 7]);
        if (rest == 1 && !agrees_with_jansson(&scanner, buffer_span(&text)))
            cr_assert_fail("%s", text.data);
    }
    cr_assert_gt(text.length, SCAN_BLOCK);
    scanner_free(&scanner);
    buffer_free(&text);
}

Test(scan, takes_what_kubernetes_takes_and_jansson_does_not)
{
    struct scanner scanner = {0};
    struct scan_fault fault;
    cr_assert(scan_load(&scanner, span_of("{\"\\u0000\":1e999,\"half\":\"\\ud83d!\"}"), &fault));
    struct span half = scan_string(&scanner, scan_member(&scanner, scanner.root, "half"));
    cr_assert(span_is(half, "\xef\xbf\xbd!"));
    scanner_free(&scanner);
}

Test(scan, a_fault_has_its_place_and_cause)
{
    static const struct {
        const char *text, *cause;
        size_t offset;
    } cases[] = {
        {"", "there is no value", 0},
        {"{\"a\":\"b", "the text is cut off in mid-value", 7},
        {"{\"a\":tru", "the text is cut off in mid-value", 5},
        {"{\"a\":tru}", "expected a value", 5},
        {"{\"a\":01}", "expected a value", 5},
        {"{\"a\" 1}", "expected ':' after a key", 5},
        {"{\"a\":1,}", "expected a key in quotes", 7},
        {"{\"a\":1]", "expected ',' or '}'", 6},
        {"[1 2]", "expected ',' or ']'", 3},
        {"{} {}", "text follows the value", 3},
        {"{},{}", "text follows the value", 2},
        {"[\"\\q\"]", "a string has an invalid escape", 3},
        {"[\"a\nb\"]", "a line ends inside a string", 3},
        {"[\"a\x1b\"]", "a string holds a control character", 3},
        {"[\"a\xe9\"]", "a string is not valid UTF-8", 3},
    };
    struct scanner scanner = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct scan_fault fault;
        cr_assert_not(scan_load(&scanner, span_of(cases[i].text), &fault), "%s", cases[i].text);
        cr_expect_str_eq(fault.cause, cases[i].cause, "%s: %s", cases[i].text, fault.cause);
        cr_expect_eq(fault.offset, cases[i].offset, "%s: %zu", cases[i].text, fault.offset);
    }
    scanner_free(&scanner);
}

static bool loads_nested(size_t depth, const char *innermost, struct scan_fault *fault)
{
    struct buffer text = {0};
    for (size_t i = 1; i < depth; i++)
        buffer_add_char(&text, '[');
    buffer_add_text(&text, innermost);
    for (size_t i = 1; i < depth; i++)
        buffer_add_char(&text, ']');
    struct scanner scanner = {0};
    bool is_sound = scan_load(&scanner, buffer_span(&text), fault);
    scanner_free(&scanner);
    buffer_free(&text);
    return is_sound;
}

Test(scan, nesting_stops_at_the_limit)
{
    static const char *const innermost[] = {"{}", "[]", "{\"a\":1}"};
    for (size_t i = 0; i < COUNT_OF(innermost); i++) {
        struct scan_fault fault;
        cr_assert(loads_nested(SCAN_DEPTH_LIMIT, innermost[i], &fault));
        cr_assert_not(loads_nested(SCAN_DEPTH_LIMIT + 1, innermost[i], &fault));
        cr_assert(fault.is_too_deep);
        cr_assert_eq(fault.offset, SCAN_DEPTH_LIMIT);
    }
}

Test(scan, fields_are_found_whatever_their_order_and_spelling)
{
    const char *text = "{ \"b\" : [1] , \"\\u0061\":7, \"c\":1, \"c\":null }";
    struct scanner scanner = {0};
    struct scan_fault fault;
    struct span a, b, c, d;
    cr_assert(scan_load(&scanner, span_of(text), &fault));
    SCAN_FIELDS(&scanner, scanner.root, {"a", &a}, {"b", &b}, {"c", &c}, {"d", &d});
    cr_assert_eq(scan_integer(a, -1), 7);
    cr_assert(span_is(b, "[1]"));
    cr_assert(span_is(c, "null") && !scan_is_set(c));
    cr_assert_null(d.data);
    cr_assert_null(scan_member(&scanner, b, "a").data);
    scanner_free(&scanner);
}

Test(scan, a_frame_ends_with_its_value_however_the_text_arrives)
{
    struct scanner scanner = {0};
    struct buffer text = {0}, stream = {0};
    uint64_t seed = 11;
    for (size_t i = 0; i < 3000; i++) {
        struct scan_fault fault;
        sample_json(&seed, &text);
        cr_assert(scan_load(&scanner, buffer_span(&text), &fault));
        buffer_truncate(&stream, 0);
        buffer_add(&stream, scanner.root.data, scanner.root.length);
        buffer_add_text(&stream, "\n]\"\n");

        struct scan_frame frame = {.path = scan_path_at(i % 2)};
        enum scan_framing framing = SCAN_PARTIAL;
        for (size_t length = 0; framing == SCAN_PARTIAL && length < stream.length;) {
            length += 1 + sample_number(&seed, i % 3 ? 150 : 3);
            framing = scan_frame(&frame, (struct span){stream.data, LESSER(length, stream.length)});
        }
        cr_assert(framing == SCAN_COMPLETE && frame.length == scanner.root.length &&
                      frame.newlines == count_newlines(scanner.root),
                  "%s", stream.data);
    }
    scanner_free(&scanner);
    buffer_free(&text);
    buffer_free(&stream);
}

Test(scan, a_frame_breaks_at_a_line_that_ends_inside_a_string)
{
    struct scan_frame frame = {0};
    cr_assert_eq(scan_frame(&frame, span_of("{\n\"a\":\"cut\n{\"b\":1}")), SCAN_BROKEN);
    cr_assert_eq(frame.length, 10);
    cr_assert_eq(frame.newlines, 1);
}

Test(scan, the_environment_can_force_the_portable_path)
{
    setenv("ROLLAUDIT_SCANNER", "portable", 1);
    cr_assert_str_eq(scan_path_name(scan_path_default()), "portable");
    unsetenv("ROLLAUDIT_SCANNER");
    cr_assert_eq(scan_path_default(), scan_path_at(0));
}
