/* The pods are refused by Pod Security, an admission policy or a webhook: which write, since the
 * last pod was let in, changed what it demands or of whom? */
#include "trail.h"

#include "base/span.h"

#define ENFORCE_LABEL "pod-security.kubernetes.io/enforce"

static bool is_first_revision(const struct trail *trail)
{
    return trail->suspect && trail->suspect->trigger == TRIGGER_CREATE;
}

/* A new workload has no pod of its own to clear a rule, so those beside it do. */
static struct interval since_last_pod(const struct trail *trail)
{
    const struct history *history = trail->workload->history;
    struct interval since = {last_pod_made(trail->workload, trail->symptom.at), trail->symptom.at};
    for (size_t i = 0;
         is_first_revision(trail) && i < LESSER(history->workloads.count, SEARCH_LIMIT); i++) {
        moment made = last_pod_made(history->workloads.items[i], trail->symptom.at);
        since.from = GREATER(since.from, made);
    }
    return since;
}

/* A new workload that a rule refuses can as well be at fault itself. */
static enum outcome_of_trail outcome_of_rule(const struct trail *trail)
{
    if (!trail->found.count)
        return TRAIL_COLD;
    return is_first_revision(trail) ? TRAIL_RIVAL : TRAIL_SOLE;
}

static int strictness(struct span level)
{
    return span_starts_with(level, "restricted") ? 2 : span_starts_with(level, "baseline");
}

static enum truth enforces(const struct node *namespace, const struct span *level)
{
    const char *own = node_string(field_in(namespace, FIELD("metadata", "labels", ENFORCE_LABEL)));
    return namespace ? truth_of(strictness(span_of(own)) >= strictness(*level)) : TRUTH_UNKNOWN;
}

static enum bearing bearing_on_level(const void *context, const struct edit *edit)
{
    enum truth touches = edit_touches(edit, FIELD("metadata", "labels", ENFORCE_LABEL));
    enum truth before = enforces(edit->before, context);
    enum truth after = enforces(edit->after, context);
    if (edit->effect != EDIT_CHANGE)
        return BEARING_NONE; /* no pod ever ran there under a milder level */
    if (edit->owned)
        return touches == TRUTH_NO ? BEARING_NONE : BEARING_UNKNOWN;
    if (after == TRUTH_YES && touches == TRUTH_NO &&
        edit_touches(edit, FIELD("metadata", "labels", ENFORCE_LABEL "-version")) == TRUTH_YES)
        return BEARING_UNKNOWN;
    return bearing_between(touches, before, after);
}

enum outcome_of_trail follow_pod_security(struct trail *trail)
{
    struct object_name namespace = {kind_name(KIND_NAMESPACE), NULL,
                                    trail->workload->history->namespace};
    struct inquiry inquiry = {edits_of_object(trail, namespace),
                              since_last_pod(trail),
                              ROUTE_ADMISSION,
                              BASIS_SHOWN,
                              bearing_on_level,
                              &trail->symptom.meaning.part};
    if (blame(trail, &inquiry) || is_first_revision(trail))
        return outcome_of_rule(trail);
    return name_if_unlogged(trail, namespace, ROUTE_ADMISSION, inquiry.window.from) ? TRAIL_RIVAL
                                                                                    : TRAIL_COLD;
}

/* A copy without the members that only word a refusal, or that a rotation of certificates changes.
 */
static const struct node *demands_in(struct arena *arena, const struct node *tree)
{
    static const char *const idle[] = {"message",          "messageExpression", "reason",
                                       "auditAnnotations", "caBundle",          "timeoutSeconds"};
    if (!node_count(tree))
        return tree;
    struct node *copy = arena_copy(arena, tree, sizeof *tree);
    struct node *children = ARENA_ARRAY(arena, struct node, node_count(tree));
    copy->children = children;
    copy->length = 0;
    NODE_EACH (child, tree) {
        bool is_idle = false;
        for (size_t i = 0; tree->type == NODE_MAP && i < COUNT_OF(idle); i++)
            is_idle |= text_equal(child->key, idle[i]);
        if (!is_idle)
            children[copy->length++] = *demands_in(arena, child);
    }
    return copy;
}

static bool demands_differ(const struct node *before, const struct node *after)
{
    struct arena scratch = {0};
    bool differ = !node_equal(demands_in(&scratch, before), demands_in(&scratch, after));
    arena_free(&scratch);
    return differ;
}

static enum truth binding_denies(const struct node *object)
{
    const struct node *actions = node_at(object, "spec.validationActions");
    return actions ? truth_of(node_list_has(actions, "Deny")) : TRUTH_UNKNOWN;
}

