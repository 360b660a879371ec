/* Entries for pods that are taken away or fail. Those that share a cause make one entry. */
#include "telling.h"

#include "analysis/privacy.h"
#include "history/actor.h"
#include "history/chain.h"
#include "report/stage.h"

#define LONGEST_ASIDE 16
#define MOST_DETAILS 3

struct mishap {
    struct explanation why;
    int32_t revision;        /* of a trouble */
    const char *user, *node; /* of a loss */
    const struct step *step; /* that took a ready pod, or NULL */
};

typedef LIST(struct mishap) mishap_list;

/* Of a revision's pods, and not done to them from outside. */
static bool is_trouble(enum cause cause)
{
    return cause_info(cause)->class != CLASS_REMOVAL;
}

static void add_mishap(struct telling *telling, mishap_list *mishaps, struct explanation why,
                       const struct step *step)
{
    if (!moment_known(why.at) || why.at >= telling->workload->deleting_since)
        return;
    struct mishap mishap = {.why = why, .step = step};
    if (is_trouble(why.cause)) {
        mishap.revision = revision_of(telling->workload, why.pod, why.at);
    } else if (why.cause != CAUSE_ROLLOUT) {
        mishap.user = write_is_by_client(why.write) ? actor_user(why.write->actor) : NULL;
        if (why.cause == CAUSE_NODE_LOST || why.cause == CAUSE_EVICTED)
            mishap.node = text_or(why.node, pod_node(why.pod));
    }
    LIST_PUSH(telling->arena, *mishaps, mishap);
}

/* A client's removal of a pod that was not ready loses nothing, but someone did it. */
static enum cause removal_by_client(const struct step *step)
{
    const struct state *after = step->after;
    if (!step->before || step->before->is_deleting || !state_is_leaving(after) ||
        !write_is_by_client(after->write))
        return CAUSE_UNKNOWN;
    return after->write->subresource == SUBRESOURCE_EVICTION ? CAUSE_EVICTED : CAUSE_DELETED;
}

static void collect_losses(struct telling *telling, mishap_list *mishaps)
{
    const struct workload *workload = telling->workload;
    for (size_t i = 0; i < workload->steps.count; i++) {
        const struct step *step = &workload->steps.items[i];
        if (!step->life || step->life->kind != KIND_POD || step->at >= workload->deleting_since)
            continue;
        struct explanation why = {.node_last_heard = MOMENT_UNKNOWN};
        bool is_loss = step_loses_ready_pod(workload, step);
        if (is_loss) {
            why = explain_loss(telling->arena, workload, step);
        } else {
            why.cause = removal_by_client(step);
            why.write = why.proof = step->after->write;
        }
        why.at = step->at;
        why.pod = step->life;
        bool is_routine = why.cause == CAUSE_ROLLOUT || why.cause == CAUSE_UNKNOWN;
        if (!is_routine || (is_loss && capacity_dip_at(telling->chapter->capacity, step->at)))
            add_mishap(telling, mishaps, why, step);
    }
}

static bool is_soon_over(const struct explanation *why)
{
    const struct state *state = life_state_at(why->pod, why->at);
    const struct state *last = life_last_state(why->pod);
    for (state = state ? state : why->pod->states.items;
         state <= last && state->at <= why->at + ROUTINE_DELAY; state++) {
        const struct pod_status *status = state_pod_status(why->pod, state);
        bool runs_at_once = why->is_overcome && state->at <= why->at + ROUTINE_START && status &&
                            status->phase == PHASE_RUNNING;
        if (state->standing.ready == TRUTH_YES || runs_at_once)
            return true;
    }
    return false;
}

static void collect_troubles(struct telling *telling, mishap_list *mishaps)
{
    const life_list *pods = &telling->workload->pods;
    for (size_t p = 0; p < pods->count; p++) {
        explanation_list troubles = explain_pod(telling->arena, pods->items[p]);
        for (size_t i = 0; i < troubles.count; i++) {
            struct explanation why = troubles.items[i];
            why.pod = pods->items[p];
            if (is_trouble(why.cause) && moment_known(why.at) &&
                (cause_is_failure(why.cause) || !is_soon_over(&why)))
                add_mishap(telling, mishaps, why, NULL);
        }
    }
}

static int compare_causes(const struct mishap *a, const struct mishap *b)
{
    int order = COMPARE(a->why.cause, b->why.cause);
    order = order ? order : COMPARE(a->revision, b->revision);
    order = order ? order : text_compare(a->user, b->user);
    return order ? order : text_compare(a->node, b->node);
}

static int compare_mishaps(const void *left, const void *right)
{
    const struct mishap *a = left;
    const struct mishap *b = right;
    int order = compare_causes(a, b);
    order = order ? order : COMPARE(a->why.at, b->why.at);
    order = order ? order : text_compare(a->why.pod->name, b->why.pod->name);
    order = order ? order : COMPARE(a->step != NULL, b->step != NULL);
    return order ? order : text_compare(a->why.detail, b->why.detail);
}

