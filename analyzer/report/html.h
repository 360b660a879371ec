/* What the HTML pages share. A page is one file that makes no request. All that it says is in its
 * markup; its script only draws charts and works the controls. Everything is written to the view's
 * stream, and scratch comes from its arena. */
#ifndef ROLLAUDIT_REPORT_HTML_H
#define ROLLAUDIT_REPORT_HTML_H

#include "report/view.h"

#include <jansson.h>

struct html_link {
    const char *id, *label;
};

struct html_page {
    const char *title;
    const char *filter_hint;
    LIST(struct html_link) links; /* for the bar */

    /* Each ends with NULL, and follows those of assets/shell/. The scripts are modules, which the
     * page joins in this order by dropping their imports: top-level names must be distinct. */
    const struct span *const *styles, *const *scripts;
};

/* Everything up to the start of <main>, and everything after its end. */
void html_begin(const struct view *view, const struct html_page *page);
void html_end(const struct view *view);

/* The format is markup, and each %s is text, which is escaped; NULL is "". Only %s, %d and %zu. */
void html_print(const struct view *view, const char *format, ...) PRINTF_LIKE(2, 3);

/* `kind/name` as an id that needs no escaping in a link. Distinct names give distinct ids. */
const char *html_id(struct arena *arena, const char *kind, const char *name);

/* Data for the script's readData(). Takes the reference to `value`. */
void html_data(const struct view *view, const char *id, json_t *value);

/* The attributes by which assets/shell/filter.js offers choices, inside a tag that is still open.
 * NULL leaves one out. */
struct facets {
    const char *cluster, *namespace, *kind, *severity, *state;
};
void html_facets(const struct view *view, struct facets facets);

enum tone { TONE_PLAIN, TONE_ACCENT, TONE_GOOD, TONE_WARNING, TONE_ERROR };

enum tone tone_of_severity(enum severity severity);
void html_badge(const struct view *view, enum tone tone, const char *text);

/* What a time shows besides the clock; or, with TIME_DAY, in its place. */
enum time_part { TIME_DATE = 1 << 0, TIME_ZONE = 1 << 1, TIME_DAY = 1 << 2 };

/* A known moment in the view's zone, which the reader can change. */
void html_time(const struct view *view, moment at, unsigned parts);

/* Text whose times, written in the view's zone, follow the reader's choice too. A time with no date
 * is of the day of the one before it, or else of the day on which the view's analysis begins. */
void html_prose(const struct view *view, const char *text);

#endif
