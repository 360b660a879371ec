/* Puts each incident into words: one sentence for the harm, and a line for each turn. */
#include "telling.h"

#include "analysis/privacy.h"
#include "report/origin_words.h"
#include "report/phrase.h"

enum { MOST_NAMES = 3, LONGEST_SYMPTOM = 200 };

/* Worst first. */
enum plight {
    PLIGHT_OUTAGE,
    PLIGHT_UNDER_FLOOR,
    PLIGHT_ROLLOUT,
    PLIGHT_SCALE_UP,
    PLIGHT_OTHER,
    PLIGHT_TAKEN_DOWN,
    PLIGHT_COUNT
};

static const struct predicate plights[PLIGHT_COUNT] = {
    [PLIGHT_OUTAGE] = {"had no ready pod", NULL},
    [PLIGHT_UNDER_FLOOR] = {"had too few ready pods", NULL},
    [PLIGHT_ROLLOUT] = {"could not finish a rollout", NULL},
    [PLIGHT_SCALE_UP] = {"could not scale up", NULL},
    [PLIGHT_OTHER] = {"was harmed", "were harmed"},
    [PLIGHT_TAKEN_DOWN] = {"was taken down", "were taken down"},
};

struct teller {
    const struct view *view;
    struct arena *arena;
    struct table chapters; /* by their workload */
    const char *home;      /* the namespace of the incident's worst casualty */
};

static enum plight plight_of(const struct harm *harm)
{
    if (harm->shortfall)
        return harm->shortfall->kind == SHORTFALL_OUTAGE ? PLIGHT_OUTAGE : PLIGHT_UNDER_FLOOR;
    if (harm->kind == HARM_WRITE)
        return harm->is_removal ? PLIGHT_TAKEN_DOWN : PLIGHT_OTHER;
    return harm->kind == HARM_ROLLOUT ? PLIGHT_ROLLOUT : PLIGHT_SCALE_UP;
}

static const struct finding *finding_of(const struct casualty *casualty)
{
    return casualty->finding;
}

static const struct chapter *chapter_of(const struct teller *teller, const struct life *life)
{
    const struct workload *workload = history_workload_of(life);
    return table_get(&teller->chapters, TABLE_KEY(workload));
}

static const char *title_of(const struct teller *teller, const struct life *life)
{
    const struct chapter *chapter = chapter_of(teller, life);
    return chapter ? chapter->title : object_name_title(teller->view, object_name_of(life), NULL);
}

static const char *short_name_of(const struct teller *teller, const struct life *life)
{
    bool is_home =
        text_equal(life->history->namespace, teller->home) && kind_is_workload(life->kind);
    return is_home ? privacy_wording(teller->view->privacy, life->name) : title_of(teller, life);
}

/* An impact can hold several findings. The casualty has ended. */
static int64_t length_of(const struct casualty *casualty, size_t *spells)
{
    const struct shortfall *shortfall = casualty->harm->shortfall;
    const struct impact *impact = harm_impact(casualty->harm);
    if (!shortfall)
        return casualty->until - casualty_onset(casualty);
    *spells = shortfall->count;
    if (!impact)
        return shortfall->total;
    bool is_outage = shortfall->kind == SHORTFALL_OUTAGE;
    int64_t whole = is_outage ? impact->at_zero.least : impact->under_floor.least;
    if (whole > shortfall->total)
        *spells = is_outage ? impact->outage_count : impact->dip_count;
    return GREATER(whole, shortfall->total);
}

/* " for 49 s from 08:08:39", of those of one plight. */
static const char *extent_text(const struct teller *teller, casualty_list alike)
{
    struct arena *arena = teller->arena;
    int64_t shortest = INT64_MAX, longest = 0;
    moment from = MOMENT_NEVER;
    size_t spells = 1;
    bool has_ended = true, is_ongoing = true, is_inferred = false;
    for (size_t i = 0; i < alike.count; i++) {
        const struct casualty *casualty = alike.items[i];
        const struct shortfall *shortfall = casualty->harm->shortfall;
        moment onset = shortfall ? casualty->at : casualty_onset(casualty);
        from = moment_known(onset) ? LESSER(from, onset) : from;
        is_ongoing &= casualty->is_ongoing;
        has_ended &= moment_known(casualty->until) && moment_known(onset);
        if (!has_ended)
            continue;
        int64_t length = length_of(casualty, &spells);
        is_inferred |= shortfall && shortfall->is_inferred;
        shortest = LESSER(shortest, length);
        longest = GREATER(longest, length);
    }
    const char *since =
        moment_known(from) ? prose_prefixed(arena, " from ", prose_time(teller->view, from)) : "";
    if (is_ongoing)
        return arena_format(arena, "%s %s the end of the evidence", since, *since ? "to" : "at");
    if (!has_ended)
        return since;
    const struct workload *workload = history_workload_of(alike.items[0]->harm->life);
    if (workload && alike.items[0]->until >= workload->deleting_since &&
        !alike.items[0]->harm->is_removal)
        since = arena_format(arena, "%s, until %s deleted", since,
                             alike.count == 1 ? "it was" : "they were");
    if (alike.items[0]->harm->kind == HARM_ROLLOUT)
        return since;
    const char *manner = longest - shortest > BURST ? "up to " : is_inferred ? "about " : "";
    return arena_format(
        arena, " for %s%s%s%s", manner, duration_format(longest).text,
        alike.count == 1 && spells > 1 ? arena_format(arena, " in %zu spells", spells) : "", since);
}

