/* The order of a set's members, and the searches that it allows. */
#include "kube/object_set.h"

#include "base/bisect.h"
#include "base/pool.h"
#include "kube/argo_sync.h"
#include "kube/placeholder.h"
#include "relations.h"

/* In one part of a set: enough to pay for starting the thread. */
enum { MEMBERS_PER_THREAD = 4096 };

typedef int (*object_order)(const struct object *a, const struct object *b);

static int by_cluster(const struct object *a, const struct object *b)
{
    int order = text_compare(a->cluster, b->cluster);
    return order ? order : text_compare(a->scope, b->scope);
}

static int by_space(const struct object *a, const struct object *b)
{
    int order = by_cluster(a, b);
    return order ? order : text_compare(a->namespace, b->namespace);
}

static int by_kind(const struct object *a, const struct object *b)
{
    return COMPARE(a->kind, b->kind);
}

static int by_name(const struct object *a, const struct object *b)
{
    return a->kind != b->kind ? by_kind(a, b) : text_compare(a->name, b->name);
}

static int compare_objects(const void *left, const void *right)
{
    const struct object *a = *(const struct object *const *)left;
    const struct object *b = *(const struct object *const *)right;
    int order = by_space(a, b);
    order = order ? order : by_name(a, b);
    order = order ? order : source_compare(&a->source, &b->source);
    return order ? order : COMPARE(a, b);
}

/* The number of members for which `order` against `key` is below `limit`. */
static size_t count_before(struct member_range range, const struct object *key, object_order order,
                           int limit)
{
    size_t leading;
    BISECT(leading, range.count, order(range.items[leading].object, key) < limit);
    return leading;
}

static struct member_range equal_range(struct member_range range, const struct object *key,
                                       object_order order)
{
    size_t first = count_before(range, key, order, 0);
    size_t end = count_before(range, key, order, 1);
    return first < end ? (struct member_range){range.items + first, end - first}
                       : (struct member_range){0};
}

/* Takes from `rest` the leading members that `order` finds equal. */
static struct member_range take_group(struct member_range *rest, object_order order)
{
    struct member_range group = {rest->items, 1};
    while (group.count < rest->count &&
           order(group.items[0].object, group.items[group.count].object) == 0)
        group.count++;
    *rest = (struct member_range){rest->items + group.count, rest->count - group.count};
    return group;
}

const struct space *object_set_space(const struct object_set *set, const struct object *object)
{
    struct member_range members = equal_range(set->members, object, by_space);
    return members.count ? members.items[0].space : NULL;
}

struct member_range space_of_kind(const struct space *space, enum kind kind)
{
    if (!space || !(space->kinds & KIND_BIT(kind)))
        return (struct member_range){0};
    return equal_range(space->members, &(struct object){.kind = kind}, by_kind);
}

struct member_range space_find(const struct space *space, enum kind kind, const char *name)
{
    if (!space || !(space->kinds & KIND_BIT(kind)) || text_is_empty(name))
        return (struct member_range){0};
    return equal_range(space->members, &(struct object){.kind = kind, .name = name}, by_name);
}

static void group_definitions(struct member_range rest)
{
    while (rest.count) {
        struct member_range group = take_group(&rest, by_name);
        bool is_named = !text_is_empty(group.items[0].object->name);
        for (size_t i = 0; i < group.count; i++)
            group.items[i].definitions =
                is_named ? group : (struct member_range){&group.items[i], 1};
    }
}

static void note_member(struct space *space, const struct member *member)
{
    const struct object *object = member->object;
    bool has_pods = member->maker && member->maker->pod.node;
    space->kinds |= KIND_BIT(object->kind);
    space->has_pods |= has_pods;
    if (text_is_placeholder(object->name))
        space->open_kinds |= KIND_BIT(object->kind);
    if (object->origin != ORIGIN_LOG) {
        space->listed_kinds |= KIND_BIT(object->kind);
        space->lists_pods |= has_pods;
    }
}

