/* The table of kinds, and the bounds of each kind's strategy. */
#include "history/actor.h"
#include "support/tree.h"
#include "workloads/workloads.h"

#include <criterion/criterion.h>

TestSuite(workload_kind, .timeout = 60);

Test(workload_kind, each_row_has_a_model_and_no_other_kind_has)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        const struct workload_model *model = workload_model_of(kind);
        cr_assert_eq(model != NULL, kind_is_workload(kind), "kind %d", kind);
        if (model && kind_owned_by(kind) == KIND_POD)
            cr_assert(model->newest_hash && model->explain_removal && model->place_of, "%s",
                      kind_name(kind));
    }
    for (size_t i = 1; i < workload_kind_count(); i++)
        cr_assert_lt(workload_kind_at(i - 1)->kind, workload_kind_at(i)->kind);
}

Test(workload_kind, a_kind_is_typed_as_for_kubectl)
{
    static const struct {
        const char *typed;
        enum kind kind;
    } cases[] = {
        {"sts", KIND_STATEFUL_SET},
        {"StatefulSets", KIND_STATEFUL_SET},
        {"daemonset.apps", KIND_DAEMON_SET},
        {"rollouts.argoproj.io", KIND_ARGO_ROLLOUT},
        {"deploy", KIND_DEPLOYMENT},
        {"statefulset.apps.kruise.io", KIND_OTHER},
        {"pod", KIND_OTHER},
        {"shop", KIND_OTHER},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct workload_kind *kind = workload_kind_typed(span_of(cases[i].typed));
        cr_assert_eq(kind ? kind->kind : KIND_OTHER, cases[i].kind, "%s", cases[i].typed);
    }
}

#define ROLLING(settings) "{'updateStrategy':{'rollingUpdate':{" settings "}}}"

Test(workload_kind, bounds_round_as_each_controller_does)
{
    static const struct {
        enum kind kind;
        const char *spec;
        amount desired, ceiling, floor;
    } cases[] = {
        {KIND_STATEFUL_SET, "{}", 5, 5, 4},
        {KIND_STATEFUL_SET, "{}", 0, 0, 0},
        {KIND_STATEFUL_SET, ROLLING("'maxUnavailable':'50%'"), 5, 5, 3},
        {KIND_STATEFUL_SET, ROLLING("'maxUnavailable':'10%'"), 5, 5, 4},
        {KIND_STATEFUL_SET, "{'updateStrategy':{'type':'OnDelete'}}", 3, 3, 2},
        {KIND_STATEFUL_SET, "{'updateStrategy':{'type':'Recreate'}}", 3, AMOUNT_UNKNOWN,
         AMOUNT_UNKNOWN},
        {KIND_DAEMON_SET, "{}", 5, 5, 4},
        {KIND_DAEMON_SET, ROLLING("'maxUnavailable':'30%'"), 5, 5, 3},
        {KIND_DAEMON_SET, ROLLING("'maxSurge':'30%','maxUnavailable':0"), 5, 7, 5},
        {KIND_DAEMON_SET, ROLLING("'maxSurge':0,'maxUnavailable':0"), 5, 5, 4},
        {KIND_DAEMON_SET, ROLLING("'maxUnavailable':9"), 5, 5, 0},
        {KIND_ARGO_ROLLOUT, "{'strategy':{'canary':{}}}", 10, 13, 8},
        {KIND_ARGO_ROLLOUT, "{'strategy':{'canary':{'maxSurge':'10','maxUnavailable':0}}}", 10, 11,
         10},
        {KIND_ARGO_ROLLOUT, "{'strategy':{'canary':{'trafficRouting':{'nginx':{}}}}}", 10,
         AMOUNT_UNKNOWN, 8},
        {KIND_ARGO_ROLLOUT, "{'strategy':{'blueGreen':{}}}", 10, AMOUNT_UNKNOWN, 8},
        {KIND_ARGO_ROLLOUT, "{'strategy':{'blueGreen':{'maxUnavailable':0}}}", 10, AMOUNT_UNKNOWN,
         10},
        {KIND_ARGO_ROLLOUT, "{'strategy':{}}", 10, AMOUNT_UNKNOWN, AMOUNT_UNKNOWN},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct strategy strategy = strategy_of(cases[i].kind, tree(cases[i].spec), NULL);
        struct bounds bounds = bounds_resolve(&strategy, cases[i].desired);
        cr_assert(bounds.ceiling == cases[i].ceiling && bounds.floor == cases[i].floor,
                  "%s: %d and %d", cases[i].spec, (int)bounds.ceiling, (int)bounds.floor);
    }
}

Test(workload_kind, a_controller_is_known_wherever_it_is_installed)
{
    static const struct {
        struct actor actor;
        bool is_client;
    } cases[] = {
        {{.user = "system:serviceaccount:kube-system:statefulset-controller"}, false},
        {{.user = "system:serviceaccount:argo-rollouts:argo-rollouts"}, false},
        {{.user = "system:serviceaccount:cd:prod-argo-rollouts"}, false},
        {{.user = "system:serviceaccount:cd:delivery", .agent = "rollouts-controller/v0.0.0"},
         false},
        {{.user = "system:serviceaccount:cd:argo-rollouts-dashboard"}, true},
        {{.user = "system:serviceaccount:cd:argo-rollouts",
          .agent = "kubectl-argo-rollouts/v0.0.0"},
         true},
        {{.user = "argo-rollouts"}, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_eq(actor_role(&cases[i].actor) == ROLE_CLIENT, cases[i].is_client, "%s",
                     cases[i].actor.user);
}
