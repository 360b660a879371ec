#include "doc/yaml.h"
#include "kube/pod_labels.h"
#include "kube/selector.h"
#include "support/program.h"

#include <criterion/criterion.h>

TestSuite(selector, .timeout = 60);

static struct selector parsed(const char *text)
{
    struct selector selector;
    struct error error = {0};
    cr_assert(selector_parse(test_arena(), text, &selector, &error), "%s", error.message);
    return selector;
}

Test(selector, kubectl_syntax_is_read_and_written)
{
    struct selector selector = parsed(" app == web, tier in (a, b),!old,x!=, zone notin(c,d),new ");
    cr_assert_str_eq(selector_format(test_arena(), &selector),
                     "app=web,tier in (a,b),!old,x!=,zone notin (c,d),new");
}

Test(selector, bad_syntax_is_refused_with_its_place)
{
    static const char *const cases[][2] = {
        {"a=b,", "a label's name at character 5"},
        {"a in b", "'(' at character 6"},
        {"a in (b", "',' or ')' at character 8"},
        {"a b", "'notin' at character 3"},
        {"!a=b", "',' at character 3"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct selector selector;
        struct error error = {0};
        cr_assert_not(selector_parse(test_arena(), cases[i][0], &selector, &error));
        assert_contains(error.message, cases[i][1]);
        error_clear(&error);
    }
}

Test(selector, an_absent_label_meets_only_the_negative_tests)
{
    static const struct {
        const char *text;
        bool matches;
    } cases[] = {
        {"", true},      {"app=web", true},          {"app=db", false}, {"app", true},
        {"!app", false}, {"app!=web", false},        {"tier", false},   {"tier=", false},
        {"!tier", true}, {"tier notin (a,b)", true}, {"empty=", true},  {"app=web,tier", false}};
    const struct node *labels =
        node_from_yaml(test_arena(), span_of("{app: web, empty: }"), NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct selector selector = parsed(cases[i].text);
        cr_expect_eq(selector_matches(&selector, labels), cases[i].matches, "%s", cases[i].text);
    }
}

/* A search of every label for every requirement would outlast the time limit. */
Test(selector, width_costs_its_sum_and_not_its_product)
{
    enum { WIDTH = 200000 };
    struct buffer map = {0}, names = {0};
    for (int i = 0; i < WIDTH; i++) {
        buffer_format(&map, "%c\"key%d\":\"v\"", i ? ',' : '{', i);
        buffer_format(&names, "%skey%d", i ? "," : "name in (", i);
    }
    buffer_add_char(&map, '}');
    buffer_add_char(&names, ')');
    const struct node *labels = node_from_json(test_arena(), buffer_span(&map), NULL);
    buffer_free(&map);

    struct selector all, one_of = parsed(buffer_finish(&names, test_arena()));
    cr_assert(selector_read_map(test_arena(), labels, &all));
    cr_expect(selector_matches(&all, labels));
    cr_expect_not(selector_matches(&all, node_with(test_arena(), labels, "key7", NULL)));
    struct pod_labels pod = {.written = node_index_of(test_arena(), labels)};
    cr_expect_eq(pod_labels_match(&pod, &all), MATCH_ALL);

    size_t accepted = 0;
    NODE_EACH (label, labels)
        accepted += requirement_accepts(one_of.requirements.items, label->key);
    cr_expect_eq(accepted, WIDTH);
    cr_expect_not(requirement_accepts(one_of.requirements.items, "key"));
}
