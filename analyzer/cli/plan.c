#include "cli/gating.h"
#include "report/plan_formats.h"

static const struct example examples[] = {
    {"Judge a pull request", "rollaudit plan --against-ref origin/main --only-new ."},
    {"See how the next rollout will go, step by step", "rollaudit plan -v deploy/"},
    {"See what applying does to what runs now", "rollaudit plan --against live.json deploy/"},
    {"Comment on a pull request", "rollaudit plan -o markdown --against-ref origin/main ."},
    {0},
};

static const struct format formats[] = {
    {"text", plan_write_text},
    {"json", plan_write_json},
    {"markdown", plan_write_markdown},
    {0},
};

const struct command command_plan = {
    .name = "plan",
    .usage = "[flags] [--against OLD] PATH...",
    .summary = "Say what applying manifests will do to each workload",
    .description = "Works out each workload's bounds, peak and least duration, and with -v each "
                   "step of the controller. With --against or --against-ref it also says what is "
                   "created and removed, whether applying restarts pods, and which field causes "
                   "that. It renders and judges as lint does, and is as strict.",
    .examples = examples,
    .formats = formats,
    .options = (GATING_OPTIONS | RENDERING_OPTIONS) & ~TAKES(WRITE_BASELINE),
    .reads_paths = true,
    .run = gating_run_on_manifests,
};
