/* A YAML text is refused with a cause, or gives trees that survive being written as JSON. */
#include "doc/yaml.h"
#include "fuzz/support/fuzz.h"

/* Aliases may expand a small text to much JSON, which only slows the search. */
static size_t weight(const struct node *node, size_t limit)
{
    size_t sum = 1 + node->length;
    for (size_t i = 0; i < node_count(node) && sum < limit; i++)
        sum += weight(node_child(node, i), limit - sum);
    return sum;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { HEAVIEST = 100000 };
    struct arena arena = {0};
    struct yaml_documents documents = {0};
    if (!nodes_from_yaml(&arena, fuzz_span(data, size), NULL, &documents))
        REQUIRE(documents.fault.cause);
    for (size_t i = 0; i < documents.roots.count; i++) {
        if (weight(documents.roots.items[i], HEAVIEST) >= HEAVIEST)
            continue;
        struct buffer json = {0};
        node_to_json(&json, documents.roots.items[i]);
        const struct node *again = node_from_json(&arena, buffer_span(&json), NULL);
        REQUIRE(again && node_equal(again, documents.roots.items[i]));
        buffer_free(&json);
    }
    arena_free(&arena);
    return 0;
}
