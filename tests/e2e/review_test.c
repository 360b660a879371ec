/* `timeline`, `report`, `history` and `state`, on recorded rollouts. */
#include "base/list.h"
#include "base/text.h"
#include "support/program.h"
#include "support/scene.h"

#include <criterion/criterion.h>

#define RECORDING(name) " $ROOT/fixtures/recordings/" name "/audit.jsonl.gz "
#define WITHOUT_LOG(name)                                                                          \
    " $ROOT/fixtures/recordings/" name "/dump.json.gz $ROOT/fixtures/recordings/" name             \
    "/events.json.gz "
#define OUTAGE RECORDING("no-probe-outage")
#define DRAIN RECORDING("drain-without-budget")
#define UNDO RECORDING("crashloop-undo")

TestSuite(review, .timeout = 120);

static const char *output_of(const char *command)
{
    struct result result = shell("%s", command);
    cr_assert_eq(result.status, 0, "%s: %s", command, result.err);
    return result.out;
}

static void assert_refused(const char *command, const char *reason)
{
    struct result result = shell("%s", command);
    cr_assert_eq(result.status, 2, "%s", command);
    cr_assert_str_empty(result.out);
    assert_contains(result.err, reason);
}

/* The lines must come in this order. Runs of spaces count as one. */
static void assert_tells(const char *command, const char *const *lines)
{
    const char *whole =
        output_of(arena_format(test_arena(), "%s >$T/out && tr -s ' \\n' ' ' <$T/out", command));
    for (const char *rest = whole; *lines; lines++) {
        rest = strstr(rest, *lines);
        cr_assert(rest, "expected \"%s\" next in:\n%s", *lines, whole);
        rest += strlen(*lines);
    }
}

#define TELLS(command, ...) assert_tells((command), (const char *const[]){__VA_ARGS__, NULL})

Test(review, an_outage_is_told_verdict_first)
{
    TELLS("rollaudit timeline" OUTAGE,
          "Evidence: audit log with bodies, 2026-12-25 06:17:52 to 06:19:01 UTC, no gaps.",
          "no-probe-outage/web had no ready pod for 11 s from 06:18:33",
          "3 replicas, RollingUpdate: at most 4 requested, at least 3 ready",
          "06:18:02 revision 2 by ci:deployer ready 3/3 image web:1.0.0 → web:4.0.0",
          "3 pods of revision 2 crash (exit 1)", "06:18:33 no ready pod for 11 s ready 0/3 OUTAGE",
          "06:18:54 revision 3 by oncall@example.com: rollback to 1", "error[outage]");
}

Test(review, routine_steps_show_only_when_asked_for)
{
    assert_lacks(output_of("rollaudit timeline" RECORDING("rolling-clean")), "pod web-");
    TELLS("rollaudit timeline -v" RECORDING("rolling-clean"), "ReplicaSet web-", "pod web-");
}

Test(review, waiting_for_new_pods_is_no_harm)
{
    json_t *story = shell_json("rollaudit timeline -o json" RECORDING("rolling-clean"));
    cr_assert_str_eq(text_at(story, "deployments.0.gravity"), "quiet");
    cr_assert_eq(json_array_size(at(story, "deployments.0.impacts")), 0);

    story = shell_json("rollaudit timeline -o json" RECORDING("recreate-clean"));
    cr_assert_str_eq(text_at(story, "deployments.0.gravity"), "quiet");
    cr_assert(json_is_true(at(story, "deployments.0.impacts.0.planned")));
}

Test(review, the_impact_agrees_with_the_finding)
{
    json_t *impact = at(shell_json("rollaudit timeline -o json" OUTAGE), "deployments.0.impacts.0");
    json_t *outage = finding_of(shell_json("rollaudit check -o json" OUTAGE), "outage");
    cr_assert_str_eq(text_at(impact, "zeroAt"), text_at(outage, "at"));
    assert_contains(text_at(impact, "startedAt"), "06:18:17");
    assert_contains(text_at(impact, "actionAt"), "06:18:54");
    cr_assert_eq((json_integer_value(at(impact, "atZero.ms")) + 500) / 1000, 11);
    cr_assert_str_eq(text_at(impact, "ending"), "recovered");
}

