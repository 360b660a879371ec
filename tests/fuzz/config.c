/* A configuration loads, or is refused with an error that names its file. */
#include "analysis/config.h"
#include "fuzz/support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error = {0};
    struct config *config = config_parse("fuzzed.yaml", fuzz_span(data, size), &error);
    if (config)
        config_ignores(config, "charts/web/templates/deployment.yaml");
    else
        REQUIRE(text_contains(error.message, "fuzzed.yaml"));
    config_free(config);
    error_clear(&error);
    return 0;
}
