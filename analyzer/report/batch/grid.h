/* A table for a terminal, with each column as wide as its widest cell. Add all the headings, then
 * the cells row by row. Texts are borrowed, and the rest lives in the view's arena. */
#ifndef ROLLAUDIT_REPORT_BATCH_GRID_H
#define ROLLAUDIT_REPORT_BATCH_GRID_H

#include "report/style.h"

/* Before each column, the first too. */
#define COLUMN_GAP 2

struct grid_cell {
    const char *text;
    enum style style;
    bool is_number;
};

/* Zero all but `view`. */
struct grid {
    const struct view *view;
    LIST(struct grid_cell) cells;
    size_t columns;
};

void grid_add_heading(struct grid *grid, const char *text);

/* NULL is shown as "-". */
void grid_add(struct grid *grid, enum style style, const char *text);

/* Set to the right, and faint if it is 0. */
void grid_add_number(struct grid *grid, enum style style, size_t number);
void grid_write(const struct grid *grid);

#endif
