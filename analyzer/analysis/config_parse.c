/* From the text of .rollaudit.yaml to a configuration. */
#include "analysis/config_reader.h"

#include "analysis/suppression.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/path.h"
#include "doc/yaml.h"
#include "input/pasted.h"

#define TARGET_KEYS "cluster", "scope", "namespace", "kind", "name", "path"

static const struct rule *read_rule_id(struct config_reader *reader, const struct node *node,
                                       const char *id)
{
    const struct rule *rule = config_find_rule(reader->config, id);
    if (!rule)
        config_refuse(reader, node, "%s", config_unknown_rule(reader->arena, reader->config, id));
    return rule;
}

/* An empty list would match everything, which is the opposite of how it reads. */
static bool read_target_part(struct config_reader *reader, const struct node *entry,
                             const char *key, pattern_list *globs)
{
    enum glob_reach reach = text_equal(key, "path") ? GLOB_PATH : GLOB_WHOLE;
    if (!config_read_globs(reader, entry, key, reach, globs))
        return false;
    const struct node *member = node_get(entry, key);
    return !member || globs->count || config_refuse(reader, member, "\"%s\" is empty", key);
}

static bool read_target(struct config_reader *reader, const struct node *entry,
                        struct target *target)
{
    return read_target_part(reader, entry, "cluster", &target->clusters) &&
           read_target_part(reader, entry, "scope", &target->scopes) &&
           read_target_part(reader, entry, "namespace", &target->namespaces) &&
           read_target_part(reader, entry, "kind", &target->kinds) &&
           read_target_part(reader, entry, "name", &target->names) &&
           read_target_part(reader, entry, "path", &target->paths);
}

/* YAML reads a bare `off` as false. */
static bool read_setting(struct config_reader *reader, const struct node *member,
                         struct rule_setting *setting)
{
    static const char *const words[] = {"off", "on", "note", "warning", "error"};
    const char *word = text_or(node_scalar(member), "");
    if (node_is(member, NODE_BOOLEAN))
        word = node_is_true(member) ? "on" : "off";
    setting->rule = read_rule_id(reader, member, member->key);
    setting->is_on = !text_equal(word, "off");
    setting->has_severity = severity_parse(word, &setting->severity);
    if (!setting->rule)
        return false;
    return setting->has_severity || !setting->is_on || text_equal(word, "on") ||
           config_refuse_word(reader, member, "setting", word, words, COUNT_OF(words));
}

static bool read_settings(struct config_reader *reader, const struct node *rules,
                          struct override override)
{
    if (node_is_set(rules) && !node_is(rules, NODE_MAP))
        return config_refuse(reader, rules, "\"rules\" must be a map, as in \"pdb-missing: off\"");
    NODE_EACH (member, rules) {
        struct rule_setting setting = {0};
        if (!read_setting(reader, member, &setting))
            return false;
        if (node_get(rules, member->key) != member)
            return config_refuse(reader, node_get(rules, member->key), "\"%s\" is given twice",
                                 member->key);
        LIST_PUSH(reader->arena, override.settings, setting);
    }
    LIST_PUSH(reader->arena, reader->config->overrides, override);
    return true;
}

static bool read_override(struct config_reader *reader, const struct node *entry)
{
    static const char *const keys[] = {"rules", TARGET_KEYS};
    struct override override = {0};
    if (!config_check_keys(reader, entry, keys, COUNT_OF(keys)) ||
        !read_target(reader, entry, &override.target))
        return false;
    const struct node *rules = node_get(entry, "rules");
    return rules ? read_settings(reader, rules, override)
                 : config_refuse(reader, entry, "\"rules\" is missing");
}

static bool read_expiry(struct config_reader *reader, const struct node *until,
                        struct suppression *suppression)
{
    suppression->until = node_scalar(until);
    suppression->expires =
        until ? suppression_read_time(span_of(suppression->until)).until : MOMENT_NEVER;
    return !until || suppression->expires != MOMENT_UNKNOWN ||
           config_refuse(reader, until, "\"until\" must be a date such as 2027-03-01");
}

