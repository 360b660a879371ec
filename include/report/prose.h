/* Putting words together, and laying them out in columns. Results live in the arena. */
#ifndef ROLLAUDIT_REPORT_PROSE_H
#define ROLLAUDIT_REPORT_PROSE_H

#include "base/table.h"
#include "report/style.h"

/* What a line of text should fit in. */
#define PROSE_WIDTH 100

struct labelled {
    const char *label, *text;
};

typedef LIST(struct labelled) labelled_list;

/* "1 pod", "3 pods". */
const char *prose_count(struct arena *arena, size_t count, const char *noun);

/* How many of `count` items to list before "and N more": `most`, or all if only one is left. */
size_t prose_listed(size_t count, size_t most);

/* The same, but all with -v. */
size_t prose_listed_in(const struct view *view, size_t count, size_t most);

/* "a", "a and b", "a, b and c"; past `most` items, "a, b and 7 more". */
const char *prose_list(struct arena *arena, const text_list *items, size_t most);

/* The items that are not NULL, joined by commas; NULL if there is none. */
const char *prose_join(struct arena *arena, const char *const *items, size_t count);

/* `text` after `prefix`; NULL if `text` is. */
const char *prose_prefixed(struct arena *arena, const char *prefix, const char *text);

/* `key` the first time that `seen` meets it, and then with "-2", "-3" and so on after it. */
const char *prose_numbered(struct arena *arena, struct table *seen, const char *key);

/* The length of the time between two moments; NULL if either is unknown. */
const char *prose_between(struct arena *arena, moment from, moment until);

/* "06:18:02", after its date unless all the evidence is of that day. */
const char *prose_time(const struct view *view, moment at);
bool prose_needs_date(const struct view *view, moment at);

/* In a terminal's columns. */
size_t prose_width(const char *text);

/* At most `width` columns, with an ellipsis where it was cut. */
const char *prose_shorten(struct arena *arena, const char *text, size_t width);

/* Breaks at spaces. A word that is longer than `width` stays whole. There is at least one line. */
text_list prose_wrap(struct arena *arena, const char *text, size_t width);

/* Prints `text` escaped for a terminal, and spaces up to `width`. */
void prose_write_cell(const struct view *view, enum style style, const char *text, size_t width);

/* Prints whole lines that fit PROSE_WIDTH: the first after `first` spaces, the rest after `rest`.
 */
void prose_write(const struct view *view, enum style style, int first, int rest, const char *text);

/* Prints Markdown: `markup` as it is, then `text` escaped, then `ending` as it is. */
void prose_write_markdown(const struct view *view, const char *markup, const char *text,
                          const char *ending);

#endif
