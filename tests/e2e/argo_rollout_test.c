/* Argo Rollouts through the real binary. The evidence is written after the controller's source. */
#include "support/cluster.h"
#include "support/verdict.h"

#include <criterion/criterion.h>

TestSuite(argo_rollout, .timeout = 120);

#define WEB "Rollout/web"
#define CANARY "'strategy':{'canary':{'steps':[{'setWeight':50},{'pause':{}}]}}"
#define PAUSED(reason)                                                                             \
    ",'pauseConditions':[{'reason':'" reason "','startTime':'2026-03-01T10:01:10Z'}]"

static const char *spec = CANARY;
static bool has_reference;

static const char *rollout(int revision, const char *newest, const char *stable, const char *more)
{
    return OBJECT(
            .kind = "Rollout", .name = "web", .generation = revision,
            .metadata = TEXT("'annotations':{'rollout.argoproj.io/revision':'%d'}", revision),
            .body =
                TEXT("'spec':{'replicas':1,%s,%s},'status':{'observedGeneration':'%d','"
                     "currentPodHash':'%s','stableRS':'%s',"
                     "'replicas':1,'updatedReplicas':1,'readyReplicas':1,'availableReplicas':1%s}",
                     spec,
                     has_reference
                         ? "'workloadRef':{'apiVersion':'apps/v1','kind':'Deployment','name':'web'}"
                         : template_of(TEXT("app:%s", newest)),
                     revision, newest, stable, more));
}

static const char *replica_set(const char *hash, int revision, int replicas, int pods)
{
    return OBJECT(.kind = "ReplicaSet", .name = TEXT("web-%s", hash), .owner = WEB,
                  .created = (revision - 1) * 60,
                  .metadata = TEXT("'annotations':{'rollout.argoproj.io/revision':'%d'}", revision),
                  .body = TEXT("'spec':{'replicas':%d,'template':{'metadata':{'labels':{'rollouts-"
                               "pod-template-hash':'%s'}},"
                               "'spec':{'containers':[{'name':'app','image':'app:%s'}]}}},'status':"
                               "{'replicas':%d}",
                               replicas, hash, hash, pods));
}

static const char *deployment(const char *hash)
{
    return OBJECT(.kind = "Deployment", .name = "web",
                  .body = TEXT("'spec':{'replicas':0,%s}", template_of(TEXT("app:%s", hash))));
}

static void log_revision(int seconds, const char *hash, int revision)
{
    struct pod_sketch pod = {.name = TEXT("web-%s-00000", hash),
                             .owner = TEXT("ReplicaSet/web-%s", hash),
                             .hash = hash,
                             .created = seconds};
    log_write(seconds, BY_ARGO, "create", replica_set(hash, revision, 0, 0));
    log_write(seconds, BY_ARGO, "update", replica_set(hash, revision, 1, 0));
    log_write(seconds, BY_REPLICA_SETS, "create", pod_sketched(pod));
    pod.ready_since = seconds + 4;
    log_write(seconds + 4, BY_KUBELET, "patch/status", pod_sketched(pod));
    log_write(seconds + 4, BY_REPLICA_SETS, "update/status", replica_set(hash, revision, 1, 1));
}

/* Revision 2 comes at 60 s, and pauses at 70 s. */
static void log_until_pause(const char *pause)
{
    if (has_reference)
        log_write(0, "ci", "create", deployment("a"));
    log_write(0, "ci", "create", rollout(1, "a", "", ""));
    log_revision(0, "a", 1);
    log_write(5, BY_ARGO, "patch/status", rollout(1, "a", "a", ",'currentStepIndex':2"));
    log_write(60, "dev", "update",
              has_reference ? deployment("b") : rollout(2, "b", "a", ",'currentStepIndex':0"));
    log_revision(60, "b", 2);
    log_write(65, BY_ARGO, "patch/status", rollout(2, "b", "a", ",'currentStepIndex':0"));
    log_write(70, BY_ARGO, "patch/status",
              rollout(2, "b", "a", TEXT(",'currentStepIndex':1%s", pause)));
}

static const char *path;

static json_t *check(int until)
{
    evidence_lasts_until(until);
    path = evidence_path();
    return shell_json("rollaudit check -o json %s", path);
}

static json_t *timeline(void)
{
    return at(shell_json("rollaudit timeline -o json %s", path), "argoRollouts.0");
}