Test(review, a_log_that_ends_in_an_outage_gives_only_its_least_length)
{
    output_of("gzip -dc" OUTAGE "| sed '/\"stageTimestamp\":\"[^\"]*T06:18:4/,$d' >$T/cut.log");
    scratch_file("later.log",
                 "{\"kind\":\"Event\",\"apiVersion\":\"audit.k8s.io/v1\",\"auditID\":\"a\","
                 "\"level\":\"Metadata\",\"stage\":\"ResponseComplete\",\"verb\":\"get\","
                 "\"requestURI\":\"/version\","
                 "\"stageTimestamp\":\"2026-12-25T06:18:39.000000Z\"}\n");
    output_of("cat $T/later.log >>$T/cut.log");
    json_t *impact =
        at(shell_json("rollaudit timeline -o json $T/cut.log"), "deployments.0.impacts.0");
    cr_assert(json_is_null(at(impact, "atZero.ms")));
    cr_assert_str_eq(text_at(impact, "ending"), "ongoing");
    TELLS("rollaudit timeline $T/cut.log", "to the end of the evidence",
          "no ready pod for at least");
    TELLS("rollaudit timeline -o markdown $T/cut.log", "no ready pod for at least",
          "has not recovered");
}

Test(review, what_is_inferred_or_unknown_says_so)
{
    TELLS("rollaudit timeline" WITHOUT_LOG("rolling-clean"), "no audit log",
          "It cannot show who made a change", "harm is not ruled out", "ready ~");
    assert_lacks(output_of("rollaudit timeline" WITHOUT_LOG("no-probe-outage")),
                 "strategy changed");
    TELLS("rollaudit timeline $ROOT/fixtures/recordings/rolling-clean/manifest.yaml",
          "nothing was judged");
}

Test(review, a_rollback_with_no_date_comes_after_the_revision_that_it_replaced)
{
    TELLS("rollaudit timeline $ROOT/fixtures/recordings/crashloop-undo/dump.json.gz",
          "created: revision 1", "web:1.0.0 → web:3.0.0", "revision 3: rollback to 1");
}

Test(review, a_gap_in_the_log_leaves_the_impact_open)
{
    output_of("gzip -dc" OUTAGE "| grep -v '\"stageTimestamp\":\"[^\"]*T06:18:[23]' >$T/gap.log");
    TELLS("rollaudit timeline $T/gap.log", "1 gap", "for at least", "more harm is not ruled out",
          "ready pods cannot be counted");
    json_t *story = shell_json("rollaudit timeline -o json $T/gap.log");
    cr_assert(json_is_null(at(story, "deployments.0.impacts.0.underFloor.ms")));
    cr_assert(json_is_null(at(story, "deployments.0.impacts.0.atZero.ms")));
}

/* The drain, with a copy of it in each of these namespaces. */
static void write_wide_drain(const char *namespaces)
{
    output_of(arena_format(test_arena(),
                           "for n in %s; do gzip -dc" DRAIN "| sed -E "
                           "\"s/drain-without-budget/$n/g; "
                           "/resource.:.nodes/! s/\\\"(uid|auditID)\\\":\\\"/&$n/g\"; "
                           "done >$T/drain.log",
                           namespaces));
}

Test(review, one_drain_is_one_story_and_the_worst_come_first)
{
    write_wide_drain("a b c");
    TELLS("rollaudit timeline $T/drain.log" RECORDING("bad-image") RECORDING("rolling-clean"),
          "5 Deployments: 3 had an outage and 1 stalled.",
          "a/web, b/web and c/web had no ready pod for 10 s from 06:19:13.",
          "Trigger: 06:19:13 oncall@example.com drained Node node-c", "a/web 06:19:13 no ready pod",
          "bad-image/web", "No harm seen: rolling-clean/web.");
    json_t *story = shell_json("rollaudit timeline -o json $T/drain.log");
    cr_assert_eq(json_array_size(at(story, "incidents")), 1);
    cr_assert_str_eq(text_at(story, "incidents.0.node"), "node-c");
    assert_conforms("timeline", "rollaudit timeline -o json $T/drain.log");
}

