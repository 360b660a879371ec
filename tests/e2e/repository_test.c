/* Folders of plain manifests: environments, what git ignores, and earlier revisions. */
#include "support/repository.h"
#include "support/workloads.h"

#include <criterion/criterion.h>

TestSuite(repository, .timeout = 120);
TestSuite(render_revisions, .init = require_renderers, .timeout = 120);

#define LONELY "service-selects-nothing"
#define MUTABLE "image-tag-mutable"

static const char *application(const char *name, const char *image)
{
    return joined(deployment_yaml(name, image), service_yaml(name));
}

Test(repository, folders_that_define_one_object_are_judged_apart)
{
    scratch_file("envs/test/web/all.yaml", application("web", "web:1"));
    scratch_file("envs/prod/web/service.yaml", service_yaml("web"));
    scratch_file("envs/prod/api.yaml", deployment_yaml("api", "api:1"));
    assert_text(subjects_of(report_of("lint", "."), LONELY), "envs/prod default/web");
    assert_text(subjects_of(report_of("lint", "envs/*/*"), LONELY), "envs/prod default/web");
}

Test(repository, files_that_define_one_object_are_judged_apart)
{
    scratch_file("dev.yaml", application("web", "web:latest"));
    scratch_file("prod.yaml", application("web", "web:1"));
    commit_all();
    scratch_file("dev.yaml", application("web", "web:1"));
    scratch_file("prod.yaml", application("web", "web:latest"));
    assert_text(subjects_of(report_of("lint", "--against-ref HEAD --only-new ."), MUTABLE),
                "prod.yaml default/web");
    scratch_file("prod.yaml", joined(deployment_yaml("api", "api:1"), service_yaml("web")));
    assert_text(subjects_of(report_of("lint", "."), LONELY), "prod.yaml default/web");
}

Test(repository, files_that_repeat_only_a_service_account_are_one_whole)
{
    const char *account = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: shop}\n---\n";
    scratch_file("a.yaml", joined(account, deployment_yaml("web", "web:latest")));
    scratch_file("b.yaml", joined(account, service_yaml("web")));
    assert_text(subjects_of(report_of("lint", "."), MUTABLE), "- default/web");
}

Test(repository, environments_with_no_object_in_common_serve_each_other)
{
    scratch_file("web-dev.yaml", deployment_yaml("web", "web:1"));
    scratch_file("web-prod.yaml", deployment_yaml("web", "web:1"));
    scratch_file("service-dev.yaml", service_yaml("web"));
    scratch_file("service-prod.yaml", service_yaml("web"));
    json_t *report = report_of("lint", ".");
    assert_text(subjects_of(report, LONELY), "");
    cr_expect_eq(json_array_size(at(report, "unknowns")), 0);

    shell("sed -i 's/app: web/app: wbe/' $T/web-prod.yaml");
    assert_contains(text_at(report_of("lint", "."), "unknowns.0.needs"),
                    "only some definitions of Deployment default/web");
}

static json_t *lint_families(int count)
{
    for (int i = 0; i < count; i++) {
        const char *name = arena_format(test_arena(), "app%d", i);
        scratch_file(joined(name, "-dev.yaml"), service_yaml(name));
        scratch_file(joined(name, "-prod.yaml"), service_yaml(name));
    }
    return report_of("lint", "--deployment web .");
}

Test(repository, past_the_limit_on_shared_objects_the_rules_that_need_them_are_unknown)
{
    scratch_file("web-dev.yaml", WORKLOAD(.spec = "replicas: 3"));
    scratch_file("web-prod.yaml", WORKLOAD(.spec = "replicas: 3"));
    json_t *report = lint_families(2);
    cr_expect(finding_of(report, "pdb-missing"));
    cr_expect_eq(json_array_size(at(report, "unknowns")), 0);

    report = lint_families(120);
    cr_expect_not(finding_of(report, "pdb-missing"));
    cr_expect(is_unknown(report, "pdb-missing") && is_unknown(report, "hpa-replicas-conflict"));
    assert_contains(text_at(report, "unknowns.0.needs"), "the limit of 50,000");
}

