/* Clocks, held against the controllers' answers, which need no bodies and no versions.
 *
 * A controller that has been quiet writes only in answer to a write to its workload or to a pod of
 * that, and at once. Where answers lack such a write, and one shift of another clock gives more of
 * them one than any other shift, that clock is off by so much. */
#include "history/order/clocks.h"

#include <stdlib.h>

enum {
    MOST_GUESSES = 1 << 16, /* about one clock */
    NEAREST = 256,          /* writes on each side of an answer that may be its cause */
};

/* What an answer weighs, and what is too much for chance. */
enum { BY_STATUS = 2, BY_REQUEST = 3, STRONG = 6 };

struct family_write {
    const struct observation *write;
    const struct observation *family; /* one write to the topmost owner */
    uint32_t clock;
    moment from, until; /* by the readings so far */
};

typedef LIST(struct family_write) family_write_list;

/* That `cause` is what `answer` answers. */
struct guess {
    const struct family_write *cause, *answer;
    int64_t shift; /* of the cause's clock */
};

typedef LIST(struct guess) guess_list;

struct guessing {
    const struct clock_set *set;
    size_t *counts; /* by the clock of the cause */
    guess_list guesses;
    size_t explained, unexplained; /* answers */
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

static bool is_corrected(const struct family_write *write)
{
    return write->from != write->write->received;
}

static bool is_prompt(const struct family_write *cause, const struct family_write *answer)
{
    return cause->from < answer->until && cause->until > answer->from - ECHO_TIME;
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

static void guess_causes(struct guessing *guessing, const struct family_write *family, size_t count,
                         size_t index)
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
    const struct clock_reading *readings = guessing->set->readings;
    for (const struct family_write *near = first; near <= last; near++) {
        int64_t shift = near->until - answer->from;
        bool is_reaction = !is_prompt(near, answer) && shift > 0 && shift <= ECHO_TIME &&
                           !is_corrected(near) && !is_corrected(answer);
        if (near->clock != answer->clock && !is_reaction && may_be_cause(near, prompt) &&
            !(readings[near->clock].is_narrow && readings[answer->clock].is_narrow) &&
            (allows(&readings[near->clock], shift) || allows(&readings[answer->clock], -shift)) &&
            guessing->counts[near->clock]++ < MOST_GUESSES)
            LIST_PUSH(NULL, guessing->guesses, (struct guess){near, answer, shift});
    }
}

static struct guessing guess_all(const struct clock_set *set, const family_write_list *writes)
{
    struct arena scratch = {0};
    struct guessing guessing = {set, ARENA_ARRAY(&scratch, size_t, set->clocks.count),
                                .guesses = {0}};
    for (size_t first = 0, end = 0; first < writes->count; first = end) {
        while (end < writes->count && writes->items[end].family == writes->items[first].family)
            end++;
        for (size_t i = first; i < end; i++) {
            if (is_by_controller(&writes->items[i]))
                guess_causes(&guessing, &writes->items[first], end - first, i - first);
        }
    }
    arena_free(&scratch);
    return guessing;
}

static int compare_clocks(const struct guess *a, const struct guess *b)
{
    return a->cause->clock != b->cause->clock ? COMPARE(a->cause->clock, b->cause->clock)
                                              : COMPARE(a->answer->clock, b->answer->clock);
}

static int by_clocks_and_shift(const void *left, const void *right)
{
    const struct guess *a = left, *b = right;
    int order = compare_clocks(a, b);
    order = order ? order : COMPARE(a->shift, b->shift);
    order = order ? order : source_compare(&a->answer->write->source, &b->answer->write->source);
    return order ? order : source_compare(&a->cause->write->source, &b->cause->write->source);
}

/* Deadlines, retries and nodes also wake a controller, but then it writes a status or a pod first.
 */
static size_t weight_of(const struct guess *guess)
{
    const struct observation *answer = guess->answer->write;
    return answer->subresource == SUBRESOURCE_NONE && answer->kind != KIND_POD ? BY_REQUEST
                                                                               : BY_STATUS;
}

/* The shift that the clients' own clocks speak for, or NO_BOUND. */
static int64_t shift_by_clients(const struct clock_set *set, const struct guess *guess)
{
    const struct clock *cause = set->clocks.items[guess->cause->clock];
    const struct clock *answer = set->clocks.items[guess->answer->clock];
    if (cause->delay == NO_BOUND || answer->delay == NO_BOUND)
        return NO_BOUND;
    return cause->delay - set->readings[cause->index].ahead - answer->delay +
           set->readings[answer->index].ahead;
}

static bool is_early(const struct guess *guess)
{
    return guess->shift > 0 && actor_role(guess->cause->write->actor) == ROLE_CLIENT;
}

/* Guesses about two clocks that agree on a shift. */
struct peak {
    const struct guess *middle;
    size_t weight;         /* of the answers that they explain */
    size_t rival;          /* of those that the best other shift does */
    size_t as_it_is;       /* and none, or a slow controller */
    bool has_early_answer; /* some request is logged after what may be its answer */
};

/* `uses` has a zero for each of `writes`, and is left so. */
static struct peak find_peak(const struct guess *guesses, size_t count, int64_t by_clients,
                             const struct family_write *writes, uint32_t *uses)
{
    struct peak peak = {0};
    for (size_t first = 0, end = 0, explained = 0; first < count; first++) {
        for (; end < count && guesses[end].shift - guesses[first].shift <= ECHO_TIME; end++)
            explained += uses[guesses[end].answer - writes]++ ? 0 : weight_of(&guesses[end]);
        const struct guess *middle = &guesses[(first + end - 1) / 2];
        size_t weight = explained + (llabs(middle->shift - by_clients) <= SAME_CLOCK ? STRONG : 0);
        if (peak.middle && guesses[first].shift - peak.middle->shift > ECHO_TIME)
            peak.rival = GREATER(peak.rival, LESSER(peak.weight, weight));
        if (middle->shift >= -SETTLING_TIME && middle->cause->from < middle->answer->until)
            peak.as_it_is = GREATER(peak.as_it_is, weight);
        peak.has_early_answer |=
            is_early(&guesses[first]) && guesses[first].shift < REQUEST_TIMEOUT;
        if (weight > peak.weight) {
            peak.middle = middle;
            peak.weight = weight;
        }
        explained -= --uses[guesses[first].answer - writes] ? 0 : weight_of(&guesses[first]);
    }
    return peak;
}

/* It takes most to call a clock wrong, and less to refine one that is known to be. A slow
 * controller explains an answer that is late, but nothing explains one before its request. */
static bool is_convincing(const struct peak *peak)
{
    const struct guess *guess = peak->middle;
    bool is_request = is_early(guess);
    if (is_corrected(guess->cause) || is_prompt(guess->cause, guess->answer))
        return peak->weight > peak->rival || (is_request && is_corrected(guess->cause));
    return peak->weight > peak->rival && peak->weight > 2 * peak->as_it_is &&
           (is_request ? peak->weight > BY_STATUS
                       : peak->weight >= STRONG && 2 * peak->weight >= 3 * peak->rival);
}

/* Readings that the answers bear out stay as they are. Returns whether they must change. */
static bool add_bounds(bound_list *bounds, const struct clock_set *set, const struct guess *guess)
{
    const struct family_write *cause = guess->cause, *answer = guess->answer;
    bool are_corrected = is_corrected(cause) || is_corrected(answer);
    int64_t most = llabs(shift_by_clients(set, guess)) <= LEAST_SKEW ? SAME_CLOCK : 0;
    bool is_right = are_corrected ? -SAME_CLOCK <= guess->shift && guess->shift <= most
                                  : is_prompt(cause, answer);
    int64_t lead = cause->write->at - answer->write->received - (is_right ? guess->shift : 0);
    int64_t room = !is_right ? 0 : are_corrected ? LEAST_SKEW : SAME_CLOCK;
    bounds_add(bounds, answer->clock, cause->clock, lead + (is_right ? room : SAME_CLOCK));
    bounds_add(bounds, cause->clock, answer->clock, room - lead);
    return !is_right;
}

bool bounds_by_echo(const observation_list *observations, const struct clock_set *set,
                    bound_list *bounds)
{
    family_write_list writes = gather_families(observations, set);
    struct guessing guessing = guess_all(set, &writes);
    guess_list guesses = guessing.guesses;
    /* Controllers that are seldom prompt may be starved, and then a few answers show nothing. */
    bool are_prompt = guessing.explained >= guessing.unexplained;
    LIST_SORT(guesses, by_clocks_and_shift);

    struct arena scratch = {0};
    uint32_t *uses = ARENA_ARRAY(&scratch, uint32_t, writes.count);
    LIST(struct peak) peaks = {0};
    for (size_t first = 0, end = 0; first < guesses.count; first = end) {
        const struct guess *run = &guesses.items[first];
        while (end < guesses.count && !compare_clocks(run, &guesses.items[end]))
            end++;
        struct peak peak =
            find_peak(run, end - first, shift_by_clients(set, run), writes.items, uses);
        if (is_convincing(&peak) &&
            (are_prompt || peak.weight >= STRONG || is_corrected(peak.middle->cause)))
            LIST_PUSH(&scratch, peaks, peak);
        else if (are_prompt && peak.has_early_answer && !peak.as_it_is)
            set->readings[run->cause->clock].is_doubted = true;
    }
    /* What a strong peak corrects may be all that a weak one rests on. */
    bool is_any_off = false;
    for (int is_strong = 1; is_strong >= 0 && !is_any_off; is_strong--) {
        for (size_t i = 0; i < peaks.count; i++) {
            if ((peaks.items[i].weight >= STRONG) == is_strong)
                is_any_off |= add_bounds(bounds, set, peaks.items[i].middle);
        }
    }
    arena_free(&scratch);
    free(guesses.items);
    free(writes.items);
    return is_any_off;
}