Test(review, a_window_keeps_what_was_under_way)
{
    const char *text = output_of("rollaudit timeline --since 06:18:40 --until 06:18:42" OUTAGE);
    assert_contains(text, "OUTAGE");
    assert_lacks(text, "complete after");
    assert_lacks(output_of("rollaudit timeline --until 06:18:10" OUTAGE), "OUTAGE");
    assert_contains(shell("rollaudit timeline --around 06:18" OUTAGE).err,
                    "as 2026-12-25 06:18:00 UTC");
    assert_refused("rollaudit timeline --around 09:00" OUTAGE, "06:17:52 to 06:19:01");
}

Test(review, only_the_flag_sets_the_zone)
{
    TELLS("rollaudit timeline --tz Asia/Tokyo" OUTAGE, "15:19:01 JST", "15:18:33 no ready pod");
    cr_assert_str_eq(output_of("TZ=Asia/Tokyo rollaudit timeline" OUTAGE),
                     output_of("rollaudit timeline" OUTAGE));
    cr_assert_str_eq(output_of("rollaudit timeline -o json --tz Asia/Tokyo" OUTAGE),
                     output_of("rollaudit timeline -o json" OUTAGE));
    assert_refused("rollaudit timeline --tz Mars/Olympus" OUTAGE, "unknown time zone");
}

Test(review, the_draft_has_every_section)
{
    output_of("rollaudit report -o markdown --output-file $T/review.md" OUTAGE);
    TELLS("cat $T/review.md", "# Rollout review: no-probe-outage/web", "## Summary", "## Impact",
          "| Time at zero |", "| 11 s |", "## Timeline", "**OUTAGE**", "## Cause", "**Revision 2**",
          "## Actions", "(`readiness-probe-missing`)", "## Evidence");
}

Test(review, history_lists_and_compares_revisions)
{
    TELLS("rollaudit history" UNDO, "2 2026-12-25 06:17:10 template change stalled", "ci:deployer",
          "web:1.0.0 → web:3.0.0", "rollback to 1 complete", "oncall@example.com");
    TELLS("rollaudit history --diff 1,2" UNDO, "spec.containers[app].image",
          "- registry.example.com/shop/web:1.0.0 + registry.example.com/shop/web:3.0.0");
    TELLS("rollaudit history --diff 1,3" UNDO, "the templates are the same");
    assert_refused("rollaudit history --diff 1,9" UNDO, "it has 1, 2 and 3");
    assert_refused("rollaudit history --diff 1" UNDO, "two revisions");
    assert_refused("rollaudit history --diff 1,2" UNDO OUTAGE,
                   "crashloop-undo/web and no-probe-outage/web");
    assert_refused("rollaudit history -d wbe" UNDO, "the evidence has crashloop-undo/web");
}

Test(review, state_shows_the_tree_of_a_moment)
{
    json_t *state = at(shell_json("rollaudit state -o json --at 06:18:35" OUTAGE), "deployments.0");
    cr_assert_eq(json_integer_value(at(state, "replicaSets.1.revision")), 2);
    cr_assert_eq(json_array_size(at(state, "replicaSets.0.pods")), 0);
    cr_assert_eq(json_array_size(at(state, "replicaSets.1.pods")), 3);
    cr_assert(json_is_false(at(state, "replicaSets.1.pods.0.ready")));
    TELLS("rollaudit state --at 06:18:35" OUTAGE, "ready 0/3", "revision 2, 3 requested",
          "not ready");
    TELLS("rollaudit state --at end" RECORDING("rolling-clean"), "ready 5/5");
    TELLS("rollaudit state --at 06:17:53" OUTAGE, "No workload is seen to exist then");
    assert_refused("rollaudit state --at 07:00" OUTAGE, "outside the evidence");
    TELLS("rollaudit state" RECORDING("rolling-clean"), "ready 5/5");
}

Test(review, json_conforms_to_its_schemas)
{
    assert_conforms("timeline", "rollaudit timeline -o json" OUTAGE RECORDING("node-lost")
                                    WITHOUT_LOG("bad-image"));
    assert_conforms("history", "rollaudit history -o json --diff 1,2" UNDO);
    assert_conforms("history", "rollaudit history -o json" WITHOUT_LOG("crashloop-undo"));
    assert_conforms("state",
                    "rollaudit state -o json --at 06:18:35" OUTAGE WITHOUT_LOG("bad-image"));
}

static const char *const every_output[] = {
    "timeline",       "timeline -v",   "timeline -o json", "report -o markdown",
    "report -o html", "history -v",    "history -o json",  "history --diff 1,2",
    "check -v",       "check -o json", "check -o sarif"};

