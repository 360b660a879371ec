/* Dates dumps.
 *
 * A dump carries no time of its own. It was taken after its newest timestamp and after whatever
 * has a lower resourceVersion, and before the first change that it does not show. */
#include "base/bisect.h"
#include "history/order/order.h"

moment capture_time(const struct shared_tables *shared, const struct capture *capture)
{
    const moment *newest = table_get(&shared->newest_by_capture, TABLE_KEY(capture));
    return GREATER(*newest, capture ? capture->taken_at : MOMENT_UNKNOWN);
}

/* The counter of resourceVersions had reached `version` no sooner than `at`. */
struct tick {
    uint64_t version;
    moment at;
};

typedef LIST(struct tick) version_clock;

static int by_version(const void *left, const void *right)
{
    const struct tick *a = left, *b = right;
    return a->version != b->version ? COMPARE(a->version, b->version) : COMPARE(a->at, b->at);
}

static version_clock read_clock(struct builder *builder)
{
    version_clock clock = {0};
    for (size_t i = 0; i < builder->observations.count; i++) {
        const struct observation *observation = builder->observations.items[i];
        if (observation->version && !observation_is_logged(observation))
            LIST_PUSH(&builder->scratch, clock,
                      (struct tick){observation->version, observation_newest(observation)});
    }
    LIST_SORT(clock, by_version);
    for (size_t i = 1; i < clock.count; i++)
        clock.items[i].at = GREATER(clock.items[i].at, clock.items[i - 1].at);
    return clock;
}

static moment clock_at(const version_clock *clock, uint64_t version)
{
    size_t leading;
    BISECT(leading, clock->count, clock->items[leading].version <= version);
    return leading ? clock->items[leading - 1].at : MOMENT_UNKNOWN;
}

static uint64_t logged_version(const struct observation *write)
{
    return GREATER(stored_version(write), replaced_version(write));
}

static uint64_t top_logged_version(const struct working_state *working)
{
    uint64_t top = 0;
    for (size_t i = 0; i < working->entries.count; i++)
        top = GREATER(top, logged_version(working->entries.items[i].observation));
    return top;
}

/* An update of the dumped version may have changed nothing, unless a higher version follows. */
static bool supersedes(const struct observation *write, const struct observation *dumped,
                       uint64_t top)
{
    return dumped->version && top > dumped->version &&
           (stored_version(write) > dumped->version || replaced_version(write) >= dumped->version);
}

static void note_superseding_writes(const struct working_state *working)
{
    uint64_t top = working->sightings.count ? top_logged_version(working) : 0;
    size_t next = 0;
    for (size_t i = 0; i < working->sightings.count; i++) {
        const struct life_entry *sighting = &working->sightings.items[i];
        while (next < working->entries.count &&
               !supersedes(working->entries.items[next].observation, sighting->observation, top))
            next++;
        if (next < working->entries.count)
            sighting->snapshot->outdated_at =
                LESSER(sighting->snapshot->outdated_at, working->entries.items[next].at);
    }
}

static uint64_t top_version(const struct working_state *working)
{
    uint64_t dumped =
        working->sightings.count ? LIST_LAST(working->sightings).observation->version : 0;
    uint64_t logged = working->entries.count ? LIST_LAST(working->entries).observation->version : 0;
    return GREATER(dumped, logged);
}

static bool needs_dating(const struct dump_view *snapshot)
{
    return !snapshot->capture || !moment_known(snapshot->capture->taken_at);
}

static int latest_born_first(const void *left, const void *right)
{
    return COMPARE((*(struct tracked_object *const *)right)->life.created,
                   (*(struct tracked_object *const *)left)->life.created);
}

static int newest_first(const void *left, const void *right)
{
    return COMPARE((*(struct dump_view *const *)right)->newest,
                   (*(struct dump_view *const *)left)->newest);
}

/* Births come latest first. One hides the later ones of no higher a version, so both fall. */
static void add_birth(struct arena *arena, version_clock *births,
                      const struct tracked_object *tracked)
{
    struct tick birth = {top_version(tracked->working), tracked->life.created};
    while (births->count && LIST_LAST(*births).version <= birth.version)
        births->count--;
    LIST_PUSH(arena, *births, birth);
}

static moment first_birth_above(const version_clock *births, uint64_t version)
{
    size_t leading;
    BISECT(leading, births->count, births->items[leading].version > version);
    return leading ? births->items[leading - 1].at : MOMENT_NEVER;
}

/* A dump precedes each object of its kinds that is newer than all it holds, by time and version. */
static void note_later_births(struct builder *builder)
{
    LIST(const struct tracked_object *) lives = {0};
    for (size_t i = 0; i < builder->objects.count; i++)
        LIST_PUSH(&builder->scratch, lives, builder->objects.items[i]);
    LIST_SORT(lives, latest_born_first);
    LIST_SORT(builder->snapshots, newest_first);

    version_clock births[KIND_COUNT] = {0};
    for (size_t i = 0, next = 0; i < builder->snapshots.count; i++) {
        struct dump_view *snapshot = builder->snapshots.items[i];
        for (; next < lives.count && lives.items[next]->life.created > snapshot->newest + SECOND;
             next++)
            add_birth(&builder->scratch, &births[lives.items[next]->life.kind], lives.items[next]);
        for (enum kind kind = 0; kind < KIND_COUNT && needs_dating(snapshot); kind++) {
            moment birth = first_birth_above(&births[kind], snapshot->top_version);
            if (snapshot->kinds & KIND_BIT(kind))
                snapshot->outdated_at = LESSER(snapshot->outdated_at, birth);
        }
    }
}