Test(render_revisions, a_budget_in_a_scope_that_may_be_applied_too_is_not_called_missing)
{
    scratch_file("app/kustomization.yaml", "resources: [web.yaml]\n");
    scratch_file("app/web.yaml", WORKLOAD(.spec = "replicas: 3"));
    cr_expect(finding_of(report_of("lint", "."), "pdb-missing"));
    scratch_file("budget.yaml", "apiVersion: policy/v1\nkind: PodDisruptionBudget\n"
                                "metadata: {name: all}\n"
                                "spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}\n");
    json_t *report = report_of("lint", ".");
    cr_expect_not(finding_of(report, "pdb-missing"));
    cr_expect(is_unknown(report, "pdb-selects-nothing"));
}

Test(render_revisions, pods_in_a_scope_that_may_be_applied_too_are_not_called_missing)
{
    write_base("app");
    scratch_file("edge/kustomization.yaml", "resources: [all.yaml]\n");
    const char *own = joined(joined(deployment_yaml("proxy", "proxy:1"), service_yaml("web")),
                             "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\n"
                             "metadata: {name: web}\nspec: {maxReplicas: 3, scaleTargetRef: "
                             "{apiVersion: apps/v1, kind: Deployment, name: web}}\n");
    scratch_file("edge/all.yaml", own);
    json_t *report = report_of("lint", ".");
    assert_text(subjects_of(report, LONELY), "");
    assert_text(subjects_of(report, "hpa-target-missing"), "");
    assert_contains(text_at(report, "unknowns.1.needs"), "Deployment default/web of app");

    scratch_file("app/web.yaml", joined(deployment_yaml("web", "web:1"),
                                        joined("---\n", deployment_yaml("proxy", "proxy:1"))));
    assert_text(subjects_of(report_of("lint", "."), LONELY), "edge default/web");
}

Test(repository, a_renamed_path_is_compared_with_what_it_was)
{
    scratch_file("deploy/web.yaml", deployment_yaml("web", "web:latest"));
    scratch_file("deploy/api.yaml", deployment_yaml("api", "api:1"));
    scratch_file("db.yaml", deployment_yaml("db", "db:1"));
    commit_all();
    shell("cd $T && mv deploy k8s");
    scratch_file("k8s/api.yaml", deployment_yaml("api", "api:2"));
    scratch_file("k8s/new.yaml", deployment_yaml("new", "new:1"));
    json_t *report = report_of("plan", "--against-ref HEAD --only-new k8s");
    assert_text(plans_in(report),
                "- roll Deployment api, - create Deployment new, - none Deployment web");
    assert_text(subjects_of(report, MUTABLE), "");

    shell("cd $T && mv k8s deploy && mv db.yaml store.yaml");
    assert_text(plans_in(report_of("plan", "--against-ref HEAD store.yaml")),
                "- none Deployment db");
    scratch_file("store.yaml", deployment_yaml("db", "db:2"));
    assert_text(plans_in(report_of("plan", "--against-ref HEAD store.yaml")),
                "- unknown Deployment db");
}

Test(render_revisions, a_renamed_kustomization_is_compared_with_what_it_was)
{
    write_base("apps/web");
    commit_all();
    shell("cd $T && mv apps services");
    assert_text(plans_in(report_of("plan", "--against-ref HEAD services/web")),
                "services/web none Deployment web");
}

Test(repository, a_baseline_from_before_the_scopes_hides_as_much_as_it_did)
{
    scratch_file("a/web.yaml", deployment_yaml("web", "web:latest"));
    cr_assert_eq(shell("cd $T && rollaudit lint --write-baseline .known .").status, 0);
    scratch_file("b/web.yaml", deployment_yaml("web", "web:latest"));
    assert_text(subjects_of(report_of("lint", "--baseline .known ."), MUTABLE), "b default/web");
}

Test(repository, folders_with_nothing_in_common_but_a_namespace_are_one_whole)
{
    const char *namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: default}\n---\n";
    scratch_file("a/all.yaml", joined(namespace, deployment_yaml("web", "web:1")));
    scratch_file("b/all.yaml",
                 joined(joined(namespace, deployment_yaml("api", "api:1")), service_yaml("web")));
    json_t *report = report_of("plan", ".");
    assert_text(subjects_of(report, LONELY), "");
    assert_text(plans_in(report), "- unknown Deployment api, - unknown Deployment web");
}

