/* What the parts of the story share while one chapter is being told. */
#ifndef ROLLAUDIT_REPORT_STORY_TELLING_H
#define ROLLAUDIT_REPORT_STORY_TELLING_H

#include "base/table.h"
#include "report/story.h"

/* Things this close together are seen as one event. */
#define BURST (3 * SECOND)

/* A crash loop waits up to five minutes between tries. */
#define EPISODE_GAP (6 * MINUTE)

/* The longest quotation from the input that an entry holds. */
#define LONGEST_DETAIL 240

struct telling {
    const struct view *view;
    struct arena *arena;
    const struct workload *workload;
    struct chapter *chapter;
    bool with_routine;
    story_findings harms; /* findings of lost capacity, whatever the policy; not masked */
    struct table told;    /* the writes that an entry speaks of */
};

/* Adds an entry with the counts of that moment. The text must be safe to show. */
struct entry *tell(struct telling *telling, enum entry_kind kind, moment at, const char *format,
                   ...) PRINTF_LIKE(4, 5);

/* Gives the entry the counts of another moment. */
void entry_count_at(const struct telling *telling, struct entry *entry, moment at);

/* Adds a line below an entry, masked and shortened. Does nothing with no text. */
void tell_detail(struct telling *telling, struct entry *entry, const char *text);

/* Adds a line for each change, or for the first few. */
void tell_changes(struct telling *telling, struct entry *entry, const change_list *masked);

/* Names the record as the entry's source, and its user as the actor. Takes NULL. */
void tell_source(struct telling *telling, struct entry *entry, const struct observation *record);

/* " by ci:deployer"; "" where no write is known. */
const char *telling_by(const struct telling *telling, const struct observation *write);

/* "patch", "scale", "eviction". */
const char *request_name(const struct observation *record);

/* The revision that a ReplicaSet had at that time, or a pod's ReplicaSet; 0 if unknown. */
int32_t revision_of(const struct workload *workload, const struct life *life, moment at);

void entries_sort(struct arena *arena, entry_list *entries);

/* How a Deployment with these counts stands: unknown, not under its floor, or under it. */
enum truth counts_are_short(const struct counts *counts);

/* Until when a sample holds, within the evidence and the Deployment's life. */
moment sample_end(const struct workload *workload, const struct sample *sample);

/* The dip that holds the moment, or NULL. */
const struct dip *chapter_dip_at(const struct chapter *chapter, moment at);

/* Whether the rule reports lost capacity. */
bool finding_is_harm(const struct finding *finding);

/* Whether its pods failed by themselves, and were not taken away. */
bool is_fault_of_pods(const struct finding *finding);

/* Of two such findings, either of which may be NULL. */
const struct finding *graver_harm(const struct finding *first, const struct finding *second);

struct sample_range {
    const struct sample *first, *end;
};

/* Those in force during the dip; the first may have begun before it. */
struct sample_range dip_samples(const struct workload *workload, const struct dip *dip);

/* The stages of a chapter, in the order in which they must run. */
void find_dips(struct telling *telling);
void measure_impacts(struct telling *telling);
void tell_revisions(struct telling *telling);
void tell_writes(struct telling *telling);
void tell_refusals(struct telling *telling);
void tell_mishaps(struct telling *telling);
void tell_routine(struct telling *telling);
void tell_harm(struct telling *telling);
void find_actions(struct telling *telling);

/* All of them. The chapter has its Deployment and its findings already. */
void chapter_tell(struct telling *telling);

/* Its worst finding of that rule, or NULL. */
const struct finding *chapter_finding(const struct chapter *chapter, const char *rule);

/* Its last revision that stalled, or NULL. */
const struct revision *chapter_stall(const struct chapter *chapter);

/* The finding about that stall, or NULL. */
const struct finding *chapter_stall_finding(const struct chapter *chapter);

/* Negative if `a` is the worse. */
int impact_compare(const struct impact *a, const struct impact *b);

/* "1 had an outage and 2 stalled"; NULL if all are 0. */
const char *harm_tally(struct arena *arena, size_t outages, size_t under_floor, size_t stalled,
                       size_t troubled);

/* These need the story's chapters, worst first. */
void find_incidents(const struct view *view, struct story *story);
void give_verdict(const struct view *view, struct story *story);

/* Whether there is a figure worth giving, if only a least one. */
bool length_is_known(struct length length);

/* "11 s", "about 11 s", "at least 11 s" or "an unknown time". */
const char *length_text(struct arena *arena, struct length length, bool is_inferred);

#endif
