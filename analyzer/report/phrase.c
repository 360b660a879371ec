#include "report/phrase.h"

#include "analysis/config.h"
#include "analysis/privacy.h"
#include "report/origin_words.h"
#include "report/verdict.h"

#include <inttypes.h>

const char *phrase_source(const struct view *view, const struct source *source)
{
    const char *file = text_or(source->file, "input");
    if (!source->line)
        return file;
    if (!source->column || source->audit_id)
        return arena_format(view->arena, "%s:%" PRIu32, file, source->line);
    return arena_format(view->arena, "%s:%" PRIu32 ":%" PRIu32, file, source->line, source->column);
}

const char *phrase_place(const struct view *view, const struct finding *finding)
{
    struct source place = finding_place(finding);
    return phrase_source(view, &place);
}

const char *phrase_problem(const struct view *view, const struct problem *problem)
{
    const char *others = "";
    if (problem->count > 1)
        others = arena_format(view->arena, " (and %" PRIu64 " more like it)", problem->count - 1);
    return arena_format(view->arena, "%s: %s%s", phrase_source(view, &problem->source),
                        privacy_wording(view->privacy, problem->message), others);
}

text_list phrase_problems(const struct view *view)
{
    const struct inputs *inputs = &view->analysis->evidence.inputs;
    text_list problems = {0};
    for (size_t i = 0; i < inputs->problems.count; i++)
        LIST_PUSH(view->arena, problems, phrase_problem(view, &inputs->problems.items[i]));
    return problems;
}

const char *phrase_unexamined_reason(const struct view *view, const struct unexamined *item)
{
    return (item->quotes_input ? privacy_text : privacy_wording)(view->privacy, item->reason);
}

const char *phrase_unexamined_item(const struct view *view, const struct unexamined *item)
{
    const char *place = phrase_source(view, &item->source);
    return arena_format(view->arena, "%s %s: %s", item->kind,
                        item->name ? arena_format(view->arena, "%s (%s)", item->name, place)
                                   : place,
                        phrase_unexamined_reason(view, item));
}

text_list phrase_unexamined(const struct view *view)
{
    const unexamined_list *list = &view->analysis->evidence.inputs.unexamined;
    text_list phrases = {0};
    for (size_t i = 0; i < list->count; i++)
        LIST_PUSH(view->arena, phrases, phrase_unexamined_item(view, &list->items[i]));
    return phrases;
}

const char *phrase_unexamined_totals(const struct view *view)
{
    unexamined_totals totals =
        unexamined_by_kind(view->arena, &view->analysis->evidence.inputs.unexamined);
    struct buffer text = {0};
    for (size_t i = 0; i < totals.count; i++)
        buffer_join(&text, i + 1 < totals.count ? ", " : " and ",
                    prose_count(view->arena, totals.items[i].count, totals.items[i].kind));
    return totals.count ? buffer_finish(&text, view->arena) : NULL;
}

text_list phrase_lapses(const struct view *view)
{
    text_list phrases = {0};
    for (size_t i = 0; i < view->ruling->lapses.count; i++) {
        const struct lapse *lapse = &view->ruling->lapses.items[i];
        LIST_PUSH(view->arena, phrases,
                  arena_format(view->arena, "%s: %s", phrase_source(view, &lapse->source),
                               lapse->message));
    }
    return phrases;
}

static const char *placed(const struct view *view, const char *text, const struct subject *subject)
{
    if (subject->scope)
        text = arena_format(view->arena, "%s (in %s)", text, subject->scope);
    if (subject->cluster && view->analysis->timeline->coverage.clusters.count > 1)
        text = arena_format(view->arena, "%s (cluster %s)", text, subject->cluster);
    return text;
}

const char *phrase_subject(const struct view *view, const struct subject *subject)
{
    return placed(view, subject_title(view->arena, subject), subject);
}

static const char *phrase_stretch(const struct view *view, const struct finding *finding)
{
    const char *start = prose_time(view, finding->at);
    if (finding->is_ongoing)
        return arena_format(view->arena, "since %s", start);
    const char *end = moment_known(finding->until) ? prose_time(view, finding->until) : start;
    if (text_equal(start, end))
        return arena_format(view->arena, "at %s", start);
    return arena_format(view->arena, "from %s to %s", start, end);
}

const char *phrase_headline(const struct view *view, const struct finding *finding)
{
    const char *text = finding->message;
    if (moment_known(finding->at))
        text = arena_format(view->arena, "%s (%s)", text, phrase_stretch(view, finding));
    return placed(view, text, &finding->subject);
}

static void add_particular(const struct view *view, labelled_list *list, const char *label,
                           const char *text)
{
    if (!text_is_empty(text))
        LIST_PUSH(view->arena, *list, (struct labelled){label, text});
}

labelled_list phrase_particulars(const struct view *view, const struct finding *finding)
{
    labelled_list list = {0};
    add_particular(view, &list, "cause", text_or(finding->detail, finding->cause));
    if (finding->node && moment_known(finding->node_last_heard))
        add_particular(view, &list, "node",
                       arena_format(view->arena, "%s was last heard at %s", finding->node,
                                    prose_time(view, finding->node_last_heard)));
    labelled_list origins = origins_describe(view, finding->harm);
    for (size_t i = 0; i < origins.count; i++)
        add_particular(view, &list, origins.items[i].label, origins.items[i].text);
    if (!origins.count)
        add_particular(view, &list, "by", finding->actor);
    add_particular(view, &list, "fix", finding->fix);

    struct buffer rules = {0};
    for (size_t i = 0; i < finding->prevented_by.count; i++)
        buffer_join(&rules, ", ", finding->prevented_by.items[i].rule->id);
    if (rules.length) {
        buffer_add_text(&rules, " would have warned of this");
        add_particular(view, &list, "lint", buffer_finish(&rules, view->arena));
    }
    add_particular(view, &list, "from", finding->template_file);
    return list;
}

