/* The rule catalogue. A rule is one file under rules/, with its id, its texts and its check, and
 * one line in its group's rules.def. Rules only look: they never parse, print or read a clock.
 * Checks run on several threads at once, so each may write only to its `out`. */
#ifndef ROLLAUDIT_RULES_RULE_H
#define ROLLAUDIT_RULES_RULE_H

#include "base/run.h"
#include "kube/validation.h"
#include "rules/finding.h"

enum rule_group { GROUP_MANIFEST, GROUP_CHANGE, GROUP_HISTORY };

#define GROUP_BIT(group) (1U << (group))

struct object_set;
struct member;
struct transition;
struct workload;
struct history;
struct timeline;

/* A line that a rule draws. The value ends the sentence, so the manual cannot drift from the code.
 */
struct threshold {
    const char *text;
    int64_t value; /* a length of time */
    bool is_count; /* or else */
};

#define THRESHOLDS(...) ((const struct threshold[]){__VA_ARGS__, {0}})

struct rule {
    const char *id;
    enum rule_group group;
    enum severity severity;
    const char *summary; /* one line, with no full stop */
    const char *why, *fix;
    const struct threshold *thresholds; /* from THRESHOLDS(); may be NULL */

    /* YAML on which it fires, and a near miss on which it does not; tests run both. A change rule
     * compares each with `running`. History rules have none. */
    const char *bad, *good, *running;

    kind_set on;    /* the kinds that it is called for; of a history rule, those of workload */
    kind_set needs; /* the other kinds without which its silence shows nothing */

    /* A history finding that describes how things stand, and not a past incident. */
    bool is_standing;

    /* A dump leaves a history rule undecided on the past, yet shows a fault that goes on now. */
    bool is_shown_by_dumps;

    /* One of these, by the group. A manifest rule may word the object's violations, which are found
     * once for all such rules; it is also called with those of what an apply would merge. */
    void (*check_object)(struct verdicts *out, const struct object_set *set,
                         const struct member *member);
    void (*check_violations)(struct verdicts *out, const struct object *object,
                             const violation_list *violations);
    void (*check_change)(struct verdicts *out, const struct transition *transition);
    void (*check_workload)(struct verdicts *out, const struct workload *workload);
    void (*check_namespace)(struct verdicts *out, const struct history *history);
};

/* All built-in rules: manifest, change, then history. */
size_t rule_count(void);
const struct rule *rule_at(size_t index);
const struct rule *rule_find(const char *id);
const char *rule_group_name(enum rule_group group);

/* What the rules assume about the cluster. */
struct rule_settings {
    int kube_minor; /* 34 for Kubernetes 1.34; 0 for the newest known */

    /* The objects are all that there is, so what is absent is missing, whatever their origin. */
    bool is_whole;

    bool are_scopes_given; /* by the user, so that no two are applied together */
};

/* Each runs one group and appends to `out` in a fixed order, using `out->arena`. Namespaces must
 * have been defaulted. Objects are related only within one cluster and scope. */
void rules_judge_objects(const object_list *objects, const struct rule_settings *settings,
                         unsigned jobs, struct verdicts *out);
void rules_judge_change(const object_list *running, const object_list *proposed,
                        struct verdicts *out);
void rules_judge_history(struct run *run, const struct timeline *timeline,
                         const struct rule_settings *settings, struct verdicts *out);

#endif
