/* Stored results: what is read again, and what survives damage, shards and a kill. */
#include "support/archive.h"

#include <criterion/criterion.h>

#define TAG "image-tag-mutable"
#define STORING BATCH " -o json --results $T/results"
#define CONFIGURED                                                                                 \
    "rollaudit batch --config $T/config.yaml --layout '{cluster}/{date}' -o json "                 \
    "--results $T/results $T/archive"

TestSuite(batch_results, .timeout = 120);

static void write_archive(int days)
{
    for (int day = 1; day <= days; day++) {
        night("a", day, app("shop", "web", "latest", ""), NULL);
        night("b", day, app("shop", "web", day % 3 ? "latest" : "1", ""), NULL);
    }
}

static void assert_reads(const char *command, const char *count)
{
    assert_contains(shell("%s", command).err,
                    arena_format(test_arena(), "read %s snapshot", count));
}

static void assert_as_single_run(const char *command)
{
    struct result result = shell("%s", command);
    struct result single = shell(BATCH " -o json -j 1");
    cr_assert_str_eq(result.out, single.out, "%s", result.err);
    cr_assert_eq(result.status, single.status);
}

Test(batch_results, only_what_changed_is_read_again)
{
    write_archive(2);
    scratch_file("archive/a/2027-03-03/deep/apps.yaml", app("shop", "web", "latest", ""));
    assert_reads(STORING, "5");
    assert_reads(STORING " -n shop --fail-on note", "0");
    assert_reads("cd $T/archive && rollaudit batch --results ../results/ a ./b/", "0");
    night("b", 2, app("shop", "web", "1", ""), NULL);
    scratch_file("archive/a/2027-03-03/deep/apps.yaml", app("shop", "web", "1", ""));
    assert_reads(STORING, "2");
    assert_as_single_run(STORING);
    assert_reads(STORING " --kube-version 1.20", "5");
}

Test(batch_results, house_rules_cost_a_reading_and_suppressions_do_not)
{
    write_archive(2);
    assert_reads(STORING, "4");
    scratch_file("config.yaml", "version: 1\nrules: {" TAG ": error}\nsuppressions:\n"
                                "  - {rule: " TAG ", cluster: a, reason: rebuilt nightly}\n");
    assert_reads(CONFIGURED, "0");
    json_t *trend = at(shell_json(CONFIGURED), "trend");
    cr_assert_eq(json_array_size(trend), 1);
    cr_assert_str_eq(text_at(trend, "0.cluster"), "b");
    cr_assert_str_eq(text_at(trend, "0.severity"), "error");

    /* The deleted snapshot was never held to the new rule. */
    shell("rm $T/archive/a/2027-03-02.yaml");
    scratch_file("config.yaml", "version: 1\nhouseRules:\n  - {id: own-name, kinds: [Deployment], "
                                "field: metadata.name, mustMatch: '^x', message: a wrong name}\n");
    assert_reads(CONFIGURED, "3");
    json_t *track = track_of(shell_json(CONFIGURED " --cluster a"), "own-name", "web");
    cr_assert_str_eq(text_at(track, "state"), "unknown");
}

Test(batch_results, deleted_snapshots_stay_and_moved_ones_count_once)
{
    write_archive(2);
    shell(STORING "; rm $T/archive/a/2027-03-01.yaml");
    json_t *report = shell_json(STORING " --cluster a");
    cr_assert(json_is_true(at(report, "snapshots.0.storedOnly")));
    cr_assert_str_eq(text_at(track_of(report, TAG, "web"), "since"), "2027-03-01T00:00:00Z");

    report = shell_json("mv $T/archive $T/moved && rollaudit batch --layout '{cluster}/{date}' "
                        "-o json --results $T/results $T/moved");
    cr_assert_eq(json_array_size(at(report, "snapshots")), 4);
}

Test(batch_results, a_damaged_result_is_made_again)
{
    write_archive(2);
    shell(STORING "; set -- $T/results/*; : >$1; head -c 300 $2 >$T/cut; mv $T/cut $2; "
                  "sed s/warning/note/ $3 >$T/changed; mv $T/changed $3");
    assert_contains(shell(STORING).err, "made 3 damaged results again");
    assert_as_single_run(STORING);

    scratch_file("results/0123456789abcdef.json", "{");
    struct result result = shell(STORING " --strict");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "0123456789abcdef.json: a damaged result");
}

Test(batch_results, a_newer_version_is_refused_and_left_alone)
{
    write_archive(1);
    shell(STORING "; for file in $T/results/*; do echo '{\"rollauditResult\": 2}' >$file; done");
    write_archive(2);
    struct result result = shell(STORING);
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "format version 2, which needs a newer rollaudit");
    cr_assert_str_eq(shell("cat $T/results/*").out,
                     "{\"rollauditResult\": 2}\n{\"rollauditResult\": 2}\n");
}

