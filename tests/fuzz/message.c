/* A reason on the first line, and then its message. */
#include "decode/message.h"
#include "fuzz/support/fuzz.h"

static bool is_within(struct span part, struct span whole)
{
    return !part.data || (part.data >= whole.data && span_end(part) <= span_end(whole));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct span rest = fuzz_span(data, size), reason = take_line(&rest);
    struct span message = span_of(arena_text(&arena, rest.data, rest.length));
    struct meaning meaning =
        message_meaning(arena_text(&arena, reason.data, reason.length), message.data);
    REQUIRE(is_within(meaning.namespace, message) && is_within(meaning.name, message));
    REQUIRE(is_within(meaning.part, message) && is_within(meaning.gist, message));
    REQUIRE(refusal_meaning(message.data).sign != SIGN_NONE);
    arena_free(&arena);
    return 0;
}
