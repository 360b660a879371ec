#include "cli/reviewing.h"
#include "report/change_formats.h"

static enum exit_status run(struct invocation *call)
{
    return status_of(invocation_read(call) && invocation_check_filter(call) &&
                     invocation_write(call));
}

static const struct example examples[] = {
    {"See what changed before a page", "rollaudit changes --around 06:18 logs/"},
    {"See the changes to one workload and to all that it uses",
     "rollaudit changes -d shop/web audit.log"},
    {0},
};

static const struct format formats[] = {
    {"text", changes_write_text},
    {"json", changes_write_json},
    {"markdown", changes_write_markdown},
    {0},
};

const struct command command_changes = {
    .name = "changes",
    .usage = "[flags] PATH...",
    .summary = "List what people and pipelines changed, and which workloads use it",
    .description =
        "Lists the writes in an audit log, to objects of any kind. It leaves out the "
        "control plane, status, leases, Events, reviews, tokens and writes that changed "
        "nothing, and folds repeats. The data of a ConfigMap or a Secret is never shown.",
    .examples = examples,
    .formats = formats,
    .options = REVIEWING_OPTIONS | TAKES_WINDOW,
    .reads_paths = true,
    .run = run,
};
