/* What holds for every manifest rule. */
#include "kube/object_set.h"
#include "support/manifests.h"
#include "support/program.h"

#include <criterion/criterion.h>

TestSuite(manifest_catalogue, .timeout = 60);

static const struct rule_settings DEFAULTS = {0};

static const struct rule *manifest_rule(size_t index)
{
    return index < rule_count() && rule_at(index)->group == GROUP_MANIFEST ? rule_at(index) : NULL;
}

Test(manifest_catalogue, each_bad_example_fires_and_each_good_one_does_not)
{
    cr_assert(manifest_rule(0));
    for (size_t i = 0; manifest_rule(i); i++) {
        const struct rule *rule = manifest_rule(i);
        struct verdicts bad = manifest_verdicts(rule->id, rule->bad, DEFAULTS);
        cr_assert_eq(bad.findings.count, 1, "%s", rule->id);
        const struct finding *finding = bad.findings.items[0];
        cr_expect_eq(finding->severity, rule->severity, "%s", rule->id);
        cr_expect(finding_place(finding).column > 0 && finding->fix && rule->why, "%s", rule->id);

        struct verdicts good = manifest_verdicts(NULL, rule->good, DEFAULTS);
        for (size_t f = 0; f < good.findings.count; f++) {
            const struct finding *other = good.findings.items[f];
            cr_expect(other->rule != rule && other->severity != SEVERITY_ERROR, "%s: %s", rule->id,
                      other->message);
        }
    }
}

Test(manifest_catalogue, a_finding_cites_the_field_or_its_nearest_parent)
{
    const char *yaml = "apiVersion: apps/v1\n"
                       "kind: Deployment\n"
                       "spec:\n"
                       "  template:\n"
                       "    spec:\n"
                       "      containers:\n"
                       "      - name: app\n"
                       "        image: web\n";
    struct source image =
        finding_place(manifest_verdicts("image-tag-mutable", yaml, DEFAULTS).findings.items[0]);
    cr_assert(image.line == 8 && image.column == 9);
    struct source spec =
        finding_place(manifest_verdicts("selector-mismatch", yaml, DEFAULTS).findings.items[0]);
    cr_assert(spec.line == 3 && spec.column == 1);
}

Test(manifest_catalogue, owned_objects_do_not_repeat_their_owners_findings)
{
    const char *owned =
        WORKLOAD("ReplicaSet", "a, ownerReferences: [{kind: Deployment, name: a}]", PODS("app: a"));
    cr_assert_eq(manifest_verdicts(NULL, owned, DEFAULTS).findings.count, 0);
}

Test(manifest_catalogue, a_services_finding_names_its_only_deployment)
{
    const char *yaml = WEB("") SERVICE("app: web", "{targetPort: http}");
    struct verdicts verdicts = manifest_verdicts("service-port-unknown", yaml, DEFAULTS);
    cr_assert_str_eq(verdicts.findings.items[0]->subject.workload, "web");
}

/* Replaces each node below `node` in turn, and judges the objects each time. */
static size_t judge_with_each_replaced(const object_list *objects, const struct node *node,
                                       struct node other)
{
    size_t reports = 0;
    for (size_t i = 0; i < node_count(node); i++) {
        struct node *child = (struct node *)&node->children[i], saved = *child;
        *child = other;
        child->key = saved.key;
        struct arena arena = {0};
        struct verdicts out = {.arena = &arena};
        rules_judge_objects(objects, &DEFAULTS, 1, &out);
        for (size_t f = 0; f < out.findings.count; f++) {
            assert_lacks(out.findings.items[f]->message, "(null)");
            reports += text_equal(out.findings.items[f]->rule->id, "field-misplaced");
        }
        arena_free(&arena);
        *child = saved;
        reports += judge_with_each_replaced(objects, child, other);
    }
    return reports;
}

