/* The configuration, suppressions, house rules, baselines and scopes, through the real program. */
#include "base/list.h"
#include "support/program.h"
#include "support/sample.h"

#include <criterion/criterion.h>

#define TAG "image-tag-mutable"

TestSuite(policy, .timeout = 120);

static void configure(const char *text)
{
    scratch_file(".rollaudit.yaml", arena_format(test_arena(), "version: 1\n%s\n", text));
}

static json_t *lint(const char *arguments)
{
    return shell_json("cd $T && rollaudit lint -o json --now 2026-06-15 %s", arguments);
}

static json_int_t number_at(json_t *report, const char *path)
{
    cr_assert(json_is_integer(at(report, path)), "no number at %s", path);
    return json_integer_value(at(report, path));
}

static size_t stale_count(json_t *report)
{
    return json_array_size(at(report, "stale"));
}

Test(policy, a_bad_configuration_names_its_line_and_cause)
{
    static const struct {
        const char *text, *says;
    } cases[] = {
        {"supressions: []", ":2:1: unknown key \"supressions\"; did you mean \"suppressions\"?"},
        {"rules: {pdb-mising: off}", "did you mean \"pdb-missing\"?"},
        {"rules: {pdb-missing: warnin}", "did you mean \"warning\"?"},
        {"rules: {pdb-missing: off, pdb-missing: on}", "given twice"},
        {"rules: [pdb-missing]", "must be a map"},
        {"rules: {}\nrules: {}", ":3:1: \"rules\" is given twice"},
        {"ignore: [{a: b}]", "must be text"},
        {"ignore: ['*.{yml,yaml}']", "braces"},
        {"overrides: {rules: {}}", "must be a list"},
        {"overrides: [{path: a}]", "\"rules\" is missing"},
        {"overrides: [{paths: a, rules: {}}]", "did you mean \"path\"?"},
        {"overrides: [{path: [], rules: {}}]", "\"path\" is empty"},
        {"suppressions: [{rule: outage}]", "\"reason\" is missing"},
        {"suppressions: [{rule: outage, reason: r, until: 2026-02-30}]", "must be a date"},
        {"houseRules: [{id: outage}]", "already"},
        {"houseRules: [{id: a, kinds: [deployments]}]", "did you mean \"Deployment\"?"},
        {"houseRules: [{id: a, kinds: Pod, field: 'a[x]'}]", "field path"},
        {"houseRules: [{id: a, kinds: Pod, field: a}]", "either"},
        {"houseRules: [{id: a, kinds: Pod, field: a, mustMatch: '('}]", "parenthesis"},
        {"houseRules: [{id: a, kinds: Pod, field: a, mustMatch: b}]", "\"message\" is missing"},
        {"rules: [", ".rollaudit.yaml:"},
        {"version: 2", "needs a newer rollaudit"},
    };
    SAMPLE("a.yaml", 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        configure(cases[i].text);
        struct result result = shell("cd $T && rollaudit lint a.yaml");
        cr_assert_eq(result.status, 2, "%s", cases[i].text);
        assert_contains(result.err, cases[i].says);
    }
    scratch_file(".rollaudit.yaml", "");
    assert_contains(shell("cd $T && rollaudit lint a.yaml").err, "must say \"version: 1\"");
    cr_assert_eq(shell("cd $T && rollaudit lint --no-config a.yaml").status, 1);
}

Test(policy, the_configuration_is_found_upward_and_its_paths_are_its_own)
{
    SAMPLE("deploy/legacy/a.yaml", .name = "old");
    SAMPLE("deploy/new/a.yaml", .name = "new");
    SAMPLE("deploy/dev.yaml", .name = "dev", .namespace = "dev-anna");
    scratch_file("deploy/new/vendor/broken.yaml", "apiVersion: v1\nkind: Pod\nspec: [\n");
    configure("ignore: [vendor]\n"
              "rules: {" TAG ": error}\n"
              "overrides:\n"
              "  - {path: deploy/legacy, rules: {" TAG ": note}}\n"
              "  - {namespace: dev-*, rules: {" TAG ": off}}");
    json_t *report = shell_json("cd $T/deploy/new && rollaudit lint -o json ..");
    cr_assert_eq(findings_of(report, TAG), 2);
    cr_assert_str_eq(text_at(report, "findings.0.name"), "new");
    cr_assert_str_eq(text_at(report, "findings.0.severity"), "error");
    cr_assert_str_eq(text_at(report, "findings.1.severity"), "note");
}

