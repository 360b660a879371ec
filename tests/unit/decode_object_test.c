#include "doc/json.h"
#include "support/program.h"
#include "support/records.h"

#include <criterion/criterion.h>

TestSuite(decode_object, .timeout = 120);

#define STORED "'metadata':{'name':'web','uid':'u1'}"

static const struct observation *stored(const char *json)
{
    struct feed feed = feed_begin();
    cr_assert_eq(feed_json(&feed, "%s", json), UPTAKE_TAKEN, "%s", json);
    struct evidence evidence = feed_end(&feed);
    cr_assert_eq(evidence.observations.count, 1, "%s", json);
    return evidence.observations.items[0];
}

static const char *json_of(const struct node *tree)
{
    struct buffer text = {0};
    node_to_json(&text, tree);
    return buffer_finish(&text, test_arena());
}

Test(decode_object, yaml_and_json_share_their_facts)
{
    struct feed feed = feed_begin();
    feed_json(&feed, "{'kind':'Deployment', " STORED ",\n'spec': { 'replicas' : 2 }}");
    feed_yaml(&feed, "kind: Deployment\nmetadata: {name: web, uid: u1}\nspec:\n  replicas: 2\n");
    struct evidence evidence = feed_end(&feed);
    const struct observation **seen = evidence.observations.items;
    cr_assert(seen[0]->verb == VERB_SEEN && !observation_is_logged(seen[0]));
    cr_assert_eq(seen[0]->facts, seen[1]->facts);
    cr_assert_str_eq(seen[0]->facts->spec, "{\"replicas\":2}");
    cr_assert_eq(node_get(seen[0]->details->tree, "spec")->line, 2);
    cr_assert_eq(node_at(seen[1]->details->tree, "spec.replicas")->line, 4);
    cr_assert(evidence.objects.count == 1 && evidence.objects.items[0].count == 1);
}

Test(decode_object, what_no_cluster_stored_is_a_manifest)
{
    struct feed feed = feed_begin();
    feed_yaml(&feed, "{apiVersion: apps/v1, kind: Deployment, spec: oops}");
    feed_yaml(&feed,
              "apiVersion: a.io/v1\nkind: Deployment\nmetadata:\n  name: 404\n"
              "  creationTimestamp: null\n  annotations:\n    config.kubernetes.io/origin: |\n"
              "      repo: elsewhere\n      path: base/web.yaml\n");
    struct evidence evidence = feed_end(&feed);
    const struct object *manifests = evidence.manifests.items;
    cr_assert(evidence.manifests.count == 2 && evidence.observations.count == 0);
    cr_assert(manifests[0].kind == KIND_DEPLOYMENT && !manifests[0].name);
    cr_assert_str_eq(node_string(node_get(manifests[0].root, "spec")), "oops");
    cr_assert_eq(manifests[1].kind, KIND_CUSTOM);
    cr_assert_str_eq(manifests[1].name, "404");
    cr_assert_str_eq(manifests[1].template_file, "base/web.yaml");
}

Test(decode_object, what_is_no_object_is_foreign)
{
    static const char *const texts[] = {
        "[1]",
        "'text'",
        "{'name':'package','kind':'library'}",
        "{'apiVersion':'v2','name':'chart'}",
        "{'apiVersion':'v1','kind':'Config','clusters':[]}",
        "{'apiVersion':'v1','kind':'Status','metadata':{}}",
        "{'apiVersion':'v1','kind':'List','metadata':{'resourceVersion':''},'items':[]}",
        "{'apiVersion':'v1','kind':'PodList','metadata':{'resourceVersion':'7'},'items':null}",
        "{'apiVersion':'kustomize.config.k8s.io/v1beta1','kind':'Kustomization','metadata':{}}",
        ("{'type':'ADDED','object':{'kind':'Pod'," STORED "}}"),
    };
    struct feed feed = feed_begin();
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_expect_eq(feed_json(&feed, "%s", texts[i]), UPTAKE_FOREIGN, "%s", texts[i]);
    cr_assert_eq(feed_json(&feed, "{'apiVersion':'a.io/v1','kind':'AllowList'," STORED "}"),
                 UPTAKE_TAKEN);
    cr_assert_eq(feed_json(&feed, "{'apiVersion':'apps/v1','metadata':{'name':'a'},'spec':{}}"),
                 UPTAKE_DAMAGED);
    assert_contains(feed.damage, "no kind");
    feed_end(&feed);
}

