#include "history/order/guesses.h"

enum {
    MOST_GUESSES = 1 << 16, /* about one clock */
    NEAREST = 256,          /* writes on each side of an answer that may be its cause */
};

static const void *owner_named(const struct table *owners, symbol namespace, struct span name)
{
    const void *key[] = {table_get(owners, name.data, name.length), namespace};
    return key[0] ? table_get(owners, TABLE_KEY(key)) : NULL;
}

/* Controllers name what they make after its owner, with a dash and one more word. */
static const void *family_of(const struct table *owners, const struct observation *write)
{
    struct span name = symbol_span(write->name);
    const void *family = owner_named(owners, write->namespace, name);
    for (int up = write->kind == KIND_POD ? 2 : !kind_is_workload(write->kind); up > 0; up--) {
        while (name.length && name.data[--name.length] != '-')
            continue;
        const void *owner = owner_named(owners, write->namespace, name);
        family = owner ? owner : family;
    }
    return family;
}

/* A kubelet's write counts unless its body shows that it left the pod's readiness alone. */
static bool can_cause(const struct observation *write)
{
    if (!is_timed_write(write) || !write->name || write->subresource == SUBRESOURCE_BINDING)
        return false;
    if (write->kind != KIND_POD)
        return kind_keeps_pods(write->kind) || write->kind == KIND_CONTROLLER_REVISION;
    const struct pod_status *status = write->facts ? write->facts->pod : NULL;
    return write->body != BODY_PATCH || !status || pod_is_finished(status) ||
           (status->ready && status->ready->status != TRUTH_UNKNOWN);
}

static int by_family_and_time(const void *left, const void *right)
{
    const struct family_write *a = left, *b = right;
    if (a->family != b->family) {
        int order = text_compare(a->family->name, b->family->name);
        return order ? order : text_compare(a->family->namespace, b->family->namespace);
    }
    return a->from != b->from ? COMPARE(a->from, b->from)
                              : source_compare(&a->write->source, &b->write->source);
}

static family_write_list gather_families(const observation_list *observations,
                                         const struct clock_set *set)
{
    struct arena scratch = {0};
    struct table owners = {0}; /* a name's text to its symbol, and that with a namespace to one */
    for (size_t i = 0; i < observations->count; i++) {
        const struct observation *write = observations->items[i];
        if (write->kind == KIND_POD || !can_cause(write))
            continue;
        const void *key[] = {write->name, write->namespace};
        void **slot = table_slot(&scratch, &owners, TABLE_KEY(key));
        if (!*slot) {
            *slot = (void *)write;
            *table_slot(&scratch, &owners, write->name, strlen(write->name)) = (void *)write->name;
        }
    }
    family_write_list writes = {0};
    for (size_t i = 0; i < observations->count; i++) {
        const struct observation *write = observations->items[i];
        const void *family = can_cause(write) ? family_of(&owners, write) : NULL;
        if (!family)
            continue;
        uint32_t clock = clock_of(set, write)->index;
        int64_t ahead = set->readings[clock].ahead;
        LIST_PUSH(NULL, writes,
                  (struct family_write){write, family, clock, write->received - ahead,
                                        write->at - ahead});
    }
    arena_free(&scratch);
    LIST_SORT(writes, by_family_and_time);
    return writes;
}

static bool is_by_controller(const struct family_write *write)
{
    enum role role = actor_role(write->write->actor);
    return role == ROLE_ROLLOUT_CONTROLLER || role == ROLE_POD_CONTROLLER ||
           role == ROLE_GARBAGE_COLLECTOR;
}

/* A write that explains the answer as it stands leaves only its own clock open to doubt, and that
 * of a removal of the same pod, which may have caused both. */
static bool may_be_cause(const struct family_write *write, const struct family_write *prompt)
{
    return !prompt || write->clock == prompt->clock ||
           (observation_is_removal(write->write) && write->write->name == prompt->write->name &&
            actor_role(write->write->actor) == ROLE_CLIENT);
}

static bool allows(const struct clock_reading *reading, int64_t shift)
{
    return reading->lead.least - ECHO_TIME <= reading->ahead + shift &&
           reading->ahead + shift <= reading->lead.most + ECHO_TIME;
}

/* `counts` are of the guesses about each clock. */
static void guess_for(struct guessing *guessing, const struct clock_set *set, size_t *counts,
                      const struct family_write *family, size_t count, size_t index)
{
    const struct family_write *answer = &family[index], *prompt = NULL;
    const struct family_write *first = answer - LESSER(index, NEAREST);
    const struct family_write *last = answer + LESSER(count - 1 - index, NEAREST);
    for (const struct family_write *near = answer;
         near > first && near[-1].from > answer->from - REQUEST_TIMEOUT; near--) {
        if (is_prompt(near - 1, answer) && near[-1].clock == answer->clock) {
            guessing->explained += !is_by_controller(near - 1) && near == answer;
            return;
        }
        prompt = !prompt && is_prompt(near - 1, answer) ? near - 1 : prompt;
    }
    guessing->explained += prompt != NULL;
    guessing->unexplained += !prompt;
    const struct clock_reading *readings = set->readings;
    for (const struct family_write *near = first; near <= last; near++) {
        int64_t shift = near->until - answer->from;
        bool is_reaction = !is_prompt(near, answer) && shift > 0 && shift <= ECHO_TIME &&
                           !is_corrected(near) && !is_corrected(answer);
        if (near->clock != answer->clock && !is_reaction && may_be_cause(near, prompt) &&
            !(readings[near->clock].is_narrow && readings[answer->clock].is_narrow) &&
            (allows(&readings[near->clock], shift) || allows(&readings[answer->clock], -shift)) &&
            counts[near->clock]++ < MOST_GUESSES)
            LIST_PUSH(NULL, guessing->guesses, (struct guess){near, answer, shift});
    }
}

struct guessing guess_causes(const observation_list *observations, const struct clock_set *set)
{
    struct arena scratch = {0};
    size_t *counts = ARENA_ARRAY(&scratch, size_t, set->clocks.count);
    struct guessing guessing = {.writes = gather_families(observations, set)};
    const family_write_list *writes = &guessing.writes;
    for (size_t first = 0, end = 0; first < writes->count; first = end) {
        while (end < writes->count && writes->items[end].family == writes->items[first].family)
            end++;
        for (size_t i = first; i < end; i++) {
            if (is_by_controller(&writes->items[i]))
                guess_for(&guessing, set, counts, &writes->items[first], end - first, i - first);
        }
    }
    arena_free(&scratch);
    return guessing;
}
