#include "kube/transition.h"

#include "base/table.h"
#include "counterpart.h"
#include "label_index.h"

/* A namespace of what runs. Its indexes are built when they are first asked for. */
struct neighbours {
    struct arena *arena;
    const struct space *space;
    struct label_index *pods, *orphans;

    /* The names of the Secrets that the custom resources of one proposed namespace may make. */
    const struct space *proposed;
    struct table secrets;
};

struct pairing {
    struct arena arena, scratch;
    struct object_set running;
    LIST(const struct object *) worlds; /* one running object of each cluster and scope */
    struct table neighbours;            /* by space */
    struct counterparts counterparts;
    bool has_namespaces; /* something in `running` lives in one */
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

/* `world` names the cluster and the scope to look in. */
static void visit_in(struct pairing *pairing, const struct member *proposed,
                     const struct object *world)
{
    struct object placed = *proposed->object;
    placed.cluster = world->cluster;
    placed.scope = world->scope;
    const struct space *space = object_set_space(&pairing->running, &placed);
    const struct member *running = counterpart_find(&pairing->counterparts, space, &placed);
    struct transition transition = {
        .scratch = &pairing->scratch,
        .proposed = proposed,
        .running = running,
        .applied =
            apply_manifest(&pairing->scratch, running ? running->object : NULL, proposed->object),
        .cluster = world->cluster,
        .is_unplaced = !space && pairing->has_namespaces &&
                       !node_is_set(node_at(placed.root, "metadata.namespace")),
        .space = space,
        .around = space ? neighbours_of(pairing, space) : NULL,
    };
    pairing->visit(pairing->context, &transition);
    arena_reset(&pairing->scratch);
}

static bool may_be_same(symbol a, symbol b)
{
    return !a || !b || a == b;
}

static void visit_member(struct pairing *pairing, const struct member *proposed)
{
    const struct object *object = proposed->object;
    bool is_visited = false;
    for (size_t i = 0; i < pairing->worlds.count; i++) {
        const struct object *world = pairing->worlds.items[i];
        if (may_be_same(world->cluster, object->cluster) &&
            may_be_same(world->scope, object->scope)) {
            visit_in(pairing, proposed, world);
            is_visited = true;
        }
    }
    if (!is_visited)
        visit_in(pairing, proposed, object);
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
    pairing.running = object_set_build(&pairing.arena, running, 1);
    struct member_range members = pairing.running.members;
    for (size_t i = 0; i < members.count; i++) {
        pairing.has_namespaces |= !text_is_empty(members.items[i].object->namespace);
        if (i == 0 || members.items[i].space->cluster != members.items[i - 1].space->cluster)
            LIST_PUSH(&pairing.arena, pairing.worlds, members.items[i].object);
    }

    struct object_set next = object_set_build(&pairing.arena, proposed, 1);
    for (size_t i = 0; i < next.members.count; i++) {
        const struct member *member = &next.members.items[i];
        if (is_applied(member))
            visit_member(&pairing, member);
    }
    arena_free(&pairing.counterparts.arena);
    arena_free(&pairing.scratch);
    arena_free(&pairing.arena);
}
