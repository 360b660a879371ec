/* What is started, and what is not. Stand-ins take the place of kustomize and helm, so that a guard
 * that fails still fetches nothing. */
#include "base/list.h"
#include "base/span.h"
#include "support/repository.h"
#include "support/workloads.h"

#include <criterion/criterion.h>

TestSuite(render_guards, .timeout = 120);

#define RECORD "echo \"${0##*/} $* [$GIT_ALLOW_PROTOCOL $KUBECONFIG]\" >>\"$T/calls\"\n"

static void stand_in(const char *name, const char *script)
{
    const char *path = scratch_file(joined("bin/", name), joined("#!/bin/sh\n", script));
    cr_assert_eq(shell("chmod +x %s", path).status, 0);
}

static void stand_in_for_both(void)
{
    stand_in("kustomize", RECORD);
    stand_in("helm", RECORD);
    scratch_file("repo/plain.yaml", deployment_yaml("plain", "plain:1"));
}

/* With nothing on the PATH but the stand-ins. */
static struct result run(const char *arguments)
{
    return shell("cd $T/repo && : >../calls && PATH=$T/bin $ROLLAUDIT %s", arguments);
}

static const char *calls(void)
{
    return shell("cat $T/calls").out;
}

#define BUILTIN "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, "

Test(render_guards, kustomize_does_not_run_on_what_it_would_fetch)
{
    static const char *const kustomizations[] = {
        "resources: ['https://git.invalid/a/b//c?ref=v1']",
        "Resources: ['git@git.invalid:a/b']",
        "bases: [github.com/a/b]",
        "components: ['ssh://git.invalid/a/b']",
        "resources: [../../remote]",
        "patches: [{path: 'http://files.invalid/p.yaml'}]",
        "patchesStrategicMerge: ['https://files.invalid/p.yaml']",
        "crds: ['https://files.invalid/c.json']",
        "openapi: {path: 'https://files.invalid/s.json'}",
        "replacements: [{path: 'https://files.invalid/r.yaml'}]",
        "configMapGenerator: [{name: c, files: ['key=https://files.invalid/f']}]",
        "secretGenerator: [{name: c, envs: ['https://files.invalid/f']}]",
        "transformers: [plugin.yaml]",
        ("transformers: [\"" BUILTIN "path: 'https://files.invalid/p'}\"]"),
        "helmCharts: [{name: cache, repo: 'https://charts.invalid', version: 1.0.0}]",
    };
    stand_in_for_both();
    scratch_file("remote/kustomization.yaml", "resources: ['https://files.invalid/all.yaml']");
    scratch_file("repo/app/plugin.yaml", BUILTIN "path: 'https://files.invalid/p'}");
    scratch_file("repo/app/github.com/a/b/.keep", "");
    for (size_t i = 0; i < COUNT_OF(kustomizations); i++) {
        scratch_file("repo/app/kustomization.yaml", kustomizations[i]);
        struct result result = run("lint .");
        cr_expect_eq(result.status, 0, "%s: %s", kustomizations[i], result.err);
        assert_contains(result.out, "--allow-remote permits that");
        cr_expect_str_empty(calls(), "%s", kustomizations[i]);
        run("lint --allow-remote .");
        assert_contains(calls(), "kustomize build");
    }
}

Test(render_guards, a_url_that_is_only_data_stops_nothing)
{
    stand_in_for_both();
    scratch_file("repo/app/logo@2x.txt", "");
    scratch_file(
        "repo/app/kustomization.yaml",
        "commonAnnotations: {docs: 'https://docs.invalid'}\n"
        "configMapGenerator: [{name: c, literals: ['a=https://a.invalid'], files: [logo@2x.txt]}]\n"
        "patchesStrategicMerge: [\"kind: X\\nurl: https://a.invalid\"]\n");
    cr_expect_eq(run("lint .").status, 0);
    assert_contains(calls(), "/repo/app --load-restrictor=LoadRestrictionsNone [none /dev/null]\n");
}

Test(render_guards, the_bases_of_what_would_fetch_are_rendered_unless_it_edits_them)
{
    stand_in_for_both();
    write_base("repo/base");
    scratch_file("repo/all/kustomization.yaml", "resources: [../base, 'https://files.invalid/a']");
    assert_contains(run("lint .").out, "Kustomization all/kustomization.yaml: ");
    assert_contains(calls(), "/repo/base ");
    assert_lacks(calls(), "/repo/all");

    scratch_file("repo/all/kustomization.yaml",
                 "resources: [../base, 'https://Zq8x41@files.invalid/a?k=Zq8x41']\n"
                 "images: [{name: web, newTag: '2'}]");
    const char *text = run("lint .").out;
    assert_contains(text, "1 Kustomization not examined");
    assert_contains(text, "fetches https://files.invalid/a; ");
    cr_expect_str_empty(calls());
}

Test(render_guards, no_plugin_runs_and_no_file_outside_the_repository_is_read)
{
    stand_in_for_both();
    scratch_file("repo/app/kustomization.yaml", "generators: [sops.yaml]");
    scratch_file("repo/app/sops.yaml",
                 "{apiVersion: viaduct.ai/v1, kind: ksops, metadata: {name: s}}");
    assert_contains(run("lint --allow-remote .").out, "needs the plugin ksops");
    cr_expect_str_empty(calls());

    scratch_file("private", "");
    scratch_file("repo/app/kustomization.yaml",
                 "secretGenerator: [{name: s, files: [../../private]}]");
    struct result result = run("lint .");
    cr_expect_eq(result.status, 2);
    assert_contains(result.err, "reads a file outside the repository");
    cr_expect_str_empty(calls());
}