Test(policy, the_configuration_may_be_saved_in_any_usual_way)
{
    static const char *const savings[] = {"sed 's/$/\\r/'", "{ printf '\\357\\273\\277'; cat; }",
                                          "iconv -t UTF-16"};
    SAMPLE("a.yaml", 0);
    scratch_file("plain", "version: 1\nrules:\n  " TAG ": off\n");
    for (size_t i = 0; i < COUNT_OF(savings); i++) {
        struct result result =
            shell("cd $T && %s <plain >.rollaudit.yaml && rollaudit lint a.yaml", savings[i]);
        cr_assert_eq(result.status, 0, "%s: %s", savings[i], result.err);
    }
    assert_contains(
        shell("cd $T && iconv -t UTF-16BE plain >.rollaudit.yaml && rollaudit lint a.yaml").err,
        "save it as UTF-8");
}

Test(policy, a_suppression_holds_through_its_last_day)
{
    SAMPLE("a.yaml", 0);
    SAMPLE("b.yaml", .name = "api");
    configure("suppressions:\n"
              "  - {rule: " TAG ", name: web, reason: pinned next week, until: 2026-06-15}\n"
              "  - {rule: " TAG ", name: gone, reason: left over}\n"
              "  - {rule: outage, reason: lint cannot tell}");
    json_t *report = lint(". --now 2026-06-15T23:59:59Z");
    cr_assert_eq(findings_of(report, TAG), 1);
    cr_assert_str_eq(text_at(report, "suppressed.0.reason"), "pinned next week");
    cr_assert_eq(stale_count(report), 1);
    cr_assert_str_eq(text_at(report, "stale.0.type"), "unused");
    cr_assert_eq(number_at(report, "stale.0.line"), 4);

    report = lint(". --now 2026-06-16");
    cr_assert_eq(findings_of(report, TAG), 2);
    cr_assert_str_eq(text_at(report, "stale.0.type"), "expired");
    cr_assert_eq(stale_count(lint(". -d api")), 1, "a filter makes no suppression unused");
    assert_conforms("check", "cd $T && rollaudit lint -o json --now 2026-06-15 .");
}

