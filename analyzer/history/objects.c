/* The timeline at a moment, as objects that manifest rules can judge. */
#include "doc/json.h"
#include "history/builder.h"

static const struct node *with_text(struct arena *arena, const struct node *map, const char *key,
                                    enum node_type type, const char *text)
{
    struct node value = node_make(type, text);
    return text ? node_with(arena, map, key, &value) : map;
}

static const struct node *status_tree(struct arena *arena, const struct life *life,
                                      const struct state *state)
{
    const struct pod_status *pod = state_pod_status(life, state);
    if (pod)
        return with_text(arena, NULL, "phase", NODE_STRING, phase_name(pod->phase));
    bool is_text =
        life->kind == KIND_QUOTA || life->kind == KIND_BUDGET || life->kind == KIND_AUTOSCALER;
    if (!is_text || !state->facts->status)
        return NULL;
    return node_from_json(arena, symbol_span(state->facts->status), NULL);
}

static const struct node *map_of(struct arena *arena, const char *const *keys,
                                 const struct node *const *values, size_t count)
{
    struct node *map = ARENA_ARRAY(arena, struct node, 1 + count), *members = map + 1;
    *map = (struct node){.type = NODE_MAP, .children = members};
    for (size_t i = 0; i < count; i++) {
        if (values[i]) {
            members[map->length] = *values[i];
            members[map->length++].key = keys[i];
        }
    }
    return map;
}

/* A pod that has a controller has no name in its tree, so that its siblings can share that. */
static bool is_sibling_pod(const struct life *life, const struct state *state)
{
    return life->kind == KIND_POD && state->facts->owner;
}

static const struct node *rebuild(struct arena *arena, const struct life *life,
                                  const struct state *state)
{
    const struct node name = node_make(NODE_STRING, life->name);
    const struct node *metadata =
        map_of(arena, (const char *[]){"name", "labels", "annotations"},
               (const struct node *[]){life->name && !is_sibling_pod(life, state) ? &name : NULL,
                                       state->labels, state->annotations},
               3);

    const struct node *spec = state->spec ? state->spec->root : NULL;
    if (amount_known(state->replicas) && replicas_read(spec) != state->replicas)
        spec = with_text(arena, spec, "replicas", NODE_NUMBER,
                         arena_format(arena, "%d", state->replicas));
    return map_of(arena, (const char *[]){"metadata", "spec", "status"},
                  (const struct node *[]){metadata, spec, status_tree(arena, life, state)}, 3);
}

/* The tree that was last built for such a pod. */
struct sibling {
    const struct state *state;
    const struct node *root;
};

static const struct node *rebuild_or_share(struct arena *arena, const struct life *life,
                                           const struct state *state, struct sibling *last)
{
    if (!is_sibling_pod(life, state))
        return rebuild(arena, life, state);
    const struct state *other = last->state;
    const struct pod_status *own = state_pod_status(life, state);
    const struct pod_status *others = other ? state_pod_status(life, other) : NULL;
    if (!own || !others || own->phase != others->phase || other->spec != state->spec ||
        other->labels != state->labels || other->annotations != state->annotations)
        *last = (struct sibling){state, rebuild(arena, life, state)};
    return last->root;
}

/* The last write to the spec is a better place to look than the status updates after it. */
static const struct observation *spec_source(const struct state *state)
{
    return (state - state->spec_age)->proof;
}

static bool describes(const struct life *life, const struct state *state)
{
    return (state->spec && state->spec->root) || state_knows(state, FACT_SPEC) ||
           life->kind <= KIND_CUSTOM;
}

/* Asked for the newest state, the last that is known will do. */
static const struct state *describing_state(const struct life *life, moment at)
{
    const struct state *state = life_state_at(life, at);
    if (!state || state->is_gone)
        return NULL;
    while (at == MOMENT_NEVER && state && !describes(life, state))
        state = life_state_before(life, state);
    return state && describes(life, state) ? state : NULL;
}

static struct object object_of(struct run *run, struct arena *arena, const struct life *life,
                               const struct state *state, bool is_newest, struct sibling *last)
{
    static const struct details none;
    const struct observation *dumped = tracked_of(life)->last_dumped;
    if (!dumped || !is_newest)
        dumped = state->proof->facts == state->facts && !state->write ? state->proof : NULL;
    const struct observation *proof = dumped ? dumped : spec_source(state);
    const struct details *details = proof->kind == life->kind ? proof->details : &none;
    return (struct object){
        .kind = life->kind,
        .origin = observation_is_logged(proof) ? ORIGIN_LOG : ORIGIN_DUMP,
        .kind_name =
            details->kind_name ? details->kind_name : intern(run->symbols, kind_name(life->kind)),
        .api_version = details->api_version ? details->api_version
                                            : intern(run->symbols, kind_api_version(life->kind)),
        .cluster = life->history->cluster,
        .namespace = life->history->namespace,
        .name = life->name,
        .uid = life->uid,
        .owner = state->facts->owner,
        .root =
            dumped && details->tree ? details->tree : rebuild_or_share(arena, life, state, last),
        .source = proof->source,
    };
}

struct object life_object(struct run *run, struct arena *arena, const struct life *life,
                          const struct state *state)
{
    return object_of(run, arena, life, state, state == life_last_state(life), &(struct sibling){0});
}

void history_objects(struct run *run, struct arena *arena, const struct history *history, moment at,
                     object_list *objects)
{
    if (at < history->epoch.from || at > history->epoch.until)
        return;
    struct sibling last = {0};
    for (size_t i = 0; i < history->lives.count; i++) {
        const struct life *life = history->lives.items[i];
        const struct state *state = describing_state(life, at);
        if (state)
            LIST_PUSH(arena, *objects,
                      object_of(run, arena, life, state, at >= life_last_state(life)->at, &last));
    }
}