Test(argo_rollout, a_pause_holds_it_for_any_time_and_its_controller_edits_nothing)
{
    log_until_pause(PAUSED("CanaryPauseStep"));
    json_t *report = check(900);
    assert_verdict(report, "note rollout-held");
    assert_contains(text_at(finding_of(report, "rollout-held"), "message"),
                    "revision 2 waiting at step 2 of 2");
    json_t *web = timeline();
    assert_text(text_at(web, "rollouts.1.outcome"), "in-progress");
    assert_text(text_at(web, "rollouts.1.actor"), "dev");
    cr_assert_eq(json_array_size(at(web, "rollouts.1.changes")), 1, "the hash label is no change");
    assert_conforms("timeline", TEXT("rollaudit timeline -o json %s", path));
}

Test(argo_rollout, a_promotion_completes_it)
{
    log_until_pause(PAUSED("CanaryPauseStep"));
    log_write(100, "oncall", "patch/status", rollout(2, "b", "a", ",'currentStepIndex':1"));
    log_write(101, BY_ARGO, "patch/status", rollout(2, "b", "b", ",'currentStepIndex':2"));
    assert_verdict(check(105), "");
    assert_text(text_at(timeline(), "rollouts.1.endedAt"), "2026-03-01T10:01:41Z");
    const char *story = shell("rollaudit timeline -v %s", path).out;
    assert_contains(story, "revision 2 is at step 1 of 2");
    assert_contains(story, "setWeight 50");
    assert_contains(story, "revision 2 is resumed by oncall");
    assert_contains(story, "revision 2 is promoted to stable");
}

Test(argo_rollout, an_abort_names_the_user)
{
    log_until_pause(PAUSED("CanaryPauseStep"));
    log_write(100, "oncall", "patch/status",
              rollout(2, "b", "a", ",'abort':true" PAUSED("CanaryPauseStep")));
    json_t *report = check(105);
    assert_verdict(report, "warning rollout-aborted");
    assert_field(report, "rollout-aborted", "actor", "oncall");
    assert_text(text_at(timeline(), "rollouts.1.outcome"), "aborted");
}

Test(argo_rollout, an_abort_names_the_analysis_and_a_retry_takes_it_up_again)
{
    log_until_pause("");
    log_write(100, BY_ARGO, "patch/status",
              rollout(2, "b", "a",
                      ",'abort':true,'canary':{'currentStepAnalysisRunStatus':{'name':'web-b-2-1','"
                      "status':'Failed','message':'too many errors'}}"));
    log_write(120, "oncall", "patch/status", rollout(2, "b", "a", ",'currentStepIndex':0"));
    json_t *abort = finding_of(check(125), "rollout-aborted");
    assert_text(text_at(abort, "detail"), "AnalysisRun web-b-2-1 failed: too many errors");
    assert_contains(text_at(abort, "message"), "then retried");
    cr_assert(json_is_null(at(abort, "actor")));
    assert_text(text_at(timeline(), "rollouts.1.outcome"), "in-progress");
}

Test(argo_rollout, blue_green_has_no_ceiling_and_waits_for_promotion)
{
    spec = "'strategy':{'blueGreen':{'activeService':'web'}}";
    log_until_pause(PAUSED("BlueGreenPause"));
    assert_verdict(check(100), "note rollout-held");
    json_t *web = timeline(), *samples = at(web, "samples");
    assert_text(text_at(web, "hold.reason"), "promotion");
    cr_assert(json_is_null(at(json_array_get(samples, json_array_size(samples) - 1), "ceiling")));
}

Test(argo_rollout, a_preview_that_is_ready_does_not_vouch_for_the_active_pods)
{
    spec = "'strategy':{'blueGreen':{'activeService':'web'}}";
    log_until_pause(PAUSED("BlueGreenPause"));
    cr_expect_not(is_unknown(check(100), "outage"));

    log_until_pause(PAUSED("BlueGreenPause"));
    log_write(
        80, BY_KUBELET, "patch/status",
        POD(.name = "web-a-00000", .owner = "ReplicaSet/web-a", .hash = "a", .unready_since = 80));
    json_t *report = check(100);
    cr_expect(is_unknown(report, "outage"));
    assert_text(text_at(report, "verdict.state"), "inconclusive");
}

