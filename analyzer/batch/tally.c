/* Counts the tracks: all together, by cluster, and by what --group-by names. */
#include "batch/trend.h"

const char *track_group(const struct trend *trend, const struct track *track)
{
    const struct finding *finding = track->latest->finding;
    switch (trend->request.grouping) {
    case GROUPING_CLUSTER:
        return finding->subject.cluster;
    case GROUPING_NAMESPACE:
        return finding->subject.namespace;
    case GROUPING_RULE:
        return finding->rule->id;
    case GROUPING_LABEL:
        return node_string(node_get(finding->subject.labels, trend->request.label));
    case GROUPING_NONE:
        break;
    }
    return NULL;
}

static void tally_add(struct tally *tally, const struct track *track)
{
    tally->states[track->state]++;
    tally->worse += track->drift == DRIFT_WORSE;
    tally->better += track->drift == DRIFT_BETTER;
    tally->uncleared[track->latest->finding->severity] += track->is_uncleared;
    if (!track_stands(track))
        return;
    tally->standing[track->latest->finding->severity]++;
    if (!tally->since || track->since->taken_at < tally->since->taken_at)
        tally->since = track->since;
}

static int compare_groups(const void *left, const void *right)
{
    const struct group *a = *(struct group *const *)left;
    const struct group *b = *(struct group *const *)right;
    for (size_t severity = SEVERITY_COUNT; severity--;)
        if (a->tally.standing[severity] != b->tally.standing[severity])
            return COMPARE(b->tally.standing[severity], a->tally.standing[severity]);
    return text_compare(a->key, b->key);
}

/* Each key is a symbol or a rule's id, so equal keys are one pointer. */
static struct group *group_of(struct arena *arena, struct trend *trend, struct table *groups,
                              const char *key)
{
    void **slot = table_slot(arena, groups, TABLE_KEY(key));
    if (!*slot) {
        struct group group = {.key = key};
        *slot = arena_copy(arena, &group, sizeof group);
        LIST_PUSH(arena, trend->groups, *slot);
    }
    return *slot;
}

void trend_count(struct arena *arena, struct trend *trend)
{
    struct table groups = {0};
    for (size_t i = 0; trend->request.grouping == GROUPING_CLUSTER && i < trend->clusters.count;
         i++)
        group_of(arena, trend, &groups, trend->clusters.items[i]->name);
    for (size_t i = 0; i < trend->tracks.count; i++) {
        const struct track *track = trend->tracks.items[i];
        tally_add(&trend->tally, track);
        tally_add(&track->cluster->tally, track);
        if (trend->request.grouping != GROUPING_NONE)
            tally_add(&group_of(arena, trend, &groups, track_group(trend, track))->tally, track);
    }
    LIST_SORT(trend->groups, compare_groups);
}
