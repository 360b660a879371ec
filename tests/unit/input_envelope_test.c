#include "support/intake.h"

#include <criterion/criterion.h>

TestSuite(input_envelope, .timeout = 120);

#define ONE audited_read("1")
#define TWO audited_read("2")
#define EVENT "{\"metadata\":{\"name\":\"e\",\"uid\":\"u\"},\"involvedObject\":{\"kind\":\"Pod\"}}"
#define AZURE_ID "\"/SUBSCRIPTIONS/S/RESOURCEGROUPS/G/PROVIDERS/M.C/MANAGEDCLUSTERS/SHOP\""

Test(input_envelope, a_record_is_found_under_any_keys)
{
    assert_clean(intake_of("{\"labels\":{},\"line\":%s}\n{\"line\":%s}\n", as_json_string(ONE),
                           as_json_string(TWO)),
                 "1 2");
    assert_clean(
        intake_of("{\"data\":{\"result\":[{\"values\":[[\"1\",%s]]}]}}", as_json_string(ONE)), "1");
    assert_clean(
        intake_of("{\"hits\":{\"hits\":[{\"_source\":%s},{\"_source\":{\"k\":{\"audit\":%s}}}]}}",
                  ONE, TWO),
        "1 2");
    assert_clean(
        intake_of("{\"results\":[[{\"field\":\"@message\",\"value\":%s}]]}", as_json_string(ONE)),
        "1");
    assert_clean(intake_of("%s\n%s\n", as_json_string(ONE), as_json_string(TWO)), "1 2");
    assert_clean(intake_of("{\"verb\":\"ADDED\",\"event\":" EVENT "}"), "e");

    const char *shipped = arena_format(test_arena(), "{\"log\":%s}", as_json_string(ONE));
    assert_clean(intake_of("{\"message\":%s}", as_json_string(shipped)), "1");
}

Test(input_envelope, other_objects_nested_in_a_file_are_left_alone)
{
    assert_contains(intake_of("{\"extraObjects\":[%s]}", pod_as_json("a")).refusal,
                    "no Kubernetes");
}

Test(input_envelope, records_and_envelopes_may_alternate)
{
    struct intake intake =
        intake_of("{\"m\":%s}\n%s\n{\"m\":\"plain text\"}\n" EVENT "\n", as_json_string(ONE), TWO);
    assert_clean(intake, "1 2 e");
    cr_assert_eq(intake.inputs.other_records, 1);
}

Test(input_envelope, the_webhook_posts_lists)
{
    const char *list = "{\"kind\":\"EventList\",\"apiVersion\":\"audit.k8s.io/v1\",\"items\":[";
    cr_assert_str_eq(intake_of("%s%s]}\n%s%s]}\n", list, ONE, list, TWO).lines, "1@1 2@2");
}

Test(input_envelope, a_cut_cloudwatch_entry_is_a_problem_on_its_line)
{
    struct intake intake =
        intake_of("{\n \"events\": [\n  {\n   \"message\": %s\n  },\n"
                  "  {\n   \"message\": %.120s\"\n  }\n ]\n}\n",
                  as_json_string(ONE),
                  as_json_string(audited_read("0123456789abcdef0123456789abcdef0123456789")));
    cr_assert_str_eq(intake.lines, "1@4");
    cr_assert_not(intake.records.items[0].in_place);
    assert_contains(intake.problems, "<stdin>:7: damaged JSON");
}

Test(input_envelope, a_subscription_names_its_cluster)
{
    scratch_file("message", arena_format(test_arena(),
                                         "{\"logGroup\":\"/aws/eks/shop/cluster\","
                                         "\"logEvents\":[{\"message\":%s}]}",
                                         as_json_string(ONE)));
    struct intake intake = intake_after("gzip -c message message >firehose; "
                                        "printf '{\"awslogs\":{\"data\":\"%s\"}}' \"$(gzip -c "
                                        "message | base64 | tr -d '\\n')\" >lambda",
                                        "firehose lambda");
    assert_clean(intake, "1 1 1");
    for (size_t i = 0; i < intake.records.count; i++)
        cr_assert_str_eq(intake.records.items[i].cluster, "shop");
    assert_contains(intake_of("{\"awslogs\":{\"data\":\"H4sI\"}}").refusal, "awslogs.data");
    intake = intake_after("printf '{\"awslogs\":{\"data\":\"%s\"}}' \"$(gzip -c lambda | base64 | "
                          "tr -d '\\n')\" >twice",
                          "twice");
    assert_contains(intake.refusal, "twice:1: awslogs.data holds further awslogs.data");
}