Test(argo_rollout, what_its_controller_adds_to_a_template_is_no_change)
{
    dump_object(rollout(2, "b", "a", ""));
    dump_object(replica_set("a", 1, 1, 1));
    dump_object(
        OBJECT(.kind = "ReplicaSet", .name = "web-b", .owner = WEB, .created = 60,
               .metadata = "'annotations':{'rollout.argoproj.io/revision':'2','rollout.argoproj.io/"
                           "ephemeral-metadata':'{\\'labels\\':{\\'role\\':\\'canary\\'}}'}",
               .body = "'spec':{'replicas':1,'template':{'metadata':{'labels':{'role':'canary',"
                       "'rollouts-pod-template-hash':'b'}},'spec':{'affinity':{'podAntiAffinity':{"
                       "'requiredDuringSchedulingIgnoredDuringExecution':[{'labelSelector':{"
                       "'matchExpressions':[{'key':'rollouts-pod-template-hash','operator':'In',"
                       "'values':['a']}]}}]}},'containers':[{'name':'app','image':'app:b'}]}}}"));
    check(100);
    json_t *changes = at(timeline(), "rollouts.1.changes");
    cr_assert_eq(json_array_size(changes), 1);
    assert_text(text_at(changes, "0.after"), "app:b");
}

Test(argo_rollout, a_log_without_responses_leaves_an_abort_undecided)
{
    log_until_pause("");
    cr_expect_not(is_unknown(check(100), "rollout-aborted"));
    json_t *report = shell_json("sed '/\"subresource\":\"status\"/{/\"rollouts\"/s/responseObject/"
                                "requestObject/}' %s/* | rollaudit check -o json -",
                                path);
    cr_expect(is_unknown(report, "rollout-aborted"));
}

Test(argo_rollout, a_person_who_scales_its_replica_set_is_no_controller)
{
    log_until_pause("");
    log_write(80, "oncall", "update", replica_set("b", 2, 3, 1));
    assert_verdict(check(85),
                   "error surge-exceeded (replicaset-edited), warning replicaset-edited");
}

Test(argo_rollout, with_a_workload_ref_the_author_wrote_to_the_deployment)
{
    has_reference = true;
    log_until_pause(PAUSED("CanaryPauseStep"));
    json_t *report = check(100);
    assert_verdict(report, "note rollout-held");
    assert_text(text_at(timeline(), "rollouts.1.actor"), "dev");
    assert_text(text_at(timeline(), "rollouts.1.changes.0.after"), "app:b");
}

Test(argo_rollout, its_events_date_the_resizes_that_a_dump_lacks)
{
    dump_object(rollout(1, "a", "a", ""));
    dump_object(replica_set("a", 1, 1, 1));
    dump_object(OBJECT(
            .kind = "Event", .name = "web.1", .created = 30,
            .body =
                "'involvedObject':{'apiVersion':'argoproj.io/"
                "v1alpha1','kind':'Rollout','name':'web','uid':'Rollout-web'},"
                "'type':'Normal','reason':'ScalingReplicaSet','message':'Scaled down ReplicaSet "
                "web-a (revision 1) from 4 to 1',"
                "'firstTimestamp':'2026-03-01T10:00:30Z','lastTimestamp':'2026-03-01T10:00:30Z'"));
    check(60);
    json_t *scales = at(timeline(), "replicaSets.0.scales");
    json_t *last = json_array_get(scales, json_array_size(scales) - 1);
    assert_text(text_at(last, "at"), "2026-03-01T10:00:30Z");
    cr_assert_eq(json_integer_value(at(last, "replicas")), 1);
}

Test(argo_rollout, an_early_release_wrote_a_hash_for_the_generation)
{
    dump_object(OBJECT(.kind = "Rollout", .name = "web", .generation = 4,
                       .body = TEXT("'spec':{'replicas':3,%s,%s},'status':{'observedGeneration':'"
                                    "7c9f8d6b5','replicas':3,'readyReplicas':3}",
                                    CANARY, template_of("app:a"))));
    json_t *state = shell_json("rollaudit state -o json %s", evidence_path());
    cr_assert_eq(json_integer_value(at(state, "argoRollouts.0.counts.ready")), 3);
    cr_assert_eq(json_array_size(at(state, "inputs.problems")), 0);
}
