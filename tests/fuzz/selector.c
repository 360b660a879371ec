/* A selector in kubectl's syntax, a selector as JSON, and labels, a line each. */
#include "kube/selector.h"
#include "doc/json.h"
#include "fuzz/support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct span rest = fuzz_span(data, size), typed = take_line(&rest);
    const struct node *written = node_from_json(&arena, take_line(&rest), NULL);
    const struct node *labels = node_from_json(&arena, rest, NULL);

    struct selector selector = {0}, again = {0};
    struct error error = {0};
    if (selector_parse(&arena, arena_text(&arena, typed.data, typed.length), &selector, &error)) {
        REQUIRE(selector_parse(&arena, selector_format(&arena, &selector), &again, &error));
        REQUIRE(selector_matches(&selector, labels) == selector_matches(&again, labels));
    } else {
        REQUIRE(!text_is_empty(error.message));
    }
    if (selector_read(&arena, written, &selector))
        REQUIRE(selector.requirements.count || selector_matches(&selector, labels));
    if (selector_read_map(&arena, labels, &selector))
        REQUIRE(selector_format(&arena, &selector));
    error_clear(&error);
    arena_free(&arena);
    return 0;
}