/* The outage, released by Argo CD as another user, with a credential in each place for one. */
static void write_release(void)
{
    scratch_file(
        "release.sed",
        "s|\"name\":\"app\",\"image\":\"[^\"]*web:4.0.0\"|&,\"args\":[\"--token\",\"CANARY1\"],"
        "\"env\":[{\"name\":\"DB_PASSWORD\",\"value\":\"CANARY2\"},{\"name\":\"MODE\",\"value\":"
        "\"swift\"},"
        "{\"name\":\"DB\",\"value\":\"pg://a:CANARY3@db/x\"}]|g\n"
        "s|\"annotations\":{\"deployment|\"annotations\":{\"example.com/git-commit\":\"3f2a1bc\","
        "\"argocd.argoproj.io/tracking-id\":\"shop:apps/Deployment:x/web\","
        "\"kubernetes.io/change-cause\":\"deploy --token=CANARY4 for "
        "oncall@example.com\",\"deployment|g\n"
        "s|\"user\":{\"username\":\"system:serviceaccount:ci:deployer\"|"
        "\"impersonatedUser\":{\"username\":\"release-admin\"},&|\n");
    output_of("gzip -dc" OUTAGE "| sed -f $T/release.sed >$T/release.log");
}

Test(review, says_who_and_from_which_release)
{
    write_release();
    TELLS("rollaudit history $T/release.log", "ci:deployer acting as release-admin",
          "env MODE added: ***", "Argo CD application shop, commit 3f2a1bc (from an earlier deploy",
          "kubectl/v1.34", "field manager kubectl-set");
}

Test(review, no_output_holds_a_credential_nor_when_redacted_a_user)
{
    write_release();
    for (size_t i = 0; i < COUNT_OF(every_output); i++) {
        struct result plain = shell("rollaudit %s $T/release.log", every_output[i]);
        cr_assert(plain.status < 2, "%s: %s", every_output[i], plain.err);
        assert_lacks(plain.out, "CANARY");

        struct result redacted = shell("rollaudit %s --redact $T/release.log", every_output[i]);
        cr_assert_eq(redacted.status, plain.status, "%s: %s", every_output[i], redacted.err);
        static const char *const secrets[] = {"CANARY",   "swift",         "oncall",
                                              "deployer", "release-admin", "127.0.0.1"};
        for (size_t s = 0; s < COUNT_OF(secrets); s++)
            assert_lacks(redacted.out, secrets[s]);
    }
}

Test(review, a_file_named_md_gets_markdown)
{
    const char *text =
        output_of("rollaudit report --output-file $T/review.md" OUTAGE "&& cat $T/review.md");
    cr_assert(text_starts_with(text, "# "), "%s", text);
}

Test(review, a_verdict_that_cannot_see_the_pods_opens_by_saying_so)
{
    TELLS("rollaudit timeline" WITHOUT_LOG("rolling-clean"),
          "Verdict: inconclusive. What the evidence shows of");
}

Test(review, lives_under_one_name_are_told_in_order)
{
    TELLS("rollaudit timeline $ROOT/fixtures/recordings/same-name-again/audit.jsonl.gz",
          "same-name-again/web 2 replicas", "06:19:42 created", "06:19:52 created",
          "06:19:56 deleted by oncall@example.com ready 0/0 06:20:02 created",
          "warning[taken-down]");
}

Test(review, a_row_has_the_counts_that_its_action_led_to)
{
    struct scene *scene = scene_start(NULL);
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'replicas': 0}}");
    for (int i = 0; i < 3; i++)
        scene_shrink(scene, scene->current_set);
    TELLS(arena_format(test_arena(), "rollaudit timeline %s", scene_log_file(scene)),
          "scaled 3 → 0 by " ADMIN " ready 0/0");
}

Test(review, a_folded_row_has_no_count_from_after_the_next)
{
    struct scene *scene = scene_start(NULL);
    scene_evict(scene, ADMIN, scene_pod(scene, scene->current_set, 0));
    scene_wait(scene, 5);
    scene_patch(scene, PIPELINE, scene->deployment, "{'spec': {'paused': true}}");
    scene_wait(scene, 5);
    scene_evict(scene, ADMIN, scene_pod(scene, scene->current_set, 0));
    TELLS(arena_format(test_arena(), "rollaudit timeline %s", scene_log_file(scene)),
          "2 pods evicted from node-a by " ADMIN " ready 2/3", "paused by ci:deployer ready 2/3");
}

