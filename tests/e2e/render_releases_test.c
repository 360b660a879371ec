/* Flux's and Argo CD's objects, with the real kustomize and helm. */
#include "support/repository.h"
#include "support/workloads.h"

#include <criterion/criterion.h>

TestSuite(render_releases, .init = require_renderers, .timeout = 120);

#define MUTABLE "image-tag-mutable"

#define FLUX(name, spec)                                                                           \
    "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n"                       \
    "metadata: {name: " name ", namespace: flux-system}\n"                                         \
    "spec: {sourceRef: {kind: GitRepository, name: flux-system}, " spec "}\n"

#define HELM_RELEASE(spec)                                                                         \
    "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n"                              \
    "metadata: {name: web, namespace: shop}\n"                                                     \
    "spec: {chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: own}}}, " spec   \
    "}\n"

#define APPLICATION(name, source)                                                                  \
    "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\n"                                   \
    "metadata: {name: " name ", namespace: argocd}\n"                                              \
    "spec: {destination: {namespace: shop}, " source "}\n"

#define OURS "repoURL: 'https://git.example/shop/deploy.git'"

Test(render_releases, a_flux_kustomization_edits_and_replaces_the_folder_that_it_points_at)
{
    write_base("apps");
    scratch_file(
        "clusters/prod/apps.yaml",
        FLUX("apps", "path: ./apps, targetNamespace: shop, images: [{name: web, newTag: latest}]"));
    scratch_file("clusters/test/apps.yaml",
                 FLUX("apps", "path: ./apps, patches: [{target: {kind: Deployment}, patch: "
                              "'- {op: replace, path: /spec/replicas, value: 7}'}]"));
    json_t *report = report_of("plan", ".");
    assert_text(plans_in(report), "clusters/prod:apps unknown Deployment web, "
                                  "clusters/test:apps unknown Deployment web");
    cr_expect_eq(json_integer_value(at(report, "plans.1.desired")), 7);
    assert_text(subjects_of(report, MUTABLE), "clusters/prod:apps shop/web");
    assert_text(place_of(report, MUTABLE), "clusters/prod/apps.yaml:2");
    assert_text(unexamined_in(report), "");
    assert_text(subjects_of(report_of("lint", "clusters/prod"), MUTABLE),
                "clusters/prod:apps shop/web");
}

Test(render_releases, a_cluster_that_manages_itself_is_judged_once)
{
    scratch_file("cluster/flux-system/kustomization.yaml", "resources: [sync.yaml, flux.yaml]\n");
    scratch_file("cluster/flux-system/sync.yaml", FLUX("flux-system", "path: ./cluster"));
    scratch_file("cluster/flux-system/flux.yaml", deployment_yaml("flux", "flux:1"));
    scratch_file("cluster/apps.yaml", FLUX("apps", "path: ./apps"));
    scratch_file("apps/deep/web.yaml", deployment_yaml("web", "web:1"));
    json_t *report = report_of("plan", ".");
    assert_text(plans_in(report), "cluster/flux-system:flux-system unknown Deployment flux, "
                                  "cluster:apps unknown Deployment web");
    assert_text(text_at(report, "plans.1.source.file"), "apps/deep/web.yaml");
    assert_text(unexamined_in(report), "");
}

Test(render_releases, flux_puts_in_the_variables_that_are_known)
{
    scratch_file("apps/a.yaml", deployment_yaml("a", "a:${TAG}"));
    scratch_file("apps/b.yaml", deployment_yaml("b", "b:${OTHER:=latest}"));
    scratch_file(
        "cluster/apps.yaml",
        FLUX("apps", "path: ./apps, postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"));
    assert_text(subjects_of(report_of("lint", "."), MUTABLE), "");
    scratch_file("cluster/vars.yaml",
                 "apiVersion: v1\nkind: ConfigMap\n"
                 "metadata: {name: vars, namespace: flux-system}\ndata: {TAG: latest}\n");
    assert_text(subjects_of(report_of("lint", "."), MUTABLE),
                "cluster:apps default/a, cluster:apps default/b");
}

Test(render_releases, a_generated_artifact_leads_back_to_its_folder)
{
    write_base("apps/prod");
    scratch_file(
        "cluster/apps.yaml",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\n"
        "spec: {sourceRef: {kind: ExternalArtifact, name: made}, path: ./env}\n---\n"
        "apiVersion: source.extensions.fluxcd.io/v1beta1\nkind: ArtifactGenerator\n"
        "metadata: {name: all}\nspec:\n  sources: [{alias: r, kind: GitRepository, name: own}]\n"
        "  artifacts: [{name: made, copy: [{from: '@r/apps/prod/**', to: '@artifact/env/'}]}]\n");
    assert_text(plans_in(report_of("plan", ".")), "cluster:apps unknown Deployment web");
}

