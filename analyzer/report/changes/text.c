#include "listing.h"

#include "report/change_formats.h"
#include "report/coverage.h"
#include "report/phrase.h"

enum { GUTTER = 2, WIDEST_NAME = 30 };

static void write_wrapped(const struct view *view, enum style style, const char *text,
                          size_t indent, bool is_line_begun)
{
    text_list lines = prose_wrap(view->arena, text, PROSE_WIDTH - indent);
    for (size_t i = 0; i < lines.count; i++) {
        fprintf(view->out, "%*s", i || !is_line_begun ? (int)indent : 0, "");
        style_print(view, style, "%s", lines.items[i]);
        fputc('\n', view->out);
    }
}

void changes_write_text(const struct view *view)
{
    change_lines lines = changes_lines(view);
    size_t time_width = 0, who_width = 0;
    for (size_t i = 0; i < lines.count; i++) {
        time_width = GREATER(time_width, prose_width(lines.items[i].time) + GUTTER);
        who_width = GREATER(who_width, LESSER(prose_width(lines.items[i].who), WIDEST_NAME));
    }
    coverage_write_text(view);
    if (coverage_is_stated(view))
        fputc('\n', view->out);
    if (!lines.count)
        prose_write(view, STYLE_PLAIN, 0, 0, changes_absence(view));
    for (size_t i = 0; i < lines.count; i++) {
        const struct change_line *line = &lines.items[i];
        size_t inset = line->is_part ? GUTTER : 0;
        size_t indent = time_width + who_width + GUTTER + inset;
        prose_write_cell(view, STYLE_FAINT, line->time, time_width);
        prose_write_cell(view, STYLE_STRONG, line->who, who_width);
        fprintf(view->out, "%*s", (int)(GUTTER + inset), "");
        write_wrapped(view, STYLE_PLAIN, line->what, indent, true);
        if (line->used_by)
            write_wrapped(view, STYLE_FAINT, prose_prefixed(view->arena, "used by ", line->used_by),
                          indent + GUTTER, false);
        if (view->verbose && line->source)
            write_wrapped(view, STYLE_FAINT, phrase_source(view, line->source), indent + GUTTER,
                          false);
    }
}
