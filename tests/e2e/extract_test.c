#include "base/buffer.h"
#include "base/list.h"
#include "base/path.h"
#include "base/text.h"
#include "support/program.h"

#include <criterion/criterion.h>

#define RECORDINGS "\"$ROOT\"/fixtures/recordings"

static void succeed(const char *command)
{
    struct result result = shell("cd \"$T\" && %s", command);
    cr_assert_eq(result.status, 0, "%s: %s", command, result.err);
}

static void unpack_log(void)
{
    succeed("gzip -dc " RECORDINGS "/no-probe-outage/audit.jsonl.gz >log");
}

TestSuite(extract, .init = unpack_log, .timeout = 300);

static void expect_same(const char *command, const char *one, const char *other)
{
    struct result first = shell("cd \"$T\" && rollaudit %s %s", command, one);
    struct result second = shell("cd \"$T\" && rollaudit %s %s", command, other);
    cr_assert(first.status < 2 && *first.out, "%s %s: %s", command, one, first.err);
    cr_expect(first.status == second.status && text_equal(first.out, second.out) &&
                  text_equal(first.err, second.err),
              "%s differs between %s and %s: %s", command, one, other, second.err);
}

/* Every folder of fixtures/ with a log in it, or below it. */
static text_list recordings(void)
{
    text_list folders = {0};
    char *found = arena_format(test_arena(), "%s",
                               shell("find \"$ROOT\"/fixtures -name 'audit*.gz' | sort").out);
    for (char *end; (end = strchr(found, '\n')); found = end + 1) {
        *end = '\0';
        LIST_PUSH(test_arena(), folders, path_parent(test_arena(), found));
    }
    return folders;
}

Test(extract, gives_the_output_of_its_source_on_every_recording)
{
    static const char *const commands[] = {"check -o json", "timeline -o json --show-values",
                                           "changes -o json", "report --output-file -"};
    text_list folders = recordings();
    cr_assert_geq(folders.count, 12);
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = arena_format(test_arena(), "'%s'", folders.items[i]);
        succeed(arena_format(test_arena(), "rollaudit extract --output-file x %s", folder));
        for (size_t j = 0; j < COUNT_OF(commands); j++)
            expect_same(commands[j], folder, "x");
    }
}

Test(extract, keeps_places_within_manifests_and_the_problems_of_its_source)
{
    succeed("mkdir in && cp " RECORDINGS "/bad-image/manifest.yaml " RECORDINGS
            "/bad-image/story.txt in"
            " && gzip <log | head -c 40000 >in/cut.gz && rollaudit extract --output-file x in");
    expect_same("check -o sarif", "in", "x");
    expect_same("timeline -v", "in", "x");
    assert_contains(shell("rollaudit check \"$T\"/x").err, "cut.gz:");
}

Test(extract, of_parts_made_by_workers_together_equal_the_whole)
{
    succeed(
        "mkdir hours parts && split -n l/7 log hours/ && sed -n 100,200p log >hours/again && "
        "ls hours | parallel --will-cite -j 3 rollaudit extract --output-file parts/{} hours/{} && "
        "rollaudit extract --output-file whole hours && "
        "rollaudit extract --output-file joined parts && cat parts/* >glued");
    static const char *const others[] = {"parts", "whole", "glued", "parts whole"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        expect_same("check -o json", "hours", others[i]);
        expect_same("timeline -o json", "hours", others[i]);
    }
    succeed("cmp whole joined");
}

Test(extract, different_files_of_one_name_stay_apart)
{
    succeed("head -n 250 log | rollaudit extract --output-file a - && "
            "tail -n +251 log | rollaudit extract --output-file b -");
    json_t *outage = finding_of(shell_json("cd \"$T\" && rollaudit check -o json a b"), "outage");
    cr_assert_str_eq(text_at(outage, "evidence.0.file"), "b!<stdin>");
    cr_assert_str_eq(text_at(outage, "evidence.1.file"), "a!<stdin>");
}

Test(extract, is_the_same_bytes_whatever_the_threads)
{
    succeed("cat log log log >long && rollaudit extract -j 1 --output-file one long && "
            "rollaudit extract -j 4 --output-file - long | cmp - one");
}

