/* What the parts of the story share while one chapter is being told. */
#ifndef ROLLAUDIT_REPORT_STORY_TELLING_H
#define ROLLAUDIT_REPORT_STORY_TELLING_H

#include "base/table.h"
#include "explain/steps.h"
#include "report/story.h"

/* The longest quotation from the input that an entry holds. */
#define LONGEST_DETAIL 240

struct telling {
    const struct view *view;
    struct arena *arena;
    const struct workload *workload;
    struct chapter *chapter;
    bool with_routine;
    struct table findings; /* by shortfall, whatever the policy; not masked */
    struct table told;     /* the writes that an entry speaks of */
};

/* Adds an entry with the counts of that moment. The text must be safe to show. */
struct entry *tell(struct telling *telling, enum entry_kind kind, moment at, const char *format,
                   ...) PRINTF_LIKE(4, 5);

/* Gives the entry the counts of another moment. */
void entry_count_at(const struct telling *telling, struct entry *entry, moment at);

/* Those of the moment up to `until` with the fewest ready pods, and the mark for that moment. */
void entry_count_least(const struct telling *telling, struct entry *entry, moment until);

/* Adds a line below an entry, masked and shortened. Does nothing with no text. */
void tell_detail(struct telling *telling, struct entry *entry, const char *text);

/* Adds a line for each change, or for the first few. */
void tell_changes(struct telling *telling, struct entry *entry, const change_list *masked);

/* Names the record as the entry's source, and its user as the actor. Takes NULL. */
void tell_source(struct telling *telling, struct entry *entry, const struct observation *record);

/* " by ci:deployer"; "" where no write is known. */
const char *telling_by(const struct telling *telling, const struct observation *write);

/* "revision 2", or "a revision". */
const char *revision_name(struct arena *arena, const struct rollout *rollout);

/* "patch", "scale", "eviction". */
const char *request_name(const struct observation *record);

/* The number that a ReplicaSet's or a pod's revision had at that time; 0 if unknown. */
int32_t revision_of(const struct workload *workload, const struct life *life, moment at);

void entries_sort(struct arena *arena, entry_list *entries);

/* The stages of a chapter, in the order in which they must run. */
void tell_impacts(struct telling *telling);
void tell_revisions(struct telling *telling);
void tell_milestones(struct telling *telling);
void tell_writes(struct telling *telling);
void tell_refusals(struct telling *telling);
void tell_mishaps(struct telling *telling);
void tell_origins(struct telling *telling);
void tell_routine(struct telling *telling);
void tell_harm(struct telling *telling);
void tell_findings(struct telling *telling);
void settle_counts(struct telling *telling);
void tell_corrections(struct telling *telling);

/* The size and the bounds as they stood when harm began, or else last in the window. */
const char *promise_text(const struct telling *telling);

/* All of them. The chapter has its workload and its findings already. */
void chapter_tell(struct telling *telling);

/* Its worst finding of that rule, or NULL. */
const struct finding *chapter_finding(const struct chapter *chapter, const char *rule);

/* Its first finding that it was taken down, or NULL. */
const struct finding *chapter_removal(const struct chapter *chapter);

/* Its last revision that stalled, or NULL. */
const struct revision *chapter_stall(const struct chapter *chapter);

/* The finding about that stall, or NULL. */
const struct finding *chapter_stall_finding(const struct chapter *chapter);

/* The story's chapters in their order, with the lives of one name as one. */
chapter_list join_lives(struct arena *arena, const struct story *story);

/* Whether an incident tells the finding, if the policy leaves it. Takes NULL. */
bool is_in_incident(const struct finding *finding);

/* These need the story's chapters, worst first. */
void tell_incidents(const struct view *view, struct story *story);
void sum_up(const struct view *view, struct story *story);

/* Whether there is a figure worth giving, if only a least one. */
bool length_is_known(struct length length);

/* "11 s", "about 11 s", "at least 11 s" or "an unknown time". */
const char *length_text(struct arena *arena, struct length length, bool is_inferred);

#endif
