/* From the finished tasks to one list of snapshots, and the totals over them. */
#include "task.h"

/* After an archive has moved, the store has each of its results twice. */
static bool is_repeat(struct run *run, struct table *seen, const struct task *task)
{
    if (!task->digest.snapshots.count)
        return false;
    const struct snapshot *snapshot = task->digest.snapshots.items[0];
    uint64_t key[] = {(uintptr_t)intern(run->symbols, snapshot->name), (uintptr_t)snapshot->cluster,
                      (uint64_t)snapshot->taken_at};
    void **slot = table_slot(&run->arena, seen, TABLE_KEY(key));
    bool is_known = *slot != NULL;
    *slot = seen;
    return is_known && task->is_remembered;
}

static void add_evidence(struct batch *batch, struct table *totals, const struct evidence *evidence)
{
    struct arena *arena = &batch->run.arena;
    struct evidence *sum = &batch->evidence;
    sum->inputs.files += evidence->inputs.files;
    sum->inputs.other_records += evidence->inputs.other_records;
    sum->audit_records += evidence->audit_records;
    sum->audit_records_estimated |= evidence->audit_records_estimated;
    for (size_t i = 0; i < evidence->inputs.problems.count; i++)
        LIST_PUSH(arena, sum->inputs.problems, evidence->inputs.problems.items[i]);
    for (size_t i = 0; i < evidence->objects.count; i++) {
        void **slot = table_slot(arena, totals, TABLE_KEY(evidence->objects.items[i].kind_name));
        if (*slot)
            ((struct kind_total *)*slot)->count += evidence->objects.items[i].count;
        else
            *slot = arena_copy(arena, &evidence->objects.items[i], sizeof(struct kind_total));
    }
}

static void add_task(struct batch *batch, const struct task *task)
{
    struct arena *arena = &batch->run.arena;
    bool has_failed = task->digest.snapshots.count && task->digest.snapshots.items[0]->failure;
    if (task->is_remembered && task->is_damaged) {
        struct problem problem = {
            {.file = task->file}, "a damaged result, whose snapshot is not there to read again", 1};
        LIST_PUSH(arena, batch->evidence.inputs.problems, problem);
    } else if (task->is_reused) {
        ++*(task->is_remembered ? &batch->remembered : &batch->reused);
    } else {
        ++*(has_failed ? &batch->failed : &batch->read);
        batch->remade += task->is_damaged && !has_failed;
    }
    batch->checked += task->digest.checked;
    for (size_t i = 0; i < task->digest.snapshots.count; i++) {
        task->digest.snapshots.items[i]->is_remembered = task->is_remembered;
        LIST_PUSH(arena, batch->snapshots, task->digest.snapshots.items[i]);
    }
}

/* Of two with one time, one that failed comes first: it may be only a checksum beside the other. */
static int compare_snapshots(const void *left, const void *right)
{
    const struct snapshot *a = *(struct snapshot *const *)left;
    const struct snapshot *b = *(struct snapshot *const *)right;
    int order = text_compare(a->cluster, b->cluster);
    order = order ? order : COMPARE(a->taken_at, b->taken_at);
    order = order ? order : COMPARE(!a->failure, !b->failure);
    order = order ? order : text_compare(a->name, b->name);
    return order ? order : text_compare(a->path, b->path);
}

static int compare_totals(const void *a, const void *b)
{
    return text_compare(((const struct kind_total *)a)->kind_name,
                        ((const struct kind_total *)b)->kind_name);
}

void batch_gather(struct batch *batch, const task_list *tasks, const struct inventory *inventory)
{
    struct table seen = {0};
    struct table totals = {0};
    for (size_t i = 0; i < tasks->count; i++) {
        if (is_repeat(&batch->run, &seen, &tasks->items[i]))
            continue;
        add_task(batch, &tasks->items[i]);
        add_evidence(batch, &totals, &tasks->items[i].digest.evidence);
    }
    for (size_t i = 0; i < totals.entries.count; i++)
        LIST_PUSH(&batch->run.arena, batch->evidence.objects,
                  *(struct kind_total *)totals.entries.items[i].value);
    for (size_t i = 0; i < inventory->skipped.count; i++)
        LIST_PUSH(&batch->run.arena, batch->evidence.inputs.skipped, inventory->skipped.items[i]);
    LIST_SORT(batch->evidence.objects, compare_totals);
    LIST_SORT(batch->snapshots, compare_snapshots);
    batch_separate_clusters(batch);
    LIST_SORT(batch->snapshots, compare_snapshots);
}

struct interval batch_span(const struct batch *batch)
{
    struct interval span = {MOMENT_NEVER, MOMENT_UNKNOWN};
    for (size_t i = 0; i < batch->snapshots.count; i++) {
        const struct snapshot *snapshot = batch->snapshots.items[i];
        const moment times[] = {snapshot->taken_at, snapshot->evidence.from,
                                snapshot->evidence.until};
        for (size_t t = 0; t < COUNT_OF(times); t++)
            if (moment_known(times[t]))
                span =
                    (struct interval){LESSER(span.from, times[t]), GREATER(span.until, times[t])};
    }
    return moment_known(span.from) ? span : (struct interval){MOMENT_UNKNOWN, MOMENT_UNKNOWN};
}