static const char *headline_of(const struct teller *teller, const struct incident *incident)
{
    struct arena *arena = teller->arena;
    const struct casualty *worst = incident->casualties.items[0];
    if (worst->harm->kind == HARM_WRITE && incident->casualties.count == 1)
        return arena_format(arena, "%s.", phrase_headline(teller->view, finding_of(worst)));
    struct buffer text = {0};
    for (enum plight plight = 0; plight < PLIGHT_COUNT; plight++) {
        casualty_list alike = {0};
        text_list titles = {0};
        for (size_t i = 0; i < incident->casualties.count; i++) {
            const struct casualty *casualty = incident->casualties.items[i];
            if (plight_of(casualty->harm) == plight) {
                LIST_PUSH(arena, alike, casualty);
                LIST_PUSH(arena, titles, title_of(teller, casualty->harm->life));
            }
        }
        if (!alike.count || (plight == PLIGHT_TAKEN_DOWN && text.length))
            continue;
        buffer_format(&text, "%s%s %s%s", text.length ? "; " : "",
                      prose_list(arena, &titles, MOST_NAMES),
                      predicate_text(plights[plight], titles.count),
                      text.length ? "" : extent_text(teller, alike));
    }
    buffer_add_char(&text, '.');
    return buffer_finish(&text, arena);
}

static const char *origin_text(const struct teller *teller, const struct incident_turn *turn)
{
    const struct origin *origin = turn->origin;
    struct origin whole = *origin;
    text_list readers = {0};
    whole.pod_count = 0;
    struct table named = {0};
    for (size_t i = 0; i < turn->casualties.count; i++) {
        const origin_list *origins = &turn->casualties.items[i]->harm->origins;
        for (size_t o = 0; o < origins->count; o++) {
            const struct origin *own = &origins->items[o];
            if (own->route == ROUTE_REMOVAL && !own->via.count &&
                edit_user(own->edit) == edit_user(origin->edit))
                whole.pod_count += own->pod_count;
            if (!own->hit || !origin_is_same(own, origin) || own->route != origin->route)
                continue;
            table_slot(teller->arena, &named, TABLE_KEY(own->hit));
            if (named.entries.count > readers.count)
                LIST_PUSH(teller->arena, readers, short_name_of(teller, own->hit->life));
        }
    }
    whole.pod_count = GREATER(whole.pod_count, origin->pod_count);
    const char *deed = origin_deed(teller->view, &whole, teller->home);
    return arena_format(teller->arena, "%s%s%s", deed, origin_link(teller->view, origin, &readers),
                        origin_doubt(origin));
}

/* The longest way from the origin to a casualty says most. */
static text_list chain_of(const struct teller *teller, const struct incident_turn *turn)
{
    const struct origin *longest = NULL;
    const struct life *end = NULL;
    for (size_t i = 0; i < turn->casualties.count; i++) {
        const struct harm *harm = turn->casualties.items[i]->harm;
        for (size_t o = 0; o < harm->origins.count; o++) {
            const struct origin *own = &harm->origins.items[o];
            if (origin_is_same(own, turn->origin) &&
                (!longest || own->via.count > longest->via.count)) {
                longest = own;
                end = harm->life;
            }
        }
    }
    return longest ? origin_chain(teller->view, longest, end, teller->home) : (text_list){0};
}

static const char *harm_text(const struct teller *teller, const struct incident *incident,
                             const struct incident_turn *turn)
{
    const struct casualty *casualty = turn->casualties.items[0];
    const struct finding *finding = finding_of(casualty);
    const char *symptom = prose_shorten(teller->arena, finding->detail, LONGEST_SYMPTOM);
    if (!symptom || casualty->harm->kind == HARM_WRITE)
        return finding->message;
    if (incident->casualties.count == 1)
        return symptom;
    return arena_format(teller->arena, "%s: %s", short_name_of(teller, casualty->harm->life),
                        symptom);
}

static const char *answer_text(const struct teller *teller, const struct incident_turn *turn)
{
    const char *text = edit_sentence(teller->view, turn->edit, teller->home);
    if (turn->origin)
        text = origin_answer(teller->view, turn->origin, turn->edit, teller->home);
    if (turn->edit->delivery || !turn->more_edits)
        return text;
    return arena_format(teller->arena, "%s and %zu more", text, turn->more_edits);
}

