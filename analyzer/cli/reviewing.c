#include "cli/reviewing.h"

#include "report/story.h"

#define MOST_NAMES 10

const char *reviewing_names(struct invocation *call, const struct filter *filter)
{
    const struct timeline *timeline = call->audit.timeline;
    text_list titles = {0};
    for (size_t i = 0; i < timeline->deployments.count; i++) {
        if (filter_keeps_deployment(filter, timeline->deployments.items[i]))
            LIST_PUSH(&call->arena, titles,
                      deployment_title(&call->view, timeline->deployments.items[i]));
    }
    return titles.count ? prose_list(&call->arena, &titles, MOST_NAMES) : NULL;
}

static bool check_deployment_named(struct invocation *call)
{
    const struct filter any = filter_none();
    struct filter named = any;
    named.cluster = call->filter.cluster;
    named.namespace = call->filter.namespace;
    named.deployment = call->filter.deployment;
    if (reviewing_names(call, &named))
        return true;

    const char *nearest = NULL;
    audit_has_name(&call->audit, FILTER_DEPLOYMENT, named.deployment, &nearest);
    struct buffer text = {0};
    buffer_format(&text, "no Deployment \"%s%s%s\"", text_or(named.namespace, ""),
                  named.namespace ? "/" : "", named.deployment);
    if (named.cluster)
        buffer_format(&text, " in cluster \"%s\"", named.cluster);
    buffer_format(&text, " to show; the evidence has %s",
                  text_or(reviewing_names(call, &any), "none"));
    if (nearest)
        buffer_format(&text, "; did you mean \"%s\"?", nearest);
    return error_set(&call->error, "%s", buffer_finish(&text, &call->arena));
}

bool reviewing_read(struct invocation *call)
{
    if (!invocation_read(call))
        return false;
    if (call->filter.deployment)
        return check_deployment_named(call);
    invocation_doubt_names(call);
    if (!call->audit.timeline->deployments.count)
        complain("the input shows no Deployment in a cluster, so there is nothing to tell");
    return true;
}

enum exit_status reviewing_run(struct invocation *call)
{
    if (!reviewing_read(call))
        return STATUS_TROUBLE;
    invocation_judge(call);
    return status_of(invocation_write(call));
}
