/* Kustomizations and charts, with the real kustomize and helm. */
#include "base/list.h"
#include "support/repository.h"
#include "support/workloads.h"

#include <criterion/criterion.h>

TestSuite(render, .init = require_renderers, .timeout = 120);

#define MUTABLE "image-tag-mutable"
#define PATCH_HEAD "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"
#define LATEST "images:\n- name: web\n  newTag: latest\n"

Test(render, each_overlay_is_a_scope_and_its_base_is_not_judged)
{
    write_base("base");
    scratch_file("base/web.yaml", deployment_yaml("web", "web"));
    scratch_file("prod/kustomization.yaml",
                 "resources: [../base]\nimages: [{name: web, newTag: '2'}]\n");
    scratch_file("test/kustomization.yaml",
                 "resources: [../base]\nnamespace: qa\nnamePrefix: t-\n");
    json_t *report = report_of("lint", ".");
    assert_text(subjects_of(report, MUTABLE), "test qa/t-web");
    assert_text(place_of(report, MUTABLE), "base/web.yaml:15");
    assert_text(unexamined_in(report), "");
    cr_expect_eq(json_integer_value(at(report, "inputs.objects.Deployment")), 2);
    assert_contains(shell("cd $T && rollaudit lint .").out, "15 | image: web\n");

    assert_text(subjects_of(report_of("lint", "base"), MUTABLE), "base default/web");
    assert_text(subjects_of(report_of("lint", "prod/kustomization.yaml"), MUTABLE), "");
    assert_text(subjects_of(report_of("lint", "--no-render ."), MUTABLE), "- default/web");
    cr_expect_str_eq(shell("cd $T && rollaudit lint -j1 -o json .").out,
                     shell("cd $T && rollaudit lint -j4 -o json .").out);
}

Test(render, a_finding_lands_on_what_set_the_value)
{
    static const struct {
        const char *kustomization, *patch, *place;
    } cases[] = {
        {LATEST, NULL, "prod/kustomization.yaml:4"},
        {"patches: [{path: p.yaml}]\nnameSuffix: -x\n",
         PATCH_HEAD "spec:\n  template:\n    spec:\n      containers:\n      - name: app\n"
                    "        image: web:latest\n",
         "prod/p.yaml:9"},
        {"patches: [{path: p.yaml, target: {kind: Deployment}}]\n",
         "- {op: replace, path: /spec/replicas, value: 3}\n- op: replace\n"
         "  path: /spec/template/spec/containers/0/image\n  value: web:latest\n",
         "prod/p.yaml:4"},
        {"patches:\n- target: {name: web}\n  patch: |\n    - op: replace\n"
         "      path: /spec/template/spec/containers/0/image\n      value: web:latest\n",
         NULL, "prod/kustomization.yaml:7"},
    };
    write_base("base");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scratch_file("prod/kustomization.yaml",
                     joined("resources: [../base]\n", cases[i].kustomization));
        scratch_file("prod/p.yaml", cases[i].patch ? cases[i].patch : "");
        json_t *report = report_of("lint", ".");
        assert_text(place_of(report, MUTABLE), cases[i].place);
        assert_text(place_of(report, "requests-missing"), "base/web.yaml:14");
    }
}

Test(render, what_no_kustomization_includes_is_named_and_not_judged)
{
    write_base("app");
    scratch_file("app/spare.yaml", PATCH_HEAD "spec: {replicas: 3}\n");
    scratch_file("part/kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1alpha1\n"
                                            "kind: Component\npatches: [{path: p.yaml}]\n");
    scratch_file("part/p.yaml", PATCH_HEAD);
    scratch_file("plain/api.yaml", deployment_yaml("api", "api:1"));
    scratch_file("plain/app.jsonnet", "{}");
    assert_text(
        unexamined_in(report_of("lint", ".")),
        "File app/spare.yaml, Jsonnet plain/app.jsonnet, Kustomization part/kustomization.yaml");
    struct result result = shell("cd $T && rollaudit lint .");
    cr_expect_eq(result.status, 0);
    assert_contains(result.out, "in 2 objects; 1 File, 1 Jsonnet and 1 Kustomization not examined");
    assert_conforms("check", "cd $T && rollaudit lint -o json .");
    cr_expect_eq(shell("cd $T && rollaudit lint . app/spare.yaml").status, 1);
}

