/* Which clock timed each write. */
#include "history/order/clocks.h"
#include "history/order/moments.h"
#include "history/order/rivals.h"

struct clock_key {
    symbol name, address;
};

/* The controllers have a user each, but share one process and so one connection. */
static struct clock_key client_of(const struct actor *actor)
{
    bool is_controller = text_starts_with(actor->agent, "kube-controller-manager/");
    return (struct clock_key){is_controller ? NULL : actor->user, actor->address};
}

static struct clock_key key_of(const struct clock_set *set, const struct observation *write)
{
    return set->is_by_client ? client_of(write->actor)
                             : (struct clock_key){write->source.file, NULL};
}

const struct clock *clock_of(const struct clock_set *set, const struct observation *write)
{
    struct clock_key key = key_of(set, write);
    return table_get(&set->by_key, TABLE_KEY(key));
}

static int by_name(const void *left, const void *right)
{
    const struct clock *a = *(struct clock *const *)left, *b = *(struct clock *const *)right;
    int order = text_compare(a->name, b->name);
    return order ? order : text_compare(a->address, b->address);
}

static void number_clocks(struct arena *arena, struct clock_set *set)
{
    LIST_SORT(set->clocks, by_name);
    for (uint32_t i = 0; i < set->clocks.count; i++)
        set->clocks.items[i]->index = i;
    set->readings = ARENA_ARRAY(arena, struct clock_reading, set->clocks.count);
}

struct clock_set clocks_find(struct arena *arena, const observation_list *observations,
                             bool is_by_client)
{
    struct clock_set set = {.is_by_client = is_by_client};
    struct clock *clock = NULL;
    for (size_t i = 0; i < observations->count; i++) {
        const struct observation *write = observation_in_turn(observations, i);
        if (!observation_is_logged(write))
            continue;
        struct clock_key key = key_of(&set, write);
        if (!clock || clock->name != key.name || clock->address != key.address)
            clock = table_get(&set.by_key, TABLE_KEY(key));
        if (!clock) {
            *table_slot(arena, &set.by_key, TABLE_KEY(key)) = clock =
                ARENA_NEW(arena, struct clock);
            *clock = (struct clock){key.name, key.address, .span = INTERVAL_UNKNOWN};
            LIST_PUSH(arena, set.clocks, clock);
        }
        set.lacks_versions |= write->kind == KIND_POD && write->subresource == SUBRESOURCE_STATUS &&
                              !write->version && observation_succeeded(write);
        clock->writes++;
        widen(&clock->span, write->at);
    }
    number_clocks(arena, &set);
    return set;
}

/* A part of Kubernetes writes to a file. Unlike people, those keep their connections. */
struct visit {
    struct clock_key client;
    const struct clock *file;
};

typedef LIST(struct visit) visit_list;

static int by_client_and_time(const void *left, const void *right)
{
    const struct visit *a = left, *b = right;
    int order = text_compare(a->client.name, b->client.name);
    order = order ? order : text_compare(a->client.address, b->client.address);
    order = order ? order : COMPARE(a->file->span.from, b->file->span.from);
    return order ? order : COMPARE(a->file->index, b->file->index);
}

static visit_list find_visits(struct arena *arena, const observation_list *observations,
                              const struct clock_set *files)
{
    visit_list visits = {0};
    struct table seen = {0};
    for (size_t i = 0; i < observations->count; i++) {
        const struct observation *write = observations->items[i];
        const void *key[] = {write->actor, write->source.file};
        void **slot =
            observation_is_logged(write) ? table_slot(arena, &seen, TABLE_KEY(key)) : NULL;
        if (!slot || *slot)
            continue;
        *slot = arena;
        if (actor_role(write->actor) != ROLE_CLIENT)
            LIST_PUSH(arena, visits,
                      (struct visit){client_of(write->actor), clock_of(files, write)});
    }
    LIST_SORT(visits, by_client_and_time);
    return visits;
}

struct clock_set clocks_of_servers(struct arena *arena, const observation_list *observations,
                                   const struct clock_set *files)
{
    struct lot *lots = ARENA_ARRAY(arena, struct lot, files->clocks.count);
    visit_list visits = find_visits(arena, observations, files);
    for (size_t i = 1; i < visits.count; i++) {
        const struct visit *last = &visits.items[i - 1], *next = &visits.items[i];
        int64_t pause = next->file->span.from - last->file->span.until;
        if (last->client.name == next->client.name &&
            last->client.address == next->client.address && pause >= 0 &&
            pause <= HEARTBEAT_SILENCE)
            lots_join(&lots[last->file->index], &lots[next->file->index]);
    }

    struct clock_set set = {0};
    struct clock **servers = ARENA_ARRAY(arena, struct clock *, files->clocks.count);
    for (size_t i = 0; i < files->clocks.count; i++) {
        const struct clock *file = files->clocks.items[i];
        struct clock **server = &servers[lot_leader(&lots[i]) - lots];
        if (!*server) {
            *server =
                arena_copy(arena, &(struct clock){file->name, .span = file->span}, sizeof **server);
            LIST_PUSH(arena, set.clocks, *server);
        }
        (*server)->writes += file->writes;
        widen(&(*server)->span, file->span.from);
        widen(&(*server)->span, file->span.until);
        struct clock_key key = {file->name, NULL};
        *table_slot(arena, &set.by_key, TABLE_KEY(key)) = *server;
    }
    number_clocks(arena, &set);
    return set;
}

static int by_lead_and_name(const void *left, const void *right)
{
    const struct skew *a = left, *b = right;
    int order = a->ahead != b->ahead ? COMPARE(a->ahead, b->ahead) : text_compare(a->file, b->file);
    return order ? order : text_compare(a->user, b->user);
}

void clocks_note(struct arena *arena, const struct clock_set *set,
                 struct cluster_coverage *coverage)
{
    for (size_t i = 0; i < set->by_key.entries.count; i++) {
        const struct table_entry *entry = &set->by_key.entries.items[i];
        symbol name = ((const struct clock_key *)entry->key)->name;
        const struct clock_reading *reading = &set->readings[((struct clock *)entry->value)->index];
        struct skew skew = {set->is_by_client ? NULL : name, set->is_by_client ? name : NULL,
                            reading->ahead};
        if (reading->ahead)
            LIST_PUSH(arena, coverage->skews, skew);
        if (reading->is_doubted)
            LIST_PUSH(arena, coverage->doubted_clocks, skew);
    }
    LIST_SORT(coverage->skews, by_lead_and_name);
    LIST_SORT(coverage->doubted_clocks, by_lead_and_name);
}
