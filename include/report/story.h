/* The timeline told for people, in no format yet: text, Markdown, JSON and the page all render
 * this. It has been through the view's filter and privacy, so every string in it is safe to show
 * once it is escaped; what its pointers into the timeline lead to is not. Everything lives in the
 * view's arena. Only the summary and the incidents' texts hold clock times, in the view's zone. */
#ifndef ROLLAUDIT_REPORT_STORY_H
#define ROLLAUDIT_REPORT_STORY_H

#include "explain/harm.h"
#include "explain/incident.h"
#include "report/prose.h"
#include "report/revision.h"
#include "report/verdict.h"

/* The rules whose findings shape the story. */
#define RULE_OUTAGE "outage"
#define RULE_UNDER_FLOOR "unavailable-exceeded"
#define RULE_STALLED "rollout-stalled"

/* What happened. */
enum entry_kind {
    ENTRY_REVISION, /* a rollout begins */
    ENTRY_OUTCOME,  /* it completes or stalls */
    ENTRY_CHANGE,   /* any other write by a person, a pipeline or an autoscaler */
    ENTRY_REFUSAL,  /* such a write was refused */
    ENTRY_LOSS,     /* pods are taken away */
    ENTRY_TROUBLE,  /* pods fail, or cannot start */
    ENTRY_HARM,     /* too few pods are ready */
    ENTRY_RECOVERY,
    ENTRY_GAP,   /* the number of ready pods is unknown */
    ENTRY_STEP,  /* routine: the work of a controller or a kubelet */
    ENTRY_EVENT, /* routine: a Kubernetes Event */
};

/* How things stood. */
enum entry_mark {
    MARK_NONE,
    MARK_STALLED,
    MARK_PLANNED_GAP, /* of a Recreate rollout */
    MARK_UNDER_FLOOR,
    MARK_OUTAGE,
};

/* One line of a timeline. Like things that happen close together are folded into one. */
struct entry {
    enum entry_kind kind;
    enum entry_mark mark;
    moment at, until;  /* `until` is unknown for a single moment, or with no known end */
    moment placed_at;  /* where it is sorted: `at`, or else the latest that it can have been */
    const char *text;  /* "3 pods of revision 2 crash (exit 1)" */
    text_list details; /* lines to show below it */
    amount ready, desired;
    moment counted_at; /* the moment of those counts: after what it tells of, and before the next */
    bool is_inferred;  /* the counts are */
    int32_t revision;  /* 0 if it concerns none */
    enum cause cause;  /* of a loss, trouble or a stall */
    const char *actor; /* the user whose request it is or follows from; may be NULL */
    const char *node;  /* where all its pods ran on one; may be NULL */
    size_t pod_count;
    bool is_remedy;              /* the kind of change that people make to mend things */
    const struct source *source; /* may be NULL */
};

typedef LIST(struct entry *) entry_list;

/* An impact, with what is said of it. */
struct told_impact {
    const struct impact *impact;
    const struct finding *finding; /* of its gravest shortfall; masked */
    const char *correction;        /* in words; NULL with none */
};

typedef LIST(struct told_impact) told_impact_list;

/* Rising. */
enum gravity {
    GRAVITY_QUIET,
    GRAVITY_REMOVED,  /* it was taken down, or its namespace was */
    GRAVITY_TROUBLED, /* it has a warning or an error, but kept its floor as far as is known */
    GRAVITY_STALLED,
    GRAVITY_UNDER_FLOOR,
    GRAVITY_OUTAGE,
};

typedef LIST(const struct finding *) story_findings;

/* The story of one workload. */
struct chapter {
    const struct workload *workload;
    const char *title;    /* "shop/web"; with the cluster, or the start of the UID, where needed */
    const char *promise;  /* "3 replicas, RollingUpdate: at most 4 requested, at least 3 ready" */
    const char *headline; /* "no ready pod for 11 s", "2 rollouts, all complete" */
    enum gravity gravity;
    moment changed_at; /* its last change since it was created, or unknown */
    moment hit_at;     /* when what the headline says began; unknown for a quiet one */

    entry_list entries; /* by time */
    revision_list revisions;
    story_findings findings; /* of the history rules, worst first */

