#include "report/plan_formats.h"

#include "analysis/privacy.h"
#include "kube/quantity.h"
#include "report/prose.h"
#include "report/revision.h"

#include <inttypes.h>

static const struct {
    const char *one, *several;
} outcomes[] = {
    [PLAN_UNKNOWN] = {"may restart its pods", "may restart their pods"},
    [PLAN_ROLL] = {"restarts its pods", "restart their pods"},
    [PLAN_CREATE] = {"is created", "are created"},
    [PLAN_SCALE] = {"is scaled, with no restart", "are scaled, with no restart"},
    [PLAN_HOLD] = {"is paused, so its change waits", "are paused, so their changes wait"},
    [PLAN_REFUSED] = {"will be refused", "will be refused"},
    [PLAN_NOTHING] = {"keeps its pods", "keep their pods"},
};

static struct subject subject_of_plan(const struct plan *plan)
{
    struct subject subject = subject_of_object(plan->object);
    subject.cluster = plan->cluster;
    return subject;
}

plan_list plans_to_show(const struct view *view)
{
    plan_list all = plans_make(view->arena, view->analysis), kept = {0};
    for (size_t i = 0; i < all.count; i++) {
        struct plan plan = all.items[i];
        struct subject subject = subject_of_plan(&plan);
        if (!filter_keeps_subject(view->filter, &subject))
            continue;
        for (size_t c = 0; c < plan.changes.count; c++) {
            struct change *change = &plan.changes.items[c].change;
            *change = privacy_change(view->privacy, change);
        }
        LIST_PUSH(view->arena, kept, plan);
    }
    return kept;
}

const char *plans_summary(const struct view *view, const plan_list *plans)
{
    if (plans->count == 0)
        return "no Deployment to plan";
    if (!analysis_ran(view->analysis, GROUP_CHANGE))
        return arena_format(view->arena,
                            "%s. Give --against to learn whether applying restarts pods",
                            prose_count(view->arena, plans->count, "Deployment"));

    size_t counts[COUNT_OF(outcomes)] = {0};
    for (size_t i = 0; i < plans->count; i++)
        counts[plans->items[i].action]++;
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        if (counts[i] == 0)
            continue;
        if (text.length == 0)
            buffer_add_text(&text, prose_count(view->arena, counts[i], "Deployment"));
        else
            buffer_format(&text, "; %zu", counts[i]);
        buffer_format(&text, " %s", counts[i] == 1 ? outcomes[i].one : outcomes[i].several);
    }
    return buffer_finish(&text, view->arena);
}

const char *plan_headline(const struct view *view, const struct plan *plan)
{
    struct subject subject = subject_of_plan(plan);
    const char *title = phrase_subject(view, &subject);
    if (plan->action == PLAN_UNKNOWN && !analysis_ran(view->analysis, GROUP_CHANGE))
        return arena_format(view->arena, "%s, when its template next changes", title);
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
    if (!amount_known(portion.value) || (!portion.percent && portion.value == pods))
        return number(arena, pods);
    return arena_format(arena, "%s (from %" PRId64 "%s)", number(arena, pods), portion.value,
                        portion.percent ? "%" : "");
}

static const char *describe_strategy(struct arena *arena, const struct plan *plan)
{
    const struct strategy *strategy = &plan->strategy;
    if (strategy->type != STRATEGY_ROLLING)
        return strategy->type == STRATEGY_RECREATE ? "Recreate" : "unknown";
    return arena_format(
        arena, "RollingUpdate, surge %s, unavailable %s",
        describe_portion(arena, strategy->max_surge, plan->bounds.surge),
        describe_portion(arena, strategy->max_unavailable, plan->bounds.unavailable));
}

static const char *describe_bounds(struct arena *arena, const struct plan *plan)
{
    const char *ceiling = number(arena, plan->bounds.ceiling);
    if (plan->strategy.type == STRATEGY_RECREATE)
        return arena_format(
            arena, "at most %s requested; none ready between the old pods and the new", ceiling);
    return arena_format(arena, "at most %s requested, at least %s ready", ceiling,
                        number(arena, plan->bounds.floor));
}

static const char *describe_peak(struct arena *arena, const struct plan *plan)
{
    const char *pods = prose_count(arena, (size_t)plan->peak_pods, "pod");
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
    add(view, rows, "replicas", describe_replicas(view->arena, plan));
    if (plan->restarts != TRUTH_NO) {
        add(view, rows, "strategy", describe_strategy(view->arena, plan));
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
