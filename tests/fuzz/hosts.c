/* A variable's name on the first line, and then its value. */
#include "base/span.h"
#include "fuzz/support/fuzz.h"
#include "kube/references.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct span rest = fuzz_span(data, size), label = take_line(&rest);
    const char *text = arena_text(&arena, rest.data, rest.length);
    reference_list hosts = {0};
    references_add_hosts(&arena, &hosts, NULL, arena_text(&arena, label.data, label.length), text);
    for (size_t i = 0; i < hosts.count; i++)
        REQUIRE(strstr(text, hosts.items[i].name) && !strchr(hosts.items[i].name, '.'));
    arena_free(&arena);
    return 0;
}
