/* What the history rules share in wording a finding. Texts live in `out->arena`. */
#ifndef ROLLAUDIT_RULES_HISTORY_FINDING_H
#define ROLLAUDIT_RULES_HISTORY_FINDING_H

#include "history/causes.h"
#include "history/chain.h"
#include "rules/rule.h"

#define ROLLOUT_KINDS (KIND_BIT(KIND_DEPLOYMENT) | KIND_BIT(KIND_REPLICA_SET))
#define POD_HISTORY_KINDS (ROLLOUT_KINDS | KIND_BIT(KIND_POD))

/* The time that a finding covers. */
struct stretch {
    moment at;
    moment seen_until; /* its end, or else the last moment at which it is known to have held */
    bool has_ended;
    bool is_ongoing; /* when the evidence ends. With neither, knowledge of it breaks off. */
};

struct stretch stretch_ended(moment at, moment until);

/* One that lasts as long as the evidence, or until `cut` if that is known. */
struct stretch stretch_from(const struct history *history, moment at, moment cut);

int64_t stretch_length(struct stretch stretch);

/* " for 11 s", " for at least 11 s, up to the end of the evidence", or "". */
const char *stretch_text(struct arena *arena, struct stretch stretch);

struct subject subject_of_life(const struct life *life);

/* A finding whose message is the object's title, a space, and the rest. */
struct finding *life_finding(struct verdicts *out, const struct life *life, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* For a fault whose start differs from snapshot to snapshot. With 0 the object alone identifies it.
 */
void finding_identify_by_revision(struct finding *finding, int32_t revision);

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

/* Takes the cause, node, actor and proof from `lead`, and words the detail by the pods in `all`
 * that share its cause: "3 pods of revision 2 crashed (exit 1)". */
void finding_explain(struct verdicts *out, struct finding *finding, const struct explanation *lead,
                     explanation_list all);

/* That wording alone. */
const char *explanation_text(struct arena *arena, const struct explanation *lead,
                             explanation_list all);

/* "revision 2"; else the ReplicaSet's name, or "a revision". */
const char *rollout_title(struct arena *arena, const struct rollout *rollout);

/* "revision 2", by its number at that time; else "ReplicaSet NAME". */
const char *replica_set_title(struct arena *arena, const struct life *replica_set, moment at);

/* The start of a text from the cluster, on one line. */
const char *text_excerpt(struct arena *arena, const char *text);

/* The deletion of the namespace that the object was in, and when that began; else NULL and
 * MOMENT_NEVER. */
const struct teardown *life_teardown(const struct life *life);
moment life_doomed_at(const struct life *life);

#endif
