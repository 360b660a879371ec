/* What the history rules share in making a finding. Texts live in `out->arena`. */
#ifndef ROLLAUDIT_RULES_HISTORY_SUPPORT_HISTORY_FINDING_H
#define ROLLAUDIT_RULES_HISTORY_SUPPORT_HISTORY_FINDING_H

#include "explain/harm.h"
#include "explain/stretch.h"
#include "history/chain.h"
#include "rules/rule.h"
#include "wording.h"

#define ROLLOUT_KINDS (KIND_BIT(KIND_DEPLOYMENT) | KIND_BIT(KIND_REPLICA_SET))
#define POD_HISTORY_KINDS (ROLLOUT_KINDS | KIND_BIT(KIND_POD))

/* For a rule's `on`. */
#define ANY_WORKLOAD (~(kind_set)0)
#define WORKLOADS_WITH_SETS (KIND_BIT(KIND_DEPLOYMENT) | KIND_BIT(KIND_ARGO_ROLLOUT))
#define WORKLOADS_WITH_REPLICAS (ANY_WORKLOAD & ~KIND_BIT(KIND_DAEMON_SET))
#define WORKLOADS_WITH_SURGE (ANY_WORKLOAD & ~KIND_BIT(KIND_STATEFUL_SET))

/* The most pods that one finding cites. */
enum { CITED_PODS = 4 };

/* The note on the write that a chain of controllers followed from. */
#define NOTE_ORIGIN "the request that started it"

/* Whether a stored version shows that it has no owner. */
static inline bool state_is_bare(const struct state *state)
{
    return !state->owner && !state->is_inferred && state_knows(state, FACT_OWNER) &&
           !state->facts->owner;
}

/* A finding whose message is the object's title, a space, and the rest. */
struct finding *life_finding(struct verdicts *out, const struct life *life, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The finding's facts, which it gains if it has none yet. */
struct harm *finding_harm(struct verdicts *out, struct finding *finding);

/* For a fault whose start differs from snapshot to snapshot. With 0 the object alone identifies it.
 */
void finding_identify_by_revision(struct finding *finding, int32_t revision);

/* The same, but with 0 its start identifies it. */
void finding_identify_by_known_revision(struct finding *finding, int32_t revision);

void finding_cover(struct finding *finding, struct stretch stretch);

/* For a stretch that starts with `state`. If that is merely the first to show it, as a dump is, the
 * fault is older, and its start unknown. */
void finding_cover_from(struct finding *finding, struct stretch stretch, const struct state *state);

/* Ignores NULL, and a record that is cited already. */
void finding_cite_record(struct verdicts *out, struct finding *finding,
                         const struct observation *record, const char *note);

/* Names the request's user as the actor, and cites it. Ignores NULL. */
void finding_blame(struct verdicts *out, struct finding *finding, const struct observation *write,
                   const char *note);

/* Takes the cause, node, actor and proof from `lead`, and the detail from explanation_text(). */
void finding_explain(struct verdicts *out, struct finding *finding, const struct explanation *lead,
                     explanation_list all);

#endif
