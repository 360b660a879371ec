/* Seeded properties of the history rules. */
#include "base/table.h"
#include "kube/controller.h"
#include "support/scene.h"
#include "support/verdict.h"

#include <criterion/criterion.h>

TestSuite(history_property, .timeout = 120);

enum { WALKS = 12, MOVES = 14, SEEDS = 3 };

static unsigned roll(uint64_t *dice, unsigned sides)
{
    *dice = *dice * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return sides ? (unsigned)(*dice >> 33) % sides : 0;
}

/* A scene whose Deployment controller is the model in kube/. */
struct walk {
    struct scene *scene;
    struct controller model;
    LIST(json_t *) sets; /* as in the model */
    uint64_t dice;
};

static amount number_at(json_t *object, const char *path)
{
    return json_integer_value(at(object, path));
}

static struct walk walk_begin(struct scene *scene, unsigned seed)
{
    static const int bounds[][2] = {{1, 0}, {0, 1}, {2, 1}, {3, 0}, {1, 1}};
    struct walk walk = {.scene = scene, .dice = seed};
    const int *chosen = bounds[roll(&walk.dice, COUNT_OF(bounds))];
    int desired = 3 + (int)roll(&walk.dice, 4);
    scene_move(scene, arena_format(test_arena(), "walk-%u", seed));
    scene_deploy(scene, arena_format(test_arena(),
                                     "{'replicas': %d, 'strategy': {'rollingUpdate':"
                                     " {'maxSurge': %d, 'maxUnavailable': %d}}}",
                                     desired, chosen[0], chosen[1]));
    walk.model = (struct controller){.arena = test_arena(),
                                     .strategy = {.type = STRATEGY_ROLLING,
                                                  .max_surge.value = chosen[0],
                                                  .max_unavailable.value = chosen[1]},
                                     .desired = desired};
    LIST_PUSH(test_arena(), walk.model.sets,
              (struct controlled_set){desired, desired, desired, desired + chosen[0]});
    LIST_PUSH(test_arena(), walk.sets, scene->current_set);
    return walk;
}

static void match_pods(struct scene *scene, json_t *set)
{
    size_t wanted = (size_t)number_at(set, "spec.replicas");
    while (scene_pod(scene, set, wanted)) {
        json_t *pod = scene_victim(scene, set);
        scene_stop_pod(scene, SET_CONTROLLER, pod);
        scene_finish_pod(scene, pod, 0);
    }
    while (wanted && !scene_pod(scene, set, wanted - 1))
        scene_add_pod(scene, set);
}

static bool sync_once(struct walk *walk)
{
    for (size_t i = 0; i < walk->sets.count; i++)
        walk->model.sets.items[i].available =
            number_at(walk->sets.items[i], "status.availableReplicas");
    controller_writes writes = {0};
    controller_sync(&walk->model, &writes);
    for (size_t i = 0; i < writes.count; i++) {
        const struct controller_write *write = &writes.items[i];
        if (write->set == walk->sets.count)
            LIST_PUSH(test_arena(), walk->sets, scene_begin_revision(walk->scene, (int)write->to));
        else
            scene_resize(walk->scene, DEPLOYMENT_CONTROLLER, walk->sets.items[write->set],
                         (int)write->to);
    }
    for (size_t i = 0; i < walk->sets.count; i++)
        match_pods(walk->scene, walk->sets.items[i]);
    scene_sync(walk->scene);
    return writes.count > 0;
}

static void ready_some_pods(struct walk *walk)
{
    json_t *pod;
    for (size_t i = 0; i < walk->sets.count; i++)
        for (size_t p = 0; (pod = scene_pod(walk->scene, walk->sets.items[i], p)); p++)
            if (!scene_is_ready(pod) && roll(&walk->dice, 3))
                scene_pod_runs(walk->scene, pod, true);
}

