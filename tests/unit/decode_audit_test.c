#include "support/program.h"
#include "support/records.h"

#include <criterion/criterion.h>

TestSuite(decode_audit, .timeout = 120);

#define WEB                                                                                        \
    "'objectRef':{'resource':'deployments','apiGroup':'apps','namespace':'shop','name':'web'"
#define POD "'objectRef':{'resource':'pods','namespace':'shop','name':'web-1'"
#define EVENT "'objectRef':{'resource':'events','namespace':'shop','name':'web.18f46a9daa635020'}"
#define STORED_WEB                                                                                 \
    "{'kind':'Deployment','metadata':{'name':'web','uid':'u1','resourceVersion':'42',"             \
    "'generation':3},'spec':{'replicas':4},'status':{'readyReplicas':2,'conditions':["             \
    "{'type':'Progressing','status':'False','reason':'ProgressDeadlineExceeded'}]}}"

static moment time_at(const char *text)
{
    return moment_parse(span_of(text));
}

/* `members` come last, so they override the others. */
static enum uptake feed_record(struct feed *feed, const char *verb, const char *members)
{
    return feed_json(feed,
                     "{'auditID':'a1','stage':'ResponseComplete','verb':'%s','requestURI':'/',"
                     "'user':{'username':'ann'},'responseStatus':{'code':200},"
                     "'requestReceivedTimestamp':'2024-05-01T10:00:00.1Z',"
                     "'stageTimestamp':'2024-05-01T10:00:00.2Z',%s}",
                     verb, members);
}

static struct evidence evidence_of(const char *verb, const char *members)
{
    struct feed feed = feed_begin();
    cr_assert_eq(feed_record(&feed, verb, members), UPTAKE_TAKEN, "%s", feed.damage);
    return feed_end(&feed);
}

static const struct observation *only(const char *verb, const char *members)
{
    struct evidence evidence = evidence_of(verb, members);
    cr_assert_eq(evidence.observations.count, 1, "%s", members);
    return evidence.observations.items[0];
}

static bool is_dropped(const char *verb, const char *members)
{
    struct evidence evidence = evidence_of(verb, members);
    return evidence.audit_records == 1 && evidence.observations.count == 0;
}

Test(decode_audit, the_stored_answer_wins)
{
    const struct observation *seen =
        only("update", WEB ",'resourceVersion':'41'},'requestObject':{'spec':{'replicas':9}},"
                           "'responseObject':" STORED_WEB);
    cr_assert(seen->kind == KIND_DEPLOYMENT && seen->verb == VERB_UPDATE);
    cr_assert(seen->body == BODY_STORED && seen->version == 42 && seen->base_version == 41);
    cr_assert_str_eq(seen->uid, "u1");
    cr_assert_str_eq(seen->source.audit_id, "a1");
    cr_assert_eq(seen->at - seen->received, 100 * MILLISECOND);
    cr_assert(seen->facts->known == FACT_ALL && seen->facts->replicas == 4);
    cr_assert_eq(seen->facts->workload->ready, 2);
    cr_assert_eq(seen->facts->workload->terminating, AMOUNT_UNKNOWN);
    cr_assert_eq(seen->facts->workload->progressing->status, TRUTH_NO);
}

Test(decode_audit, with_no_answer_the_request_or_the_reference_serves)
{
    const struct observation *sent = only("update", WEB "},'requestObject':" STORED_WEB);
    cr_assert(sent->body == BODY_SENT && sent->version == 0 && sent->base_version == 42);
    cr_assert_eq(sent->facts->known, FACT_ALL);

    const struct observation *blind = only("update", WEB "},'requestObject':{'spec':{}}");
    cr_assert_eq(blind->facts->known & (FACT_STATUS | FACT_SPEC), FACT_SPEC);

    const struct observation *bare = only("update", WEB ",'uid':'u1','resourceVersion':'7'}");
    cr_assert(bare->body == BODY_NONE && !bare->facts && bare->base_version == 7);
    cr_assert_str_eq(bare->uid, "u1");
}

Test(decode_audit, a_patch_to_a_deployment_is_kept_beside_its_answer)
{
    const struct observation *alone = only("patch", WEB "},'requestObject':[ {'op': 'remove'} ]");
    cr_assert(alone->body == BODY_PATCH && !alone->facts);
    cr_assert_str_eq(alone->details->patch, "[{\"op\":\"remove\"}]");
    const struct observation *answered =
        only("patch", WEB "},'requestObject':{'spec':null},'responseObject':" STORED_WEB);
    cr_assert_eq(answered->body, BODY_STORED);
    cr_assert_str_eq(answered->details->patch, "{\"spec\":null}");
}

