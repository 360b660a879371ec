/* Runs the history rules. */
#include "explain/capacity.h"
#include "rules/node_text.h"
#include "rules/prevention.h"

/* One workload for the rules that judge those, or a namespace for the others. */
struct task {
    const struct history *history;
    const struct workload *workload;
    struct verdicts verdicts;
};

/* Each namespace's tasks stand in a row: its workloads', then its own. */
struct work {
    struct run *run;
    const struct rule_settings *settings;
    LIST(const struct rule *) rules;
    LIST(struct task) tasks;
};

static void measure(void *context, size_t index, struct arena *arena)
{
    const struct work *work = context;
    struct task *own = &work->tasks.items[index];
    if (own->workload)
        return;
    const struct capacity *capacity = capacities_measure(arena, own->history);
    for (struct task *task = own - own->history->workloads.count; task < own; task++)
        task->verdicts.capacity = capacity++;
}

static void run_task(void *context, size_t index, struct arena *arena)
{
    const struct work *work = context;
    struct task *task = &work->tasks.items[index];
    struct verdicts *out = &task->verdicts;
    out->arena = arena;
    for (size_t i = 0; i < work->rules.count; i++) {
        out->rule = work->rules.items[i];
        if (task->workload && out->rule->check_workload &&
            out->rule->on & KIND_BIT(task->workload->life->kind))
            out->rule->check_workload(out, task->workload);
        if (!task->workload && out->rule->check_namespace)
            out->rule->check_namespace(out, task->history);
    }
    if (task->workload)
        findings_name_nodes(out, task->workload);
}

static void add_preventions(void *context, size_t index, struct arena *arena)
{
    const struct work *work = context;
    const struct task *own = &work->tasks.items[index];
    if (own->workload)
        return;
    finding_list findings = {0};
    for (const struct task *task = own - own->history->workloads.count; task <= own; task++)
        for (size_t i = 0; i < task->verdicts.findings.count; i++)
            LIST_PUSH(arena, findings, task->verdicts.findings.items[i]);
    preventions_find(work->run, arena, own->history, work->settings, findings);
}

void rules_judge_history(struct run *run, const struct timeline *timeline,
                         const struct rule_settings *settings, struct verdicts *out)
{
    struct arena arena = {0};
    struct work work = {.run = run, .settings = settings};
    for (size_t i = 0; i < rule_count(); i++)
        if (rule_at(i)->group == GROUP_HISTORY)
            LIST_PUSH(&arena, work.rules, rule_at(i));
    for (size_t i = 0; i < timeline->histories.count; i++) {
        const struct history *history = timeline->histories.items[i];
        for (size_t d = 0; d < history->workloads.count; d++)
            LIST_PUSH(&arena, work.tasks,
                      (struct task){.history = history, .workload = history->workloads.items[d]});
        LIST_PUSH(&arena, work.tasks, (struct task){.history = history});
    }
    /* A dump leaves most rules undecided, and a list that grows stays in the run's arena. */
    struct unknown *room = ARENA_ARRAY(&arena, struct unknown, work.tasks.count * work.rules.count);
    for (size_t i = 0; i < work.tasks.count; i++)
        work.tasks.items[i].verdicts.unknowns =
            (unknown_list){room + i * work.rules.count, 0, work.rules.count};
    run_parallel(run, work.tasks.count, measure, &work);
    run_parallel(run, work.tasks.count, run_task, &work);
    run_parallel(run, work.tasks.count, add_preventions, &work);

    size_t unknowns = 0;
    for (size_t i = 0; i < work.tasks.count; i++)
        unknowns += work.tasks.items[i].verdicts.unknowns.count;
    verdicts_expect(out, unknowns);
    for (size_t i = 0; i < work.tasks.count; i++)
        verdicts_add(out, &work.tasks.items[i].verdicts);
    arena_free(&arena);
}