Test(extract, is_private_and_holds_no_data_of_secrets)
{
    scratch_file("in/secret.yaml",
                 "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n  annotations:\n"
                 "    copy: '{\"password\":\"TOKEN\"}'\nstringData: {password: TOKEN}\n");
    static const char *const bodies[] = {
        "\"verb\":\"update\",\"responseObject\":{\"kind\":\"Secret\",\"metadata\":{\"name\":\"a\","
        "\"annotations\":{\"copy\":\"TOKEN\"}},\"data\":{\"password\":\"TOKEN\"}}",
        "\"verb\":\"patch\",\"requestObject\":{\"stringData\":{\"password\":\"TOKEN\"}}",
        "\"verb\":\"patch\",\"requestObject\":[{\"op\":\"add\",\"path\":\"/data/"
        "a\",\"value\":\"TOKEN\"}]",
        "\"verb\":\"deletecollection\",\"responseObject\":{\"items\":[{\"data\":{\"a\":\"TOKEN\"}}]"
        "}",
    };
    struct buffer log = {0};
    for (size_t i = 0; i < 2 * COUNT_OF(bodies); i++)
        buffer_format(
            &log,
            "{\"auditID\":\"%zu\",\"stage\":\"ResponseComplete\",\"user\":{\"username\":\"me\"},"
            "\"stageTimestamp\":\"2026-01-02T03:04:05Z\",\"objectRef\":{\"resource\":\"%s\","
            "\"namespace\":\"shop\",\"name\":\"a\"},%s}\n",
            i, i % 2 ? "secrets" : "configmaps", bodies[i / 2]);
    scratch_file("in/log", buffer_finish(&log, test_arena()));
    succeed("touch x && chmod 644 x && rollaudit extract --output-file x in");
    cr_assert_str_eq(shell("stat -c %%a \"$T\"/x").out, "600\n");
    const char *text = shell("zstd -dc \"$T\"/x | jq -c 'select(.record) | .record'").out;
    assert_lacks(text, "TOKEN");
    assert_contains(text, "\"auditID\":\"7\"");
    expect_same("changes -o json", "in", "x");
}

Test(extract, a_damaged_one_is_a_problem_that_names_it)
{
    static const struct {
        const char *damage, *message;
    } cases[] = {
        {"head -c $(($(wc -c <x) * 9 / 10)) x", "the zstd data is truncated"},
        {"head -c -1 x; printf x", "the zstd checksum is wrong"},
        {"zstd -dc x | head -n 90", "the extract ends too early"},
        {"zstd -dc x | sed 50d", "the extract has lost or gained lines"},
        {"zstd -dc x | sed '50s/:/;/3'", "bad:50: a line of the extract is damaged"},
        {"zstd -dc x | sed '/digests/s/hex\":\"./hex\":\"g/'", "a line of the extract is damaged"},
        {"zstd -dc x | sed '/digests/s/hex\":\"/&x/'", "a line of the extract is damaged"},
        {"zstd -dc x | sed 's/sampleBits\":0/sampleBits\":7/'", "a line of the extract is damaged"},
        {"zstd -dc x | sed 's/hex\":\"[^\"]*/hex\":\"/'", "a line of the extract is damaged"},
    };
    succeed("rollaudit extract --output-file x log");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct result result =
            shell("cd \"$T\" && { %s; } >bad && rollaudit check --strict bad", cases[i].damage);
        cr_expect_eq(result.status, 2, "%s", cases[i].damage);
        assert_contains(result.err, "rollaudit: bad");
        assert_contains(result.err, cases[i].message);
    }
}

Test(extract, a_newer_one_is_refused)
{
    succeed("rollaudit extract --output-file - log | zstd -d | sed '1s/:1,/:2,/' >newer");
    struct result result = shell("cd \"$T\" && rollaudit check log newer");
    cr_assert_eq(result.status, 2);
    cr_assert_str_eq(result.out, "");
    assert_contains(result.err, "newer: this extract has format 2");
}

