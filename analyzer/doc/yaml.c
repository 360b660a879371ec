/* Builds trees from libyaml's events. */
#include "doc/yaml.h"

#include "base/memory.h"
#include "base/table.h"

#include <stdlib.h>
#include <yaml.h>

/* Fixed, so that a limit is the same on every machine. */
enum { COPIED_NODE_SIZE = 32 };

/* What a value comes to with its aliases written out. */
struct extent {
    uint64_t nodes, bytes;
    unsigned depth;
};

struct value {
    struct node node;
    struct extent extent;
};

struct child {
    struct node node;
    bool is_merged, is_overridden;
};

struct builder {
    yaml_parser_t parser;
    yaml_event_t event;
    struct span text;
    uint32_t first_line;
    struct arena *arena;
    struct yaml_documents *documents;

    LIST(struct child) children; /* of every collection that is open, on the heap */
    struct arena scratch;
    struct table anchors; /* name -> struct value */
    struct extent aliased;
};

static uint32_t line_of(const struct builder *builder, yaml_mark_t mark)
{
    return (uint32_t)LESSER(builder->first_line + mark.line, UINT32_MAX);
}

static bool fail_at(struct builder *builder, yaml_mark_t mark, const char *cause)
{
    builder->documents->fault =
        (struct syntax_fault){cause, line_of(builder, mark), (uint32_t)mark.column + 1};
    return false;
}

static bool fail(struct builder *builder, const char *cause)
{
    return fail_at(builder, builder->event.start_mark, cause);
}

static bool fail_at_limit(struct builder *builder, const char *cause)
{
    builder->documents->is_past_limit = true;
    return fail(builder, cause);
}

/* libyaml gives only an offset for bytes that are not text. */
static yaml_mark_t mark_at_offset(struct span text, size_t offset)
{
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < LESSER(offset, text.length); i++) {
        mark.line += text.data[i] == '\n';
        mark.column = text.data[i] == '\n' ? 0 : mark.column + 1;
    }
    return mark;
}

static bool fail_as_parser_says(struct builder *builder)
{
    const yaml_parser_t *parser = &builder->parser;
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        memory_exhausted();
    if (parser->error == YAML_READER_ERROR)
        return fail_at(builder, mark_at_offset(builder->text, parser->problem_offset),
                       parser->problem);

    /* These two are noticed lines after the mistake, which is where their context begins. */
    if (text_equal(parser->problem, "found unexpected end of stream"))
        return fail_at(builder, parser->context_mark, "a quotation is never closed");
    if (text_equal(parser->problem, "could not find expected ':'"))
        return fail_at(builder, parser->context_mark, parser->problem);
    return fail_at(builder, parser->problem_mark, parser->problem);
}

static bool next_event(struct builder *builder)
{
    yaml_event_delete(&builder->event);
    return yaml_parser_parse(&builder->parser, &builder->event) || fail_as_parser_says(builder);
}

static bool scalar_is_typed(const yaml_event_t *event)
{
    const char *tag = (const char *)event->data.scalar.tag;
    if (!tag)
        return event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return text_equal(tag, YAML_INT_TAG) || text_equal(tag, YAML_FLOAT_TAG) ||
           text_equal(tag, YAML_BOOL_TAG) || text_equal(tag, YAML_NULL_TAG);
}

static void read_scalar(struct builder *builder, struct value *value)
{
    const yaml_event_t *event = &builder->event;
    struct span text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    if (scalar_is_typed(event))
        value->node = yaml_resolve(builder->arena, text);
    else
        value->node = (struct node){.type = NODE_STRING,
                                    .text = arena_text(builder->arena, text.data, text.length),
                                    .length = (uint32_t)text.length};
    value->extent = (struct extent){.nodes = 1, .bytes = text.length};
}

static bool check_depth(struct builder *builder, unsigned depth)
{
    return depth <= NODE_DEPTH_LIMIT ||
           fail_at_limit(builder, "nesting is deeper than the limit of 256 levels");
}

