#include "cli/gating.h"

#include "analysis/baseline.h"
#include "report/finding_formats.h"

const struct format gating_formats[] = {
    {"text", findings_write_text},         {"json", findings_write_json},
    {"sarif", findings_write_sarif},       {"junit", findings_write_junit},
    {"github", findings_write_github},     {"gitlab", findings_write_gitlab},
    {"markdown", findings_write_markdown}, {0},
};

static bool write_baseline(struct invocation *call, const char *path)
{
    const finding_list *findings = &call->ruling.recordable;
    if (!call->view.checked)
        return error_set(&call->error, "%s is left as it was, since nothing was checked", path);
    if (!baseline_store(baseline_of(&call->arena, findings), path, &call->error))
        return false;
    complain("recorded %zu finding%s in %s", findings->count, text_plural((int64_t)findings->count),
             path);
    return true;
}

enum exit_status gating_run(struct invocation *call)
{
    if (!invocation_read(call))
        return STATUS_TROUBLE;
    invocation_doubt_names(call);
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
