/* Runs the stages of the reconstruction. */
#include "history/index.h"
#include "history/infer/infer.h"
#include "history/order/clusters.h"
#include "history/order/order.h"
#include "history/replay/replay.h"
#include "history/sweep/sweep.h"

static int compare_ages(const struct life *a, const struct life *b)
{
    if (a->states.items[0].at != b->states.items[0].at)
        return COMPARE(a->states.items[0].at, b->states.items[0].at);
    int order = text_compare(a->name, b->name);
    return order ? order : text_compare(a->uid, b->uid);
}

static int by_age(const void *left, const void *right)
{
    return compare_ages(*(struct life *const *)left, *(struct life *const *)right);
}

static int by_first_seen(const void *left, const void *right)
{
    const struct life *a = *(struct life *const *)left, *b = *(struct life *const *)right;
    int order = COMPARE(working_of(a)->first_seen, working_of(b)->first_seen);
    return order ? order : compare_ages(a, b);
}

static int by_kind_name_and_age(const void *left, const void *right)
{
    const struct life *a = *(struct life *const *)left, *b = *(struct life *const *)right;
    int order = a->kind != b->kind ? COMPARE(a->kind, b->kind) : text_compare(a->name, b->name);
    return order ? order : compare_ages(a, b);
}

#define ALL_KINDS (~(kind_set)0)

/* A stage may add lives, and those are visited too. */
static void for_kinds(struct builder *builder, kind_set kinds,
                      void (*stage)(struct builder *builder, struct tracked_object *tracked))
{
    for (size_t i = 0; i < builder->objects.count; i++) {
        struct tracked_object *tracked = builder->objects.items[i];
        if (kinds & KIND_BIT(tracked->life.kind))
            stage(builder, tracked);
    }
}

static void rebuild_life(struct builder *builder, struct tracked_object *tracked)
{
    replay_life(builder, tracked);
    if (!tracked->working->is_exact) {
        infer_life_start(builder, tracked);
        apply_hindsight(builder, tracked);
    }
}

static void infer_pod(struct builder *builder, struct tracked_object *pod)
{
    if (!pod->working->is_exact && pod->working->presumed_owner) {
        infer_pod_presence(builder, pod);
        infer_pod_readiness(builder, pod);
    }
}

static void infer_pods(struct builder *builder)
{
    kind_set owners = 0;
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        owners |= kind_owned_by(kind) == KIND_POD ? KIND_BIT(kind) : 0;
    for_kinds(builder, KIND_BIT(KIND_POD), infer_pod);
    for_kinds(builder, KIND_BIT(KIND_POD), mend_lost_writes);
    for_kinds(builder, KIND_BIT(KIND_POD), end_before_successor);
    for_kinds(builder, owners, infer_census);
    for_kinds(builder, owners, detect_lost_counts);
    for_kinds(builder, owners, doubt_miscounted_pods);
    for_kinds(builder, KIND_BIT(KIND_POD), doubt_lingering_pod);
}

static void infer_workload(struct builder *builder, struct tracked_object *workload)
{
    if (kind_owned_by(workload->life.kind) != KIND_POD)
        infer_census(builder, workload);
    infer_unchanged(builder, workload);
    if (builder->shared->find_model(workload->life.kind)->is_sized_like_its_sets)
        infer_desired(builder, workload);
}

static void keep_life(struct builder *builder, struct tracked_object *tracked)
{
    struct life *life = &tracked->life;
    LIST_MOVE(builder->arena, life->states);
    LIST_MOVE(builder->arena, life->records);
    LIST_MOVE(builder->arena, life->events);
    index_life(builder, tracked);
    LIST_PUSH(builder->arena, builder->history->lives, life);
    builder->history->kinds |= KIND_BIT(life->kind);
}

