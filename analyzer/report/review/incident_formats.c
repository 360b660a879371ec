#include "incident_formats.h"

#include "report/json_document.h"
#include "report/origin_words.h"
#include "report/phrase.h"

enum { LABEL_WIDTH = 13, GUTTER = 2 };

/* In text without -v. Past the incidents that are told in full, each gets its first origin alone.
 */
enum { MOST_IN_FULL = 2, MOST_INCIDENTS = 15, MOST_OF_A_KIND = 3 };

/* An origin and its casualty, with something between them. */
enum { TELLING_CHAIN = 3 };

static const char *chain_text(struct arena *arena, const struct told_turn *turn)
{
    if (turn->chain.count < TELLING_CHAIN)
        return NULL;
    struct buffer text = {0};
    for (size_t i = 0; i < turn->chain.count; i++)
        buffer_join(&text, " → ", turn->chain.items[i]);
    return buffer_finish(&text, arena);
}

static const char *time_text(const struct view *view, const struct told_turn *turn)
{
    return moment_known(turn->at) ? prose_time(view, turn->at) : "";
}

static void write_turn(const struct view *view, const struct told_turn *turn, size_t time_width,
                       bool with_chain)
{
    static const enum style styles[] = {[TURN_FAULT] = STYLE_ERROR,
                                        [TURN_TRIGGER] = STYLE_WARNING,
                                        [TURN_MENDED] = STYLE_GOOD,
                                        [TURN_RECOVERED] = STYLE_GOOD};
    int indent = LABEL_WIDTH + (int)time_width;
    text_list lines = prose_wrap(view->arena, turn->text, PROSE_WIDTH - (size_t)indent);
    prose_write_cell(view, styles[turn->kind],
                     arena_format(view->arena, "  %s:", turn_label(turn->kind)), LABEL_WIDTH);
    prose_write_cell(view, STYLE_PLAIN, time_text(view, turn), time_width);
    for (size_t i = 0; i < lines.count; i++) {
        style_print(view, STYLE_PLAIN, "%*s%s", i ? indent : 0, "", lines.items[i]);
        fputc('\n', view->out);
    }
    if (with_chain && chain_text(view->arena, turn))
        prose_write(view, STYLE_FAINT, indent, indent, chain_text(view->arena, turn));
    if (view->verbose && turn->source)
        prose_write(view, STYLE_FAINT, indent, indent, phrase_source(view, turn->source));
}

static void write_incident(const struct view *view, const struct told_incident *incident,
                           bool in_full)
{
    size_t time_width = 0, totals[TURN_RECOVERED + 1] = {0}, shown[TURN_RECOVERED + 1] = {0};
    for (size_t i = 0; i < incident->turns.count; i++) {
        const struct told_turn *turn = &incident->turns.items[i];
        time_width = GREATER(time_width, prose_width(time_text(view, turn)) + GUTTER);
        totals[turn->kind]++;
    }
    prose_write(view, STYLE_STRONG, 0, GUTTER, incident->text);
    size_t left_out = 0;
    for (size_t i = 0; i < incident->turns.count; i++) {
        const struct told_turn *turn = &incident->turns.items[i];
        bool is_chief = turn->kind == (totals[TURN_FAULT] ? TURN_FAULT : TURN_TRIGGER);
        if (!in_full && !is_chief)
            continue;
        if (shown[turn->kind]++ < prose_listed_in(view, totals[turn->kind], MOST_OF_A_KIND))
            write_turn(view, turn, time_width, in_full && is_chief);
        else
            left_out++;
    }
    if (left_out)
        fprintf(view->out, "%*s(and %zu more lines, which -v shows)\n", LABEL_WIDTH, "", left_out);
}

void incidents_write_text(const struct view *view, const struct story *story)
{
    size_t count = story->incidents.count, shown = prose_listed_in(view, count, MOST_INCIDENTS);
    size_t in_full = prose_listed_in(view, count, MOST_IN_FULL);
    for (size_t i = 0; i < shown; i++) {
        if (i > 0 && i <= in_full)
            fputc('\n', view->out);
        write_incident(view, &story->incidents.items[i], i < in_full);
    }
    if (shown < count)
        fprintf(view->out, "and %zu more incidents (-v tells them)\n", count - shown);
}

