/* The pods are refused since a webhook does not answer: what happened to its Service, or to the
 * workload behind that? */
#include "trail.h"

#include "base/span.h"

/* The API server calls "NAME.NAMESPACE.svc". */
static bool follow_host(struct trail *trail, struct span host)
{
    if (!span_ends_with(host, ".svc"))
        return false;
    const char *name = span_text(trail->arena, take_until(&host, '.'));
    const char *namespace = span_text(trail->arena, take_until(&host, '.'));
    const struct history *history =
        journal_history(trail->journal, trail->workload->history, namespace);
    return namespace && follow_service(trail, history, name,
                                       (struct interval){MOMENT_UNKNOWN, trail->symptom.at});
}

/* No template can silence a webhook. Where its Service is down, a change to its configuration
 * counts only if it put the webhook in the pods' way. */
enum outcome_of_trail follow_silence(struct trail *trail)
{
    follow_host(trail, trail->symptom.meaning.part);
    size_t behind = trail->found.count;
    struct object_name configuration;
    const struct origin *own = blame_webhook(trail, &configuration);
    if (own && behind && (own->basis != BASIS_SHOWN || own->at < trail->found.items[0].at))
        trail->found.count = behind;
    for (size_t i = 0; i < behind; i++) {
        struct origin *origin = &trail->found.items[i];
        if (configuration.name)
            LIST_PUSH(trail->arena, origin->via, configuration);
        if (origin->route == ROUTE_TAKEDOWN)
            origin->basis = BASIS_SHOWN;
    }
    return TRAIL_SOLE;
}
