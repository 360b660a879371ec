/* The formats of `batch`, which show the view's trend, and the words that they share. Texts live in
 * the view's arena, and are not yet escaped. */
#ifndef ROLLAUDIT_REPORT_TREND_FORMATS_H
#define ROLLAUDIT_REPORT_TREND_FORMATS_H

#include "batch/trend.h"
#include "report/view.h"

void trend_write_text(const struct view *view);
void trend_write_json(const struct view *view);
void trend_write_ndjson(const struct view *view);
void trend_write_csv(const struct view *view);
void trend_write_html(const struct view *view);

/* As JSON and flags spell them; NULL where JSON has null. */
const char *track_state_name(enum track_state state);
const char *drift_name(enum drift drift);
const char *grouping_name(enum grouping grouping);

/* "12 snapshots of 3 clusters, 2026-03-01 to 2026-03-04. 1 could not be read." */
const char *trend_evidence(const struct view *view);

/* "2 errors in the newest snapshots; 1 new." It says so too if some states are unknown. */
const char *trend_verdict(const struct view *view);

/* What else the verdict leaves out, as sentences that each follow a space; may be "". */
const char *trend_caveats(const struct view *view);

/* Whether it was asked to compare with an earlier day. */
bool trend_compares(const struct trend *trend);

/* "failed" or "damaged"; NULL if it was read whole. */
const char *snapshot_flaw(const struct snapshot *snapshot);

/* That of its newest snapshot, and "21 days old" if its snapshots have stopped; else NULL. */
const char *cluster_flaw(const struct view *view, const struct cluster_trend *cluster);

/* A date in a path is a day in no zone. */
bool snapshot_has_only_a_date(const struct snapshot *snapshot);

/* Its day, or its name if it has no time. */
const char *trend_day(const struct view *view, const struct snapshot *snapshot);

/* How long it has stood; NULL if that is unknown. */
const char *track_age(const struct view *view, const struct track *track);

/* Why its state is unknown; NULL if it is not. */
const char *track_doubt(const struct view *view, const struct track *track);

/* "namespace", or the label's key. */
const char *trend_group_title(const struct trend *trend);

/* "Worse than on 2026-03-01" */
const char *trend_comparison(const struct view *view);

/* "shop/web" */
const char *activity_title(const struct view *view, const struct activity *activity);

#define UNNAMED_CLUSTER "(unnamed)"
#define NO_GROUP "(none)"

/* For a batch's request. */
origin_wording trend_word_origins;

/* A new reference to the finding as `check` prints it. */
json_t *json_from_sighting(const struct snapshot *snapshot, const struct sighting *sighting);

#endif
