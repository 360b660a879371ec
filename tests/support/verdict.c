#include "support/verdict.h"

#include "base/buffer.h"
#include "base/list.h"

const char *history_verdict(json_t *report)
{
    text_list parts = {0};
    for (size_t i = 0; i < json_array_size(at(report, "findings")); i++) {
        json_t *finding = json_array_get(at(report, "findings"), i);
        const char *cause = json_string_value(at(finding, "cause"));
        if (text_equal(text_at(finding, "group"), "history"))
            LIST_PUSH(test_arena(), parts,
                      arena_format(test_arena(), "%s %s%s%s%s", text_at(finding, "severity"),
                                   text_at(finding, "rule"), cause ? " (" : "", text_or(cause, ""),
                                   cause ? ")" : ""));
    }
    text_list_sort(&parts);
    struct buffer line = {0};
    for (size_t i = 0; i < parts.count; i++)
        buffer_join(&line, ", ", parts.items[i]);
    return buffer_finish(&line, test_arena());
}

const char *needs_of(json_t *report, const char *rule)
{
    for (size_t i = 0; i < json_array_size(at(report, "unknowns")); i++) {
        json_t *unknown = json_array_get(at(report, "unknowns"), i);
        if (text_equal(text_at(unknown, "rule"), rule))
            return text_at(unknown, "needs");
    }
    return "";
}

bool is_unknown(json_t *report, const char *rule)
{
    return !text_is_empty(needs_of(report, rule));
}

const char *prevented_by(json_t *report, const char *rule)
{
    json_t *rules = at(finding_of(report, rule), "preventedBy");
    struct buffer line = {0};
    for (size_t i = 0; i < json_array_size(rules); i++)
        buffer_join(&line, " ", json_string_value(json_array_get(rules, i)));
    return buffer_finish(&line, test_arena());
}
