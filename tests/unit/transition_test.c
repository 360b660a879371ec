#include "kube/transition.h"

#include "support/tree.h"

#include <criterion/criterion.h>

TestSuite(transition, .timeout = 60);

/* The line stands for the object's place in its list. */
static void add(object_list *objects, enum kind kind, const struct node *root, const char *file)
{
    struct source source = {.file = file, .line = (uint32_t)objects->count};
    LIST_PUSH(test_arena(), *objects,
              (struct object){.kind = kind, .name = "web", .root = root, .source = source});
}

static void note_counterpart(void *places, const struct transition *transition)
{
    ((uint32_t *)places)[transition->proposed->object->source.line] =
        transition->running->object->source.line;
}

static const uint32_t *counterparts(const object_list *running, const object_list *proposed)
{
    uint32_t *places = ARENA_ARRAY(test_arena(), uint32_t, proposed->count);
    transitions_visit(running, proposed, note_counterpart, places);
    return places;
}

Test(transition, the_longest_common_ending_pairs_definitions_and_then_the_first)
{
    static const char *const old[] = {"old/a.json", "old/dev/web.yaml", "old/prod/web.yaml"};
    static const char *const new[] = {"new/prod/web.yaml", "new/qa/web.yaml", "-"};
    object_list running = {0}, proposed = {0};
    for (size_t i = 0; i < COUNT_OF(old); i++) {
        add(&running, KIND_SERVICE, tree("{'spec':{}}"), old[i]);
        add(&proposed, KIND_SERVICE, tree("{'spec':{}}"), new[i]);
    }
    const uint32_t *places = counterparts(&running, &proposed);
    cr_expect(places[0] == 2 && places[1] == 1 && places[2] == 0);
}

/* Trying every pair would outlast the time limit in the next two. */
enum { MANY = 100000 };

Test(transition, many_environments_find_their_own)
{
    const struct node *root = tree("{'spec':{}}");
    object_list running = {0}, proposed = {0};
    for (int i = 0; i < MANY; i++) {
        add(&running, KIND_SERVICE, root, arena_format(test_arena(), "old/%d/web.yaml", i));
        add(&proposed, KIND_SERVICE, root, arena_format(test_arena(), "new/%d/web.yaml", i));
    }
    const uint32_t *places = counterparts(&running, &proposed);
    size_t right = 0;
    for (size_t i = 0; i < MANY; i++)
        right += places[i] == i;
    cr_expect_eq(right, MANY);
}

Test(transition, repeated_deployments_go_with_the_last_rollout_that_names_them)
{
    const struct node *root = tree("{'spec':{'workloadRef':{'kind':'Deployment','name':'web'}}}");
    const char *file = "all.yaml";
    object_list objects = {0};
    for (int i = 0; i < 2 * MANY; i++)
        add(&objects, i < MANY ? KIND_DEPLOYMENT : KIND_ARGO_ROLLOUT, root, file);
    const struct member *members = object_set_build(test_arena(), &objects).members.items;
    cr_expect_eq(members[MANY / 2].maker->partner, &members[2 * MANY - 1]);
    cr_expect_eq(members[MANY].maker->partner, &members[MANY - 1]);
}
