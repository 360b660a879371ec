/* Assertions on the findings and unknowns in a report of `check`. */
#ifndef ROLLAUDIT_TESTS_VERDICT_H
#define ROLLAUDIT_TESTS_VERDICT_H

#include "support/program.h"

#include <stdbool.h>

/* The history findings in a line, sorted: "error outage (crashed), note started-degraded". */
const char *history_verdict(json_t *report);

/* What the first unknown of `rule` needs; "" if there is none. */
const char *needs_of(json_t *report, const char *rule);
bool is_unknown(json_t *report, const char *rule);

/* The rules that would have prevented the first finding of `rule`, joined by spaces. */
const char *prevented_by(json_t *report, const char *rule);

#define assert_text(actual, expected)                                                              \
    do {                                                                                           \
        const char *text_ = (actual);                                                              \
        cr_assert(strcmp(text_, (expected)) == 0, "expected \"%s\", got \"%s\"", (expected),       \
                  text_);                                                                          \
    } while (0)

#define assert_verdict(report, expected) assert_text(history_verdict(report), (expected))

/* A field of the first finding of a rule. */
#define assert_field(report, rule, path, expected)                                                 \
    assert_text(text_at(finding_of((report), (rule)), (path)), (expected))

#endif
