#include "cli/gating.h"

static const struct example examples[] = {
    {"Judge a repository: its manifests, kustomizations and charts", "rollaudit lint ."},
    {"Judge a chart with your values", "rollaudit lint --values prod.yaml charts/web"},
    {"Accept today's findings", "rollaudit lint --write-baseline rollaudit-baseline.json deploy/"},
    {"Fail on new ones only", "rollaudit lint --baseline rollaudit-baseline.json deploy/"},
    {"Judge a change to what runs now", "rollaudit lint --against live.json deploy/"},
    {0},
};

const struct command command_lint = {
    .name = "lint",
    .usage = "[flags] [--against OLD] PATH...",
    .summary = "Find what in a manifest would hurt a rollout",
    .description =
        "Runs the manifest rules, and with --against or --against-ref the change rules. It renders "
        "kustomizations, charts, and what Flux and Argo CD objects point at, with the kustomize "
        "and helm on the PATH. Rules relate objects, so give it all that is applied together. It "
        "is always strict: input that it cannot read or render makes it exit 2.",
    .examples = examples,
    .formats = gating_formats,
    .options = GATING_OPTIONS | RENDERING_OPTIONS,
    .reads_paths = true,
    .run = gating_run_on_manifests,
};
