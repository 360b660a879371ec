#include "base/buffer.h"
#include "base/list.h"
#include "support/program.h"

#include <criterion/criterion.h>

#define RECORDING "\"$ROOT\"/fixtures/recordings/no-probe-outage"

static void unpack_recording(void)
{
    struct result result = shell("cd \"$T\" && gzip -dc " RECORDING "/audit.jsonl.gz >log && "
                                 "gzip -dc " RECORDING "/dump.json.gz >dump && "
                                 "cp " RECORDING "/manifest.yaml manifest");
    cr_assert_eq(result.status, 0, "%s", result.err);
}

TestSuite(input_program, .init = unpack_recording, .timeout = 120);

/* What a report says, without where it read it. */
static const char *verdict_of(const char *command)
{
    json_t *report = shell_json("cd \"$T\" && %s", command), *finding;
    cr_assert_eq(json_array_size(at(report, "inputs.problems")), 0, "%s: %s", command,
                 text_at(report, "inputs.problems.0.message"));
    struct buffer text = {0};
    buffer_format(&text, "%d records, %d pods\n",
                  (int)json_integer_value(at(report, "inputs.auditRecords")),
                  (int)json_integer_value(at(report, "inputs.objects.Pod")));
    size_t i;
    json_array_foreach(at(report, "findings"), i, finding)
        buffer_format(&text, "%s %s %s\n", text_at(finding, "rule"), text_at(finding, "at"),
                      text_at(finding, "message"));
    return buffer_finish(&text, test_arena());
}

static void expect_same_verdict(const char *file, const char *const *rewrites, size_t count)
{
    const char *clean = verdict_of(arena_format(test_arena(), "rollaudit check -o json %s", file));
    assert_contains(clean, "readiness-probe-missing");
    for (size_t i = 0; i < count; i++) {
        const char *verdict = verdict_of(arena_format(
            test_arena(), "{ %s; } <%s | rollaudit check -o json -", rewrites[i], file));
        cr_expect_str_eq(verdict, clean, "after %s:\n%s", rewrites[i], verdict);
    }
}

#define AS_STRINGS "sed 's/[\\\\\"]/\\\\&/g; s/.*/\"&\"/'"

Test(input_program, a_log_gives_one_verdict_in_every_wrapping)
{
    static const char *const rewrites[] = {
        "sort -r | gzip",
        "tr -d '\\n'",
        "sed 's/^/master-0 /' | xz -1",
        "echo '['; sed '$!s/$/,/'; echo ']'",
        "echo '{\"events\":['; " AS_STRINGS " | sed 's/.*/{\"message\":&}/; $!s/$/,/'; echo ']}'",
        AS_STRINGS " | sed 's/.*/{\"properties\":{\"log\":&}}/'",
        "awk '{ for (; length > 999; $0 = substr($0, 1000)) print \"1 stdout P \" substr($0, 1, "
        "999);"
        " print \"1 stdout F \" $0 }'",
        "split -l 100 - part-; gzip part-aa; tar -czf - part-*",
    };
    expect_same_verdict("log", rewrites, COUNT_OF(rewrites));
}

Test(input_program, files_give_one_verdict_however_they_were_saved)
{
    static const char *const rewrites[] = {
        "printf '\\357\\273\\277'; cat",
        "awk '{ printf \"%s\\r\\n\", $0 }' | iconv -f UTF-8 -t UTF-16",
        "iconv -f UTF-8 -t UTF-16BE",
        "tr '\\n' '\\r'",
        "echo 'Warning: v1 Endpoints is deprecated'; echo; sed G",
    };
    expect_same_verdict("dump", rewrites, COUNT_OF(rewrites));
    expect_same_verdict("manifest", rewrites, COUNT_OF(rewrites));
}

#define REWRITTEN(reading, writing)                                                                \
    "python3 -c 'import json, sys\nfor line in sys.stdin: "                                        \
    "print(json.dumps(json.loads(line, " reading "), " writing "))'"
#define TIME "\\([0-9-]\\{10\\}\\)T\\([0-9:.]*\\)Z"

Test(input_program, files_give_one_verdict_whatever_tool_rewrote_them)
{
    static const char *const rewrites[] = {
        "sed 's/" TIME "/\\1 \\2+00:00/g'",
        "sed 's/" TIME "/\\1T\\2+0000/g'",
        REWRITTEN("", "sort_keys=True, indent=\"\\t\""),
        REWRITTEN("object_pairs_hook=lambda pairs: dict(reversed(pairs))", ""),
        REWRITTEN("parse_int=float", ""),
    };
    shell("cd \"$T\" && tr -d '\\n' <dump >line");
    expect_same_verdict("line", rewrites, COUNT_OF(rewrites));
    expect_same_verdict("log", rewrites, COUNT_OF(rewrites));
}