/* Scaling down in mid-rollout is proportional and may really pass the floor, so walks only grow. */
static void walk_on(struct walk *walk, unsigned moves)
{
    struct scene *scene = walk->scene;
    for (unsigned move = 0; move < moves; move++) {
        unsigned choice = move == 0 ? 0 : roll(&walk->dice, 8);
        if (choice == 0) {
            scene_set_container(scene, PIPELINE, arena_format(test_arena(), "2.%u", move), "");
            walk->model.new_set = CONTROLLER_NO_SET;
        } else if (choice == 1) {
            walk->model.desired += 1 + roll(&walk->dice, 2);
            scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'replicas': %d}}",
                        (int)walk->model.desired);
        } else {
            ready_some_pods(walk);
        }
        while (sync_once(walk))
            continue;
        scene_wait(scene, 0.5);
    }
}

static size_t count_findings(json_t *report, const char *namespace, const char *severity)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(at(report, "findings")); i++) {
        json_t *finding = json_array_get(at(report, "findings"), i);
        count += text_equal(text_at(finding, "group"), "history") &&
                 text_equal(text_at(finding, "severity"), severity) &&
                 (!namespace || text_equal(text_at(finding, "namespace"), namespace));
    }
    return count;
}

Test(history_property, the_controllers_arithmetic_breaks_no_bound)
{
    struct scene *scene = scene_new();
    for (unsigned seed = 1; seed <= WALKS; seed++) {
        struct walk walk = walk_begin(scene, seed);
        walk_on(&walk, MOVES);
        cr_assert_gt(walk.sets.count, 1);
    }
    json_t *report = scene_check(scene);
    cr_assert_eq(count_findings(report, NULL, "error") + count_findings(report, NULL, "warning"), 0,
                 "%s", history_verdict(report));
    cr_assert(!is_unknown(report, "surge-exceeded") && !is_unknown(report, "unavailable-exceeded"));
}

static void plant_surge(struct walk *walk)
{
    amount ceiling = bounds_resolve(&walk->model.strategy, walk->model.desired).ceiling;
    json_t *set = LIST_LAST(walk->sets);
    amount room = GREATER(0, ceiling - controller_requested(&walk->model));
    scene_resize(walk->scene, DEPLOYMENT_CONTROLLER, set,
                 (int)(number_at(set, "spec.replicas") + room + 1));
}

/* Takes away the ReplicaSet with the most ready pods, which is more than any of the bounds allow.
 */
static void plant_cut(struct walk *walk)
{
    json_t *largest = walk->sets.items[0];
    for (size_t i = 1; i < walk->sets.count; i++)
        if (number_at(walk->sets.items[i], "status.readyReplicas") >
            number_at(largest, "status.readyReplicas"))
            largest = walk->sets.items[i];
    scene_resize(walk->scene, DEPLOYMENT_CONTROLLER, largest, 0);
    match_pods(walk->scene, largest);
}

Test(history_property, one_planted_write_always_breaks_one)
{
    struct scene *scene = scene_new();
    for (unsigned seed = 1; seed <= WALKS; seed++) {
        struct walk walk = walk_begin(scene, seed);
        walk_on(&walk, 1 + roll(&walk.dice, MOVES / 2));
        (seed % 2 ? plant_surge : plant_cut)(&walk);
    }
    json_t *report = scene_check(scene);
    for (unsigned seed = 1; seed <= WALKS; seed++)
        cr_assert_eq(count_findings(report, arena_format(test_arena(), "walk-%u", seed), "error"),
                     1, "seed %u: %s", seed, history_verdict(report));
    cr_assert_eq(findings_of(report, "surge-exceeded"), WALKS / 2);
}

static text_list lines_of(const char *recording)
{
    text_list lines = {0};
    const char *text = shell("gzip -dc fixtures/recordings/%s/audit.jsonl.gz", recording).out;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        LIST_PUSH(test_arena(), lines, arena_text(test_arena(), text, (size_t)(end + 1 - text)));
    cr_assert_gt(lines.count, 50);
    return lines;
}

