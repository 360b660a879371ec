/* Messages and values through the masks: they end, and what stands in a value's place stays hidden.
 */
#include "analysis/privacy.h"
#include "fuzz/support/fuzz.h"

#define TOKEN "q9Zk_7x"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (enum disclosure level = DISCLOSE_VALUES; level <= DISCLOSE_REDACTED; level++) {
        struct privacy *privacy = privacy_new(NULL, level);
        struct arena *arena = privacy_arena(privacy);
        const char *text = arena_text(arena, fuzz_span(data, size).data, size);
        const char *value = text + strcspn(text, "\n");
        value += *value != '\0';
        privacy_field(privacy, arena_text(arena, text, strcspn(text, "\n")), value);

        const char *message = privacy_text(privacy, arena_format(arena, "%s is " TOKEN, text));
        const char *variable =
            privacy_field(privacy, "env[A].value", arena_format(arena, "%s" TOKEN, text));
        if (level != DISCLOSE_VALUES) {
            REQUIRE(!text_ends_with(message, " is " TOKEN));
            REQUIRE(text_equal(variable, VALUE_MASK));
        }
        privacy_free(privacy);
    }
    return 0;
}
