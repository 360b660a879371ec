#include "kube/transition.h"

#include "base/table.h"
#include "counterpart.h"
#include "label_index.h"

#define NEEDS_NAMESPACE "the namespace that it is applied to (--default-namespace), since "

/* A namespace of what runs. Its indexes are built when they are first asked for. */
struct neighbours {
    struct arena *arena;
    const struct space *space;
    struct label_index *pods, *orphans;

    /* The names of the Secrets that the custom resources of one proposed namespace may make. */
    const struct space *proposed;
    struct table secrets;
};

/* What runs in one cluster and scope. */
struct world {
    symbol cluster;
    bool has_namespaces; /* it is a dump, which may be of other namespaces than the one meant */
};

typedef LIST(struct world) world_list;

struct pairing {
    struct arena arena, scratch;
    struct object_set running;
    struct table worlds;     /* lists, by scope */
    struct table namesakes;  /* running objects, by cluster, scope, kind and name */
    struct table neighbours; /* by space */
    struct counterparts counterparts;
    void (*visit)(void *context, const struct transition *transition);
    void *context;
};

static bool is_being_deleted(const struct object *object)
{
    return node_is_set(node_at(object->root, "metadata.deletionTimestamp"));
}

static bool runs_now(const struct member *member)
{
    const struct object *object = member->object;
    if (!member->maker || is_being_deleted(object))
        return false;
    if (object->kind != KIND_POD) {
        bool has_pods =
            object->origin != ORIGIN_MANIFEST && member->space->kinds & KIND_BIT(KIND_POD);
        return !has_pods && member->maker->most != 0;
    }
    const char *phase = node_string(node_at(object->root, "status.phase"));
    return !text_equal(phase, "Succeeded") && !text_equal(phase, "Failed");
}

static struct label_index *index_pods(struct arena *arena, const struct space *space)
{
    LIST(struct member) chosen = {0};
    for (size_t i = 0; i < space->members.count; i++)
        if (runs_now(&space->members.items[i]))
            LIST_PUSH(arena, chosen, space->members.items[i]);
    return label_index_build(arena, (struct member_range){chosen.items, chosen.count});
}

/* A Deployment claims a ReplicaSet by that object's labels, so these stand in for its pods'. */
static struct label_index *index_orphans(struct arena *arena, const struct space *space)
{
    struct member_range sets = space_of_kind(space, KIND_REPLICA_SET);
    LIST(struct member) chosen = {0};
    for (size_t i = 0; i < sets.count; i++) {
        struct member set = sets.items[i];
        if (set.object->owner || !set.maker || set.maker->most == 0 || is_being_deleted(set.object))
            continue;
        set.maker = arena_copy(arena, set.maker, sizeof *set.maker);
        set.maker->pod.labels = node_at(set.object->root, "metadata.labels");
        LIST_PUSH(arena, chosen, set);
    }
    return label_index_build(arena, (struct member_range){chosen.items, chosen.count});
}

struct selection transition_select_pods(const struct transition *transition,
                                        const struct selector *selector)
{
    struct neighbours *around = transition->around;
    if (!around)
        return (struct selection){0};
    if (!around->pods)
        around->pods = index_pods(around->arena, around->space);
    return label_index_select(transition->scratch, around->pods, selector, SIZE_MAX);
}

struct selection transition_select_orphans(const struct transition *transition,
                                           const struct selector *selector)
{
    struct neighbours *around = transition->around;
    if (!around)
        return (struct selection){0};
    if (!around->orphans)
        around->orphans = index_orphans(around->arena, around->space);
    return label_index_select(transition->scratch, around->orphans, selector,
                              SELECTION_WORKLOAD_LIMIT);
}

static struct table index_secrets(struct arena *arena, const struct space *space)
{
    static const char *const paths[] = {"metadata.name", "spec.secretName", "spec.target.name",
                                        "spec.destination.name", "spec.template.metadata.name"};
    struct table names = {0};
    struct member_range resources = space_of_kind(space, KIND_CUSTOM);
    for (size_t i = 0; i < resources.count; i++) {
        for (size_t p = 0; p < COUNT_OF(paths); p++) {
            const char *name = node_string(node_at(resources.items[i].object->root, paths[p]));
            if (name)
                *table_slot(arena, &names, name, strlen(name)) = (void *)name;
        }
    }
    return names;
}

bool transition_may_make_secret(const struct transition *transition, const char *name)
{
    struct neighbours *around = transition->around;
    if (!around)
        return false;
    if (around->proposed != transition->proposed->space) {
        around->proposed = transition->proposed->space;
        around->secrets = index_secrets(around->arena, around->proposed);
    }
    return table_get(&around->secrets, name, strlen(name)) != NULL;
}

static struct neighbours *neighbours_of(struct pairing *pairing, const struct space *space)
{
    void **slot = table_slot(&pairing->arena, &pairing->neighbours, TABLE_KEY(space));
    if (!*slot)
        *slot = arena_copy(&pairing->arena, &(struct neighbours){&pairing->arena, .space = space},
                           sizeof(struct neighbours));
    return *slot;
}

