/* One entry of the configuration's `houseRules`. */
#include "analysis/config_reader.h"

#include <strings.h>

static bool read_id(struct config_reader *reader, const struct node *entry, struct rule *rule)
{
    rule->id = config_read_text(reader, entry, "id");
    if (!rule->id)
        return false;
    const struct node *id = node_get(entry, "id");
    if (rule->id[strspn(rule->id, "abcdefghijklmnopqrstuvwxyz0123456789-")])
        return config_refuse(reader, id, "an id holds only small letters, digits and hyphens");
    if (config_find_rule(reader->config, rule->id))
        return config_refuse(reader, id, "there is a rule \"%s\" already", rule->id);
    return true;
}

/* Any kind may be a custom one, but "deployments" is surely a slip that would never fire. */
static const char *proper_spelling(const char *typed)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        const char *name = kind_name(kind);
        if (name && !text_equal(typed, name) &&
            (strcasecmp(typed, name) == 0 || strcasecmp(typed, kind_resource(kind)) == 0))
            return name;
    }
    return NULL;
}

static bool read_kinds(struct config_reader *reader, const struct node *entry,
                       struct house_rule *rule)
{
    const struct node *items;
    size_t count;
    if (!config_read_texts(reader, entry, "kinds", &items, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *name = node_scalar(&items[i]);
        if (proper_spelling(name))
            return config_refuse(reader, &items[i], "unknown kind \"%s\"; did you mean \"%s\"?",
                                 name, proper_spelling(name));
        LIST_PUSH(reader->arena, rule->kinds, name);
        rule->rule.on |= KIND_BIT(kind_of_object(span_of(NULL), span_of(name)));
    }
    return count || config_refuse(reader, entry, "\"kinds\" is missing, as in [Deployment]");
}

static bool read_test(struct config_reader *reader, const struct node *entry,
                      struct house_rule *rule)
{
    const char *field = config_read_text(reader, entry, "field");
    if (!field)
        return false;
    if (!field_path_parse(reader->arena, field, &rule->field, reader->error))
        return config_refuse(reader, node_get(entry, "field"), "%s", reader->error->message);

    rule->must_match = node_get(entry, "mustMatch") != NULL;
    if (rule->must_match == (node_get(entry, "mustNotMatch") != NULL))
        return config_refuse(reader, entry, "give either \"mustMatch\" or \"mustNotMatch\"");
    const char *key = rule->must_match ? "mustMatch" : "mustNotMatch";
    rule->expression = config_read_text(reader, entry, key);
    if (!rule->expression)
        return false;
    struct pattern *pattern = pattern_compile(rule->expression, reader->error);
    if (!pattern)
        return config_refuse(reader, node_get(entry, key), "%s", reader->error->message);
    LIST_PUSH(reader->arena, reader->config->patterns, pattern);

    rule->pattern = pattern;
    const char *negation = rule->must_match ? "" : "not ";
    rule->rule.why = arena_format(reader->arena, "A house rule says that %s must %smatch %s", field,
                                  negation, rule->expression);
    rule->rule.fix = arena_format(reader->arena, "Give %s a value that does %smatch %s", field,
                                  negation, rule->expression);
    return true;
}

static bool read_verdict(struct config_reader *reader, const struct node *entry, struct rule *rule)
{
    static const char *const severities[] = {"error", "warning", "note"};
    const struct node *severity = node_get(entry, "severity");
    if (severity && !severity_parse(node_scalar(severity), &rule->severity))
        return config_refuse_word(reader, severity, "severity", text_or(node_scalar(severity), ""),
                                  severities, COUNT_OF(severities));
    if (node_get(entry, "fix"))
        rule->fix = config_read_text(reader, entry, "fix");
    rule->summary = rule->fix ? config_read_text(reader, entry, "message") : NULL;
    return rule->summary != NULL;
}

bool config_read_house_rule(struct config_reader *reader, const struct node *item)
{
    static const char *const keys[] = {"id",           "kinds",   "field",    "mustMatch",
                                       "mustNotMatch", "message", "severity", "fix"};
    struct house_rule *rule = ARENA_NEW(reader->arena, struct house_rule);
    rule->rule = (struct rule){.group = GROUP_MANIFEST, .severity = SEVERITY_WARNING};
    if (!config_check_keys(reader, item, keys, COUNT_OF(keys)) ||
        !read_id(reader, item, &rule->rule) || !read_kinds(reader, item, rule) ||
        !read_test(reader, item, rule) || !read_verdict(reader, item, &rule->rule))
        return false;
    LIST_PUSH(reader->arena, reader->config->house_rules, rule);
    return true;
}
