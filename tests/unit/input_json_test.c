#include "base/buffer.h"
#include "support/intake.h"

#include <criterion/criterion.h>

TestSuite(input_json, .timeout = 120);

#define A pod_as_json("a")
#define B pod_as_json("b")
#define C pod_as_json("c")

/* A List as kubectl prints it, with six lines to an item. */
static const char *pretty_list(size_t count)
{
    struct buffer text = {0};
    buffer_add_text(&text, "{\n  \"apiVersion\": \"v1\",\n  \"items\": [\n");
    for (size_t i = 0; i < count; i++)
        buffer_format(&text,
                      "    {\n      \"apiVersion\": \"v1\", \"kind\": \"Pod\",\n"
                      "      \"metadata\": {\n        \"name\": \"p%zu\"\n      }\n    }%s\n",
                      i, i + 1 < count ? "," : "");
    buffer_add_text(&text, "  ],\n  \"kind\": \"List\"\n}\n");
    return buffer_finish(&text, test_arena());
}

static struct intake with_replaced(const char *text, const char *part, const char *replacement)
{
    const char *found = strstr(text, part);
    return intake_of("%.*s%s%s", (int)(found - text), text, replacement, found + strlen(part));
}

Test(input_json, documents_follow_each_other_in_any_spacing)
{
    assert_clean(intake_of("%s\n\n%s\r\n%s", A, B, C), "a b c");
    assert_clean(intake_of("%s%s %s", A, B, C), "a b c");
    assert_clean(intake_of("%s\n%s%s\n", A, B, C), "a b c");
    assert_clean(intake_of("%s%s\n%s", pretty_list(1), A, pretty_list(1)), "p0 a p0");
    assert_clean(intake_of("[\n %s,\n%s\n][%s]", A, B, C), "a b c");
    assert_clean(intake_of("{\"items\":[\n%s,\n%s\n]}", A, B), "a b");
    assert_clean(intake_of("[[%s],[%s]]", A, B), "a b");
    assert_clean(intake_of("%s\n---\n%s\n", A, B), "a b");
    assert_clean(intake_of("{\"kind\":\"Pod\",\"metadata\":{\"name\":\"a\"}\n,\"spec\":{}}"), "a");
}

Test(input_json, items_keep_their_place)
{
    struct intake intake = intake_of("\n%s", pretty_list(2));
    cr_assert_str_eq(intake.lines, "p0@5 p1@11");
    cr_assert_eq(intake.records.items[1].source.column, 5);
    cr_assert(intake.records.items[1].in_place);

    intake = intake_of("%s\n{\"items\":[%s]}\n", A, B);
    cr_assert_str_eq(intake.lines, "a@1 b@2");
    cr_assert_eq(intake.records.items[1].source.column, 11);
}

Test(input_json, a_typed_list_names_its_items_kind_wherever_that_stands)
{
    const char *items = "\"items\":[{\"metadata\":{\"name\":\"a\"}}]";
    const char *type = "\"kind\":\"DeploymentList\",\"apiVersion\":\"apps/v1\"";
    struct intake intake =
        intake_of("{%s,%s}\n{\n%s,%s}\n{\n%s,%s}", type, items, type, items, items, type);
    assert_clean(intake, "a a a");
    for (size_t i = 0; i < intake.records.count; i++) {
        cr_assert_str_eq(intake.records.items[i].kind_hint, "Deployment");
        cr_assert_str_eq(intake.records.items[i].api_version_hint, "apps/v1");
    }
}

Test(input_json, an_empty_list_is_data_and_other_json_is_not)
{
    assert_clean(intake_of("{\"apiVersion\":\"v1\",\"items\":[],\"kind\":\"List\"}"), "");
    assert_clean(intake_of("{\"kind\":\"PodList\",\"items\":null}"), "");
    assert_contains(intake_of("{\"items\":[1,{\"b\":2}]}").refusal, "no Kubernetes object");
    assert_contains(intake_of("%s", "").refusal, "(empty)");
}

Test(input_json, an_object_with_a_list_of_its_own_stays_whole)
{
    assert_clean(intake_of("{\n\"apiVersion\":\"x.io/v1\",\"kind\":\"Report\",\"results\":[{}],"
                           "\"metadata\":{\"name\":\"r\"}}"),
                 "r");
}

Test(input_json, a_watch_says_what_was_deleted)
{
    struct intake intake = intake_of("{\"type\":\"ADDED\",\"object\":%s}\n"
                                     "{\"type\":\"BOOKMARK\",\"object\":%s}\n"
                                     "{\"object\":%s,\"type\":\"DELETED\"}\n",
                                     A, B, C);
    assert_clean(intake, "a c");
    cr_assert_eq(intake.records.items[0].watch, WATCH_STORED);
    cr_assert_eq(intake.records.items[1].watch, WATCH_DELETED);
}

Test(input_json, logs_in_a_cluster_info_dump_are_not_evidence)
{
    assert_clean(intake_of("%s==== START logs for container c of pod n/p ====\n%s\n{ open\n"
                           "last==== END logs for container c of pod n/p ====\n%s\n"
                           "Cluster info dumped to standard output\n",
                           pretty_list(1), A, B),
                 "p0 b");
}

Test(input_json, warnings_and_marks_above_the_data_cost_nothing)
{
    assert_clean(intake_of("Warning: v1 Endpoints is deprecated\n%s", pretty_list(1)), "p0");
    assert_clean(intake_of("$ kubectl get pods -o json\n%s", pretty_list(1)), "p0");
    assert_clean(intake_of("%s\nW0102 03:04:05.1 1 a.go:1] slow\n%s\n", A, B), "a b");
    assert_clean(intake_of("\xef\xbb\xbf%s\n\xef\xbb\xbf%s\n", A, B), "a b");
    assert_contains(intake_of("Error from server (Forbidden): pods\n%s", A).problems,
                    ":1: an error");
}

