/* The statement in sentences, for a terminal and for Markdown. */
#include "report/coverage.h"

static const char *heading(struct arena *arena, const struct statement *statement)
{
    const char *cluster = prose_prefixed(arena, " from cluster ", statement->coverage->cluster);
    return arena_format(arena, "Evidence%s: %s.", text_or(cluster, ""), statement->summary);
}

text_list statement_lines(struct arena *arena, const struct statement *statement)
{
    text_list lines = {0};
    LIST_PUSH(arena, lines, heading(arena, statement));
    for (size_t i = 0; i < statement->details.count; i++)
        LIST_PUSH(arena, lines, statement->details.items[i]);
    for (size_t i = 0; i < statement->blind_spots.count; i++) {
        const struct open_question *spot = &statement->blind_spots.items[i];
        LIST_PUSH(
            arena, lines,
            arena_format(arena, "It cannot show %s: that needs %s.", spot->question, spot->needs));
    }
    return lines;
}

bool coverage_is_stated(const struct view *view)
{
    const struct timeline *timeline = view->analysis ? view->analysis->timeline : NULL;
    return timeline && timeline->coverage.clusters.count > 0;
}

void coverage_write_text(const struct view *view)
{
    statement_list statements = coverage_statements(view);
    for (size_t i = 0; i < statements.count; i++) {
        text_list lines = statement_lines(view->arena, &statements.items[i]);
        prose_write(view, STYLE_PLAIN, 0, 2, lines.items[0]);
        for (size_t line = 1; line < lines.count; line++)
            prose_write(view, STYLE_FAINT, 2, 4, lines.items[line]);
    }
}

void coverage_write_markdown(const struct view *view)
{
    statement_list statements = coverage_statements(view);
    for (size_t i = 0; i < statements.count; i++) {
        text_list lines = statement_lines(view->arena, &statements.items[i]);
        prose_write_markdown(view, i > 0 ? "\n" : "", lines.items[0], "\n");
        for (size_t line = 1; line < lines.count; line++)
            prose_write_markdown(view, line == 1 ? "\n- " : "- ", lines.items[line], "\n");
    }
}
