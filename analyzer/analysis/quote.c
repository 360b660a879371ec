#include "analysis/quote.h"

#include "base/buffer.h"
#include "base/span.h"
#include "base/utf8.h"

#include <stdio.h>
#include <sys/stat.h>

/* In bytes. A longer line is no help to read. */
#define LONGEST_LINE 200

struct wanted {
    struct source source;
    struct finding *finding;
};

/* Reads forward through one file. */
struct line_reader {
    FILE *file;      /* NULL if it cannot be read again */
    uint32_t number; /* of the line in hand */
    struct buffer line;
};

static void reader_open(struct line_reader *reader, symbol path)
{
    if (reader->file)
        fclose(reader->file);
    struct stat status;
    bool is_regular = path && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    reader->file = is_regular ? fopen(path, "r") : NULL;
    reader->number = 0;
}

/* NULL if the file has no such line, or it is too long or not plain text. */
static const char *reader_line(struct line_reader *reader, uint32_t number)
{
    while (reader->file && reader->number < number) {
        buffer_truncate(&reader->line, 0);
        int byte;
        while ((byte = getc_unlocked(reader->file)) > 0 && byte != '\n')
            if (reader->number + 1 == number && reader->line.length <= LONGEST_LINE && byte != '\r')
                buffer_add_char(&reader->line, (char)byte);
        reader->number++;
        if (byte == '\0' || (byte == EOF && reader->number < number))
            reader_open(reader, NULL);
    }
    return reader->file && reader->line.length <= LONGEST_LINE ? buffer_text(&reader->line) : NULL;
}

/* The innermost node there: a list's item starts where its first key does. */
static const struct node *node_at_position(const struct node *node, const struct source *place)
{
    NODE_EACH (child, node) {
        const struct node *found = node_at_position(child, place);
        if (found)
            return found;
    }
    return node && node->line == place->line && node->column == place->column ? node : NULL;
}

/* Whether the line holds the field and no more, with its value as the tree has it; if so, gives the
 * rest, which is empty or a comment. The file may have changed since it was read. */
static const char *after_field(const char *line, const struct node *node, const char *value)
{
    const char *parts[] = {node->key, value};
    for (size_t i = 0; line && i < COUNT_OF(parts); i++) {
        const char *part = strstr(line, parts[i]);
        bool is_next = part && part <= line + strspn(line, i ? "\"': \t" : "\"'- \t");
        line = is_next ? part + strlen(parts[i]) : NULL;
    }
    line = line ? line + strspn(line, "\"':,{}[] \t") : NULL;
    return line && (!*line || *line == '#') ? line : NULL;
}

static const char *quote_field(struct privacy *privacy, const char *line, const char *path,
                               const struct node *node)
{
    struct arena *arena = privacy_arena(privacy);
    const char *value = text_or(node_scalar(node), "");
    const char *shown = privacy_field(privacy, path, value);
    const char *comment = text_equal(shown, value) ? after_field(line, node, value) : NULL;
    if (!comment)
        return arena_format(arena, "%s:%s%s", node->key, *shown ? " " : "", shown);

    /* A comment is left out: it may hold anything, such as the password that the field once had. */
    struct span field = trim_end(trim_start((struct span){line, (size_t)(comment - line)}));
    return arena_text(arena, field.data, field.length);
}

static const char *shorten(struct arena *arena, const char *line)
{
    struct span rest = span_of(line);
    while (rest.length && *rest.data != '\n' && rest.data < line + LONGEST_LINE)
        utf8_take(&rest);
    return arena_format(arena, "%.*s%s", (int)(rest.data - line), line, rest.length ? "..." : "");
}

static int compare_wanted(const void *a, const void *b)
{
    return source_compare(&((const struct wanted *)a)->source, &((const struct wanted *)b)->source);
}

static int compare_objects(const void *a, const void *b)
{
    return source_compare(&(*(const struct object *const *)a)->source,
                          &(*(const struct object *const *)b)->source);
}

static const char *quote_at(struct privacy *privacy, struct line_reader *reader,
                            const struct object *object, const struct source *place)
{
    /* A bare item of a list may be the password that the item before it announces. */
    const struct node *node = node_at_position(object->root, place);
    if (!node || !node->key)
        return NULL;
    const char *path = value_path(privacy_arena(privacy), object->root, node);
    return quote_field(privacy, reader_line(reader, place->line), path, node);
}

void quote_findings(struct arena *arena, struct privacy *privacy, const struct analysis *analysis,
                    const finding_list *findings)
{
    LIST(struct wanted) wanted = {0};
    for (size_t i = 0; i < findings->count; i++) {
        struct wanted next = {finding_place(findings->items[i]), findings->items[i]};
        if (next.finding->rule->group != GROUP_HISTORY && next.source.line && !next.source.audit_id)
            LIST_PUSH(arena, wanted, next);
    }
    LIST(const struct object *) holders = {0};
    const object_list lists[] = {analysis->objects, rendering_documents(analysis->rendering)};
    for (size_t k = 0; k < COUNT_OF(lists); k++)
        for (size_t i = 0; i < lists[k].count; i++)
            LIST_PUSH(arena, holders, &lists[k].items[i]);
    LIST_SORT(wanted, compare_wanted);
    LIST_SORT(holders, compare_objects);

    struct line_reader reader = {0};
    symbol file = NULL;
    size_t passed = 0;
    for (size_t i = 0; i < wanted.count; i++) {
        const struct source *place = &wanted.items[i].source;
        while (passed < holders.count && source_compare(&holders.items[passed]->source, place) <= 0)
            passed++;
        if (!passed || holders.items[passed - 1]->source.file != place->file)
            continue;
        if (file != place->file)
            reader_open(&reader, file = place->file);
        const char *line = quote_at(privacy, &reader, holders.items[passed - 1], place);
        wanted.items[i].finding->quote = line ? shorten(arena, line) : NULL;
    }
    reader_open(&reader, NULL);
    buffer_free(&reader.line);
}
