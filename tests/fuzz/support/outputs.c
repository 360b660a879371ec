#include "fuzz/support/outputs.h"

#include "analysis/privacy.h"
#include "base/utf8.h"
#include "fuzz/support/fuzz.h"
#include "report/change_formats.h"
#include "report/finding_formats.h"
#include "report/plan_formats.h"
#include "report/repository.h"
#include "report/review.h"

#include <jansson.h>

void fuzz_write(struct fuzz_output output, struct view view)
{
    char *text = NULL;
    size_t length = 0;
    view.out = open_memstream(&text, &length);
    view.gate = &(struct gate){true, false, SEVERITY_WARNING};
    output.write(&view);
    REQUIRE(fclose(view.out) == 0);
    REQUIRE(utf8_is_valid((struct span){text, length}) && !memchr(text, '\033', length));
    if (output.is_json) {
        json_t *document = json_loadb(text, length, JSON_ALLOW_NUL, NULL);
        REQUIRE(document);
        json_decref(document);
    }
    free(text);
}

static struct fuzz_output pick_output(bool with_history, size_t choice)
{
    static const struct fuzz_output of_any[] = {
        {findings_write_text, false},     {findings_write_json, true},
        {findings_write_sarif, true},     {findings_write_junit, false},
        {findings_write_github, false},   {findings_write_gitlab, true},
        {findings_write_markdown, false}, {plan_write_text, false},
        {plan_write_json, true},          {plan_write_markdown, false},
    };
    static const struct fuzz_output of_history[] = {
        {timeline_write_text, false}, {timeline_write_json, true}, {review_write_markdown, false},
        {review_write_html, false},   {history_write_text, false}, {history_write_json, true},
        {changes_write_text, false},  {changes_write_json, true},  {changes_write_markdown, false},
        {state_write_text, false},    {state_write_json, true},
    };
    return with_history && choice % 3 ? of_history[choice / 3 % COUNT_OF(of_history)]
                                      : of_any[choice / 3 % COUNT_OF(of_any)];
}

static void show(struct analysis *analysis, bool with_history, size_t choice)
{
    struct arena arena = {0};
    struct filter filter = filter_none();
    struct ruling ruling = policy_apply(&arena, &(struct policy){.filter = &filter},
                                        &analysis->findings, &analysis->unknowns);
    struct privacy *privacy =
        privacy_new(analysis, (enum disclosure)(DISCLOSE_VALUES + (int)(choice % 3)));
    ruling_mask(&ruling, privacy);
    struct interval span = analysis->timeline->coverage.span;
    fuzz_write(pick_output(with_history, choice / 4),
               (struct view){.arena = &arena,
                             .analysis = analysis,
                             .ruling = &ruling,
                             .filter = &filter,
                             .privacy = privacy,
                             .repository = repository_find(&arena),
                             .checked = analysis->checked,
                             .at = span.from / 2 + span.until / 2,
                             .verbose = choice & 2});
    privacy_free(privacy);
    arena_free(&arena);
}

static void require_order(const struct timeline *timeline)
{
    for (size_t i = 0; i < timeline->workloads.count; i++) {
        const struct workload *workload = timeline->workloads.items[i];
        for (size_t j = 1; j < workload->samples.count; j++) {
            const struct sample *sample = &workload->samples.items[j];
            REQUIRE(sample[-1].at < sample->at && moment_known(sample->at));
        }
    }
}

void fuzz_audit(const struct analysis_request *request, size_t choice)
{
    struct analysis analysis = {0};
    struct error error = {0};
    if (analysis_read(&analysis, request, &error)) {
        require_order(analysis.timeline);
        analysis_judge(&analysis, request);
        show(&analysis, request->with_history, choice);
    }
    error_clear(&error);
    analysis_end(&analysis);
}
