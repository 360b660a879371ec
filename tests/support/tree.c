#include "support/tree.h"

#include "doc/json.h"

#include <criterion/criterion.h>

const struct node *tree(const char *text)
{
    char *json = arena_format(test_arena(), "%s", text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    const struct node *node = node_from_json(test_arena(), span_of(json), NULL);
    cr_assert(node, "not JSON: %s", json);
    return node;
}
