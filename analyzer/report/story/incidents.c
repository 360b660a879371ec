/* One drain, one lost node or one release that hits many Deployments is one story. */
#include "telling.h"

#include "history/actor.h"

/* Hits further apart than this are different incidents. */
#define INCIDENT_GAP (2 * MINUTE)
#define MOST_NODES_NAMED 3

/* What one cause did to one Deployment. */
struct hit {
    size_t rank; /* of the chapter */
    symbol cluster;
    const struct entry *entry;
    enum entry_mark mark;
};

typedef LIST(struct hit) hit_list;

static bool is_from_outside(const struct entry *entry)
{
    return entry->kind == ENTRY_LOSS &&
           (entry->cause == CAUSE_EVICTED || entry->cause == CAUSE_NODE_LOST ||
            entry->cause == CAUSE_PREEMPTED || (entry->cause == CAUSE_DELETED && entry->actor));
}

static enum entry_mark mark_of(enum gravity gravity)
{
    if (gravity == GRAVITY_OUTAGE)
        return MARK_OUTAGE;
    return gravity == GRAVITY_UNDER_FLOOR ? MARK_UNDER_FLOOR : MARK_STALLED;
}

static void collect_hits(struct arena *arena, const struct chapter *chapter, size_t rank,
                         hit_list *hits)
{
    const struct revision *culprit = chapter_culprit(chapter);
    for (size_t i = 0; i < chapter->entries.count; i++) {
        const struct entry *entry = chapter->entries.items[i];
        struct hit hit = {rank, chapter->workload->history->cluster, entry, entry->mark};
        if (culprit && entry->kind == ENTRY_REVISION && entry->actor && moment_known(entry->at) &&
            entry->revision == culprit->rollout->revision)
            hit.mark = mark_of(chapter->gravity);
        else if (!is_from_outside(entry))
            continue;
        LIST_PUSH(arena, *hits, hit);
    }
}

/* With no actor to link them, evictions are one incident only on one node. */
static int compare_origins(const struct hit *a, const struct hit *b)
{
    int order = text_compare(a->cluster, b->cluster);
    order = order ? order : COMPARE(a->entry->cause, b->entry->cause);
    order = order ? order : text_compare(a->entry->actor, b->entry->actor);
    if (order || a->entry->actor || a->entry->cause != CAUSE_EVICTED)
        return order;
    return text_compare(a->entry->node, b->entry->node);
}

static int compare_hits(const void *left, const void *right)
{
    const struct hit *a = left;
    const struct hit *b = right;
    int order = compare_origins(a, b);
    order = order ? order : COMPARE(a->entry->at, b->entry->at);
    order = order ? order : COMPARE(a->rank, b->rank);
    return order ? order : strcmp(a->entry->text, b->entry->text);
}

static int compare_ranks(const void *left, const void *right)
{
    const struct hit *a = left;
    const struct hit *b = right;
    int order = COMPARE(a->rank, b->rank);
    order = order ? order : COMPARE(b->mark, a->mark);
    return order ? order : compare_hits(a, b);
}

struct totals {
    size_t pods;
    size_t workloads[MARK_OUTAGE + 1]; /* by the worst that each came to */
    text_list nodes;
};

static const char *deed_text(struct arena *arena, const struct incident *incident,
                             const struct totals *totals)
{
    const char *actor = incident->actor ? actor_short_name(incident->actor) : NULL;
    const char *workloads =
        prose_count(arena, incident->chapters.count, chapters_noun(&incident->chapters));
    const char *pods = arena_format(arena, "%zu pods of %s", totals->pods, workloads);
    const char *nodes =
        totals->nodes.count ? prose_list(arena, &totals->nodes, MOST_NODES_NAMED) : NULL;
    const char *from = text_or(prose_prefixed(arena, " from ", nodes), "");
    if (incident->cause == CAUSE_UNKNOWN)
        return arena_format(arena, "%s began rollouts of %s that went wrong", actor, workloads);
    if (incident->cause == CAUSE_NODE_LOST)
        return arena_format(arena, "the loss of %s took %s", text_or(nodes, "a node"), pods);
    return actor ? arena_format(arena, "%s %s %s%s", actor, cause_name(incident->cause), pods, from)
                 : arena_format(arena, "%s were %s%s", pods, cause_name(incident->cause), from);
}

static const char *incident_text(const struct view *view, const struct incident *incident,
                                 const struct totals *totals)
{
    struct arena *arena = view->arena;
    const char *harm =
        harm_tally(arena, totals->workloads[MARK_OUTAGE], totals->workloads[MARK_UNDER_FLOOR],
                   totals->workloads[MARK_STALLED], 0);
    const char *when = incident->until - incident->at > BURST
                           ? arena_format(arena, "In %s from",
                                          duration_format(incident->until - incident->at).text)
                           : "At";
    return arena_format(arena, "%s %s, %s: %s.", when, prose_time(view, incident->at),
                        deed_text(arena, incident, totals),
                        text_or(harm, "none was seen under its floor"));
}

/* The blows have one origin and are sorted by time. They are left in another order. */
static void add_incident(const struct view *view, struct story *story, struct hit *hits,
                         size_t count)
{
    struct arena *arena = view->arena;
    const struct entry *first = hits->entry;
    struct incident incident = {
        .at = first->at, .until = first->at, .cause = first->cause, .actor = first->actor};
    struct totals totals = {0};
    struct table nodes = {0};
    list_sort(hits, count, sizeof *hits, compare_ranks);
    for (size_t i = 0; i < count; i++) {
        const struct entry *entry = hits[i].entry;
        incident.until = GREATER(incident.until, GREATER(entry->at, entry->until));
        totals.pods += entry->pod_count;
        if (entry->node)
            table_slot(arena, &nodes, entry->node, strlen(entry->node));
        if (nodes.entries.count > totals.nodes.count)
            LIST_PUSH(arena, totals.nodes, entry->node);
        if (i > 0 && hits[i].rank == hits[i - 1].rank)
            continue;
        totals.workloads[hits[i].mark]++;
        LIST_PUSH(arena, incident.chapters, story->chapters.items[hits[i].rank]);
    }
    if (incident.chapters.count < 2)
        return;
    incident.node = totals.nodes.count == 1 ? totals.nodes.items[0] : NULL;
    incident.outage_count = totals.workloads[MARK_OUTAGE];
    incident.text = incident_text(view, &incident, &totals);
    LIST_PUSH(arena, story->incidents, incident);
}

static int compare_incidents(const void *left, const void *right)
{
    const struct incident *a = left;
    const struct incident *b = right;
    int order = COMPARE(b->outage_count, a->outage_count);
    order = order ? order : COMPARE(b->chapters.count, a->chapters.count);
    order = order ? order : COMPARE(a->at, b->at);
    order = order ? order : strcmp(a->text, b->text);
    return order ? order : COMPARE(a->chapters.items[0], b->chapters.items[0]);
}

void find_incidents(const struct view *view, struct story *story)
{
    hit_list hits = {0};
    for (size_t i = 0; i < story->chapters.count; i++)
        collect_hits(view->arena, story->chapters.items[i], i, &hits);
    LIST_SORT(hits, compare_hits);

    for (size_t first = 0, end = 0; first < hits.count; first = end) {
        for (end = first + 1; end < hits.count; end++) {
            if (compare_origins(&hits.items[first], &hits.items[end]) != 0 ||
                hits.items[end].entry->at - hits.items[end - 1].entry->at > INCIDENT_GAP)
                break;
        }
        add_incident(view, story, &hits.items[first], end - first);
    }
    LIST_SORT(story->incidents, compare_incidents);
}
