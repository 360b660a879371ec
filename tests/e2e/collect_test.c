#include "base/list.h"
#include "base/moment.h"
#include "support/program.h"

#include <criterion/criterion.h>

TestSuite(collect, .timeout = 120);

static struct result collect(const char *environment, const char *arguments)
{
    return shell("mkdir -p $T/out && cd $T/out && rollaudit collect | "
                 "KUBECTL=$ROOT/tests/support/kubectl %s sh -s -- %s",
                 environment, arguments);
}

Test(collect, the_archive_is_dated_private_and_readable)
{
    struct result result = collect("", "-o e.tar.gz");
    cr_assert_eq(result.status, 0, "%s", result.err);
    assert_lacks(result.err, "could not read");
    cr_expect_str_eq(shell("ls $T/out").out, "e.tar.gz\n");
    assert_contains(shell("ls -l $T/out/e.tar.gz").out, "-rw-------");
    const char *time = shell("tar -xzOf $T/out/e.tar.gz capture-time | tr -d '\\n'").out;
    cr_expect(moment_known(moment_parse(span_of(time))), "%s", time);

    json_t *report = shell_json("rollaudit check --strict -o json $T/out/e.tar.gz");
    cr_expect_eq(json_integer_value(at(report, "inputs.objects.Namespace")), 1);
    cr_expect_str_eq(text_at(finding_of(report, "rollout-stalled"), "cause"), "image-pull");
}

Test(collect, it_only_gets_and_never_asks_for_secrets)
{
    cr_assert_eq(collect("", "-c prod -n shop -n cart").status, 0);
    cr_expect_str_eq(shell("grep -v '^--context=prod get ' $T/calls").out, "");
    const char *calls = shell("cat $T/calls").out;
    assert_contains(calls, "pods --namespace=shop");
    assert_contains(calls, "pods --namespace=cart");
    assert_contains(calls, "controllerrevisions.apps --namespace=shop");
    assert_contains(calls, "namespaces cart");
    assert_contains(calls, "validatingwebhookconfigurations");
    assert_contains(calls, "--show-managed-fields");
    assert_lacks(calls, "--all-namespaces");
    assert_lacks(calls, "secret");
    assert_lacks(calls, "configmap");
}

Test(collect, a_forbidden_kind_is_named_and_the_rest_is_kept)
{
    struct result result = collect("FORBIDDEN='nodes pods'", "-o e.tar.gz");
    cr_assert_eq(result.status, 0);
    assert_contains(result.err, "could not read nodes: forbidden");
    assert_contains(shell("tar -xzOf $T/out/e.tar.gz not-collected.txt").out, "pods is forbidden");
    assert_lacks(shell("tar -tzf $T/out/e.tar.gz").out, "nodes.json");
    cr_expect(finding_of(shell_json("rollaudit check --strict -o json $T/out/e.tar.gz"),
                         "rollout-stalled"));
}

Test(collect, a_failure_says_why_and_leaves_nothing_behind)
{
    static const char *const cases[][3] = {
        {"DOWN=1", "", "does not answer"},
        {"FORBIDDEN='deployments.apps replicasets.apps statefulsets.apps daemonsets.apps pods'", "",
         "name a namespace with -n"},
        {"KUBECTL=no-such-program", "", "not installed"},
        {"", "-n ../shop", "not the name of a namespace"},
        {"", "shop", "unexpected argument"},
        {"", "-o missing/e.tar.gz", "cannot write"},
        {"", "-o ../calls", "exists already"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct result result = collect(cases[i][0], cases[i][1]);
        cr_expect_eq(result.status, 2, "%s", cases[i][2]);
        assert_contains(result.err, cases[i][2]);
        cr_expect_str_eq(shell("ls $T/out").out, "");
    }
}

Test(collect, both_files_are_printed_byte_for_byte)
{
    cr_expect_eq(shell("rollaudit collect | cmp - analyzer/cli/assets/collect.sh").status, 0);
    cr_expect_eq(
        shell("rollaudit collect --audit-policy | cmp - analyzer/cli/assets/audit-policy.yaml")
            .status,
        0);
}
