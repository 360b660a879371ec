/* DaemonSets through the real binary. */
#include "base/text.h"
#include "support/cluster.h"
#include "support/verdict.h"

#include <criterion/criterion.h>

TestSuite(daemon_set, .timeout = 120);

#define RECORDED(name) "fixtures/workloads/" name
#define AGENT "DaemonSet/agent"

static json_t *check(const char *path)
{
    return shell_json("rollaudit check -o json %s", path);
}

Test(daemon_set, a_surge_and_nodes_that_come_and_go_raise_nothing)
{
    assert_verdict(check(RECORDED("ds-surge")), "");
    assert_verdict(check(RECORDED("ds-follows-nodes")), "");
    assert_lacks(shell("rollaudit state " RECORDED("ds-follows-nodes")).out, "No ready pod");
    assert_contains(shell("rollaudit timeline " RECORDED("ds-follows-nodes")).out,
                    "its nodes change");
}

Test(daemon_set, the_nodes_without_a_ready_pod_are_named)
{
    static const char *const paths[] = {RECORDED("ds-bad-image"),
                                        RECORDED("ds-bad-image/dump.json.gz")};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        json_t *report = check(paths[i]);
        assert_verdict(report, "warning rollout-failing (image-pull)");
        cr_assert(text_ends_with(text_at(finding_of(report, "rollout-failing"), "detail"),
                                 "; no ready pod on node-c"));
        json_t *nodes = at(shell_json("rollaudit state -o json %s", paths[i]),
                           "daemonSets.0.nodesWithoutReadyPod");
        cr_assert_eq(json_array_size(nodes), 1);
        assert_text(text_at(nodes, "0"), "node-c");
    }
}

Test(daemon_set, a_version_that_crashes_everywhere_is_an_outage)
{
    json_t *report = check(RECORDED("ds-no-probe"));
    assert_field(report, "outage", "cause", "crashed");
    assert_contains(text_at(finding_of(report, "outage"), "detail"),
                    "node-a, node-b, node-c, node-d, node-e");
    assert_field(report, "rollout-unguarded", "kind", "DaemonSet");
}

struct stage {
    const char *hash, *rolling;
    int nodes, generation;
    bool is_unobserved;
};

static const char *daemon_set(struct stage stage, int ready, int updated)
{
    return OBJECT(.kind = "DaemonSet", .name = "agent", .generation = stage.generation,
                  .body = TEXT("'spec':{'updateStrategy':{'rollingUpdate':{%s}},%s},'status':{'"
                               "observedGeneration':%d,"
                               "'desiredNumberScheduled':%d,'currentNumberScheduled':%d,'"
                               "numberReady':%d,'numberAvailable':%d,'updatedNumberScheduled':%d}",
                               stage.rolling, template_of(TEXT("app:%s", stage.hash)),
                               stage.generation - stage.is_unobserved, stage.nodes, stage.nodes,
                               ready, ready, updated));
}

static struct pod_sketch pod_on(int node, const char *hash, int created)
{
    return (struct pod_sketch){.name = TEXT("agent-%s000%d", hash, node),
                               .owner = AGENT,
                               .hash = hash,
                               .node = TEXT("node-%d", node),
                               .created = created};
}

/* It runs on so many nodes, and gets a new template at 60 s. */
static void log_release(const char *rolling, int nodes)
{
    struct stage old = {"a", rolling, nodes, 1, false}, new = {"b", rolling, nodes, 2, false};
    log_write(0, "ci", "create", daemon_set(old, 0, 0));
    log_write(0, BY_DAEMON_SETS, "create", controller_revision(AGENT, "a", 1, 0));
    for (int node = 0; node < nodes; node++)
        log_write(1, BY_DAEMON_SETS, "create", pod_sketched(pod_on(node, "a", 1)));
    for (int node = 0; node < nodes; node++) {
        struct pod_sketch pod = pod_on(node, "a", 1);
        pod.ready_since = 5;
        log_write(5, BY_KUBELET, "patch/status", pod_sketched(pod));
    }
    log_write(6, BY_DAEMON_SETS, "update/status", daemon_set(old, nodes, nodes));
    log_write(60, "ci", "update",
              daemon_set((struct stage){"b", rolling, nodes, 2, true}, nodes, nodes));
    log_write(60, BY_DAEMON_SETS, "create", controller_revision(AGENT, "b", 2, 60));
    log_write(60, BY_DAEMON_SETS, "update/status", daemon_set(new, nodes, 0));
}

static json_t *check_surge(int surging)
{
    log_release("'maxSurge':1,'maxUnavailable':0", 3);
    for (int node = 0; node < surging; node++)
        log_write(61, BY_DAEMON_SETS, "create", pod_sketched(pod_on(node, "b", 61)));
    evidence_lasts_until(65);
    return check(evidence_path());
}

Test(daemon_set, its_surge_is_judged_by_the_nodes_that_hold_two_pods)
{
    assert_verdict(check_surge(1), "");
    json_t *report = check_surge(2);
    assert_verdict(report, "error surge-exceeded (rollout)");
    assert_contains(text_at(finding_of(report, "surge-exceeded"), "message"), "on 2 nodes");
}

static json_t *check_stops(int nodes, int stopped, int until)
{
    log_release("'maxUnavailable':1", nodes);
    for (int node = 0; node < stopped; node++) {
        struct pod_sketch pod = pod_on(node, "a", 1);
        pod.ready_since = 5;
        pod.deleted = 61;
        log_write(61, BY_DAEMON_SETS, "delete", pod_sketched(pod));
    }
    evidence_lasts_until(until);
    return check(evidence_path());
}

Test(daemon_set, its_controller_may_stop_no_more_than_max_unavailable)
{
    assert_verdict(check_stops(3, 1, 70), "");
    json_t *report = check_stops(3, 2, 70);
    assert_verdict(report, "error unavailable-exceeded (rollout)");
    assert_contains(text_at(finding_of(report, "unavailable-exceeded"), "detail"),
                    "no ready pod on node-0, node-1");
    assert_lacks(text_at(finding_of(report, "unavailable-exceeded"), "fix"), "scale down");
}

Test(daemon_set, on_a_single_node_the_gap_is_planned)
{
    assert_verdict(check_stops(1, 1, 70), "note recreate-downtime");
}

Test(daemon_set, a_logged_rollout_stalls_ten_minutes_after_its_last_move)
{
    assert_verdict(check_stops(3, 1, 660), "");
    json_t *report = check_stops(3, 1, 662);
    assert_verdict(report, "error rollout-stalled");
    assert_field(report, "rollout-stalled", "at", "2026-03-01T10:11:01Z");
}
