/* `history`: each workload's revisions, or the difference between two of them. */
#include "analysis/privacy.h"
#include "base/zone.h"
#include "report/coverage.h"
#include "report/json_document.h"
#include "report/review.h"
#include "report/story.h"
#include "workload_json.h"

#define REVISION_WIDTH 5
#define STARTED_WIDTH 21
#define TRIGGER_WIDTH 17
#define OUTCOME_WIDTH 29
#define DETAIL_INDENT (REVISION_WIDTH + 2)

enum { COLUMN_COUNT = 5 };

static void write_columns(const struct view *view, enum style style,
                          const char *const cells[COLUMN_COUNT])
{
    static const size_t widths[COLUMN_COUNT] = {REVISION_WIDTH, STARTED_WIDTH, TRIGGER_WIDTH,
                                                OUTCOME_WIDTH, 1};
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        prose_write_cell(view, style, text_or(cells[i], "unknown"), widths[i] - 1);
        fputc(i + 1 < COLUMN_COUNT ? ' ' : '\n', view->out);
    }
}

static void write_detail(const struct view *view, const char *label, const char *text)
{
    if (text)
        prose_write(view, STYLE_PLAIN, DETAIL_INDENT, DETAIL_INDENT + 2,
                    arena_format(view->arena, "%s  %s", label, text));
}

static void write_images(const struct view *view, const struct rollout *rollout)
{
    const struct node *containers =
        node_at(rollout->spec ? rollout->spec->template : NULL, "spec.containers");
    NODE_EACH (container, containers)
        write_detail(
            view, "image",
            privacy_field(view->privacy, "image", node_string(node_get(container, "image"))));
}

static void write_lack(const struct view *view, const struct workload *workload,
                       const struct rollout *rollout)
{
    static const char *const reasons[] = {
        [LACK_MISSING] = "is not in the evidence",
        [LACK_BODY] = "is logged without its body",
        [LACK_DAMAGED] = "is damaged: it holds no number or no pod template",
    };
    const char *reason = reasons[rollout_lack(rollout)];
    const char *name = rollout->group ? rollout->group->name : NULL;
    if (reason)
        write_detail(view, kind_name(workload->kind->revision_kind),
                     name ? arena_format(view->arena, "%s %s", name, reason) : reason);
}

static void write_revision(const struct view *view, const struct workload *workload,
                           const struct revision *revision)
{
    struct arena *arena = view->arena;
    const struct rollout *rollout = revision->rollout;
    const char *started =
        arena_format(arena, "%s %s", zone_date(view->zone, rollout->started_at).text,
                     zone_clock(view->zone, rollout->started_at).text);
    const char *cells[COLUMN_COUNT] = {
        amount_text(arena, rollout->revision ? rollout->revision : AMOUNT_UNKNOWN),
        moment_known(rollout->started_at) ? started : NULL, revision_trigger_text(arena, rollout),
        revision_outcome_text(arena, rollout),
        author_name(arena, &(struct author){.user = revision->author.user})};
    write_columns(view, rollout->outcome == OUTCOME_STALLED ? STYLE_ERROR : STYLE_STRONG, cells);

    write_detail(view, "acting as", revision->author.impersonated);
    if (revision->changes.count == 0)
        write_images(view, rollout);
    for (size_t i = 0; i < revision->changes.count; i++) {
        const struct change *whole = &revision->changes.items[i];
        struct change change = view->verbose ? *whole : change_abridge(arena, whole);
        write_detail(view, change.label, change_values_text(arena, &change));
    }
    if (!rollout->are_changes_known && rollout->trigger != TRIGGER_CREATE)
        write_detail(view, "changes", "unknown: the evidence lacks one of the two templates");
    write_lack(view, workload, rollout);
    write_detail(view,
                 revision->is_cause_inherited ? "change-cause, left from before" : "change-cause",
                 revision->change_cause);
    write_detail(view, "from", release_text(arena, &revision->release));
    write_detail(view, "through", author_means(arena, &revision->author));
    const struct life *holder = rollout_holder(rollout);
    if (holder && (revision->is_pruned || view->verbose))
        write_detail(view, kind_name(holder->kind),
                     arena_format(arena, "%s%s", text_or(holder->name, "?"),
                                  revision->is_pruned ? ", since deleted" : ""));
}