static bool read_suppression(struct config_reader *reader, const struct node *entry)
{
    static const char *const keys[] = {"rule", "reason", "until", "fingerprint", TARGET_KEYS};
    struct suppression suppression = {
        .source = {.file = reader->config->path, .line = entry->line, .column = entry->column}};
    if (!config_check_keys(reader, entry, keys, COUNT_OF(keys)) ||
        !config_read_text(reader, entry, "rule") || !config_read_text(reader, entry, "reason") ||
        (node_get(entry, "fingerprint") && !config_read_text(reader, entry, "fingerprint")) ||
        !read_target(reader, entry, &suppression.target) ||
        !read_expiry(reader, node_get(entry, "until"), &suppression))
        return false;
    const struct node *id = node_get(entry, "rule");
    suppression.rule = read_rule_id(reader, id, node_scalar(id));
    suppression.reason = node_scalar(node_get(entry, "reason"));
    suppression.fingerprint = node_scalar(node_get(entry, "fingerprint"));
    LIST_PUSH(reader->arena, reader->config->suppressions, suppression);
    return suppression.rule != NULL;
}

static bool read_version(struct config_reader *reader, const struct node *root)
{
    const struct node *member = node_get(root, "version");
    int64_t version = node_integer_or(member, 0);
    if (version > CONFIG_VERSION)
        return config_refuse(reader, member, "version %s needs a newer rollaudit", member->text);
    return version == CONFIG_VERSION ||
           config_refuse(reader, member ? member : root, "the file must say \"version: %d\"",
                         CONFIG_VERSION);
}

static uint64_t digest_of(const struct node *root)
{
    static const char *const keys[] = {"ignore", "houseRules"};
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (node_is_set(node_get(root, keys[i])))
            node_to_json(&text, node_get(root, keys[i]));
    uint64_t digest = text.length ? hash_stable(HASH_STABLE_START, text.data, text.length) : 0;
    buffer_free(&text);
    return digest;
}

/* The version comes first, since a newer one may have other keys; then house rules, which the rest
 * may name. */
static bool read_root(struct config_reader *reader, const struct node *root)
{
    static const char *const keys[] = {"version",   "ignore",       "rules",
                                       "overrides", "suppressions", "houseRules"};
    reader->config->digest = digest_of(root);
    return read_version(reader, root) && config_check_keys(reader, root, keys, COUNT_OF(keys)) &&
           config_read_list(reader, root, "houseRules", config_read_house_rule) &&
           config_read_globs(reader, root, "ignore", GLOB_PATH, &reader->config->ignored) &&
           read_settings(reader, node_get(root, "rules"), (struct override){0}) &&
           config_read_list(reader, root, "overrides", read_override) &&
           config_read_list(reader, root, "suppressions", read_suppression);
}

struct config *config_parse(const char *path, struct span text, struct error *error)
{
    struct config *config = memory_alloc(1, sizeof *config);
    struct arena *arena = &config->arena;
    config->path = arena_format(arena, "%s", path);
    config->working_folder = path_working_folder(arena);
    config->folder = path_parent(arena, path_resolve(arena, config->working_folder, path));

    struct config_reader reader = {config, arena, error};
    struct syntax_fault fault = {0};
    const struct node *root = node_from_yaml(arena, text, NULL, &fault);
    struct pasted pasted = root ? (struct pasted){0} : pasted_at_fault(text, 1, fault.line);
    if (pasted.cause)
        fault = (struct syntax_fault){
            .line = pasted.line, .column = pasted.column, .cause = pasted.cause};
    if (!root && text.length > 1 && !(text.data[0] && text.data[1]))
        error_set(error, "%s seems to be UTF-16 with no byte order mark; save it as UTF-8", path);
    else if (!root)
        config_refuse(&reader, &(struct node){.line = fault.line, .column = fault.column}, "%s",
                      fault.cause);
    else if (read_root(&reader, root))
        return config;
    config_free(config);
    return NULL;
}
