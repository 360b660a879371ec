/* A comment for a pull request. */
#include "analysis/quote.h"
#include "report/coverage.h"
#include "report/finding_formats.h"
#include "report/phrase.h"
#include "report/repository.h"

/* GitHub takes 65,536 characters. The rest is for the coverage statement and the markup. */
#define FINDINGS_ROOM 48000
#define CAVEATS_ROOM 8000

static void add_finding(struct buffer *out, const struct view *view, const struct finding *finding)
{
    buffer_format(out, "- **%s** `%s`: %s\n", severity_name(finding->severity), finding->rule->id,
                  phrase_whole_finding(view, finding, MARKUP_MARKDOWN, "\n  - "));
    struct source source = finding_place(finding);
    struct source place = repository_place(view, source, NULL);
    buffer_add_text(out, "  - at: ");
    escape_add(out, MARKUP_MARKDOWN_CODE, phrase_source(view, place.line ? &place : &source));
    if (finding->quote) {
        buffer_add_text(out, ": ");
        escape_add(out, MARKUP_MARKDOWN_CODE, finding->quote);
    }
    buffer_add_char(out, '\n');
}

/* Writes the item if there is room for it, and empties it. */
static bool write_within(const struct view *view, struct buffer *item, size_t *room)
{
    bool fits = item->length <= *room;
    if (fits) {
        fputs(buffer_text(item), view->out);
        *room -= item->length;
    }
    buffer_free(item);
    return fits;
}

static void write_findings(const struct view *view, size_t from, size_t until, size_t *room)
{
    for (; from < until; from++) {
        struct buffer item = {0};
        add_finding(&item, view, view->ruling->findings.items[from]);
        if (!write_within(view, &item, room))
            break;
    }
    if (from < until)
        fprintf(view->out, "- and %zu more, for which a comment has no room\n", until - from);
}

static void open_fold(const struct view *view, size_t count, const char *noun)
{
    fprintf(view->out, "\n<details><summary>%s</summary>\n\n",
            prose_count(view->arena, count, noun));
}

static void write_caveats(const struct view *view)
{
    text_list caveats = phrase_caveats(view);
    if (!caveats.count)
        return;
    open_fold(view, caveats.count, "remark");
    size_t room = CAVEATS_ROOM;
    for (size_t i = 0; i < caveats.count; i++) {
        struct buffer item = {0};
        buffer_format(&item, "- %s\n", escaped(view->arena, MARKUP_MARKDOWN, caveats.items[i]));
        if (!write_within(view, &item, &room)) {
            fprintf(view->out, "- and %zu more\n", caveats.count - i);
            break;
        }
    }
    fputs("\n</details>\n", view->out);
}

void findings_write_markdown_after(const struct view *view, size_t used)
{
    const struct ruling *ruling = view->ruling;
    quote_findings(view->arena, view->privacy, view->analysis, &ruling->findings);
    fprintf(view->out, "### rollaudit: %s\n", phrase_verdict(view));
    if (analysis_ran(view->analysis, GROUP_HISTORY) && coverage_is_stated(view)) {
        fputc('\n', view->out);
        coverage_write_markdown(view);
    }

    size_t folded =
        gate_fails_on(view->gate, SEVERITY_NOTE) ? 0 : ruling_count(ruling, SEVERITY_NOTE);
    size_t open = ruling->findings.count - folded;
    size_t room = FINDINGS_ROOM - LESSER(used, FINDINGS_ROOM);
    if (open) {
        fputs("\n#### Findings\n\n", view->out);
        write_findings(view, 0, open, &room);
    }
    if (folded) {
        open_fold(view, folded, "note");
        write_findings(view, open, open + folded, &room);
        fputs("\n</details>\n", view->out);
    }
    write_caveats(view);
    const char *left_out = phrase_left_out(view);
    if (left_out)
        fprintf(view->out, "\nLeft out: %s.\n", left_out);
}

void findings_write_markdown(const struct view *view)
{
    findings_write_markdown_after(view, 0);
}
