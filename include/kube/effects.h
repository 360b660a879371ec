/* What applying a manifest does to an object's selector, template, validity and replicas. Each
 * function needs a transition in which the object runs already. */
#ifndef ROLLAUDIT_KUBE_EFFECTS_H
#define ROLLAUDIT_KUBE_EFFECTS_H

#include "kube/transition.h"
#include "kube/validation.h"

/* What settles a question that `struct applied` leaves open. */
#define NEEDS_PREVIOUS_MANIFEST                                                                    \
    "the previous render, or a dump with its last applied configuration or managedFields "         \
    "(kubectl get --show-managed-fields)"

/* Whether it changes a selector that the API server holds immutable. */
enum truth effect_on_selector(const struct transition *transition);

struct template_effect {
    enum truth changes;
    change_list sure;
    change_list possible; /* fields that only the dump has, and images that are placeholders */
};

/* The lists live in `arena`; their fields only as long as the transition. */
struct template_effect effect_on_template(struct arena *arena, const struct transition *transition);

/* The refusals of the merged object that neither the running object has, nor the rules find in the
 * manifest alone. The list lives as long as the transition. */
violation_list effect_on_validity(const struct transition *transition);

struct replica_effect {
    /* A render shows no count where an autoscaler decides. `before` is then the one that it writes,
     * held within the autoscaler's range, and `most_before` is that range's top. */
    amount before, most_before;
    amount after, least_after; /* these differ where `replicas` may or may not be removed */
    bool is_written;           /* by the new manifest */
    const struct member *autoscaler;
};

struct replica_effect effect_on_replicas(const struct transition *transition);

#endif
