/* Parses a piece of YAML and offers what it holds. */
#include "delivery.h"
#include "doc/yaml.h"
#include "input/pasted.h"
#include "list_kind.h"
#include "unrendered.h"

static void deliver_tree(struct delivery *delivery, struct record record, const struct node *tree);

static void deliver_items(struct delivery *delivery, struct record record, const struct node *items)
{
    NODE_EACH (item, items)
        deliver_tree(delivery, record, item);
}

static bool deliver_list(struct delivery *delivery, struct record record, const struct node *tree)
{
    struct span kind = span_of(node_string(node_get(tree, "kind")));
    const struct node *items = node_get(tree, "items");
    /* A custom kind may end in "List" too, but has a name. */
    bool is_list = items ? !kind.data || is_list_kind(kind)
                         : is_list_kind(kind) && !node_at(tree, "metadata.name");
    if (!is_list)
        return false;

    struct symbols *symbols = delivery->worker->reading->run->symbols;
    record.kind_hint = item_kind(symbols, kind);
    record.api_version_hint =
        record.kind_hint ? intern(symbols, node_string(node_get(tree, "apiVersion"))) : NULL;
    if (kind.data)
        delivery_count_list(delivery);
    if (node_is(items, NODE_LIST))
        deliver_items(delivery, record, items);
    else if (kind.data && items && items->type != NODE_NULL)
        delivery_note(delivery, TROUBLE_CONTENT, items->line, "a List's items are not a list");
    return true;
}

/* Envelopes are opened in one place, as JSON. */
static void deliver_as_json(struct delivery *delivery, struct record record)
{
    struct buffer *json = &delivery->worker->texts[0];
    buffer_truncate(json, 0);
    node_to_json(json, record.tree);
    record.tree = NULL;
    record.json = buffer_span(json);
    record.in_place = false;
    deliver_json(delivery, &record, 1);
}

static bool note_pasted(struct delivery *delivery, struct pasted pasted)
{
    if (pasted.cause)
        file_note(delivery->worker->reading, delivery->file, TROUBLE_SYNTAX, pasted.line,
                  "%.64s%sat column %u %s", text_or(pasted.key, ""), pasted.key ? ": " : "",
                  (unsigned)pasted.column, pasted.cause);
    return pasted.cause != NULL;
}

static bool is_spoilt_manifest(struct delivery *delivery, const struct node *tree)
{
    const struct piece *piece = delivery->yaml;
    return !delivery->is_yaml_ascii &&
           note_pasted(delivery, pasted_in_manifest(tree, piece->text, piece->line));
}

/* YAML keeps the last of each key, so all but the last object would vanish. */
static bool lacks_separator(struct delivery *delivery, const struct node *tree)
{
    const struct node *second = NULL;
    size_t kinds = 0, metadata = 0;
    NODE_EACH (member, tree) {
        second = text_equal(member->key, "kind") && ++kinds == 2 ? member : second;
        metadata += text_equal(member->key, "metadata");
    }
    if (!second || metadata < 2)
        return false;
    delivery_note(delivery, TROUBLE_SYNTAX, second->line,
                  "\"kind\" is given twice; put a line with \"---\" between two objects");
    return true;
}

static void deliver_tree(struct delivery *delivery, struct record record, const struct node *tree)
{
    if (tree->type == NODE_LIST) {
        deliver_items(delivery, record, tree);
        return;
    }
    if (tree->type == NODE_NULL || lacks_separator(delivery, tree) ||
        deliver_list(delivery, record, tree))
        return;

    const struct node *placeholder = template_placeholder(tree);
    if (placeholder) {
        delivery_note(delivery, TROUBLE_TEMPLATE, placeholder->line, TEMPLATE_ADVICE);
        return;
    }
    if (is_spoilt_manifest(delivery, tree))
        return;
    if (tree->type != NODE_MAP) {
        delivery_note(delivery, TROUBLE_STRAY_TEXT, tree->line,
                      "plain text stands where an object should");
        return;
    }
    record.tree = tree;
    record.source.line = tree->line;
    record.source.column = tree->column;
    enum uptake uptake = delivery_offer(delivery, &record);
    if (uptake == UPTAKE_FOREIGN)
        deliver_as_json(delivery, record);
    else if (uptake == UPTAKE_DAMAGED)
        delivery_note(delivery, TROUBLE_CONTENT, tree->line,
                      text_or(delivery->worker->error.message, "an object cannot be used"));
}

static void note_fault(struct delivery *delivery, const struct piece *piece,
                       const struct yaml_documents *documents)
{
    struct reading *reading = delivery->worker->reading;
    const struct syntax_fault *fault = &documents->fault;
    uint32_t action_line;
    if (documents->is_past_limit)
        delivery_note(delivery, TROUBLE_LIMIT, fault->line, fault->cause);
    else if (template_explains_fault(piece->text, piece->line, fault->line, &action_line))
        delivery_note(delivery, TROUBLE_TEMPLATE, action_line, TEMPLATE_ADVICE);
    else if (!note_pasted(delivery, pasted_at_fault(piece->text, piece->line, fault->line)))
        file_note(reading, delivery->file, TROUBLE_SYNTAX, fault->line,
                  "not valid YAML at column %u: %s", (unsigned)fault->column, fault->cause);
}

/* Documents that are each within their limit could still fill the memory from a few kilobytes. */
static bool aliases_fit(struct delivery *delivery, const struct piece *piece, uint64_t size)
{
    uint64_t allowed = (uint64_t)piece->text.length * EXPANSION_RATIO;
    return size <= allowed ||
           file_count_aliases(delivery->worker->reading, delivery->file, size - allowed);
}

static bool is_ascii(struct span text)
{
    uint64_t all = 0;
    size_t i = 0;
    for (uint64_t word; i + sizeof word <= text.length; i += sizeof word) {
        memcpy(&word, text.data + i, sizeof word);
        all |= word;
    }
    for (; i < text.length; i++)
        all |= (unsigned char)text.data[i];
    return !(all & UINT64_C(0x8080808080808080));
}

void deliver_yaml(struct delivery *delivery, const struct piece *piece, struct record record)
{
    struct arena *arena = &delivery->worker->trees;
    struct yaml_documents documents;
    delivery->yaml = piece;
    delivery->is_yaml_ascii = is_ascii(piece->text);
    if (!nodes_from_yaml(arena, piece->text, &record.source, &documents))
        note_fault(delivery, piece, &documents);
    bool fits = aliases_fit(delivery, piece, documents.aliased_size);
    for (size_t i = 0; fits && i < documents.roots.count; i++)
        deliver_tree(delivery, record, documents.roots.items[i]);
    arena_reset(arena);
}
