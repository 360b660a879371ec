#include "cli/reviewing.h"

static const struct example examples[] = {
    {"Write the review as a page", "rollaudit report --output-file review.html logs/"},
    {"Draft it for a wiki, with no names of people",
     "rollaudit report -o markdown --redact --around 06:18 logs/"},
    {0},
};

static const struct format formats[] = {
    {"html", review_write_html},
    {"markdown", review_write_markdown},
    {0},
};

const struct command command_report = {
    .name = "report",
    .usage = "--output-file FILE [flags] PATH...",
    .summary = "Write the post-incident review",
    .description =
        "What changed, who changed it, when and for how long pods were missing, and what "
        "would prevent it. The page is one file that opens offline. Values that could "
        "be secret are hidden; --redact also hides users and addresses.",
    .examples = examples,
    .formats = formats,
    .options = REVIEWING_OPTIONS | TAKES_WINDOW | TAKES_RULES,
    .reads_paths = true,
    .run = reviewing_run,
};
