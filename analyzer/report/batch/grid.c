#include "grid.h"

#include "report/escape.h"
#include "report/prose.h"

void grid_add(struct grid *grid, enum style style, const char *text)
{
    LIST_PUSH(grid->view->arena, grid->cells, (struct grid_cell){text_or(text, "-"), style, false});
}

void grid_add_number(struct grid *grid, enum style style, size_t number)
{
    grid_add(grid, number ? style : STYLE_FAINT, arena_format(grid->view->arena, "%zu", number));
    LIST_LAST(grid->cells).is_number = true;
}

void grid_add_heading(struct grid *grid, const char *text)
{
    grid_add(grid, STYLE_FAINT, text);
    grid->columns++;
}

static size_t width_of(const struct view *view, const struct grid_cell *cell)
{
    return prose_width(escaped(view->arena, MARKUP_TERMINAL, cell->text));
}

void grid_write(const struct grid *grid)
{
    const struct view *view = grid->view;
    size_t *widths = ARENA_ARRAY(view->arena, size_t, grid->columns);
    for (size_t i = 0; i < grid->cells.count; i++)
        widths[i % grid->columns] =
            GREATER(widths[i % grid->columns], width_of(view, &grid->cells.items[i]));
    for (size_t i = 0; i < grid->cells.count; i++) {
        const struct grid_cell *cell = &grid->cells.items[i];
        size_t column = i % grid->columns;
        int room = (int)(widths[column] - width_of(view, cell));
        fprintf(view->out, "%*s", COLUMN_GAP + (cell->is_number ? room : 0), "");
        style_print(view, cell->style, "%s", cell->text);
        if (column + 1 == grid->columns)
            fputc('\n', view->out);
        else if (!cell->is_number)
            fprintf(view->out, "%*s", room, "");
    }
}
