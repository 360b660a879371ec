/* .rollaudit.yaml; docs/configuration.md describes it. A configuration owns all that it points to,
 * and never changes once loaded, so threads may share it. The functions take NULL as an empty
 * one. */
#ifndef ROLLAUDIT_ANALYSIS_CONFIG_H
#define ROLLAUDIT_ANALYSIS_CONFIG_H

#include "analysis/house_rule.h"
#include "base/table.h"

#define CONFIG_VERSION 1

typedef LIST(struct pattern *) pattern_list;

/* The findings that an entry is about: each list that is not empty must have a match. */
struct target {
    pattern_list clusters, scopes, namespaces, kinds, names, paths;
};

struct rule_setting {
    const struct rule *rule;
    bool is_on, has_severity;
    enum severity severity;
};

/* The top-level `rules` are the first override, and have no target. */
struct override {
    struct target target;
    LIST(struct rule_setting) settings;
};

struct suppression {
    const struct rule *rule;
    struct target target;
    const char *fingerprint; /* may be NULL */
    const char *reason;
    const char *until; /* as written; may be NULL */
    moment expires;    /* MOMENT_NEVER if it does not */
    struct source source;
};

struct config {
    struct arena arena;
    pattern_list patterns; /* all of them, to free */
    const char *path;
    const char *folder, *working_folder; /* absolute */

    pattern_list ignored;
    LIST(struct override) overrides;
    LIST(struct suppression) suppressions;
    LIST(struct house_rule *) house_rules;

    /* Changes when the findings of an analysis's second stage could: with `ignore` and the house
     * rules, but not with severities or suppressions. It is 0 with neither. */
    uint64_t digest;
};

/* The nearest configuration file from the working folder upward, or NULL. */
const char *config_find(struct arena *arena);

/* NULL, with the file, the line and the cause in the error, if it is not sound. */
struct config *config_load(const char *path, struct error *error);
struct config *config_parse(const char *path, struct span text, struct error *error);
void config_free(struct config *config);

/* The built-in rules, then the house rules; NULL if there is no such rule. */
const struct rule *config_rule_at(const struct config *config, size_t index);
const struct rule *config_find_rule(const struct config *config, const char *id);

/* Says that the id is no rule's, and which was likely meant. */
const char *config_unknown_rule(struct arena *arena, const struct config *config, const char *id);

bool config_ignores(const struct config *config, const char *path);

/* Paths are matched against the finding's file, and against its template's. */
bool config_targets(const struct config *config, const struct target *target,
                    const struct finding *finding);

/* Whether the finding's rule is on for it, and then with which severity. */
bool config_weigh(const struct config *config, const struct finding *finding,
                  enum severity *severity);

#endif
