#include "cli/invocation.h"

extern const struct span asset_collect_sh, asset_audit_policy_yaml;

static void write_script(const struct view *view)
{
    fwrite(asset_collect_sh.data, 1, asset_collect_sh.length, view->out);
}

static void write_policy(const struct view *view)
{
    fwrite(asset_audit_policy_yaml.data, 1, asset_audit_policy_yaml.length, view->out);
}

static enum exit_status run(struct invocation *call)
{
    bool wants_policy = call->values[OPTION_AUDIT_POLICY];
    return status_of(invocation_write_with(call, wants_policy ? write_policy : write_script));
}

static const struct example examples[] = {
    {"Save the script, to read it and hand it on", "rollaudit collect --output-file collect.sh"},
    {"Gather the evidence of one namespace", "rollaudit collect | sh -s -- -n shop"},
    {"Save a policy for the API server",
     "rollaudit collect --audit-policy --output-file audit-policy.yaml"},
    {0},
};

const struct command command_collect = {
    .name = "collect",
    .usage = "[--audit-policy]",
    .summary = "Print a script that gathers evidence with kubectl",
    .description = "The script only reads, never asks for Secrets or ConfigMaps, and writes one "
                   "archive that the other commands take. This command runs nothing itself.",
    .examples = examples,
    .options = TAKES(OUTPUT_FILE) | TAKES(AUDIT_POLICY),
    .run = run,
};