Test(repository, what_lies_beside_environments_serves_each_and_is_judged_once)
{
    scratch_file("common/all.yaml",
                 joined(deployment_yaml("db", "db:latest"), service_yaml("web")));
    scratch_file("test/all.yaml", joined(deployment_yaml("web", "web:1"), service_yaml("db")));
    scratch_file("prod/all.yaml", joined(deployment_yaml("web", "web:1"), service_yaml("db")));
    json_t *report = report_of("lint", ".");
    assert_text(subjects_of(report, LONELY), "");
    assert_text(subjects_of(report, MUTABLE), "- default/db");
    cr_expect_eq(json_integer_value(at(report, "checked")), 6);
}

Test(repository, a_release_with_no_workload_beside_it_is_no_pass)
{
    scratch_file(
        "release.yaml",
        joined("apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: db}\n",
               service_yaml("db")));
    static const char *const commands[] = {"lint", "plan", "check"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        struct result result = shell("cd $T && rollaudit %s --fail-on never .", commands[i]);
        cr_expect_eq(result.status, 2);
        assert_contains(result.err, "no workload was judged, although the input declares some. "
                                    "HelmRelease default/db (release.yaml:1:1)");
    }
    scratch_file("web.yaml", deployment_yaml("web", "web:1"));
    struct result result = shell("cd $T && rollaudit lint .");
    cr_expect_eq(result.status, 0);
    assert_contains(result.out, "1 HelmRelease not examined");
}

Test(repository, a_folder_with_only_jsonnet_is_refused_by_its_file)
{
    scratch_file("app/main.jsonnet", "{}");
    struct result result = shell("cd $T && rollaudit lint app");
    cr_expect_eq(result.status, 2);
    assert_contains(result.err, "app/main.jsonnet: not a manifest until it is rendered");
}

Test(repository, values_among_named_files_are_skipped_and_counted)
{
    scratch_file("web.yaml", deployment_yaml("web", "web:1"));
    scratch_file("values.yaml", "kind: DaemonSet\nimage: {tag: latest}\n");
    scratch_file("notes.yaml", "image: {tag: latest}\n");
    json_t *report = shell_json("cd $T && rollaudit lint -o json web.yaml values.yaml");
    cr_expect_eq(json_integer_value(at(report, "inputs.skipped")), 1);
    cr_expect_eq(shell("cd $T && rollaudit lint web.yaml notes.yaml").status, 2);
    cr_expect_eq(shell("cd $T && rollaudit lint values.yaml").status, 2);
}

