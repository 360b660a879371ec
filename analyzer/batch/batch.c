#include "task.h"

#include "analysis/config.h"
#include "analysis/privacy.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/pool.h"
#include "batch/store.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

#define RESULT_SIZE_LIMIT ((size_t)1 << 31)

struct worker {
    struct result_reader reader;
    struct buffer text;
};

struct work {
    struct batch *batch;
    const struct batch_request *request;
    uint64_t recipe;
    task_list tasks;
    LIST(struct task *) unread;
    struct worker *workers;
    unsigned jobs_each;
    atomic_size_t done;
    atomic_bool is_stopped;
};

static void plan_tasks(struct work *work, const struct store *store)
{
    const struct batch_request *request = work->request;
    struct arena *arena = &work->batch->run.arena;
    struct table unclaimed = {0};
    for (size_t i = 0; i < store->files.count; i++)
        *table_slot(arena, &unclaimed, store->files.items[i], strlen(store->files.items[i])) = work;

    for (size_t i = 0; i < request->inventory->holdings.count; i++) {
        const struct holding *holding = &request->inventory->holdings.items[i];
        if (request->shard_count && holding_shard(holding, request->shard_count) != request->shard)
            continue;
        struct task task = {.provenance = {.holding = *holding, .recipe = work->recipe}};
        if (store->folder) {
            task.file = store_file_of(arena, store, holding->path);
            void **slot = table_slot(arena, &unclaimed, task.file, strlen(task.file));
            task.is_stored = *slot != NULL;
            *slot = NULL;
        }
        LIST_PUSH(arena, work->tasks, task);
    }
    for (size_t i = 0; !request->shard_count && i < store->files.count; i++) {
        const char *file = store->files.items[i];
        if (table_get(&unclaimed, file, strlen(file)))
            LIST_PUSH(arena, work->tasks,
                      (struct task){.file = file, .is_stored = true, .is_remembered = true});
    }
}

/* Today's layout decides where it fits, so that old and new snapshots name a cluster alike. */
static struct holding remembered_holding(const struct work *work, struct result_reader *reader,
                                         struct holding stored)
{
    stored.path = intern(reader->symbols, stored.path);
    stored.name = intern(reader->symbols, stored.name);
    layout_place(&reader->scratch, work->request->layout, stored.name, false, &stored.placement);
    return stored;
}

static bool is_current(const struct task *task, const struct opened_result *result)
{
    return result->provenance.stamp == task->provenance.stamp &&
           result->provenance.recipe == task->provenance.recipe;
}

static void load_stored(void *context, size_t index, unsigned number)
{
    struct work *work = context;
    struct task *task = &work->tasks.items[index];
    struct worker *worker = &work->workers[number];
    if (task->file && !task->is_remembered)
        task->provenance.stamp = holding_stamp(&task->provenance.holding);
    if (!task->is_stored)
        return;

    /* A file that cannot be read may be of a newer version, so it is not replaced either. */
    buffer_truncate(&worker->text, 0);
    if (!path_read(task->file, RESULT_SIZE_LIMIT, &worker->text, &task->error))
        return;
    struct result_reader *reader = &worker->reader;
    struct opened_result result = result_open(&reader->scratch, buffer_span(&worker->text));
    task->is_damaged = result.soundness == RESULT_DAMAGED;
    if (result.soundness == RESULT_NEWER) {
        error_set(&task->error,
                  "%s is a result of format version %" PRId64 ", which needs a newer rollaudit",
                  task->file, result.version);
    } else if (!task->is_damaged && (task->is_remembered || is_current(task, &result))) {
        if (task->is_remembered)
            task->provenance.holding = remembered_holding(work, reader, result.provenance.holding);
        result_digest(reader, result.body, &task->provenance.holding, &task->digest);
        task->is_reused = true;
    }
    arena_reset(&reader->scratch);
}

/* "PATH:3: text" becomes "line 3: text", since the path is shown beside it. */
static const char *without_path(struct arena *arena, const char *cause, const char *path)
{
    const char *rest = text_starts_with(cause, path) ? cause + strlen(path) : "";
    if (*rest == ' ' || text_starts_with(rest, ": "))
        return rest + strspn(rest, ": ");
    return *rest == ':' ? arena_format(arena, "line %s", rest + 1) : cause;
}

/* A failure is not stored, since its cause may pass. */
static void note_failure(struct result_reader *reader, struct task *task, const char *cause)
{
    const struct holding *holding = &task->provenance.holding;
    struct privacy *privacy = privacy_new(NULL, reader->disclosure);
    struct snapshot snapshot = {
        .path = holding->path,
        .name = holding->name,
        .cluster = intern(reader->symbols, holding->placement.cluster),
        .taken_at = holding->placement.taken_at,
        .dating = moment_known(holding->placement.taken_at) ? DATING_LAYOUT : DATING_NONE,
        .evidence = {MOMENT_UNKNOWN, MOMENT_UNKNOWN},
        .failure =
            intern(reader->symbols,
                   privacy_wording(privacy, without_path(&reader->scratch, cause, holding->path))),
    };
    privacy_free(privacy);
    LIST_PUSH(&reader->kept, task->digest.snapshots,
              arena_copy(&reader->kept, &snapshot, sizeof snapshot));
    LIST_PUSH(&reader->kept, task->digest.evidence.inputs.problems,
              (struct problem){{.file = holding->path}, snapshot.failure, 1});
}