Test(decode_audit, a_status_patch_tells_cleared_from_unmentioned)
{
    const struct observation *seen = only(
        "patch", POD ",'subresource':'status'},'requestObject':{'metadata':{'uid':'p1'},'status':{"
                     "'conditions':[{'type':'Ready','status':'True','reason':null},"
                     "{'type':'DisruptionTarget','$patch':'delete'}],'containerStatuses':[{"
                     "'name':'app','restartCount':2,'state':{'waiting':{'reason':'Crash'}},"
                     "'lastState':{'terminated':{'exitCode':137,'startedAt':null}}}]}}");
    const struct pod_status *pod = seen->facts->pod;
    cr_assert(seen->body == BODY_PATCH && !seen->details->patch);
    cr_assert_str_eq(seen->uid, "p1");
    cr_assert_eq(seen->facts->known, FACT_CONTAINERS);
    cr_assert(pod->ready->status == TRUTH_YES && !pod->ready->message && !pod->scheduled);
    cr_assert_str_eq(pod->ready->reason, "");
    cr_assert_eq(pod->disruption->status, TRUTH_NO);
    cr_assert(pod->containers->count == 1 && pod->containers->items[0].restarts == 2);
    cr_assert_str_eq(pod->containers->items[0].waiting_reason, "Crash");
    cr_assert_eq(pod->containers->items[0].last_terminated->exit_code, 137);
    cr_assert_eq(pod->containers->items[0].last_terminated->started, MOMENT_UNKNOWN);
}

Test(decode_audit, partial_answers_give_only_their_facts)
{
    const struct observation *scale =
        only("patch", WEB ",'subresource':'scale'},'responseObject':{'kind':'Scale',"
                          "'metadata':{'name':'web'},'spec':{}}");
    cr_assert(scale->facts->known == FACT_REPLICAS && scale->facts->replicas == 0);

    const struct observation *binding =
        only("create", POD ",'subresource':'binding'},'requestObject':{'target':{'name':'n1'}},"
                           "'responseObject':{'kind':'Status','metadata':{}}");
    cr_assert_eq(binding->facts->known, FACT_NODE);
    cr_assert_str_eq(binding->facts->pod->node, "n1");

    const struct observation *collected = only(
        "patch", POD "},'responseObject':{'kind':'PartialObjectMetadata','metadata':{'name':'a'}}");
    cr_assert_eq(collected->facts->known & (FACT_OWNER | FACT_SPEC | FACT_STATUS), FACT_OWNER);
}

Test(decode_audit, a_generated_name_is_unknown_without_the_answer)
{
    const struct observation *seen = only(
        "create", "'objectRef':{'resource':'pods','namespace':'shop'},'responseStatus':{'code':403,"
                  "'message':'exceeded quota','details':{'name':'web-never'}},"
                  "'requestObject':{'metadata':{'generateName':'web-'}}");
    cr_assert(!seen->name && seen->code == 403);
    cr_assert_str_eq(seen->facts->generate_name, "web-");
    cr_assert_str_eq(seen->details->refusal, "exceeded quota");
}

Test(decode_audit, a_delete_has_its_options_and_the_uid_of_its_status)
{
    const struct observation *seen = only(
        "delete", WEB "},'requestObject':{'propagationPolicy':'Orphan','gracePeriodSeconds':0},"
                      "'responseObject':{'kind':'Status','metadata':{},'details':{'uid':'u1'}}");
    cr_assert(seen->body == BODY_NONE && seen->details->grace_seconds == 0);
    cr_assert_eq(seen->details->propagation, PROPAGATION_ORPHAN);
    cr_assert_str_eq(seen->uid, "u1");
    seen = only("delete", WEB "},'requestURI':'/x?propagationPolicy=Foreground'");
    cr_assert_eq(seen->details->propagation, PROPAGATION_FOREGROUND);
    cr_assert_eq(seen->details->grace_seconds, AMOUNT_UNKNOWN);
}

