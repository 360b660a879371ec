/* The recordings' rollouts, from whole evidence and from parts of it. */
#include "base/buffer.h"
#include "base/list.h"
#include "support/recording.h"
#include "support/verdict.h"

#include <criterion/criterion.h>

TestSuite(timeline_recordings, .timeout = 120);

static json_t *timeline_of(const char *name, enum cut cut, bool with_dump)
{
    const char *folder = arena_format(test_arena(), RECORDING("%s"), name);
    return shell_json("rollaudit timeline -o json %s",
                      recording_evidence(folder, (struct mishap){cut, .with_dump = with_dump}));
}

/* "2 template ci:deployer stalled" for each rollout, with "-" for an unknown. */
static const char *rollouts_of(json_t *timeline, size_t deployment)
{
    json_t *rollouts = at(json_array_get(at(timeline, "deployments"), deployment), "rollouts");
    struct buffer line = {0};
    for (size_t i = 0; i < json_array_size(rollouts); i++) {
        json_t *rollout = json_array_get(rollouts, i);
        const char *actor = text_or(json_string_value(at(rollout, "actor")), "-");
        buffer_format(&line, "%s%d %s %s %s", i ? ", " : "",
                      (int)json_integer_value(at(rollout, "revision")),
                      text_or(json_string_value(at(rollout, "trigger")), "-"),
                      strchr(actor, ':') ? strrchr(actor, ':') + 1 : actor,
                      text_or(json_string_value(at(rollout, "outcome")), "-"));
    }
    return buffer_finish(&line, test_arena());
}

Test(timeline_recordings, a_rollback_reuses_a_replica_set)
{
    json_t *timeline = timeline_of("crashloop-undo", CUT_NOTHING, false);
    assert_text(rollouts_of(timeline, 0), "1 create deployer complete, 2 template deployer "
                                          "stalled, 3 rollback oncall@example.com complete");
    cr_assert_eq(json_integer_value(at(timeline, "deployments.0.rollouts.2.rollbackOf")), 1);
    assert_text(text_at(timeline, "deployments.0.rollouts.2.replicaSet"),
                text_at(timeline, "deployments.0.rollouts.0.replicaSet"));
}

Test(timeline_recordings, without_bodies_the_authors_are_known_but_a_past_stall_is_not)
{
    assert_text(rollouts_of(timeline_of("crashloop-undo", CUT_BODIES, true), 0),
                "1 create deployer complete, 2 template deployer -, 3 rollback oncall@example.com "
                "complete");
}

Test(timeline_recordings, without_a_log_nobody_is_named)
{
    assert_text(rollouts_of(timeline_of("crashloop-undo", CUT_EVERYTHING, true), 0),
                "1 create - complete, 2 template - -, 3 rollback - complete");
}

Test(timeline_recordings, a_restart_is_told_from_a_release)
{
    assert_text(rollouts_of(timeline_of("rolling-defaults", CUT_NOTHING, false), 0),
                "1 create deployer complete, 2 template deployer complete, 3 restart "
                "oncall@example.com complete");
}

Test(timeline_recordings, the_same_name_again_is_another_deployment)
{
    json_t *timeline = timeline_of("same-name-again", CUT_NOTHING, false);
    cr_assert_eq(json_array_size(at(timeline, "deployments")), 3);
    assert_text(text_at(timeline, "deployments.1.rollouts.0.replicaSet"),
                text_at(timeline, "deployments.0.rollouts.0.replicaSet"));
    json_t *samples = at(timeline, "deployments.0.samples");
    cr_assert(json_is_null(at(json_array_get(samples, json_array_size(samples) - 1), "desired")));
}
