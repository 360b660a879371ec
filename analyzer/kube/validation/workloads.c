/* Workloads and their strategies. */
#include "between.h"
#include "kube/bounds.h"

#include <inttypes.h>

#define RAISE_A_BOUND                                                                              \
    "Set maxSurge to 1, or maxUnavailable to 1 if there is no room for another pod."
#define REMOVE_ROLLING_UPDATE "Remove rollingUpdate."

static amount bound_of(const struct frame *at, enum api_field field, amount fallback)
{
    return portion_read(value_of(at, field), (struct portion){fallback, false}).value;
}

static void require_room(const struct frame *at, enum api_field surge, amount default_surge,
                         enum api_field unavailable)
{
    if (bound_of(at, surge, default_surge) == 0 && bound_of(at, unavailable, 1) == 0)
        refuse(at, unavailable, "and maxSurge are both 0")->fix = RAISE_A_BOUND;
}

static void require_deadline_after_ready(const struct frame *at, enum api_field deadline_field,
                                         enum api_field ready_field)
{
    struct strategy defaults =
        strategy_read(&(struct node){.type = NODE_MAP}, at->walk->object->api_version);
    int64_t deadline = number_of(at, deadline_field, defaults.deadline_seconds);
    int64_t ready = number_of(at, ready_field, 0);
    if (deadline == UNKNOWN_NUMBER || ready < 0 || deadline > ready)
        return;
    bool is_written = value_of(at, deadline_field) != NULL;
    struct violation *violation =
        refuse(at, deadline_field, "(%" PRId64 "%s) is not above minReadySeconds (%" PRId64 ")",
               deadline, is_written ? "" : " by default", ready);
    violation->topic = TOPIC_STRATEGY;
    violation->field = value_of(at, is_written ? deadline_field : ready_field);
    violation->fix = "Raise progressDeadlineSeconds above minReadySeconds plus the time that a pod "
                     "takes to start.";
}

void validate_deployment(struct frame *at)
{
    require_deadline_after_ready(at, DeploymentSpec_progressDeadlineSeconds,
                                 DeploymentSpec_minReadySeconds);
}

static void forbid_bounds_under(struct frame *at, enum api_field type_field, const char *type,
                                enum api_field bounds)
{
    if (!text_equal(word_of(at, type_field, NULL), type) || !is_given(at, bounds))
        return;
    refuse(at, bounds, "is set although the type is %s", type)->fix = REMOVE_ROLLING_UPDATE;
    check_type_only(at, bounds);
}

void validate_deployment_strategy(struct frame *at)
{
    forbid_bounds_under(at, DeploymentStrategy_type, "Recreate", DeploymentStrategy_rollingUpdate);
}

void validate_deployment_bounds(struct frame *at)
{
    require_room(at, RollingUpdateDeployment_maxSurge, 1, RollingUpdateDeployment_maxUnavailable);
    require_at_most_all(at, RollingUpdateDeployment_maxUnavailable);
}

void validate_daemon_set_strategy(struct frame *at)
{
    if (!text_equal(word_of(at, DaemonSetUpdateStrategy_type, "RollingUpdate"), "RollingUpdate"))
        check_type_only(at, DaemonSetUpdateStrategy_rollingUpdate);
}

void validate_daemon_set_bounds(struct frame *at)
{
    enum api_field surge = RollingUpdateDaemonSet_maxSurge;
    enum api_field unavailable = RollingUpdateDaemonSet_maxUnavailable;
    require_room(at, surge, 0, unavailable);
    require_at_most_all(at, surge);
    require_at_most_all(at, unavailable);
    if (bound_of(at, surge, 0) > 0 && bound_of(at, unavailable, 1) > 0)
        refuse(at, surge, "and maxUnavailable%s are both above 0",
               value_of(at, unavailable) ? "" : " (1 by default)")
            ->fix = "A DaemonSet either surges or stops pods first: set one of the two to 0.";
}

/* Each claim template is a volume of the pods. */
void validate_stateful_set(struct frame *at)
{
    at->walk->has_open_volume |=
        gather_names(at->walk, StatefulSetSpec_volumeClaimTemplates,
                     value_of(at, StatefulSetSpec_volumeClaimTemplates), "metadata.name");
}

void validate_stateful_set_strategy(struct frame *at)
{
    forbid_bounds_under(at, StatefulSetUpdateStrategy_type, "OnDelete",
                        StatefulSetUpdateStrategy_rollingUpdate);
}

/* An Argo Rollout is stored whatever it says, and its controller then declines to act on it. */
void validate_rollout(struct frame *at)
{
    if (is_absent(at, RolloutSpec_workloadRef))
        require(at, RolloutSpec_template, "where there is no workloadRef");
    else
        check_type_only(at, RolloutSpec_template);
    require(at, RolloutSpec_strategy, "");
    require_deadline_after_ready(at, RolloutSpec_progressDeadlineSeconds,
                                 RolloutSpec_minReadySeconds);
}

void validate_rollout_strategy(struct frame *at)
{
    CHOOSE_ONE(at, true, RolloutStrategy_canary, RolloutStrategy_blueGreen);
}

static void require_different(const struct frame *at, enum api_field field, enum api_field other)
{
    const char *name = word_of(at, field, NULL);
    if (name && text_equal(name, word_of(at, other, NULL)))
        refuse_value(at, field, NULL, "must differ from %s", FIELD_SCHEMAS[other].name);
}

void validate_blue_green(struct frame *at)
{
    require_different(at, BlueGreenStrategy_previewService, BlueGreenStrategy_activeService);
}

void validate_canary(struct frame *at)
{
    require_room(at, CanaryStrategy_maxSurge, 1, CanaryStrategy_maxUnavailable);
    require_different(at, CanaryStrategy_canaryService, CanaryStrategy_stableService);
}

void validate_rolling_params(struct frame *at)
{
    require_room(at, RollingParams_maxSurge, 1, RollingParams_maxUnavailable);
    require_at_most_all(at, RollingParams_maxUnavailable);
}