static bool read_alias(struct builder *builder, unsigned depth, struct value *value)
{
    const char *name = (const char *)builder->event.data.alias.anchor;
    const struct value *anchored = table_get(&builder->anchors, name, strlen(name));
    if (!anchored)
        return fail(builder, "an alias names no anchor that ends before it");

    *value = *anchored;
    builder->aliased.nodes += value->extent.nodes;
    builder->aliased.bytes += value->extent.bytes;
    if (builder->aliased.nodes > YAML_ALIAS_NODE_LIMIT)
        return fail_at_limit(builder, "aliases expand past the limit of 1,000,000 nodes");
    if (builder->aliased.bytes > YAML_ALIAS_BYTE_LIMIT)
        return fail_at_limit(builder, "aliases expand past the limit of 128 MiB");
    return check_depth(builder, depth + value->extent.depth);
}

static void add_extent(struct extent *parent, struct extent child)
{
    parent->nodes += child.nodes;
    parent->bytes += child.bytes;
    parent->depth = GREATER(parent->depth, child.depth + 1);
}

static bool merge_map(struct builder *builder, const struct node *map, yaml_mark_t mark)
{
    if (!node_is(map, NODE_MAP))
        return fail_at(builder, mark, "a merge key takes a map, or a list of maps");
    NODE_EACH (member, map)
        LIST_PUSH(NULL, builder->children, (struct child){.node = *member, .is_merged = true});
    return true;
}

static bool merge(struct builder *builder, const struct node *from, yaml_mark_t mark)
{
    if (!node_is(from, NODE_LIST))
        return merge_map(builder, from, mark);
    /* Backwards, because the first map of the list wins. */
    for (size_t i = node_count(from); i-- > 0;)
        if (!merge_map(builder, node_child(from, i), mark))
            return false;
    return true;
}

/* The later of two members with one key replaces the earlier, if a merge brought either. */
static void drop_overridden(struct builder *builder, size_t first)
{
    struct child *children = builder->children.items;
    struct arena scratch = {0};
    struct table latest = {0};
    for (size_t i = first; i < builder->children.count; i++) {
        const char *key = children[i].node.key;
        void **slot = table_slot(&scratch, &latest, key, strlen(key));
        struct child *earlier = *slot;
        if (earlier && (earlier->is_merged || children[i].is_merged))
            earlier->is_overridden = true;
        *slot = &children[i];
    }
    arena_free(&scratch);

    size_t kept = first;
    for (size_t i = first; i < builder->children.count; i++)
        if (!children[i].is_overridden)
            children[kept++] = children[i];
    builder->children.count = kept;
}

static bool read_value(struct builder *builder, unsigned depth, struct value *value);

static bool read_member(struct builder *builder, unsigned depth, struct extent *extent,
                        bool *has_merged)
{
    yaml_mark_t mark = builder->event.start_mark;
    bool is_plain = builder->event.type == YAML_SCALAR_EVENT &&
                    builder->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    struct value key, value;
    if (!read_value(builder, depth, &key))
        return false;
    if (key.node.type >= NODE_LIST)
        return fail_at(builder, mark, "a key is a list or a map");
    if (!next_event(builder) || !read_value(builder, depth, &value))
        return false;

    extent->bytes += key.extent.bytes;
    add_extent(extent, value.extent);
    if (is_plain && strcmp(key.node.text, "<<") == 0) {
        *has_merged = true;
        return merge(builder, &value.node, mark);
    }
    value.node.key = key.node.text;
    value.node.line = key.node.line;
    value.node.column = key.node.column;
    LIST_PUSH(NULL, builder->children, (struct child){.node = value.node});
    return true;
}

static bool read_element(struct builder *builder, unsigned depth, struct extent *extent)
{
    struct value value;
    if (!read_value(builder, depth, &value))
        return false;
    add_extent(extent, value.extent);
    LIST_PUSH(NULL, builder->children, (struct child){.node = value.node});
    return true;
}