Test(policy, our_annotation)
{
    static const struct {
        const char *annotation;
        size_t findings;
        const char *stale;
    } cases[] = {
        {"ignore.rollaudit/" TAG ": built nightly", 0, "(none)"},
        {"ignore.rollaudit/" TAG ": until the move is done", 0, "(none)"},
        {"ignore.rollaudit/" TAG ": 'until 2026-06-15: soon'", 0, "(none)"},
        {"ignore.rollaudit/" TAG ": 'until 2026-06-14: soon'", 1, "expired"},
        {"ignore.rollaudit/" TAG ": 'until 2026-6-30: soon'", 1, "invalid"},
        {"ignore.rollaudit/" TAG ": ''", 1, "invalid"},
        {"ignore.rollaudit/image-tag-mutabel: slip", 1, "invalid"},
        {"ignore.rollaudit/history-disabled: not so", 1, "unused"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SAMPLE("a.yaml", .annotations = cases[i].annotation);
        json_t *report = lint("a.yaml");
        cr_assert_eq(findings_of(report, TAG), cases[i].findings, "%s", cases[i].annotation);
        cr_assert_str_eq(text_at(report, "stale.0.type"), cases[i].stale, "%s",
                         cases[i].annotation);
    }
    SAMPLE("a.yaml", .template_annotations = cases[0].annotation);
    assert_contains(shell("rollaudit lint $T/a.yaml").out, "1 finding suppressed");
}

Test(policy, other_linters_annotations)
{
    static const struct {
        const char *rule;
        size_t findings;
        struct sample_fields fields;
    } cases[] = {
        {TAG, 0, {.annotations = "ignore-check.kube-linter.io/latest-tag: ''"}},
        {TAG, 1, {.annotations = "ignore-check.kube-linter.io/Latest-Tag: x"}},
        {TAG, 1, {.template_annotations = "ignore-check.kube-linter.io/latest-tag: x"}},
        {TAG, 0, {.annotations = "kube-linter.io/ignore-all: x"}},
        {TAG, 0, {.annotations = "kube-score/ignore: 'pod-probes , container-image-tag '"}},
        {TAG, 0, {.template_annotations = "kube-score/ignore: container-image-tag"}},
        {TAG, 1, {.annotations = "kube-score/ignore: container-image-tags"}},
        {TAG, 1, {.annotations = "kube-score/ignore: '*'"}},
        {TAG, 1, {.annotations = "kube-score/enable: container-image-tag"}},
        {TAG, 0, {.annotations = "polaris.fairwinds.com/tagNotSpecified-exempt: 'TRUE'"}},
        {TAG, 1, {.annotations = "polaris.fairwinds.com/tagNotSpecified-exempt: '1'"}},
        {TAG, 0, {.annotations = "polaris.fairwinds.com/exempt: 'true'"}},
        {"change-cause-misplaced",
         1,
         {.annotations = "kube-linter.io/ignore-all: x",
          .template_annotations = "kubernetes.io/change-cause: y"}},
        {"requests-missing",
         1,
         {.annotations = "ignore-check.kube-linter.io/unset-cpu-requirements: x",
          .resources = "{}"}},
        {"requests-missing",
         0,
         {.annotations = "ignore-check.kube-linter.io/unset-cpu-requirements: x",
          .resources = "{requests: {memory: 1Gi}}"}},
        {"requests-missing",
         0,
         {.annotations = "polaris.fairwinds.com/exempt: 'true'", .resources = "{}"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sample_write("a.yaml", cases[i].fields);
        cr_assert_eq(findings_of(lint("a.yaml"), cases[i].rule), cases[i].findings, "case %zu", i);
    }
}

Test(policy, house_rules)
{
    configure(
        "houseRules:\n"
        "  - id: our-registry\n"
        "    kinds: [Deployment]\n"
        "    field: spec.template.spec.containers[*].image\n"
        "    mustMatch: ^registry\\.example\\.com/\n"
        "    message: images must come from our registry\n"
        "    severity: error\n"
        "  - {id: has-team, kinds: Deployment, field: 'metadata.labels[\"example.com/team\"]',\n"
        "     mustMatch: ., message: name a team}\n"
        "  - {id: no-debug, kinds: Deployment, field: metadata.labels.debug,\n"
        "     mustNotMatch: ^on$, message: no debugging}");
    SAMPLE("good.yaml", .image = "registry.example.com/web:1", .labels = "example.com/team: a");
    cr_assert_eq(json_array_size(at(lint("good.yaml"), "findings")), 0);

    SAMPLE("bad.yaml", .image = "web:1", .labels = "debug: 'on'");
    json_t *report = lint("bad.yaml");
    json_t *registry = finding_of(report, "our-registry");
    cr_assert_str_eq(text_at(registry, "severity"), "error");
    cr_assert_eq(number_at(registry, "evidence.0.line"), SAMPLE_IMAGE_LINE);
    assert_contains(text_at(registry, "detail"), "containers[0].image does not match");
    assert_contains(text_at(finding_of(report, "has-team"), "detail"), "is not set");
    cr_assert_eq(findings_of(report, "no-debug"), 1);
    assert_contains(shell("cd $T && rollaudit rules").out, "our-registry");

    SAMPLE("open.yaml", .image = "'${IMAGE}'", .annotations = "ignore.rollaudit/has-team: shared");
    report = lint("open.yaml");
    cr_assert_eq(json_array_size(at(report, "findings")), 0);
    cr_assert_str_eq(text_at(report, "unknowns.0.rule"), "our-registry");
}

Test(policy, a_house_rule_on_data_that_is_not_kept_is_an_unknown)
{
    configure("houseRules:\n"
              "  - {id: a, kinds: ConfigMap, field: data.owner, mustMatch: ., message: m}\n"
              "  - {id: b, kinds: ConfigMap, field: 'data[*]', mustNotMatch: me, message: m}");
    scratch_file("a.yaml",
                 "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {owner: me}\n");
    json_t *report = lint("a.yaml");
    cr_assert_eq(json_array_size(at(report, "findings")), 0);
    cr_assert_eq(json_array_size(at(report, "unknowns")), 2);
}

Test(policy, a_pattern_that_passes_its_limit_is_an_unknown)
{
    configure("houseRules: [{id: slow, kinds: Deployment, field: metadata.labels.a,\n"
              "  mustMatch: '^(a+)+$', message: m}]");
    SAMPLE("a.yaml", .image = "web:1",
           .labels = "a: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab");
    assert_contains(text_at(lint("a.yaml"), "unknowns.0.needs"), "limit");
    cr_assert_eq(shell("cd $T && rollaudit lint a.yaml").status, 0);
    cr_assert_eq(shell("cd $T && rollaudit lint --fail-on-unknown a.yaml").status, 1);
}

Test(policy, a_baseline_follows_faults_and_not_lines)
{
    SAMPLE("a.yaml", 0);
    SAMPLE("b.yaml", .name = "api");
    cr_assert_eq(shell("cd $T && rollaudit lint --write-baseline base.json .").status, 0);
    assert_conforms("baseline", "cat $T/base.json");
    shell("cd $T && mkdir moved && { echo; echo; cat a.yaml; } >moved/web.yaml && rm a.yaml");
    json_t *report = lint("--baseline base.json .");
    cr_assert_eq(findings_of(report, TAG), 0);
    cr_assert_eq(number_at(report, "summary.baselined"), 2);
    cr_assert_eq(stale_count(report), 0);

    SAMPLE("again.yaml", .image = "other:latest");
    SAMPLE("b.yaml", .name = "api", .image = "api:1");
    report = lint("--baseline base.json .");
    cr_assert_eq(findings_of(report, TAG), 1, "a higher count is new");
    assert_contains(text_at(report, "stale.0.message"),
                    "shop/api (spec.template.spec.containers[main].image) is no longer needed");

    shell("cd $T && rollaudit lint --baseline base.json --write-baseline base.json .");
    report = lint("--baseline base.json .");
    cr_assert_eq(findings_of(report, TAG) + stale_count(report), 0);
}

Test(policy, a_baseline_is_never_damaged_or_trusted_when_it_is)
{
    SAMPLE("a.yaml", 0);
    scratch_file("base.json", "old");
    scratch_file("broken.yaml", "apiVersion: v1\nkind: Pod\nspec: [\n");
    cr_assert_eq(shell("cd $T && rollaudit lint --write-baseline base.json *.yaml").status, 2);
    cr_assert_eq(shell("cd $T && rollaudit lint --write-baseline base.json -n x a.yaml").status, 2);
    struct result cut =
        shell(UNCOUNTED "cd $T && ulimit -f 0 && rollaudit lint --write-baseline base.json a.yaml");
    cr_assert_eq(cut.status, 2);
    cr_assert_str_eq(shell("cat $T/base.json").out, "old");

    static const struct {
        const char *text, *says;
    } cases[] = {
        {"{\"rollauditBaseline\": 1,\n\"findings\": [", "base.json:2"},
        {"{\"findings\": []}", "is not a baseline"},
        {"{\"rollauditBaseline\": 3}", "newer rollaudit"},
        {"{\"rollauditBaseline\": 1, \"findings\": [{\"count\": 1}]}", "entry 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_file("base.json", cases[i].text);
        struct result result = shell("cd $T && rollaudit lint --baseline base.json a.yaml");
        cr_assert_eq(result.status, 2);
        assert_contains(result.err, cases[i].says);
    }
}

Test(policy, files_stored_by_version_1_still_open)
{
    assert_conforms("configuration", "cat fixtures/stored/v1/rollaudit.yaml");
    json_t *report = shell_json("cd fixtures/stored/v1 && rollaudit lint -o json --now 2026-06-15 "
                                "--config rollaudit.yaml --baseline baseline.json manifests.yaml");
    cr_assert_eq(findings_of(report, TAG) + findings_of(report, "our-registry"), 0);
    cr_assert_eq(number_at(report, "summary.baselined"), 2);
    cr_assert_eq(number_at(report, "summary.suppressed"), 1);
    cr_assert_eq(stale_count(report), 0);
}

Test(policy, scopes_are_judged_apart)
{
    const char *service = "apiVersion: v1\nkind: Service\nmetadata: {name: web, namespace: shop}\n"
                          "spec: {selector: {app: web}, ports: [{port: 80}]}\n";
    SAMPLE("rendered/prod/web.yaml", 0);
    SAMPLE("rendered/stage/api.yaml", .name = "api");
    scratch_file("rendered/stage/service.yaml", service);
    cr_assert_eq(findings_of(lint("rendered"), "service-selects-nothing"), 0);
    json_t *report = lint("--scope 'rendered/{env}' $T/rendered");
    cr_assert_str_eq(text_at(finding_of(report, "service-selects-nothing"), "scope"), "stage");

    SAMPLE("rendered/stage/web.yaml", 0);
    report = lint("--scope 'rendered/{env}' -d web --fail-on never rendered");
    cr_assert_eq(findings_of(report, TAG), 2);
    cr_assert_str_neq(text_at(report, "findings.0.fingerprint"),
                      text_at(report, "findings.1.fingerprint"));
    assert_contains(shell("cd $T && rollaudit lint --scope 'envs/{env}' rendered").err,
                    "matches no");
    assert_contains(shell("cd $T && rollaudit lint --scope '{a}{b}{c}{d}{e}{f}{g}{h}{i}' .").err,
                    "at most 8");
}

Test(policy, only_new_leaves_out_what_was_there)
{
    SAMPLE("old/prod/web.yaml", 0);
    SAMPLE("old/stage/web.yaml", .image = "web:1");
    SAMPLE("rendered/prod/web.yaml", 0);
    SAMPLE("rendered/stage/web.yaml", 0);
    json_t *report = lint("--scope 'rendered/{env}' --against old --only-new rendered");
    cr_assert_eq(findings_of(report, TAG), 1);
    cr_assert_str_eq(text_at(finding_of(report, TAG), "scope"), "stage");
    cr_assert_eq(number_at(report, "summary.inherited"), 1);

    report = lint("--scope 'rendered/{env}' --against old/prod/web.yaml --only-new rendered");
    cr_assert_eq(findings_of(report, TAG), 0, "one old file stands for every scope");
}

Test(policy, filters_narrow_findings_and_the_count)
{
    SAMPLE("a.yaml", .labels = "team: a");
    SAMPLE("b.yaml", .name = "api", .namespace = "back");
    static const char *const filters[] = {"-n shop", "-d web", "-d shop/web", "-d deployment/web",
                                          "-l team=a"};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        json_t *report = lint(arena_format(test_arena(), "%s .", filters[i]));
        cr_assert_eq(findings_of(report, TAG), 1, "%s", filters[i]);
        cr_assert_str_eq(text_at(report, "findings.0.name"), "web");
        cr_assert_eq(number_at(report, "checked"), 1);
    }
    struct result slip = shell("rollaudit lint -n shpo $T");
    assert_contains(slip.err, "did you mean \"shop\"?");
    static const char *const empty[] = {"-n shpo", "-d wbe", "-l team=b", "-n back -d web",
                                        "--cluster eu"};
    for (size_t i = 0; i < COUNT_OF(empty); i++) {
        struct result result = shell("rollaudit lint %s $T", empty[i]);
        cr_expect_eq(result.status, 2, "%s", empty[i]);
        cr_expect_str_empty(result.out);
    }
}

Test(policy, the_output_names_the_configuration_that_it_used)
{
    SAMPLE("deploy/a.yaml", 0);
    const char *path = scratch_file(".rollaudit.yaml", "version: 1\nrules: {" TAG ": off}\n");
    static const char *const commands[] = {"lint",           "lint -o json",  "lint -o markdown",
                                           "lint -o github", "lint -o sarif", "lint -o junit",
                                           "plan",           "timeline",      "batch"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_contains(shell("cd $T/deploy && rollaudit %s a.yaml", commands[i]).out,
                        "/.rollaudit.yaml");
        assert_lacks(shell("cd $T/deploy && rollaudit %s --no-config a.yaml", commands[i]).out,
                     path);
    }
}