static struct record gke_record(const char *method, const char *name, const char *rest)
{
    struct intake intake = intake_of(
        "[{\"insertId\":\"i\",\"operation\":{\"id\":\"1\"},\"timestamp\":\"2026-01-02T03:04:05Z\","
        "\"resource\":{\"labels\":{\"cluster_name\":\"shop\",\"location\":\"l\",\"project_id\":"
        "\"p\"}},"
        "\"protoPayload\":{\"serviceName\":\"k8s.io\",\"methodName\":\"io.k8s.%s\","
        "\"authenticationInfo\":{\"principalEmail\":\"me\"},\"resourceName\":\"%s\"%s}]",
        method, name, rest);
    assert_clean(intake, "1");
    return intake.records.items[0];
}

Test(input_envelope, gke_entries_become_audit_records)
{
    struct record record =
        gke_record("apps.v1.deployments.scale.patch", "apps/v1/namespaces/n/deployments/web/scale",
                   ",\"status\":{},\"request\":{\"a\":1,\"@type\":\"k8s.io/Patch\", \"b\":2}},"
                   "\"labels\":{\"command.gke.io/dryRun\":\"All\"}");
    cr_assert_str_eq(record.cluster, "p/l/shop");
    cr_assert_str_eq(record_field(&record, "verb"), "patch");
    cr_assert_str_eq(record_field(&record, "level"), "Request");
    cr_assert_str_eq(record_field(&record, "user.username"), "me");
    cr_assert_str_eq(record_field(&record, "requestURI"),
                     "/apis/apps/v1/namespaces/n/deployments/web/scale?dryRun=All");
    cr_assert_str_eq(record_field(&record, "objectRef"),
                     "{\"resource\":\"deployments\",\"namespace\":\"n\",\"name\":\"web\","
                     "\"apiGroup\":\"apps\",\"apiVersion\":\"v1\",\"subresource\":\"scale\"}");
    cr_assert_str_eq(record_field(&record, "requestObject"), "{\"a\":1,\"b\":2}");
    cr_assert_str_eq(record_field(&record, "responseStatus.code"), "200");
}

Test(input_envelope, gke_targets_and_refusals)
{
    struct record record =
        gke_record("core.v1.namespaces.finalize.update", "core/v1/namespaces/n/finalize",
                   ",\"status\":{\"code\":10}}");
    cr_assert_str_eq(record_field(&record, "requestURI"), "/api/v1/namespaces/n/finalize");
    cr_assert_str_eq(record_field(&record, "objectRef.resource"), "namespaces");
    cr_assert_str_eq(record_field(&record, "objectRef.subresource"), "finalize");
    cr_assert_str_eq(record_field(&record, "responseStatus.code"), "409");

    record = gke_record("core.v1.pods.create", "core/v1/namespaces/n/pods",
                        ",\"status\":{\"code\":3},\"response\":{\"kind\":\"Status\",\"code\":422,"
                        "\"message\":\"no\"}}");
    cr_assert_str_eq(record_field(&record, "responseStatus"), "{\"message\":\"no\",\"code\":422}");

    record = gke_record("get", "readyz", "}");
    cr_assert_str_eq(record_field(&record, "objectRef"), "(none)");
}

Test(input_envelope, gke_as_yaml_with_events_and_other_services)
{
    struct intake intake =
        intake_of("insertId: '1'\nprotoPayload:\n  serviceName: k8s.io\n  methodName: io.k8s.get\n"
                  "timestamp: '2026-01-02T03:04:05Z'\n---\n"
                  "insertId: '2'\nprotoPayload:\n  serviceName: compute.googleapis.com\n---\n"
                  "jsonPayload: " EVENT "\nresource: {labels: {cluster_name: shop}}\n");
    assert_clean(intake, "1 e");
    cr_assert_eq(intake.inputs.other_records, 1);
    cr_assert_str_eq(intake.records.items[1].cluster, "shop");
}

