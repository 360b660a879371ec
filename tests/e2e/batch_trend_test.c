/* What `batch` says of a finding across snapshots. */
#include "base/list.h"
#include "support/archive.h"
#include "support/cluster.h"

#include <criterion/criterion.h>

#define TAG "image-tag-mutable"
#define BAD app("shop", "web", "latest", "")
#define GOOD app("shop", "web", "1.0", "")
#define OTHER app("shop", "api", "1.0", "")
#define ELSEWHERE app("mail", "api", "1.0", "")
#define SERVICE                                                                                    \
    "{apiVersion: v1, kind: Service, metadata: {namespace: shop, name: web}, "                     \
    "spec: {selector: {app: web}, ports: [{port: 80}]}}"
#define STORED_AS(version)                                                                         \
    "uid: u, creationTimestamp: '2027-01-01T00:00:00Z', resourceVersion: '" version "'"
#define BROKEN "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: [\n"

TestSuite(batch_trend, .timeout = 120);

static int day_at(json_t *track, const char *key)
{
    const char *time = text_at(track, key);
    return strlen(time) > 10 ? (time[8] - '0') * 10 + time[9] - '0' : 0;
}

/* A letter a night: Bad, Good, Deleted, no Namespace, no such Kind, damaged in Part, Failed. */
static void write_nights(const char *cluster, const char *nights)
{
    for (int i = 0; nights[i]; i++) {
        const char *texts[] = {['B'] = BAD,       ['G'] = GOOD, ['D'] = OTHER, ['N'] = ELSEWHERE,
                               ['K'] = (SERVICE), ['P'] = GOOD, ['F'] = BROKEN};
        night(cluster, i + 1, texts[(int)nights[i]], nights[i] == 'P' ? BROKEN : NULL, NULL);
    }
}

