#include "listing.h"

#include "report/change_formats.h"
#include "report/coverage.h"
#include "report/phrase.h"

void changes_write_markdown(const struct view *view)
{
    change_lines lines = changes_lines(view);
    fputs("# Changes\n\n", view->out);
    if (lines.count)
        fputs("| time | by | change | used by | source |\n|---|---|---|---|---|\n", view->out);
    else
        prose_write_markdown(view, "", changes_absence(view), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const struct change_line *line = &lines.items[i];
        prose_write_markdown(view, "| ", line->time, " ");
        prose_write_markdown(view, "| ", line->who, " ");
        prose_write_markdown(view, line->is_part ? "| ↳ " : "| ", line->what, " ");
        prose_write_markdown(view, "| ", text_or(line->used_by, ""), " ");
        prose_write_markdown(view, "| ", line->source ? phrase_source(view, line->source) : "",
                             " |\n");
    }
    if (coverage_is_stated(view)) {
        fputs("\n## Evidence\n\n", view->out);
        coverage_write_markdown(view);
    }
}