static bool read_collection(struct builder *builder, unsigned depth, struct value *value)
{
    bool is_map = builder->event.type == YAML_MAPPING_START_EVENT, has_merged = false;
    yaml_event_type_t end = is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT;
    size_t first = builder->children.count;
    value->extent = (struct extent){.nodes = 1, .depth = 1};
    if (!check_depth(builder, depth + 1))
        return false;

    for (;;) {
        if (!next_event(builder))
            return false;
        if (builder->event.type == end)
            break;
        if (is_map ? !read_member(builder, depth + 1, &value->extent, &has_merged)
                   : !read_element(builder, depth + 1, &value->extent))
            return false;
    }
    if (has_merged)
        drop_overridden(builder, first);

    size_t count = builder->children.count - first;
    struct node *children = ARENA_ARRAY(builder->arena, struct node, count);
    for (size_t i = 0; i < count; i++)
        children[i] = builder->children.items[first + i].node;
    builder->children.count = first;
    value->node = (struct node){
        .type = is_map ? NODE_MAP : NODE_LIST, .children = children, .length = (uint32_t)count};
    return true;
}

static const char *copy_anchor(struct builder *builder)
{
    const yaml_event_t *event = &builder->event;
    const yaml_char_t *name = NULL;
    if (event->type == YAML_SCALAR_EVENT)
        name = event->data.scalar.anchor;
    else if (event->type == YAML_MAPPING_START_EVENT)
        name = event->data.mapping_start.anchor;
    else if (event->type == YAML_SEQUENCE_START_EVENT)
        name = event->data.sequence_start.anchor;
    return name ? arena_format(&builder->scratch, "%s", (const char *)name) : NULL;
}

/* Reads the value that the current event begins, inside `depth` collections. */
static bool read_value(struct builder *builder, unsigned depth, struct value *value)
{
    yaml_mark_t mark = builder->event.start_mark;
    const char *anchor = copy_anchor(builder);
    if (builder->event.type == YAML_SCALAR_EVENT)
        read_scalar(builder, value);
    else if (builder->event.type == YAML_ALIAS_EVENT ? !read_alias(builder, depth, value)
                                                     : !read_collection(builder, depth, value))
        return false;

    value->node.line = line_of(builder, mark);
    value->node.column = (uint32_t)mark.column + 1;
    /* An anchor exists only once its value has ended, so no cycle can be written. */
    if (anchor)
        *table_slot(&builder->scratch, &builder->anchors, anchor, strlen(anchor)) =
            arena_copy(&builder->scratch, value, sizeof *value);
    return true;
}

static bool read_documents(struct builder *builder)
{
    while (next_event(builder)) {
        if (builder->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (builder->event.type != YAML_DOCUMENT_START_EVENT)
            continue;

        builder->anchors = (struct table){0};
        builder->aliased = (struct extent){0};
        struct value root;
        if (!next_event(builder) || !read_value(builder, 0, &root) || !next_event(builder))
            return false;
        builder->documents->aliased_size +=
            builder->aliased.nodes * COPIED_NODE_SIZE + builder->aliased.bytes;
        if (root.node.type != NODE_NULL)
            LIST_PUSH(builder->arena, builder->documents->roots,
                      arena_copy(builder->arena, &root.node, sizeof root.node));
    }
    return false;
}

bool nodes_from_yaml(struct arena *arena, struct span text, const struct source *start,
                     struct yaml_documents *documents)
{
    *documents = (struct yaml_documents){0};
    struct builder builder = {.text = text,
                              .first_line = start && start->line ? start->line : 1,
                              .arena = arena,
                              .documents = documents};
    if (!yaml_parser_initialize(&builder.parser))
        memory_exhausted();
    yaml_parser_set_input_string(&builder.parser, (const unsigned char *)text_or(text.data, ""),
                                 text.length);
    bool is_sound = read_documents(&builder);

    yaml_event_delete(&builder.event);
    yaml_parser_delete(&builder.parser);
    free(builder.children.items);
    arena_free(&builder.scratch);
    return is_sound;
}

const struct node *node_from_yaml(struct arena *arena, struct span text, const struct source *start,
                                  struct syntax_fault *fault)
{
    static const struct node nothing = {.type = NODE_NULL, .text = "null", .length = 4};
    struct yaml_documents documents;
    if (nodes_from_yaml(arena, text, start, &documents)) {
        if (documents.roots.count <= 1)
            return documents.roots.count ? documents.roots.items[0] : &nothing;
        const struct node *second = documents.roots.items[1];
        documents.fault = (struct syntax_fault){"a second document begins where only one may stand",
                                                second->line, second->column};
    }
    if (fault)
        *fault = documents.fault;
    return NULL;
}