static const char *write_lines(const char *name, const char *const *lines, size_t count)
{
    struct buffer text = {0};
    for (size_t i = 0; i < count; i++)
        buffer_add_text(&text, lines[i]);
    const char *path = scratch_file(name, buffer_text(&text));
    buffer_free(&text);
    return path;
}

/* The findings and the counts, less the places that they cite. */
static json_t *substance_of(const char *path)
{
    json_t *findings = at(shell_json("rollaudit check -o json %s", path), "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i), *origins = at(finding, "origins");
        json_object_del(finding, "evidence");
        for (size_t o = 0; o < json_array_size(origins); o++)
            json_object_del(json_array_get(origins, o), "evidence");
    }
    json_t *samples =
        at(shell_json("rollaudit timeline -o json %s", path), "deployments.0.samples");
    cr_assert_gt(json_array_size(samples), 0);
    return json_pack("[OO]", findings, samples);
}

Test(history_property, shuffling_splitting_and_repeating_change_nothing)
{
    static const char *const recordings[] = {"no-probe-outage", "crashloop-undo",
                                             "drain-without-budget", "same-name-again"};
    for (size_t r = 0; r < COUNT_OF(recordings); r++) {
        text_list lines = lines_of(recordings[r]);
        json_t *expected = substance_of(write_lines("whole.log", lines.items, lines.count));
        uint64_t dice = r;
        for (size_t i = lines.count / 4; i > 0; i--) {
            const char *repeat = lines.items[roll(&dice, (unsigned)lines.count)];
            LIST_PUSH(test_arena(), lines, repeat);
        }
        for (size_t i = lines.count - 1; i > 0; i--) {
            size_t other = roll(&dice, (unsigned)i + 1);
            const char *line = lines.items[i];
            lines.items[i] = lines.items[other];
            lines.items[other] = line;
        }
        size_t cut = 1 + roll(&dice, (unsigned)lines.count - 1);
        write_lines("parts/b.log", lines.items, cut);
        write_lines("parts/a.log", lines.items + cut, lines.count - cut);
        json_t *actual = substance_of("$T/parts");
        cr_assert(json_equal(expected, actual), "%s", recordings[r]);
        json_decref(expected);
        json_decref(actual);
    }
}

/* Drops lines at random, or one run of them, as a lossy shipper or a lost rotation does. */
static text_list thin_out(text_list lines, unsigned seed)
{
    uint64_t dice = seed;
    size_t from = roll(&dice, (unsigned)lines.count), until = from + lines.count / 5;
    text_list kept = {0};
    for (size_t i = 0; i < lines.count; i++)
        if (seed % 3 == 0 ? i < from || i > until : roll(&dice, 100) >= (seed % 3 == 1 ? 4 : 30))
            LIST_PUSH(test_arena(), kept, lines.items[i]);
    return kept;
}

static const char *const healthy_recordings[] = {"rolling-clean",   "rolling-defaults",
                                                 "fencepost",       "recreate-clean",
                                                 "same-name-again", "scale-mid-rollout"};

static void expect_no_error(text_list lines, const char *recording, const char *loss)
{
    json_t *report =
        shell_json("rollaudit check -o json %s", write_lines("thin.log", lines.items, lines.count));
    cr_expect_eq(count_findings(report, NULL, "error"), 0, "%s, %s: %s", recording, loss,
                 history_verdict(report));
}

Test(history_property, removing_records_from_a_healthy_recording_makes_no_error)
{
    for (size_t r = 0; r < COUNT_OF(healthy_recordings); r++) {
        text_list lines = lines_of(healthy_recordings[r]);
        for (unsigned seed = 0; seed < 3 * SEEDS; seed++)
            expect_no_error(thin_out(lines, seed), healthy_recordings[r],
                            arena_format(test_arena(), "seed %u", seed));
    }
}

