/* Records to states. */
#ifndef ROLLAUDIT_HISTORY_REPLAY_H
#define ROLLAUDIT_HISTORY_REPLAY_H

#include "history/builder.h"

/* Fills `shared->specs`: the table from `scratch`, and the specs from `arena`. */
void parse_specs(struct shared_tables *shared, struct arena *arena, struct arena *scratch,
                 const struct evidence *evidence);
void presume_owners(struct builder *builder);
void replay_life(struct builder *builder, struct tracked_object *tracked);
void apply_hindsight(struct builder *builder, struct tracked_object *tracked);
void settle_owners(struct builder *builder, struct tracked_object *tracked);

const struct spec *spec_of(struct builder *builder, enum kind kind, symbol text);
const struct node *tree_of(struct builder *builder, symbol text);

/* The life that an ownerReference of `life` names, if it is of the kind that counts as its owner.
 * One that the evidence lacks is added, with nothing known of it. */
struct life *owner_of(struct builder *builder, const struct life *life, const struct owner *owner);

/* The number that a workload, a ReplicaSet or a ControllerRevision bears in `state`, or 0. */
int32_t revision_borne(const struct life *life, const struct state *state);

/* Brings `state` up to date with one write or sighting. */
void state_absorb(struct builder *builder, const struct life *life, struct state *state,
                  const struct observation *observation);

/* Takes over some of `enum fact` from other facts that know them. */
void state_learn(struct builder *builder, const struct life *life, struct state *state,
                 const struct facts *source, unsigned facts);

/* The facts that a patch leaves, given the state that it was applied to; NULL if they are unknown.
 */
const struct facts *facts_after_patch(struct builder *builder, const struct life *life,
                                      const struct state *state, const struct observation *write);

/* Makes some of `enum fact` unknown, with all that follows from them. */
void state_forget(struct builder *builder, const struct life *life, struct state *state,
                  unsigned facts);

/* A state that knows nothing. */
struct state state_blank(moment at, const struct observation *proof);

/* The facts that a write can have changed. */
unsigned write_reach(struct builder *builder, const struct observation *write);

#define FACTS_OF_STATUS                                                                            \
    ((unsigned)(FACT_STATUS | FACT_PHASE | FACT_CONTAINERS | FACT_INIT_CONTAINERS))
#define FACTS_OF_SPEC ((unsigned)(FACT_SPEC | FACT_REPLICAS | FACT_GENERATION))

/* Whether the deletecollection at `entry` took the object. */
enum truth is_collected(struct builder *builder, const struct tracked_object *tracked,
                        const struct state *state, const struct life_entry *entry);

/* Applies a delete or an eviction. `entry` is the write's among the life's entries. False if it
 * changed nothing. */
bool state_delete(struct builder *builder, const struct tracked_object *tracked,
                  struct state *state, const struct life_entry *entry);

#endif
