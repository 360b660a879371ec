#include "manifest/common/check.h"

enum { MOST_NAMED = 5 };

/* One more than are named, to know that there are others. */
struct budgets {
    const struct member *items[MOST_NAMED + 1];
    size_t count;
};

static void add_budget(struct budgets *budgets, const struct member *budget)
{
    for (size_t i = 0; i < budgets->count; i++) {
        if (member_is_same_object(budgets->items[i], budget))
            return;
    }
    budgets->items[budgets->count++] = budget;
}

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    const struct pod_maker *maker = member->maker;
    struct budgets budgets = {0};
    for (size_t s = 0; s < maker->budget_selections.count; s++) {
        struct nearby walk = {.list = &maker->budget_selections.items[s]->budgets, .other = member};
        for (const struct selected *budget;
             budgets.count <= MOST_NAMED && (budget = nearby_next(&walk));) {
            if (!member_goes_with(member, budget->member))
                continue;
            add_budget(&budgets, budget->member);
            nearby_skip_object(&walk, budget->member);
        }
    }
    if (budgets.count < 2 || maker->most == 0)
        return;

    size_t named = LESSER(budgets.count, MOST_NAMED);
    struct buffer names = {0};
    for (size_t i = 0; i < named; i++)
        buffer_join(&names, ", ", text_or(budgets.items[i]->object->name, UNNAMED));
    struct finding *finding =
        object_finding(out, member->object, spec_field(member, "template.metadata.labels"),
                       "is covered by several budgets (%s%s), so none of its pods can be evicted",
                       buffer_text(&names), named < budgets.count ? " and others" : "");
    for (size_t i = 0; i < named; i++)
        cite_member(out, finding, budgets.items[i], "selector", "a budget");
    buffer_free(&names);
}

const struct rule rule_pdb_overlap = {
    .id = "pdb-overlap",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_ERROR,
    .summary = "Several budgets cover the same pods",
    .why = "The eviction API refuses any pod that more than one budget selects, whatever the "
           "budgets allow. No node that runs such a pod can be drained.",
    .fix = "Keep one budget for these pods, and remove or narrow the others.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        EXAMPLE_BUDGET("web", "web", "maxUnavailable: 1")
        EXAMPLE_BUDGET("shop", "web", "maxUnavailable: 1"),
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        EXAMPLE_BUDGET("web", "web", "maxUnavailable: 1"),
    // clang-format on
    .on = WORKLOAD_KINDS,
    .needs = KIND_BIT(KIND_BUDGET),
    .check_object = check,
};
