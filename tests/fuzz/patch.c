/* A line of JSON as the base and another as the patch, applied and compared. */
#include "kube/patch.h"
#include "doc/json.h"
#include "fuzz/support/fuzz.h"
#include "kube/template.h"

static void require_sound(struct arena *arena, const struct node *tree)
{
    struct buffer json = {0};
    node_to_json(&json, tree);
    REQUIRE(node_from_json(arena, buffer_span(&json), NULL));
    buffer_free(&json);
}

static void compare_templates(struct arena *arena, const struct node *before,
                              const struct node *after)
{
    if (!node_is(before, NODE_MAP) || !node_is(after, NODE_MAP))
        return;
    bool is_same = text_equal(template_canonical(arena, before), template_canonical(arena, after));
    REQUIRE(!is_same || template_diff(arena, before, after).count == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct span rest = fuzz_span(data, size);
    const struct node *base = node_from_json(&arena, take_line(&rest), NULL);
    const struct node *patch = node_from_json(&arena, rest, NULL);
    const struct node *result = base && patch ? patch_apply(&arena, base, patch) : NULL;
    if (result) {
        require_sound(&arena, result);
        compare_templates(&arena, node_at(base, "spec.template"), node_at(result, "spec.template"));
    }
    arena_free(&arena);
    return 0;
}
