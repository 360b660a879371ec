/* Which targets are judged. A root or a plain file that a release renders is judged as that release
 * has it, and not a second time by itself; the releases in it likewise. */
#include "rendering.h"

struct choice {
    struct rendering *all;
    struct table wanted; /* files that any release's target uses */
    struct table taken;  /* files that one uses which is reached */
};

static bool supersedes(const struct render_target *target)
{
    return target->release && target->job->state != JOB_WITHHELD;
}

static void add_inputs(struct rendering *all, const struct job *job, struct table *set)
{
    for (size_t i = 0; i < job->inputs.count; i++)
        path_set_add(all, set, job->inputs.items[i]);
}

static void reach(struct choice *choice, struct render_target *target)
{
    if (target->is_reached)
        return;
    target->is_reached = true;
    if (supersedes(target)) {
        add_inputs(choice->all, target->job, &choice->taken);
        add_inputs(choice->all, target->job, &choice->all->used_files);
    }
    for (size_t i = 0; i < target->children.count; i++)
        reach(choice, target->children.items[i]);
}

static bool renders_itself(const struct render_target *target)
{
    for (size_t i = 0; i < target->children.count; i++) {
        const text_list *inputs = &target->children.items[i]->job->inputs;
        for (size_t k = 0; k < inputs->count; k++)
            if (text_equal(inputs->items[k], target->file))
                return true;
    }
    return false;
}

/* The user's --values and --set ask for the chart itself. */
static bool is_asked_for(const struct render_target *target)
{
    const struct recipe *recipe = target->job ? &target->job->recipe : NULL;
    return recipe && (recipe->value_files.count || recipe->flags.count);
}

enum pass { PASS_UNWANTED, PASS_SELF_RENDERING, PASS_REST, PASS_COUNT };

static bool is_start(const struct choice *choice, const struct render_target *target,
                     enum pass pass)
{
    if (target->release || target->is_reached)
        return false;
    if (pass == PASS_UNWANTED)
        return is_asked_for(target) || !path_set_has(&choice->wanted, target->file);
    return !path_set_has(&choice->taken, target->file) &&
           (pass == PASS_REST || renders_itself(target));
}

static void note_shown(struct rendering *all, struct render_target *target)
{
    const text_list *inputs = &target->job->inputs;
    for (size_t i = 0; i < inputs->count; i++)
        if (!text_equal(inputs->items[i], target->file) && (!target->release || supersedes(target)))
            path_set_add(all, &all->included_files, inputs->items[i]);
    if (target->joins_parent)
        return;
    void **slot = table_slot(all->arena, &all->scopes, TABLE_KEY(target->scope));
    if (!*slot)
        *slot = target;
}

void targets_select(struct rendering *all)
{
    struct choice choice = {.all = all};
    const target_list *targets = &all->targets;
    for (size_t i = 0; i < targets->count; i++)
        if (supersedes(targets->items[i]))
            add_inputs(all, targets->items[i]->job, &choice.wanted);
    for (enum pass pass = 0; pass < PASS_COUNT; pass++)
        for (size_t i = 0; i < targets->count; i++)
            if (is_start(&choice, targets->items[i], pass))
                reach(&choice, targets->items[i]);

    /* A parent comes before its children. */
    for (size_t i = 0; i < targets->count; i++) {
        struct render_target *target = targets->items[i];
        if (target->release)
            target->is_shown = target->joins_parent ? target->parent->is_shown : target->is_reached;
        else
            target->is_shown = is_asked_for(target) || !path_set_has(&choice.taken, target->file);
        if (target->is_shown && target->job)
            note_shown(all, target);
    }
}