static bool make_result(const struct work *work, const struct task *task, struct buffer *text,
                        struct error *error)
{
    struct analysis_request request = work->request->analysis;
    request.input =
        (struct input_request){.paths = &task->provenance.holding.path, .path_count = 1};
    request.jobs = work->jobs_each;
    struct analysis analysis;
    bool is_read = analysis_read(&analysis, &request, error);
    const struct unexamined *missed = is_read ? analysis_missed_workloads(&analysis) : NULL;
    if (missed)
        is_read =
            error_set(error, "it has no workload, although its %s declares some", missed->kind);
    if (is_read) {
        analysis_judge(&analysis, &request);
        buffer_truncate(text, 0);
        result_write(text, &analysis, request.config, &task->provenance, work->request->disclosure,
                     work->request->word_origins);
    }
    analysis_end(&analysis);
    return is_read;
}

static void read_snapshot(void *context, size_t index, unsigned number)
{
    struct work *work = context;
    struct task *task = work->unread.items[index];
    struct worker *worker = &work->workers[number];
    struct result_reader *reader = &worker->reader;
    if (work->is_stopped)
        return;

    struct error failure = {0};
    if (!make_result(work, task, &worker->text, &failure)) {
        note_failure(reader, task, failure.message);
    } else if (task->file && !store_write(task->file, buffer_span(&worker->text), &task->error)) {
        work->is_stopped = true;
    } else {
        struct opened_result result = result_open(&reader->scratch, buffer_span(&worker->text));
        result_digest(reader, result.body, &task->provenance.holding, &task->digest);
        arena_reset(&reader->scratch);
    }
    error_clear(&failure);
    if (work->request->progress)
        work->request->progress(work->request->context, ++work->done, work->unread.count);
}

/* Passes on the first error, in an order that threads have no part in. */
static bool has_no_error(struct work *work, struct error *error)
{
    for (size_t i = 0; i < work->tasks.count; i++) {
        if (work->tasks.items[i].error.message && !error->message)
            error_set(error, "%s", work->tasks.items[i].error.message);
        error_clear(&work->tasks.items[i].error);
    }
    return !error->message;
}

/* All stored results come first, so that nothing is written to the folder of a newer version. */
static bool run_tasks(struct work *work, struct error *error)
{
    struct run *run = &work->batch->run;
    pool_for_each(run->jobs, work->tasks.count, load_stored, work);
    if (!has_no_error(work, error))
        return false;
    for (size_t i = 0; i < work->tasks.count; i++)
        if (!work->tasks.items[i].is_reused && !work->tasks.items[i].is_remembered)
            LIST_PUSH(&run->arena, work->unread, &work->tasks.items[i]);
    work->jobs_each = (unsigned)GREATER(run->jobs / GREATER(work->unread.count, 1), 1);
    if (work->request->progress)
        work->request->progress(work->request->context, 0, work->unread.count);
    pool_for_each(run->jobs, work->unread.count, read_snapshot, work);
    return has_no_error(work, error);
}

static bool run_with_workers(struct work *work, struct error *error)
{
    struct run *run = &work->batch->run;
    struct table rules = {0};
    const struct rule *rule;
    for (size_t i = 0; (rule = config_rule_at(work->request->analysis.config, i)); i++)
        *table_slot(&run->arena, &rules, rule->id, strlen(rule->id)) = (void *)rule;

    work->workers = memory_alloc(run->jobs, sizeof *work->workers);
    for (unsigned i = 0; i < run->jobs; i++) {
        struct result_reader *reader = &work->workers[i].reader;
        reader->symbols = run->symbols;
        reader->rules = &rules;
        reader->policy = work->request->policy;
        reader->disclosure = work->request->disclosure;
    }
    bool is_done = run_tasks(work, error);
    for (unsigned i = 0; i < run->jobs; i++) {
        arena_adopt(&run->arena, &work->workers[i].reader.kept);
        arena_free(&work->workers[i].reader.scratch);
        buffer_free(&work->workers[i].text);
    }
    free(work->workers);
    return is_done;
}

bool batch_run(struct batch *batch, const struct batch_request *request, struct error *error)
{
    *batch = (struct batch){.run = run_begin(request->analysis.jobs)};
    struct store store = {0};
    if (request->results && !store_open(&batch->run.arena, request->results, &store, error))
        return false;
    struct work work = {.batch = batch,
                        .request = request,
                        .recipe = result_recipe(&request->analysis, request->disclosure)};
    plan_tasks(&work, &store);
    if (!run_with_workers(&work, error))
        return false;
    batch_gather(batch, &work.tasks, request->inventory);
    return true;
}

void batch_end(struct batch *batch)
{
    run_end(&batch->run);
    *batch = (struct batch){0};
}
