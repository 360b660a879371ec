#include "analysis/quote.h"
#include "base/table.h"
#include "report/coverage.h"
#include "report/finding_formats.h"
#include "report/finding_text.h"
#include "report/phrase.h"
#include "report/style.h"
#include "report/verdict.h"

#include <inttypes.h>

/* Without -v: up to SHORT_LIST findings are all shown, and of more, so many for each rule. */
#define SHORT_LIST 25
static const size_t most_per_rule[] = {
    [SEVERITY_NOTE] = 2, [SEVERITY_WARNING] = 5, [SEVERITY_ERROR] = 10};

#define MOST_NAMED 3
#define MOST_SOURCES 2
#define MOST_UNEXAMINED 10
#define MOST_LAPSES 10

/* After more findings than this, the verdict has scrolled away and is given again. */
#define SCREENFUL 4

/* The longest labels are those of origins, which only history findings have. */
#define LABEL_WIDTH 7
#define HISTORY_LABEL_WIDTH 9

static void write_labelled(const struct view *view, const struct finding *finding,
                           const char *label, const char *text)
{
    int width = finding->rule->group == GROUP_HISTORY ? HISTORY_LABEL_WIDTH : LABEL_WIDTH;
    fputs("  ", view->out);
    style_print(view, STYLE_FAINT, "%s%-*s", label, width - (int)strlen(label), *label ? ":" : "");
    escape_write(view->out, MARKUP_TERMINAL, text);
    fputc('\n', view->out);
}

static const char *describe_citation(const struct view *view, const struct citation *citation)
{
    struct buffer text = {0};
    buffer_add_text(&text, phrase_source(view, &citation->source));
    if (citation->note)
        buffer_format(&text, "  %s", citation->note);
    if (view->verbose && citation->source.audit_id)
        buffer_format(&text, "  (audit ID %s)", AUDIT_ID_TEXT(citation->source.audit_id));
    return buffer_finish(&text, view->arena);
}

static void write_citations(const struct view *view, const struct finding *finding, size_t first)
{
    size_t count = finding->citations.count;
    count = view->verbose ? count : LESSER(count, MOST_SOURCES);
    for (size_t i = first; i < count; i++)
        write_labelled(view, finding, i == first ? "seen" : "",
                       describe_citation(view, &finding->citations.items[i]));
}

void finding_write_text(const struct view *view, const struct finding *finding)
{
    style_print(view, style_of_severity(finding->severity), "%s[%s]",
                severity_name(finding->severity), finding->rule->id);
    style_print(view, STYLE_STRONG, " %s", phrase_headline(view, finding));
    fputc('\n', view->out);

    /* A manifest's place is where to edit, so it comes first. A record is only the proof. */
    bool has_place = finding->rule->group != GROUP_HISTORY && finding->citations.count &&
                     !finding_place(finding).audit_id;
    if (has_place)
        write_labelled(view, finding, "at", describe_citation(view, &finding->citations.items[0]));
    if (finding->quote)
        write_labelled(view, finding, "",
                       arena_format(view->arena, "%" PRIu32 " | %s", finding_place(finding).line,
                                    finding->quote));
    labelled_list particulars = phrase_particulars(view, finding);
    for (size_t i = 0; i < particulars.count; i++)
        write_labelled(view, finding, particulars.items[i].label, particulars.items[i].text);
    write_citations(view, finding, has_place);
}

/* The findings of one rule and severity. */
struct tally {
    size_t shown;
    finding_list hidden;
};

struct selection {
    finding_list shown;
    LIST(struct tally *) tallies; /* worst first */
};

static bool is_only_counted(const struct view *view, const struct finding *finding)
{
    return !view->verbose && finding->severity == SEVERITY_NOTE &&
           finding->rule->group == GROUP_MANIFEST && !gate_fails_on(view->gate, SEVERITY_NOTE);
}

static struct selection select_findings(const struct view *view)
{
    const finding_list *findings = &view->ruling->findings;
    size_t listable = 0;
    for (size_t i = 0; i < findings->count; i++)
        listable += !is_only_counted(view, findings->items[i]);
    bool is_cut = !view->verbose && listable > SHORT_LIST;

    struct selection selection = {0};
    struct table by_rule[SEVERITY_ERROR + 1] = {0};
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = findings->items[i];
        void **slot =
            table_slot(view->arena, &by_rule[finding->severity], TABLE_KEY(finding->rule));
        if (!*slot) {
            *slot = ARENA_NEW(view->arena, struct tally);
            LIST_PUSH(view->arena, selection.tallies, *slot);
        }
        struct tally *tally = *slot;
        if (is_only_counted(view, finding) ||
            (is_cut && tally->shown == most_per_rule[finding->severity])) {
            LIST_PUSH(view->arena, tally->hidden, finding);
        } else {
            tally->shown++;
            LIST_PUSH(view->arena, selection.shown, finding);
        }
    }
    return selection;
}

