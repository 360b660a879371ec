/* Which writes the log has, and when it runs. order/survey.c does the measuring. */
#include "base/bisect.h"
#include "history/logged.h"

/* CHANNEL_COUNT for a kind that is written too seldom for silence to say that it is not logged. */
static enum channel channel_of(enum kind kind, enum subresource subresource)
{
    if (kind == KIND_POD && subresource == SUBRESOURCE_STATUS)
        return CHANNEL_POD_STATUS;
    return kind_is_counted(kind) || kind == KIND_EVENT ? channel_of_kind(kind) : CHANNEL_COUNT;
}

/* Deletes, bindings and evictions are answered with no object at any level, so they tell nothing.
 */
void count_write(uint64_t writes[CHANNEL_COUNT][LEVEL_COUNT], const struct observation *write)
{
    enum channel channel = channel_of(write->kind, write->subresource);
    bool tells = write->verb < VERB_DELETE && write->subresource != SUBRESOURCE_BINDING &&
                 write->subresource != SUBRESOURCE_EVICTION;
    if (channel == CHANNEL_COUNT || !tells || !observation_took_effect(write))
        return;
    writes[channel][write->body == BODY_STORED ? LEVEL_RESPONSE
                    : write->body == BODY_NONE ? LEVEL_METADATA
                                               : LEVEL_REQUEST]++;
}

bool coverage_level(const struct cluster_coverage *coverage, enum channel channel,
                    enum audit_level *level)
{
    const uint64_t *writes = coverage->writes[channel];
    *level = LEVEL_METADATA;
    for (enum audit_level other = LEVEL_REQUEST; other < LEVEL_COUNT; other++) {
        if (writes[other] > writes[*level])
            *level = other;
    }
    return writes[*level] > 0;
}

static int by_start(const void *left, const void *right)
{
    const struct interval *a = left, *b = right;
    return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(a->until, b->until);
}

void intervals_sort(interval_list *intervals)
{
    LIST_SORT(*intervals, by_start);
}

void intervals_merge(interval_list *intervals)
{
    intervals_sort(intervals);
    size_t kept = 0;
    for (size_t i = 0; i < intervals->count; i++) {
        struct interval next = intervals->items[i];
        if (kept && next.from - CLOCK_SLACK <= intervals->items[kept - 1].until)
            intervals->items[kept - 1].until =
                GREATER(intervals->items[kept - 1].until, next.until);
        else
            intervals->items[kept++] = next;
    }
    intervals->count = kept;
}

/* The middle of the silence parts two epochs, so that a corrected clock moves no record across. */
size_t coverage_epoch_at(const struct cluster_coverage *coverage, moment at)
{
    const struct interval *restores = coverage->restores.items;
    size_t i;
    BISECT(i, coverage->restores.count, restores[i].from / 2 + restores[i].until / 2 < at);
    return i;
}

/* How many gaps end at or before `at`. */
static size_t gaps_before(const struct cluster_coverage *coverage, moment at)
{
    size_t leading;
    BISECT(leading, coverage->gaps.count, coverage->gaps.items[leading].until <= at);
    return leading;
}

static struct interval unbroken_around(const struct cluster_coverage *coverage, moment at)
{
    size_t before = gaps_before(coverage, at);
    struct interval run = {before ? coverage->gaps.items[before - 1].until : coverage->log.from,
                           before < coverage->gaps.count ? coverage->gaps.items[before].from
                                                         : coverage->log.until};
    return moment_known(run.from) && run.from <= at && at <= run.until ? run : INTERVAL_UNKNOWN;
}

bool coverage_is_logged(const struct cluster_coverage *coverage, moment from, moment until)
{
    struct interval run = unbroken_around(coverage, from);
    return moment_known(run.from) && until <= run.until;
}

bool hides_its_losses(const struct cluster_coverage *coverage, enum kind kind)
{
    enum audit_level level;
    return coverage->loses_records && kind_is_counted(kind) &&
           coverage_level(coverage, channel_of_kind(kind), &level) && level == LEVEL_METADATA;
}

/* A log may have been cut down to other namespaces, or its policy may leave a resource out. */
static bool logs_kind(const struct builder *builder, enum kind kind)
{
    enum channel channel = channel_of(kind, SUBRESOURCE_NONE);
    enum audit_level level;
    const struct cluster_coverage *coverage = builder->history->coverage;
    return builder->is_logged && !hides_its_losses(coverage, kind) &&
           (channel == CHANNEL_COUNT || coverage_level(coverage, channel, &level) ||
            (kind == KIND_POD && coverage_level(coverage, CHANNEL_POD_STATUS, &level)));
}

struct interval births_logged_around(const struct builder *builder, enum kind kind, moment at)
{
    return logs_kind(builder, kind) ? unbroken_around(builder->history->coverage, at)
                                    : INTERVAL_UNKNOWN;
}

/* Controllers update each ReplicaSet as soon as it exists, so a log with none of that leaves it
 * out, and says nothing of a size beyond the creation. */
struct interval logged_around(const struct builder *builder, enum kind kind, moment at)
{
    return kind == KIND_REPLICA_SET && !builder->history->coverage->has_set_updates
               ? INTERVAL_UNKNOWN
               : births_logged_around(builder, kind, at);
}

enum counted counted_by(const struct life *owner)
{
    const struct workload_kind *kind = workload_kind_of(owner->kind);
    return !kind || kind->revision_kind == KIND_REPLICA_SET ? COUNTED_ACTIVE_PODS
           : kind->pins_pods                                ? COUNTED_NODES
                                                            : COUNTED_ALL_PODS;
}

const struct workload_status *lasting_status(const struct life *life, const struct state *state)
{
    bool is_kept_current = life->history->coverage->status_logged & KIND_BIT(life->kind);
    return is_kept_current || !observation_is_logged(state->proof)
               ? state_workload_status(life, state)
               : NULL;
}
