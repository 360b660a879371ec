#include "base/text.h"
#include "support/program.h"

#include <criterion/criterion.h>

#define POD_RECORDS "select(.objectRef.resource == \"pods\" or .objectRef.resource == \"events\")"

/* `jobs` has the pods and Events of a recording, as those of Jobs; `service` has its Service. */
static void make_logs(void)
{
    struct result result =
        shell("cd \"$T\" && gzip -dc \"$ROOT\"/fixtures/recordings/no-probe-outage/audit.jsonl.gz "
              ">log && "
              "jq -c '" POD_RECORDS
              "' log | grep -v -E '\"involvedObject\":.\"kind\":\"(Repl|Depl)' >owned && "
              "sed 's/\"kind\":\"ReplicaSet\"/\"kind\":\"Job\"/g' owned >jobs && "
              "sed 's/\"kind\":\"ReplicaSet\"/\"kind\":\"Other\"/g' owned >others && "
              "jq -c 'select(.objectRef.resource == \"services\")' log >service");
    cr_assert_eq(result.status, 0, "%s", result.err);
}

TestSuite(job_pods, .init = make_logs, .timeout = 120);

static const char *extracted(const char *paths, const char *query)
{
    return shell(
               "cd \"$T\" && rollaudit extract --output-file - %s | zstd -d | jq -c '%s' | sort -u",
               paths, query)
        .out;
}

static const char *asked(const char *command, const char *query)
{
    return shell("cd \"$T\" && rollaudit %s | jq -c '%s'", command, query).out;
}

#define KEPT ".record.objectRef | select(.) | [.resource, .subresource]"
#define SAMPLES "[.services[].samples[] | [.at, .ready]]"

Test(job_pods, their_events_and_bindings_are_dropped_in_any_order_but_counted)
{
    shell("cd \"$T\" && tac jobs >backwards");
    cr_assert_str_eq(extracted("jobs", KEPT), "[\"pods\",\"status\"]\n[\"pods\",null]\n");
    cr_assert_str_eq(extracted("backwards", KEPT), extracted("jobs", KEPT));
    assert_contains(extracted("others", KEPT), "events");

    const char *counts = asked("check -o json others", ".inputs | [.objects, .auditRecords]");
    assert_contains(counts, "\"Pod\":9");
    cr_assert_str_eq(asked("check -o json jobs", ".inputs | [.objects, .auditRecords]"), counts);
    cr_assert_str_eq(asked("check -o json backwards", ".inputs | [.objects, .auditRecords]"),
                     counts);
}

Test(job_pods, a_service_still_counts_them)
{
    const char *samples = asked("timeline -o json others service", SAMPLES);
    assert_contains(samples, ",3]");
    cr_assert_str_eq(asked("timeline -o json jobs service", SAMPLES), samples);

    /* The part with the pods does not know of the Service. */
    shell("cd \"$T\" && rollaudit extract --output-file x jobs");
    cr_assert_str_eq(asked("timeline -o json x service", SAMPLES), samples);

    shell("cd \"$T\" && jq -c 'if .objectRef.subresource then del(.responseObject) else . end' "
          "jobs >bare");
    cr_assert_str_eq(asked("timeline -o json bare service", SAMPLES), samples);
}

Test(job_pods, of_an_answer_that_adds_nothing_only_the_framing_is_checked)
{
    const char *problems = "[.inputs.problems[].line]";
    shell("cd \"$T\" && grep '\"subresource\":\"status\"' jobs | tail -n 1 >last && "
          "sed 's/\"qosClass\":/\"qosClass\" /' last | cat service jobs - >inside && "
          "sed 's/\"qosClass\":/{/' last | cat service jobs - >unbalanced && "
          "sed 's/\"requestObject\":{/&,/' last | cat service jobs - >request");
    const char *line = shell("cd \"$T\" && wc -l <inside | jq -c '[.]'").out;
    cr_assert_str_eq(asked("check -o json -j 1 inside", problems), "[]\n");
    cr_assert_str_eq(asked("check -o json -j 1 unbalanced", problems), line);
    cr_assert_str_eq(asked("check -o json -j 1 request", problems), line);
}

Test(job_pods, one_that_may_preempt_is_kept_whole)
{
    shell(
        "cd \"$T\" && jq -c 'if .responseObject.spec then .responseObject.spec.priority = 9 else . "
        "end' jobs >urgent");
    cr_assert_str_eq(extracted("urgent", KEPT), extracted("others", KEPT));
}