Test(decode_object, numbers_in_quotes_are_read_outside_the_spec)
{
    const struct facts *facts = stored("{'kind':'Deployment','metadata':{'name':'a','uid':'1',"
                                       "'generation':'4'},'status':{'readyReplicas':'3'}}")
                                    ->facts;
    cr_assert(facts->generation == 4 && facts->workload->ready == 3);
}

Test(decode_object, other_text_for_a_number_is_damage_in_a_dump_and_left_to_the_rules_in_a_manifest)
{
    static const char *const texts[] = {
        ("{'kind':'Deployment','metadata':{'name':'a','uid':'1','generation':'1'},"
         "'spec':{'replicas':'3'}}"),
        "{'kind':'Deployment'," STORED ",'status':{'readyReplicas':'three'}}",
        ("{'kind':'Pod','metadata':{'name':'a','uid':'1','ownerReferences':[{'controller':true}]},"
         "'spec':{'terminationGracePeriodSeconds':'long'}}"),
    };
    struct feed feed = feed_begin();
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        cr_assert_eq(feed_json(&feed, "%s", texts[i]), UPTAKE_DAMAGED, "%s", texts[i]);
        assert_contains(feed.damage, "text where a number belongs");
    }
    cr_assert_eq(feed_json(&feed, "{'kind':'Deployment','metadata':{},'spec':{'replicas':'3'}}"),
                 UPTAKE_TAKEN);
    cr_assert_eq(feed_end(&feed).observations.count, 0);
}

Test(decode_object, a_saved_manifest_may_have_text_for_its_replicas)
{
    static const char *const texts[] = {
        "{'kind':'Deployment'," STORED ",'spec':{'replicas':'3'}}",
        "{'kind':'Deployment'," STORED ",'spec':{'replicas':'${REPLICAS}'}}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const struct observation *observation = stored(texts[i]);
        cr_assert_not(observation->facts->known & FACT_REPLICAS);
        cr_assert_not_null(node_string(node_at(observation->details->tree, "spec.replicas")));
    }
}

Test(decode_object, a_grace_period_in_quotes_is_read)
{
    const struct observation *pod = stored(
        "{'kind':'Pod','metadata':{'name':'a','uid':'1','ownerReferences':[{'controller':true}]},"
        "'spec':{'terminationGracePeriodSeconds':'45'}}");
    cr_assert_str_eq(pod->facts->spec, "{\"terminationGracePeriodSeconds\":45}");
}

static enum kind kind_in(const char *file, const char *hint, const char *json)
{
    struct feed feed = feed_begin();
    feed.record.source.file = file;
    feed.record.kind_hint = hint;
    feed_json(&feed, "%s", json);
    struct evidence evidence = feed_end(&feed);
    return evidence.observations.count ? evidence.observations.items[0]->kind : KIND_COUNT;
}

