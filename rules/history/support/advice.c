#include "advice.h"

#include "base/buffer.h"
#include "explain/unguarded.h"

/* The cure is for a fault that still stands, and has the object's title between its two parts. */
struct advice {
    const char *cure, *cure_end, *prevention;
};

static const struct advice by_route[ROUTE_COUNT] = {
    [ROUTE_READ_AT_START] = {"Put back what ",
                             " held before. Undoing a rollout will not help, since "
                             "the old template reads it too.",
                             "Give each version of the data a name of its own, so that a bad one "
                             "fails in a rollout, which stops and can be undone."},
    [ROUTE_NEEDED] = {"Restore ", ", with all that the pods take from it.",
                      "Before deleting or changing an object, see which workloads use it: running "
                      "pods do not notice, and only the next one fails."},
    [ROUTE_ADMISSION] = {"Make ",
                         " admit these pods, or make the template meet it. Running pods "
                         "cannot be replaced until then.",
                         "Try a stricter rule on the running workloads first, with a warning or a "
                         "server-side dry run."},
    [ROUTE_PLACEMENT] = {"Open ", " to these pods again, or let them run on other nodes.",
                         "Keep more than one node that will take the pods."},
    [ROUTE_DRAIN] = {"Uncordon ", ", or let the pods run on other nodes.",
                     "Before a drain, make sure that another node will take the pods."},
    [ROUTE_TAINT] = {"Take the NoExecute taint off ", ", or let the pods run on other nodes.",
                     "Empty a node with `kubectl drain`: a NoExecute taint removes all its pods at "
                     "once, and heeds no PodDisruptionBudget."},
    [ROUTE_NODE_LOSS] = {"Replace ", ", or let the pods run on other nodes.",
                         "Spread the replicas over nodes, and drain a node before deleting it."},
    [ROUTE_PREEMPTION] = {"Make room for both these pods and those of ",
                          ", or lower the priority of the latter.",
                          "Give pods that must keep serving a higher priorityClassName than those "
                          "that can wait."},
    [ROUTE_TAKEDOWN] = {"Bring ", " back.",
                        "Before taking something down, see which workloads call it."},
    [ROUTE_SERVICE] = {"Point ", " at ready pods, and at the port that they serve.",
                       "Change a Service only once the pods that it will select are ready."},
    [ROUTE_NETWORK] = {"Let these pods through ", ".",
                       "Add the rules that allow a workload's callers before the policy that "
                       "isolates it."},
};

static const struct advice for_quota = {
    "Raise ", " again, or ask for less.",
    "Leave room in a quota for the pods that a rollout or a scale-up adds."};

static const struct advice for_webhook = {
    "Bring ", " back, or delete the configuration of the webhook that it serves.",
    "A webhook with failurePolicy Fail refuses every pod while it does not answer: remove its "
    "configuration before what is behind it."};

static const char *title_of(struct arena *arena, struct object_name object, const struct harm *harm)
{
    bool is_abroad =
        object.namespace && !text_equal(object.namespace, harm->life->history->namespace);
    return arena_format(arena, "%s %s%s%s", object.kind, is_abroad ? object.namespace : "",
                        is_abroad ? "/" : "", object.name);
}

static const char *advise_on_alternatives(struct arena *arena, const struct harm *harm)
{
    struct buffer titles = {0};
    for (size_t i = 0; i < harm->origins.count; i++) {
        const struct origin *origin = &harm->origins.items[i];
        if (origin->is_alternative)
            buffer_join(&titles, " or to ", title_of(arena, origin->object, harm));
    }
    return arena_format(arena,
                        "The fault is the change to %s. The pods' logs will tell which; else "
                        "undo one at a time.",
                        buffer_finish(&titles, arena));
}

static const char *advise_on_callee(struct arena *arena, const struct harm *harm,
                                    const struct origin *origin)
{
    const char *callee = title_of(arena, object_name_of(origin->hit->life), harm);
    return arena_format(arena,
                        origin->mend ? "Nothing was wrong here: these pods went down with %s, "
                                       "so that is where to guard against it."
                                     : "Nothing is wrong here: fix %s, which these pods "
                                       "depend on.",
                        callee);
}

/* The advice for a cause ends in an undo, which is idle once the template has been replaced or an
 * undo has failed. A rollout that no probe guarded has better advice. */
static const char *advise_after_undo(struct arena *arena, const struct origin *origin)
{
    const struct rollout *own = origin->edit ? edit_rollout(origin->edit) : NULL;
    if (origin->role != ORIGIN_FAULT || origin->route != ROUTE_TEMPLATE ||
        (own && rollout_was_unguarded(own)))
        return NULL;
    bool is_idle = origin->mend != NULL;
    for (size_t i = 0; i < origin->attempts.count; i++) {
        const struct rollout *tried = edit_rollout(origin->attempts.items[i]);
        is_idle |= tried && tried->trigger == TRIGGER_ROLLBACK;
    }
    return is_idle ? explanation_remedy(arena, &origin->symptom, false) : NULL;
}

const char *advice_for(struct arena *arena, const struct harm *harm)
{
    if (!harm->origins.count || harm->kind == HARM_WRITE || harm->lead.cause == CAUSE_STUCK_POD)
        return NULL;
    const struct origin *origin = &harm->origins.items[0];
    const struct advice *advice = &by_route[origin->route];
    enum sign sign = origin->symptom.meaning.sign;
    if (origin->is_alternative)
        return advise_on_alternatives(arena, harm);
    if (origin->role != ORIGIN_FAULT || !advice->cure ||
        (origin->route == ROUTE_NODE_LOSS && !origin->edit))
        return origin->hit && origin->hit != history_workload_of(harm->life)
                   ? advise_on_callee(arena, harm, origin)
                   : advise_after_undo(arena, origin);
    if (sign == SIGN_QUOTA)
        advice = &for_quota;
    else if (sign == SIGN_WEBHOOK_SILENT && origin->route == ROUTE_TAKEDOWN)
        advice = &for_webhook;
    if (origin->mend)
        return advice->prevention;
    return arena_format(arena, "%s%s%s %s", advice->cure, title_of(arena, origin->object, harm),
                        advice->cure_end, advice->prevention);
}