Test(input_program, what_cannot_be_understood_is_not_passed)
{
    struct result result = shell(
        "cd \"$T\" && sed 's/kind: Deployment/kind: deployment/' manifest | rollaudit lint -");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "there is no kind \"deployment\"; write \"Deployment\"");

    static const char *const slips[] = {"Deployment.", "Deploymnet", "deployments", "Deplyment"};
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        result = shell("sed 's/kind: Deployment/kind: %s/' \"$T/manifest\" | rollaudit lint -",
                       slips[i]);
        cr_assert_eq(result.status, 2);
        assert_contains(result.err, "write \"Deployment\"");
    }
    result =
        shell("sed 's/kind: Service/kind: PersistentVolume/' \"$T/manifest\" | rollaudit lint -");
    cr_assert_str_eq(result.err, "");

    result = shell("cd \"$T\" && sed 's/" TIME "/\\1 \\2/' dump | rollaudit lint -");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "creationTimestamp is not a time");
}

Test(input_program, the_locale_and_the_zone_change_no_byte)
{
    static const char *const commands[] = {"check -o sarif", "timeline -v", "history",
                                           "report --output-file -", "state --at 06:18:30"};
    static const char *const settings[] = {"LC_ALL=C.UTF-8 TZ=Asia/Kathmandu",
                                           "LC_ALL=tr_TR.UTF-8 TZ=EST5EDT",
                                           "LC_ALL=de_DE.ISO-8859-1 LANGUAGE=de TZ=nowhere"};
    shell("cd \"$T\" && mv log journal-d\303\251but && tar -cf in journal-* dump");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *plain = shell("LC_ALL=C TZ=UTC rollaudit %s \"$T\"/in", commands[i]).out;
        assert_contains(plain, "web");
        for (size_t j = 0; j < COUNT_OF(settings); j++)
            cr_expect(
                text_equal(shell("%s rollaudit %s \"$T\"/in", settings[j], commands[i]).out, plain),
                "%s changes %s", settings[j], commands[i]);
    }
}

Test(input_program, evidence_points_inside_an_archive)
{
    json_t *report =
        shell_json("cd \"$T\" && mkdir api && mv log api && tar -czf bundle.tar.gz api && "
                   "rollaudit check -o json bundle.tar.gz");
    json_t *outage = finding_of(report, "outage");
    cr_assert_str_eq(text_at(outage, "evidence.0.file"), "bundle.tar.gz!api/log");
    int line = (int)json_integer_value(at(outage, "evidence.0.line"));
    assert_contains(shell("sed -n %dp \"$T\"/api/log", line).out,
                    text_at(outage, "evidence.0.auditID"));
}

Test(input_program, damage_is_named_and_ends_only_a_strict_run)
{
    shell("cd \"$T\" && { cat log; head -c 300 log; } >cut");
    struct result result = shell("cd \"$T\" && rollaudit check cut");
    cr_assert_eq(result.status, 1);
    assert_contains(result.out, "outage");
    assert_contains(result.err, "cut:");
    assert_contains(result.err, "damaged JSON");
    cr_assert_eq(shell("cd \"$T\" && rollaudit check --strict cut").status, 2);

    scratch_file("repository/bad.yaml", "apiVersion: v1\nkind: [\n");
    result = shell("cd \"$T\" && cp manifest repository && rollaudit lint repository");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "repository/bad.yaml:3");
}

Test(input_program, a_bomb_is_refused)
{
    struct result result =
        shell("cd \"$T\" && yes \"$(head -n 1 log)\" | head -n 20000 | zstd >one && "
              "for i in $(seq $((1100000000 / 20000 / $(head -n 1 log | wc -c) + 1))); do cat one; "
              "done >bomb && "
              "rollaudit check bomb");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "bomb: expands past the limit of 200 times");
}

Test(input_program, an_endless_line_is_refused)
{
    struct result result = shell("rollaudit check /dev/zero");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "limit of 128 MiB");
}

Test(input_program, what_grep_and_terminals_add_is_taken_off)
{
    static const char *const logs[] = {
        "grep -H --label=audit-1.log auditID",
        "grep -Hn --label=audit-1.log --color=always stageTimestamp",
        "grep -Hn --label=audit-1.log -C 9999 deployments; echo --",
        "jq -C -c .",
    };
    expect_same_verdict("log", logs, COUNT_OF(logs));
    expect_same_verdict("dump", (const char *[]){"jq -C ."}, 1);
    expect_same_verdict("manifest", (const char *[]){"grep --color=always -E '^[a-zA-Z]+|$'"}, 1);
}

