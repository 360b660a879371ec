#include "rules/prevention.h"

#include "base/bisect.h"
#include "explain/harm.h"
#include "explain/surroundings.h"
#include "explain/unguarded.h"
#include "history/applied.h"
#include "history/chain.h"

/* service-will-starve looks at every pod of the namespace, so it is tried only this often there. */
enum { WHOLE_NAMESPACE_TRIALS = 16 };

#define CAUSE(name) (1U << CAUSE_##name)
#define ANY_CAUSE (~0U)
#define FAILURES (CAUSE(CRASHED) | CAUSE(OOM_KILLED) | CAUSE(LIVENESS))
#define REMOVALS (CAUSE(DELETED) | CAUSE(EVICTED) | CAUSE(PREEMPTED) | CAUSE(NODE_LOST))

struct inquiry {
    struct run *run;
    struct arena *arena, scratch;
    const struct history *history;
    struct rule_settings settings;
    struct surroundings surroundings;
    struct table telling_states; /* by life */
    unsigned whole_namespace_trials;
};

static bool follows_unguarded_rollout(const struct finding *finding)
{
    return unguarded_rollout_at(finding->harm->capacity->workload, finding->at) != NULL;
}

/* A budget restrains neither the kubelet nor a taint. */
static bool is_through_eviction_api(const struct finding *finding)
{
    return finding->harm->lead.meaning.sign == SIGN_NONE;
}

static bool is_of_one_node(const struct finding *finding)
{
    return explanations_share_node(&finding->harm->lead, finding->harm->all);
}

static bool is_about_placement(const struct finding *finding)
{
    return finding->harm->lead.meaning.misfits & (MISFIT_ANTI_AFFINITY | MISFIT_PORTS);
}

static bool is_about_attachment(const struct finding *finding)
{
    enum sign sign = finding->harm->lead.meaning.sign;
    return sign == SIGN_VOLUME_IN_USE || sign == SIGN_CLAIM_IN_USE;
}

static const struct candidate {
    const char *harms[2]; /* ids of history rules; the second may be NULL */
    unsigned causes;
    const char *rule;
    bool (*applies)(const struct finding *finding); /* may be NULL */
} candidates[] = {
#define LOSSES "outage", "unavailable-exceeded"
#define HOLDUPS "rollout-stalled", "rollout-failing"
    {{"outage"}, CAUSE(ROLLOUT), "rollout-drops-all", NULL},
    {{"outage"}, CAUSE(ROLLOUT), "strategy-recreate", NULL},
    {{"outage"}, CAUSE(EVICTED), "pdb-missing", is_through_eviction_api},
    {{"outage"}, CAUSE(EVICTED) | CAUSE(NODE_LOST), "pinned-to-node", NULL},
    {{"outage"}, CAUSE(EVICTED) | CAUSE(NODE_LOST), "replicas-not-spread", is_of_one_node},
    {{"outage"}, REMOVALS, "single-replica", NULL},
    {{LOSSES}, FAILURES, "readiness-probe-missing", follows_unguarded_rollout},
    {{LOSSES}, CAUSE(LIVENESS), "probes-identical", NULL},
    {{HOLDUPS}, CAUSE(LIVENESS), "liveness-too-early", NULL},
    {{HOLDUPS}, CAUSE(LIVENESS), "probes-identical", NULL},
    {{HOLDUPS}, CAUSE(NOT_READY), "probe-port-unknown", NULL},
    {{HOLDUPS}, CAUSE(NOT_READY), "deadline-too-short", NULL},
    {{HOLDUPS}, CAUSE(UNSCHEDULABLE), "placement-blocks-rollout", is_about_placement},
    {{HOLDUPS}, CAUSE(VOLUME), "volume-blocks-rollout", is_about_attachment},
    {{HOLDUPS}, CAUSE(QUOTA), "quota-blocks-rollout", NULL},
    {{"rollout-unguarded"}, ANY_CAUSE, "readiness-probe-missing", NULL},
    {{"recreate-downtime"}, ANY_CAUSE, "strategy-recreate", NULL},
    {{"killed-at-grace"}, ANY_CAUSE, "prestop-exceeds-grace", NULL},
    {{"eviction-blocked"}, ANY_CAUSE, "pdb-blocks-eviction", NULL},
    {{"eviction-blocked"}, ANY_CAUSE, "pdb-overlap", NULL},
    {{"replicas-contested"}, ANY_CAUSE, "hpa-replicas-conflict", NULL},
    {{"replicas-reset"}, ANY_CAUSE, "replicas-will-drop", NULL},
    {{"left-paused"}, ANY_CAUSE, "will-not-roll", NULL},
    {{"service-starved"}, ANY_CAUSE, "service-will-starve", NULL},
    {{"adopted-and-removed"}, ANY_CAUSE, "will-adopt", NULL},
};