Test(decode_object, a_missing_kind_comes_from_hint_link_shape_or_path)
{
    const char *linked = "{'metadata':{'name':'a','uid':'1','selfLink':"
                         "'/apis/extensions/v1beta1/namespaces/x/replicasets/a'}}";
    cr_assert_eq(kind_in("pods.json", "Node", linked), KIND_NODE);
    cr_assert_eq(kind_in("pods.json", NULL, linked), KIND_REPLICA_SET);
    cr_assert_eq(kind_in("x", NULL,
                         "{'metadata':{'name':'a','uid':'1','selfLink':"
                         "'/api/v1/namespaces/a'}}"),
                 KIND_NAMESPACE);
    cr_assert_eq(kind_in("nodes.json", NULL, "{" STORED ",'spec':{'containers':[]}}"), KIND_POD);
    cr_assert_eq(kind_in("x", NULL,
                         "{" STORED ",'spec':{'template':{},'selector':{'matchLabels':{}}"
                         ",'strategy':{'type':'Recreate'}}}"),
                 KIND_DEPLOYMENT);
    cr_assert_eq(kind_in("a.tgz!ns/core_v1_secrets.json", NULL, "{" STORED "}"), KIND_SECRET);
    cr_assert_eq(kind_in("ns/Namespaces.json", NULL, "{" STORED "}"), KIND_NAMESPACE);
    cr_assert_eq(kind_in("limitranges/shop.json", NULL, "{" STORED "}"), KIND_LIMIT_RANGE);
    cr_assert_eq(kind_in("metrics_v1_pods.json", NULL, "{" STORED ",'containers':[]}"), KIND_COUNT);
    cr_assert_eq(kind_in("pods/shop/roles.json", NULL, "{" STORED "}"), KIND_COUNT);
}

Test(decode_object, a_secrets_data_is_never_kept)
{
    const char *rest = "'annotations':{'helm.sh/hook':'pre-install','kubectl.kubernetes.io/"
                       "last-applied-configuration"
                       "':'hunter2','kapp.k14s.io/original':'{hunter2}'}},"
                       "'data':{'a':'hunter2'},'data':{},'stringData':{'b':'hunter2'}}";
    struct feed feed = feed_begin();
    feed_json(&feed, "{'kind':'Secret','metadata':{'name':'a','uid':'1',%s", rest);
    feed_json(&feed, "{'kind':'ConfigMap','metadata':{'name':'a',%s", rest);
    struct evidence evidence = feed_end(&feed);
    const struct observation *seen = evidence.observations.items[0];
    cr_assert_null(seen->facts->annotations);
    assert_lacks(json_of(seen->details->tree), "hunter2");
    assert_lacks(json_of(evidence.manifests.items[0].root), "hunter2");
    assert_contains(json_of(evidence.manifests.items[0].root), "pre-install");
}

Test(decode_object, managed_fields_stay_only_where_an_apply_needs_them)
{
#define MANAGED "'metadata':{'name':'a','uid':'1','managedFields':[{}]}}"
    cr_assert(
        node_at(stored("{'kind':'Service'," MANAGED)->details->tree, "metadata.managedFields"));
    assert_lacks(json_of(stored("{'kind':'Node'," MANAGED)->details->tree), "managedFields");
}

Test(decode_object, sibling_pods_share_one_spec_and_have_no_tree)
{
    struct feed feed = feed_begin();
    for (int i = 0; i < 2; i++)
        feed_json(&feed,
                  "{'kind':'Pod','metadata':{'name':'p%d','uid':'%d','ownerReferences':["
                  "{'uid':'other'},{'kind':'ReplicaSet','uid':'rs','controller':true}]},'spec':{"
                  "'nodeName':'n%d','containers':[{'env':[%d],'name':'app','ports': [ ]}],"
                  "'terminationGracePeriodSeconds':30},'status':{'phase':'Running'}}",
                  i, i, i, i);
    const struct observation **seen = feed_end(&feed).observations.items;
    cr_assert(seen[0]->facts->spec == seen[1]->facts->spec && !seen[0]->details->tree);
    cr_assert_str_eq(seen[0]->facts->spec, "{\"containers\":[{\"name\":\"app\",\"ports\":[]}],"
                                           "\"terminationGracePeriodSeconds\":30}");
    cr_assert_str_eq(seen[0]->facts->owner->uid, "rs");
    cr_assert_str_eq(seen[1]->facts->pod->node, "n1");
    cr_assert_eq(seen[1]->facts->pod->phase, PHASE_RUNNING);
}