Test(batch_results, a_write_that_fails_leaves_the_results_whole)
{
    write_archive(2);
    const char *before = shell(STORING " >/dev/null; cat $T/results/*").out;
    struct result result =
        shell(UNCOUNTED "ulimit -f 1; " STORING " --kube-version 1.20 >/dev/null");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "cannot write");
    cr_assert_str_eq(shell("cd $T/results && cat $(ls -A)").out, before);
}

Test(batch_results, a_report_replaces_an_earlier_one_but_never_a_result)
{
    write_archive(1);
    const char *before = shell(STORING " >/dev/null; cat $T/results/*").out;
    struct result result = shell("set -- $T/results/*; " STORING " --output-file $1");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "would overwrite");
    cr_assert_str_eq(shell("cat $T/results/*").out, before);

    scratch_file("results/trend.json", "{}");
    json_t *report =
        shell_json(STORING " --output-file $T/results/trend.json; cat $T/results/trend.json");
    cr_assert_eq(json_array_size(at(report, "snapshots")), 2);
}

Test(batch_results, a_killed_run_is_finished_by_the_next)
{
    recorded_night(1, "long-rollout/audit.jsonl.gz");
    shell("cd $T/archive/lab; for day in $(seq 10 29); do cp 2027-03-01.gz 2027-03-$day.gz; done");
    const char *killed = UNCOUNTED STORING
        " -j 1 >/dev/null & until [ -n \"$(ls $T/results)\" ]; do :; done 2>/dev/null; "
        "kill -9 $!; wait; ls $T/results | wc -l | tr -d ' \\n'";
    const char *kept = shell("%s", killed).out;
    struct result next = shell(STORING);
    assert_contains(next.err, arena_format(test_arena(), "and took %s from", kept));
    assert_lacks(next.err, "damaged");
    assert_as_single_run(STORING);
}

Test(batch_results, shards_at_once_give_what_a_single_run_does)
{
    write_archive(9);
    night("b", 4, "kind: Deployment\napiVersion: [", NULL);
    struct result shards =
        shell("for i in 0 1 2; do (" STORING " --shard $i/3 >$T/shard$i; echo $?) & done; wait");
    cr_assert_str_eq(shards.out, "0\n0\n0\n", "%s", shards.err);
    size_t total = 0;
    for (int i = 0; i < 3; i++) {
        size_t count = json_array_size(at(shell_json("cat $T/shard%d", i), "snapshots"));
        cr_assert_gt(count, 1);
        total += count;
    }
    cr_assert_eq(total, 18);
    assert_reads(STORING, "0");
    assert_as_single_run(STORING);
}

Test(batch_results, the_recipe_for_gnu_parallel_runs_with_local_workers)
{
    write_archive(4);
    struct result result = shell("HOME=$T packaging/batch-parallel.sh 3/: 3 \"$T/the results\" "
                                 "--no-config --layout '{cluster}/{date}' -o json $T/archive");
    assert_contains(result.err, "read 0 snapshots, and took 8 from");
    cr_assert_str_eq(result.out, shell(BATCH " -o json").out);
    cr_assert_eq(result.status, 1);
}

Test(batch_results, no_credential_is_stored_and_redact_covers_what_is_remembered)
{
    night("a", 1,
          app("shop", "web", "latest",
              "labels: {api-token: hunter2}, annotations: {note: hunter2, ignore.rollaudit/" TAG
              ": 'see https://me:hunter2@wiki'}"),
          NULL);
    recorded_night(1, "no-probe-outage/audit.jsonl.gz");
    assert_contains(shell(STORING).out, "ci:deployer");
    assert_lacks(shell("cat $T/results/*").out, "hunter2");
    assert_conforms("batch-result", "cat $(grep -l outage.*deployer $T/results/*)");

    const char *redacted = shell("rm -r $T/archive/lab; " STORING " --redact").out;
    assert_contains(redacted, "\"outage\"");
    assert_lacks(redacted, "deployer");
    assert_lacks(redacted, "oncall");
}

Test(batch_results, results_of_version_1_can_be_read)
{
    json_t *report =
        shell_json("mkdir $T/archive && cp -R fixtures/stored/v1/results $T && " STORING
                   " --strict --group-by label:app");
    cr_assert_eq(json_array_size(at(report, "snapshots")), 2);
    json_t *stall = track_of(report, "rollout-stalled", "web");
    cr_assert_str_eq(text_at(stall, "state"), "resolved");
    cr_assert_str_eq(text_at(stall, "cluster"), "prod");
    cr_assert_str_eq(text_at(stall, "since"), "2027-03-01T00:00:00Z");
    cr_assert_str_eq(text_at(stall, "cause"), "crashed");
    cr_assert_str_eq(text_at(stall, "groupKey"), "web");
    cr_assert_eq(json_integer_value(at(report, "deployments.0.rollbacks")), 1);
}
