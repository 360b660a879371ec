/* The sentences that the findings' formats share, so that all say the same. They live in the view's
 * arena, and are not yet escaped for any format. */
#ifndef ROLLAUDIT_REPORT_PHRASE_H
#define ROLLAUDIT_REPORT_PHRASE_H

#include "report/escape.h"
#include "report/prose.h"

/* "deploy/web.yaml:23:11" */
const char *phrase_source(const struct view *view, const struct source *source);
const char *phrase_place(const struct view *view, const struct finding *finding);

const char *phrase_problem(const struct view *view, const struct problem *problem);
text_list phrase_problems(const struct view *view);
text_list phrase_lapses(const struct view *view);

/* "HelmRelease shop/cache (release.yaml:1): REASON", for one and for each. */
const char *phrase_unexamined_item(const struct view *view, const struct unexamined *item);
text_list phrase_unexamined(const struct view *view);
const char *phrase_unexamined_reason(const struct view *view, const struct unexamined *item);

/* "1 Chart and 2 HelmReleases"; NULL if all was examined. */
const char *phrase_unexamined_totals(const struct view *view);

/* "Deployment shop/web", with its scope and cluster where it has them. */
const char *phrase_subject(const struct view *view, const struct subject *subject);

/* The message, with when it happened, and the scope and cluster. */
const char *phrase_headline(const struct view *view, const struct finding *finding);

/* What follows the headline, but for the sources: "cause", "by", "fix" and their kin. */
labelled_list phrase_particulars(const struct view *view, const struct finding *finding);

/* The headline and the particulars, escaped, with `separator` between them. */
const char *phrase_whole_finding(const struct view *view, const struct finding *finding,
                                 enum markup markup, const char *separator);

/* "harm; 1 error, 2 warnings and 5 notes in 4 objects". It is never a clean bill for what was not
 * checked. */
const char *phrase_verdict(const struct view *view);

/* Whether something, or everything, went unchecked. */
bool phrase_is_partial(const struct view *view);

/* For formats with no place of their own for them: problems, unknowns and lapses. */
text_list phrase_caveats(const struct view *view);

/* The unknowns, a sentence for each kind of evidence that they need; the commonest first. With
 * `in_full` every rule and object is named. */
text_list phrase_unknowns(const struct view *view, bool in_full);

/* All of them in one line, with the evidence that would settle the most; NULL with none. */
const char *phrase_unknowns_line(const struct view *view);

/* In brief, and of the history rules alone: what a review could not decide. */
text_list phrase_history_unknowns(const struct view *view);

/* Names the configuration file, which may lie forgotten above the working folder; NULL with none.
 * The second writes it as a last line of text. */
const char *phrase_configuration(const struct view *view);
void phrase_write_configuration(const struct view *view);

/* What was left out, counted: "2 suppressed, 40 in the baseline"; NULL if nothing was. */
const char *phrase_left_out(const struct view *view);

#endif