Test(batch_trend, each_sequence_of_nights_has_its_state)
{
    /* The state, then the days of firstSeen, since and lastSeen. */
    static const char *const cases[][2] = {
        {"B", "new 1 1 1"},        {"BB", "open 1 1 2"},    {"BD", "unknown 1 1 1"},
        {"BDD", "unknown 1 1 1"},  {"BDB", "open 1 1 3"},   {"BGD", "resolved 1 1 1"},
        {"BF", "unknown 1 1 1"},   {"BFB", "open 1 1 3"},   {"BG", "resolved 1 1 1"},
        {"BGB", "new 1 3 3"},      {"BGBB", "open 1 3 4"},  {"BGFB", "new 1 4 4"},
        {"BGN", "unknown 1 1 1"},  {"BK", "unknown 1 1 1"}, {"BN", "unknown 1 1 1"},
        {"BNG", "resolved 1 1 1"}, {"BNKPB", "open 1 1 5"}, {"BP", "unknown 1 1 1"},
        {"GB", "new 2 2 2"},       {"NB", "new 2 2 2"},     {"BND", "unknown 1 1 1"},
        {"BDFD", "unknown 1 1 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        write_nights(cases[i][0], cases[i][0]);
    json_t *trend = at(shell_json(BATCH " -o json -d web"), "trend");
    size_t checked = 0;
    for (size_t t = 0; t < json_array_size(trend); t++) {
        json_t *track = json_array_get(trend, t);
        const char *found = arena_format(test_arena(), "%s %d %d %d", text_at(track, "state"),
                                         day_at(track, "firstSeen"), day_at(track, "since"),
                                         day_at(track, "lastSeen"));
        for (size_t i = 0; i < COUNT_OF(cases) && text_equal(text_at(track, "rule"), TAG); i++) {
            if (text_equal(text_at(track, "cluster"), cases[i][0])) {
                cr_expect_str_eq(found, cases[i][1], "%s gives %s", cases[i][0], found);
                checked++;
            }
        }
    }
    cr_assert_eq(checked, COUNT_OF(cases));
    assert_conforms("batch", BATCH " -o json --group-by label:team --compare-to 2027-03-01");
    assert_conforms("batch-row", BATCH " -o ndjson | head -n 1");
}

Test(batch_trend, the_exit_status_follows_what_is_new_or_open)
{
    write_nights("fixed", "BG");
    write_nights("blind", "BGN");
    cr_assert_eq(shell(BATCH).status, 0);
    cr_assert_eq(shell(BATCH " --fail-on-unknown").status, 1);
    write_nights("broken", "BB");
    cr_assert_eq(shell(BATCH).status, 1);
    cr_assert_eq(shell(BATCH " --fail-on error").status, 0);
    cr_assert_eq(shell(BATCH " --cluster fixed").status, 0);
    cr_assert_eq(shell(BATCH " -n mail").status, 0);
}

Test(batch_trend, a_finding_fails_the_run_until_a_snapshot_clears_it)
{
    static const struct {
        const char *nights;
        int status, if_whole;
    } cases[] = {{"BF", 1, 1},  {"BFFF", 1, 1}, {"BPP", 1, 1},  {"BD", 1, 0},
                 {"BN", 1, 0},  {"BFD", 1, 0},  {"BDDD", 1, 0}, {"BNNN", 1, 0},
                 {"BKK", 1, 1}, {"BFG", 0, 0},  {"BGF", 0, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *nights = cases[i].nights;
        write_nights(nights, nights);
        cr_expect_eq(shell(BATCH " --cluster %s", nights).status, cases[i].status, "%s", nights);
        cr_expect_eq(shell(BATCH " --whole --cluster %s", nights).status, cases[i].if_whole, "%s",
                     nights);
    }
    assert_contains(shell(BATCH " --cluster BD").out, "--whole");
    assert_lacks(shell(BATCH " --cluster BF").out, "--whole");
    assert_contains(shell(BATCH " --cluster BF").out,
                    "Not cleared by any later snapshot: 1 warning");
    assert_contains(shell(BATCH " --cluster BGF").out, "Nothing is known of how things stand");
}

Test(batch_trend, a_collector_leaves_out_no_object)
{
    scratch_file("archive/1/capture-time", "2027-03-01T02:00:00Z\n");
    scratch_file("archive/1/apps.yaml", BAD);
    scratch_file("archive/2/capture-time", "2027-03-02T02:00:00Z\n");
    scratch_file("archive/2/apps.yaml", OTHER);
    json_t *track = track_of(shell_json("rollaudit batch -o json $T/archive"), TAG, "web");
    cr_assert_str_eq(text_at(track, "state"), "resolved");
    shell("rollaudit extract --output-file $T/2.zst $T/archive/2 && rm -r $T/archive/2");
    track = track_of(shell_json("rollaudit batch -o json $T/2.zst $T/archive"), TAG, "web");
    cr_assert_str_eq(text_at(track, "state"), "resolved");
}

Test(batch_trend, a_backup_may_have_picked_its_objects)
{
    for (int day = 1; day <= 2; day++) {
        scratch_file(TEXT("archive/%d/velero-backup.json", day),
                     TEXT("{\"status\": {\"startTimestamp\": \"2027-03-0%dT02:00:00Z\"}}", day));
        scratch_file(TEXT("archive/%d/resources/deployments.apps/namespaces/shop/a.json", day),
                     day == 1 ? BAD : OTHER);
    }
    json_t *report = shell_json("rollaudit batch -o json $T/archive");
    cr_assert_str_eq(text_at(report, "snapshots.1.datedBy"), "archive");
    cr_assert_str_eq(text_at(track_of(report, TAG, "web"), "state"), "unknown");
}

Test(batch_trend, a_logged_deletion_resolves_for_good)
{
    night("lab", 1, BAD, NULL);
    log_write(0, "alice", "delete", OBJECT(.kind = "Deployment", .name = "web"));
    shell("cp -r %s $T/archive/lab/2027-03-02", evidence_path());
    night("lab", 3, ELSEWHERE, NULL);
    cr_assert_str_eq(text_at(track_of(shell_json(BATCH " -o json"), TAG, "web"), "state"),
                     "resolved");
}

Test(batch_trend, a_suppression_ends_what_no_snapshot_can_clear)
{
    write_nights("a", "BD");
    scratch_file("config.yaml",
                 "{version: 1, suppressions: [{rule: " TAG ", name: web, reason: deleted}]}");
    cr_assert_eq(shell("rollaudit batch --config $T/config.yaml $T/archive/a").status, 0);
}

Test(batch_trend, a_partial_dump_does_not_resolve_a_house_rule)
{
    scratch_file("config.yaml", "{version: 1, houseRules: [{id: owned, kinds: [Shop], field: "
                                "spec.owner, mustMatch: ., message: needs an owner}]}");
    night("a", 1, "{apiVersion: example.com/v1, kind: Shop, metadata: {name: one}}", NULL);
    night("a", 2, "{apiVersion: example.com/v1, kind: Shop, metadata: {name: two}}", NULL);
    json_t *report = shell_json("rollaudit batch -o json --config $T/config.yaml $T/archive/a");
    cr_assert_str_eq(text_at(track_of(report, "owned", "one"), "state"), "unknown");
}

Test(batch_trend, another_clusters_snapshot_resolves_nothing)
{
    night("a", 1, app("shop", "web", "latest", "uid: prod"), NULL);
    night("a", 2, app("shop", "web", "1.0", "uid: staging"), NULL);
    night("a", 3, app("shop", "web", "1.0", "uid: staging"), NULL);
    cr_assert_eq(shell(BATCH).status, 1);
    cr_assert_eq(shell(BATCH " --whole").status, 1);
    cr_assert_str_eq(text_at(track_of(shell_json(BATCH " -o json"), TAG, "web"), "state"),
                     "unknown");
    json_t *report = shell_json("rollaudit batch -o json $T/archive/a");
    cr_assert_eq(json_array_size(at(report, "clusters")), 2);
    cr_assert_str_eq(text_at(track_of(report, TAG, "web"), "state"), "new");
    cr_assert_str_eq(text_at(track_of(report, TAG, "web"), "cluster"), "unnamed:2027-03-01.yaml");

    night("a", 4, app("shop", "web", "1.0", "uid: prod"), NULL);
    report = shell_json("rollaudit batch -o json $T/archive/a");
    cr_assert_str_eq(text_at(track_of(report, TAG, "web"), "state"), "resolved");
}

Test(batch_trend, a_dump_that_only_seems_later_resolves_nothing)
{
    scratch_file("archive/friday.yaml", app("shop", "web", "latest", STORED_AS("20")));
    scratch_file("archive/thursday.yaml", app("shop", "web", "1.0", STORED_AS("10")));
    const char *command = "rollaudit batch -o json $T/archive";
    assert_contains(text_at(track_of(shell_json("%s", command), TAG, "web"), "whyUnknown"),
                    "older");
    scratch_file("archive/thursday.yaml", app("shop", "web", "1.0", STORED_AS("30")));
    cr_assert_str_eq(text_at(track_of(shell_json("%s", command), TAG, "web"), "state"), "resolved");
}

Test(batch_trend, an_object_that_is_made_again_beside_the_others_is_judged_anew)
{
    const char *other = app("shop", "api", "1.0", "uid: kept");
    night("a", 1, app("shop", "web", "latest", "uid: first"), other, NULL);
    night("a", 2, app("shop", "web", "1.0", "uid: second"), other, NULL);
    cr_assert_str_eq(text_at(track_of(shell_json(BATCH " -o json"), TAG, "web"), "state"),
                     "resolved");
}

Test(batch_trend, a_cluster_whose_snapshots_stopped_is_named)
{
    write_nights("stopped", "GG");
    night("late", 21, GOOD, NULL);
    night("weekly", 6, GOOD, NULL);
    night("weekly", 13, GOOD, NULL);
    night("nightly", 23, GOOD, NULL);
    const char *text = shell(BATCH " | tr -s ' \n' ' '").out;
    assert_contains(text, "The snapshots of stopped have stopped: its last is 21 days old.");
    assert_lacks(text, "of late");
    assert_lacks(text, "of weekly");
    assert_contains(shell(BATCH " --cluster nightly --now 2027-03-30").out, "7 days");
    cr_assert_eq(shell(BATCH " --fail-on-unknown --cluster stopped").status, 1);
    cr_assert_eq(shell(BATCH " --fail-on-unknown --cluster late").status, 0);
}

Test(batch_trend, losing_a_kind_that_the_rule_needs_is_no_fix)
{
    night("a", 1, GOOD, SERVICE, NULL);
    night("a", 2, GOOD, NULL);
    json_t *track = track_of(shell_json(BATCH " -o json"), "single-replica", "web");
    cr_assert_str_eq(text_at(track, "state"), "unknown");
    cr_assert_str_eq(text_at(track, "whyUnknown"), "the newest snapshot lists no Service");
}

Test(batch_trend, a_rule_that_cannot_decide_resolves_nothing)
{
    night("a", 1, OTHER, SERVICE, NULL);
    night("a", 2, OTHER, SERVICE,
          "{apiVersion: example.com/v1, kind: Shop, metadata: {namespace: shop, name: s, labels: "
          "{app: web}}, spec: {labels: {app: web}}}",
          NULL);
    json_t *track = track_of(shell_json(BATCH " -o json"), "service-selects-nothing", "web");
    cr_assert_str_eq(text_at(track, "whyUnknown"), "the newest snapshot cannot decide the rule");
}

Test(batch_trend, a_suppression_or_a_new_label_is_no_fix)
{
    const char *team = "labels: {team: red}";
    night("a", 1, app("shop", "web", "latest", team), app("shop", "api", "latest", team), NULL);
    night("a", 2,
          app("shop", "web", "latest",
              "labels: {team: red}, annotations: {ignore.rollaudit/" TAG ": it is rebuilt}"),
          app("shop", "api", "latest", "labels: {team: blue}"), NULL);
    json_t *red = shell_json(BATCH " -o json -l team=red");
    cr_assert_eq(json_array_size(at(red, "trend")), 0);
    cr_assert_eq(json_integer_value(at(red, "summary.suppressed")), 1);
    json_t *track = track_of(shell_json(BATCH " -o json -l team=blue"), TAG, "api");
    cr_assert_str_eq(text_at(track, "state"), "open");
    cr_assert_eq(day_at(track, "since"), 1);
}

Test(batch_trend, a_past_incident_is_listed_once_with_no_state)
{
    recorded_night(1, "no-probe-outage/audit.jsonl.gz");
    recorded_night(2, "no-probe-outage/audit.jsonl.gz");
    json_t *outage = track_of(shell_json(BATCH " -o json"), "outage", "web");
    cr_assert(json_is_null(at(outage, "state")));
    cr_assert_eq(json_integer_value(at(outage, "snapshotCount")), 2);
    cr_assert_str_eq(shell(BATCH " | grep -c ' outage  '").out, "1\n");
    cr_assert_eq(shell(BATCH " --fail-on error").status, 0);
    json_t *around = shell_json(BATCH " -o json --around '2026-12-25 06:18'");
    cr_assert_not_null(track_of(around, "outage", "web"));
}

Test(batch_trend, a_stall_stands_until_a_dump_shows_it_gone)
{
    recorded_night(1, "crashloop-undo/dump-stalled.json.gz");
    recorded_night(2, "crashloop-undo/dump-stalled.json.gz");
    recorded_night(3, "crashloop-undo/events.json.gz");
    recorded_night(4, "crashloop-undo/dump.json.gz");
    static const char *const states[] = {"new", "open", "unknown", "resolved"};
    for (int day = 1; day <= 4; day++) {
        json_t *report = shell_json(BATCH " -o json --until 2027-03-%02d", day);
        cr_expect_str_eq(text_at(track_of(report, "rollout-stalled", "web"), "state"),
                         states[day - 1]);
    }
    json_t *deployment = at(shell_json(BATCH " -o json"), "deployments.0");
    cr_assert_eq(json_integer_value(at(deployment, "rollouts")), 3);
    cr_assert_eq(json_integer_value(at(deployment, "stalls")), 1);
    cr_assert_eq(json_integer_value(at(deployment, "rollbacks")), 1);
}

Test(batch_trend, a_dump_resolves_an_outage_that_a_log_ended_in)
{
    recorded_night(2, "no-probe-outage/dump.json.gz");
    shell("gzip -dc fixtures/recordings/no-probe-outage/audit.jsonl.gz | "
          "sed '/\"stageTimestamp\":\"[^\"]*T06:18:4/,$d' >$T/archive/lab/2027-03-01.log");
    json_t *before = track_of(shell_json(BATCH " -o json --until 2027-03-01"), "outage", "web");
    cr_assert_str_eq(text_at(before, "state"), "new");
    cr_assert_str_eq(text_at(track_of(shell_json(BATCH " -o json"), "outage", "web"), "state"),
                     "resolved");
}

Test(batch_trend, a_log_that_is_silent_about_an_object_is_no_fix)
{
    night("lab", 1, app("rolling-clean", "api", "latest", ""),
          app("rolling-clean", "web", "latest", ""), NULL);
    recorded_night(2, "rolling-clean/audit.jsonl.gz");
    json_t *report = shell_json(BATCH " -o json");
    cr_assert_str_eq(text_at(track_of(report, TAG, "api"), "state"), "unknown");
    cr_assert_str_eq(text_at(track_of(report, TAG, "web"), "state"), "resolved");
}

Test(batch_trend, groups_and_comparisons)
{
    const char *red = "labels: {team: red}";
    night("a", 1, app("shop", "web", "latest", red), app("shop", "api", "1", red),
          app("shop", "db", "latest", ""), NULL);
    for (int day = 2; day <= 3; day++)
        night("a", day, app("shop", "web", "latest", red), app("shop", "api", "latest", red),
              app("shop", "db", "1", ""), NULL);
    night("young", 3, app("mail", "late", "latest", ""), NULL);
    json_t *report = shell_json(BATCH " -o json --group-by label:team --compare-to 2027-03-01");
    cr_assert_str_eq(text_at(track_of(report, TAG, "web"), "change"), "same");
    cr_assert_str_eq(text_at(track_of(report, TAG, "api"), "change"), "worse");
    cr_assert_str_eq(text_at(track_of(report, TAG, "db"), "change"), "better");
    cr_assert(json_is_null(at(track_of(report, TAG, "late"), "change")));
    cr_assert_str_eq(text_at(report, "groups.0.key"), "red");
    cr_assert_eq(json_integer_value(at(report, "groups.0.counts.open")), 2);
    cr_assert_eq(json_integer_value(at(report, "groups.1.counts.resolved")), 1);

    const char *text = shell(BATCH " --group-by namespace --compare-to 2027-03-01").out;
    assert_contains(text, "Worse than on 2027-03-01 (1)");
    assert_contains(text, "with no snapshot that old: young.");
    assert_contains(text, "Deployment shop/web  2027-03-01, 2 days");

    json_t *recent = shell_json(BATCH " -o json --since 2027-03-03");
    cr_assert_null(track_of(recent, TAG, "db"));
    cr_assert_eq(day_at(track_of(recent, TAG, "web"), "since"), 1);
    cr_assert_eq(json_array_size(at(recent, "snapshots")), 2);
}

Test(batch_trend, a_row_says_what_check_says)
{
    recorded_night(1, "no-probe-outage/audit.jsonl.gz");
    json_t *expected = at(shell_json("rollaudit check -o json $T/archive/lab/*"), "findings");
    json_t *rows = shell_json("rollaudit batch -o ndjson $T/archive/lab | "
                              "sed '1s/^/[/; $!s/$/,/; $s/$/]/'");
    static const char *const added[] = {"snapshot", "takenAt", "state", "labels"};
    for (size_t i = 0; i < json_array_size(rows); i++)
        for (size_t k = 0; k < COUNT_OF(added); k++)
            cr_assert_eq(json_object_del(json_array_get(rows, i), added[k]), 0);
    cr_assert_gt(json_array_size(expected), 2);
    cr_assert(json_equal(rows, expected));
}

Test(batch_trend, a_csv_cell_is_never_a_formula)
{
    night("=cmd", 1, app("shop", "'a;@b\"'", "latest", ""), NULL);
    const char *text = shell(BATCH " -o csv").out;
    assert_contains(text, ",'=cmd,2027-03-01T00:00:00Z,");
    assert_contains(text, ",shop,\"a;'@b\"\"\",");
}

Test(batch_trend, cluster_and_time_come_from_the_archive_and_then_the_content)
{
    scratch_file("archive/bundle/capture-time", "2027-03-05T02:00:00Z\n");
    scratch_file("archive/bundle/apps.yaml", BAD);
    scratch_file("archive/dump.yaml",
                 "{apiVersion: v1, kind: Namespace, metadata: {name: kube-system, uid: u-1, "
                 "creationTimestamp: '2027-01-02T03:04:05Z'}}\n");
    scratch_file("archive/.partial", BROKEN);
    json_t *snapshots = at(shell_json("rollaudit batch -o json $T/archive"), "snapshots");
    cr_assert_eq(json_array_size(snapshots), 2);
    cr_assert_str_eq(text_at(snapshots, "0.takenAt"), "2027-03-05T02:00:00Z");
    cr_assert_str_eq(text_at(snapshots, "0.datedBy"), "archive");
    cr_assert_str_eq(text_at(snapshots, "1.cluster"), "u-1");
    cr_assert_str_eq(text_at(snapshots, "1.takenAt"), "2027-01-02T03:04:05Z");
}

Test(batch_trend, one_bad_snapshot_does_not_stop_the_rest)
{
    write_nights("a", "FB");
    scratch_file("archive/a/notes.txt", "");
    struct result result = shell(BATCH);
    cr_assert_eq(result.status, 1);
    assert_contains(result.out, "Snapshots that failed (1)");
    assert_contains(result.err, "notes.txt: it does not fit the layout");
    json_t *report = shell_json(BATCH " -o json");
    cr_assert_str_eq(text_at(report, "snapshots.0.status"), "failed");
    assert_contains(text_at(report, "snapshots.0.error"), "line ");
    cr_assert_eq(shell(BATCH " --strict").status, 2);
}

Test(batch_trend, a_snapshot_that_only_declares_its_workloads_has_failed)
{
    night("a", 1,
          "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, spec: "
          "{source: {repoURL: 'https://example.com/shop.git', path: prod}}}",
          NULL);
    struct result result = shell(BATCH);
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "no workload, although its Application declares some");
}

Test(batch_trend, refusals_name_their_cause)
{
    write_nights("a", "BF");
    static const char *const cases[][2] = {
        {BATCH " --shard 2/2", "--shard takes I/N"},
        {BATCH " --cluster b", "no cluster \"b\""},
        {BATCH " -n shpo", "fits the filters"},
        {BATCH " -l team=none", "fits the filters"},
        {BATCH " --group-by team", "label:KEY"},
        {BATCH " --compare-to yesterday", "--compare-to takes a date"},
        {BATCH " --layout '{cluster}/x{date}'", "no snapshot in"},
        {BATCH " $T/absent", "absent: No such file"},
        {BATCH " - </dev/null", "standard input"},
        {BATCH " --results $T/archive", "both snapshots and results"},
        {BATCH " --output-file $T/archive/a/2027-03-01.yaml", "would overwrite"},
        {"rollaudit batch $T/archive/a/2027-03-02.yaml", "no snapshot could be read"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct result result = shell("%s", cases[i][0]);
        cr_expect_eq(result.status, 2, "%s", cases[i][0]);
        assert_contains(result.err, cases[i][1]);
    }
}
