#include "report/plan_formats.h"

#include "analysis/privacy.h"
#include "kube/quantity.h"
#include "kube/workload_kind.h"
#include "report/prose.h"
#include "report/revision.h"

#include <inttypes.h>

static const struct {
    const char *one, *several;
} outcomes[] = {
    [PLAN_UNKNOWN] = {"may restart its pods", "may restart their pods"},
    [PLAN_ROLL] = {"restarts its pods", "restart their pods"},
    [PLAN_REMOVE] = {"is removed", "are removed"},
    [PLAN_CREATE] = {"is created", "are created"},
    [PLAN_SCALE] = {"is scaled, with no restart", "are scaled, with no restart"},
    [PLAN_HOLD] = {"holds its change back", "hold their changes back"},
    [PLAN_REFUSED] = {"will be refused", "will be refused"},
    [PLAN_NOTHING] = {"keeps its pods", "keep their pods"},
};

static struct subject subject_of_plan(const struct plan *plan)
{
    struct subject subject = subject_of_object(plan->object);
    subject.cluster = plan->cluster;
    return subject;
}

/* A ConfigMap goes with the workloads that read it. */
static bool keeps_other(const struct filter *filter, const struct other_change *change)
{
    for (size_t i = 0; i <= change->readers.count; i++) {
        struct subject subject =
            subject_of_object(i ? change->readers.items[i - 1].workload : change->object);
        subject.cluster = change->cluster;
        if (filter_keeps_subject(filter, &subject))
            return true;
    }
    return false;
}

struct plans plans_to_show(const struct view *view)
{
    struct plans all = plans_make(view->arena, view->analysis), kept = {0};
    for (size_t i = 0; i < all.workloads.count; i++) {
        struct plan plan = all.workloads.items[i];
        struct subject subject = subject_of_plan(&plan);
        if (!filter_keeps_subject(view->filter, &subject))
            continue;
        for (size_t c = 0; c < plan.changes.count; c++) {
            struct change *change = &plan.changes.items[c].change;
            *change = privacy_change(view->privacy, change);
        }
        LIST_PUSH(view->arena, kept.workloads, plan);
    }
    for (size_t i = 0; i < all.others.count; i++)
        if (keeps_other(view->filter, &all.others.items[i]))
            LIST_PUSH(view->arena, kept.others, all.others.items[i]);
    return kept;
}

/* How many of some plans there are, and their kind if they have only one. */
struct plan_tally {
    size_t count;
    const char *noun;
};

static void tally_add(struct plan_tally *tally, const struct plan *plan)
{
    const char *kind = plan->object->kind_name;
    tally->noun = !tally->count++ || text_equal(tally->noun, kind) ? kind : "workload";
}

static void add_outcomes(const struct view *view, const plan_list *plans, struct buffer *text)
{
    struct plan_tally tallies[COUNT_OF(outcomes)] = {0};
    for (size_t i = 0; i < plans->count; i++)
        tally_add(&tallies[plans->items[i].action], &plans->items[i]);
    const char *last_noun = NULL;
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        struct plan_tally tally = tallies[i];
        if (!tally.count)
            continue;
        buffer_join(text, "; ",
                    text_equal(tally.noun, last_noun)
                        ? arena_format(view->arena, "%zu", tally.count)
                        : prose_count(view->arena, tally.count, tally.noun));
        buffer_format(text, " %s", tally.count == 1 ? outcomes[i].one : outcomes[i].several);
        last_noun = tally.noun;
    }
}

const char *plans_summary(const struct view *view, const struct plans *plans)
{
    struct plan_tally all = {0};
    for (size_t i = 0; i < plans->workloads.count; i++)
        tally_add(&all, &plans->workloads.items[i]);
    if (all.count && !analysis_ran(view->analysis, GROUP_CHANGE))
        return arena_format(
            view->arena,
            "%s. Give --against or --against-ref to learn whether applying restarts pods",
            prose_count(view->arena, all.count, all.noun));

    struct buffer text = {0};
    add_outcomes(view, &plans->workloads, &text);
    buffer_add_text(&text, all.count ? "" : "no workload to plan");
    if (plans->others.count)
        buffer_format(&text, "; %s differ%s",
                      prose_count(view->arena, plans->others.count, "other object"),
                      plans->others.count == 1 ? "s" : "");
    if (view->analysis->evidence.inputs.unexamined.count)
        buffer_format(&text, "; %s not examined", phrase_unexamined_totals(view));
    return buffer_finish(&text, view->arena);
}

const char *plan_headline(const struct view *view, const struct plan *plan)
{
    struct subject subject = subject_of_plan(plan);
    const char *title = phrase_subject(view, &subject);
    if (plan->action == PLAN_UNKNOWN && !analysis_ran(view->analysis, GROUP_CHANGE))
        return arena_format(view->arena, "%s, when its template next changes", title);
    if (plan->action == PLAN_HOLD && plan->strategy.paused)
        return arena_format(view->arena, "%s is paused, so its change waits", title);
    return arena_format(view->arena, "%s %s", title, outcomes[plan->action].one);
}

static const char *number(struct arena *arena, amount value)
{
    return amount_known(value) ? arena_format(arena, "%" PRId64, value) : "unknown";
}

static const char *describe_change(const struct view *view, const struct planned_change *planned)
{
    const struct change *change = &planned->change;
    if (!planned->is_sure && !change->after)
        return arena_format(view->arena, "%s, which only the dump has: %s", change->label,
                            change->before);
    return arena_format(view->arena, "%s  %s  (%s)", change->label,
                        change_values_text(view->arena, change),
                        phrase_source(view, &planned->source));
}

