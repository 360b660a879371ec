/* Runs the manifest rules. */
#include "base/pool.h"
#include "kube/definitions.h"
#include "kube/workload_kind.h"
#include "rules/object_finding.h"
#include "rules/rule.h"

/* What a thread takes at a time. */
enum { MEMBERS_PER_SHARE = 256 };

struct manifest_rules {
    LIST(const struct rule *) all;
    kind_set on;
};

static struct manifest_rules find_rules(struct arena *arena)
{
    struct manifest_rules rules = {0};
    for (size_t i = 0; i < rule_count(); i++) {
        if (rule_at(i)->group == GROUP_MANIFEST) {
            LIST_PUSH(arena, rules.all, rule_at(i));
            rules.on |= rule_at(i)->on;
        }
    }
    return rules;
}

static bool is_judged(const struct member *member)
{
    const struct object *object = member->object;
    if (object->is_context)
        return false;
    /* A stored object always has a spec, so here the evidence did not show it. */
    if (!member->spec && object->origin != ORIGIN_MANIFEST)
        return false;
    if (!object->owner || member->is_workload)
        return true;
    /* What a controller made from another object would only repeat that object's findings. */
    return !(KIND_BIT(object->kind) & POD_MAKER_KINDS & ~KIND_BIT(KIND_CRON_JOB)) &&
           !text_equal(object->owner->kind, kind_name(KIND_SCALED_OBJECT));
}

/* The one workload that a Service, a budget or an autoscaler is for; else NULL. */
static const struct object *workload_served(const struct member *member)
{
    const struct autoscaler *scaler = member->autoscaler;
    if (scaler) {
        struct member_range found =
            space_find(member->space, scaler->target_kind, scaler->target_name);
        return found.count && kind_is_workload(scaler->target_kind) ? found.items[0].object : NULL;
    }
    if (!member->selection)
        return NULL;
    const struct object *served = NULL;
    struct nearby walk = {.list = &member->selection->matches, .other = member};
    for (const struct selected *selected; (selected = nearby_next(&walk));) {
        const struct object *object = selected->member->object;
        /* A set is in order of kind, so the copies of a workload that was found need no look. */
        if (served && !kind_is_workload(object->kind))
            break;
        if (served)
            return NULL;
        if (kind_is_workload(object->kind))
            served = object;
        nearby_skip_object(&walk, selected->member);
    }
    return served;
}

static void judge_member(const struct manifest_rules *rules, const struct object_set *set,
                         const struct member *member, struct arena *scratch, struct verdicts *out)
{
    size_t first = out->findings.count;

    /* A log holds what the API server accepted, and no text to correct. */
    violation_list violations = {0};
    if (member->object->origin != ORIGIN_LOG)
        violations = object_validate(scratch, member->object,
                                     (struct validation_settings){.kube_minor = set->kube_minor});
    for (size_t i = 0; i < rules->all.count; i++) {
        out->rule = rules->all.items[i];
        if (!(out->rule->on & KIND_BIT(member->object->kind)))
            continue;
        size_t before = verdicts_count(out);
        if (out->rule->check_object)
            out->rule->check_object(out, set, member);
        else if (violations.count)
            out->rule->check_violations(out, member->object, &violations);
        if (verdicts_count(out) == before)
            doubt_silence(out, member->object);
    }
    for (size_t i = first; !member->maker && i < out->findings.count; i++) {
        struct subject *subject = &out->findings.items[i]->subject;
        const struct object *served = subject->workload ? NULL : workload_served(member);
        if (served)
            subject_join_workload(subject, served->kind, served->name);
    }
}

struct work {
    struct manifest_rules rules;
    const struct rule_settings *settings;
    unsigned jobs;
    struct verdicts *out;

    struct object_set set;     /* the part in hand */
    struct verdicts *verdicts; /* of each of its shares */
};

static void judge_share(void *context, size_t index, struct arena *arena)
{
    const struct work *work = context;
    struct verdicts out = {.arena = arena};
    struct arena scratch = {0};
    size_t end = LESSER((index + 1) * MEMBERS_PER_SHARE, work->set.members.count);
    for (size_t i = index * MEMBERS_PER_SHARE; i < end; i++) {
        const struct member *member = &work->set.members.items[i];
        if ((KIND_BIT(member->object->kind) & work->rules.on) && is_judged(member))
            judge_member(&work->rules, &work->set, member, &scratch, &out);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    work->verdicts[index] = out;
}

static size_t shares_of(size_t members)
{
    return (members + MEMBERS_PER_SHARE - 1) / MEMBERS_PER_SHARE;
}

static void judge_part(void *context, struct object_set *part)
{
    struct work *work = context;
    part->kube_minor = work->settings->kube_minor;
    part->is_whole = work->settings->is_whole;
    if (!work->settings->are_scopes_given)
        object_set_relate_scopes(part);

    work->set = *part;
    size_t shares = shares_of(part->members.count);
    pool_fill_arena(work->out->arena, work->jobs, shares, judge_share, work);
    for (size_t i = 0; i < shares; i++)
        verdicts_add(work->out, &work->verdicts[i]);
}

void rules_judge_objects(const object_list *objects, const struct rule_settings *settings,
                         unsigned jobs, struct verdicts *out)
{
    struct arena arena = {0};
    size_t shares = shares_of(objects->count);
    struct work work = {.rules = find_rules(&arena),
                        .settings = settings,
                        .jobs = shares > 1 ? jobs : 1,
                        .out = out,
                        .verdicts = ARENA_ARRAY(&arena, struct verdicts, shares)};
    object_set_visit(objects, work.jobs, judge_part, &work);
    arena_free(&arena);
}
