#include "report/coverage.h"
#include "report/finding_formats.h"
#include "report/json_document.h"
#include "report/verdict.h"

void findings_write_json(const struct view *view)
{
    struct json_writer writer = json_document_open(view, &view->analysis->evidence);
    if (analysis_ran(view->analysis, GROUP_HISTORY)) {
        struct verdict verdict = view_verdict(view);
        json_writer_put(&writer, "coverage", coverage_json(view));
        json_writer_put(&writer, "verdict", json_from_verdict(&verdict));
    }
    json_document_put_ruling(&writer, view);
    json_writer_close(&writer);
}
