/* Every command and format gives the same verdict. */
#include "support/scene.h"

#include <criterion/criterion.h>

TestSuite(verdict, .timeout = 120);

#define LOG(name) "fixtures/recordings/" name "/audit.jsonl.gz"

static void assert_state(const char *input, const char *state, const char *label)
{
    static const char *const documents[] = {"check -o json", "timeline -o json"};
    static const char *const texts[] = {"check", "timeline", "report -o markdown"};
    for (size_t i = 0; i < COUNT_OF(documents); i++)
        cr_expect_str_eq(
            text_at(shell_json("rollaudit %s %s", documents[i], input), "verdict.state"), state,
            "%s", documents[i]);
    cr_expect_str_eq(text_at(shell_json("rollaudit check -o sarif %s", input),
                             "runs.0.properties.verdict.state"),
                     state);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_contains(shell("rollaudit %s %s", texts[i], input).out,
                        arena_format(test_arena(), "Verdict: %s", label));
}

Test(verdict, clean_needs_a_whole_log)
{
    assert_state(LOG("rolling-clean"), "clean", "no harm seen");
    assert_state("fixtures/recordings/rolling-clean/dump.json*", "inconclusive", "inconclusive");
    shell("head -c -200 " LOG("rolling-clean") " >$T/cut.gz");
    assert_state("$T/cut.gz", "inconclusive", "inconclusive");
}

Test(verdict, a_starved_service_is_harm_although_its_workload_is_well)
{
    struct scene *scene = scene_start(NULL);
    json_t *service = scene_create(scene, PIPELINE,
                                   "{'apiVersion': 'v1', 'kind': 'Service', 'metadata': {'name': "
                                   "'web'}, 'spec': {'selector': {'app': 'web'}}}");
    scene_patch(scene, PIPELINE, service, "{'spec': {'selector': {'track': 'new'}}}");
    assert_state(scene_log_file(scene), "harm", "harm");
    json_t *story = shell_json("rollaudit timeline -o json -d web %s", scene_log_file(scene));
    cr_expect_str_eq(text_at(story, "deployments.0.gravity"), "troubled");
}

Test(verdict, a_deleted_namespace_is_a_removal)
{
    struct scene *scene = scene_start(NULL);
    scene_delete(
        scene, ADMIN,
        scene_create(scene, ADMIN,
                     "{'apiVersion': 'v1', 'kind': 'Namespace', 'metadata': {'name': 'shop'}}"),
        30);
    assert_state(scene_log_file(scene), "removal", "removal");
}

Test(verdict, an_outage_in_the_baseline_still_happened)
{
    shell("rollaudit check --write-baseline $T/known " LOG("drain-without-budget"));
    struct result result =
        shell("rollaudit check --baseline $T/known " LOG("drain-without-budget"));
    cr_assert_eq(result.status, 0);
    assert_contains(result.out, "Verdict: harm; no new findings");
}

Test(verdict, counts_what_was_not_examined)
{
    const char *release = scratch_file(
        "release.yaml", "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n"
                        "metadata: {name: cache}\nspec: {chart: {spec: {chart: redis}}}\n");
    json_t *report = shell_json("rollaudit check -o json " LOG("rolling-clean") " %s", release);
    cr_assert_str_eq(text_at(report, "verdict.state"), "inconclusive");
    cr_assert_str_eq(text_at(report, "verdict.notExamined.0.kind"), "HelmRelease");
}
