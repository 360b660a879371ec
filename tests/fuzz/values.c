/* Times, as stored and as typed, and quantities: what is read can be written and read again.
 * Images, schedules and the other forms of names are accepted or refused. */
#include "analysis/when.h"
#include "fuzz/support/fuzz.h"
#include "kube/image.h"
#include "kube/quantity.h"
#include "kube/validation/forms.h"

static void try_typed_time(struct arena *arena, const char *text)
{
    moment start = moment_parse(span_of("2026-12-24T23:50:00Z")), at = MOMENT_UNKNOWN;
    struct when_context context = {
        .arena = arena, .span = {start, start + 2 * HOUR}, .hindsight = DAY};
    struct error error = {0};
    const char *reading = NULL;
    if (when_read_moment(&context, text, &at, &reading, &error))
        REQUIRE(at >= context.span.from - context.hindsight - MINUTE &&
                at <= context.span.until + MINUTE);
    else
        REQUIRE(!text_is_empty(error.message));
    struct interval window;
    if (when_read_window(&context, (struct when_window){.around = text}, &window, &reading, &error))
        REQUIRE(window.from <= window.until);
    error_clear(&error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    const char *text = arena_text(&arena, fuzz_span(data, size).data, size);
    moment at = moment_parse(fuzz_span(data, size));
    if (moment_known(at))
        REQUIRE(moment_parse(span_of(moment_format(at).text)) == at);
    try_typed_time(&arena, text);

    for (enum form form = FORM_ANY; form < FORM_COUNT; form++)
        form_accepts(form, fuzz_span(data, size));
    if (!image_fault(text))
        REQUIRE(image_split(text).path.length && !strchr(text, ' '));
    image_is_stand_in(text);

    int64_t value, again;
    if (quantity_parse(text, &value) && value >= 0) {
        REQUIRE(quantity_parse(quantity_format(value, false).text, &again) && again == value);
        REQUIRE(quantity_parse(quantity_format(value, true).text, &again) && again == value);
    }
    arena_free(&arena);
    return 0;
}