static const char *describe_replicas(struct arena *arena, const struct plan *plan)
{
    if (!amount_known(plan->running) || plan->running == plan->desired)
        return number(arena, plan->desired);
    return arena_format(arena, "%" PRId64 " → %s", plan->running, number(arena, plan->desired));
}

/* "3 (from 25%)", or "1". */
static const char *describe_portion(struct arena *arena, struct portion portion, amount pods)
{
    if (!amount_known(pods) && amount_known(portion.value))
        return arena_format(arena, "%" PRId64 "%s", portion.value, portion.percent ? "%" : "");
    if (!amount_known(portion.value) || (!portion.percent && portion.value == pods))
        return number(arena, pods);
    return arena_format(arena, "%s (from %" PRId64 "%s)", number(arena, pods), portion.value,
                        portion.percent ? "%" : "");
}

static const char *describe_strategy(struct arena *arena, const struct plan *plan)
{
    const struct strategy *strategy = &plan->strategy;
    const char *name = text_or(strategy_type_name(strategy->type), "unknown");
    if (strategy->type == STRATEGY_UNKNOWN || strategy->type == STRATEGY_RECREATE ||
        strategy->type == STRATEGY_ON_DELETE)
        return name;
    const char *unavailable =
        describe_portion(arena, strategy->max_unavailable, plan->bounds.unavailable);
    const struct workload_kind *kind = workload_kind_of(plan->object->kind);

    /* Two pods cannot have one ordinal, so there is no surge. */
    if (strategy->has_no_ceiling || (kind && kind->numbers_pods))
        return arena_format(arena, "%s, unavailable %s", name, unavailable);
    return arena_format(arena, "%s, surge %s, unavailable %s", name,
                        describe_portion(arena, strategy->max_surge, plan->bounds.surge),
                        unavailable);
}

static const char *describe_bounds(struct arena *arena, const struct plan *plan)
{
    const char *ceiling = number(arena, plan->bounds.ceiling);
    if (plan->strategy.has_no_ceiling)
        return arena_format(arena, "the new pods start beside the old; at least %s ready",
                            number(arena, plan->bounds.floor));
    if (plan->strategy.type == STRATEGY_RECREATE)
        return arena_format(
            arena, "at most %s requested; none ready between the old pods and the new", ceiling);
    return arena_format(arena, "at most %s requested, at least %s ready", ceiling,
                        number(arena, plan->bounds.floor));
}

static const char *describe_peak(struct arena *arena, const struct plan *plan)
{
    const char *pods = prose_count(arena, (size_t)plan->peak_pods, "pod");
    if (!amount_known(plan->peak_cpu) && !amount_known(plan->peak_memory))
        return pods;
    if (plan->peak_cpu == 0 && plan->peak_memory == 0)
        return arena_format(arena, "%s, with no requests", pods);
    return arena_format(arena, "%s, requesting cpu %s and memory %s", pods,
                        quantity_format(plan->peak_cpu, false).text,
                        quantity_format(plan->peak_memory, true).text);
}

static const char *describe_seconds(struct arena *arena, amount seconds)
{
    return arena_format(arena, "%s",
                        duration_format(LESSER(seconds, INT64_MAX / SECOND / 2) * SECOND).text);
}

static const char *describe_duration(struct arena *arena, const struct plan *plan)
{
    const char *waves = prose_count(arena, (size_t)plan->course.waves, "wave");
    if (plan->least_seconds <= 0)
        return arena_format(arena, "%s, each as long as a pod takes to become available", waves);
    return arena_format(arena, "at least %s: %s of at least %s",
                        describe_seconds(arena, plan->least_seconds), waves,
                        describe_seconds(arena, plan->wave_seconds));
}

static void add(const struct view *view, labelled_list *rows, const char *label, const char *text)
{
    LIST_PUSH(view->arena, *rows, (struct labelled){label, text});
}

static void add_figures(const struct view *view, labelled_list *rows, const struct plan *plan)
{
    enum kind kind = plan->object->kind;
    bool is_per_node = kind_is_workload(kind) && workload_kind_of(kind)->pins_pods;
    bool has_size =
        !is_per_node || amount_known(plan->action == PLAN_REMOVE ? plan->running : plan->desired);
    if (has_size && kind != KIND_JOB && kind != KIND_CRON_JOB)
        add(view, rows, is_per_node ? "nodes" : "replicas", describe_replicas(view->arena, plan));
    if (plan->restarts != TRUTH_NO && kind_is_workload(kind)) {
        add(view, rows, "strategy", describe_strategy(view->arena, plan));
        if (has_size)
            add(view, rows, "bounds", describe_bounds(view->arena, plan));
    }
    if (plan->course.waves > 0) {
        add(view, rows, "peak", describe_peak(view->arena, plan));
        add(view, rows, "takes", describe_duration(view->arena, plan));
    }
}

labelled_list plan_particulars(const struct view *view, const struct plan *plan)
{
    labelled_list rows = {0};
    for (size_t i = 0; i < plan->changes.count; i++) {
        const struct planned_change *change = &plan->changes.items[i];
        add(view, &rows, change->is_sure ? "change" : "maybe", describe_change(view, change));
    }
    if (plan->refusal)
        add(view, &rows, "cause",
            arena_format(view->arena, "%s (%s)", plan->refusal->summary, plan->refusal->id));
    else
        add_figures(view, &rows, plan);
    for (size_t i = 0; i < plan->notes.count; i++)
        add(view, &rows, "note", plan->notes.items[i]);
    return rows;
}
