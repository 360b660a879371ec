#include "analysis/lapses.h"

#include "analysis/baseline.h"
#include "analysis/config.h"
#include "analysis/fingerprint.h"
#include "rules/object_finding.h"

struct search {
    struct arena *arena;
    const struct policy *policy;
    const struct usage *usage;
    lapse_list lapses;
};

void usage_note_standing(struct arena *arena, struct usage *usage, const struct finding *finding)
{
    uint64_t check = fingerprint_of_check(finding->rule->id, &finding->subject);
    *table_slot(arena, &usage->standing, TABLE_KEY(check)) = usage;
}

static bool is_standing(const struct search *search, const char *rule_id,
                        const struct subject *subject)
{
    uint64_t check = fingerprint_of_check(rule_id, subject);
    return table_get(&search->usage->standing, TABLE_KEY(check)) != NULL;
}

/* A history or change rule is silent in most runs, which does not show that it will stay so. */
static bool is_silence_telling(const struct search *search, const struct rule *rule)
{
    return rule->group == GROUP_MANIFEST && (search->policy->groups & GROUP_BIT(GROUP_MANIFEST));
}

static PRINTF_LIKE(4, 5) void add(struct search *search, enum lapse_type type, struct source source,
                                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct lapse lapse = {type, source, arena_vformat(search->arena, format, arguments)};
    va_end(arguments);
    LIST_PUSH(search->arena, search->lapses, lapse);
}

static void search_config(struct search *search, const struct config *config)
{
    for (size_t i = 0; i < config->suppressions.count; i++) {
        const struct suppression *entry = &config->suppressions.items[i];
        if (search->policy->now >= entry->expires)
            add(search, LAPSE_EXPIRED, entry->source,
                "the suppression of %s held until %s, and has expired", entry->rule->id,
                entry->until);
        else if (!search->usage->suppressions[i] && is_silence_telling(search, entry->rule))
            add(search, LAPSE_UNUSED, entry->source,
                "the suppression of %s is unused: it silences nothing in this input",
                entry->rule->id);
    }
}

static void judge_mark(struct search *search, const struct subject *subject,
                       const struct mark *mark, struct source source)
{
    const char *name = arena_format(search->arena, MARK_PREFIX "%s on %s", mark->rule_id,
                                    subject_title(search->arena, subject));
    const struct rule *rule = config_find_rule(search->policy->config, mark->rule_id);
    if (!rule)
        add(search, LAPSE_INVALID, source, "%s does not count: %s", name,
            config_unknown_rule(search->arena, search->policy->config, mark->rule_id));
    else if (mark->fault)
        add(search, LAPSE_INVALID, source, "%s does not count: %s", name, mark->fault);
    else if (search->policy->now >= mark->expires)
        add(search, LAPSE_EXPIRED, source, "%s held until %.*s, and has expired", name,
            (int)mark->until.length, mark->until.data);
    else if (is_silence_telling(search, rule) && !is_standing(search, rule->id, subject))
        add(search, LAPSE_UNUSED, source, "%s is unused: the rule does not fire", name);
}

static void search_marks(struct search *search, const struct object *object,
                         const struct subject *subject, const struct node *annotations)
{
    NODE_EACH (annotation, annotations) {
        struct mark mark;
        if (mark_read(annotation, &mark))
            judge_mark(search, subject, &mark, source_of_field(object, annotation));
    }
}

static void search_objects(struct search *search, const object_list *objects)
{
    for (size_t i = 0; i < objects->count; i++) {
        const struct object *object = &objects->items[i];
        if (object_is_copy(object))
            continue;
        struct subject subject = subject_of_object(object);
        if ((!subject.annotations && !subject.template_annotations) ||
            !filter_keeps_subject(search->policy->filter, &subject))
            continue;
        search_marks(search, object, &subject, subject.annotations);
        search_marks(search, object, &subject, subject.template_annotations);
    }
}

static void search_baseline(struct search *search, const struct baseline *baseline)
{
    const struct policy *policy = search->policy;
    for (size_t i = 0; i < baseline->entries.count; i++) {
        const struct baseline_entry *entry = baseline->entries.items[i];
        size_t uses = search->usage->entries[i];
        if (uses >= entry->count || is_standing(search, entry->rule_id, &entry->subject) ||
            !filter_keeps_subject(policy->filter, &entry->subject))
            continue;
        const struct rule *rule = config_find_rule(policy->config, entry->rule_id);
        if (!(policy->groups & GROUP_BIT(rule ? rule->group : GROUP_MANIFEST)))
            continue;
        const char *scope = text_or(entry->subject.scope, entry->subject.cluster);
        add(search, LAPSE_UNNEEDED, (struct source){.file = baseline->path},
            "the entry for %s on %s%s%s%s is no longer needed%s", entry->rule_id,
            subject_title(search->arena, &entry->subject), scope ? " in " : "", text_or(scope, ""),
            entry->about ? arena_format(search->arena, " (%s)", entry->about) : "",
            uses ? arena_format(search->arena, " in full: %zu of %zu left", uses, entry->count)
                 : "");
    }
}

lapse_list lapses_find(struct arena *arena, const struct policy *policy, const struct usage *usage)
{
    struct search search = {.arena = arena, .policy = policy, .usage = usage};
    if (policy->config)
        search_config(&search, policy->config);
    if (policy->objects)
        search_objects(&search, policy->objects);
    if (policy->baseline)
        search_baseline(&search, policy->baseline);
    return search.lapses;
}