/* The last write to one of its objects that the dump must be taken to show. */
static moment last_write_shown(const struct dump_view *snapshot)
{
    moment limit = snapshot->outdated_at - FIRST_ANSWER_LAG, last = MOMENT_UNKNOWN;
    for (size_t i = 0; i < snapshot->members.count; i++) {
        const life_entry_list *entries = &snapshot->members.items[i]->working->entries;
        size_t count;
        BISECT(count, entries->count, entries->items[count].at <= limit);
        if (count)
            last = GREATER(last, entries->items[count - 1].at);
    }
    return last;
}

static void date_snapshot(const version_clock *clock, struct dump_view *snapshot)
{
    snapshot->at = snapshot->newest;
    if (needs_dating(snapshot)) {
        moment ticked = clock_at(clock, snapshot->top_version);
        ticked = LESSER(ticked, snapshot->outdated_at - 1);
        snapshot->at = GREATER(snapshot->at, ticked);
        moment written = last_write_shown(snapshot);
        snapshot->at = GREATER(snapshot->at, written);
    }
}

static moment sighting_time(const version_clock *clock, const struct life_entry *sighting)
{
    const struct dump_view *snapshot = sighting->snapshot;
    if (!snapshot->is_stream && !snapshot->has_repeats)
        return snapshot->at;
    moment ticked = clock_at(clock, sighting->observation->version);
    moment at = GREATER(ticked, observation_newest(sighting->observation));
    return moment_known(at) ? at : snapshot->at;
}

static int by_version_and_time(const void *left, const void *right)
{
    const struct life_entry *a = left, *b = right;
    int order = COMPARE(a->observation->version, b->observation->version);
    if (!order)
        order = COMPARE(a->at, b->at);
    if (!order)
        order = COMPARE(a->observation->verb, b->observation->verb);
    return order ? order : source_compare(&a->observation->source, &b->observation->source);
}

/* Versions place a sighting among the writes to its object; its time does so where they cannot. */
static void merge_sightings(struct builder *builder, struct tracked_object *tracked)
{
    struct working_state *working = tracked->working;
    life_entry_list logged = working->entries, merged = {0};
    uint64_t top = top_logged_version(working);
    /* The writes before `next` are merged; none from there to `end` supersedes the sighting. Since
     * versions rise, `end` goes back only once, after the sightings that have no version. */
    size_t next = 0, end = 0;
    for (size_t i = 0; i < working->sightings.count; i++) {
        struct life_entry sighting = working->sightings.items[i];
        uint64_t version = sighting.observation->version;
        if (i && version && !working->sightings.items[i - 1].observation->version)
            end = next;
        size_t shown = next;
        for (; end < logged.count &&
               !supersedes(logged.items[end].observation, sighting.observation, top);
             end++) {
            const struct observation *write = logged.items[end].observation;
            if (is_creation(write) || (logged_version(write) && version))
                shown = end + 1;
        }
        while (shown < end && logged.items[shown].at <= sighting.at)
            shown++;
        for (; next < shown; next++)
            LIST_PUSH(&builder->scratch, merged, logged.items[next]);
        if (next < logged.count)
            sighting.at = LESSER(sighting.at, logged.items[next].at);
        if (merged.count && sighting.at <= LIST_LAST(merged).at) {
            sighting.at = LIST_LAST(merged).at;
            sighting.rank = LIST_LAST(merged).rank;
        }
        LIST_PUSH(&builder->scratch, merged, sighting);
        tracked_note_sighting(tracked, sighting.observation, sighting.at);
        builder_note_time(builder, sighting.at);
    }
    for (; next < logged.count; next++)
        LIST_PUSH(&builder->scratch, merged, logged.items[next]);
    working->entries = merged;
}

static int by_time(const void *left, const void *right)
{
    const struct dump_view *a = *(struct dump_view *const *)left,
                           *b = *(struct dump_view *const *)right;
    int order = a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->top_version, b->top_version);
    return order || !a->capture || !b->capture ? order
                                               : text_compare(a->capture->name, b->capture->name);
}

void date_snapshots(struct builder *builder)
{
    if (!builder->snapshots.count)
        return;
    version_clock clock = read_clock(builder);
    for (size_t i = 0; i < builder->objects.count; i++)
        note_superseding_writes(builder->objects.items[i]->working);
    for (size_t i = 0; i < builder->snapshots.count; i++) {
        if (!moment_known(builder->snapshots.items[i]->newest))
            builder->snapshots.items[i]->newest = GREATER(builder->history->end, 0);
    }
    note_later_births(builder);
    for (size_t i = 0; i < builder->snapshots.count; i++)
        date_snapshot(&clock, builder->snapshots.items[i]);
    LIST_SORT(builder->snapshots, by_time);
    for (size_t i = 0; i < builder->objects.count; i++) {
        struct tracked_object *tracked = builder->objects.items[i];
        life_entry_list *sightings = &tracked->working->sightings;
        for (size_t j = 0; j < sightings->count; j++)
            sightings->items[j].at = sighting_time(&clock, &sightings->items[j]);
        LIST_SORT(*sightings, by_version_and_time);
        if (sightings->count)
            merge_sightings(builder, tracked);
    }
}
