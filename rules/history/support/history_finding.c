#include "rules/history_finding.h"

#include "base/bisect.h"
#include "base/table.h"
#include "base/utf8.h"
#include "history/actor.h"

enum { EXCERPT_CHARACTERS = 300, CITED_PODS = 4 };

struct stretch stretch_ended(moment at, moment until)
{
    return (struct stretch){.at = at, .seen_until = GREATER(at, until), .has_ended = true};
}

struct stretch stretch_from(const struct history *history, moment at, moment cut)
{
    if (moment_known(cut))
        return stretch_ended(at, cut);
    return (struct stretch){.at = at, .seen_until = GREATER(at, history->end), .is_ongoing = true};
}

int64_t stretch_length(struct stretch stretch)
{
    bool is_known = moment_known(stretch.at) && moment_known(stretch.seen_until);
    return is_known ? stretch.seen_until - stretch.at : 0;
}

const char *stretch_text(struct arena *arena, struct stretch stretch)
{
    int64_t length = stretch_length(stretch);
    if (stretch.has_ended)
        return arena_format(arena, " for %s", duration_format(length).text);
    if (length < SECOND)
        return stretch.is_ongoing ? " at the end of the evidence" : "";
    return arena_format(arena, " for at least %s%s", duration_format(length).text,
                        stretch.is_ongoing ? ", up to the end of the evidence" : "");
}

struct subject subject_of_life(const struct life *life)
{
    const struct state *state = life_last_with_spec(life);
    const struct deployment *deployment = history_deployment_of(life);
    if (!state)
        state = life_last_state(life);
    return (struct subject){
        .cluster = life->history->cluster,
        .namespace = life->history->namespace,
        .name = life->name,
        .uid = life->uid,
        .kind = kind_name(life->kind),
        .deployment = deployment ? deployment->life->name : NULL,
        .labels = state->labels,
        .annotations = state->annotations,
        .template_annotations =
            state->spec ? node_at(state->spec->template, "metadata.annotations") : NULL,
    };
}

struct finding *life_finding(struct verdicts *out, const struct life *life, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct finding *finding = verdict_titled_finding(out, subject_of_life(life), format, arguments);
    va_end(arguments);
    return finding;
}

void finding_identify_by_revision(struct finding *finding, int32_t revision)
{
    finding->revision = revision;
    finding->is_by_revision = true;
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
    finding->actor = actor_user(write->actor);
    finding_cite_record(out, finding, write, note);
}

const char *text_excerpt(struct arena *arena, const char *text)
{
    struct span line = {text, strcspn(text, "\r\n")}, rest = line;
    for (size_t taken = 0; rest.length && taken < EXCERPT_CHARACTERS; taken++)
        utf8_take(&rest);
    return arena_format(arena, "%.*s%s", (int)(line.length - rest.length), text,
                        rest.length ? "..." : "");
}

const char *rollout_title(struct arena *arena, const struct rollout *rollout)
{
    if (rollout->revision > 0)
        return arena_format(arena, "revision %d", rollout->revision);
    if (rollout->replica_set)
        return replica_set_title(arena, rollout->replica_set, MOMENT_NEVER);
    return "a revision";
}

const char *replica_set_title(struct arena *arena, const struct life *replica_set, moment at)
{
    const struct state *state = life_state_at(replica_set, at);
    /* A ReplicaSet that was never used again has had one number only. */
    const struct state *last = life_last_state(replica_set);
    if ((!state || !state->revision) && !state_annotation(last, REVISION_HISTORY_ANNOTATION))
        state = last;
    if (state && state->revision > 0)
        return arena_format(arena, "revision %d", state->revision);
    return arena_format(arena, "ReplicaSet %s", text_or(replica_set->name, UNNAMED));
}

/* A pod that has just been released has no owner any more. */
static const struct life *owner_of(const struct life *pod, moment at)
{
    const struct state *state = life_state_at(pod, at);
    for (state = state ? state : pod->states.items; state; state = life_state_before(pod, state))
        if (state->owner)
            return state->owner;
    return NULL;
}

/* The pods that share one cause. */
struct victims {
    size_t count;
    const struct life *owner; /* of them all, or NULL */
    bool share_node;
};

static struct victims count_victims(const struct explanation *lead, explanation_list all)
{
    struct victims victims = {1, owner_of(lead->pod, lead->at), lead->node != NULL};
    struct arena arena = {0};
    struct table seen = {0};
    for (size_t i = 0; i < all.count; i++) {
        const struct explanation *other = &all.items[i];
        if (other->cause != lead->cause || !other->pod || other->pod == lead->pod)
            continue;
        void **slot = table_slot(&arena, &seen, TABLE_KEY(other->pod));
        victims.count += *slot == NULL;
        *slot = &victims;
        if (owner_of(other->pod, other->at) != victims.owner)
            victims.owner = NULL;
        victims.share_node &= other->node == lead->node;
    }
    arena_free(&arena);
    return victims;
}

static bool has_several_containers(const struct life *pod)
{
    const struct state *state = life_last_with_spec(pod);
    const struct node *spec = state ? state->spec->root : NULL;
    return node_count(node_get(spec, "containers")) + node_count(node_get(spec, "initContainers")) >
           1;
}

const char *explanation_text(struct arena *arena, const struct explanation *lead,
                             explanation_list all)
{
    struct buffer text = {0};
    if (lead->pod) {
        struct victims victims = count_victims(lead, all);
        buffer_format(&text, "%zu pod%s", victims.count, text_plural((int64_t)victims.count));
        if (victims.owner)
            buffer_format(&text, " of %s", replica_set_title(arena, victims.owner, lead->at));
        if (victims.share_node)
            buffer_format(&text, " on %s", lead->node);
        buffer_format(&text, " %s", cause_phrase(lead->cause, victims.count));
    } else if (lead->cause != CAUSE_UNKNOWN) {
        buffer_format(&text, "pods %s", cause_phrase(lead->cause, 2));
    } else {
        return NULL;
    }
    if (!text_is_empty(lead->detail)) {
        bool names_container = lead->container && has_several_containers(lead->pod);
        buffer_format(&text, " (%s%s%s)", names_container ? lead->container : "",
                      names_container ? ": " : "", text_excerpt(arena, lead->detail));
    }
    return buffer_finish(&text, arena);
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
    finding_blame(out, finding, lead->write, "the request that started it");
}

const struct teardown *life_teardown(const struct life *life)
{
    const struct history *history = life->history;
    size_t past;
    BISECT(past, history->teardowns.count,
           history->teardowns.items[past].until <= life->states.items[0].at);
    return past < history->teardowns.count ? &history->teardowns.items[past] : NULL;
}

moment life_doomed_at(const struct life *life)
{
    const struct teardown *teardown = life_teardown(life);
    return teardown ? teardown->at : MOMENT_NEVER;
}