Test(input_envelope, azure_entries_name_their_cluster)
{
    struct intake intake =
        intake_of("{\"records\":[{\"properties\":{\"log\":%s},\"resourceId\":" AZURE_ID "},"
                  "{\"properties\":{\"log\":%s}}]}",
                  as_json_string(ONE), TWO);
    assert_clean(intake, "1 2");
    cr_assert_str_eq(intake.records.items[0].cluster, "s/g/shop");
    cr_assert_null(intake.records.items[1].cluster);
}

Test(input_envelope, azure_rows_become_audit_records)
{
    struct intake intake = intake_of(
        "{\"tables\":[{\"columns\":[{\"name\":\"AuditId\"},{\"name\":\"Verb\"},{\"name\":\"User\"},"
        "{\"name\":\"RequestObject\"},{\"name\":\"StageReceivedTime\"},{\"name\":\"_ResourceId\"}],"
        "\"rows\":[[\"1\",\"get\",%s,\"skipped-too-big-size-object\",\"2026-01-02T03:04:05."
        "1234567Z\"," AZURE_ID "]]}]}",
        as_json_string("{\"username\":\"me\"}"));
    assert_clean(intake, "1");
    const struct record *record = &intake.records.items[0];
    cr_assert_str_eq(record->cluster, "s/g/shop");
    cr_assert_str_eq(record_field(record, "user.username"), "me");
    cr_assert_str_eq(record_field(record, "requestObject"), "(none)");
    assert_contains(record_field(record, "annotations"), "audit.k8s.io/truncated");
}

Test(input_envelope, a_prefix_may_stand_before_each_record)
{
    assert_clean(intake_of("master-0 %s\n2026-01-02T03:04:05Z %s\n", ONE, TWO), "1 2");
    assert_clean(intake_of("[pod/api] %s\n[pod/api] serving\n[pod/api] %s\n", ONE, TWO), "1 2");
    assert_clean(intake_of("EVENTS\t1\t%s\t17\n", ONE), "1");
    assert_clean(intake_of("I0102 03:04:05.1 1 sink.go:4] {\"event\":" EVENT "}\n"), "e");
    assert_contains(intake_of("node %s\nnode %.30s\n", ONE, TWO).problems,
                    ":2: a line holds only part");
}

Test(input_envelope, a_csv_export_has_records_in_its_cells)
{
    scratch_file("record", ONE);
    assert_clean(intake_after("{ echo @timestamp,@message; printf 'noon,\"%s\"\\r\\n' "
                              "\"$(sed 's/\"/\"\"/g' record)\"; } >logs.csv",
                              "logs.csv"),
                 "1");
}

Test(input_envelope, container_runtimes_pieces_are_joined)
{
    const char *whole = ONE;
    for (int split = 1; whole[split]; split++) {
        const char *first = arena_text(test_arena(), whole, (size_t)split);
        struct intake cri =
            intake_of("2026-01-02T03:04:05Z stdout P %s\n2026-01-02T03:04:05Z stderr F noise\n"
                      "2026-01-02T03:04:05Z stdout F %s\n2026-01-02T03:04:05Z stdout F %s\n",
                      first, whole + split, TWO);
        assert_clean(cri, "1 2");
        cr_assert_str_eq(cri.lines, "1@1 2@4");

        const char *last = arena_format(test_arena(), "%s\n", whole + split);
        assert_clean(
            intake_of("{\"log\":%s,\"stream\":\"stdout\"}\n{\"log\":%s,\"stream\":\"stdout\"}\n",
                      as_json_string(first), as_json_string(last)),
            "1");
    }
    assert_clean(
        intake_of("{\"log\":%s,\"stream\":\"stdout\"}\n{\"log\":%s,\"stream\":\"stdout\"}\n",
                  as_json_string(ONE), as_json_string(TWO)),
        "1 2");
    assert_contains(intake_of("1 stdout F %s\n1 stdout P %.90s\n", ONE, TWO).problems,
                    ":2: damaged");
}

Test(input_envelope, wrapping_is_limited)
{
    const char *wrapped = ONE;
    for (int i = 0; i < 7; i++)
        wrapped = arena_format(test_arena(), "{\"log\":%s}", as_json_string(wrapped));
    assert_clean(intake_of("%s", wrapped), "1");
    assert_contains(intake_of("{\"log\":%s}", as_json_string(wrapped)).refusal, "limit of 7");
}
