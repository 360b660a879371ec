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

static const struct node *rebuild(struct arena *arena, const struct life *life,
                                  const struct state *state)
{
    const struct node *metadata = with_text(arena, NULL, "name", NODE_STRING, life->name);
    metadata = node_with(arena, metadata, "labels", state->labels);
    metadata = node_with(arena, metadata, "annotations", state->annotations);

    const struct node *spec = state->spec ? state->spec->root : NULL;
    if (amount_known(state->replicas) && replicas_read(spec) != state->replicas)
        spec = with_text(arena, spec, "replicas", NODE_NUMBER,
                         arena_format(arena, "%d", state->replicas));

    const struct node *root = node_with(arena, NULL, "metadata", metadata);
    root = node_with(arena, root, "spec", spec);
    return node_with(arena, root, "status", status_tree(arena, life, state));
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
                               const struct state *state, bool is_newest)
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
        .root = dumped && details->tree ? details->tree : rebuild(arena, life, state),
        .source = proof->source,
    };
}

struct object life_object(struct run *run, struct arena *arena, const struct life *life,
                          const struct state *state)
{
    return object_of(run, arena, life, state, state == life_last_state(life));
}

void history_objects(struct run *run, struct arena *arena, const struct history *history, moment at,
                     object_list *objects)
{
    if (at < history->epoch.from || at > history->epoch.until)
        return;
    for (size_t i = 0; i < history->lives.count; i++) {
        const struct life *life = history->lives.items[i];
        const struct state *state = describing_state(life, at);
        if (state)
            LIST_PUSH(arena, *objects,
                      object_of(run, arena, life, state, at >= life_last_state(life)->at));
    }
}