typedef LIST(const struct rule *) rule_list;

static bool is_for(const struct candidate *row, const struct rule *rule)
{
    return text_equal(row->harms[0], rule->id) || text_equal(row->harms[1], rule->id);
}

prevention_candidates preventions_of_rule(struct arena *arena, const struct rule *rule)
{
    prevention_candidates list = {0};
    for (const struct candidate *row = candidates; row < candidates + COUNT_OF(candidates); row++)
        if (is_for(row, rule))
            LIST_PUSH(arena, list,
                      (struct prevention_candidate){rule_find(row->rule),
                                                    row->causes == ANY_CAUSE ? 0 : row->causes});
    return list;
}

static rule_list candidates_for(struct arena *arena, const struct finding *finding)
{
    rule_list rules = {0};
    unsigned cause = 1U << finding->harm->lead.cause;
    for (const struct candidate *row = candidates; row < candidates + COUNT_OF(candidates); row++)
        if ((row->causes & cause) && is_for(row, finding->rule) &&
            (!row->applies || row->applies(finding)))
            LIST_PUSH(arena, rules, rule_find(row->rule));
    return rules;
}

static bool is_described(const struct state *state)
{
    return state && state->spec && state->spec->root;
}

static void add_object(struct inquiry *inquiry, object_list *objects, const struct life *life,
                       const struct state *state)
{
    if (is_described(state) && !state->is_gone)
        LIST_PUSH(&inquiry->scratch, *objects,
                  life_object(inquiry->run, &inquiry->scratch, life, state));
}

static bool is_telling(const struct state *state)
{
    return is_described(state) || state->is_gone;
}

static const state_list *telling_states(struct inquiry *inquiry, const struct life *life)
{
    void **slot = table_slot(inquiry->arena, &inquiry->telling_states, TABLE_KEY(life));
    if (*slot)
        return *slot;
    state_list *states = *slot = ARENA_NEW(inquiry->arena, state_list);
    for (size_t i = 0; i < life->states.count; i++)
        if (is_telling(&life->states.items[i]))
            LIST_PUSH(inquiry->arena, *states, &life->states.items[i]);
    return states;
}

/* Where the evidence lacks the spec of that time, the next one that it has stands in. */
static const struct state *described_at(struct inquiry *inquiry, const struct life *life, moment at)
{
    const struct state *state = life_state_at(life, at);
    if (!state && life->created <= at)
        state = life->states.items;
    if (!state || is_telling(state))
        return state;
    const state_list *telling = telling_states(inquiry, life);
    size_t earlier;
    BISECT(earlier, telling->count, telling->items[earlier] < state);
    return earlier < telling->count ? telling->items[earlier] : NULL;
}

/* The Deployment while it had the template of the revision at fault. */
static const struct state *state_at_fault(struct inquiry *inquiry, const struct finding *finding)
{
    const struct life *life = finding->harm->capacity->workload->life;
    const struct state *state = described_at(inquiry, life, finding->at);
    const struct rollout *rollout =
        workload_rollout(finding->harm->capacity->workload, finding->revision);
    bool is_about_bounds = finding->harm->lead.cause == CAUSE_ROLLOUT;
    if (!rollout || !rollout->spec || is_about_bounds)
        return state;
    if (state_template_id(state) != rollout->spec->template_id)
        state = described_at(inquiry, life, rollout->started_at);
    return state_template_id(state) == rollout->spec->template_id ? state : NULL;
}

static void try_manifest_rules(struct inquiry *inquiry, const struct finding *finding,
                               struct verdicts *out)
{
    const struct life *life = finding->harm->capacity->workload->life;
    const struct state *state = state_at_fault(inquiry, finding);
    if (!is_described(state))
        return;

    object_list objects = {0};
    add_object(inquiry, &objects, life, state);
    life_list others = surroundings_of(&inquiry->surroundings, &inquiry->scratch, life->name,
                                       state->spec->template, finding->at);
    for (size_t i = 0; i < others.count; i++)
        add_object(inquiry, &objects, others.items[i],
                   described_at(inquiry, others.items[i], finding->at));
    rules_judge_objects(&objects, &inquiry->settings, 1, out);
}

