#include "analysis/filter.h"

struct filter filter_none(void)
{
    return (struct filter){.window = {MOMENT_UNKNOWN, MOMENT_NEVER}};
}

static bool admits(const char *wanted, const char *name)
{
    return !wanted || text_equal(wanted, name);
}

bool filter_names_cluster(const char *typed, const char *cluster)
{
    const char *slash = cluster ? strrchr(cluster, '/') : NULL;
    return !typed || text_equal(typed, cluster) || (slash && text_equal(typed, slash + 1));
}

const char *filter_workload_noun(const struct filter *filter)
{
    return text_or(kind_name(filter->workload_kind), "workload");
}

bool filter_names_workload(const struct filter *filter, enum kind kind, const char *name)
{
    return admits(filter->workload, name) &&
           (!filter->workload_kind || filter->workload_kind == kind);
}

bool filter_picks_subjects(const struct filter *filter)
{
    return filter->cluster || filter->namespace || filter->workload || filter->selector;
}

bool filter_has_window(const struct filter *filter)
{
    return moment_known(filter->window.from) || moment_known(filter->window.until);
}

bool filter_keeps_subject(const struct filter *filter, const struct subject *subject)
{
    /* A Namespace is in none, but whoever asks about one wants to hear that it was deleted. */
    const char *namespace =
        text_equal(subject->kind, kind_name(KIND_NAMESPACE)) ? subject->name : subject->namespace;
    return filter_names_cluster(filter->cluster, subject->cluster) &&
           admits(filter->namespace, namespace) &&
           filter_names_workload(filter, subject->workload_kind, subject->workload) &&
           (!filter->selector || selector_matches(filter->selector, subject->labels));
}

/* An unknown `from` is before everything. */
static bool overlaps_window(const struct filter *filter, moment from, moment until)
{
    return from <= filter->window.until && until >= filter->window.from;
}

bool filter_keeps_finding(const struct filter *filter, const struct finding *finding)
{
    moment until = finding->is_ongoing ? MOMENT_NEVER : GREATER(finding->at, finding->until);
    return filter_keeps_subject(filter, &finding->subject) &&
           (until == MOMENT_UNKNOWN || overlaps_window(filter, finding->at, until));
}

static const struct node *last_labels(const struct life *life)
{
    for (size_t i = life->states.count; i--;)
        if (life->states.items[i].labels || life->states.items[i].spec)
            return life->states.items[i].labels;
    return NULL;
}

static bool keeps_life(const struct filter *filter, const struct life *life,
                       const struct life *workload)
{
    struct subject subject = {.cluster = life->history->cluster,
                              .namespace = life->history->namespace,
                              .workload = workload ? workload->name : NULL,
                              .workload_kind = workload ? workload->kind : KIND_OTHER,
                              .labels = last_labels(life)};
    const struct state *last = life_last_state(life);
    moment until = last->is_gone && moment_known(last->at) ? last->at : MOMENT_NEVER;
    return filter_keeps_subject(filter, &subject) && overlaps_window(filter, life->created, until);
}

bool filter_keeps_workload(const struct filter *filter, const struct workload *workload)
{
    return keeps_life(filter, workload->life, workload->life);
}

/* Where a workload is asked for, a Service stays if one of its pods ever changed its count. */
bool filter_keeps_service(const struct filter *filter, const struct service *service)
{
    const struct life *served = NULL;
    for (size_t i = 0; filter->workload && !served && i < service->samples.count; i++) {
        const struct life *life = service->samples.items[i].life;
        const struct workload *workload = life ? history_workload_of(life) : NULL;
        if (workload && filter_names_workload(filter, workload->life->kind, workload->life->name))
            served = workload->life;
    }
    return keeps_life(filter, service->life, served);
}

bool filter_keeps_rollout(const struct filter *filter, const struct rollout *rollout)
{
    moment until = moment_known(rollout->ended_at)        ? rollout->ended_at
                   : moment_known(rollout->superseded_at) ? rollout->superseded_at
                                                          : MOMENT_NEVER;
    return overlaps_window(filter, rollout->started_at, until);
}
