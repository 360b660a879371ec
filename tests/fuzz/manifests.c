/* `lint` and `plan`. What stands above the first empty line, if there is one, is `--against`. */
#include "fuzz/support/fuzz.h"
#include "fuzz/support/outputs.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const paths[] = {"-"};
    struct arena arena = {0};
    struct span text = fuzz_span(data, size), applied = span_from(text, "\n\n");
    struct analysis_request request = {
        .input = {.paths = paths, .path_count = 1, .standard_input = applied.data ? applied : text},
        .jobs = 1};
    if (applied.data)
        request.against =
            fuzz_file(&arena, "running", (struct span){text.data, text.length - applied.length});
    fuzz_audit(&request, size);
    arena_free(&arena);
    return 0;
}
