#include "cli/reviewing.h"

static enum exit_status run(struct invocation *call)
{
    if (!reviewing_read(call))
        return STATUS_TROUBLE;
    struct when_context context = invocation_times(call);
    const char *reading = NULL;
    if (!when_read_moment(&context, text_or(call->values[OPTION_AT], "end"), &call->view.at,
                          &reading, &call->error))
        return STATUS_TROUBLE;
    if (call->values[OPTION_AT])
        complain("%s", reading);
    return status_of(invocation_write(call));
}

static const struct example examples[] = {
    {"What ran when the page went out", "rollaudit state --at 06:18:35 audit.log"},
    {"One Deployment, at the end of the evidence", "rollaudit state -d shop/web logs/"},
    {0},
};

static const struct format formats[] = {
    {"text", state_write_text},
    {"json", state_write_json},
    {0},
};

const struct command command_state = {
    .name = "state",
    .usage = "[--at TIME] [flags] PATH...",
    .summary = "Show the workloads, revisions and pods of one moment",
    .description = "TIME is a clock time, a date and time, either with an offset, or a duration "
                   "back from the end of the evidence, such as 15m. With no --at it is the end. "
                   "What the evidence does not "
                   "show of that moment is marked as unknown.",
    .examples = examples,
    .formats = formats,
    .options = REVIEWING_OPTIONS | TAKES(TZ) | TAKES(AT),
    .reads_paths = true,
    .run = run,
};