Test(render_releases, a_helm_release_s_chart_is_judged_with_what_stands_beside_it)
{
    write_chart("chart");
    scratch_file("app/kustomization.yaml",
                 "namespace: shop\nresources: [release.yaml]\ngeneratorOptions: "
                 "{disableNameSuffixHash: true}\n"
                 "secretGenerator: [{name: more, files: [values.yaml]}]\n");
    scratch_file("app/values.yaml", "replicas: 4\nimage: {tag: latest}\n");
    scratch_file(
        "app/release.yaml",
        joined(HELM_RELEASE("values: {replicas: 5}, valuesFrom: [{kind: Secret, name: more}]"),
               joined(service_yaml("web"), service_yaml("typo"))));
    json_t *report = report_of("plan", ".");
    assert_text(plans_in(report), "app unknown Deployment web");
    cr_expect_eq(json_integer_value(at(report, "plans.0.desired")), 5);
    assert_text(place_of(report, MUTABLE), "chart/templates/web.yaml:16");
    assert_text(subjects_of(report, "service-selects-nothing"), "app shop/typo");
}

Test(render_releases, a_helm_release_is_rendered_with_all_its_values_or_not_at_all)
{
    write_chart("chart");
    scratch_file("release.yaml", HELM_RELEASE("valuesFrom: [{kind: Secret, name: sealed}]"));
    assert_text(unexamined_in(report_of("lint", ".")), "HelmRelease shop/web");
    scratch_file(
        "release.yaml",
        HELM_RELEASE("valuesFrom: [{kind: Secret, name: sealed, optional: true}], "
                     "targetNamespace: prod, "
                     "postRenderers: [{kustomize: {images: [{name: web, newTag: latest}]}}]"));
    assert_text(subjects_of(report_of("lint", "."), MUTABLE), "- prod/prod-web");
}

Test(render_releases, an_application_renders_a_chart_a_kustomization_or_a_folder)
{
    write_chart("chart");
    scratch_file("chart/values-prod.yaml", "image: {tag: latest}\nreplicas: 3\n");
    write_base("base");
    scratch_file("base/kustomization.yaml",
                 "resources: [web.yaml]\nimages: [{name: web, newName: 'r.example:5000/web'}]\n");
    scratch_file("plain/a.yaml", deployment_yaml("a", "a:latest"));
    scratch_file("plain/deep/b.yaml", deployment_yaml("b", "b:1"));
    scratch_file(
        "argo/helm.yaml",
        APPLICATION("h", "source: {" OURS ", path: chart, helm: {valueFiles: [values-prod.yaml], "
                         "parameters: [{name: replicas, value: '6'}, {name: x, value: 'a,b'}]}}"));
    scratch_file("argo/kustomize.yaml",
                 APPLICATION("k", "source: {" OURS ", path: base, kustomize: {namePrefix: k-, "
                                  "images: ['web=r.example:5000/web:latest']}}"));
    scratch_file("argo/plain.yaml", APPLICATION("p", "source: {" OURS ", path: plain}"));
    json_t *report = report_of("plan", ".");
    assert_text(subjects_of(report, MUTABLE), "argo:h shop/h, argo:k shop/k-web, argo:p shop/a");
    assert_text(plans_in(report), "- unknown Deployment b, argo:h unknown Deployment h, "
                                  "argo:k unknown Deployment k-web, argo:p unknown Deployment a");
    cr_expect_eq(json_integer_value(at(report, "plans.1.desired")), 6);
}

Test(render_releases, an_application_of_another_repository_is_not_taken_for_ours)
{
    write_base("base");
    scratch_file("argo.yaml",
                 APPLICATION("own", "source: {" OURS ", path: base}") APPLICATION(
                     "other", "source: {repoURL: 'https://git.example/x/other', path: base}")
                     APPLICATION("out", "source: {" OURS ", path: ../../etc}"));
    commit_all();
    cr_assert_eq(shell("git -C $T remote add origin git@git.example:fork/deploy").status, 0);
    json_t *report = report_of("plan", ".");
    assert_text(plans_in(report), ".:own unknown Deployment web");
    assert_text(unexamined_in(report), "Application argocd/other, Application argocd/out");
}

Test(render_releases, with_no_remote_a_source_that_only_its_path_vouches_for_is_named)
{
    write_base("base");
    scratch_file("argo.yaml",
                 APPLICATION("a", "source: {repoURL: 'me:pw@git.example:other', path: base}")
                     APPLICATION("b", "source: {repoURL: 'git@git.example:other', path: base}"));
    json_t *report = report_of("plan", ".");
    assert_text(plans_in(report), ".:a unknown Deployment web, .:b unknown Deployment web");
    assert_text(unexamined_in(report), "Source argo.yaml");
    assert_contains(text_at(report, "inputs.notExamined.0.message"), "that git.example:other is");

    scratch_file("flux.yaml",
                 "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\n"
                 "metadata: {name: flux-system}\nspec: {url: 'ssh://git.example/own'}\n");
    report = report_of("plan", ".");
    assert_text(plans_in(report), "base unknown Deployment web");
    assert_text(unexamined_in(report), "Application argocd/a, Application argocd/b");
    shell("sed -i s/own/other/ $T/flux.yaml");
    assert_text(unexamined_in(report_of("plan", ".")), "");
}

