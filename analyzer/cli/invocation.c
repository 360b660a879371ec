#include "cli/invocation.h"

#include "analysis/config.h"
#include "analysis/privacy.h"
#include "base/output_file.h"
#include "cli/overwrite.h"
#include "cli/progress.h"
#include "report/escape.h"
#include "report/phrase.h"

void complain(const char *format, ...)
{
    struct arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&arena, format, arguments);
    va_end(arguments);
    fprintf(stderr, "rollaudit: %s\n", escaped(&arena, MARKUP_TERMINAL, text));
    arena_free(&arena);
}

enum exit_status invocation_fail(struct invocation *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set(&call->error, "%s", arena_vformat(&call->arena, format, arguments));
    va_end(arguments);
    return STATUS_TROUBLE;
}

void invocation_name_problems(struct invocation *call, const struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->problems.count; i++)
        complain("%s", phrase_problem(&call->view, &inputs->problems.items[i]));
}

static bool report_inputs(struct invocation *call)
{
    const struct inputs *inputs = &call->analysis.evidence.inputs;
    for (size_t i = 0; i < inputs->skipped.count; i++) {
        const struct skipped *skipped = &inputs->skipped.items[i];
        if (skipped->is_named)
            complain("skipped %s: %s", skipped->path, skipped->reason);
    }
    invocation_name_problems(call, inputs);
    if (!call->is_strict || !inputs->problems.count)
        return true;
    return error_set(&call->error, "no verdict, since part of the input could not be read%s",
                     call->values[OPTION_STRICT]
                         ? " and --strict is given"
                         : "; fix it, or list it under \"ignore\" in .rollaudit.yaml");
}

/* A dump tells of the past too, back to the creation of its oldest workload. */
struct when_context invocation_times(struct invocation *call)
{
    const struct timeline *timeline = call->analysis.timeline;
    struct when_context context = {&call->arena, call->view.zone, timeline->coverage.span, 0};
    for (size_t i = 0; moment_known(context.span.from) && i < timeline->workloads.count; i++) {
        const struct workload *workload = timeline->workloads.items[i];
        moment created = workload->life->created;
        if (workload->history->coverage->dumps.count && moment_known(created))
            context.hindsight = GREATER(context.hindsight, context.span.from - created);
    }
    return context;
}

bool invocation_read_window(struct invocation *call, struct when_context context)
{
    struct when_window typed = {call->values[OPTION_SINCE], call->values[OPTION_UNTIL],
                                call->values[OPTION_AROUND]};
    const char *reading = NULL;
    if (!when_read_window(&context, typed, &call->filter.window, &reading, &call->error))
        return false;
    if (reading)
        complain("%s", reading);
    return true;
}

static bool check_name(struct invocation *call, enum filter_field field, const char *what)
{
    const char *typed = filter_name(&call->filter, field);
    const char *nearest = NULL;
    if (!typed || analysis_has_name(&call->analysis, &call->filter, field, &nearest))
        return true;
    return error_set(&call->error, "the input has no %s \"%s\"%s", what, typed,
                     nearest ? arena_format(&call->arena, "; did you mean \"%s\"?", nearest) : "");
}

bool invocation_check_filter(struct invocation *call)
{
    const struct filter *filter = &call->filter;
    if (!check_name(call, FILTER_CLUSTER, "cluster") ||
        !check_name(call, FILTER_NAMESPACE, "namespace") ||
        !check_name(call, FILTER_WORKLOAD, filter_workload_noun(filter)))
        return false;
    if (analysis_has_subject(&call->analysis, filter))
        return true;
    return filter->selector
               ? error_set(&call->error, "no object%s has the labels \"%s\"",
                           filter->cluster || filter->namespace || filter->workload
                               ? " that the other filters keep"
                               : " in the input",
                           call->values[OPTION_SELECTOR])
               : error_set(&call->error, "no object in the input fits all the filters");
}

bool invocation_read(struct invocation *call)
{
    struct progress *progress = progress_begin("reading", NULL);
    call->request.input.progress = progress ? progress_update : NULL;
    call->request.input.context = progress;
    bool is_read = analysis_read(&call->analysis, &call->request, &call->error);
    progress_end(progress);
    if (!is_read || !overwrite_spares_inputs(call))
        return false;

    privacy_learn_from(call->view.privacy, &call->analysis);
    call->view.analysis = &call->analysis;
    return report_inputs(call) && invocation_read_window(call, invocation_times(call));
}

void invocation_judge(struct invocation *call)
{
    struct analysis *analysis = &call->analysis;
    analysis_judge(analysis, &call->request);
    call->policy.groups = analysis->groups;
    call->policy.objects = &analysis->objects;
    call->ruling =
        policy_apply(&call->arena, &call->policy, &analysis->findings, &analysis->unknowns);
    ruling_mask(&call->ruling, call->view.privacy);
    call->view.ruling = &call->ruling;
    call->view.checked = analysis_count_checked(analysis, &call->request, &call->filter);
}

bool invocation_write_with(struct invocation *call, void (*write)(const struct view *view))
{
    const char *path = call->values[OPTION_OUTPUT_FILE];
    struct output_file file = {.stream = stdout};
    if (path && !output_file_open(&file, path, &call->error))
        return false;
    call->view.out = file.stream;
    write(&call->view);
    call->view.out = NULL;
    return !path || output_file_commit(&file, true, &call->error);
}

bool invocation_write(struct invocation *call)
{
    return invocation_write_with(call, call->format->write);
}

enum exit_status invocation_verdict(const struct invocation *call)
{
    return gate_fails(&call->gate, &call->ruling) ? STATUS_FINDINGS : STATUS_CLEAN;
}

void invocation_end(struct invocation *call)
{
    privacy_free(call->view.privacy);
    analysis_end(&call->analysis);
    config_free(call->config);
    error_clear(&call->error);
    arena_free(&call->arena);
}
