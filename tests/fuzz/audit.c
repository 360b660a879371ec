/* The whole path, from records to findings to every output. */
#include "fuzz/support/fuzz.h"
#include "fuzz/support/outputs.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const paths[] = {"-"};
    struct analysis_request request = {
        .input = {.paths = paths, .path_count = 1, .standard_input = fuzz_span(data, size)},
        .jobs = 1,
        .with_history = true};
    fuzz_audit(&request, size);
    return 0;
}
