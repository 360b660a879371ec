/* Clocks, held against the controllers' answers, which need no bodies and no versions.
 *
 * A controller that has been quiet writes only in answer to a write to its workload or to a pod of
 * that, and at once. Where answers lack such a write, and one shift of another clock gives more of
 * them one than any other shift, that clock is off by so much. */
#include "history/order/guesses.h"

#include <stdlib.h>

/* What an answer weighs, and what is too much for chance. */
enum { BY_STATUS = 2, BY_REQUEST = 3, STRONG = 6 };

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

/* A deadline, a retry or a node also wakes a controller, but to write a status or a pod. */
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
    struct peak peak = {.middle = guesses};
    for (size_t first = 0, end = 0, explained = 0; first < count; first++) {
        for (; end < count && guesses[end].shift - guesses[first].shift <= ECHO_TIME; end++)
            explained += uses[guesses[end].answer - writes]++ ? 0 : weight_of(&guesses[end]);
        const struct guess *middle = &guesses[(first + end - 1) / 2];
        size_t weight = explained + (llabs(middle->shift - by_clients) <= SAME_CLOCK ? STRONG : 0);
        if (guesses[first].shift - peak.middle->shift > ECHO_TIME)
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
    struct guessing guessing = guess_causes(observations, set);
    family_write_list writes = guessing.writes;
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