static const char *recovery_text(const struct teller *teller, const struct incident *incident,
                                 const struct incident_turn *turn)
{
    const struct incident_turn *mend = NULL;
    bool is_answered = false;
    for (const struct incident_turn *each = incident->turns.items; each < turn; each++) {
        mend = each->kind == TURN_MENDED ? each : mend;
        is_answered |= each->kind >= TURN_TRIED;
    }
    if (!mend)
        return is_answered ? "the pods were ready again"
                           : "the pods were ready again, with no change seen";
    const char *delay =
        prose_prefixed(teller->arena, ": ", origin_delay(teller->view, mend->origin));
    if (turn->at - mend->at < SECOND)
        return "at once";
    return arena_format(teller->arena, "%s later%s", duration_format(turn->at - mend->at).text,
                        text_or(delay, ""));
}

static struct told_turn tell_turn(const struct teller *teller, const struct incident *incident,
                                  const struct incident_turn *turn)
{
    const struct observation *record = turn->edit ? turn->edit->record : NULL;
    struct told_turn told = {
        .kind = turn->kind,
        .at = turn->at,
        .actor = privacy_user(teller->view->privacy, edit_user(turn->edit)),
    };
    if (turn->kind <= TURN_TRIGGER) {
        told.text = origin_text(teller, turn);
        told.chain = chain_of(teller, turn);
        record = record ? record : turn->origin->symptom.proof;
    } else if (turn->kind == TURN_HARM) {
        const struct finding *finding = finding_of(turn->casualties.items[0]);
        told.text = harm_text(teller, incident, turn);
        told.source = finding->citations.count ? &finding->citations.items[0].source : NULL;
    } else {
        told.text = turn->edit ? answer_text(teller, turn) : recovery_text(teller, incident, turn);
    }
    told.source = record ? &record->source : told.source;
    return told;
}

static void add_origins(struct arena *arena, struct told_incident *told)
{
    const struct incident *incident = told->facts;
    for (size_t i = 0; i < incident->turns.count; i++)
        if (incident->turns.items[i].kind <= TURN_TRIGGER)
            LIST_PUSH(arena, told->origins, *incident->turns.items[i].origin);
    LIST_SORT(told->origins, origin_compare);
}

static struct told_incident tell_incident(struct teller *teller, const struct incident *incident)
{
    const struct finding *worst = finding_of(incident->casualties.items[0]);
    teller->home = worst->subject.namespace;
    struct told_incident told = {.facts = incident,
                                 .text = headline_of(teller, incident),
                                 .cause = worst->cause,
                                 .node = worst->node};
    for (size_t i = 0; i < incident->casualties.count; i++) {
        const struct casualty *casualty = incident->casualties.items[i];
        const struct chapter *chapter = chapter_of(teller, casualty->harm->life);
        if (chapter)
            LIST_PUSH(teller->arena, told.chapters, chapter);
        if (finding_of(casualty)->node != told.node)
            told.node = NULL;
    }
    for (size_t i = 0; i < incident->turns.count; i++)
        LIST_PUSH(teller->arena, told.turns,
                  tell_turn(teller, incident, &incident->turns.items[i]));
    add_origins(teller->arena, &told);
    if (told.origins.count)
        told.actor = privacy_user(teller->view->privacy, edit_user(told.origins.items[0].edit));
    return told;
}

bool is_in_incident(const struct finding *finding)
{
    const struct harm *harm = finding ? finding->harm : NULL;
    return harm && harm->origins.count && (finding->severity > SEVERITY_NOTE || harm->is_removal);
}

void tell_incidents(const struct view *view, struct story *story)
{
    struct teller teller = {.view = view, .arena = view->arena};
    for (size_t i = 0; i < story->chapters.count; i++)
        *table_slot(view->arena, &teller.chapters, TABLE_KEY(story->chapters.items[i]->workload)) =
            (void *)story->chapters.items[i];
    LIST(struct casualty) casualties = {0};
    for (enum plight plight = 0; plight < PLIGHT_COUNT; plight++) {
        for (size_t i = 0; i < view->ruling->findings.count; i++) {
            const struct finding *finding = view->ruling->findings.items[i];
            if (is_in_incident(finding) && plight_of(finding->harm) == plight)
                LIST_PUSH(view->arena, casualties,
                          (struct casualty){finding->harm, finding->at, finding->until,
                                            finding->is_ongoing, finding});
        }
    }
    incident_list incidents = incidents_find(view->arena, casualties.items, casualties.count);
    for (size_t i = 0; i < incidents.count; i++)
        LIST_PUSH(view->arena, story->incidents, tell_incident(&teller, &incidents.items[i]));
}

const char *turn_label(enum turn_kind kind)
{
    static const char *const labels[] = {
        [TURN_FAULT] = "Fault",        [TURN_TRIGGER] = "Trigger", [TURN_HARM] = "Harm",
        [TURN_TRIED] = "Tried",        [TURN_OTHER] = "Then",      [TURN_MENDED] = "Undone",
        [TURN_RECOVERED] = "Recovered"};
    return labels[kind];
}
