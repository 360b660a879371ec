/* The names and short phrases that all formats of the story share. */
#include "telling.h"

#include "base/zone.h"

bool length_is_known(struct length length)
{
    return length.is_exact || length.least >= SECOND;
}

const char *length_text(struct arena *arena, struct length length, bool is_inferred)
{
    if (!length_is_known(length))
        return "an unknown time";
    const char *hedge = !length.is_exact ? "at least " : is_inferred ? "about " : "";
    return arena_format(arena, "%s%s", hedge, duration_format(length.least).text);
}

static const char *length_figure(struct arena *arena, const struct impact *impact,
                                 struct length length)
{
    return !length_is_known(length) ? "unknown" : length_text(arena, length, impact->is_inferred);
}

static const char *action_figure(struct arena *arena, const struct told_impact *told)
{
    const struct impact *impact = told->impact;
    if (!impact->correction)
        return impact->is_correction_known ? "none" : "unknown";
    return arena_format(arena, "after %s: %s",
                        prose_between(arena, impact->started_at, impact->correction->at),
                        told->correction);
}

static const char *recovery_figure(const struct view *view, const struct impact *impact)
{
    switch (impact->end) {
    case DIP_END_RECOVERED:
        if (!impact->is_end_exact)
            return prose_prefixed(view->arena, "unknown; by ", prose_time(view, impact->ended_at));
        return arena_format(view->arena, "after %s, at %s",
                            prose_between(view->arena, impact->started_at, impact->ended_at),
                            prose_time(view, impact->ended_at));
    case DIP_END_REMOVED:
        return "none: deleted or scaled to 0";
    case DIP_END_ONGOING:
        return "none by the end of the evidence";
    default:
        return "unknown";
    }
}

labelled_list impact_figures(const struct view *view, const struct told_impact *told)
{
    const struct impact *impact = told->impact;
    struct arena *arena = view->arena;
    bool was_never_at_zero = !moment_known(impact->zero_at) && impact->at_zero.is_exact;
    const struct labelled all[] = {
        {"Start of harm",
         arena_format(arena, "%s", zone_stamp(view->zone, impact->started_at).text)},
        {"Time under the floor", length_figure(arena, impact, impact->under_floor)},
        {"Time at zero",
         was_never_at_zero ? "none" : length_figure(arena, impact, impact->at_zero)},
        {"First corrective action", action_figure(arena, told)},
        {"Recovery", recovery_figure(view, impact)},
    };
    labelled_list figures = {0};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        LIST_PUSH(arena, figures, all[i]);
    return figures;
}

const char *amount_text(struct arena *arena, amount value)
{
    return amount_known(value) ? arena_format(arena, "%lld", (long long)value) : "?";
}

const char *entry_counts(struct arena *arena, const struct entry *entry)
{
    return arena_format(arena, "%s%s/%s",
                        entry->is_inferred && amount_known(entry->ready) ? "~" : "",
                        amount_text(arena, entry->ready), amount_text(arena, entry->desired));
}

static bool has_only_bound(const struct entry *entry)
{
    return !moment_known(entry->at) && moment_known(entry->placed_at);
}

const char *story_legend(struct arena *arena, const struct story *story, size_t count)
{
    bool has_inferred = false;
    bool has_unknown = false;
    bool has_bound = false;
    bool has_floor = false;
    for (size_t c = 0; c < count; c++) {
        const entry_list *entries = &story->chapters.items[c]->entries;
        for (size_t i = 0; i < entries->count; i++) {
            const struct entry *entry = entries->items[i];
            has_inferred |= entry->is_inferred && amount_known(entry->ready);
            has_floor |= entry->mark == MARK_UNDER_FLOOR;
            has_bound |= has_only_bound(entry);
            has_unknown |= !amount_known(entry->ready) || !amount_known(entry->desired);
        }
    }
    const char *parts[] = {has_inferred ? "~ marks an inferred count" : NULL,
                           has_unknown ? "? marks an unknown count" : NULL,
                           has_bound ? "≤ marks the latest possible time" : NULL,
                           has_floor ? "the floor is the fewest ready pods that a strategy allows"
                                     : NULL};
    const char *legend = prose_join(arena, parts, COUNT_OF(parts));
    return legend ? arena_format(arena, "Below, %s.", legend) : NULL;
}

const char *chapter_titles(struct arena *arena, const chapter_list *chapters, size_t first,
                           size_t room)
{
    text_list titles = {0};
    size_t used = 0;
    size_t fitting = 0;
    for (size_t i = first; i < chapters->count; i++) {
        LIST_PUSH(arena, titles, chapters->items[i]->title);
        used += strlen(LIST_LAST(titles)) + strlen(", ");
        fitting += used <= room;
    }
    return prose_list(arena, &titles, GREATER(fitting, 1U));
}

const char *story_quiet_line(struct arena *arena, const struct story *story, size_t room)
{
    bool is_doubtful = false;
    if (story->hit_count == story->chapters.count)
        return NULL;
    for (size_t i = story->hit_count; i < story->chapters.count; i++)
        is_doubtful |= story->chapters.items[i]->is_doubtful;
    return arena_format(arena, "No harm seen%s: %s.",
                        is_doubtful ? ", though not all is known" : "",
                        chapter_titles(arena, &story->chapters, story->hit_count, room));
}

const char *entry_time(const struct view *view, const struct entry *entry, bool with_date)
{
    bool is_bound = has_only_bound(entry);
    moment at = is_bound ? entry->placed_at : entry->at;
    return arena_format(view->arena, "%s%s", is_bound ? "≤" : "",
                        with_date ? prose_time(view, at) : zone_clock(view->zone, at).text);
}

const char *mark_label(enum entry_mark mark)
{
    static const char *const labels[] = {
        [MARK_NONE] = "",
        [MARK_STALLED] = "STALLED",
        [MARK_PLANNED_GAP] = "planned gap",
        [MARK_UNDER_FLOOR] = "under the floor",
        [MARK_OUTAGE] = "OUTAGE",
    };
    return labels[mark];
}

const char *mark_name(enum entry_mark mark)
{
    static const char *const names[] = {
        [MARK_STALLED] = "stalled",
        [MARK_PLANNED_GAP] = "planned-gap",
        [MARK_UNDER_FLOOR] = "under-floor",
        [MARK_OUTAGE] = "outage",
    };
    return names[mark];
}

const char *entry_kind_name(enum entry_kind kind)
{
    static const char *const names[] = {
        [ENTRY_REVISION] = "revision", [ENTRY_OUTCOME] = "outcome",   [ENTRY_CHANGE] = "change",
        [ENTRY_REFUSAL] = "refusal",   [ENTRY_LOSS] = "loss",         [ENTRY_TROUBLE] = "trouble",
        [ENTRY_HARM] = "harm",         [ENTRY_RECOVERY] = "recovery", [ENTRY_GAP] = "gap",
        [ENTRY_STEP] = "step",         [ENTRY_EVENT] = "event",
    };
    return names[kind];
}

const char *gravity_name(enum gravity gravity)
{
    static const char *const names[] = {
        [GRAVITY_QUIET] = "quiet",
        [GRAVITY_REMOVED] = "removed",
        [GRAVITY_TROUBLED] = "troubled",
        [GRAVITY_STALLED] = "stalled",
        [GRAVITY_UNDER_FLOOR] = "under-floor",
        [GRAVITY_OUTAGE] = "outage",
    };
    return names[gravity];
}
