/* Reading a kustomization or a chart, and editing rendered text, end for any input. No program
 * runs.
 */
#include "fuzz/support/fuzz.h"
#include "render/chart.h"
#include "render/job.h"

static void read_as_files(struct arena *arena, struct span text)
{
    fuzz_file(arena, "kustomization.yaml", text);
    fuzz_file(arena, "Chart.yaml", text);
    fuzz_file(arena, "values.schema.json", text);
    struct kustomizations all = {.arena = arena, .top = fuzz_folder()};
    const struct kustomization *top = kustomization_read(&all, fuzz_folder());
    kustomization_list layers = kustomization_layers(arena, top);
    REQUIRE(LIST_LAST(layers) == top);
    chart_missing_dependencies(arena, fuzz_folder());
    chart_schema_may_fetch(arena, fuzz_folder());
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct span text = fuzz_span(data, size);
    read_as_files(&arena, text);

    struct span kept = substitute_variables(&arena, text, NULL, false);
    REQUIRE(span_contains(text, "$${") || kept.length == text.length);

    struct node value = node_make(NODE_STRING, "one");
    struct job_text rendered = {.text = text};
    steady_random_values(&arena, &rendered, text);
    REQUIRE(!rendered.random_lines.count);
    steady_random_values(
        &arena, &rendered,
        substitute_variables(&arena, text, node_with(&arena, NULL, "A", &value), true));
    arena_free(&arena);
    return 0;
}