#define AS(form) "python3 \"$ROOT\"/tests/support/export.py " form

Test(input_program, exports_give_the_verdict_of_their_log)
{
    static const char *const rewrites[] = {AS("otel"), AS("without-dots")};
    expect_same_verdict("log", rewrites, COUNT_OF(rewrites));
    expect_same_verdict("dump", rewrites, 1);

    /* The portal keeps only milliseconds. */
    static const char *const tables[] = {AS("portal-us"), AS("portal-german")};
    shell("cd \"$T\" && sed 's/\\(\\.[0-9]\\{3\\}\\)[0-9]\\{3\\}Z/\\1Z/g' log >coarse");
    expect_same_verdict("coarse", tables, COUNT_OF(tables));
    struct result result = shell("cd \"$T\" && " AS("portal-british") " <log | rollaudit check -");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "<stdin>:2: a row's time leaves its zone or the order of day");
}

Test(input_program, packings_that_are_written_as_a_stream_are_sound)
{
    static const char *const rewrites[] = {AS("streamed-zip") " | cat", "zstd -1 --long=31"};
    expect_same_verdict("log", rewrites, COUNT_OF(rewrites));
    cr_assert_str_eq(verdict_of(AS("streamed-zip") " <log | cat >zip; rollaudit check -o json zip"),
                     verdict_of("rollaudit check -o json log"));
}

