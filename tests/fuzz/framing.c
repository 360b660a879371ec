/* Any bytes as input: compression, archives, encodings, framing, envelopes and the decoders. */
#include "decode/evidence.h"
#include "fuzz/support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const paths[] = {"-"};
    struct input_request request = {
        .paths = paths, .path_count = 1, .standard_input = fuzz_span(data, size)};
    struct run run = run_begin(1);
    struct evidence evidence = {0};
    struct error error = {0};
    if (!evidence_read(&run, &request, &evidence, &error))
        REQUIRE(!text_is_empty(error.message));
    error_clear(&error);
    run_end(&run);
    return 0;
}
