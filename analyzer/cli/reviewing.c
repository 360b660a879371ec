#include "cli/reviewing.h"

#include "report/story.h"

#define MOST_NAMES 10

const char *reviewing_names(struct invocation *call, const struct filter *filter)
{
    const struct timeline *timeline = call->analysis.timeline;
    text_list titles = {0};
    for (size_t i = 0; i < timeline->workloads.count; i++) {
        if (filter_keeps_workload(filter, timeline->workloads.items[i]))
            LIST_PUSH(&call->arena, titles,
                      workload_title(&call->view, timeline->workloads.items[i]));
    }
    return titles.count ? prose_list(&call->arena, &titles, MOST_NAMES) : NULL;
}

static bool check_workload_named(struct invocation *call)
{
    const struct filter any = filter_none();
    struct filter named = any;
    named.cluster = call->filter.cluster;
    named.namespace = call->filter.namespace;
    named.workload = call->filter.workload;
    named.workload_kind = call->filter.workload_kind;
    if (reviewing_names(call, &named))
        return true;

    const char *nearest = NULL;
    analysis_has_name(&call->analysis, &named, FILTER_WORKLOAD, &nearest);
    struct buffer text = {0};
    buffer_format(&text, "no %s \"%s%s%s\"", filter_workload_noun(&named),
                  text_or(named.namespace, ""), named.namespace ? "/" : "", named.workload);
    if (named.cluster)
        buffer_format(&text, " in cluster \"%s\"", named.cluster);
    buffer_format(&text, " to show; the evidence has %s",
                  text_or(reviewing_names(call, &any), "none"));
    named.workload_kind = KIND_OTHER;
    if (call->values[OPTION_DEPLOYMENT] && reviewing_names(call, &named))
        buffer_add_text(&text, "; --workload takes any kind");
    else if (nearest)
        buffer_format(&text, "; did you mean \"%s\"?", nearest);
    return error_set(&call->error, "%s", buffer_finish(&text, &call->arena));
}

bool reviewing_read(struct invocation *call)
{
    if (!invocation_read(call))
        return false;
    if ((call->filter.workload && !check_workload_named(call)) || !invocation_check_filter(call))
        return false;
    if (!call->analysis.timeline->workloads.count)
        complain("the input shows no workload in a cluster, so there is nothing to tell");
    return true;
}

enum exit_status reviewing_run(struct invocation *call)
{
    if (!reviewing_read(call))
        return STATUS_TROUBLE;
    invocation_judge(call);
    return status_of(invocation_write(call));
}