Test(input_json, damage_of_one_kind_is_one_problem)
{
    struct intake intake = intake_of("%s\n{\"a\":\n%s\n{\"b\":tru}\n%s\nwhat\n", A, B, C);
    cr_assert_str_eq(intake.lines, "a@1 b@3 c@5");
    cr_assert_str_eq(intake.problems,
                     "<stdin>:2: damaged JSON: the text is cut off in mid-value (2)\n"
                     "<stdin>:6: a line is not JSON (1)\n");
}

Test(input_json, a_line_cut_anywhere_costs_only_itself)
{
    const char *one = audited_read("1"), *two = audited_read("2"), *cut = audited_read("x");
    for (int length = 1; cut[length]; length++) {
        const struct intake intakes[] = {
            intake_of("%.*s\n%s\n%s\n", length, cut, one, two),
            intake_of("%s\n%.*s\n%s\n", one, length, cut, two),
            intake_of("%s\n%s\n%.*s", one, two, length, cut),
            intake_of("%s\n%.*s%s\n", one, length, cut, two),
            intake_of("%s\n%s\n%s\n", cut + LESSER(length, 200), one, two),
        };
        for (size_t i = 0; i < COUNT_OF(intakes); i++) {
            cr_expect_str_eq(intakes[i].names, "1 2", "form %zu, cut at %d: %s %s", i, length,
                             intakes[i].names, intakes[i].refusal);
            cr_expect_str_neq(intakes[i].problems, "", "form %zu, cut at %d", i, length);
        }
    }
}

Test(input_json, a_list_cut_anywhere_gives_its_whole_items_and_the_next_document)
{
    const char *list = pretty_list(3);
    int after_first = (int)(strstr(list, "    },") - list) + 6;
    for (int length = after_first; list[length + 1]; length++) {
        struct intake alone = intake_of("%.*s", length, list);
        struct intake followed = intake_of("%.*s\n%s\n", length, list, A);
        cr_expect(text_starts_with(alone.names, "p0"), "cut at %d", length);
        cr_expect(text_ends_with(followed.names, " a"), "cut at %d: %s", length, followed.names);
        cr_expect(*alone.problems && *followed.problems, "cut at %d", length);
    }
}

Test(input_json, a_damaged_item_costs_only_itself)
{
    static const char *const damage[] = {"\"p1",     "\"p1\" {", "\"p1\" [",
                                         "\"p1\" }", "p1",       "\"p1\","};
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        struct intake intake = with_replaced(pretty_list(3), "\"p1\"", damage[i]);
        cr_expect(text_starts_with(intake.lines, "p0@4 ") && text_ends_with(intake.lines, " p2@16"),
                  "%s: %s", damage[i], intake.lines);
        assert_contains(intake.problems, "<stdin>:1");
    }
    assert_contains(intake_of("[%s %s]", A, B).problems, "no comma");
    assert_contains(with_replaced(pretty_list(1), "\"List\"", "List").problems, "damaged JSON");
}

Test(input_json, lines_are_counted_across_many_chunks)
{
    struct intake intake = intake_of("%s", pretty_list(9000));
    cr_assert_eq(intake.records.count, 9000);
    cr_assert(text_ends_with(intake.lines, " p8999@53998"));

    struct buffer log = {0};
    for (int i = 1; i <= 5000; i++)
        buffer_format(&log, "%s\n", i == 4321 ? "{\"cut" : audited_read("r"));
    intake = intake_of_bytes(span_of(buffer_finish(&log, test_arena())));
    cr_assert_eq(intake.records.count, 4999);
    assert_contains(intake.problems, ":4321: ");
}

Test(input_json, a_record_may_be_longer_than_a_chunk)
{
    struct intake intake =
        intake_of("%s\n{\"kind\":\"Pod\",\"x\":\"%*s\",\"metadata\":{\"name\":\"b\"}}\n%s\n", A,
                  900000, "", C);
    cr_assert_str_eq(intake.lines, "a@1 b@2 c@3");
}

Test(input_json, zeros_that_rotation_leaves_are_passed)
{
    size_t zeros = 600000, length = strlen(A);
    char *text = ARENA_ARRAY(test_arena(), char, zeros + length);
    memcpy(text + zeros, A, length);
    assert_clean(intake_of_bytes((struct span){text, zeros + length}), "a");
}

Test(input_json, deep_nesting_is_refused)
{
    char *brackets = memset(ARENA_ARRAY(test_arena(), char, 100001), '[', 100000);
    assert_contains(intake_of("%s", brackets).refusal, "limit of 256");
    assert_contains(intake_of("%s\n{\"a\":%s}\n", A, brackets).refusal, "<stdin>:2: nesting");
}

Test(input_json, what_cannot_serve_is_explained)
{
    assert_contains(intake_of("NAME   READY   AGE\nweb    1/1     5d\n").refusal, "-o json");
    assert_contains(intake_of("Name:     web\nLabels:   a=b\nAnnotations:  <none>\n").refusal,
                    "kubectl describe");
    assert_contains(intake_of("2017-03-21T03:57:09Z AUDIT: id=\"c9\" ip=\"::1\"\n").refusal,
                    "--audit-log-format=json");
    assert_contains(intake_of("```json\n%s\n```\n", pod_as_json("a")).refusal, "it is Markdown");
}

Test(input_json, a_list_may_break_its_line_anywhere)
{
    assert_clean(intake_of("{\"kind\":\"List\",\"items\":[\n%s]}\n", A), "a");
    assert_clean(intake_of("{\"kind\":\"List\",\"items\":[%s,\n%s,%s]}\n", A, B, C), "a b c");
}