Test(repository, what_git_ignores_is_left_out_unless_it_is_named)
{
    scratch_file(".gitignore", "out/\ngenerated/*\n*.bak.yaml\n");
    scratch_file("app/web.yaml", deployment_yaml("web", "web:1"));
    commit_all();
    scratch_file("app/web.bak.yaml", deployment_yaml("bak", "web:latest"));
    scratch_file("app/new.yaml", deployment_yaml("new", "web:latest"));
    scratch_file("out/deep/web.yaml", deployment_yaml("out", "web:latest"));
    scratch_file("generated/web.yaml", deployment_yaml("made", "web:latest"));
    static const char *const cases[][2] = {
        {".", "- default/new"},
        {"./app/", "- default/new"},
        {"out/deep", "- default/out"},
        {". out", "- default/new, - default/out"},
        {"app generated", "- default/made, - default/new"},
        {"app app/web.bak.yaml", "- default/bak, - default/new"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_text(subjects_of(report_of("lint", cases[i][0]), MUTABLE), cases[i][1]);
}

Test(repository, a_revision_is_compared_and_the_working_tree_left_alone)
{
    scratch_file("app/web.yaml", deployment_yaml("web", "web:latest"));
    scratch_file("app/gone.yaml", deployment_yaml("gone", "gone:1"));
    scratch_file("app/mended.yaml", joined(deployment_yaml("mended", "m:1"), " : ["));
    scratch_file(".gitattributes", "*.yaml filter=trap export-ignore\n");
    commit_all();
    scratch_file("app/web.yaml", deployment_yaml("web", "other:1"));
    scratch_file("app/mended.yaml", deployment_yaml("mended", "m:1"));
    scratch_file("new/api.yaml", deployment_yaml("api", "api:latest"));
    const char *state = "cd $T && cksum .git/index && ls . .git && git status --short";
    shell("cd $T && rm app/gone.yaml && git config filter.trap.smudge ': >$T/ran; cat' && git "
          "status");
    const char *before = shell("%s", state).out;

    json_t *report = shell_json("cd $T/app && GIT_INDEX_FILE=$T/.git/index rollaudit plan -o json "
                                "--against-ref HEAD . ../new");
    assert_text(plans_in(report), "- create Deployment api, - unknown Deployment mended, "
                                  "- roll Deployment web, - remove Deployment gone");
    assert_text(text_at(report, "plans.3.source.file"), "HEAD:app/gone.yaml");
    assert_text(shell("%s", state).out, before);
}

Test(repository, what_a_checkout_lacks_is_not_called_created)
{
    scratch_file("module/web.yaml", deployment_yaml("web", "web:1"));
    scratch_file("large.yaml", "version https://git-lfs.github.com/spec/v1\nsize 400\n");
    shell("cd $T/module && git init -q && git add . && git -c user.name=a -c user.email=a@b commit "
          "-qm a");
    commit_all();
    scratch_file("large.yaml", deployment_yaml("large", "large:1"));
    assert_text(plans_in(report_of("plan", "--against-ref HEAD .")),
                "- unknown Deployment large, - unknown Deployment web");
}

Test(repository, a_revision_that_cannot_be_had_is_refused)
{
    scratch_file("web.yaml", deployment_yaml("web", "web:1"));
    scratch_file(".gitignore", "out.yaml\n");
    commit_all();
    scratch_file("out.yaml", deployment_yaml("web", "web:1"));
    static const char *const cases[][2] = {
        {"origin/main .", "git knows no revision \"origin/main\""},
        {"-x .", "git knows no revision \"-x\""},
        {"HEAD out.yaml", "out.yaml is not kept in git"},
        {"HEAD - <web.yaml", "what is piped in is not kept in git"},
        {"HEAD --against web.yaml .", "not both"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct result result = shell("cd $T && rollaudit plan --against-ref %s", cases[i][0]);
        cr_expect_eq(result.status, 2);
        assert_contains(result.err, cases[i][1]);
    }
}

Test(repository, a_new_environment_is_created_and_not_compared_with_its_neighbour)
{
    scratch_file("test/web.yaml", deployment_yaml("web", "web:latest"));
    commit_all();
    scratch_file("prod/web.yaml", deployment_yaml("web", "web:latest"));
    json_t *report = report_of("plan", "--against-ref HEAD --only-new .");
    assert_text(plans_in(report), "prod create Deployment web, test none Deployment web");
    assert_text(subjects_of(report, MUTABLE), "prod default/web");
}

Test(render_revisions, a_change_to_a_base_reaches_each_overlay)
{
    write_base("base");
    scratch_file("prod/kustomization.yaml",
                 "resources: [../base]\nimages: [{name: web, newTag: '5'}]\n");
    scratch_file("test/kustomization.yaml", "resources: [../base]\n");
    commit_all();
    cr_assert_eq(
        shell("cd $T && mkdir .old && cp -r base prod test .old/ && echo .old >.gitignore").status,
        0);
    scratch_file("base/web.yaml", deployment_yaml("web", "web:latest"));
    static const char *const ways[] = {"--against-ref HEAD --only-new .",
                                       "--against .old --only-new ."};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        json_t *report = report_of("plan", ways[i]);
        assert_text(plans_in(report), "prod none Deployment web, test roll Deployment web");
        assert_text(text_at(report, "plans.1.changes.0.source.file"), "base/web.yaml");
        cr_expect_eq(json_array_size(at(report, "findings")), 1);
    }
}

Test(render_revisions, moving_files_into_a_kustomization_removes_only_what_it_leaves_out)
{
    scratch_file("web.yaml", deployment_yaml("web", "web:1"));
    scratch_file("api.yaml", deployment_yaml("api", "api:1"));
    commit_all();
    shell("rm $T/*.yaml");
    write_base("app");
    assert_text(plans_in(report_of("plan", "--against-ref HEAD .")),
                "app none Deployment web, app remove Deployment api");
}

Test(render_revisions, what_is_no_longer_included_is_removed_although_its_files_stay)
{
    write_base("web");
    scratch_file("db/kustomization.yaml", "resources: [db.yaml]\n");
    scratch_file("db/db.yaml", deployment_yaml("db", "db"));
    scratch_file("prod/kustomization.yaml",
                 "resources: [../web, ../db]\nimages: [{name: db, newTag: '1'}]\n");
    scratch_file("cache/cache.yaml", deployment_yaml("cache", "cache:1"));
    scratch_file("argo/cache.yaml",
                 "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: cache}\n"
                 "spec: {source: {path: cache}, destination: {namespace: shop}}\n");
    commit_all();
    shell("cd $T && rm -r argo && echo 'resources: [../web]' >prod/kustomization.yaml");
    json_t *report = report_of("plan", "--against-ref HEAD --only-new .");
    assert_text(
        plans_in(report),
        "prod none Deployment web, prod remove Deployment db, argo:cache remove Deployment cache");
    assert_text(unexamined_in(report), "File cache/cache.yaml, File db/kustomization.yaml");
    cr_expect_eq(json_array_size(at(report, "findings")), 0);

    commit_all();
    shell("cd $T && mv prod production");
    assert_contains(plans_in(report_of("plan", "--against-ref HEAD .")),
                    "production none Deployment web");
    shell("cd $T && rm -r production");
    assert_contains(plans_in(report_of("plan", "--against-ref HEAD .")),
                    "prod remove Deployment web");
}

Test(render_revisions, a_render_that_fails_on_one_side_creates_and_removes_nothing)
{
    write_base("app");
    scratch_file("app/kustomization.yaml", "resources: [absent.yaml]\n");
    commit_all();
    write_base("app");
    cr_expect_eq(shell("cd $T && rollaudit plan --against-ref HEAD .").status, 0);
    assert_text(plans_in(report_of("plan", "--against-ref HEAD .")), "app unknown Deployment web");
    commit_all();
    scratch_file("app/kustomization.yaml", "resources: [absent.yaml]\n");
    assert_text(plans_in(report_of("plan", "--against-ref HEAD .")), "");
}

Test(render_revisions, a_chart_has_its_old_values_and_the_dependencies_that_git_ignores)
{
    write_chart("web");
    cr_assert_eq(shell("cd $T && helm package web -d shop/charts && rm -r web").status, 0);
    scratch_file("shop/Chart.yaml",
                 "apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies:\n"
                 "- {name: web, version: 1.0.0, repository: 'https://charts.invalid'}\n");
    scratch_file(".gitignore", "*.tgz\n");
    scratch_file("prod.yaml", "web: {replicas: 3}\n");
    commit_all();
    scratch_file("prod.yaml", "web: {replicas: 4}\n");
    assert_text(plans_in(report_of("plan", "--against-ref HEAD --values prod.yaml shop")),
                "shop scale Deployment shop");
}

Test(render_revisions, what_a_chart_makes_up_is_no_change)
{
    write_chart("chart");
    scratch_file(
        "chart/templates/more.yaml",
        "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata:\n"
        "  password: {{ randAlphaNum 20 | b64enc }}\n---\n"
        "apiVersion: apps/v1\nkind: DaemonSet\nmetadata: {name: agent}\nspec:\n"
        "  selector: {matchLabels: {a: b}}\n  template:\n    metadata:\n      labels: {a: b}\n"
        "      annotations:\n        roll: {{ randAlphaNum 20 | quote }}\n"
        "    spec: {containers: [{name: a, image: 'a:1'}]}\n");
    commit_all();
    json_t *report = report_of("plan", "--against-ref HEAD .");
    assert_text(plans_in(report), "chart none Deployment web, chart unknown DaemonSet agent");
    cr_expect_eq(json_array_size(at(report, "otherChanges")), 0);
}

Test(repository, a_quoted_line_has_no_comment)
{
    scratch_file("web.yaml", deployment_yaml("web", "web:latest # the login is swordfish"));
    const char *text = shell("cd $T && rollaudit lint .").out;
    assert_contains(text, "15 | image: web:latest\n");
    assert_lacks(text, "swordfish");
}

Test(repository, a_review_names_its_configuration)
{
    scratch_file(".rollaudit.yaml", "version: 1\n");
    assert_contains(
        shell("cd $T && rollaudit report -o markdown \"$ROOT\"/fixtures/recordings/bad-image").out,
        ".rollaudit.yaml");
}
