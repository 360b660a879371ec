/* Applies a logged patch to the last known state, where the log has no answer to it. */
#include "doc/json.h"
#include "history/order/order.h"
#include "history/replay/replay.h"
#include "kube/patch.h"

static const struct node *document_of(struct arena *arena, const struct state *state)
{
    const struct node *metadata = node_with(arena, NULL, "labels", state->labels);
    metadata = node_with(arena, metadata, "annotations", state->annotations);
    const struct node *spec = state->spec ? state->spec->root : NULL;
    if (amount_known(state->replicas)) {
        struct node replicas = node_make(NODE_NUMBER, arena_format(arena, "%d", state->replicas));
        spec = spec ? node_with(arena, spec, "replicas", &replicas) : NULL;
    }
    return node_with(arena, node_with(arena, NULL, "metadata", metadata), "spec", spec);
}

static symbol text_of(struct builder *builder, const struct node *node)
{
    if (!node_count(node))
        return NULL;
    struct buffer json = {0};
    node_to_json(&json, node);
    symbol text = intern_bytes(builder->shared->run->symbols, json.data, json.length);
    buffer_free(&json);
    return text;
}

/* The controllers' patches either add one controlling reference or take one away. */
static void patch_owner(struct builder *builder, struct facts *facts, const struct node *references)
{
    struct symbols *symbols = builder->shared->run->symbols;
    if (!node_count(references)) {
        facts->owner = NULL;
        facts->known |= FACT_OWNER;
    }
    NODE_EACH (reference, references) {
        symbol uid = intern(symbols, node_string(node_get(reference, "uid")));
        if (node_is_true(node_get(reference, "controller"))) {
            struct owner owner = {intern(symbols, node_string(node_get(reference, "kind"))),
                                  intern(symbols, node_string(node_get(reference, "name"))), uid};
            facts->owner = (const void *)intern_bytes(symbols, &owner, sizeof owner);
            facts->known |= FACT_OWNER;
        } else if (node_get(reference, "$patch") && (!facts->owner || facts->owner->uid == uid)) {
            facts->owner = NULL;
            facts->known |= FACT_OWNER;
        }
    }
}

static void take_changes(struct builder *builder, const struct life *life, struct facts *facts,
                         const struct node *before, const struct node *after)
{
    const struct node *labels = node_at(after, "metadata.labels");
    const struct node *annotations = node_at(after, "metadata.annotations");
    const struct node *spec = node_get(after, "spec");
    bool is_annotated = !node_equal(annotations, node_at(before, "metadata.annotations"));
    bool is_respecified = !node_equal(spec, node_get(before, "spec"));
    if ((facts->known & FACT_LABELS) && !node_equal(labels, node_at(before, "metadata.labels")))
        facts->labels = text_of(builder, labels);
    if ((facts->known & FACT_ANNOTATIONS) && is_annotated)
        facts->annotations = text_of(builder, annotations);
    if ((facts->known & FACT_SPEC) && is_respecified)
        facts->spec = text_of(builder, spec);
    if (!(facts->known & FACT_SPEC))
        facts->known &= ~(unsigned)FACT_GENERATION;
    else if (is_respecified || (is_annotated && life->kind == KIND_DEPLOYMENT))
        facts->generation += facts->generation < INT64_MAX;
}

static void take_replicas(struct facts *facts, const struct node *spec)
{
    amount replicas = replicas_read(spec);
    facts->known &= ~(unsigned)FACT_REPLICAS;
    if (amount_known(replicas)) {
        facts->replicas = (int32_t)replicas;
        facts->known |= FACT_REPLICAS;
    }
}

/* The one form of JSON patch that is sent to /scale. */
static const struct facts *after_scale_operations(struct builder *builder, const struct node *patch)
{
    struct facts *facts = ARENA_NEW(builder->arena, struct facts);
    const struct node *value = node_get(node_find(patch, "path", "/spec/replicas"), "value");
    if (node_count(patch) == 1 && value)
        take_replicas(facts, node_with(&builder->scratch, NULL, "replicas", value));
    return facts->known ? facts : NULL;
}

const struct facts *facts_after_patch(struct builder *builder, const struct life *life,
                                      const struct state *state, const struct observation *write)
{
    const struct node *patch = tree_of(builder, write->details->patch);
    if (patch && write->subresource == SUBRESOURCE_SCALE)
        return after_scale_operations(builder, patch);
    if (!patch || write->subresource != SUBRESOURCE_NONE)
        return NULL;

    struct arena scratch = {0};
    const struct node *before = document_of(&scratch, state);
    const struct node *after = patch_apply(&scratch, before, patch);
    struct facts *facts = after ? arena_copy(builder->arena, state->facts, sizeof *facts) : NULL;
    if (facts) {
        if (is_creation(write))
            facts->known |= FACT_LABELS | FACT_ANNOTATIONS | FACT_OWNER | FACT_SPEC;
        take_changes(builder, life, facts, before, after);
        bool sets_replicas =
            node_at(patch, "spec.replicas") || is_creation(write) ||
            (node_is(patch, NODE_LIST) && amount_known(state->replicas) && state->spec);
        if (sets_replicas && life->kind != KIND_POD)
            take_replicas(facts, node_get(after, "spec"));
        if (node_at(patch, "metadata.ownerReferences"))
            patch_owner(builder, facts, node_at(patch, "metadata.ownerReferences"));
    }
    arena_free(&scratch);
    return facts;
}
