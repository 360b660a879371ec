#include "explain/surroundings.h"

#include "explain/time_index.h"
#include "kube/object_set.h"
#include "kube/selector.h"

/* The key of what bears on every workload. The others have a prefix. */
#define KEY_OF_ALL "*"

static const char *label_key(struct arena *arena, const struct node *label)
{
    return arena_format(arena, "label %s=%s", label->key, text_or(node_scalar(label), ""));
}

static const char *target_key(struct arena *arena, const char *name)
{
    return arena_format(arena, "target %s", text_or(name, ""));
}

struct bucket {
    struct time_index time_index;
    const struct life *last_added;
};

static struct bucket *bucket_at(struct surroundings *index, const char *key)
{
    void **slot = table_slot(index->arena, &index->by_key, key, strlen(key));
    if (!*slot)
        *slot = arena_copy(index->arena, &(struct bucket){.time_index.arena = index->arena},
                           sizeof(struct bucket));
    return *slot;
}

/* A selector matches only pods that have all its labels, so any one of them finds it. Taking the
 * one with the emptiest bucket keeps a label that all share from gathering them all. */
static struct bucket *emptiest_bucket(struct surroundings *index, const struct node *labels)
{
    struct bucket *emptiest = NULL;
    NODE_EACH (label, node_is(labels, NODE_MAP) ? labels : NULL) {
        struct bucket *bucket = bucket_at(index, label_key(index->arena, label));
        if (!emptiest || bucket->time_index.spells.count < emptiest->time_index.spells.count)
            emptiest = bucket;
    }
    return emptiest;
}

/* NULL for a Service that selects nothing. */
static struct bucket *bucket_for(struct surroundings *index, enum kind kind,
                                 const struct node *spec)
{
    if (kind == KIND_SERVICE)
        return emptiest_bucket(index, node_get(spec, "selector"));
    if (KIND_BIT(kind) & AUTOSCALER_KINDS)
        return bucket_at(
            index, target_key(index->arena, node_string(node_at(spec, "scaleTargetRef.name"))));
    struct bucket *bucket =
        kind == KIND_BUDGET ? emptiest_bucket(index, node_at(spec, "selector.matchLabels")) : NULL;
    return bucket ? bucket : bucket_at(index, KEY_OF_ALL);
}

static void shelve(struct bucket *bucket, struct life *life)
{
    if (!bucket || bucket->last_added == life)
        return;
    moment born = LESSER(life->created, life->states.items[0].at);
    time_index_add(&bucket->time_index, life, (struct interval){born, life_gone_at(life)});
    bucket->last_added = life;
}

static void build(struct surroundings *index)
{
    const struct history *history = index->history;
    const kind_set kinds = KIND_BIT(KIND_SERVICE) | KIND_BIT(KIND_BUDGET) | AUTOSCALER_KINDS |
                           KIND_BIT(KIND_QUOTA) | KIND_BIT(KIND_LIMIT_RANGE);
    for (size_t i = 0; i < history->lives.count; i++) {
        struct life *life = history->lives.items[i];
        for (size_t s = 0; (kinds & KIND_BIT(life->kind)) && s < life->states.count; s++) {
            const struct state *state = &life->states.items[s];
            if (state->spec && (s == 0 || state[-1].spec != state->spec))
                shelve(bucket_for(index, life->kind, state->spec->root), life);
        }
    }
    index->is_built = true;
}

struct gathering {
    struct arena *arena;
    moment at;
    struct table seen;
    life_list lives;
};

static void gather(struct gathering *gathering, const struct life *life)
{
    void **slot = life ? table_slot(gathering->arena, &gathering->seen, TABLE_KEY(life)) : NULL;
    if (slot && !*slot) {
        *slot = (void *)life;
        LIST_PUSH(gathering->arena, gathering->lives, *slot);
    }
}

static void gather_key(struct gathering *gathering, struct surroundings *index, const char *key)
{
    struct bucket *bucket = table_get(&index->by_key, key, strlen(key));
    life_list lives = bucket ? time_index_at(&bucket->time_index, gathering->at) : (life_list){0};
    for (size_t i = 0; i < lives.count; i++)
        gather(gathering, lives.items[i]);
}

life_list surroundings_of(struct surroundings *index, struct arena *arena, symbol name,
                          const struct node *template, moment at)
{
    struct gathering gathering = {.arena = arena, .at = at};
    if (!index->is_built)
        build(index);
    gather_key(&gathering, index, KEY_OF_ALL);
    gather_key(&gathering, index, target_key(arena, name));
    const struct node *labels = node_at(template, "metadata.labels");
    NODE_EACH (label, node_is(labels, NODE_MAP) ? labels : NULL)
        gather_key(&gathering, index, label_key(arena, label));
    const struct node *volumes = node_at(template, "spec.volumes");
    NODE_EACH (volume, volumes) {
        const char *claim = node_string(node_at(volume, "persistentVolumeClaim.claimName"));
        gather(&gathering, claim ? history_find(index->history, KIND_CLAIM, claim) : NULL);
    }
    return gathering.lives;
}

/* Where the evidence lacks the spec of that time, the last that it has stands in. */
static const struct spec *spec_at(const struct life *life, moment at)
{
    const struct state *state = life_state_at(life, at);
    if (!state || !state->spec || !state->spec->root)
        state = life_last_with_spec(life);
    return state ? state->spec : NULL;
}

const struct life *surroundings_budget(struct surroundings *index, const struct workload *workload,
                                       moment at)
{
    const struct spec *own = spec_at(workload->life, at);
    const struct life *budget = NULL;
    struct arena scratch = {0};
    life_list near =
        own ? surroundings_of(index, &scratch, NULL, own->template, at) : (life_list){0};
    for (size_t i = 0; !budget && i < near.count; i++) {
        const struct spec *spec =
            near.items[i]->kind == KIND_BUDGET ? spec_at(near.items[i], at) : NULL;
        struct selector selector;
        if (spec && selector_read(&scratch, node_get(spec->root, "selector"), &selector) &&
            selector_matches(&selector, node_at(own->template, "metadata.labels")))
            budget = near.items[i];
    }
    arena_free(&scratch);
    return budget;
}
