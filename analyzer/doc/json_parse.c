/* JSON text to a tree with positions, which jansson's trees do not have. Tokens are checked and
 * decoded as the scanner does it. Its index is not used: most texts here are small, and each byte
 * is visited anyway. */
#include "base/list.h"
#include "doc/json.h"
#include "scan/lexeme.h"
#include "scan/scan.h"

#include <stdlib.h>

struct parser {
    struct arena *arena;
    const char *at, *end;
    const char *line_start;
    uint32_t line, first_column;
    bool keeps_positions;
    LIST(struct node) open; /* the children so far of every list and map that is being read */
};

static uint32_t column(const struct parser *parser)
{
    return parser->first_column + (uint32_t)(parser->at - parser->line_start);
}

static void skip_space(struct parser *parser)
{
    for (; parser->at < parser->end; parser->at++) {
        char byte = *parser->at;
        if (byte == '\n') {
            parser->line++;
            parser->line_start = parser->at + 1;
            parser->first_column = 1;
        } else if (byte != ' ' && byte != '\t' && byte != '\r') {
            return;
        }
    }
}

static bool accept(struct parser *parser, char byte)
{
    bool is_next = parser->at < parser->end && *parser->at == byte;
    parser->at += is_next;
    return is_next;
}

static struct span text_from(const struct parser *parser, const char *at)
{
    return (struct span){at, (size_t)(parser->end - at)};
}

/* The opening quote has been read. */
static bool parse_string(struct parser *parser, const char **text, uint32_t *length)
{
    const char *at = parser->at;
    bool has_escape = false;
    for (; at < parser->end && *at != '"' && (unsigned char)*at >= ' '; at++) {
        if (*at == '\\') {
            if (!escape_is_sound(text_from(parser, ++at), 0))
                return false;
            has_escape = true;
        }
    }
    struct span raw = {parser->at, (size_t)(at - parser->at)};
    parser->at = at;
    if (!accept(parser, '"'))
        return false;
    char *copy = arena_text(parser->arena, raw.data, raw.length);
    size_t decoded = has_escape ? scan_unescape(NULL, raw, copy) : raw.length;
    copy[decoded] = '\0';
    *text = copy;
    *length = (uint32_t)decoded;
    return true;
}

/* A number, true, false or null. */
static bool parse_scalar(struct parser *parser, struct node *node)
{
    const char *first = parser->at;
    node->length = (uint32_t)scalar_length(text_from(parser, first));
    if (!node->length)
        return false;
    parser->at += node->length;
    if (*first == 'n') {
        node->type = NODE_NULL;
        node->text = "null";
    } else if (*first == 't' || *first == 'f') {
        node->type = NODE_BOOLEAN;
        node->text = *first == 't' ? "true" : "false";
    } else {
        node->type = NODE_NUMBER;
        node->text = arena_text(parser->arena, first, node->length);
    }
    return true;
}

static bool parse_value(struct parser *parser, struct node *node, unsigned depth);

static struct node node_here(struct parser *parser)
{
    skip_space(parser);
    return parser->keeps_positions ? (struct node){.line = parser->line, .column = column(parser)}
                                   : (struct node){0};
}

static bool parse_key(struct parser *parser, struct node *member)
{
    uint32_t length;
    if (!accept(parser, '"') || !parse_string(parser, &member->key, &length))
        return false;
    skip_space(parser);
    if (!accept(parser, ':'))
        return false;
    skip_space(parser);
    return true;
}

static bool parse_children(struct parser *parser, struct node *node, enum node_type type,
                           unsigned depth)
{
    if (depth >= NODE_DEPTH_LIMIT)
        return false;
    bool is_map = type == NODE_MAP;
    char closer = is_map ? '}' : ']';
    size_t first = parser->open.count;
    node->type = type;
    skip_space(parser);
    if (accept(parser, closer))
        return true;
    do {
        struct node child = node_here(parser);
        if ((is_map && !parse_key(parser, &child)) || !parse_value(parser, &child, depth + 1))
            return false;
        LIST_PUSH(NULL, parser->open, child);
        skip_space(parser);
    } while (accept(parser, ','));
    if (!accept(parser, closer))
        return false;
    node->length = (uint32_t)(parser->open.count - first);
    node->children =
        arena_copy(parser->arena, parser->open.items + first, node->length * sizeof *node);
    parser->open.count = first;
    return true;
}

static bool parse_value(struct parser *parser, struct node *node, unsigned depth)
{
    if (accept(parser, '"')) {
        node->type = NODE_STRING;
        return parse_string(parser, &node->text, &node->length);
    }
    if (accept(parser, '{'))
        return parse_children(parser, node, NODE_MAP, depth);
    if (accept(parser, '['))
        return parse_children(parser, node, NODE_LIST, depth);
    return parse_scalar(parser, node);
}

const struct node *node_from_json(struct arena *arena, struct span text, const struct source *start)
{
    const char *first = text_or(text.data, "");
    struct parser parser = {.arena = arena,
                            .at = first,
                            .end = first + text.length,
                            .line_start = first,
                            .line = start && start->line ? start->line : 1,
                            .first_column = start && start->column ? start->column : 1,
                            .keeps_positions = start != NULL};
    struct node root = node_here(&parser);
    bool is_sound = parse_value(&parser, &root, 0);
    skip_space(&parser);
    free(parser.open.items);
    return is_sound && parser.at == parser.end ? arena_copy(arena, &root, sizeof root) : NULL;
}
