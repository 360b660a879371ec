/* The output formats of `check` and `lint`. */
#include "base/list.h"
#include "support/program.h"
#include "support/sample.h"

#include <criterion/criterion.h>

#define OUTAGE "fixtures/recordings/no-probe-outage/"

TestSuite(findings_output, .timeout = 120);

Test(findings_output, json_conforms_to_its_schema)
{
    assert_conforms("check", "rollaudit check -o json fixtures/recordings/*/audit.jsonl.gz");
    assert_conforms("check", "rollaudit check -o json " OUTAGE "dump.json.gz");
    assert_conforms("check", "rollaudit lint -o json --scope 'recordings/{case}' "
                             "fixtures/recordings/*/manifest.yaml");
}

Test(findings_output, text_opens_with_the_evidence_and_the_verdict)
{
    struct result result = shell("rollaudit check " OUTAGE "audit.jsonl.gz");
    cr_assert_eq(result.status, 1);
    cr_assert_eq(strstr(result.out, "Evidence: "), result.out);
    const char *verdict = strstr(result.out, "Verdict: harm; 1 error");
    cr_assert(verdict && verdict < strstr(result.out, "error[outage]"), "%s", result.out);
    assert_contains(result.out, "from 06:18:33");
    assert_contains(result.out, "  seen:  " OUTAGE "audit.jsonl.gz:");
    assert_contains(shell("rollaudit check --tz +02:00 " OUTAGE "audit.jsonl.gz").out,
                    "from 08:18:33");
}

Test(findings_output, a_window_keeps_what_was_under_way_in_it)
{
    const char *command = "rollaudit check -o json " OUTAGE "audit.jsonl.gz";
    cr_assert_eq(findings_of(shell_json("%s --since 06:18:35 --until 06:18:36", command), "outage"),
                 1);
    cr_assert_eq(findings_of(shell_json("%s --until 06:18:10", command), "outage"), 0);
    cr_assert_eq(findings_of(shell_json("%s --since 06:19:00", command), "outage"), 0);
}

Test(findings_output, what_was_not_checked_is_no_clean_bill)
{
    scratch_file("map.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n");
    struct result empty = shell("rollaudit check $T/map.yaml");
    cr_assert_eq(empty.status, 0);
    assert_contains(empty.err, "nothing was checked");
    assert_lacks(empty.out, "no findings");
    cr_assert_eq(json_integer_value(at(shell_json("rollaudit check -o json $T"), "checked")), 0);
    assert_contains(shell("rollaudit check -o junit $T").out, "<skipped");

    const char *dump = "fixtures/recordings/rolling-clean/dump.json.gz";
    struct result partial = shell("rollaudit check %s", dump);
    cr_assert_eq(partial.status, 0);
    assert_contains(partial.out, "Verdict: inconclusive");
    assert_contains(partial.out, "Undecided:");
    cr_assert_eq(shell("rollaudit check --fail-on-unknown %s", dump).status, 1);
}

Test(findings_output, the_line_is_quoted_from_whatever_it_came_in)
{
    static const char *const ways[] = {
        "rollaudit lint a.yaml",
        "cat a.yaml | rollaudit lint -",
        "mkfifo pipe && { cat a.yaml >pipe & rollaudit lint pipe; }",
        "gzip <a.yaml >a.gz && rollaudit lint a.gz",
        "tar cf a.tar a.yaml && rollaudit lint a.tar",
        "iconv -t UTF-16 a.yaml >wide && rollaudit lint wide",
        "sed 's/$/\\r/' a.yaml >crlf && rollaudit lint crlf",
    };
    SAMPLE("a.yaml", 0);
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        assert_contains(shell("cd $T && %s", ways[i]).out,
                        ":19:11\n         19 | image: web:latest\n");
    SAMPLE("a.yaml", .image = "'web:latest'  # for now");
    assert_contains(shell("rollaudit lint $T/a.yaml").out, "| image: 'web:latest'\n");
}

