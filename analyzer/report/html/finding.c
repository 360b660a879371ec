/* One finding: its cause and fix in the open, and its evidence in a fold. */
#include "parts.h"

#include "base/span.h"
#include "report/escape.h"
#include "report/origin_words.h"

static void write_fix(const struct view *view, const char *fix)
{
    for (struct span command; (command = advice_command(fix)).data; fix = span_end(command) + 1)
        html_print(view, "%s<code>%s</code>",
                   arena_text(view->arena, fix, (size_t)(command.data - 1 - fix)),
                   arena_text(view->arena, command.data, command.length));
    html_print(view, "%s", fix);
}

static void write_remedies(const struct view *view, const struct finding *finding)
{
    if (finding->fix) {
        html_print(view, "<dt>Fix</dt><dd>");
        write_fix(view, finding->fix);
        html_print(view, "</dd>");
    }
    if (finding->prevented_by.count)
        html_print(view, "<dt>Preventable by</dt>");
    for (size_t i = 0; i < finding->prevented_by.count; i++) {
        const struct prevention *prevention = &finding->prevented_by.items[i];
        html_print(view, "<dd><code>%s</code>: ", prevention->rule->id);
        write_fix(view, text_or(prevention->fix, prevention->rule->fix));
        html_print(view, "</dd>");
    }
}

static void write_origins(const struct view *view, const struct finding *finding)
{
    labelled_list origins = origins_describe(view, finding->harm);
    for (size_t i = 0; i < origins.count; i++) {
        html_print(view, "<dt class=\"role\">%s</dt><dd>", origins.items[i].label);
        html_prose(view, origins.items[i].text);
        html_print(view, "</dd>");
    }
    if (origins.count == 0)
        write_fact(view, "Set off by", finding->actor);
}

static void write_citations(const struct view *view, const struct finding *finding)
{
    size_t count = finding->citations.count;
    if (count == 0)
        return;
    html_print(view,
               "<details class=\"prints-open\"><summary>Evidence: %s</summary>\n"
               "<div class=\"inset\"><table><thead><tr><th>What it shows</th><th>Record</th></tr>"
               "</thead><tbody>\n",
               prose_count(view->arena, count, "record"));
    for (size_t i = 0; i < count; i++) {
        const struct citation *citation = &finding->citations.items[i];
        html_print(view, "<tr><td>%s</td><td>", text_or(citation->note, finding->rule->summary));
        write_source(view, &citation->source);
        html_print(view, "</td></tr>\n");
    }
    html_print(view, "</tbody></table></div></details>\n");
}

void write_finding(const struct review *review, const struct finding *finding)
{
    const struct view *view = review->view;
    /* Findings can share a fingerprint. */
    const char *id = prose_numbered(view->arena, review->finding_ids,
                                    html_id(view->arena, "finding", finding->fingerprint));
    html_print(view, "<article class=\"finding item\" id=\"%s\"", id);
    html_facets(view, (struct facets){.cluster = finding->subject.cluster,
                                      .namespace = finding->subject.namespace,
                                      .severity = severity_name(finding->severity)});
    html_print(view, ">\n<p>");
    html_badge(view, tone_of_severity(finding->severity), severity_name(finding->severity));
    html_print(view,
               " <a href=\"#%s\" title=\"Link to this finding\"><code>%s</code></a> "
               "<strong>%s</strong></p>\n<dl class=\"facts\">\n",
               id, finding->rule->id, finding->message);
    if (finding->is_ongoing)
        write_time_fact(view, "Ongoing since", finding->at, MOMENT_UNKNOWN);
    else
        write_time_fact(view, "When", finding->at, finding->until);
    write_fact(view, "Cause", text_or(finding->detail, finding->cause));
    write_origins(view, finding);
    write_fact(view, "Node", finding->node);
    write_time_fact(view, "Node last heard", finding->node_last_heard, MOMENT_UNKNOWN);
    write_remedies(view, finding);
    html_print(view, "</dl>\n");
    write_citations(view, finding);
    html_print(view, "</article>\n");
}
