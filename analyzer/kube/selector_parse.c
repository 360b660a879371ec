/* Label selectors in kubectl's syntax. */
#include "kube/selector.h"

struct parser {
    struct arena *arena;
    const char *at;
    const char *expected; /* set where parsing fails */
};

static void skip_spaces(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t");
}

static bool take(struct parser *parser, const char *token)
{
    skip_spaces(parser);
    if (!text_starts_with(parser->at, token))
        return false;
    parser->at += strlen(token);
    return true;
}

static bool expect(struct parser *parser, const char *what)
{
    parser->expected = what;
    return false;
}

/* May be empty, as a label's value may. */
static const char *take_word(struct parser *parser)
{
    skip_spaces(parser);
    size_t length = strcspn(parser->at, " \t,=!()<>");
    parser->at += length;
    return arena_text(parser->arena, parser->at - length, length);
}

static void take_value(struct parser *parser, struct requirement *requirement)
{
    const char *value = take_word(parser);
    LIST_PUSH(parser->arena, requirement->values, value);
}

static bool take_value_set(struct parser *parser, struct requirement *requirement)
{
    if (!take(parser, "("))
        return expect(parser, "'('");
    do
        take_value(parser, requirement);
    while (take(parser, ","));
    return take(parser, ")") || expect(parser, "',' or ')'");
}

static bool take_requirement(struct parser *parser, struct requirement *requirement)
{
    bool is_negated = take(parser, "!");
    requirement->key = take_word(parser);
    if (!*requirement->key)
        return expect(parser, "a label's name");
    skip_spaces(parser);
    if (is_negated || !*parser->at || *parser->at == ',') {
        requirement->test = is_negated ? SELECTOR_ABSENT : SELECTOR_EXISTS;
        return true;
    }

    bool is_unequal = take(parser, "!=");
    if (is_unequal || take(parser, "==") || take(parser, "=")) {
        requirement->test = is_unequal ? SELECTOR_NOT_IN : SELECTOR_IN;
        take_value(parser, requirement);
        return true;
    }
    bool is_outside = take(parser, "notin");
    if (!is_outside && !take(parser, "in"))
        return expect(parser, "'=', '!=', 'in' or 'notin'");
    requirement->test = is_outside ? SELECTOR_NOT_IN : SELECTOR_IN;
    return take_value_set(parser, requirement);
}

static bool take_selector(struct parser *parser, struct selector *selector)
{
    skip_spaces(parser);
    if (!*parser->at)
        return true;
    do {
        struct requirement requirement = {0};
        if (!take_requirement(parser, &requirement))
            return false;
        selector_add(parser->arena, selector, requirement);
    } while (take(parser, ","));
    return !*parser->at || expect(parser, "','");
}

bool selector_parse(struct arena *arena, const char *text, struct selector *selector,
                    struct error *error)
{
    struct parser parser = {.arena = arena, .at = text};
    *selector = (struct selector){0};
    return take_selector(&parser, selector) ||
           error_set(error, "the selector '%s' needs %s at character %td", text, parser.expected,
                     parser.at - text + 1);
}