const char *phrase_whole_finding(const struct view *view, const struct finding *finding,
                                 enum markup markup, const char *separator)
{
    struct buffer text = {0};
    escape_add(&text, markup, phrase_headline(view, finding));
    labelled_list particulars = phrase_particulars(view, finding);
    for (size_t i = 0; i < particulars.count; i++) {
        buffer_format(&text, "%s%s: ", separator, particulars.items[i].label);
        bool is_advice = markup == MARKUP_MARKDOWN && particulars.items[i].text == finding->fix;
        escape_add(&text, is_advice ? MARKUP_MARKDOWN_ADVICE : markup, particulars.items[i].text);
    }
    return buffer_finish(&text, view->arena);
}

static const char *phrase_tally(const struct view *view)
{
    const struct ruling *ruling = view->ruling;
    bool is_any_known = ruling->baselined || ruling->inherited;
    struct buffer tally = {0};
    size_t left = ruling->findings.count;
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--) {
        size_t count = ruling_count(ruling, (enum severity)severity);
        left -= count;
        if (!count)
            continue;
        const char *noun = arena_format(view->arena, "%s%s", is_any_known ? "new " : "",
                                        severity_name((enum severity)severity));
        buffer_join(&tally, left ? ", " : " and ", prose_count(view->arena, count, noun));
    }
    if (!tally.length)
        buffer_add_text(&tally, is_any_known ? "no new findings" : "no findings");
    return buffer_finish(&tally, view->arena);
}

const char *phrase_verdict(const struct view *view)
{
    const struct ruling *ruling = view->ruling;
    if (!view->checked && !ruling->findings.count)
        return "nothing was checked, so this says nothing about any rollout";
    struct buffer text = {0};
    if (analysis_ran(view->analysis, GROUP_HISTORY))
        buffer_format(&text, "%s; ", verdict_label(view_verdict(view).state));
    buffer_add_text(&text, phrase_tally(view));
    if (view->checked)
        buffer_format(&text, " in %s", prose_count(view->arena, view->checked, "object"));
    if (ruling->unknowns.count)
        buffer_format(&text, "; %s could not be decided",
                      prose_count(view->arena, ruling->unknowns.count, "check"));
    if (view->analysis->evidence.inputs.unexamined.count)
        buffer_format(&text, "; %s not examined", phrase_unexamined_totals(view));
    if (view->analysis->evidence.inputs.problems.count)
        buffer_add_text(&text, "; part of the input could not be read");
    return buffer_finish(&text, view->arena);
}

bool phrase_is_partial(const struct view *view)
{
    return !view->checked || view->ruling->unknowns.count ||
           view->analysis->evidence.inputs.unexamined.count ||
           view->analysis->evidence.inputs.problems.count ||
           (analysis_ran(view->analysis, GROUP_HISTORY) &&
            view_verdict(view).state == VERDICT_INCONCLUSIVE);
}

static void add_caveats(const struct view *view, text_list *caveats, const char *label,
                        text_list phrases)
{
    for (size_t i = 0; i < phrases.count; i++)
        LIST_PUSH(view->arena, *caveats,
                  arena_format(view->arena, "%s: %s", label, phrases.items[i]));
}

const char *phrase_configuration(const struct view *view)
{
    return prose_prefixed(view->arena, "Configuration: ", view->config ? view->config->path : NULL);
}

void phrase_write_configuration(const struct view *view)
{
    if (!view->config)
        return;
    fputc('\n', view->out);
    prose_write(view, STYLE_FAINT, 0, 2, phrase_configuration(view));
}

text_list phrase_caveats(const struct view *view)
{
    text_list caveats = {0};
    if (!view->checked)
        LIST_PUSH(view->arena, caveats, "Nothing was checked: no rule judges any of these objects");
    add_caveats(view, &caveats, "Not read", phrase_problems(view));
    add_caveats(view, &caveats, "Not examined", phrase_unexamined(view));
    add_caveats(view, &caveats, "Undecided", phrase_unknowns(view, false));
    add_caveats(view, &caveats, "To tidy up", phrase_lapses(view));
    if (view->config)
        LIST_PUSH(view->arena, caveats, phrase_configuration(view));
    return caveats;
}

const char *phrase_left_out(const struct view *view)
{
    const struct ruling *ruling = view->ruling;
    const struct {
        size_t count;
        const char *noun, *why;
    } parts[] = {
        {ruling->silenced.count, "finding", "suppressed"},
        {ruling->baselined, "finding", "in the baseline"},
        {ruling->inherited, "finding", "that the old version has too"},
        {ruling->filtered, "finding", "outside the filters"},
        {view->analysis->evidence.inputs.skipped.count, "file", "skipped"},
        {view->analysis->evidence.inputs.other_records, "record", "with no Kubernetes data"},
    };
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].count)
            buffer_format(&text, "%s%s %s", text.length ? ", " : "",
                          prose_count(view->arena, parts[i].count, parts[i].noun), parts[i].why);
    return text.length ? buffer_finish(&text, view->arena) : NULL;
}