Test(extract, one_of_the_first_format_still_opens)
{
    json_t *report = shell_json("rollaudit check -o json fixtures/stored/v1/extract.zst");
    cr_assert_eq(json_array_size(at(report, "inputs.problems")), 0);
    cr_assert_eq(json_integer_value(at(report, "inputs.auditRecords")), 442);
    cr_assert_eq(json_integer_value(at(report, "inputs.objects.Pod")), 9);
    json_t *outage = finding_of(report, "outage");
    assert_contains(text_at(outage, "message"), "had no ready pod for 11 s");
    cr_assert_str_eq(text_at(outage, "evidence.0.file"), "no-probe-outage/audit.jsonl.gz");
    cr_assert_eq(json_integer_value(at(outage, "evidence.0.line")), 261);

    /* Its digests are those that the log has today. */
    report = shell_json("rollaudit check -o json fixtures/stored/v1/extract.zst \"$T\"/log");
    cr_assert_eq(json_integer_value(at(report, "inputs.auditRecords")), 442);
    cr_assert_eq(json_integer_value(at(report, "inputs.objects.Event")), 74);
}

static const char *findings_in(const char *arguments)
{
    return shell("cd \"$T\" && rollaudit check -o json %s | jq -c '.findings[] | select(.at)'",
                 arguments)
        .out;
}

Test(extract, of_a_namespace_holds_no_other)
{
    succeed("gzip -dc " RECORDINGS "/bad-image/audit.jsonl.gz >>log && "
            "rollaudit extract -n no-probe-outage --output-file x log");
    assert_contains(findings_in("log"), "bad-image");
    assert_contains(findings_in("x"), "outage");
    cr_assert_str_eq(findings_in("x"), findings_in("-n no-probe-outage log"));
    assert_lacks(shell("zstd -dc \"$T\"/x").out, "bad-image");
    cr_assert_eq(shell("cd \"$T\" && rollaudit extract -n typo --output-file y log").status, 2);
}

/* No lease is renewed in this log, so only the other namespace's writes show the gap. */
Test(extract, of_a_namespace_keeps_the_gaps_and_losses_that_only_another_shows)
{
    succeed("gzip -dc " RECORDINGS
            "/bad-image/audit.jsonl.gz | grep -v '\"[^\"]*T06:18:' >quiet && "
            "cat log quiet | grep -v -E '\"leases\"|stageTimestamp\":\"[^T]*T06:18:[23]' | "
            "awk '!/no-probe-outage/ || NR % 9' >holed && "
            "rollaudit extract -n bad-image --output-file x holed && "
            "rollaudit extract --output-file again x");
    const char *gaps = "[{\"from\":\"2026-12-25T06:18:19.373619Z\","
                       "\"until\":\"2026-12-25T06:18:44.520550Z\"}]\n";
    const char *const files[] = {"holed", "x", "again"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        cr_assert_str_eq(
            shell("rollaudit timeline -o json \"$T\"/%s | jq -c '.coverage[0].gaps'", files[i]).out,
            gaps, "in %s", files[i]);
    assert_contains(shell("zstd -dc \"$T\"/again").out, "{\"loss\":{\"cluster\":null}}");
}

static const char *records_in(const char *extract, const char *pattern)
{
    return shell("zstd -dc \"$T\"/%s | grep '\"record\":' | grep -c -E '%s'", extract, pattern).out;
}

/* Two hours on, the first pods are long gone, and another namespace has a rollout. */
Test(extract, of_a_window_gives_the_findings_of_that_window_and_no_false_ones)
{
    succeed("gzip -dc " RECORDINGS "/bad-image/audit.jsonl.gz | sed 's/T06:/T08:/g; "
            "s/resourceVersion\":\"/&99/g' >>log && rollaudit extract --output-file whole log && "
            "rollaudit extract --since 08:00 --output-file late log && "
            "rollaudit extract --around 06:18:35 --output-file early log");
    assert_contains(findings_in("early"), "outage");
    cr_assert_str_eq(findings_in("early"), findings_in("--until 06:30 log"));
    cr_assert_str_eq(records_in("early", "T08:"), "0\n");

    assert_contains(findings_in("--since 08:00 late"), "bad-image");
    cr_assert_str_eq(findings_in("--since 08:00 late"), findings_in("--since 08:00 log"));
    cr_assert_str_neq(records_in("whole", "Killing.*T06:"), "0\n");
    cr_assert_str_eq(records_in("late", "Killing.*T06:"), "0\n");
    const char *titles = "| jq -c '[.findings[] | select(.at) | .message]'";
    cr_assert_str_eq(shell("rollaudit check -o json \"$T\"/late %s", titles).out,
                     shell("rollaudit check -o json \"$T\"/log %s", titles).out);
}
