/* What the statement says of evidence that would mislead if it were taken at its word. */
#include "report/coverage/parts.h"

#include "base/zone.h"

#include <stdlib.h>

enum { MOST_LISTED = 3 };

static size_t most_listed(const struct view *view)
{
    return view->verbose ? SIZE_MAX : MOST_LISTED;
}

/* One sentence for each run of skews that are about the same. */
static void add_skews(const struct view *view, struct statement *statement)
{
    struct arena *arena = view->arena;
    const struct cluster_coverage *coverage = statement->coverage;
    for (size_t first = 0, end = 0; first < coverage->skews.count; first = end) {
        const struct skew *skew = &coverage->skews.items[first];
        text_list names = {0};
        for (; end < coverage->skews.count &&
               coverage->skews.items[end].ahead - skew->ahead <= SAME_CLOCK;
             end++)
            LIST_PUSH(arena, names,
                      text_or(coverage->skews.items[end].file,
                              text_or(coverage->skews.items[end].user, "the controllers")));
        int64_t ahead = skew[names.count / 2].ahead;
        if (llabs(ahead) < SAME_CLOCK)
            continue;
        text_list_sort(&names);
        LIST_PUSH(arena, statement->details,
                  arena_format(
                      arena,
                      "The clock of the API server that %s %s is about %s %s (clock skew). "
                      "Its times are corrected, by the order of the writes.",
                      skew->file ? "wrote" : "served", prose_list(arena, &names, most_listed(view)),
                      duration_format(llabs(ahead) + SAME_CLOCK / 2).text,
                      ahead > 0 ? "fast" : "slow"));
    }
    if (coverage->misordered_writes)
        LIST_PUSH(
            arena, statement->details,
            arena_format(arena,
                         "At %s the log's times contradict the resourceVersions, and no clock "
                         "skew explains it. The versions decide the order.",
                         prose_count(arena, coverage->misordered_writes, "write")));
}

static void add_doubted_clocks(const struct view *view, struct statement *statement)
{
    const skew_list *doubted = &statement->coverage->doubted_clocks;
    text_list names = {0};
    for (size_t i = 0; i < doubted->count; i++)
        LIST_PUSH(view->arena, names, text_or(doubted->items[i].file, doubted->items[i].user));
    if (names.count)
        LIST_PUSH(view->arena, statement->details,
                  arena_format(view->arena,
                               "The clock of the API server that %s %s may be fast: controllers "
                               "seem to answer its requests before they were made.",
                               doubted->items->file ? "wrote" : "served",
                               prose_list(view->arena, &names, most_listed(view))));
}

static void add_cuts(const struct view *view, struct statement *statement)
{
    struct arena *arena = view->arena;
    const struct cluster_coverage *coverage = statement->coverage;
    size_t listed = LESSER(coverage->cuts.count, most_listed(view));
    for (size_t i = 0; i < listed; i++) {
        const struct file_cut *cut = &coverage->cuts.items[i];
        const char *time = moment_known(cut->after)
                               ? arena_format(arena, ", after %s",
                                              zone_range(arena, view->zone, cut->after, cut->after))
                               : "";
        LIST_PUSH(arena, statement->details,
                  cut->source.line
                      ? arena_format(arena, "%s is cut off at line %u%s: the rest is missing.",
                                     cut->source.file, cut->source.line, time)
                      : arena_format(arena, "None of %s could be read.", cut->source.file));
    }
    if (listed < coverage->cuts.count)
        LIST_PUSH(arena, statement->details,
                  arena_format(arena, "So is the rest of %s.",
                               prose_count(arena, coverage->cuts.count - listed, "more file")));
}

void statement_add_flaws(const struct view *view, struct statement *statement)
{
    struct arena *arena = view->arena;
    const struct cluster_coverage *coverage = statement->coverage;
    for (size_t i = 0; i < LESSER(coverage->restores.count, most_listed(view)); i++) {
        struct interval restore = coverage->restores.items[i];
        LIST_PUSH(
            arena, statement->details,
            arena_format(
                arena,
                "resourceVersions go back in the gap from %s: etcd was restored, or "
                "another cluster's records follow. What came before and after is told separately.",
                zone_range(arena, view->zone, restore.from, restore.until)));
    }
    if (coverage->is_named_by_path)
        LIST_PUSH(arena, statement->details,
                  arena_format(arena,
                               "It is one of %zu clusters, and named by its path: objects of one "
                               "name are alive at once in different files.",
                               view->analysis->timeline->coverage.clusters.count));
    add_cuts(view, statement);
    add_skews(view, statement);
    add_doubted_clocks(view, statement);
    if (coverage->mixture)
        LIST_PUSH(arena, statement->details,
                  arena_format(arena,
                               "It is one of %zu clusters, and shares %s with another: objects of "
                               "one name are alive at once there.",
                               view->analysis->timeline->coverage.clusters.count,
                               coverage->mixture->older->source.file));
}