/* What audit policies and exports select records by. */
static const char *const traits[] = {"objectRef.resource", "verb", "objectRef.subresource",
                                     "user.username"};

enum { BY_RESOURCE_AND_VERB = 1 | 2 };

/* The record's values of the traits that have a bit in `mask`. */
static const char *class_of(json_t *record, unsigned mask)
{
    struct buffer name = {0};
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        buffer_format(&name, "%s ", mask & 1U << i ? text_at(record, traits[i]) : "*");
    return buffer_finish(&name, test_arena());
}

struct write_log {
    text_list lines;
    json_t *records;
};

static struct write_log writes_of(const char *recording, bool with_answers)
{
    struct write_log log = {.records = json_array()};
    text_list lines = lines_of(recording);
    for (size_t i = 0; i < lines.count; i++) {
        json_t *record = json_loads(lines.items[i], 0, NULL);
        if (!with_answers)
            json_object_del(record, "responseObject");
        if (!strstr("get list watch", text_at(record, "verb"))) {
            char *line = json_dumps(record, JSON_COMPACT);
            LIST_PUSH(test_arena(), log.lines, arena_format(test_arena(), "%s\n", line));
            json_array_append(log.records, record);
            free(line);
        }
        json_decref(record);
    }
    return log;
}

/* `tried` holds the losses so far, since many classes have the same members. */
static void remove_each_class(const char *recording, struct write_log log, unsigned mask,
                              struct table *tried)
{
    size_t count = log.lines.count;
    const char **classes = ARENA_ARRAY(test_arena(), const char *, count);
    bool *is_lost = ARENA_ARRAY(test_arena(), bool, count);
    text_list kept = {0};
    for (size_t i = 0; i < count; i++)
        classes[i] = class_of(json_array_get(log.records, i), mask);
    for (size_t member = 0; member < count; member++) {
        kept.count = 0;
        for (size_t i = 0; i < count; i++) {
            is_lost[i] = text_equal(classes[i], classes[member]);
            if (!is_lost[i])
                LIST_PUSH(test_arena(), kept, log.lines.items[i]);
        }
        void **slot = table_slot(test_arena(), tried, is_lost, count * sizeof *is_lost);
        if (!*slot)
            expect_no_error(kept, recording, classes[member]);
        *slot = tried;
    }
}

static void remove_updates_of_each_set(const char *recording, struct write_log log)
{
    for (size_t c = 0; c < log.lines.count; c++) {
        json_t *creation = json_array_get(log.records, c);
        if (!text_equal(class_of(creation, BY_RESOURCE_AND_VERB), "replicasets create * * "))
            continue;
        const char *name = text_at(creation, "objectRef.name");
        text_list kept = {0};
        for (size_t i = 0; i < log.lines.count; i++) {
            json_t *record = json_array_get(log.records, i);
            if (!text_equal(text_at(record, "verb"), "update") ||
                !text_equal(text_at(record, "objectRef.name"), name))
                LIST_PUSH(test_arena(), kept, log.lines.items[i]);
        }
        expect_no_error(kept, recording, name);
    }
}

static void remove_classes(bool with_answers)
{
    for (size_t r = 0; r < COUNT_OF(healthy_recordings); r++) {
        struct write_log log = writes_of(healthy_recordings[r], with_answers);
        struct table tried = {0};
        for (unsigned mask = 1; mask < 1U << COUNT_OF(traits); mask++)
            remove_each_class(healthy_recordings[r], log, mask, &tried);
        remove_updates_of_each_set(healthy_recordings[r], log);
        json_decref(log.records);
    }
}

Test(history_property, removing_a_class_of_records_makes_no_error)
{
    remove_classes(true);
}

Test(history_property, removing_a_class_of_records_from_a_log_of_requests_makes_no_error)
{
    remove_classes(false);
}
