/* Holds the rules to what a real API server answered; see fixtures/README.md. */
#include "base/span.h"
#include "doc/json.h"
#include "kube/effects.h"
#include "support/manifests.h"
#include "support/program.h"

#include <criterion/criterion.h>

TestSuite(manifest_answers, .timeout = 300);

/* What they turn on is the cluster's state, or a quirk of merging that no manifest relies on. */
static const char *const UNFORESEEN[] = {
    "lifecycle.preStop.sleep = {}",
    "lifecycle.preStop.sleep.seconds removed",
    "Job (client side) spec.template.metadata removed",
    "serviceAccountName = \"defaultdefault",
    "imagePullSecrets.0.name removed",
    NULL,
};

static object_list only(struct arena *arena, const struct node *root, enum object_origin origin)
{
    struct object object = manifest_object(root);
    object.origin = origin;
    object.namespace = "default";
    return (object_list){arena_copy(arena, &object, sizeof object), 1, 1};
}

static void note_restart(void *context, const struct transition *transition)
{
    *(enum truth *)context = effect_on_template(transition->scratch, transition).changes;
}

static void check_answer(struct arena *arena, const struct node *running, const struct node *answer)
{
    object_list old = only(arena, running, ORIGIN_DUMP);
    object_list new = only(arena, node_get(answer, "new"), ORIGIN_MANIFEST);
    struct verdicts out = {.arena = arena};
    rules_judge_objects(&new, &(struct rule_settings){0}, 1, &out);
    rules_judge_change(&old, &new, &out);
    const char *refusal = NULL, *change = node_string(node_get(answer, "change"));
    for (size_t i = 0; i < out.findings.count; i++)
        refusal = out.findings.items[i]->is_refusal ? out.findings.items[i]->message : refusal;

    if (node_is_true(node_get(answer, "refused"))) {
        if (!refusal && !span_contains_any(span_of(change), UNFORESEEN))
            cr_expect_fail("let through: %s", change);
    } else if (refusal) {
        cr_expect_fail("%s was accepted, but: %s", change, refusal);
    } else if (node_is_set(node_get(answer, "restarts"))) {
        enum truth restarts = TRUTH_UNKNOWN;
        transitions_visit(&old, &new, note_restart, &restarts);
        if (restarts != truth_of(node_is_true(node_get(answer, "restarts"))))
            cr_expect_fail("wrong about the restart: %s", change);
    }
}

Test(manifest_answers, refusals_and_restarts_are_those_of_the_server)
{
    struct span lines = span_of(shell("xz -dc fixtures/applies/answers.jsonl.xz").out);
    const struct node *running = NULL;
    struct arena scratch = {0};
    size_t answers = 0;
    while (lines.length) {
        const struct node *line = node_from_json(&scratch, take_line(&lines), NULL);
        if (node_get(line, "running")) {
            running = node_clone(test_arena(), node_get(line, "running"));
        } else {
            check_answer(&scratch, running, line);
            answers++;
        }
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    cr_assert_eq(answers, 2241);
}
