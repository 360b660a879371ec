#include "analysis/extract_scope.h"
#include "base/output_file.h"
#include "cli/invocation.h"

#include <unistd.h>

static bool write_extract(struct invocation *call, const struct extract_scope *scope)
{
    const char *path = call->values[OPTION_OUTPUT_FILE];
    struct output_file file = {.stream = stdout};
    if (path && !output_file_open(&file, path, &call->error))
        return false;
    file.is_private = true;
    extract_write(&call->analysis.evidence, scope, file.stream);
    return !path || output_file_commit(&file, true, &call->error);
}

static enum exit_status run(struct invocation *call)
{
    if (!call->values[OPTION_OUTPUT_FILE] && (!call->is_output_asked || isatty(STDOUT_FILENO)))
        return invocation_fail(call, "an extract is a compressed file; name it with --output-file, "
                                     "or give \"--output-file -\" and a pipe");
    call->request.input.will_extract = true;
    if (!invocation_read(call) || !invocation_check_filter(call))
        return STATUS_TROUBLE;
    if (call->filter.namespace || filter_has_window(&call->filter))
        analysis_judge(&call->analysis, &call->request);
    struct extract_scope scope = extract_scope_of(&call->analysis, &call->filter);
    return status_of(write_extract(call, &scope));
}

static const struct example examples[] = {
    {"Read a week of logs once", "rollaudit extract --output-file week.zst logs/"},
    {"Hand one incident to another team",
     "rollaudit extract -n shop --around 06:18 --output-file incident.zst week.zst"},
    {0},
};

const struct command command_extract = {
    .name = "extract",
    .usage = "--output-file FILE [flags] PATH...",
    .summary = "Keep what matters of large evidence in a small file",
    .description =
        "Every command takes the extract in place of the evidence, and gives the same answers with "
        "the same sources. Extracts of the parts of a log, given together, equal the whole. With "
        "-n "
        "or a window it keeps that, and what that depends on. It holds workloads' specs as the "
        "evidence did, with any password in them, so only you may read the file (mode 0600). It "
        "holds no data of ConfigMaps or Secrets.",
    .examples = examples,
    .options = TAKES(OUTPUT_FILE) | TAKES(CONFIG) | TAKES(NO_CONFIG) | TAKES(JOBS) | TAKES(STRICT) |
               TAKES(NAMESPACE) | TAKES_WINDOW,
    .reads_paths = true,
    .run = run,
};
