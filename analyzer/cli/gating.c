#include "cli/gating.h"

#include "analysis/baseline.h"
#include "report/finding_formats.h"

#include <sys/stat.h>

const struct format gating_formats[] = {
    {"text", findings_write_text},         {"json", findings_write_json},
    {"sarif", findings_write_sarif},       {"junit", findings_write_junit},
    {"github", findings_write_github},     {"gitlab", findings_write_gitlab},
    {"markdown", findings_write_markdown}, {0},
};

/* Those of the file that is replaced, or else of --baseline. */
static bool keep_other_entries(struct invocation *call, const char *path, baseline_entry_list *kept)
{
    if (!filter_picks_subjects(&call->filter) && !filter_has_window(&call->filter))
        return true;
    struct stat status;
    const struct baseline *old = call->policy.baseline;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0) {
        old = baseline_load(&call->arena, path, &call->error);
        if (!old)
            return error_set(&call->error, "%s; under a filter its other entries must be kept",
                             call->error.message);
    }
    if (old)
        *kept = baseline_outside(&call->arena, old, &call->analysis, &call->filter);
    return true;
}

static bool write_baseline(struct invocation *call, const char *path)
{
    const finding_list *findings = &call->ruling.recordable;
    baseline_entry_list kept = {0};
    if (!call->view.checked)
        return error_set(&call->error, "%s is left as it was, since nothing was checked", path);
    if (!keep_other_entries(call, path, &kept) ||
        !baseline_store(baseline_of(&call->arena, findings, kept), path, &call->error))
        return false;
    complain("recorded %zu finding%s in %s%s", findings->count,
             text_plural((int64_t)findings->count), path,
             kept.count ? ", and kept the entries outside the filters" : "");
    return true;
}

enum exit_status gating_run(struct invocation *call)
{
    if (!invocation_read(call) || !invocation_check_filter(call))
        return STATUS_TROUBLE;
    invocation_judge(call);
    if (!call->view.checked)
        complain("nothing was checked: %s no object that a rule judges",
                 call->analysis.checked ? "the filters leave" : "the input has");

    const char *baseline = call->values[OPTION_WRITE_BASELINE];
    if (!baseline)
        return invocation_write(call) ? invocation_verdict(call) : STATUS_TROUBLE;
    return status_of(write_baseline(call, baseline) &&
                     (!call->is_output_asked || invocation_write(call)));
}

enum exit_status gating_run_on_manifests(struct invocation *call)
{
    call->request.with_history = false;
    call->is_strict = true;
    return gating_run(call);
}