Test(findings_output, a_quote_shows_no_credential)
{
    scratch_file(
        "in/flow.yaml",
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {template: {spec: "
        "{containers: [{name: a, image: a, env: [{name: DB, value: hunter2}]}]}}}}\n");
    scratch_file("in/block.yaml",
                 "apiVersion: v1\nkind: Pod\nmetadata: {name: b}\nspec:\n"
                 "  containers:\n  - name: b\n    env:\n    - name: PASSWORD\n"
                 "      value: hunter2\n    args:\n    - --password\n    - hunter2\n");
    scratch_file(".rollaudit.yaml",
                 "version: 1\nhouseRules:\n"
                 "- {id: env, kinds: Pod, field: 'spec.containers[*].env[*].value', mustMatch: ^x, "
                 "message: m}\n"
                 "- {id: arg, kinds: Pod, field: 'spec.containers[*].args[*]', mustMatch: ^-, "
                 "message: m}\n");
    const char *text =
        shell("cd $T && for o in text markdown json; do rollaudit lint -v -o $o in; done").out;
    assert_contains(text, "1 | image: a\n");
    assert_contains(text, "warning[env]");
    assert_contains(text, "warning[arg]");
    assert_lacks(text, "hunter2");
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

Test(findings_output, long_lists_and_notes_are_counted_unless_asked_for)
{
    SAMPLE("template", .name = "NAME", .resources = "{}");
    shell("cd $T && for i in $(seq 400); do sed s/NAME/web$i/ template; echo ---; done >all.yaml");
    const char *brief = shell("rollaudit lint $T/all.yaml").out;
    assert_contains(brief, "Verdict: 400 warnings and 400 notes in 400 objects.");
    cr_assert_eq(occurrences(brief, "\nwarning["), 5);
    assert_contains(brief, "395 more warning[image-tag-mutable]");
    assert_contains(brief, "400 note[requests-missing]");
    assert_lacks(brief, "\nnote[");
    assert_contains(shell("rollaudit lint --fail-on note $T/all.yaml").out, "\nnote[");
    cr_assert_eq(occurrences(shell("rollaudit lint -v $T/all.yaml").out, "\nnote["), 400);

    const char *comment = shell("rollaudit lint -o markdown $T/all.yaml").out;
    cr_assert_lt(strlen(comment), 65536);
    assert_contains(comment, "has no room");
}

static const char *const in_repository = "mkdir -p $T/.git && cd $T/deploy && rollaudit lint";

Test(findings_output, sarif)
{
    SAMPLE("deploy/my app.yaml", 0);
    json_t *run = at(shell_json("%s -o sarif .", in_repository), "runs.0");
    json_t *place = at(run, "results.0.locations.0.physicalLocation");
    cr_assert_str_eq(text_at(run, "results.0.ruleId"), "image-tag-mutable");
    cr_assert_str_eq(text_at(run, "results.0.level"), "warning");
    cr_assert_str_eq(text_at(place, "artifactLocation.uri"), "deploy/my%20app.yaml");
    cr_assert_eq(json_integer_value(at(place, "region.startLine")), SAMPLE_IMAGE_LINE);
    cr_assert_eq(json_integer_value(at(place, "region.startColumn")), SAMPLE_IMAGE_COLUMN);
    cr_assert_str_eq(text_at(run, "results.0.partialFingerprints.rollaudit/v1"),
                     text_at(shell_json("rollaudit lint -o json $T"), "findings.0.fingerprint"));
    assert_contains(text_at(run, "tool.driver.rules.0.help.markdown"), "**Fix:**");
}

Test(findings_output, gitlab_keys_differ_where_fingerprints_do_not)
{
    SAMPLE("deploy/a.yaml", 0);
    SAMPLE("deploy/b.yaml", 0);
    json_t *issues = shell_json("%s -o gitlab $T/deploy", in_repository);
    cr_assert_eq(json_array_size(issues), 2);
    cr_assert_str_eq(text_at(issues, "0.location.path"), "deploy/a.yaml");
    cr_assert_eq(json_integer_value(at(issues, "0.location.lines.begin")), SAMPLE_IMAGE_LINE);
    cr_assert_str_eq(text_at(issues, "0.check_name"), "image-tag-mutable");
    cr_assert_str_eq(text_at(issues, "0.severity"), "major");
    cr_assert_str_neq(text_at(issues, "0.fingerprint"), text_at(issues, "1.fingerprint"));
}

Test(findings_output, github)
{
    SAMPLE("deploy/a,b.yaml", 0);
    assert_contains(shell("%s -o github .", in_repository).out,
                    "::warning file=deploy/a%2Cb.yaml,line=19,col=11,title=rollaudit "
                    "image-tag-mutable::Deployment shop/web");
    scratch_file("deploy/charts/web/templates/app.yaml", "{{ toYaml . }}");
    struct result piped = shell("cd $T/deploy && { echo '# Source: web/templates/app.yaml'; "
                                "cat a,b.yaml; } | rollaudit lint -o github -");
    assert_contains(piped.out, "::warning file=deploy/charts/web/templates/app.yaml,title=");
}

Test(findings_output, junit_fails_what_fails_the_run)
{
    SAMPLE("deploy/a.yaml", .resources = "{}");
    const char *query = "xmllint --xpath 'concat(//@tests, //@failures, count(//testcase), "
                        "count(//failure), //testcase/@file)' -";
    cr_assert_str_eq(shell("%s -o junit . | %s", in_repository, query).out, "3131deploy/a.yaml\n");
    cr_assert_str_eq(shell("%s -o junit --fail-on note . | %s", in_repository, query).out,
                     "3232deploy/a.yaml\n");
}

Test(findings_output, markdown)
{
    SAMPLE("deploy/a.yaml", .resources = "{}");
    const char *page = shell("%s -o markdown .", in_repository).out;
    assert_contains(page, "### rollaudit: 1 warning and 1 note in 1 object\n");
    assert_contains(page, "`deploy/a.yaml:19:11`: `image: web:latest`");
    assert_contains(page, "<details><summary>1 note</summary>");
}

Test(findings_output, redact_replaces_users_in_every_format)
{
    static const char *const formats[] = {"text",   "json",   "sarif",   "junit",
                                          "github", "gitlab", "markdown"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        assert_contains(shell("rollaudit check -o %s " OUTAGE "audit.jsonl.gz", formats[i]).out,
                        "deployer");
        const char *redacted =
            shell("rollaudit check --redact -o %s " OUTAGE "audit.jsonl.gz", formats[i]).out;
        assert_contains(redacted, "user-");
        assert_lacks(redacted, "deployer");
    }
}

Test(findings_output, a_fix_has_code_only_between_two_backticks)
{
    SAMPLE("a.yaml", 0);
    scratch_file(".rollaudit.yaml",
                 "version: 1\nhouseRules:\n"
                 "- {id: own, kinds: Deployment, field: metadata.name, mustMatch: ^x, message: m,\n"
                 "   fix: 'Run `mend <a>`, not `*this*'}\n");
    static const char *const commands[] = {"lint a.yaml", "rules own"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_contains(shell("cd $T && rollaudit %s -o markdown | cmark-gfm", commands[i]).out,
                        "Run <code>mend &lt;a&gt;</code>, not `*this*<");
}

Test(findings_output, plans_and_their_findings_fit_one_comment)
{
    SAMPLE("old", .name = "NAME", .image = "web:1");
    SAMPLE("new", .name = "NAME", .template_annotations = "MANY");
    shell("cd $T && sed -i \"s/MANY/$(seq -f 'setting-%%g: x' -s , 200)/\" new && "
          "for side in old new; do for i in $(seq 200); do sed s/NAME/web$i/ $side; echo ---; "
          "done >$side.yaml; done");
    const char *comment =
        shell("cd $T && rollaudit plan -o markdown --against old.yaml new.yaml").out;
    cr_assert_lt(strlen(comment), 65536);
    assert_contains(comment, "has no room\n- **replicas:**");
    assert_contains(comment, "- **warning** `image-tag-mutable`");
}

Test(findings_output, a_member_is_placed_on_its_archive_whatever_that_is_called)
{
    SAMPLE("deploy/a.yaml", 0);
    shell("cd $T/deploy && tar cf 'now!.tar' a.yaml");
    assert_contains(shell("%s -o github 'now!.tar'", in_repository).out,
                    "::warning file=deploy/now!.tar,title=");
}