Test(decode_object, both_event_apis_give_the_same_facts)
{
#define HEAD "{'kind':'Event','metadata':{'name':'p.18f46a9daa635020','uid':'e'},'type':'Warning',"
#define ABOUT "{'kind':'Pod','name':'p','uid':'1','fieldPath':'spec.containers{app}'}"
    static const char *const texts[] = {
        HEAD "'involvedObject':" ABOUT ",'message':'m','source':{'component':'kubelet'},'count':4,"
             "'firstTimestamp':'2026-12-25T06:16:16Z','lastTimestamp':'2026-12-25T06:17:00Z'}",
        HEAD "'regarding':" ABOUT ",'note':'m','reportingController':'kubelet','eventTime':"
             "'2026-12-25T06:16:16.628715Z','deprecatedLastTimestamp':null,"
             "'series':{'count':4,'lastObservedTime':'2026-12-25T06:17:00.000000Z'}}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const struct event_facts *event = stored(texts[i])->event;
        cr_assert(event->about_kind == KIND_POD && event->is_warning && event->count == 4);
        cr_assert_str_eq(event->container, "app");
        cr_assert_str_eq(event->message, "m");
        cr_assert_str_eq(moment_format(event->first).text, "2026-12-25T06:16:16.628715Z");
        cr_assert_str_eq(moment_format(event->last).text, "2026-12-25T06:17:00Z");
    }
    const struct event_facts *renamed =
        stored(HEAD "'firstTimestamp':'2020-01-01T00:00:00Z'}")->event;
    cr_assert_str_eq(moment_format(renamed->first).text, "2020-01-01T00:00:00Z");
}

Test(decode_object, a_deadline_does_not_date_a_dump)
{
    const struct observation *seen =
        stored("{'kind':'Pod','metadata':{'name':'a','creationTimestamp':'2024-05-01T10:00:00Z',"
               "'deletionTimestamp':'2024-05-01T10:05:30Z','deletionGracePeriodSeconds':30},"
               "'status':{'notAfter':'2030-01-01T00:00:00Z'}}");
    cr_assert_str_eq(moment_format(observation_newest(seen)).text, "2024-05-01T10:05:00Z");
    seen = stored("{'kind':'Pod'," STORED ",'status':{'containerStatuses':[{'lastState':{"
                  "'terminated':{'finishedAt':'2024-05-01T11:00:00Z'}}}]}}");
    cr_assert_str_eq(moment_format(observation_newest(seen)).text, "2024-05-01T11:00:00Z");
}

Test(decode_object, an_object_counts_by_uid_or_else_by_name)
{
    struct feed feed = feed_begin();
    feed_json(&feed, "{'kind':'Pod','metadata':{'name':'a'}}");
    feed_json(&feed, "{'kind':'Pod','metadata':{'name':'a','uid':'1'}}");
    feed_json(&feed, "{'kind':'Pod','metadata':{'name':'a','uid':'2'}}");
    feed.worker = 1;
    feed_json(&feed, "{'kind':'Pod','metadata':{'name':'a','uid':'2'}}");
    feed_json(&feed, "{'kind':'Pod','metadata':{'name':'b'}}");
    cr_assert_eq(feed_end(&feed).objects.items[0].count, 3);
}

Test(decode_object, a_watch_deletion_and_a_late_cluster_name_reach_the_observation)
{
    struct capture capture = {0};
    struct feed feed = feed_begin();
    feed_json(&feed, "{'kind':'Pod'," STORED "}");
    feed.record.capture = &capture;
    feed.record.watch = WATCH_DELETED;
    feed_json(&feed, "{'kind':'Pod'," STORED "}");
    capture.cluster = "prod";
    const struct observation **seen = feed_end(&feed).observations.items;
    cr_assert(!seen[0]->cluster && seen[1]->verb == VERB_DELETE);
    cr_assert_str_eq(seen[1]->cluster, "prod");
}
