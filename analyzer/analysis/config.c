/* Finding a configuration, and asking it. config_parse.c reads one. */
#include "analysis/config.h"

#include "analysis/glob.h"
#include "base/path.h"

#include <stdlib.h>

#define SIZE_LIMIT ((size_t)16 << 20)

const char *config_find(struct arena *arena)
{
    static const char *const names[] = {".rollaudit.yaml", ".rollaudit.yml"};
    const char *folder = path_working_folder(arena);
    const char *path = path_find_upward(arena, folder, names, COUNT_OF(names));
    return path ? text_or(path_within(folder, path), path) : NULL;
}

struct config *config_load(const char *path, struct error *error)
{
    struct buffer text = {0};
    struct config *config = NULL;
    if (path_read(path, SIZE_LIMIT, &text, error))
        config = config_parse(path, buffer_span(&text), error);
    buffer_free(&text);
    return config;
}

void config_free(struct config *config)
{
    if (!config)
        return;
    for (size_t i = 0; i < config->patterns.count; i++)
        pattern_free(config->patterns.items[i]);
    arena_free(&config->arena);
    free(config);
}

const struct rule *config_rule_at(const struct config *config, size_t index)
{
    if (index < rule_count())
        return rule_at(index);
    index -= rule_count();
    return config && index < config->house_rules.count ? &config->house_rules.items[index]->rule
                                                       : NULL;
}

const struct rule *config_find_rule(const struct config *config, const char *id)
{
    size_t index = 0;
    while (config_rule_at(config, index) && !text_equal(config_rule_at(config, index)->id, id))
        index++;
    return config_rule_at(config, index);
}

const char *config_unknown_rule(struct arena *arena, const struct config *config, const char *id)
{
    text_list ids = {0};
    for (size_t i = 0; config_rule_at(config, i); i++)
        LIST_PUSH(arena, ids, config_rule_at(config, i)->id);
    const char *nearest = text_nearest(id, ids.items, ids.count);
    if (nearest)
        return arena_format(arena, "unknown rule \"%s\"; did you mean \"%s\"?", id, nearest);
    return arena_format(arena, "unknown rule \"%s\"; \"rollaudit rules\" lists them", id);
}

static bool any_matches(const pattern_list *globs, const char *text)
{
    for (size_t i = 0; i < globs->count; i++)
        if (glob_matches(globs->items[i], text))
            return true;
    return false;
}

/* Globs are relative to the configuration's folder; for a path outside it, to the working folder.
 */
static bool any_matches_path(const struct config *config, const pattern_list *globs,
                             const char *path)
{
    if (!path || !globs->count)
        return false;
    struct arena scratch = {0};
    const char *resolved = path_resolve(&scratch, config->working_folder, path);
    const char *relative = path_within(config->folder, resolved);
    if (!relative)
        relative = text_or(path_within(config->working_folder, resolved), resolved + 1);
    bool matches = any_matches(globs, relative);
    arena_free(&scratch);
    return matches;
}

bool config_ignores(const struct config *config, const char *path)
{
    return config && any_matches_path(config, &config->ignored, path);
}

static bool admits(const pattern_list *globs, const char *text)
{
    return !globs->count || any_matches(globs, text);
}

bool config_targets(const struct config *config, const struct target *target,
                    const struct finding *finding)
{
    const struct subject *subject = &finding->subject;
    return admits(&target->names, subject->name) &&
           admits(&target->namespaces, subject->namespace) &&
           admits(&target->kinds, subject->kind) && admits(&target->scopes, subject->scope) &&
           admits(&target->clusters, subject->cluster) &&
           (admits(&target->paths, finding->template_file) ||
            any_matches_path(config, &target->paths, finding_place(finding).file));
}

bool config_weigh(const struct config *config, const struct finding *finding,
                  enum severity *severity)
{
    bool is_on = true;
    *severity = finding->severity;
    for (size_t i = 0; config && i < config->overrides.count; i++) {
        const struct override *override = &config->overrides.items[i];
        for (size_t j = 0; j < override->settings.count; j++) {
            const struct rule_setting *setting = &override->settings.items[j];
            if (setting->rule != finding->rule ||
                !config_targets(config, &override->target, finding))
                continue;
            is_on = setting->is_on;
            if (setting->has_severity)
                *severity = setting->severity;
        }
    }
    return is_on;
}