Test(render_releases, a_remote_source_leaves_the_local_one_s_services_undecided)
{
    scratch_file("extra/service.yaml",
                 joined(deployment_yaml("job", "job:1"), service_yaml("cache")));
    scratch_file("argo.yaml",
                 APPLICATION("both", "sources: [{" OURS ", path: extra}, "
                                     "{repoURL: 'https://charts.invalid', chart: cache}]"));
    json_t *report = report_of("lint", ".");
    assert_text(unexamined_in(report), "Application argocd/both, Source argo.yaml");
    cr_expect_not(finding_of(report, "service-selects-nothing"));
    cr_expect(is_unknown(report, "service-selects-nothing"));
}

Test(render_releases, a_change_that_loses_a_release_s_path_or_values_fails)
{
    write_base("base");
    write_chart("chart");
    scratch_file("chart/prod.yaml", "replicas: 3\n");
    scratch_file("other.yaml", deployment_yaml("other", "other:1"));
    scratch_file(
        "releases.yaml",
        FLUX("apps", "path: ./base") FLUX("never", "path: ./on-another-branch")
            APPLICATION("web", "source: {" OURS ", path: chart, helm: {valueFiles: [prod.yaml]}}"));
    commit_all();
    const char *gate = "rollaudit plan --against-ref HEAD --only-new .";
    cr_expect_eq(shell("cd $T && %s", gate).status, 0);

    struct result result = shell("cd $T && mv base moved && rm chart/prod.yaml && %s", gate);
    cr_expect_eq(result.status, 2);
    assert_contains(result.err, "its path ./base is not in this repository");
    assert_contains(result.err, "its values file chart/prod.yaml is not in this repository");
    assert_lacks(result.err, "on-another-branch");
}

Test(render_releases, a_release_s_prefix_is_never_added_to_the_folder_s_own)
{
    write_base("base");
    scratch_file("base/kustomization.yaml", "resources: [web.yaml]\nnamePrefix: a-\n");
    scratch_file("flux.yaml", FLUX("apps", "path: ./base, namePrefix: a-, nameSuffix: -z"));
    assert_text(plans_in(report_of("plan", ".")), ".:apps unknown Deployment a-web-z");

    scratch_file("flux.yaml", FLUX("apps", "path: ./base, namePrefix: b-"));
    json_t *report = report_of("plan", ".");
    assert_text(plans_in(report), "base unknown Deployment a-web");
    assert_text(unexamined_in(report), "Kustomization flux-system/apps");
}

Test(render_releases, the_url_of_a_values_file_is_not_shown)
{
    write_chart("chart");
    scratch_file("argo.yaml",
                 APPLICATION("web", "source: {" OURS ", path: chart, helm: "
                                    "{valueFiles: ['https://files.invalid/swordfish/a.yaml']}}"));
    const char *text = shell("cd $T && rollaudit lint . 2>&1").out;
    assert_contains(text, "one of its values files is a URL");
    assert_lacks(text, "swordfish");
}

Test(render_releases, a_release_that_moves_to_another_revision_may_restart_its_pods)
{
    write_base("base");
    scratch_file("argo.yaml",
                 APPLICATION("prod", "source: {" OURS ", path: base, targetRevision: v1}")
                     APPLICATION("test", "source: {" OURS ", path: base, targetRevision: main}"));
    scratch_file("flux.yaml", "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\n"
                              "metadata: {name: flux-system, namespace: flux-system}\n"
                              "spec: {url: 'ssh://git.example/deploy', ref: {tag: v1}}\n" FLUX(
                                  "apps", "path: ./base"));
    commit_all();
    json_t *pinned = report_of("plan", "--against-ref HEAD .");
    assert_text(unexamined_in(pinned), "Source argo.yaml");
    assert_contains(text_at(pinned, "inputs.notExamined.0.message"), "that revision v1 is");
    shell("cd $T && for f in argo.yaml flux.yaml; do sed 's/v1}/v2}/' $f >new && mv new $f; done");
    json_t *report = report_of("plan", "--against-ref HEAD .");
    assert_text(plans_in(report), ".:apps unknown Deployment web, .:prod unknown Deployment web, "
                                  ".:test none Deployment web");
    assert_text(unexamined_in(report),
                "Application argocd/prod, Kustomization flux-system/apps, Source argo.yaml");
}
