#include "explain/time_index.h"
#include "support/program.h"

#include <criterion/criterion.h>

TestSuite(time_index, .timeout = 60);

static unsigned next_below(unsigned *seed, unsigned limit)
{
    *seed = *seed * 1103515245U + 12345U;
    return (*seed >> 16) % limit;
}

static bool is_sized(const struct state *state)
{
    return state && state->replicas > 0;
}

static struct life *random_life(unsigned *seed)
{
    struct life *life = ARENA_NEW(test_arena(), struct life);
    moment at = next_below(seed, 50);
    for (unsigned left = 1 + next_below(seed, 6); left > 0; left--) {
        LIST_PUSH(test_arena(), life->states,
                  (struct state){.at = at, .replicas = (int32_t)next_below(seed, 2)});
        at += next_below(seed, 4);
    }
    return life;
}

static void assert_answer(struct time_index *time_index, life_list lives, moment at)
{
    life_list answer = time_index_at(time_index, at);
    size_t found = 0;
    for (size_t i = 0; i < lives.count; i++) {
        if (is_sized(life_state_at(lives.items[i], at)))
            cr_assert(found < answer.count && answer.items[found++] == lives.items[i]);
    }
    cr_assert_eq(found, answer.count);
}

Test(time_index, finds_what_a_look_at_every_life_finds)
{
    unsigned seed = 7;
    life_list lives = {0};
    while (lives.count < 60) {
        struct time_index time_index = time_index_of(test_arena(), lives, is_sized);
        for (moment at = 70; at >= -1; at--)
            assert_answer(&time_index, lives, at);
        assert_answer(&time_index, lives, MOMENT_UNKNOWN);
        assert_answer(&time_index, lives, MOMENT_NEVER);
        LIST_PUSH(test_arena(), lives, random_life(&seed));
    }
}
