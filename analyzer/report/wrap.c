#include "report/wrap.h"

#include "base/span.h"
#include "report/prose.h"

#define WIDTH 88

void wrap_write(FILE *out, const char *text, size_t column)
{
    struct arena arena = {0};
    struct span rest = span_of(text);
    int indent = 0;
    do {
        struct span paragraph = take_line(&rest);
        text_list lines = prose_wrap(&arena, arena_text(&arena, paragraph.data, paragraph.length),
                                     WIDTH - column);
        for (size_t i = 0; i < lines.count; i++, indent = (int)column)
            fprintf(out, "%*s%s\n", indent, "", lines.items[i]);
    } while (rest.length);
    arena_free(&arena);
}