static void add_workload(struct builder *builder, struct life *life)
{
    struct workload *workload = ARENA_NEW(builder->arena, struct workload);
    workload->life = life;
    workload->history = builder->history;
    workload->kind = workload_kind_of(life->kind);
    workload->model = builder->shared->find_model(life->kind);
    if (workload->kind->revision_kind == KIND_REPLICA_SET)
        workload->replica_sets = life->owned;
    LIST_SORT(working_of(life)->controller_revisions, by_first_seen);
    tracked_of(life)->workload = workload;
    index_requests(builder, workload);
    sweep_workload(builder, workload);
    LIST_SORT(workload->pods, by_age);
    find_rollouts(builder, workload);
    attribute_rollouts(builder, workload);
    judge_rollouts(workload);
    if (workload->model->conclude)
        workload->model->conclude(builder->arena, workload);
    LIST_PUSH(builder->arena, builder->history->workloads, workload);
}

static void arrange_namespace(void *context, size_t index, struct arena *arena)
{
    struct builder *builder = ((builder_list *)context)->items[index];
    builder->arena = arena;
    order_records(builder);
    order_events(builder);
    identify_objects(builder);
    date_snapshots(builder);
    attach_events(builder);
    pair_nameless_creations(builder);
    spread_collection_deletes(builder);
    find_breaks(builder);
}

static void build_namespace(void *context, size_t index, struct arena *arena)
{
    struct builder *builder = ((builder_list *)context)->items[index];
    struct history *history = builder->history;
    builder->arena = arena;
    drop_patchy_writes(builder);
    find_teardowns(builder);
    find_evented(builder);
    presume_owners(builder);
    find_absences(builder);
    find_outdated_sightings(builder);
    for_kinds(builder, ALL_KINDS, rebuild_life);
    for_kinds(builder, ALL_KINDS, settle_owners);
    for_kinds(builder, KIND_BIT(KIND_REPLICA_SET), index_last_spec);
    infer_pods(builder);
    for_kinds(builder, KIND_BIT(KIND_REPLICA_SET), infer_requested);
    for_kinds(builder, workload_kinds(), infer_workload);

    for_kinds(builder, ALL_KINDS, keep_life);
    LIST_SORT(history->lives, by_kind_name_and_age);
    for (size_t i = 0; i < history->lives.count; i++)
        LIST_SORT(history->lives.items[i]->owned, by_age);
    for (size_t i = 0; i < history->lives.count; i++) {
        if (kind_is_workload(history->lives.items[i]->kind))
            add_workload(builder, history->lives.items[i]);
    }
    sweep_services(builder);

    for (size_t i = 0; i < history->lives.count; i++)
        tracked_of(history->lives.items[i])->working = NULL;
    arena_free(&builder->scratch);
}

struct groundwork {
    struct shared_tables *shared;
    const struct evidence *evidence;
    struct partition partition;
    struct arena scratch;
    struct arena specs, spec_scratch;
};

/* Most of the partition is made on one thread, so the others parse specs meanwhile. */
static void lay_groundwork(void *context, size_t index, unsigned worker)
{
    (void)worker;
    struct groundwork *work = context;
    if (index == 0)
        work->partition = partition_evidence(work->shared, &work->scratch, work->evidence);
    else
        parse_specs(work->shared, &work->specs, &work->spec_scratch, work->evidence);
}

const struct timeline *timeline_build(struct run *run, const struct evidence *evidence,
                                      model_finder *find_model)
{
    struct timeline *timeline = ARENA_NEW(&run->arena, struct timeline);
    struct shared_tables shared = {
        .run = run, .find_model = find_model, .resize_message = resize_message_pattern()};
    struct groundwork work = {.shared = &shared, .evidence = evidence};
    pool_for_each(run->jobs, 2, lay_groundwork, &work);
    arena_adopt(&run->arena, &work.specs);
    builder_list builders = work.partition.builders;

    /* A gap in the log concerns every namespace, and any of them may be the one to reveal it. */
    run_parallel(run, builders.count, arrange_namespace, &builders);
    measure_coverage(run, evidence, &work.partition, &timeline->coverage);
    run_parallel(run, builders.count, build_namespace, &builders);

    for (size_t i = 0; i < builders.count; i++) {
        struct history *history = builders.items[i]->history;
        LIST_PUSH(&run->arena, timeline->histories, history);
        for (size_t j = 0; j < history->workloads.count; j++)
            LIST_PUSH(&run->arena, timeline->workloads, history->workloads.items[j]);
    }
    pattern_free(shared.resize_message);
    arena_free(&work.scratch);
    arena_free(&work.spec_scratch);
    return timeline;
}
