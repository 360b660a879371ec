#include "cli/gating.h"

#include "analysis/baseline.h"
#include "base/path.h"
#include "report/finding_formats.h"
#include "report/phrase.h"

#include <errno.h>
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

/* Sets the error where the findings must not pass for a verdict on the whole input. */
static bool check_examined(struct invocation *call)
{
    const unexamined_list *list = &call->analysis.evidence.inputs.unexamined;
    size_t failures = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct unexamined *item = &list->items[i];
        if (item->has_failed)
            complain("cannot render %s", phrase_unexamined_item(&call->view, item));
        failures += item->has_failed;
    }
    if (failures)
        return error_set(&call->error,
                         "the result is incomplete, since %zu render%s failed; fix what fails, or "
                         "list it under \"ignore\" in .rollaudit.yaml",
                         failures, text_plural((int64_t)failures));
    const struct unexamined *declaration = analysis_missed_workloads(&call->analysis);
    return !declaration ||
           error_set(&call->error, "no workload was judged, although the input declares some. %s",
                     phrase_unexamined_item(&call->view, declaration));
}

enum exit_status gating_run(struct invocation *call)
{
    call->request.is_of_repository = true;
    if (!invocation_read(call))
        return STATUS_TROUBLE;
    bool is_whole = check_examined(call);
    if (is_whole && !invocation_check_filter(call))
        return STATUS_TROUBLE;
    invocation_judge(call);
    if (is_whole && !call->view.checked)
        complain("nothing was checked: %s no object that a rule judges",
                 call->analysis.checked ? "the filters leave" : "the input has");

    const char *baseline = call->values[OPTION_WRITE_BASELINE];
    if (!baseline)
        return invocation_write(call) && is_whole ? invocation_verdict(call) : STATUS_TROUBLE;
    return status_of(is_whole && write_baseline(call, baseline) &&
                     (!call->is_output_asked || invocation_write(call)));
}

/* A pipe could be read only once, and there may be several charts. */
static bool read_chart_values(struct invocation *call, struct render_options *options)
{
    const text_list *files = &call->all_values[OPTION_VALUES];
    for (size_t i = 0; i < files->count; i++) {
        struct stat status;
        if (stat(files->items[i], &status) != 0)
            return error_set(&call->error, "--values: %s: %s", files->items[i],
                             error_cause(errno).text);
        const char *real =
            S_ISREG(status.st_mode) ? path_real(&call->arena, files->items[i]) : NULL;
        if (!real)
            return error_set(&call->error, "--values: %s is not a regular file", files->items[i]);
        LIST_PUSH(&call->arena, options->values, real);
    }
    options->sets = call->all_values[OPTION_SET];
    return true;
}

static bool read_render_options(struct invocation *call)
{
    static const enum option need_rendering[] = {OPTION_VALUES, OPTION_SET, OPTION_ALLOW_REMOTE};
    bool renders = call->request.input.will_render = !call->values[OPTION_NO_RENDER];
    for (size_t i = 0; !renders && i < COUNT_OF(need_rendering); i++)
        if (call->values[need_rendering[i]])
            return error_set(&call->error, "give --%s or --no-render, not both",
                             flag_of(need_rendering[i])->name);

    const char *typed = call->values[OPTION_RENDER_TIMEOUT];
    int64_t seconds = RENDER_DEFAULT_SECONDS;
    if (typed && (!span_to_integer(span_of(typed), &seconds) || seconds < 1 || seconds > INT32_MAX))
        return error_set(&call->error, "--render-timeout takes a number of seconds, not \"%s\"",
                         typed);
    struct render_options *options = &call->request.render;
    options->seconds = (unsigned)seconds;
    options->allows_remote = call->values[OPTION_ALLOW_REMOTE];
    return read_chart_values(call, options);
}

enum exit_status gating_run_on_manifests(struct invocation *call)
{
    call->request.with_history = false;
    call->is_strict = true;
    return read_render_options(call) ? gating_run(call) : STATUS_TROUBLE;
}
