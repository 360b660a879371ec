#include "base/list.h"
#include "doc/json.h"
#include "kube/bounds.h"
#include "support/program.h"

#include <criterion/criterion.h>

TestSuite(node, .timeout = 60);
TestSuite(bounds, .timeout = 60);

static const struct node *tree(const char *json)
{
    return node_from_json(test_arena(), span_of(json), &(struct source){.line = 10, .column = 5});
}

static const char *text_of(const struct node *node)
{
    struct buffer text = {0};
    node_to_json(&text, node);
    return buffer_finish(&text, test_arena());
}

Test(node, members_keep_their_positions_and_the_last_repeat_counts)
{
    const struct node *root = tree("{\"a\": {\"b\": 1,\n  \"b\": 2}}");
    const struct node *a = node_get(root, "a"), *b = node_at(root, "a.b");
    cr_assert(a->line == 10 && a->column == 6 && node_count(a) == 2);
    cr_assert(b->line == 11 && b->column == 3 && node_integer_or(b, 0) == 2);
}

Test(node, escapes_survive_a_round_trip)
{
    cr_assert_str_eq(
        text_of(tree("[\"\\ud83d\\ude00\\ud83d\\u0000\\/\\n\", -1.5e+3, true, null, {}]")),
        "[\"\xf0\x9f\x98\x80\xef\xbf\xbd\\u0000/\\n\",-1.5e+3,true,null,{}]");
}

Test(node, what_is_not_json_is_refused)
{
    const char *bad[] = {"",         "{",     "[1,]",  "{\"a\" 1}", "01",        "1.",  "\"\\x\"",
                         "\"a\nb\"", "[] []", "truer", "-",         "\"\\u12\"", "\"\\"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_assert_null(tree(bad[i]), "%s", bad[i]);
}

static const struct node *nested(size_t depth)
{
    char *text = ARENA_ARRAY(test_arena(), char, 2 * depth + 1);
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return tree(text);
}

Test(node, nesting_stops_at_the_limit)
{
    cr_assert_not_null(nested(NODE_DEPTH_LIMIT));
    cr_assert_null(nested(NODE_DEPTH_LIMIT + 1));
}

Test(node, equality_ignores_the_order_of_keys_but_not_of_items)
{
    cr_assert(node_equal(tree("{\"a\":1,\"b\":[1,2]}"), tree("{\"b\":[1,2],\"a\":1}")));
    cr_assert_not(node_equal(tree("{\"b\":[1,2]}"), tree("{\"b\":[2,1]}")));
    cr_assert_not(node_equal(tree("{\"a\":1}"), tree("{\"a\":\"1\"}")));
}

Test(node, equality_goes_by_the_last_repeat_in_maps_of_any_width)
{
    const char *padding = "";
    for (int width = 0; width < 40; width++) {
        const struct node *one = tree(arena_format(test_arena(), "{%s\"a\":1}", padding));
        const struct node *two = tree(arena_format(test_arena(), "{%s\"a\":1,\"a\":2}", padding));
        const struct node *plain = node_with(test_arena(), one, "a", tree("2"));
        const struct node *more = node_with(test_arena(), one, "b", tree("null"));
        cr_assert(node_equal(two, plain) && node_equal(plain, two));
        cr_assert(!node_equal(one, two) && !node_equal(two, one));
        cr_assert(!node_equal(one, more) && !node_equal(more, one));
        padding = arena_format(test_arena(), "%s\"k%d\":0,", padding, width);
    }
}

Test(node, a_changed_map_leaves_the_original_alone)
{
    const struct node *map = tree("{\"a\":1,\"b\":2}");
    cr_assert_str_eq(text_of(node_with(test_arena(), map, "a", tree("3"))), "{\"a\":3,\"b\":2}");
    cr_assert_str_eq(text_of(node_with(test_arena(), map, "a", NULL)), "{\"b\":2}");
    cr_assert_str_eq(text_of(node_clone(test_arena(), map)), "{\"a\":1,\"b\":2}");
}

Test(bounds, resolve_as_the_controller_does)
{
    static const struct {
        const char *strategy;
        amount replicas, ceiling, floor;
    } cases[] = {
        {"{}", 1, 2, 1},
        {"{}", 4, 5, 3},
        {"{}", 10, 13, 8},
        {"{}", 0, 0, 0},
        {"{}", INT32_MAX, 2684354559, 1610612736},
        {"{\"type\":\"Recreate\"}", 3, 3, 3},
        {"{\"rollingUpdate\":{\"maxSurge\":0,\"maxUnavailable\":\"10%\"}}", 3, 3, 2},
        {"{\"rollingUpdate\":{\"maxSurge\":1,\"maxUnavailable\":9}}", 3, 4, 0},
        {"{\"rollingUpdate\":{\"maxSurge\":\"3\",\"maxUnavailable\":1}}", 3, AMOUNT_UNKNOWN, 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct node *spec =
            node_with(test_arena(), NULL, "strategy", tree(cases[i].strategy));
        struct strategy strategy = strategy_read(spec, NULL);
        struct bounds bounds = bounds_resolve(&strategy, cases[i].replicas);
        cr_assert(bounds.ceiling == cases[i].ceiling && bounds.floor == cases[i].floor, "case %zu",
                  i);
    }
}
