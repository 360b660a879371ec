/* Finds where resourceVersions go back: etcd was restored, or the cluster was built again.
 *
 * Clocks that differ also put a lower version after a higher one. So only a controller's own
 * writes are compared, which all go one way, and only across a time in which nothing was written,
 * since a restore stops the API servers. One that bumps etcd's revision shows in the generations.
 */
#include "base/bisect.h"
#include "history/order/clusters.h"
#include "history/order/moments.h"
#include "history/order/order.h"

#include <stdlib.h>

/* A version that the cluster had reached by some time. */
struct mark {
    uint64_t version;
    moment at;
    symbol uid; /* of the object that was written, with its generation or 0 */
    int64_t generation;
};

struct search {
    struct arena arena;
    struct table marks;
    interval_list reversals;
};

static int by_arrival(const void *left, const void *right)
{
    const struct observation *a = *(const struct observation *const *)left;
    const struct observation *b = *(const struct observation *const *)right;
    if (a->received != b->received)
        return COMPARE(a->received, b->received);
    return a->version != b->version ? COMPARE(a->version, b->version)
                                    : source_compare(&a->source, &b->source);
}

/* `found` is the lowest version that the write shows to be current, and `left` the highest. */
static void compare_with_mark(struct search *search, const struct observation *write, symbol name,
                              uint64_t found, uint64_t left)
{
    const uintptr_t key[] = {(uintptr_t)write->actor->user, (uintptr_t)name,
                             name ? write->kind : 0};
    void **slot = table_slot(&search->arena, &search->marks, key, sizeof key);
    struct mark *mark = *slot = *slot ? *slot : ARENA_NEW(&search->arena, struct mark);
    int64_t generation = write->body == BODY_STORED && write->facts ? write->facts->generation : 0;
    bool is_older = found < mark->version ||
                    (write->uid == mark->uid && generation && generation < mark->generation);
    bool goes_back = is_older && write->received - mark->at > LOG_SILENCE;
    if (goes_back)
        LIST_PUSH(NULL, search->reversals, (struct interval){mark->at, write->received});
    if (goes_back || left >= mark->version)
        *mark = (struct mark){left, write->at, write->uid, generation};
}

/* When an object in a dump was created, if it has a version to go with that. */
static moment dumped_birth(const struct observation *observation)
{
    bool tells = !observation_is_logged(observation) && kind_is_counted(observation->kind) &&
                 observation->version && observation->facts;
    return tells ? observation->facts->created : MOMENT_UNKNOWN;
}

/* The log may end before the restore, and only a dump come after it. */
static void compare_dumps(struct search *search, const struct builder *builder, struct mark top)
{
    moment first = MOMENT_NEVER;
    for (size_t i = 0; top.version && i < builder->observations.count; i++) {
        const struct observation *dumped = builder->observations.items[i];
        if (dumped->version < top.version && dumped_birth(dumped) > top.at + REQUEST_TIMEOUT)
            first = LESSER(first, dumped_birth(dumped));
    }
    if (first != MOMENT_NEVER)
        LIST_PUSH(NULL, search->reversals, (struct interval){top.at, first});
}

static void search_namespace(void *context, size_t index, struct arena *arena)
{
    struct builder *builder = ((struct builder *const *)context)[index];
    observation_list writes = {0};
    for (size_t i = 0; i < builder->observations.count; i++) {
        const struct observation *write = observation_in_turn(&builder->observations, i);
        if (observation_is_logged(write) && write->kind != KIND_EVENT && write->name &&
            observation_took_effect(write) && (stored_version(write) || replaced_version(write)) &&
            actor_role(write->actor) != ROLE_CLIENT)
            LIST_PUSH(NULL, writes, write);
    }
    LIST_SORT(writes, by_arrival);
    struct search search = {0};
    struct mark top = {0};
    for (size_t i = 0; i < writes.count; i++) {
        const struct observation *write = writes.items[i];
        uint64_t stored = stored_version(write), base = replaced_version(write);
        compare_with_mark(&search, write, write->name, base ? base : stored, GREATER(base, stored));
        if (stored && surely_stores(write))
            compare_with_mark(&search, write, NULL, stored, stored);
        top = (struct mark){GREATER(stored, top.version), .at = GREATER(write->at, top.at)};
    }
    compare_dumps(&search, builder, top);
    if (builder->shared->newest_by_capture.entries.count)
        find_reversions(arena, builder);
    for (size_t i = 0; i < search.reversals.count; i++)
        LIST_PUSH(arena, builder->reversals, search.reversals.items[i]);
    free(search.reversals.items);
    free(writes.items);
    arena_free(&search.arena);
}

static moment_list times_of_writes(const observation_list *observations)
{
    moment_list times = {0};
    for (size_t i = 0; i < observations->count; i++) {
        const struct observation *write = observations->items[i];
        if (observation_is_logged(write) && observation_took_effect(write))
            LIST_PUSH(NULL, times, write->at);
        else if (moment_known(dumped_birth(write)))
            LIST_PUSH(NULL, times, dumped_birth(write));
    }
    LIST_SORT(times, by_moment);
    return times;
}

static struct interval longest_silence(const moment_list *times, struct interval within)
{
    struct interval longest = {0};
    size_t i;
    BISECT(i, times->count, times->items[i] <= within.from);
    for (moment from = within.from; from < within.until; i++) {
        moment until = i < times->count ? LESSER(times->items[i], within.until) : within.until;
        if (until - from > longest.until - longest.from)
            longest = (struct interval){from, until};
        from = until;
    }
    return longest;
}

void find_restores(struct run *run, const struct cluster_evidence *cluster)
{
    run_parallel(run, cluster->builders.count, search_namespace, cluster->builders.items);
    interval_list reversals = {0};
    for (size_t i = 0; i < cluster->builders.count; i++) {
        const interval_list *own = &cluster->builders.items[i]->reversals;
        for (size_t j = 0; j < own->count; j++)
            LIST_PUSH(NULL, reversals, own->items[j]);
    }
    if (!reversals.count)
        return;
    intervals_sort(&reversals);
    moment_list times = times_of_writes(&cluster->observations);

    /* One restore lies in all the reversals that overlap. */
    for (size_t i = 0; i < reversals.count;) {
        struct interval common = reversals.items[i];
        for (; i < reversals.count && reversals.items[i].from < common.until; i++)
            common = (struct interval){reversals.items[i].from,
                                       LESSER(common.until, reversals.items[i].until)};
        struct interval silence = longest_silence(&times, common);
        if (silence.until - silence.from > LOG_SILENCE)
            LIST_PUSH(&run->arena, cluster->coverage->restores, silence);
    }
    free(reversals.items);
    free(times.items);
}