Test(manifest_catalogue, a_field_of_any_type_is_a_finding_and_not_a_crash)
{
    const struct node *others =
        manifest_objects("{kind: X, all: [null, true, -1, 9223372036854775807, '', text, '${X}', "
                         "[], {}, [a], [[a]], [{a: b}], {a: b}, {a: [b]}]}")
            .items[0]
            .root;
    for (size_t i = 0; manifest_rule(i); i++) {
        object_list objects = manifest_objects(manifest_rule(i)->bad);
        size_t reports = 0;
        NODE_EACH (other, node_get(others, "all")) {
            for (size_t o = 0; o < objects.count; o++)
                reports += judge_with_each_replaced(&objects, objects.items[o].root, *other);
        }
        cr_expect(reports > 0 || objects.items[0].kind == KIND_POD, "%s", manifest_rule(i)->id);
    }
}

static unsigned next_below(unsigned *seed, unsigned limit)
{
    *seed = *seed * 1103515245U + 12345U;
    return (*seed >> 16) % limit;
}

static void add_random_pair(struct buffer *yaml, unsigned *seed, unsigned number)
{
    static const char *const tests[] = {"In, values: [v0]", "In, values: [v1, v2]",
                                        "NotIn, values: [v0]", "Exists", "DoesNotExist"};
    buffer_format(yaml, "---\n{apiVersion: v1, kind: Pod, metadata: {name: p%u, labels: {", number);
    for (unsigned key = 0; key < 4; key++) {
        if (next_below(seed, 3))
            buffer_format(yaml, "k%u: v%u, ", key, next_below(seed, 4));
    }
    buffer_add_text(yaml,
                    "}}}\n---\n{kind: PodDisruptionBudget, spec: {selector: {matchExpressions: [");
    for (unsigned left = next_below(seed, 4); left > 0; left--) {
        buffer_format(yaml, "{key: k%u, ", next_below(seed, 5));
        buffer_format(yaml, "operator: %s}, ", tests[next_below(seed, COUNT_OF(tests))]);
    }
    buffer_add_text(yaml, "]}}}\n");
}

Test(manifest_catalogue, the_index_finds_what_trying_every_pod_finds)
{
    struct buffer yaml = {0};
    unsigned seed = 7;
    for (unsigned i = 0; i < 200; i++)
        add_random_pair(&yaml, &seed, i);
    object_list objects = manifest_objects(buffer_finish(&yaml, test_arena()));
    struct object_set set = object_set_build(test_arena(), &objects);
    const struct space *space = object_set_space(&set, &objects.items[0]);
    struct member_range pods = space_of_kind(space, KIND_POD),
                        budgets = space_of_kind(space, KIND_BUDGET);
    cr_assert(pods.count == 200 && budgets.count == 200);
    for (const struct member *budget = budgets.items; budget < budgets.items + 200; budget++) {
        size_t found = 0;
        for (const struct member *pod = pods.items; pod < pods.items + 200; pod++) {
            if (!selector_matches(budget->selector, pod->maker->pod.labels))
                continue;
            cr_assert_lt(found, budget->selection->matches.count);
            cr_assert_eq(budget->selection->matches.items[found++].member, pod);
        }
        cr_assert_eq(found, budget->selection->matches.count);
    }
}

Test(manifest_catalogue, a_selector_that_all_share_names_only_a_few)
{
    struct buffer yaml = {0};
    for (int i = 100; i < 400; i++)
        buffer_format(&yaml, WORKLOAD("DaemonSet", "d%d", PODS("app: web")), i);
    struct verdicts verdicts =
        manifest_verdicts("selector-overlap", buffer_finish(&yaml, test_arena()), DEFAULTS);
    cr_assert_eq(verdicts.findings.count, 300);
    assert_contains(verdicts.findings.items[0]->message, "DaemonSet d105 and others");
    assert_contains(verdicts.findings.items[299]->message, "DaemonSet d104 and others");
}
