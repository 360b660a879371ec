/* The questions that the evidence cannot answer, and what would. */
#include "report/coverage/parts.h"

#define NEEDS_LOG "an audit log"
#define NEEDS_BODIES "the RequestResponse level (see 'rollaudit collect --audit-policy')"
#define NEEDS_EVENTS "events ('kubectl get events -o json'), which are kept for about an hour"

static void add_blind_spot(struct arena *arena, struct statement *statement, const char *question,
                           const char *needs)
{
    LIST_PUSH(arena, statement->blind_spots, (struct open_question){question, needs});
}

static void add_blind_spots_of_log(struct arena *arena, struct statement *statement)
{
    const struct cluster_coverage *coverage = statement->coverage;
    if (owners_levels(coverage) & 1U << LEVEL_METADATA)
        add_blind_spot(arena, statement, "what each write changed, nor exact counts", NEEDS_BODIES);
    else if (channel_level(coverage, CHANNEL_POD_STATUS) == LEVEL_METADATA)
        add_blind_spot(arena, statement, "exactly when pods were ready", NEEDS_BODIES);
    else if (owners_levels(coverage) & 1U << LEVEL_REQUEST ||
             channel_level(coverage, CHANNEL_PODS) == LEVEL_REQUEST)
        add_blind_spot(arena, statement, "for certain what the server stored", NEEDS_BODIES);

    if (channel_is_logged(coverage, CHANNEL_PODS) &&
        !channel_is_logged(coverage, CHANNEL_POD_STATUS))
        add_blind_spot(arena, statement, "exactly when pods were ready",
                       "an audit policy that logs pods/status");
    if (coverage->doubted_clocks.count)
        add_blind_spot(arena, statement, "the order of that server's writes, nor any origin",
                       NEEDS_BODIES);
    if (coverage->cuts.count)
        add_blind_spot(arena, statement, "what the part that is cut off held",
                       "a whole copy of that file");
    if (coverage->gaps.count > coverage->restores.count || statement->lacks_writes)
        add_blind_spot(arena, statement,
                       coverage->gaps.count ? "what happened in a gap"
                                            : "the writes that it has lost",
                       "the log's other rotations, from every API server");
    if (coverage->log.from - coverage->span.from > CLOCK_SLACK)
        add_blind_spot(arena, statement, "who changed what before the log begins",
                       "its earlier rotations");
}

static const char *dump_of(struct arena *arena, kind_set kinds)
{
    struct buffer resources = {0};
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (kinds & KIND_BIT(kind))
            buffer_join(&resources, ",", kind_resource(kind));
    }
    return arena_format(arena, "a dump ('kubectl get %s -o json')",
                        buffer_finish(&resources, arena));
}

void statement_add_blind_spots(struct arena *arena, struct statement *statement)
{
    const struct cluster_coverage *coverage = statement->coverage;
    bool has_events = moment_known(coverage->events.from);
    if (coverage_has_log(coverage)) {
        add_blind_spots_of_log(arena, statement);
        if (!has_events && core_levels(coverage) != 0)
            add_blind_spot(arena, statement, "which probes or mounts failed", NEEDS_EVENTS);
        return;
    }

    add_blind_spot(arena, statement, "who made a change, nor exact past counts", NEEDS_LOG);
    if (!has_events)
        add_blind_spot(arena, statement, "what happened to pods that are gone", NEEDS_EVENTS);
    kind_set tree = KIND_BIT(KIND_POD);
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        if (statement->kinds & KIND_BIT(kind->kind))
            tree |= KIND_BIT(kind->kind) | KIND_BIT(kind->revision_kind);
    }
    if ((coverage->dumped_kinds & tree) != tree)
        add_blind_spot(arena, statement, "the whole of what runs now", dump_of(arena, tree));
}