Test(input_program, what_pasting_leaves_in_a_manifest_is_refused_with_its_place)
{
    static const struct {
        const char *text, *message;
    } cases[] = {
        {"kind: \u201cPod\u201d\nmetadata: {name: a}", ":2: kind: at column 7 a curly quote"},
        {"kind: Pod\nmetadata:\n  name: a\u200b", ":4: name: at column 10 a zero-width character"},
        {"kind: Pod\nmetadata:\n\u00a0\u00a0name: a",
         ":4: \u00a0\u00a0name: at column 1 a no-break space"},
        {"kind: \uff30od\nmetadata: {name: a}", ":2: kind: at column 7 a full-width character"},
        {"kind:\u00a0Pod\nmetadata:\n  name: a", ":2: at column 6 a no-break space"},
        {"kind: Pod\nmetadata:\n  name:\u00a0a", ":4: metadata: at column 8 a no-break space"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_file("in/a.yaml",
                     arena_format(test_arena(), "apiVersion: v1\n%s\n", cases[i].text));
        struct result result = shell("cd \"$T\" && cp manifest in && rollaudit lint in");
        cr_assert_eq(result.status, 2);
        assert_contains(result.err, cases[i].message);
    }
    scratch_file("in/a.yaml",
                 "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  annotations:"
                 "\n    by: \u201cus\u201d\ndata:\n  far: 10\u00a0km\n");
    cr_assert_str_eq(shell("cd \"$T\" && rollaudit lint in").err, "");
    scratch_file("in/a.yaml", "apiVersion: a.example/v1\nkind: Shop\nmetadata: {name: a}\n"
                              "spec: {title: Bob\u2019s}\n");
    cr_assert_str_eq(shell("cd \"$T\" && rollaudit lint in").err, "");
    scratch_file("a.json", "{\"apiVersion\": \"v1\",\n\"kind\": \u201cPod\u201d}");
    assert_contains(shell("rollaudit lint \"$T\"/a.json").err, ":2: damaged JSON: a curly quote");
}

Test(input_program, evidence_in_a_folder_that_cannot_be_read_is_a_problem)
{
    json_t *report = shell_json(
        "cd \"$T\" && mkdir in && cp manifest in && cd in && tr '\"' \"'\" <../log >python.log && "
        "printf '\\4\\42M\\30\\0' >a.lz4 && gzip <../log | tail -c +9 >audit.log.gz && "
        "tr -d '\"{}' <../dump >dump.txt && { echo 'For example:'; head -n 1 python.log; } "
        ">README.md "
        "&& printf '\\0\\5' >._dump.json && rollaudit check -o json .");
    struct buffer files = {0};
    for (size_t i = 0; i < json_array_size(at(report, "inputs.problems")); i++)
        buffer_join(&files, " ", text_at(json_array_get(at(report, "inputs.problems"), i), "file"));
    cr_assert_str_eq(buffer_finish(&files, test_arena()), "a.lz4 audit.log.gz dump.txt python.log");
}

Test(input_program, slips_in_yaml_are_named_with_their_place)
{
    static const char *const cases[][3] = {
        {"",
         "apiVersion: v1\nkind: Service\nmetadata: {name: a}\napiVersion: v1\nkind: "
         "Namespace\nmetadata: {name: b}\n",
         "a.yaml:5: \"kind\" is given twice; put a line with \"---\""},
        {"", "apiVersion: v1\nkind: Service\nmetadata:\n\tname: a\n",
         "a.yaml:4: at column 1 a tab"},
        {". --config", "version: 1\nrules:\n\tpdb-missing: off\n", "a.yaml:3:1: a tab"},
        {". --config",
         "version:\xc2\xa0"
         "1\nrules: {}\n",
         "no-break space"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_file("a.yaml", cases[i][1]);
        struct result result = shell("cd $T && rollaudit lint %s a.yaml", cases[i][0]);
        cr_expect_eq(result.status, 2);
        assert_contains(result.err, cases[i][2]);
    }
}

Test(input_program, what_a_failed_command_left_in_place_of_evidence_is_a_problem)
{
    static const char *const cases[][3] = {
        {"pods.json", "echo 'error: You must be logged in to the server'", "an error message"},
        {"audit.log", "echo 'version https://git-lfs.github.com/spec/v1'", "git lfs pull"},
        {"web.yaml", "echo 'version https://git-lfs.github.com/spec/v1'", "git lfs pull"},
        {"audit-1.log", "head -c 4096 /dev/zero", "damaged or encrypted"},
        {"deployments.json", "echo '<html>403</html>'", "does not begin as JSON"},
        {"model.json", "echo 'version https://git-lfs.github.com/spec/v1'", NULL},
        {"build.log", "echo 'error: no such target'", NULL},
        {"events.json", "echo '{\"click\": 1}'", NULL},
        {"audit.log", "echo 'type=LOGIN msg=audit(1.2:3): pid=4'", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct result result =
            shell("cd \"$T\" && mkdir %zu && cd %zu && cp ../dump . && %s >%s && "
                  "rollaudit check --strict --fail-on never .",
                  i, i, cases[i][1], cases[i][0]);
        cr_expect_eq(result.status, cases[i][2] ? 2 : 0, "%s: %s", cases[i][0], result.err);
        assert_contains(result.err, text_or(cases[i][2], ""));
    }
}

/* The first is skimmed and read by all threads; sorted keys and a pipe rule both out. */
Test(input_program, the_quick_ways_give_what_the_plain_way_gives)
{
    shell(
        "cd \"$T\" && for i in 1 2 3 4 5 6 7 8; do cat log; [ $i = 3 ] && echo 'I0102 15:04:05 a'; "
        "[ $i = 5 ] && head -c 500 log && echo; [ $i = 6 ] && printf '%%s%%0900000d\"}}\\n' "
        "\"$(head -n 1 log | sed 's/}}$/,\"a\":\"/')\" 0; done >long");
    const char *report = "jq -c '[.inputs | .auditRecords, .objects, .problems[].line], .coverage, "
                         "[.findings[] | .message, [.evidence[]? | .line]]'";
    const char *plain =
        shell("cd \"$T\" && sed 's/^{\"kind\":\"Event\",/{ \"kind\":\"Event\",/' long | "
              "rollaudit check -j1 -o json - | %s",
              report)
            .out;
    assert_contains(plain, "had no ready pod");
    assert_contains(plain, ",2222]");
    for (int jobs = 1; jobs <= 4; jobs += 3)
        cr_assert_str_eq(shell("rollaudit check -j%d -o json \"$T\"/long | %s", jobs, report).out,
                         plain);
}

Test(input_program, a_record_that_is_skimmed_must_be_whole_and_alone)
{
    const char *read = shell("grep -m 1 '\"verb\":\"get\"' \"$T\"/log | tr -d '\\n'").out;
    const char *write =
        shell("grep -m 1 'create.*objectRef.:{.resource.:.deployments' \"$T\"/log").out;
    int length = (int)strlen(read);
    struct buffer log = {0};
    buffer_format(&log, "%s\n%s%s%s\n", read, read, write, read);
    scratch_file("glued", buffer_text(&log));
    json_t *report = shell_json("rollaudit check -o json \"$T\"/glued");
    cr_assert_eq(json_integer_value(at(report, "inputs.objects.Deployment")), 1);

    for (int kept = 1; kept < length; kept++)
        buffer_format(&log, "%.*s\n%s\n%.*s%s\n", kept, read, read, kept, read, read);
    scratch_file("cut", buffer_finish(&log, test_arena()));
    report = shell_json("rollaudit check -o json \"$T\"/cut");
    cr_assert_eq(json_integer_value(at(report, "inputs.problems.0.count")), 2 * (length - 1));
}
