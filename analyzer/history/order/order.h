/* Which namespace and which object each record is about, and when it happened. */
#ifndef ROLLAUDIT_HISTORY_ORDER_H
#define ROLLAUDIT_HISTORY_ORDER_H

#include "history/builder.h"

void order_records(struct builder *builder);
void order_events(struct builder *builder);
void identify_objects(struct builder *builder);
void date_snapshots(struct builder *builder);
void attach_events(struct builder *builder);
void pair_nameless_creations(struct builder *builder);
void spread_collection_deletes(struct builder *builder);
void find_hidden_deletions(struct builder *builder);
void find_outdated_sightings(struct builder *builder);
void find_absences(struct builder *builder);
void find_breaks(struct builder *builder);
void drop_patchy_writes(struct builder *builder);

/* The resourceVersion that a write stored or a dump shows, or 0. */
uint64_t stored_version(const struct observation *observation);

/* By kind, name and namespace. */
int compare_names(const struct observation *a, const struct observation *b);

/* The earliest that a dump can have been taken, by its own times. */
moment capture_time(const struct shared_tables *shared, const struct capture *capture);

bool is_creation(const struct observation *observation);

/* Whether the record alone shows that its version is new. A write that changes nothing is answered
 * with the old one. */
bool surely_stores(const struct observation *write);

/* Whether a deletecollection is known to take all of its kind. */
bool takes_whole_collection(const struct observation *deletion);

/* A pod's name without its random end; and as much of a generateName as the server keeps. */
struct span generated_prefix(symbol pod_name);
struct span kept_prefix(struct span generate_name);

/* Whether two records of one object, next to each other, show that a write lay between them. */
bool skips_a_write(const struct builder *builder, const struct observation *earlier,
                   const struct observation *later);

/* Widens the namespace's `start` and `end` to hold a time, if it is known. */
void builder_note_time(struct builder *builder, moment at);

/* The caller frees it. */
struct pattern *resize_message_pattern(void);

struct tracked_object *tracked_new(struct builder *builder, enum kind kind, symbol name, symbol uid,
                                   moment seen);

struct tracked_object *tracked_by_uid(const struct builder *builder, enum kind kind, symbol uid);

/* The life that bore the name at `at`, else the first that did; NULL if none. */
struct tracked_object *tracked_named(const struct builder *builder, enum kind kind, symbol name,
                                     moment at);

/* The life under that name that follows the one at `at`, or NULL. */
struct tracked_object *tracked_named_after(const struct builder *builder, enum kind kind,
                                           symbol name, moment at);

/* By uid, else by name where that life's uid is unknown, else a new life. */
struct tracked_object *tracked_for(struct builder *builder, enum kind kind, symbol name, symbol uid,
                                   moment at);

void tracked_note_sighting(struct tracked_object *tracked, const struct observation *witness,
                           moment at);

/* Keeps the entries in order of time. */
void tracked_insert(struct arena *arena, struct tracked_object *tracked, struct life_entry entry);

#endif