static enum bearing bearing_on_policy(const void *context, const struct edit *edit)
{
    (void)context;
    enum truth touches = edit_touches(edit, FIELD("spec"));
    if (touches == TRUTH_NO)
        return BEARING_NONE;
    if (edit->effect == EDIT_DELETE || binding_denies(edit->after) == TRUTH_NO)
        return BEARING_MENDS;
    if (!edit->owned && (edit->effect == EDIT_CREATE || binding_denies(edit->before) == TRUTH_NO))
        return BEARING_HARMS;
    bool is_idle = edit->before && edit->after &&
                   !demands_differ(node_get(edit->before, "spec"), node_get(edit->after, "spec"));
    return is_idle ? BEARING_NONE : BEARING_UNKNOWN;
}

/* A policy does nothing without its binding, so where one of them came into force, whatever was
 * done to the other before that harmed no one. */
enum outcome_of_trail follow_policy(struct trail *trail)
{
    const struct meaning *meaning = &trail->symptom.meaning;
    struct object_name objects[] = {
        {meaning->kind, NULL, span_text(trail->arena, meaning->name)},
        {arena_format(trail->arena, "%sBinding", meaning->kind), NULL,
         span_text(trail->arena, meaning->part)},
    };
    struct inquiry inquiry = {{0},         since_last_pod(trail), ROUTE_ADMISSION,
                              BASIS_SHOWN, bearing_on_policy,     NULL};
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        inquiry.edits = edits_of_object(trail, objects[i]);
        if (objects[i].name)
            blame(trail, &inquiry);
    }
    origin_list *found = &trail->found;
    if (found->count == 2) {
        struct origin later = found->items[found->items[1].at > found->items[0].at];
        if (later.basis == BASIS_SHOWN)
            found->items[--found->count - 1] = later;
        else
            mark_alternatives(trail);
    }
    if (found->count)
        return outcome_of_rule(trail);
    return !trail->suspect &&
                   name_if_unlogged(trail, objects[0], ROUTE_ADMISSION, inquiry.window.from)
               ? TRAIL_SOLE
               : TRAIL_COLD;
}

struct hook_question {
    const char *name;
    bool is_silent; /* it does not answer, so its address and its certificate count too */
};

static const struct node *hook_in(const struct node *configuration, const char *name)
{
    return node_find(node_get(configuration, "webhooks"), "name", name);
}

static bool is_in_force(const struct hook_question *question, const struct node *hook)
{
    return hook && !(question->is_silent &&
                     text_equal(node_string(node_get(hook, "failurePolicy")), "Ignore"));
}

/* With no body, nothing tells which configuration holds the webhook. */
static enum bearing bearing_on_hook(const void *context, const struct edit *edit)
{
    const struct hook_question *question = context;
    const struct node *before = hook_in(edit->before, question->name);
    const struct node *after = hook_in(edit->after, question->name);
    if ((!before && !after) || edit_touches(edit, FIELD("webhooks")) == TRUTH_NO)
        return BEARING_NONE;
    if (!is_in_force(question, after))
        return edit->after || edit->effect == EDIT_DELETE ? BEARING_MENDS : BEARING_UNKNOWN;
    if (!edit->owned &&
        (edit->effect == EDIT_CREATE || (edit->before && !is_in_force(question, before))))
        return BEARING_HARMS;
    bool differs = question->is_silent ? !node_equal(before, after) : demands_differ(before, after);
    return differs ? BEARING_UNKNOWN : BEARING_NONE;
}

static const char *const configuration_kinds[] = {"ValidatingWebhookConfiguration",
                                                  "MutatingWebhookConfiguration"};

/* The configuration that holds the webhook; its name is NULL if the evidence does not show it. */
static struct object_name find_configuration(const struct trail *trail, const char *name)
{
    const struct history *cluster = journal_history(trail->journal, trail->workload->history, NULL);
    for (size_t k = 0; name && k < COUNT_OF(configuration_kinds); k++) {
        edit_list edits =
            edits_between(journal_of_kind(trail->journal, cluster, configuration_kinds[k]),
                          MOMENT_UNKNOWN, trail->symptom.at);
        for (size_t i = edits.count; i-- > 0 && edits.count - i <= SEARCH_LIMIT;)
            if (hook_in(edits.items[i]->after, name))
                return edits.items[i]->object;
    }
    return (struct object_name){0};
}

struct origin *blame_webhook(struct trail *trail, struct object_name *configuration)
{
    const struct meaning *meaning = &trail->symptom.meaning;
    struct hook_question question = {span_text(trail->arena, meaning->name),
                                     meaning->sign == SIGN_WEBHOOK_SILENT};
    *configuration = find_configuration(trail, question.name);
    if (!configuration->name)
        return NULL;
    struct origin *origin = blame(
        trail, &(struct inquiry){edits_of_object(trail, *configuration), since_last_pod(trail),
                                 ROUTE_ADMISSION, BASIS_SHOWN, bearing_on_hook, &question});
    if (origin && origin->edit && origin->edit->before && origin->edit->after &&
        !question.is_silent)
        origin->basis = BASIS_SHOWN;
    return origin;
}

enum outcome_of_trail follow_denial(struct trail *trail)
{
    struct object_name configuration;
    blame_webhook(trail, &configuration);
    return outcome_of_rule(trail);
}
