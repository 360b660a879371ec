#include "kube/data_digest.h"

#include "base/buffer.h"
#include "base/hash.h"

#include <inttypes.h>

/* A sum, so that the order of the entries does not count. */
static uint64_t digest_entries(const struct node *map, bool is_encoded,
                               const struct node_index *overriding)
{
    uint64_t sum = 0;
    struct buffer decoded = {0};
    for (size_t i = 0; node_is(map, NODE_MAP) && i < map->length; i++) {
        const struct node *entry = &map->children[i];
        struct span value = span_of(text_or(node_scalar(entry), ""));
        if (overriding && node_index_get(overriding, entry->key))
            continue;
        if (is_encoded) {
            buffer_truncate(&decoded, 0);
            buffer_add_from_base64(&decoded, value);
            value = buffer_span(&decoded);
        }
        uint64_t pair[] = {hash_bytes(entry->key, strlen(entry->key)),
                           hash_bytes(value.data, value.length)};
        sum += hash_bytes(pair, sizeof pair);
    }
    buffer_free(&decoded);
    return sum;
}

const struct node *data_replace_by_digest(struct arena *arena, const struct node *root,
                                          enum kind kind)
{
    static const char *const keys[] = {"data", "stringData", "binaryData"};
    struct node_index plain = node_index_of(arena, node_get(root, "stringData"));
    uint64_t digest = digest_entries(node_get(root, "data"), kind == KIND_SECRET, &plain) +
                      digest_entries(plain.map, false, NULL) +
                      digest_entries(node_get(root, "binaryData"), true, NULL);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        root = node_with(arena, root, keys[i], NULL);
    struct node text = node_make(NODE_STRING, arena_format(arena, "%" PRIx64, digest));
    return node_get(root, "sops") ? root : node_with(arena, root, DATA_DIGEST_KEY, &text);
}

enum truth data_differs(const struct object *a, const struct object *b)
{
    const char *left = node_string(node_get(a->root, DATA_DIGEST_KEY));
    const char *right = node_string(node_get(b->root, DATA_DIGEST_KEY));
    return left && right ? truth_of(!text_equal(left, right)) : TRUTH_UNKNOWN;
}
