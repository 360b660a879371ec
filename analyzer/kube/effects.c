#include "kube/effects.h"

#include "kube/argo_sync.h"
#include "kube/bounds.h"
#include "kube/placeholder.h"

static bool has_fixed_selector(const struct object *object)
{
    if ((KIND_BIT(object->kind) & PLAIN_SELECTOR_KINDS) || object->kind == KIND_ARGO_ROLLOUT)
        return false;
    return object->kind == KIND_STATEFUL_SET || !text_ends_with(object->api_version, "/v1beta1");
}

static bool is_same_part(const struct node *before, const struct node *after, const char *path)
{
    before = node_at(before, path);
    after = node_at(after, path);
    return (node_count(before) == 0 && node_count(after) == 0) || node_equal(before, after);
}

static bool is_same_selector(const struct node *before, const struct node *after)
{
    return is_same_part(before, after, "selector.matchLabels") &&
           is_same_part(before, after, "selector.matchExpressions");
}

enum truth effect_on_selector(const struct transition *transition)
{
    const struct member *running = transition->running, *proposed = transition->proposed;
    if (!has_fixed_selector(proposed->object) || !running->selector || !proposed->selector ||
        selector_has_placeholder(running->selector) || selector_has_placeholder(proposed->selector))
        return TRUTH_NO;
    /* The old APIs took a missing selector from the template's labels. */
    const struct node *before = running->spec;
    if (!node_is_set(node_get(before, "selector"))) {
        struct arena *arena = transition->scratch;
        const struct node *labels = running->maker->pod.labels;
        before = node_with(arena, NULL, "selector", node_with(arena, NULL, "matchLabels", labels));
    }
    if (!node_is_set(node_get(proposed->spec, "selector")) ||
        is_same_selector(before, transition->applied.least))
        return TRUTH_NO;
    return is_same_selector(before, transition->applied.most) ? TRUTH_UNKNOWN : TRUTH_YES;
}

struct template_effect effect_on_template(struct arena *arena, const struct transition *transition)
{
    const char *path = transition->proposed->object->kind == KIND_CRON_JOB
                           ? "jobTemplate.spec.template"
                           : "template";
    const struct node *before = node_at(transition->running->spec, path);
    const struct node *most = node_at(transition->applied.most, path);
    const struct node *least = node_at(transition->applied.least, path);
    struct template_effect effect = {0};
    if (transition->applied.basis == BASIS_NONE)
        effect.possible = template_diff(arena, most, least);

    change_list changes = template_diff(arena, before, most);
    for (size_t i = 0; i < changes.count; i++) {
        struct change change = changes.items[i];
        if (text_ends_with(change.path, "].image") && text_is_placeholder(change.after))
            LIST_PUSH(arena, effect.possible, change);
        else
            LIST_PUSH(arena, effect.sure, change);
    }
    effect.changes = effect.sure.count                                         ? TRUTH_YES
                     : effect.possible.count || transition->applied.may_garble ? TRUTH_UNKNOWN
                                                                               : TRUTH_NO;
    return effect;
}

static void **place_of(struct arena *arena, struct table *table, const struct violation *violation)
{
    const char *key = arena_format(arena, "%s %s", violation->path, violation->fault);
    return table_slot(arena, table, key, strlen(key));
}

violation_list effect_on_validity(const struct transition *transition)
{
    struct arena *scratch = transition->scratch;
    const struct object *proposed = transition->proposed->object;
    const struct applied *applied = &transition->applied;
    bool is_manifest = proposed->origin == ORIGIN_MANIFEST;
    violation_list fresh = {0};
    if (!applied->most || (is_manifest && applied->basis == BASIS_RENDER))
        return fresh;
    struct object merged = *proposed;
    merged.root = node_with(scratch, proposed->root, "spec", applied->most);
    struct validation_settings settings = {.is_server_side = applied->is_server_side};
    violation_list all = object_validate(scratch, &merged, settings);
    if (!all.count)
        return fresh;

    struct table known = {0};
    violation_list stored = object_validate(scratch, transition->running->object, settings);
    for (size_t i = 0; i < stored.count; i++)
        *place_of(scratch, &known, &stored.items[i]) = &known;
    violation_list own = object_validate(scratch, proposed, (struct validation_settings){0});
    for (size_t i = 0; i < own.count; i++) {
        if (is_manifest || own.items[i].topic != TOPIC_FIELD)
            *place_of(scratch, &known, &own.items[i]) = &known;
    }
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i].is_refusal && !*place_of(scratch, &known, &all.items[i]))
            LIST_PUSH(scratch, fresh, all.items[i]);
    }
    return fresh;
}

static bool is_spared_by_argo(const struct member *member)
{
    return argo_sync_spares_replicas(&member->space->cluster->argo_exemptions, member->object);
}

struct replica_effect effect_on_replicas(const struct transition *transition)
{
    const struct member *running = transition->running, *proposed = transition->proposed;
    const struct pod_maker *maker = running->maker;
    struct replica_effect effect = {
        .before = replicas_read(running->spec),
        .after = replicas_read(transition->applied.most),
        .least_after = replicas_read(transition->applied.least),
        .is_written = node_is_set(node_get(proposed->spec, "replicas")),
        .autoscaler = proposed->maker->autoscaler,
    };
    effect.most_before = effect.before;
    if (!effect.autoscaler && maker)
        effect.autoscaler = maker->autoscaler;
    bool stays = is_spared_by_argo(proposed) || is_spared_by_argo(running);
    if (transition->applied.basis == BASIS_RENDER && maker && maker->autoscaler) {
        effect.most_before = maker->most;
        if (amount_known(maker->least) && amount_known(maker->most))
            effect.before = LESSER(GREATER(effect.before, maker->least), maker->most);
        stays |= !effect.is_written && !node_is_set(node_get(running->spec, "replicas"));
    }
    if (stays)
        effect.after = effect.least_after = effect.most_before = effect.before;
    return effect;
}