/* The mishaps of one entry, by time. */
struct group {
    const struct mishap *first, *end;
    size_t pod_count, failures;
    text_list details; /* the first few that differ, masked */
};

static void survey_group(struct telling *telling, struct group *group)
{
    struct table pods = {0};
    struct table details = {0};
    for (const struct mishap *mishap = group->first; mishap < group->end; mishap++) {
        table_slot(telling->arena, &pods, TABLE_KEY(mishap->why.pod));
        group->failures += !mishap->step;
        const char *detail = mishap->why.detail;
        if (text_is_empty(detail) || group->details.count == MOST_DETAILS)
            continue;
        table_slot(telling->arena, &details, detail, strlen(detail));
        if (details.entries.count > group->details.count)
            LIST_PUSH(telling->arena, group->details, privacy_text(telling->view->privacy, detail));
    }
    group->pod_count = pods.entries.count;
}

static const char *group_text(struct telling *telling, const struct group *group, const char *aside)
{
    const struct mishap *first = group->first;
    struct buffer text = {0};
    buffer_add_text(&text, prose_count(telling->arena, group->pod_count, "pod"));
    if (first->revision)
        buffer_format(&text, " of revision %d", first->revision);
    buffer_join(&text, " ",
                predicate_text(cause_info(first->why.cause)->present, group->pod_count));
    if (first->node)
        buffer_format(&text, first->why.cause == CAUSE_NODE_LOST ? ", %s" : " from %s",
                      first->node);
    if (first->user)
        buffer_add_text(&text, telling_by(telling, first->why.write));
    if (aside)
        buffer_format(&text, " (%s)", aside);
    return buffer_finish(&text, telling->arena);
}

static void tell_group(struct telling *telling, struct group *group)
{
    struct arena *arena = telling->arena;
    const struct explanation *why = &group->first->why;
    bool repeats = cause_is_failure(why->cause);
    survey_group(telling, group);
    bool has_aside =
        repeats && group->details.count == 1 && strlen(group->details.items[0]) <= LONGEST_ASIDE;

    struct entry *entry =
        tell(telling, is_trouble(why->cause) ? ENTRY_TROUBLE : ENTRY_LOSS, why->at, "%s",
             group_text(telling, group, has_aside ? group->details.items[0] : NULL));
    moment last = group->end[-1].why.at;
    entry->until = last > why->at ? last : MOMENT_UNKNOWN;
    entry->revision = group->first->revision;
    entry->cause = why->cause;
    entry->node = group->first->node;
    entry->pod_count = group->pod_count;
    entry->source = why->proof ? &why->proof->source : NULL;
    tell_source(telling, entry, group->first->user ? why->write : NULL);
    /* A trouble that goes on has the counts of its beginning. */
    entry_count_least(telling, entry,
                      is_trouble(why->cause) ? LESSER(last, why->at + BURST) : last);

    bool needs_details = !has_aside && !group->first->user && why->cause != CAUSE_ROLLOUT &&
                         why->cause != CAUSE_NODE_LOST;
    size_t shown = LESSER(group->details.count, repeats ? MOST_DETAILS : 1U);
    for (size_t i = 0; needs_details && i < shown; i++)
        tell_detail(telling, entry, group->details.items[i]);
    if (repeats && group->failures > group->pod_count)
        tell_detail(telling, entry,
                    arena_format(arena, "%zu times in %s", group->failures,
                                 prose_between(arena, why->at, last)));
    else if (last - why->at > BURST)
        tell_detail(telling, entry,
                    prose_prefixed(arena, "over ", prose_between(arena, why->at, last)));
    if (why->cause == CAUSE_NODE_LOST && moment_known(why->node_last_heard))
        tell_detail(telling, entry,
                    arena_format(arena,
                                 "the node was last heard %s earlier; harm may date from then",
                                 prose_between(arena, why->node_last_heard, why->at)));
}

void tell_mishaps(struct telling *telling)
{
    mishap_list mishaps = {0};
    collect_losses(telling, &mishaps);
    collect_troubles(telling, &mishaps);
    LIST_SORT(mishaps, compare_mishaps);

    for (size_t i = 0; i < mishaps.count;) {
        struct group group = {.first = &mishaps.items[i]};
        enum cause cause = group.first->why.cause;
        int64_t gap = is_trouble(cause) ? EPISODE_GAP : cause == CAUSE_ROLLOUT ? BURST : LOSS_GAP;
        for (i++; i < mishaps.count; i++) {
            if (compare_causes(group.first, &mishaps.items[i]) != 0 ||
                mishaps.items[i].why.at - mishaps.items[i - 1].why.at > gap)
                break;
        }
        group.end = mishaps.items + i;
        tell_group(telling, &group);
    }
}