/* The write behind a finding, as a change that is still to be applied. */
struct replay {
    const struct life *life;
    const struct state *state;
    object_list running;
};

static const struct state *last_template_change(const struct life *life)
{
    const struct state *state = life_last_state(life);
    for (; state > life->states.items; state--)
        if (templates_differ(state - 1, state))
            return state;
    return NULL;
}

static struct replay replay_of(struct inquiry *inquiry, const struct finding *finding)
{
    struct replay replay = {0};
    if (finding->harm->capacity) {
        replay.life = finding->harm->capacity->workload->life;
        replay.state = finding->is_ongoing ? last_template_change(replay.life)
                                           : life_state_at(replay.life, finding->at);
        if (replay.state)
            add_object(inquiry, &replay.running, replay.life,
                       life_state_before(replay.life, replay.state));
    } else if (text_equal(finding->subject.kind, kind_name(KIND_REPLICA_SET))) {
        const struct life *set =
            history_find(inquiry->history, KIND_REPLICA_SET, finding->subject.name);
        const struct state *adoption = set ? life_state_at(set, finding->at) : NULL;
        if (adoption && adoption->owner) {
            replay = (struct replay){
                adoption->owner, described_at(inquiry, adoption->owner, finding->at), {0}};
            add_object(inquiry, &replay.running, set, life_state_at(set, finding->at - 1));
        }
    } else if (inquiry->whole_namespace_trials++ < WHOLE_NAMESPACE_TRIALS) {
        replay.life = history_find(inquiry->history, KIND_SERVICE, finding->subject.name);
        replay.state = replay.life ? life_state_at(replay.life, finding->at) : NULL;
        history_objects(inquiry->run, &inquiry->scratch, inquiry->history, finding->at - 1,
                        &replay.running);
    }
    return replay;
}

static void try_change_rules(struct inquiry *inquiry, const struct finding *finding,
                             struct verdicts *out)
{
    struct replay replay = replay_of(inquiry, finding);
    object_list proposed = {0};
    add_object(inquiry, &proposed, replay.life, replay.state);
    if (!proposed.count || !replay.running.count)
        return;
    const struct node *manifest =
        applied_manifest(&inquiry->scratch, replay.state->write,
                         life_state_before(replay.life, replay.state), replay.state);
    proposed.items[0].origin = ORIGIN_MANIFEST;
    proposed.items[0].cluster = proposed.items[0].uid = NULL;
    proposed.items[0].root = manifest ? manifest : proposed.items[0].root;
    rules_judge_change(&replay.running, &proposed, out);
}

static const char *keep_text(struct arena *arena, const char *text)
{
    return text ? arena_text(arena, text, strlen(text)) : NULL;
}

static void inquire(struct inquiry *inquiry, struct finding *finding)
{
    rule_list rules = candidates_for(&inquiry->scratch, finding);
    if (!rules.count || finding->at == MOMENT_UNKNOWN)
        return;
    struct verdicts fired = {.arena = &inquiry->scratch};
    if (rules.items[0]->group == GROUP_MANIFEST)
        try_manifest_rules(inquiry, finding, &fired);
    else
        try_change_rules(inquiry, finding, &fired);

    for (size_t i = 0; i < rules.count; i++) {
        for (size_t f = 0; f < fired.findings.count; f++) {
            const struct finding *warning = fired.findings.items[f];
            if (warning->rule == rules.items[i]) {
                LIST_PUSH(inquiry->arena, finding->prevented_by,
                          (struct prevention){warning->rule,
                                              keep_text(inquiry->arena, warning->message),
                                              keep_text(inquiry->arena, warning->fix)});
                break;
            }
        }
    }
}

void preventions_find(struct run *run, struct arena *arena, const struct history *history,
                      const struct rule_settings *settings, finding_list findings)
{
    struct inquiry inquiry = {
        .run = run, .arena = arena, .history = history, .settings = *settings};
    inquiry.surroundings = (struct surroundings){.arena = arena, .history = history};
    inquiry.settings.is_whole = true;
    for (size_t i = 0; i < findings.count; i++) {
        inquire(&inquiry, findings.items[i]);
        arena_reset(&inquiry.scratch);
    }
    arena_free(&inquiry.scratch);
}