/* Of a manifest that has no counterpart in its namespace. */
static const char *find_needs(struct pairing *pairing, const struct object *placed,
                              const struct world *world, const struct space *space)
{
    if (placed->lacks_other_side)
        return "an old version that can be read and rendered whole";
    const symbol key[] = {placed->cluster, placed->scope, placed->kind_name, placed->name};
    const struct object *namesake =
        !placed->name ? NULL : table_get(&pairing->namesakes, TABLE_KEY(key));
    bool is_placed = object_names_namespace(placed);
    if (namesake && !is_placed)
        return arena_format(&pairing->scratch, NEEDS_NAMESPACE "a %s of that name runs in %s",
                            placed->kind_name, namesake->namespace);
    if (namesake && !object_names_namespace(namesake))
        return "the namespace that the old version was applied to (--default-namespace)";
    bool is_astray = !is_placed && !space && world->has_namespaces;
    return is_astray ? NEEDS_NAMESPACE "--against has nothing in this one" : NULL;
}

static void visit_in(struct pairing *pairing, const struct member *proposed,
                     const struct world *world)
{
    struct object placed = *proposed->object;
    placed.cluster = world->cluster;
    const struct space *space = object_set_space(&pairing->running, &placed);
    const struct member *running = counterpart_find(&pairing->counterparts, space, &placed);
    struct transition transition = {
        .scratch = &pairing->scratch,
        .proposed = proposed,
        .running = running,
        .applied =
            apply_manifest(&pairing->scratch, running ? running->object : NULL, proposed->object),
        .cluster = world->cluster,
        .needs = running ? NULL : find_needs(pairing, &placed, world, space),
        .space = space,
        .around = space ? neighbours_of(pairing, space) : NULL,
    };
    pairing->visit(pairing->context, &transition);
    arena_reset(&pairing->scratch);
}

static void visit_member(struct pairing *pairing, const struct member *proposed)
{
    const struct object *object = proposed->object;
    const world_list *worlds = table_get(&pairing->worlds, TABLE_KEY(object->scope));
    bool is_visited = false;
    for (size_t i = 0; worlds && i < worlds->count; i++) {
        const struct world *world = &worlds->items[i];
        if (!world->cluster || !object->cluster || world->cluster == object->cluster) {
            visit_in(pairing, proposed, world);
            is_visited = true;
        }
    }
    if (!is_visited)
        visit_in(pairing, proposed, &(struct world){.cluster = object->cluster});
}

/* The members of one cluster and scope are adjacent. */
static void index_running(struct pairing *pairing, const struct object *object)
{
    void **slot = table_slot(&pairing->arena, &pairing->worlds, TABLE_KEY(object->scope));
    if (!*slot)
        *slot = ARENA_NEW(&pairing->arena, world_list);
    world_list *worlds = *slot;
    if (!worlds->count || LIST_LAST(*worlds).cluster != object->cluster)
        LIST_PUSH(&pairing->arena, *worlds, (struct world){.cluster = object->cluster});
    if (text_is_empty(object->namespace) || object_is_copy(object) || object->is_context)
        return;
    LIST_LAST(*worlds).has_namespaces |= object->origin != ORIGIN_MANIFEST;
    const symbol key[] = {object->cluster, object->scope, object->kind_name, object->name};
    slot = table_slot(&pairing->arena, &pairing->namesakes, TABLE_KEY(key));
    if (!*slot)
        *slot = (void *)object;
}

static bool is_applied(const struct member *member)
{
    const kind_set with_data = KIND_BIT(KIND_CONFIG_MAP) | KIND_BIT(KIND_SECRET);
    const kind_set with_spec = KIND_BIT(KIND_JOB) | KIND_BIT(KIND_CRON_JOB) |
                               KIND_BIT(KIND_SERVICE) | KIND_BIT(KIND_BUDGET) |
                               KIND_BIT(KIND_AUTOSCALER) | KIND_BIT(KIND_CLAIM);
    kind_set kind = KIND_BIT(member->object->kind);
    return !member->object->is_context &&
           ((kind & with_data) || (member->spec && (member->is_workload || (kind & with_spec))));
}

void transitions_visit(const object_list *running, const object_list *proposed,
                       void (*visit)(void *context, const struct transition *transition),
                       void *context)
{
    struct pairing pairing = {.visit = visit, .context = context};
    pairing.running = object_set_build(&pairing.arena, running);
    struct member_range members = pairing.running.members;
    for (size_t i = 0; i < members.count; i++)
        index_running(&pairing, members.items[i].object);

    struct object_set next = object_set_build(&pairing.arena, proposed);
    for (size_t i = 0; i < next.members.count; i++) {
        const struct member *member = &next.members.items[i];
        if (is_applied(member))
            visit_member(&pairing, member);
    }
    arena_free(&pairing.counterparts.arena);
    arena_free(&pairing.scratch);
    arena_free(&pairing.arena);
}
