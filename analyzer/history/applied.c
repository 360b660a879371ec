#include "history/applied.h"

#include "doc/json.h"
#include "kube/patch.h"

static const struct node *parse(struct arena *arena, const char *text)
{
    return text ? node_from_json(arena, span_of(text), NULL) : NULL;
}

static const struct node *patch_of(struct arena *arena, const struct observation *write)
{
    return write && write->subresource == SUBRESOURCE_NONE ? parse(arena, write->details->patch)
                                                           : NULL;
}

const struct node *applied_manifest(struct arena *arena, const struct observation *write,
                                    const struct state *before, const struct state *state)
{
    const struct node *patch = patch_of(arena, write);
    if (patch_is_apply(patch))
        return patch;
    const char *applied = state_annotation(state, LAST_APPLIED_ANNOTATION);
    bool is_new =
        !before || !text_equal(applied, state_annotation(before, LAST_APPLIED_ANNOTATION));
    return write && is_new ? parse(arena, applied) : NULL;
}

static bool patch_removes_replicas(const struct node *patch)
{
    if (!node_is(patch, NODE_LIST))
        return node_is(node_at(patch, "spec.replicas"), NODE_NULL);
    const struct node *operation = node_find(patch, "path", "/spec/replicas");
    return text_equal(node_string(node_get(operation, "op")), "remove");
}

bool write_drops_replicas(const struct observation *write, const struct state *before,
                          const struct state *state)
{
    struct arena arena = {0};
    const struct node *patch = patch_of(&arena, write);
    const struct node *manifest = applied_manifest(&arena, write, before, state);
    bool is_set = node_is_set(node_at(patch, "spec.replicas")) ||
                  node_is_set(node_at(manifest, "spec.replicas"));
    bool drops = patch_removes_replicas(patch) || (manifest && !is_set && !before->is_inferred);
    arena_free(&arena);
    return drops;
}