/* Spaces share nothing that this changes. */
static void build_space(void *context, size_t index, struct arena *arena)
{
    struct space *space = ((struct space **)context)[index];
    for (size_t i = 0; i < space->members.count; i++) {
        struct member *member = &space->members.items[i];
        member->space = space;
        member_read(arena, member);
        note_member(space, member);
    }
    group_definitions(space->members);
    space->pod_source = find_pod_source(space);
    relate_scaling(space);
    if (space->kinds & KIND_BIT(KIND_QUOTA))
        sum_quota_use(arena, space);
    struct arena scratch = {0};
    relate_selectors(arena, &scratch, space);
    arena_free(&scratch);
}

/* The objects that have not been made members yet, in a set's order. */
struct queue {
    struct arena *arena; /* for the views of clusters */
    const struct object **next, **end;
    const struct cluster_view *cluster; /* of the last that was taken */
};

static struct queue queue_of(struct arena *arena, const object_list *objects)
{
    const struct object **sorted = ARENA_ARRAY(arena, const struct object *, objects->count);
    for (size_t i = 0; i < objects->count; i++)
        sorted[i] = &objects->items[i];
    list_sort(sorted, objects->count, sizeof *sorted, compare_objects);
    return (struct queue){arena, sorted, sorted + objects->count, NULL};
}

/* Of the cluster that the queue begins with. */
static const struct cluster_view *view_cluster(const struct queue *queue)
{
    struct arena *arena = queue->arena;
    struct cluster_view *cluster = ARENA_NEW(arena, struct cluster_view);
    for (const struct object **at = queue->next; at < queue->end; at++) {
        const struct object *object = *at;
        if (by_cluster(object, *queue->next) != 0)
            break;
        cluster->kinds |= KIND_BIT(object->kind);
        if (object->origin != ORIGIN_LOG)
            cluster->listed_kinds |= KIND_BIT(object->kind);
        note_unseen(arena, cluster, object);
        if (object->kind == KIND_OTHER && object->name &&
            text_equal(object->kind_name, "RuntimeClass"))
            *table_slot(arena, &cluster->overheads, object->name, strlen(object->name)) =
                (void *)node_at(object->root, "overhead.podFixed");
        else if (object->kind == KIND_NODE)
            LIST_PUSH(arena, cluster->nodes, object);
        else if (object->kind == KIND_ARGO_APPLICATION)
            argo_sync_add(arena, &cluster->argo_exemptions, object);
    }
    return cluster;
}

/* Builds whole namespaces, with at least `enough` members if there are as many. */
static struct object_set take_part(struct arena *arena, struct queue *queue, size_t enough,
                                   unsigned jobs)
{
    size_t left = (size_t)(queue->end - queue->next), count = LESSER(enough, left);
    while (count < left && by_space(queue->next[count - 1], queue->next[count]) == 0)
        count++;
    struct object_set set = {.members = {ARENA_ARRAY(arena, struct member, count), count}};
    for (size_t i = 0; i < count; i++)
        set.members.items[i].object = queue->next[i];

    LIST(struct space *) spaces = {0};
    for (struct member_range rest = set.members; rest.count;) {
        if (!queue->cluster || by_cluster(queue->next[-1], *queue->next) != 0)
            queue->cluster = view_cluster(queue);
        struct space space = {.cluster = queue->cluster, .members = take_group(&rest, by_space)};
        LIST_PUSH(arena, spaces, arena_copy(arena, &space, sizeof space));
        queue->next += space.members.count;
    }
    pool_fill_arena(arena, jobs, spaces.count, build_space, spaces.items);
    return set;
}

struct object_set object_set_build(struct arena *arena, const object_list *objects)
{
    struct queue queue = queue_of(arena, objects);
    return take_part(arena, &queue, objects->count, 1);
}

static bool has_scopes(const object_list *objects)
{
    for (size_t i = 1; i < objects->count; i++)
        if (objects->items[i].scope != objects->items[0].scope)
            return true;
    return false;
}

void object_set_visit(const object_list *objects, unsigned jobs, set_visitor *visit, void *context)
{
    struct arena arena = {0};
    size_t enough = has_scopes(objects) ? objects->count : (size_t)jobs * MEMBERS_PER_THREAD;
    for (struct queue queue = queue_of(&arena, objects); queue.next < queue.end;) {
        struct arena of_part = {0};
        struct object_set part = take_part(&of_part, &queue, enough, jobs);
        visit(context, &part);
        arena_free(&of_part);
    }
    arena_free(&arena);
}
