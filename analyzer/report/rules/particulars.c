#include "particulars.h"

#include "explain/causes.h"
#include "rules/prevention.h"

text_list rule_threshold_texts(struct arena *arena, const struct rule *rule)
{
    text_list texts = {0};
    for (const struct threshold *line = rule->thresholds; line && line->text; line++)
        LIST_PUSH(
            arena, texts,
            line->is_count
                ? arena_format(arena, "%s %lld.", line->text, (long long)line->value)
                : arena_format(arena, "%s %s.", line->text, duration_format(line->value).text));
    return texts;
}

const char *rule_prevention_text(struct arena *arena, const struct rule *rule)
{
    prevention_candidates candidates = preventions_of_rule(arena, rule);
    struct buffer text = {0};
    for (size_t i = 0; i < candidates.count; i++) {
        const char *separator = " (";
        buffer_format(&text, "%s`%s`", i ? ", " : "", candidates.items[i].rule->id);
        for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
            if (candidates.items[i].causes & (1U << cause)) {
                buffer_format(&text, "%s%s", separator, cause_name(cause));
                separator = ", ";
            }
        }
        buffer_add_text(&text, candidates.items[i].causes ? ")" : "");
    }
    return candidates.count ? buffer_finish(&text, arena) : NULL;
}