    const struct capacity *capacity; /* never NULL */
    told_impact_list impacts;        /* those in the window, by time */
    const struct told_impact *worst; /* of them, or NULL */
    const struct impact *impact;     /* of `worst`, or NULL */
    bool is_doubtful;                /* harm may have gone unseen */
    int64_t unknown_time;            /* for how long its ready pods cannot be counted */
};

typedef LIST(const struct chapter *) chapter_list;

/* One line of an incident's story. */
struct told_turn {
    enum turn_kind kind;
    moment at; /* may be unknown */
    const char *text;
    const char *actor;           /* may be NULL */
    const struct source *source; /* may be NULL */

    /* Of a fault or a trigger: the titles of the objects from it to the furthest that it harmed. */
    text_list chain;
};

/* The harms that share an origin. */
struct told_incident {
    const struct incident *facts;
    const char *text; /* who was harmed, how and when */
    LIST(struct told_turn) turns;
    chapter_list chapters; /* worst first; empty where only a Service was hit */
    origin_list origins;   /* one for each change; not masked */

    /* Of its worst harm, of its first origin, and that all its harms share. Each may be NULL. */
    const char *cause, *actor, *node;
};

struct story {
    struct interval span; /* of the evidence, within the window; unknown if it has no times */
    struct verdict verdict;
    text_list summary;                    /* a few sentences; never empty */
    chapter_list chapters;                /* worst first */
    chapter_list by_name;                 /* the same, in the timeline's order */
    LIST(struct told_incident) incidents; /* worst first */
    story_findings other_findings;        /* of the history rules, on no workload: a Service, say */
    size_t hit_count;                     /* the first chapters, which are not quiet */
    size_t told_count;                    /* the first chapters, which are worth telling in full */

    /* For a format that opens with the incidents: the summary without what they tell, and how many
     * of its sentences come before them. */
    text_list framing;
    size_t opening_count;

    /* The same story with one chapter for all the lives of a name, for formats that draw no chart.
     */
    const struct story *joined;
};

/* The analysis must have been judged with the history rules. Routine entries are many, and are left
 * out unless asked for. */
const struct story *story_tell(const struct view *view, bool with_routine);

/* As a chapter has it. */
const char *workload_title(const struct view *view, const struct workload *workload);

/* "StatefulSet" if they are all of that kind; else "workload". */
const char *chapters_noun(const chapter_list *chapters);

/* "a/web, b/api and 7 more", from the chapter at `first` on, in about `room` characters. */
const char *chapter_titles(struct arena *arena, const chapter_list *chapters, size_t first,
                           size_t room);

struct entry_range {
    size_t first, end;
};

/* At most `most` of its entries: those around the worst moment, or else the last. */
struct entry_range chapter_excerpt(const struct chapter *chapter, size_t most);

/* "No harm seen: a/web and 7 more.", in about `room` characters; NULL if no chapter is quiet. */
const char *story_quiet_line(struct arena *arena, const struct story *story, size_t room);

/* As prose_time() or, without `with_date`, its clock alone; "≤06:18:02" where only that is known.
 */
const char *entry_time(const struct view *view, const struct entry *entry, bool with_date);

/* What the signs of entry_counts() mean, if the first `count` chapters use one; else NULL. */
const char *story_legend(struct arena *arena, const struct story *story, size_t count);

/* The counts to show for a moment; at the very end of a log, the last that were known. */
struct sample sample_shown_at(const struct workload *workload, moment at);

/* The revision whose rollout or pods did the worst harm, or stalled; NULL if none is to blame. */
const struct revision *chapter_culprit(const struct chapter *chapter);

/* The number, or "?". */
const char *amount_text(struct arena *arena, amount value);

/* The figures of an impact, in words and in a fixed order: "Time at zero", "at least 11 s". */
labelled_list impact_figures(const struct view *view, const struct told_impact *told);

/* "3/3", "~2/3" where inferred, "?/3" where unknown. */
const char *entry_counts(struct arena *arena, const struct entry *entry);

/* "Fault", "Trigger", "Mended". */
const char *turn_label(enum turn_kind kind);

/* "OUTAGE", "under the floor"; "" for none. */
const char *mark_label(enum entry_mark mark);

/* As the JSON output spells them; NULL for no mark. */
const char *entry_kind_name(enum entry_kind kind);
const char *mark_name(enum entry_mark mark);
const char *gravity_name(enum gravity gravity);

#endif
