/* The pods stop being ready with no change of their own: which of the Services that their variables
 * and arguments name went down shortly before? */
#include "trail.h"

#include "kube/pod_template.h"

static bool have_same_origins(const struct origin *a, const struct origin *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (origin_is_same(&a[i], b))
            return true;
    return false;
}

void follow_calls(struct trail *trail, struct interval window)
{
    const struct history *home = trail->workload->history;
    reference_list references = pod_references(trail->arena, node_get(trail->template, "spec"));
    struct table asked = {0};
    size_t first = trail->found.count;
    bool are_several = false;
    for (size_t i = 0; i < references.count; i++) {
        const struct reference *call = &references.items[i];
        if (call->use != USE_CALL)
            continue;
        const char *namespace = text_or(call->namespace, home->namespace);
        const char *host = arena_format(trail->arena, "%s.%s", call->name, namespace);
        void **slot = table_slot(trail->arena, &asked, host, strlen(host));
        if (*slot)
            continue;
        *slot = trail;
        size_t known = trail->found.count;
        if (follow_service(trail, journal_history(trail->journal, home, namespace), call->name,
                           window))
            are_several |=
                known > first && !have_same_origins(&trail->found.items[first],
                                                    &trail->found.items[known], known - first);
    }
    for (size_t i = first; i < trail->found.count; i++) {
        struct origin *origin = &trail->found.items[i];
        origin->basis = BASIS_LIKELY;
        origin->is_alternative |= are_several && origin->role == ORIGIN_FAULT;
    }
}

static int64_t patience_of(const struct trail *trail)
{
    struct pod_template pod = pod_template_read(trail->arena, trail->template);
    int64_t longest = 0;
    EACH_CONTAINER (container, &pod) {
        for (enum probe_type type = 0; type < PROBE_TYPE_COUNT; type++) {
            struct probe_timing timing = probe_timing_of(container->probes[type]);
            if (type != PROBE_STARTUP)
                longest = GREATER(longest, timing.period * timing.failures);
        }
    }
    return longest;
}

/* A pod that turned ready while the Service was down does not need it. */
static moment last_turned_ready(const struct life *pod, moment by)
{
    const struct state *last = pod ? life_state_at(pod, by - 1) : NULL, *state = last;
    moment since = MOMENT_UNKNOWN;
    for (; state && last - state < SEARCH_LIMIT; state = life_state_before(pod, state)) {
        if (state->standing.ready == TRUTH_NO && moment_known(since))
            return since;
        if (state->standing.ready == TRUTH_YES)
            since = state->at;
    }
    return MOMENT_UNKNOWN;
}

void follow_unreadiness(struct trail *trail)
{
    moment at = trail->symptom.at, ready = last_turned_ready(trail->symptom.pod, at);
    moment from = at - patience_of(trail) - NOTICE_TIME;
    if (moment_known(ready))
        from = GREATER(from, ready - INFERENCE_SLACK);
    follow_calls(trail, (struct interval){from, at});
}