Test(decode_audit, dry_runs_are_flagged_and_count_no_object)
{
    struct evidence evidence = evidence_of(
        "create", WEB "},'requestURI':'/x?a=b&dryRun=All','responseObject':" STORED_WEB);
    cr_assert(evidence.observations.items[0]->is_dry_run && evidence.objects.count == 0);
    cr_assert(only("delete", WEB "},'requestObject':{'dryRun':['All']}")->is_dry_run);
    cr_assert(only("delete", WEB "},'requestURI':'/x?dryRun=All'")->is_dry_run);
    cr_assert(only("create", POD ",'subresource':'eviction'},"
                                 "'requestObject':{'deleteOptions':{'dryRun':['All']}}")
                  ->is_dry_run);
    cr_assert_not(
        only("delete", WEB "},'requestURI':'/x?dryRun=All','requestObject':{}")->is_dry_run);
    cr_assert_not(only("patch", WEB "},'requestURI':'/x?fieldManager=dryRun=All'")->is_dry_run);
}

Test(decode_audit, a_deletecollection_has_an_observation_for_each_item)
{
    struct evidence evidence =
        evidence_of("deletecollection",
                    "'objectRef':{'resource':'pods','namespace':'shop'},"
                    "'requestURI':'/x?labelSelector=app+in+%28web%29','responseObject':{"
                    "'items':[{'metadata':{'name':'a','uid':'1'}},{'metadata':{'name':'b'}}]}");
    const struct observation **seen = evidence.observations.items;
    cr_assert_eq(evidence.observations.count, 3);
    cr_assert(seen[0]->verb == VERB_DELETE_COLLECTION && seen[0]->details->is_answer_listed);
    cr_assert_str_eq(seen[0]->details->label_selector, "app in (web)");
    cr_assert(seen[2]->verb == VERB_DELETE && seen[2]->is_from_collection && !seen[2]->uid);
    cr_assert_str_eq(seen[2]->name, "b");
    only("deletecollection", "'objectRef':{'resource':'events','namespace':'shop'},"
                             "'responseObject':{'items':[{'metadata':{'name':'a'}}]}");
}

Test(decode_audit, the_actor_has_every_identity)
{
    const struct actor *actor =
        only("patch", WEB "},'impersonatedUser':{'username':'admin'},'userAgent':'kubectl\\/v1',"
                          "'sourceIPs':['10.0.0.1','10.0.0.2'],'requestURI':'/x?fieldManager=helm'")
            ->actor;
    cr_assert_str_eq(actor->user, "ann");
    cr_assert_str_eq(actor->impersonated, "admin");
    cr_assert_str_eq(actor->agent, "kubectl/v1");
    cr_assert_str_eq(actor->address, "10.0.0.1");
    cr_assert_str_eq(actor->manager, "helm");
}

Test(decode_audit, what_changes_no_rollout_is_only_counted)
{
    cr_assert(is_dropped("get", WEB "},'responseObject':" STORED_WEB));
    cr_assert(is_dropped("patch", WEB "},'stage':'RequestReceived'"));
    cr_assert(is_dropped("create", POD ",'subresource':'exec'}"));
    cr_assert(is_dropped("update", "'objectRef':{'resource':'leases','name':'leader'}"));
    cr_assert(observation_is_other_write(
        only("create", "'objectRef':{'resource':'deployments','apiGroup':'a.io'}")));
    cr_assert(is_dropped("create", "'level':'Metadata'"));
    cr_assert(is_dropped("update", WEB "},'responseStatus':{'code':409},'user':{"
                                       "'username':'system:serviceaccount:kube-system:x'}"));
    only("update", WEB "},'responseStatus':{'code':409},'user':{"
                       "'username':'system:serviceaccount:ci:deployer'}");
}

Test(decode_audit, a_namespace_is_in_no_namespace)
{
    const struct observation *seen =
        only("delete", "'objectRef':{'resource':'namespaces','namespace':'shop','name':'shop'}");
    cr_assert(seen->kind == KIND_NAMESPACE && !seen->namespace);
    cr_assert_str_eq(seen->name, "shop");
}