Test(render, a_failed_render_exits_2_with_its_message_and_the_other_findings)
{
    write_base("bad");
    scratch_file("bad/web.yaml", "apiVersion: v1\nkind: [\n");
    write_base("twice");
    scratch_file("twice/kustomization.yaml", "resources: [web.yaml, web.yaml]\n");
    write_base("good");
    scratch_file("good/kustomization.yaml", "resources: [web.yaml]\n" LATEST);
    write_chart("chart");
    scratch_file("chart/templates/more.yaml", "\n{{ .Values.db.host }}\n");
    struct result result = shell("cd $T && rollaudit lint --fail-on never .");
    cr_expect_eq(result.status, 2);
    assert_contains(result.err, "Kustomization bad/kustomization.yaml: bad/web.yaml:");
    assert_contains(result.err, "Kustomization twice/kustomization.yaml: kustomize failed: ");
    assert_contains(result.err, "web/templates/more.yaml:2");
    assert_contains(result.err, ".Values.db.host");
    assert_contains(result.out, MUTABLE);
    assert_contains(shell("cd $T && rollaudit lint -o sarif .").out,
                    "\"executionSuccessful\": false");

    cr_expect_eq(shell("cd $T && rollaudit lint --write-baseline b . || test ! -e b").status, 0);
    scratch_file(".rollaudit.yaml", "version: 1\nignore: [bad, twice, chart]\n");
    cr_expect_eq(shell("cd $T && rollaudit lint .").status, 1);
}

Test(render, a_renderer_s_message_does_not_give_away_a_secret)
{
    write_chart("chart");
    scratch_file("chart/templates/more.yaml", "{{ fail (toJson .Values) }}\n");
    struct result result = shell("cd $T && rollaudit lint --set db=Zq8x41mTr .");
    cr_expect_eq(result.status, 2);
    assert_lacks(joined(result.out, result.err), "Zq8x41mTr");
}

Test(render, a_password_that_looks_like_a_word_stays_out_of_a_renderer_s_message)
{
    write_chart("chart");
    scratch_file("chart/templates/more.yaml",
                 "{{ fail (printf \"weak: %s, %s\" .Values.db.password .Values.phrase) }}\n");
    scratch_file("prod.yaml", "phrase: correct horse battery\n");
    struct result result =
        shell("cd $T && rollaudit lint --values prod.yaml --set db.password=swordfish chart");
    assert_contains(result.err, "weak: ***, ***");

    write_base("base");
    scratch_file("base/latin1.env", "A=sw\xf6rdfish\n");
    static const char *const sources[] = {"literals: [swordfish]", "envs: [latin1.env]"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        scratch_file("base/kustomization.yaml",
                     arena_format(test_arena(), "secretGenerator: [{name: a, %s}]\n", sources[i]));
        result = shell("cd $T && rollaudit lint base 2>&1");
        assert_contains(result.out, "a generator has a literal, or a line");
        assert_lacks(result.out, "fish");
        assert_lacks(result.out, "115 119");
    }
}

Test(render, damage_is_named_in_the_file_or_the_template_that_has_it)
{
    write_base("base");
    scratch_file("base/web.yaml", deployment_yaml("web", "\u201cweb:1\u201d"));
    assert_contains(shell("cd $T && rollaudit lint base").err,
                    "base/web.yaml:15: image: at column 16 a curly quote stands for a plain one; "
                    "write \" or ' there");
    write_chart("chart");
    scratch_file("chart/templates/more.yaml",
                 "apiVersion: apps/v1\nkind: Deploymnet\nmetadata: {name: a}\n");
    assert_contains(shell("cd $T && rollaudit lint chart").err,
                    "line 1 of what web/templates/more.yaml renders to: there is no kind "
                    "\"Deploymnet\"; write \"Deployment\"");
}

Test(render, a_chart_whose_values_turn_off_its_workloads_does_not_pass)
{
    write_chart("chart");
    scratch_file("chart/templates/web.yaml",
                 arena_format(test_arena(), "{{- if .Values.enabled }}\n%s{{- end }}\n",
                              deployment_yaml("web", "web:1")));
    struct result result = shell("cd $T && rollaudit lint chart");
    cr_expect_eq(result.status, 2);
    assert_contains(result.err, "its values turn off every workload");
    assert_text(unexamined_in(report_of("lint", "--set enabled=true chart")), "");

    scratch_file("chart/templates/web.yaml", service_yaml("web"));
    cr_expect_eq(shell("cd $T && rollaudit lint chart").status, 0);
}

Test(render, a_folder_of_overlays_is_told_which_commands_render_it)
{
    scratch_file("prod/kustomization.yaml", "resources: [../base]\n");
    assert_contains(shell("cd $T && rollaudit check prod").err, "lint and plan do that");
}

