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

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* Whether any of the word's bytes is under `limit`, which is at most 0x80. */
static bool has_byte_under(uint64_t word, unsigned limit)
{
    return ((word - EACH_BYTE(limit)) & ~word & EACH_BYTE(0x80)) != 0;
}

/* How many bytes at the start of `text` need no escape. */
static size_t plain_length(struct span text)
{
    size_t length = 0;
    for (uint64_t word; length + sizeof word <= text.length; length += sizeof word) {
        memcpy(&word, text.data + length, sizeof word);
        if (has_byte_under(word, 0x20) || has_byte_under(word ^ EACH_BYTE('"'), 1) ||
            has_byte_under(word ^ EACH_BYTE('\\'), 1))
            break;
    }
    for (; length < text.length; length++) {
        unsigned char byte = (unsigned char)text.data[length];
        if (byte < 0x20 || byte == '"' || byte == '\\')
            break;
    }
    return length;
}

void json_text_quote(struct buffer *out, struct span text)
{
    buffer_add_char(out, '"');
    for (;;) {
        size_t plain = plain_length(text);
        buffer_add(out, text.data, plain);
        if (plain == text.length)
            break;
        add_escape(out, (unsigned char)text.data[plain]);
        text = (struct span){text.data + plain + 1, text.length - plain - 1};
    }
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
