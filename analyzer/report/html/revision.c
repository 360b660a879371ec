/* One revision: who made it and why, and its template diff in a fold. */
#include "parts.h"

static void write_value(const struct view *view, const char *tag, const char *value)
{
    if (value)
        html_print(view, "<td><%s><code>%s</code></%s></td>", tag, value, tag);
    else
        html_print(view, "<td class=\"faint\">not set</td>");
}

static void write_diff(const struct view *view, const change_list *changes)
{
    html_print(view,
               "<details class=\"prints-open\"><summary>Template diff: %s</summary>\n"
               "<div class=\"inset\"><table class=\"diff\"><thead><tr><th>Field</th><th>Before</th>"
               "<th>After</th></tr></thead><tbody>\n",
               prose_count(view->arena, changes->count, "field"));
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        html_print(view, "<tr><th scope=\"row\"><code>%s</code></th>", change->path);
        write_value(view, "del", change->before);
        write_value(view, "ins", change->after);
        html_print(view, "</tr>\n");
    }
    html_print(view, "</tbody></table></div></details>\n");
}

static void write_particulars(const struct view *view, const struct revision *revision)
{
    const struct rollout *rollout = revision->rollout;
    html_print(view, "<dl class=\"facts\">\n");
    write_time_fact(view, "Started", rollout->started_at, MOMENT_UNKNOWN);
    write_fact(view, "By", author_name(view->arena, &revision->author));
    write_fact(view, "Through", author_means(view->arena, &revision->author));
    write_fact(view, "Release", release_text(view->arena, &revision->release));
    write_fact(view, revision->is_cause_inherited ? "Inherited cause" : "Change cause",
               revision->change_cause);
    const struct life *holder = rollout_holder(rollout);
    if (holder)
        html_print(view, "<dt>Kept in</dt><dd>%s %s%s</dd>", kind_name(holder->kind), holder->name,
                   revision->is_pruned ? " (since deleted)" : "");
    if (revision->changes.count == 0 && rollout->trigger != TRIGGER_CREATE)
        write_fact(view, "Template diff",
                   rollout->are_changes_known ? "no field differs"
                                              : "unknown: the evidence lacks one of the templates");
    html_print(view, "</dl>\n");
}

void find_culprits(struct review *review)
{
    struct arena *arena = review->view->arena;
    for (size_t c = 0; c < review->charted_count; c++) {
        const struct chapter *chapter = review->story->chapters.items[c];
        for (size_t i = 0; i < chapter->impacts.count; i++) {
            const struct impact *impact = chapter->impacts.items[i].impact;
            const struct rollout *culprit = impact_culprit(impact);
            const struct impact *known = harm_done_by(review, culprit);
            if (culprit && !impact->is_planned && (!known || impact_compare(impact, known) < 0))
                *table_slot(arena, &review->culprits, TABLE_KEY(culprit)) =
                    arena_copy(arena, impact, sizeof *impact);
        }
    }
}

const struct impact *harm_done_by(const struct review *review, const struct rollout *rollout)
{
    return table_get(&review->culprits, TABLE_KEY(rollout));
}

/* Kubernetes calls a rollout complete once its pods have been ready, however briefly. */
static void write_outcome(const struct review *review, const struct rollout *rollout)
{
    const struct view *view = review->view;
    const char *outcome = revision_outcome_text(view->arena, rollout);
    const struct impact *harm = harm_done_by(review, rollout);
    if (harm && moment_known(harm->zero_at))
        html_badge(view, TONE_ERROR, "led to an outage");
    else if (harm)
        html_badge(view, TONE_WARNING, "led to too few ready pods");
    if (harm && rollout->outcome == OUTCOME_COMPLETE)
        html_print(view, " <span class=\"detail\">though Kubernetes saw it through</span>");
    else if (outcome)
        html_badge(view, rollout->outcome == OUTCOME_STALLED ? TONE_ERROR : TONE_PLAIN, outcome);
}

void write_revision(const struct review *review, const struct chapter *chapter,
                    const struct revision *revision)
{
    const struct view *view = review->view;
    const struct rollout *rollout = revision->rollout;
    html_print(view, "<article class=\"revision item\"");
    if (rollout->revision) {
        const char *part = arena_format(view->arena, "revision-%d", rollout->revision);
        const char *id = part_id(view->arena, chapter, part);
        html_print(view, " id=\"%s\">\n<p><a href=\"#%s\"><strong>Revision %d</strong></a>", id, id,
                   rollout->revision);
    } else {
        html_print(view, ">\n<p><strong>A revision of unknown number</strong>");
    }
    html_print(view, " <span>%s</span> ", revision_trigger_text(view->arena, rollout));
    write_outcome(review, rollout);
    html_print(view, "</p>\n");
    write_particulars(view, revision);
    if (revision->changes.count)
        write_diff(view, &revision->changes);
    html_print(view, "</article>\n");
}
