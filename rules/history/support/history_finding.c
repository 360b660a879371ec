#include "history_finding.h"

#include "history/actor.h"

struct subject subject_of_life(const struct life *life)
{
    const struct state *state = life_last_with_spec(life);
    const struct workload *workload = history_workload_of(life);
    if (!state)
        state = life_last_state(life);
    return (struct subject){
        .cluster = life->history->cluster,
        .namespace = life->history->namespace,
        .name = life->name,
        .uid = life->uid,
        .kind = kind_name(life->kind),
        .workload = workload ? workload->life->name : NULL,
        .workload_kind = workload ? workload->life->kind : KIND_OTHER,
        .labels = state->labels,
        .annotations = state->annotations,
        .template_annotations =
            state->spec ? node_at(state->spec->template, "metadata.annotations") : NULL,
    };
}

struct harm *finding_harm(struct verdicts *out, struct finding *finding)
{
    if (!finding->harm) {
        finding->harm = ARENA_NEW(out->arena, struct harm);
        finding->harm->capacity = out->capacity;
        finding->harm->lead = explanation_of(CAUSE_UNKNOWN, MOMENT_UNKNOWN, NULL);
    }
    return finding->harm;
}

struct finding *life_finding(struct verdicts *out, const struct life *life, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct finding *finding = verdict_titled_finding(out, subject_of_life(life), format, arguments);
    va_end(arguments);
    finding_harm(out, finding)->life = life;
    return finding;
}

void finding_identify_by_revision(struct finding *finding, int32_t revision)
{
    finding->revision = revision;
    finding->is_by_revision = true;
}

void finding_identify_by_known_revision(struct finding *finding, int32_t revision)
{
    finding->revision = revision;
    finding->is_by_revision = revision > 0;
}

void finding_cover(struct finding *finding, struct stretch stretch)
{
    finding->at = stretch.at;
    finding->until = stretch.has_ended ? stretch.seen_until : MOMENT_UNKNOWN;
    finding->is_ongoing = stretch.is_ongoing;
}

void finding_cover_from(struct finding *finding, struct stretch stretch, const struct state *state)
{
    finding_cover(finding, stretch);
    if (!state->write && stretch.is_ongoing && !observation_is_logged(state->proof))
        finding->at = MOMENT_UNKNOWN;
}

void finding_cite_record(struct verdicts *out, struct finding *finding,
                         const struct observation *record, const char *note)
{
    if (!record)
        return;
    for (size_t i = 0; i < finding->citations.count; i++) {
        const struct source *cited = &finding->citations.items[i].source;
        if (source_compare(cited, &record->source) == 0 &&
            text_equal(cited->audit_id, record->source.audit_id))
            return;
    }
    finding_cite(out, finding, record->source, note);
}

void finding_blame(struct verdicts *out, struct finding *finding, const struct observation *write,
                   const char *note)
{
    if (!write)
        return;
    finding_harm(out, finding)->write = write;
    finding->actor = actor_user(write->actor);
    finding_cite_record(out, finding, write, note);
}

static void cite_pod(struct verdicts *out, struct finding *finding, const struct explanation *about)
{
    const char *note = NULL;
    if (about->pod)
        note = arena_format(out->arena, "pod %s %s", text_or(about->pod->name, UNNAMED),
                            cause_phrase(about->cause, 1));
    finding_cite_record(out, finding, about->proof, note);
}

void finding_explain(struct verdicts *out, struct finding *finding, const struct explanation *lead,
                     explanation_list all)
{
    finding_harm(out, finding)->lead = *lead;
    finding->harm->all = all;
    finding->cause = cause_name(lead->cause);
    finding->detail = explanation_text(out->arena, lead, all);
    finding->node = lead->node;
    finding->node_last_heard = lead->node_last_heard;
    cite_pod(out, finding, lead);
    for (size_t i = 0, cited = 1; i < all.count && cited < CITED_PODS; i++) {
        if (all.items[i].cause == lead->cause && all.items[i].pod != lead->pod) {
            cite_pod(out, finding, &all.items[i]);
            cited++;
        }
    }
    finding_blame(out, finding, lead->write, NOTE_ORIGIN);
}
