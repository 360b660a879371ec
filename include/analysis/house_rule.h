/* Rules that users write in their configuration: a field must, or must not, match a pattern. They
 * belong to the configuration, and count among the manifest rules. */
#ifndef ROLLAUDIT_ANALYSIS_HOUSE_RULE_H
#define ROLLAUDIT_ANALYSIS_HOUSE_RULE_H

#include "base/pattern.h"
#include "rules/rule.h"

enum field_step_type { FIELD_KEY, FIELD_INDEX, FIELD_EVERY };

struct field_step {
    enum field_step_type type;
    const char *key;
    size_t index;
};

typedef LIST(struct field_step) field_path;

struct house_rule {
    struct rule rule; /* its summary is the user's message */
    text_list kinds;
    field_path field;
    const char *expression;
    const struct pattern *pattern;
    bool must_match;
};

/* Reads `spec.containers[*].image`, `args[0]` or `metadata.labels["example.com/team"]`. */
bool field_path_parse(struct arena *arena, const char *text, field_path *path, struct error *error);

bool house_rule_covers(const struct house_rule *rule, const struct object *object);

/* At most one finding or unknown, about an object that the rule covers. */
void house_rule_judge(const struct house_rule *rule, const struct object *object,
                      struct verdicts *out);

#endif