void incidents_write_markdown(const struct view *view, const struct story *story)
{
    if (story->incidents.count)
        fprintf(view->out, "\n## Incident%s\n", text_plural((int64_t)story->incidents.count));
    for (size_t i = 0; i < story->incidents.count; i++) {
        const struct told_incident *incident = &story->incidents.items[i];
        prose_write_markdown(view, "\n**", incident->text, "**\n");
        fputs("\n| | Time | What | Source |\n|---|---|---|---|\n", view->out);
        for (size_t t = 0; t < incident->turns.count; t++) {
            const struct told_turn *turn = &incident->turns.items[t];
            const char *chain = chain_text(view->arena, turn);
            fprintf(view->out, "| %s ", turn_label(turn->kind));
            prose_write_markdown(view, "| ", time_text(view, turn), " ");
            prose_write_markdown(view, "| ", turn->text, "");
            if (chain)
                prose_write_markdown(view, "; ", chain, "");
            prose_write_markdown(view, " | ", turn->source ? phrase_source(view, turn->source) : "",
                                 " |\n");
        }
    }
}

static json_t *json_from_turn(const struct told_turn *turn)
{
    static const char *const names[] = {
        [TURN_FAULT] = "fault",        [TURN_TRIGGER] = "trigger", [TURN_HARM] = "harm",
        [TURN_TRIED] = "tried",        [TURN_OTHER] = "change",    [TURN_MENDED] = "undone",
        [TURN_RECOVERED] = "recovered"};
    json_t *map = json_object();
    json_put(map, "at", json_from_moment(turn->at));
    json_put(map, "type", json_from_text(names[turn->kind]));
    json_put(map, "text", json_from_text(turn->text));
    json_put(map, "actor", json_from_text(turn->actor));
    json_put(map, "source", turn->source ? json_from_source(turn->source) : json_null());
    return map;
}

static json_t *json_from_casualties(const struct view *view, casualty_list casualties,
                                    bool only_deployments)
{
    json_t *list = json_array();
    for (size_t i = 0; i < casualties.count; i++) {
        const struct life *life = casualties.items[i]->harm->life;
        const struct finding *finding = casualties.items[i]->finding;
        if (only_deployments && life->kind != KIND_DEPLOYMENT)
            continue;
        json_t *item = json_object();
        json_put(item, "cluster", json_from_text(life->history->cluster));
        json_put_object_name(item, view, object_name_of(life));
        json_put(item, "uid", json_from_text(life->uid));
        json_put(item, "rule", json_from_text(finding->rule->id));
        json_push(list, item);
    }
    return list;
}

static json_t *json_from_incident(const struct view *view, const struct told_incident *incident)
{
    const struct incident *facts = incident->facts;
    json_t *map = json_object(), *turns = json_array();
    json_put(map, "at", json_from_moment(facts->at));
    json_put(map, "until", json_from_moment(facts->until));
    json_put(map, "ongoing", json_boolean(facts->is_ongoing));
    json_put(map, "message", json_from_text(incident->text));
    json_put(map, "cause", json_from_text(incident->cause));
    json_put(map, "actor", json_from_text(incident->actor));
    json_put(map, "node", json_from_text(incident->node));
    json_put(map, "deployments", json_from_casualties(view, facts->casualties, true));
    json_put(map, "hit", json_from_casualties(view, facts->casualties, false));
    json_put(map, "origins", json_from_origins(view, incident->origins));
    for (size_t i = 0; i < incident->turns.count; i++)
        json_push(turns, json_from_turn(&incident->turns.items[i]));
    json_put(map, "events", turns);
    return map;
}

void json_put_incidents(struct json_writer *writer, const struct view *view,
                        const struct story *story)
{
    json_writer_open_list(writer, "incidents");
    for (size_t i = 0; i < story->incidents.count; i++)
        json_writer_put(writer, NULL, json_from_incident(view, &story->incidents.items[i]));
    json_writer_close(writer);
}
