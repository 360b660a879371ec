/* Parses each distinct spec, set of labels and set of annotations once. */
#include "base/hash.h"
#include "doc/sharing.h"
#include "history/replay/replay.h"

struct spec_key {
    symbol text;
    uintptr_t kind;
};

static bool has_template(enum kind kind)
{
    return kind_keeps_pods(kind) || kind == KIND_CONTROLLER_REVISION;
}

/* A ControllerRevision holds it as a patch that replaces. A workload that takes its template from
 * another may store an empty one. */
static const struct node *template_in(struct arena *arena, enum kind kind, const struct node *spec)
{
    if (!has_template(kind) || node_is_set(node_get(spec, "workloadRef")))
        return NULL;
    const struct node *template = node_get(spec, "template");
    return node_get(template, "$patch") ? node_with(arena, template, "$patch", NULL) : template;
}

static struct spec *parse_spec(struct symbols *symbols, struct arena *arena, struct spec_key key)
{
    struct spec *spec = ARENA_NEW(arena, struct spec);
    spec->root = node_shared_from_json(symbols, symbol_span(key.text));
    spec->strategy = strategy_of((enum kind)key.kind, spec->root, NULL);
    spec->template = template_in(arena, (enum kind)key.kind, spec->root);
    if (spec->template) {
        struct arena scratch = {0};
        const char *text = template_canonical(&scratch, spec->template);
        struct long_hash digest = hash_long(text, strlen(text));
        spec->template_id = intern_bytes(symbols, &digest, sizeof digest);
        arena_free(&scratch);
    }
    return spec;
}

static void parse_shared_spec(void *context, size_t index, struct arena *arena)
{
    struct shared_tables *shared = context;
    struct table_entry *entry = &shared->specs.entries.items[index];
    entry->value = parse_spec(shared->run->symbols, arena, *(const struct spec_key *)entry->key);
}

/* Workloads' specs are the costly ones, and namespaces often share them. */
void parse_specs(struct shared_tables *shared, struct arena *arena, struct arena *scratch,
                 const struct evidence *evidence)
{
    for (size_t i = 0; i < evidence->observations.count; i++) {
        const struct observation *observation = observation_in_turn(&evidence->observations, i);
        if (!has_template(observation->kind) || !observation->facts || !observation->facts->spec)
            continue;
        struct spec_key key = {observation->facts->spec, observation->kind};
        table_slot(scratch, &shared->specs, TABLE_KEY(key));
    }
    pool_fill_arena(arena, shared->run->jobs, shared->specs.entries.count, parse_shared_spec,
                    shared);
}

const struct spec *spec_of(struct builder *builder, enum kind kind, symbol text)
{
    if (!text)
        return NULL;
    struct spec_key key = {text, kind};
    const struct spec *common = table_get(&builder->shared->specs, TABLE_KEY(key));
    if (common)
        return common;
    void **slot = table_slot(&builder->scratch, &builder->local_specs, TABLE_KEY(key));
    if (!*slot)
        *slot = parse_spec(builder->shared->run->symbols, builder->arena, key);
    return *slot;
}

const struct node *tree_of(struct builder *builder, symbol text)
{
    if (!text)
        return NULL;
    void **slot = table_slot(&builder->scratch, &builder->trees, TABLE_KEY(text));
    if (!*slot)
        *slot = (void *)node_shared_from_json(builder->shared->run->symbols, symbol_span(text));
    return *slot;
}