static void write_workload(const struct view *view, const struct workload *workload)
{
    revision_list revisions = revisions_describe(view, workload);
    const char *started = arena_format(
        view->arena, "STARTED%s", text_equal(zone_name(view->zone), "UTC") ? " (UTC)" : " (--tz)");
    fputc('\n', view->out);
    style_print(view, STYLE_STRONG, "%s", workload_title(view, workload));
    fprintf(view->out, "   %s\n",
            revisions.count ? prose_count(view->arena, revisions.count, "revision")
                            : "no revision is seen");
    if (revisions.count > 0)
        write_columns(view, STYLE_FAINT,
                      (const char *[]){"REV", started, "TRIGGER", "OUTCOME", "BY"});
    for (size_t i = 0; i < revisions.count; i++)
        write_revision(view, workload, &revisions.items[i]);
}

static change_list compare_templates(const struct view *view)
{
    const struct revision_pair *comparison = view->comparison;
    change_list changes = template_diff(view->arena, comparison->from->spec->template,
                                        comparison->to->spec->template);
    return changes_mask(view, &changes);
}

static void write_side(const struct view *view, enum style style, char sign, const char *value)
{
    if (!value)
        return;
    style_print(view, style, "  %c %s", sign, value);
    fputc('\n', view->out);
}

static void write_comparison(const struct view *view)
{
    const struct revision_pair *comparison = view->comparison;
    change_list changes = compare_templates(view);
    style_print(view, STYLE_STRONG, "%s", workload_title(view, comparison->workload));
    fprintf(view->out, "   revision %d → %d: %s\n", comparison->from->revision,
            comparison->to->revision,
            changes.count ? prose_count(view->arena, changes.count, "difference")
                          : "the templates are the same");
    for (size_t i = 0; i < changes.count; i++) {
        fputc('\n', view->out);
        prose_write(view, STYLE_PLAIN, 0, 2, changes.items[i].path);
        write_side(view, STYLE_ERROR, '-', changes.items[i].before);
        write_side(view, STYLE_GOOD, '+', changes.items[i].after);
    }
}

void history_write_text(const struct view *view)
{
    if (view->comparison) {
        write_comparison(view);
        return;
    }
    const struct timeline *timeline = view->analysis->timeline;
    size_t shown = 0;
    coverage_write_text(view);
    for (size_t i = 0; i < timeline->workloads.count; i++) {
        if (!filter_keeps_workload(view->filter, timeline->workloads.items[i]))
            continue;
        write_workload(view, timeline->workloads.items[i]);
        shown++;
    }
    if (shown == 0)
        fputs("No workload to show.\n", view->out);
}

static json_t *json_from_comparison(const struct view *view)
{
    change_list changes = compare_templates(view);
    json_t *map = json_object();
    json_put(map, "from", json_integer(view->comparison->from->revision));
    json_put(map, "to", json_integer(view->comparison->to->revision));
    json_put(map, "changes", json_from_changes(&changes));
    return map;
}

static void put_workloads(struct json_writer *writer, const struct view *view,
                          const struct workload_kind *kind)
{
    const struct timeline *timeline = view->analysis->timeline;
    json_writer_open_list(writer, kind->json_list);
    for (size_t i = 0; i < timeline->workloads.count; i++) {
        const struct workload *workload = timeline->workloads.items[i];
        bool is_chosen = view->comparison ? workload == view->comparison->workload
                                          : filter_keeps_workload(view->filter, workload);
        if (workload->kind != kind || !is_chosen)
            continue;
        json_open_workload(writer, workload);
        json_put_rollouts(writer, view, workload);
        if (view->comparison)
            json_writer_put(writer, "diff", json_from_comparison(view));
        json_writer_close(writer);
    }
    json_writer_close(writer);
}

void history_write_json(const struct view *view)
{
    struct json_writer writer = json_document_open(view, &view->analysis->evidence);
    json_writer_put(&writer, "coverage", coverage_json(view));
    for (size_t i = 0; i < workload_kind_count(); i++)
        put_workloads(&writer, view, workload_kind_at(i));
    json_writer_close(&writer);
}
