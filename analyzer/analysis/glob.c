#include "analysis/glob.h"

#include "base/buffer.h"
#include "base/list.h"
#include "base/span.h"

/* Translates what `rest` starts with. Returns its length, or 0 for a brace that is not closed. */
static size_t translate(struct buffer *expression, struct span rest)
{
    static const struct {
        const char *glob, *expression;
    } wildcards[] = {{"**/", "(?:.*/)?"}, {"**", ".*"}, {"*", "[^/]*"}, {"?", "[^/]"}};
    for (size_t i = 0; i < COUNT_OF(wildcards); i++) {
        if (span_starts_with(rest, wildcards[i].glob)) {
            buffer_add_text(expression, wildcards[i].expression);
            return strlen(wildcards[i].glob);
        }
    }
    if (*rest.data == '{') {
        size_t length = strcspn(rest.data, "},/");
        buffer_add_text(expression, "([^/]+?)");
        return rest.data[length] == '}' ? length + 1 : 0;
    }
    if (strchr("\\^$.[]|()+}", *rest.data))
        buffer_add_char(expression, '\\');
    buffer_add_char(expression, *rest.data);
    return 1;
}

struct pattern *glob_compile(const char *glob, enum glob_reach reach, struct error *error)
{
    struct span rest = span_of(glob);
    while (reach != GLOB_WHOLE && span_ends_in(rest, '/'))
        rest.length--;
    bool is_anchored =
        reach == GLOB_WHOLE || (reach == GLOB_PATH && memchr(rest.data, '/', rest.length));
    size_t lead = span_starts_with(rest, "./") ? 2 : span_starts_with(rest, "/");
    rest = span_after(rest, lead);

    struct buffer expression = {0};
    buffer_add_text(&expression, is_anchored ? "(?s)^" : "(?s)(?:^|/)");
    for (size_t length = 1; rest.length && length;) {
        length = translate(&expression, rest);
        rest = span_after(rest, length);
    }
    /* "!" leads into an archive. */
    buffer_add_text(&expression, reach == GLOB_WHOLE ? "\\z" : "(?:[/!]|\\z)");

    struct pattern *pattern = NULL;
    if (rest.length)
        error_set(error, "in \"%s\", braces must hold one name, as in {env}", glob);
    else
        pattern = pattern_compile(expression.data, error);
    buffer_free(&expression);
    return pattern;
}

bool glob_matches(const struct pattern *glob, const char *text)
{
    return text && pattern_match(glob, span_of(text), NULL, 0) == TRUTH_YES;
}