Test(review, a_heading_says_of_when_it_speaks_if_the_size_changed)
{
    TELLS("rollaudit timeline $ROOT/fixtures/recordings/scale-mid-rollout/audit.jsonl.gz",
          "scale-mid-rollout/web 4 replicas at the end, RollingUpdate");
}

Test(review, a_cluster_that_the_evidence_lacks_is_not_taken_for_no_evidence)
{
    static const char *const commands[] = {"timeline", "history",           "state --at end",
                                           "check",    "check -o markdown", "report -o markdown",
                                           "report"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct result result = shell("rollaudit %s --cluster prod" OUTAGE, commands[i]);
        cr_assert_eq(result.status, 2);
        assert_contains(result.err, "the input has no cluster \"prod\"");
    }
}

Test(review, the_draft_has_one_box_to_tick_for_one_fault)
{
    cr_assert_str_eq(output_of("rollaudit report -o markdown" OUTAGE "| grep 'Add a readiness'"),
                     "- [ ] Deployment no-probe-outage/web: Add a readinessProbe, and a "
                     "minReadySeconds longer than the time to a first crash. (`outage`)\n"
                     "  - Add a readinessProbe that passes only once the container can serve. "
                     "(`readiness-probe-missing`)\n");
}

Test(review, lives_under_one_name_have_titles_of_their_own_even_with_no_uid)
{
    output_of("gzip -dc" RECORDING(
        "same-name-again") "| python3 -c 'import json, sys\n"
                           "for record in map(json.loads, sys.stdin):\n"
                           "    record.update(level=\"Metadata\", requestObject=None, "
                           "responseObject=None)\n"
                           "    record.get(\"objectRef\", {}).pop(\"uid\", None)\n"
                           "    record.get(\"responseStatus\", {}).pop(\"details\", None)\n"
                           "    print(json.dumps(record))' >$T/bare.log");
    TELLS("rollaudit history $T/bare.log", "same-name-again/web (earlier) ",
          "same-name-again/web (earlier, no. 2) ", "same-name-again/web ");
    cr_assert_str_empty(
        output_of("rollaudit report $T/bare.log | grep -o ' id=\"[^\"]*\"' | sort | uniq -d"));
}

Test(review, planned_gaps_are_no_outage_however_many)
{
    struct scene *scene =
        scene_start("{'replicas': 1, 'strategy': {'type': 'Recreate', 'rollingUpdate': null}}");
    for (int tag = 2; tag < 8; tag++) {
        scene_set_container(scene, PIPELINE, arena_format(test_arena(), "%d", tag),
                            "'readinessProbe': {'tcpSocket': {'port': 80}}");
        scene_finish_pod(scene, scene_shrink(scene, scene->current_set), 0);
        scene_wait(scene, 4);
        scene_add_ready_pod(scene, scene_begin_revision(scene, 1));
        scene_wait(scene, 10);
    }
    const char *command =
        arena_format(test_arena(), "rollaudit timeline %s", scene_log_file(scene));
    TELLS(command,
          "Rollouts that stop their pods first left it with no ready pod for 30 s in 6 gaps",
          "2 more gaps; 30 s at zero in all ready 0/1 planned gap");
    assert_lacks(output_of(command), "OUTAGE");

    scene_pod_exits(scene, scene_pod(scene, scene->current_set, 0), 1, "Error");
    const char *crashed = shell("rollaudit timeline %s", scene_log_file(scene)).out;
    assert_contains(crashed, "OUTAGE");
    assert_lacks(crashed, "also fell short");
}

Test(review, a_start_that_is_unknown_is_left_unsaid)
{
    struct scene *scene = scene_start(NULL);
    scene_release(scene, PIPELINE, "2");
    scene_roll(scene);
    json_t *first = scene_release(scene, PIPELINE, "1");
    scene_pod_waits(scene, scene_surge(scene, first), "ErrImagePull");
    scene_stall(scene);
    assert_contains(shell("rollaudit report -o markdown %s", scene_dump_file(scene)).out,
                    "- **Revision 3** of shop/web\n");
}