Test(render_guards, helm_fetches_no_dependency_schema_or_chart_unless_allowed)
{
    stand_in_for_both();
    write_chart("repo/chart");
    scratch_file("repo/chart/values.schema.json",
                 "{\"$schema\": \"http://json-schema.org/schema#\"}");
    run("lint --kube-version 1.29 .");
    assert_contains(calls(), "--kube-version=1.29.0 -- web ");
    scratch_file("repo/chart/values.schema.json",
                 "{\"items\": {\"$ref\": \"https://s.invalid/a\"}}");
    assert_contains(run("lint .").out, "Schema chart/Chart.yaml: the values were not checked");
    assert_contains(calls(), "--skip-schema-validation");

    scratch_file(
        "repo/chart/Chart.yaml",
        "name: web\ndependencies: [{name: db, version: 1.x, repository: 'oci://r.invalid'}]");
    scratch_file(
        "repo/release.yaml",
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: cache}\n"
        "spec: {source: {repoURL: 'https://charts.invalid', chart: redis, targetRevision: 2.0.0}}\n"
        "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: web}\n"
        "spec: {source: {path: chart, helm: {valueFiles: ['https://files.invalid/v']}}}\n");
    assert_contains(run("lint .").out, "2 Applications and 1 Chart not examined");
    cr_expect_str_empty(calls());
    run("lint --allow-remote .");
    assert_contains(calls(), "helm dependency update ");
    assert_contains(calls(), "--repo=https://charts.invalid --version=2.0.0 -- cache redis ");
    assert_lacks(calls(), "files.invalid");
}

Test(render_guards, a_packed_subchart_s_schema_is_skipped_only_if_it_may_fetch)
{
    static const char *const schemas[] = {"{\"$ref\": \"#/a\"}",
                                          "{\"$ref\": \"https://s.invalid\"}"};
    stand_in_for_both();
    write_chart("repo/chart");
    scratch_file("repo/chart/charts/db-1.0.0.tgz", "damaged");
    assert_contains(run("lint .").out, "1 Schema");
    for (size_t i = 0; i < COUNT_OF(schemas); i++) {
        scratch_file("db/values.schema.json", schemas[i]);
        cr_assert_eq(shell("cd $T && tar -czf repo/chart/charts/db-1.0.0.tgz db").status, 0);
        cr_expect_eq(text_contains(run("lint .").out, "1 Schema"), i == 1);
        cr_expect_eq(text_contains(calls(), "--skip-schema-validation"), i == 1);
    }
}

Test(render_guards, names_reach_a_program_as_they_are_with_no_shell)
{
    stand_in_for_both();
    write_base("repo/$(: >hit); a");
    cr_expect_eq(run("lint .").status, 0);
    assert_contains(calls(), "/repo/$(: >hit); a --load");
    cr_expect_neq(shell("test -e $T/repo/hit").status, 0);
}

Test(render_guards, only_lint_and_plan_start_a_program)
{
    stand_in_for_both();
    stand_in("git", RECORD);
    scratch_file("repo/.git/HEAD", "");
    write_base("repo/base");
    write_chart("repo/chart");
    static const char *const commands[] = {"check .", "timeline .", "lint --no-render ."};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        cr_expect_neq(run(commands[i]).status, 2, "%s", commands[i]);
        cr_expect_str_empty(calls());
    }
    assert_contains(run("check .").out, "1 Chart and 1 Kustomization not examined");
}

Test(render_guards, kubectl_stands_in_for_kustomize_and_with_neither_the_run_fails)
{
    write_base("repo/base");
    write_chart("repo/chart");
    struct result result = run("lint .");
    cr_expect_eq(result.status, 2);
    assert_contains(result.err, "neither kustomize nor kubectl is on the PATH");
    assert_contains(result.err, "helm is not on the PATH");
    stand_in("kubectl", RECORD);
    run("lint base");
    assert_contains(calls(), "kubectl kustomize ");
    stand_in("kubectl", "echo 'E1231 10:43:11.936797 27892 run.go:72] \"command failed\" "
                        "err=\"failed to find unique target for patch\"' >&2; exit 1");
    assert_contains(run("lint base").err, "kubectl failed: failed to find unique target for patch");
}

Test(render_guards, a_program_that_hangs_or_dies_is_a_failed_render)
{
    static const char *const cases[][2] = {
        {"exec $(command -pv sleep) 1000", "did not finish within 1 s"},
        {"kill -9 $$", "was ended by signal 9"},
        {"exit 3", "failed with status 3"},
        {"echo 'apiVersion: v1\nkind: [a'", "the rendered text, line 3: not valid YAML"},
    };
    write_base("repo");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stand_in("kustomize", cases[i][0]);
        struct result result = run(i ? "lint ." : "lint --render-timeout 1 .");
        cr_expect_eq(result.status, 2);
        assert_contains(result.err, cases[i][1]);
    }
}
