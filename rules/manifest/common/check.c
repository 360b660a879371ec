#include "manifest/common/check.h"
#include "kube/workload_kind.h"

const struct node *spec_field(const struct member *member, const char *path)
{
    return field_or_parent(member->spec, path);
}

const struct member *member_autoscaler(const struct member *member)
{
    const struct pod_maker *maker = member->maker;
    return maker->partner && member->object->kind == KIND_DEPLOYMENT
               ? maker->partner->maker->autoscaler
               : maker->autoscaler;
}

const char *replicas_phrase(struct arena *arena, const struct member *member)
{
    amount least = member->maker->least;
    return arena_format(arena, "%" PRId64 " replica%s%s", least, text_plural(least),
                        member_autoscaler(member) ? " (its autoscaler's minimum)" : "");
}

struct strategy member_strategy(const struct member *member)
{
    struct strategy strategy = *member->maker->strategy;
    bool is_refused = strategy_is_stepwise(&strategy) && strategy.max_surge.value == 0 &&
                      strategy.max_unavailable.value == 0;
    if ((member->maker->partner && member->object->kind == KIND_DEPLOYMENT) || is_refused)
        strategy.type = STRATEGY_UNKNOWN;
    return strategy;
}

const struct node *bound_field(const struct member *member, const char *name)
{
    static const char *const places[KIND_COUNT] = {
        [KIND_DEPLOYMENT] = "strategy.rollingUpdate",
        [KIND_STATEFUL_SET] = "updateStrategy.rollingUpdate",
        [KIND_DAEMON_SET] = "updateStrategy.rollingUpdate",
        [KIND_ARGO_ROLLOUT] = "strategy.canary",
        [KIND_DEPLOYMENT_CONFIG] = "strategy.rollingParams",
    };
    return field_or_parent(spec_field(member, places[member->object->kind]), name);
}

bool must_surge(const struct member *member)
{
    struct strategy strategy = member_strategy(member);
    amount replicas = member->maker->least;
    if (member->object->kind == KIND_DAEMON_SET)
        return strategy.type == STRATEGY_ROLLING && strategy.max_surge.value > 0;
    if (strategy.type == STRATEGY_UNKNOWN || replicas <= 0)
        return false;
    return strategy.has_no_ceiling ||
           (strategy_is_stepwise(&strategy) && strategy.max_surge.value != 0 &&
            bounds_resolve(&strategy, replicas).unavailable == 0);
}

void cite_member(struct verdicts *out, struct finding *finding, const struct member *other,
                 const char *path, const char *note)
{
    finding_cite(out, finding, source_of_field(other->object, spec_field(other, path)), note);
}

bool can_tell_absence(struct verdicts *out, const struct object_set *set,
                      const struct member *member)
{
    if (set->is_whole ? member->space->has_pods : member->space->lists_pods)
        return true;
    verdict_unknown(out, subject_of_object(member->object),
                    "the workloads or pods of its namespace, as manifests or a dump");
    return false;
}

/* The workload of the same name, which a selector was most likely meant for; or NULL. */
static const struct member *namesake(const struct member *member)
{
    static const enum kind kinds[] = {KIND_DEPLOYMENT, KIND_STATEFUL_SET, KIND_DAEMON_SET,
                                      KIND_ARGO_ROLLOUT, KIND_DEPLOYMENT_CONFIG};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct member_range found = space_find(member->space, kinds[i], member->object->name);
        if (found.count)
            return nearest_definitions(found, member).items;
    }
    return NULL;
}

/* A workload of the member's name shows where its pods were meant to come from. */
static const char *needs_to_find_pods(struct arena *arena, const struct object_set *set,
                                      const struct member *member)
{
    const struct space *space = member->space;
    bool has_all_pods = set->is_whole || (member->object->origin != ORIGIN_MANIFEST &&
                                          (space->listed_kinds & KIND_BIT(KIND_POD)));
    if (has_all_pods)
        return NULL;
    if (member->selection->has_foreign_key && space->cluster->may_label_pods)
        return "a dump of the pods, since a Role here lets a program label them";
    if (namesake(member))
        return NULL;
    if (text_equal(member->object->namespace, "kube-system"))
        return "a dump of the pods, since those of a control plane have no manifest";
    return needs_of_pod_source(arena, member);
}

const char *needs_of_pod_source(struct arena *arena, const struct member *member)
{
    const struct space *space = member->space;
    if (member->elsewhere)
        return arena_format(arena, "--scope, to say whether it is applied with %s of %s",
                            object_title(arena, member->elsewhere),
                            text_or(member->elsewhere->scope, "the other files"));
    if (!space->pod_source)
        return NULL;
    return arena_format(arena, "a dump of the namespace, since %s may make pods there",
                        object_title(arena, space->pod_source));
}

/* Whether the walk has just met the first of its object's definitions, and all the others follow.
 */
static bool selects_each_definition(const struct nearby *walk, const struct member *met)
{
    struct member_range nearest = nearest_definitions(met->definitions, walk->other);
    size_t last = walk->next - 1 + nearest.count - 1;
    return met == nearest.items && last < walk->list->count &&
           walk->list->items[last].member == &nearest.items[nearest.count - 1];
}

static bool selects_nothing(struct verdicts *out, const struct object_set *set,
                            const struct member *member)
{
    const struct selection *selection = member->selection;
    if (!selection)
        return false;
    const struct object *other = NULL, *in_part = NULL;
    struct nearby walk = {.list = &selection->matches, .other = member};
    for (const struct selected *selected; (selected = nearby_next(&walk));) {
        /* A hook's pod has ended by the time that anything is sent to it, unless by a hook. */
        if (selected->member->is_hook && !object_is_hook(member->object))
            continue;
        if (selected->match == MATCH_UNKNOWN) {
            other = other ? other : selected->member->object;
            continue;
        }
        if (selects_each_definition(&walk, selected->member))
            return false;
        in_part = selected->member->object;
        nearby_skip_object(&walk, selected->member);
    }
    const char *needs = "the manifests with their placeholders filled in";
    if (in_part)
        needs = arena_format(
            out->arena, "one environment at a time, since it selects only some definitions of %s",
            object_title(out->arena, in_part));
    else if (other && !pod_template_node(other))
        needs = arena_format(
            out->arena, "a dump of the pods: %s has these labels, so an operator may make them",
            object_title(out->arena, other));
    else if (!other && !selector_has_placeholder(member->selector))
        needs = needs_to_find_pods(out->arena, set, member);
    if (!needs)
        return can_tell_absence(out, set, member);
    verdict_unknown(out, subject_of_object(member->object), needs);
    return false;
}

void report_if_selects_nothing(struct verdicts *out, const struct object_set *set,
                               const struct member *member)
{
    if (!selects_nothing(out, set, member))
        return;
    struct finding *finding = object_finding(out, member->object, spec_field(member, "selector"),
                                             "selects %s, which matches no pod and no pod template",
                                             selector_format(out->arena, member->selector));
    const struct member *meant = namesake(member);
    struct selector labels;
    if (!meant || !selector_read_map(out->arena, meant->maker->pod.labels, &labels) ||
        !labels.requirements.count)
        return;
    finding->detail =
        arena_format(out->arena, "the pods of %s %s have %s", meant->object->kind_name,
                     meant->object->name, selector_format(out->arena, &labels));
    cite_member(out, finding, meant, "template.metadata.labels", "those labels");
    if (kind_is_workload(meant->object->kind))
        subject_join_workload(&finding->subject, meant->object->kind, meant->object->name);
}
