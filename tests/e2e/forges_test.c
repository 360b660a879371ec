/* What GitHub and kubectl ask of the program. */
#include "base/buffer.h"
#include "support/repository.h"

#include <criterion/criterion.h>
#include <stdlib.h>

TestSuite(forges, .timeout = 300);

Test(forges, sarif_keeps_the_worst_results_that_github_takes_and_counts_the_rest)
{
    struct buffer pods = {0};
    for (int i = 0; i < 25010; i++)
        buffer_format(&pods,
                      "{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"metadata\":{\"name\":\"p%d\"},"
                      "\"spec\":{\"containers\":[{\"name\":\"a\",\"image\":\"a:1\"}]}}\n",
                      i);
    scratch_file("a.json", buffer_finish(&pods, test_arena()));
    scratch_file("z.yaml", deployment_yaml("z", "z:latest"));
    const char *counts =
        shell("cd $T && rollaudit lint -o json . | jq '.findings | length - 25000'").out;
    cr_assert_gt(strtol(counts, NULL, 10), 0);
    const char *seen =
        shell("cd $T && rollaudit lint -o sarif . | jq -r '.runs[0] | (.results | length), "
              ".results[0].ruleId, .invocations[0].toolExecutionNotifications[].message.text'")
            .out;
    assert_contains(seen, "25000\nimage-tag-mutable\n");
    assert_contains(seen,
                    arena_format(test_arena(), "Left out: %ld notes", strtol(counts, NULL, 10)));
}

Test(forges, as_a_plugin_the_usage_says_kubectl)
{
    const char *plugin = "ln -sf $ROLLAUDIT $T/kubectl-rollaudit && $T/kubectl-rollaudit";
    assert_contains(shell("%s --help", plugin).out, "Usage: kubectl rollaudit COMMAND");
    const char *help = shell("%s check --help", plugin).out;
    assert_contains(help, "Usage: kubectl rollaudit check");
    assert_contains(help, "| kubectl rollaudit check -\n");
    assert_contains(shell("%s lint", plugin).err, "See \"kubectl rollaudit lint --help\"");
    assert_contains(shell("rollaudit lint --help").out, "Usage: rollaudit lint");
}
