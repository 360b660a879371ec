/* Editing a life's states while it is inferred, and sums over several lives. Inference only ever
 * fills in what is unknown, so stronger evidence is applied first and then stands. */
#ifndef ROLLAUDIT_HISTORY_TRACK_H
#define ROLLAUDIT_HISTORY_TRACK_H

#include "history/builder.h"

enum track_field { FIELD_ACTIVE, FIELD_READY, FIELD_TERMINATING, FIELD_REPLICAS };

/* Makes a state begin at `at`, by splitting the one in force, and returns the index of the first
 * that begins then or later. It splits nothing before the first state, after the object has gone,
 * or after the evidence ends. */
size_t track_split(struct builder *builder, struct life *life, moment at,
                   const struct observation *proof);

/* Sets the field where it is unknown in `during`. Truths are given as 0 and 1. */
void track_fill(struct builder *builder, struct life *life, struct interval during,
                enum track_field field, amount value, const struct observation *proof);

/* The one exception: makes a pod's field unknown where it has that value, since something stronger
 * contradicts it. */
void track_forget(struct builder *builder, struct life *pod, struct interval during,
                  enum track_field field, amount value);

/* The object is gone by `at`, if nothing shows it later. Where a dump lacks it, that may be after
 * the evidence seems to end: the dump's date is only a lower bound. */
void track_end(struct builder *builder, struct life *life, moment at,
               const struct observation *proof);

/* Ends a life at the first dump that lacks it, if there is one. */
void end_if_missing(struct builder *builder, struct tracked_object *tracked);

/* When the state after the one at `index` begins, or MOMENT_NEVER. */
moment track_until(const struct life *life, size_t index);

amount field_value(const struct state *state, enum track_field field);

/* A moment that inference found, and the record that gave it. MOMENT_NEVER and NULL if none did. */
struct clue {
    moment at;
    const struct observation *proof;
};

/* When a pod's deletion was requested. */
struct clue pod_deletion(const struct tracked_object *pod);

/* A sum that holds from `at` until `until`. */
struct level {
    moment at, until;
    amount sum;     /* of the terms that are known */
    amount unknown; /* terms that are not */
    amount nonzero; /* known terms above 0 */
    const struct observation *proof;
};

typedef LIST(struct level) level_list;

/* The sum of `measure` over what `owner` owns, through time. It starts before any state. */
level_list levels_of(struct builder *builder, const struct life *owner,
                     amount (*measure)(const struct life *life, const struct state *state));

size_t level_index_at(const level_list *levels, moment at);

/* A value of `replicas` that inference holds likely for a time. */
struct estimate {
    struct interval during;
    amount value;
    const struct observation *proof;
};

typedef LIST(struct estimate) estimate_list;

/* Fills in `replicas` from estimates that are in order and do not overlap. Where the log shows the
 * writes, a value changes only at one, so an estimate then holds from one write to the next. */
void track_apply_estimates(struct builder *builder, struct life *life,
                           const estimate_list *estimates);

/* Whether some state does not know `replicas`. */
bool lacks_replicas(const struct life *life);

void track_set_whole(struct builder *builder, struct life *owner, struct interval during,
                     bool is_whole);

/* Some write to this life, or to what it owns, is not in the log. */
void note_loss(struct builder *builder, const struct life *life);

/* Whether all that `owner` owns is known throughout. */
bool track_is_whole(const struct life *owner, struct interval during);

amount measure_active(const struct life *pod, const struct state *state);

#endif