Test(render, values_and_settings_reach_a_chart_in_order)
{
    write_chart("chart");
    scratch_file("a,b.yaml", "image: {tag: latest}\n");
    scratch_file("later.yaml", "image: {tag: '3'}\n");
    assert_text(subjects_of(report_of("lint", "chart"), MUTABLE), "");
    json_t *report = report_of("lint", "--values a,b.yaml --default-namespace shop chart");
    assert_text(subjects_of(report, MUTABLE), "chart shop/web");
    assert_text(place_of(report, MUTABLE), "chart/templates/web.yaml:16");
    assert_text(place_of(report, "requests-missing"), "chart/templates/web.yaml:15");
    cr_expect_not(
        finding_of(report_of("lint", "--values a,b.yaml --values later.yaml chart"), MUTABLE));
    cr_expect(finding_of(
        report_of("lint", "--set image.tag=latest --set a=b --values later.yaml chart"), MUTABLE));

    write_base("base");
    assert_contains(shell("cd $T && rollaudit lint --set a=b base").err, "--set is for a chart");
    assert_contains(shell("cd $T && rollaudit lint --values absent chart").err, "--values: absent");
}

Test(render, a_chart_that_asks_for_an_api_by_its_kind_finds_it)
{
    write_chart("chart");
    scratch_file("chart/templates/budget.yaml",
                 "apiVersion: policy/v1{{ if not (.Capabilities.APIVersions.Has "
                 "\"policy/v1/PodDisruptionBudget\") }}beta1{{ end }}\n"
                 "kind: PodDisruptionBudget\nmetadata: {name: web}\nspec: {maxUnavailable: 1}\n");
    json_t *report = report_of("lint", "chart");
    cr_expect_eq(json_integer_value(at(report, "checked")), 2);
    cr_expect_not(finding_of(report, "api-version-removed"));
}

Test(render, a_chart_gets_its_dependencies_from_the_repository_and_stays_as_it_is)
{
    write_chart("web");
    scratch_file("library/Chart.yaml",
                 "apiVersion: v2\nname: lib\nversion: 1.0.0\ntype: library\n");
    scratch_file("shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies:\n"
                                    "- {name: web, version: 1.0.0, repository: 'file://../web'}\n");
    scratch_file("shop/values.yaml", "web: {image: {tag: latest}}\n");
    json_t *report = report_of("lint", ".");
    assert_text(subjects_of(report, MUTABLE), "shop default/shop");
    assert_text(place_of(report, MUTABLE), "web/templates/web.yaml:16");
    assert_text(unexamined_in(report), "");
    assert_text(shell("ls $T/shop").out, "Chart.yaml\nvalues.yaml\n");

    cr_assert_eq(shell("cd $T && helm package web -d shop/charts && rm -r web").status, 0);
    report = report_of("lint", ".");
    assert_text(place_of(report, MUTABLE), "shop/Chart.yaml:0");
    assert_text(unexamined_in(report), "");
}

Test(render, a_kustomization_may_inflate_a_chart_that_is_at_hand)
{
    write_chart("app/charts/web");
    scratch_file(
        "app/kustomization.yaml",
        "helmCharts: [{name: web, releaseName: one, valuesInline: {image: {tag: latest}}}]\n");
    json_t *report = report_of("lint", ".");
    assert_text(subjects_of(report, MUTABLE), "app default/one");
    cr_expect_eq(json_integer_value(at(report, "checked")), 1);
}

Test(render, a_report_does_not_replace_what_was_rendered)
{
    write_chart("chart");
    write_base("base");
    scratch_file("prod.yaml", "replicas: 3\n");
    static const char *const files[] = {"base/kustomization.yaml", "chart/templates/web.yaml",
                                        "prod.yaml"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_contains(
            shell("cd $T && rollaudit lint --values prod.yaml --output-file %s base chart",
                  files[i])
                .err,
            "would overwrite the input");
}

Test(render, only_what_must_write_needs_a_temporary_folder)
{
    write_chart("chart");
    write_base("base");
    cr_expect_eq(shell("cd $T && TMPDIR=$T/absent rollaudit lint .").status, 0);
    scratch_file("argo.yaml",
                 "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\n"
                 "spec: {source: {path: base, kustomize: {namePrefix: a-}}}\n");
    assert_contains(shell("cd $T && TMPDIR=$T/absent rollaudit lint .").err, "set TMPDIR to one");
}

Test(render, a_kustomization_is_read_as_windows_saves_it)
{
    write_base("app");
    scratch_file(
        "app/kustomization.yaml",
        "\xef\xbb\xbfresources:\r\n- web.yaml\r\nimages:\r\n- name: web\r\n  newTag: latest\r\n");
    assert_text(place_of(report_of("lint", "."), MUTABLE), "app/kustomization.yaml:5");
}

Test(render, the_temporary_files_are_removed)
{
    write_chart("chart");
    write_base("base");
    commit_all();
    assert_text(shell("cd $T && mkdir .tmp && TMPDIR=$T/.tmp rollaudit plan --against-ref HEAD "
                      "base chart >/dev/null && ls .tmp && echo done")
                    .out,
                "done\n");
}
