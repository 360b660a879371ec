#include "cli/reviewing.h"

static const struct example examples[] = {
    {"Tell the story of a log", "rollaudit timeline audit.log"},
    {"See what broke at about that time",
     "rollaudit timeline --around 06:18 --tz Europe/Berlin logs/"},
    {"Follow one Deployment pod by pod", "rollaudit timeline -v -d shop/web logs/"},
    {0},
};

static const struct format formats[] = {
    {"text", timeline_write_text},
    {"json", timeline_write_json},
    {"markdown", review_write_markdown},
    {0},
};

const struct command command_timeline = {
    .name = "timeline",
    .usage = "[flags] PATH...",
    .summary = "Tell what happened, in order",
    .description = "Rebuilds what each workload did from audit logs, dumps and events. The "
                   "verdict comes first, then the workloads that were hit, worst first. Routine "
                   "steps of pods are folded unless -v is given.",
    .examples = examples,
    .formats = formats,
    .options = REVIEWING_OPTIONS | TAKES_WINDOW | TAKES_RULES,
    .reads_paths = true,
    .run = reviewing_run,
};