static void write_heading(const struct view *view, const char *heading)
{
    fputc('\n', view->out);
    style_print(view, STYLE_STRONG, "%s", heading);
    fputc('\n', view->out);
}

static const char *name_hidden(const struct view *view, const finding_list *hidden)
{
    struct buffer names = {0};
    for (size_t i = 0; i < LESSER(hidden->count, MOST_NAMED); i++)
        buffer_format(&names, "%s %s", i ? "," : "on",
                      phrase_subject(view, &hidden->items[i]->subject));
    buffer_add_text(&names, hidden->count > MOST_NAMED ? ", ..." : "");
    return buffer_finish(&names, view->arena);
}

static void write_hidden(const struct view *view, const struct selection *selection)
{
    bool has_heading = false;
    for (size_t i = 0; i < selection->tallies.count; i++) {
        const struct tally *tally = selection->tallies.items[i];
        if (!tally->hidden.count)
            continue;
        if (!has_heading)
            write_heading(view, "Not listed (-v lists them):");
        has_heading = true;
        const struct finding *first = tally->hidden.items[0];
        fprintf(view->out, "  %zu%s ", tally->hidden.count, tally->shown ? " more" : "");
        style_print(view, style_of_severity(first->severity), "%s[%s]",
                    severity_name(first->severity), first->rule->id);
        style_print(view, STYLE_PLAIN, " %s",
                    tally->shown ? name_hidden(view, &tally->hidden) : first->rule->summary);
        fputc('\n', view->out);
    }
}

static void write_section(const struct view *view, const char *heading, text_list lines,
                          size_t most)
{
    if (!lines.count)
        return;
    write_heading(view, heading);
    size_t shown = prose_listed_in(view, lines.count, most);
    for (size_t i = 0; i < shown; i++) {
        style_print(view, STYLE_PLAIN, "  %s", lines.items[i]);
        fputc('\n', view->out);
    }
    if (shown < lines.count)
        fprintf(view->out, "  and %zu more (-v lists them)\n", lines.count - shown);
}

static void write_undecided(const struct view *view)
{
    if (view->verbose) {
        write_section(view, "Undecided:", phrase_unknowns(view, true), SIZE_MAX);
    } else if (view->ruling->unknowns.count) {
        fputc('\n', view->out);
        style_print(view, STYLE_STRONG, "Undecided:");
        style_print(view, STYLE_PLAIN, " %s", phrase_unknowns_line(view));
        fputc('\n', view->out);
    }
}

static void write_left_out(const struct view *view)
{
    const char *counts = phrase_left_out(view);
    if (!counts)
        return;
    fprintf(view->out, "\nLeft out: %s.\n", counts);
    for (size_t i = 0; view->verbose && i < view->ruling->silenced.count; i++) {
        const struct silenced *silenced = &view->ruling->silenced.items[i];
        style_print(view, STYLE_PLAIN, "  %s on %s: %s", silenced->finding->rule->id,
                    phrase_subject(view, &silenced->finding->subject), silenced->reason);
        fputc('\n', view->out);
    }
    const struct inputs *inputs = &view->analysis->evidence.inputs;
    for (size_t i = 0; view->verbose && i < inputs->skipped.count; i++) {
        const struct skipped *skipped = &inputs->skipped.items[i];
        style_print(view, STYLE_PLAIN, "  %s: %s", skipped->path, skipped->reason);
        fputc('\n', view->out);
    }
}

/* Returns how many findings it showed. */
static size_t write_ruling(const struct view *view)
{
    struct selection selection = select_findings(view);
    quote_findings(view->arena, view->privacy, view->analysis, &selection.shown);
    for (size_t i = 0; i < selection.shown.count; i++) {
        fputc('\n', view->out);
        finding_write_text(view, selection.shown.items[i]);
    }
    write_hidden(view, &selection);
    write_section(view, "Not examined:", phrase_unexamined(view), MOST_UNEXAMINED);
    write_undecided(view);
    write_section(view, "To tidy up:", phrase_lapses(view), MOST_LAPSES);
    write_left_out(view);
    phrase_write_configuration(view);
    return selection.shown.count;
}

static void write_verdict(const struct view *view)
{
    const struct ruling *ruling = view->ruling;
    enum style style = phrase_is_partial(view) ? STYLE_STRONG : STYLE_GOOD;
    if (ruling->findings.count && ruling->findings.items[0]->severity > SEVERITY_NOTE)
        style = style_of_severity(ruling->findings.items[0]->severity);
    else if (analysis_ran(view->analysis, GROUP_HISTORY) &&
             view_verdict(view).state > VERDICT_CLEAN)
        style = STYLE_STRONG;
    style_print(view, style, "Verdict: %s.", phrase_verdict(view));
    fputc('\n', view->out);
}

void findings_write_text(const struct view *view)
{
    if (analysis_ran(view->analysis, GROUP_HISTORY))
        coverage_write_text(view);
    write_verdict(view);
    if (write_ruling(view) > SCREENFUL) {
        fputc('\n', view->out);
        write_verdict(view);
    }
}
