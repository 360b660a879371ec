/* Every path of the scanner takes and reads a text as jansson does. */
#include "fuzz/support/fuzz.h"
#include "scan/path.h"
#include "support/json_oracle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t path = 0; scan_path_at(path); path++) {
        struct scanner scanner = {.path = scan_path_at(path)};
        REQUIRE(agrees_with_jansson(&scanner, fuzz_span(data, size)));
        scanner_free(&scanner);
    }
    return 0;
}
