/* Strings and trees as JSON text. */
#include "doc/json.h"

static void add_escape(struct buffer *out, unsigned char byte)
{
    if (byte == '"' || byte == '\\')
        buffer_format(out, "\\%c", byte);
    else if (byte == '\n')
        buffer_add_text(out, "\\n");
    else if (byte == '\t')
        buffer_add_text(out, "\\t");
    else
        buffer_format(out, "\\u%04x", byte);
}

void json_text_quote(struct buffer *out, struct span text)
{
    buffer_add_char(out, '"');
    size_t copied = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < 0x20 || byte == '"' || byte == '\\') {
            buffer_add(out, text.data + copied, i - copied);
            add_escape(out, byte);
            copied = i + 1;
        }
    }
    if (copied < text.length)
        buffer_add(out, text.data + copied, text.length - copied);
    buffer_add_char(out, '"');
}

void node_to_json(struct buffer *out, const struct node *node)
{
    if (!node_is_set(node)) {
        buffer_add_text(out, "null");
    } else if (node->type == NODE_STRING) {
        json_text_quote(out, (struct span){node->text, node->length});
    } else if (node->type < NODE_LIST) {
        buffer_add(out, node->text, node->length);
    } else {
        bool is_map = node->type == NODE_MAP;
        buffer_add_char(out, is_map ? '{' : '[');
        NODE_EACH (child, node) {
            if (child != node->children)
                buffer_add_char(out, ',');
            if (is_map) {
                json_text_quote(out, span_of(child->key));
                buffer_add_char(out, ':');
            }
            node_to_json(out, child);
        }
        buffer_add_char(out, is_map ? '}' : ']');
    }
}
