#include "doc/sharing.h"

#include "base/hash.h"
#include "doc/json.h"

static void share_texts(struct symbols *symbols, struct node *node)
{
    node->key = intern(symbols, node->key);
    if (node->type < NODE_LIST && node->text)
        node->text = intern_bytes(symbols, node->text, node->length);
}

/* The children are interned with a digest of their path after them. */
static void share(struct symbols *symbols, struct arena *scratch, struct node *node, uint64_t path)
{
    if (!node_count(node))
        return;
    size_t size = node->length * sizeof *node;
    struct node *children = arena_alloc(scratch, 1, size + sizeof path);
    memcpy(children, node->children, size);
    memcpy((char *)children + size, &path, sizeof path);
    for (size_t i = 0; i < node->length; i++) {
        share_texts(symbols, &children[i]);
        const uint64_t step[] = {path, children[i].key ? (uintptr_t)children[i].key : i};
        share(symbols, scratch, &children[i], hash_bytes(step, sizeof step));
    }
    node->children = (const void *)intern_bytes(symbols, children, size + sizeof path);
}

const struct node *node_shared_from_json(struct symbols *symbols, struct span text)
{
    struct arena scratch = {0};
    const struct node *parsed = node_from_json(&scratch, text, NULL), *shared = NULL;
    if (parsed) {
        struct node root = *parsed;
        share_texts(symbols, &root);
        share(symbols, &scratch, &root, 0);
        shared = (const void *)intern_bytes(symbols, &root, sizeof root);
    }
    arena_free(&scratch);
    return shared;
}

static void detach(struct arena *arena, struct symbols *symbols, struct node *node)
{
    share_texts(symbols, node);
    if (node->type < NODE_LIST)
        return;
    struct node *children = arena_copy(arena, node->children, node->length * sizeof *children);
    for (size_t i = 0; i < node->length; i++)
        detach(arena, symbols, &children[i]);
    node->children = children;
}

const struct node *node_clone_sharing_texts(struct arena *arena, struct symbols *symbols,
                                            const struct node *node)
{
    if (!node)
        return NULL;
    struct node *copy = arena_copy(arena, node, sizeof *node);
    detach(arena, symbols, copy);
    return copy;
}