Test(decode_audit, events_are_kept_whole_patched_or_bare)
{
    const struct event_facts *patched =
        only("patch", EVENT ",'requestObject':{'count':3,'lastTimestamp':'2027-01-01T00:00:00Z'}")
            ->event;
    cr_assert(patched->count == 3 && !patched->reason);
    cr_assert_eq(patched->first, time_at("2026-12-25T06:16:16.628715Z"));
    cr_assert_eq(patched->last, time_at("2027-01-01T00:00:00Z"));
    cr_assert_eq(only("create", EVENT)->body, BODY_NONE);
    only("create", EVENT ",'requestObject':{'involvedObject':{'kind':'Pod'},'reason':'Started'}");
    cr_assert(is_dropped("create", EVENT ",'requestObject':{'involvedObject':{'kind':'Lease'}}"));
}

Test(decode_audit, an_old_record_has_one_time)
{
    struct feed feed = feed_begin();
    feed_json(&feed, "{'auditID':'a','verb':'delete','timestamp':'2017-09-11T19:55:05Z',"
                     "'responseStatus':{'code':200},'objectRef':{'resource':'deployments',"
                     "'apiVersion':'extensions/v1beta1','name':'web'}}");
    const struct observation *seen = feed_end(&feed).observations.items[0];
    cr_assert(seen->kind == KIND_DEPLOYMENT && seen->at == time_at("2017-09-11T19:55:05Z"));
}

Test(decode_audit, damage_is_reported_even_in_what_is_not_read)
{
    struct feed feed = feed_begin();
    cr_assert_eq(feed_record(&feed, "get", "'responseObject':{'a':[{'b':tru}]}"), UPTAKE_DAMAGED);
    assert_contains(feed.damage, "expected a value");
    cr_assert_eq(feed_record(&feed, "get", "'stageTimestamp':'noon'"), UPTAKE_DAMAGED);
    assert_contains(feed.damage, "timestamp");
    cr_assert_eq(feed_json(&feed, "{'auditID':'a','log':'an envelope'}"), UPTAKE_FOREIGN);
    cr_assert_eq(feed_end(&feed).audit_records, 0);
}

Test(decode_audit, a_code_in_quotes_is_read)
{
    cr_assert_eq(only("patch", WEB "},'responseStatus':{'code':'403'}")->code, 403);
}

Test(decode_audit, text_for_a_number_is_damage_unless_the_server_refused_it)
{
#define AS_TEXT WEB "},'requestObject':{'spec':{'replicas':'3'}}"
    struct feed feed = feed_begin();
    cr_assert_eq(feed_record(&feed, "update", AS_TEXT), UPTAKE_DAMAGED);
    assert_contains(feed.damage, "text where a number belongs");
    cr_assert_eq(feed_record(&feed, "update", AS_TEXT ",'responseStatus':{'code':422}"),
                 UPTAKE_TAKEN);
    struct evidence evidence = feed_end(&feed);
    cr_assert_eq(evidence.observations.count, 1);
    cr_assert_eq(evidence.observations.items[0]->code, 422);
}

Test(decode_audit, a_truncated_record_counts_once)
{
    struct feed feed = feed_begin();
    for (int i = 0; i < 2; i++)
        feed_record(&feed, "patch", WEB "},'annotations':{'audit.k8s.io/truncated':'true'}");
    feed_record(&feed, "patch",
                WEB "},'auditID':'b','responseObject':'skipped-too-big-size-object'");
    feed_record(&feed, "patch", WEB "},'auditID':'c'");
    cr_assert_eq(feed_end(&feed).truncated_records, 2);
}

Test(decode_audit, stretches_do_not_depend_on_order_or_threads)
{
    struct capture capture = {0};
    struct feed feed = feed_begin();
    feed.record.capture = &capture;
    for (int i = 0; i < 3000; i++) {
        int step = i * 7 % 3000;
        moment at = DAY + step * LOG_SILENCE + (step >= 1000);
        feed.worker = i % 3 == 0;
        feed_json(&feed,
                  "{'auditID':'%d','verb':'update','objectRef':{'resource':'%s'},"
                  "'stageTimestamp':'%s'}",
                  i / 2, step == 5 ? "leases" : "roles", moment_format(at).text);
    }
    capture.cluster = "named last";
    struct evidence evidence = feed_end(&feed);
    const struct log_stretch *stretches = evidence.stretches.items;
    cr_assert(evidence.audit_records == 1500 && evidence.stretches.count == 2);
    cr_assert(stretches[0].first == DAY && stretches[0].last == DAY + 999 * LOG_SILENCE);
    cr_assert(stretches[0].has_heartbeat && !stretches[1].has_heartbeat);
    cr_assert_str_eq(stretches[1].cluster, "named last");
}
