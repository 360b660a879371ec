#include "report/revision.h"

#include "analysis/privacy.h"
#include "history/actor.h"
#include "report/prose.h"

#define LONGEST_VALUE ((size_t)40)

struct author author_describe(const struct view *view, const struct actor *actor)
{
    if (!actor)
        return (struct author){0};

    /* The rest of a user agent is its platform and build. */
    const char *client = text_is_empty(actor->agent)
                             ? NULL
                             : arena_text(view->arena, actor->agent, strcspn(actor->agent, " "));
    return (struct author){
        .user = privacy_user(view->privacy, actor_user(actor)),
        .impersonated = privacy_user(view->privacy, actor->impersonated),
        .client = privacy_wording(view->privacy, client),
        .manager = privacy_wording(view->privacy, actor->manager),
        .address = privacy_address(view->privacy, actor->address),
    };
}

const char *author_name(struct arena *arena, const struct author *author)
{
    if (!author->user)
        return NULL;
    if (!author->impersonated)
        return actor_short_name(author->user);
    return arena_format(arena, "%s as %s", actor_short_name(author->user),
                        actor_short_name(author->impersonated));
}

const char *author_means(struct arena *arena, const struct author *author)
{
    const char *parts[] = {author->client, prose_prefixed(arena, "field manager ", author->manager),
                           prose_prefixed(arena, "from ", author->address)};
    return prose_join(arena, parts, COUNT_OF(parts));
}

change_list changes_mask(const struct view *view, const change_list *changes)
{
    change_list masked = {0};
    for (size_t i = 0; i < changes->count; i++)
        LIST_PUSH(view->arena, masked, privacy_change(view->privacy, &changes->items[i]));
    return masked;
}

static struct revision revision_describe(const struct view *view, const struct workload *workload,
                                         const struct rollout *rollout)
{
    const struct rollout *previous = rollout > workload->rollouts.items ? rollout - 1 : NULL;
    return (struct revision){
        .rollout = rollout,
        .author = author_describe(view, rollout->write ? rollout->write->actor : NULL),
        .release = release_describe(view, workload, rollout),
        .change_cause = privacy_text(view->privacy, rollout->change_cause),
        .is_cause_inherited = rollout->change_cause && previous &&
                              text_equal(rollout->change_cause, previous->change_cause),
        .changes = changes_mask(view, &rollout->changes),
        .is_pruned = rollout_holder(rollout) && life_last_state(rollout_holder(rollout))->is_gone,
    };
}

revision_list revisions_describe(const struct view *view, const struct workload *workload)
{
    revision_list revisions = {0};
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct rollout *rollout = &workload->rollouts.items[i];
        if (filter_keeps_rollout(view->filter, rollout))
            LIST_PUSH(view->arena, revisions, revision_describe(view, workload, rollout));
    }
    return revisions;
}

const char *revision_heading(struct arena *arena, const struct rollout *rollout)
{
    return rollout->revision ? arena_format(arena, "Revision %d", rollout->revision) : "A revision";
}

const char *revision_trigger_text(struct arena *arena, const struct rollout *rollout)
{
    switch (rollout->trigger) {
    case TRIGGER_CREATE:
        return "first revision";
    case TRIGGER_TEMPLATE:
        return "template change";
    case TRIGGER_RESTART:
        return "restart";
    case TRIGGER_ROLLBACK:
        return rollout->rollback_of ? arena_format(arena, "rollback to %d", rollout->rollback_of)
                                    : "rollback";
    default:
        return NULL;
    }
}

const char *rollout_elapsed_text(struct arena *arena, const struct rollout *rollout, moment at)
{
    const char *length = prose_between(arena, rollout->started_at, at);
    if (length && at - rollout->started_at < INSTANT)
        return "at once";
    return prose_prefixed(arena, "after ", length);
}

const char *revision_outcome_text(struct arena *arena, const struct rollout *rollout)
{
    if (rollout->outcome == OUTCOME_IN_PROGRESS)
        return "in progress";
    moment end = rollout->outcome == OUTCOME_STALLED ? rollout->stalled_at : rollout->ended_at;
    const char *length = rollout_elapsed_text(arena, rollout, end);
    const char *outcome = outcome_name(rollout->outcome);
    return outcome && length ? arena_format(arena, "%s %s", outcome, length) : outcome;
}

struct change change_abridge(struct arena *arena, const struct change *change)
{
    struct change brief = *change;
    if (!change->before || !change->after) {
        brief.before = prose_shorten(arena, change->before, 2 * LONGEST_VALUE);
        brief.after = prose_shorten(arena, change->after, 2 * LONGEST_VALUE);
        return brief;
    }

    bool is_image = text_ends_with(change->path, ".image");
    bool is_long = GREATER(strlen(change->before), strlen(change->after)) > LONGEST_VALUE;
    size_t shared = 0;
    for (size_t i = 0; change->before[i] && change->before[i] == change->after[i]; i++) {
        if (is_image ? change->before[i] == '/' : is_long && strchr(",/ &", change->before[i]))
            shared = i + 1;
    }
    const char *lead = shared > 0 && !is_image ? "…" : "";
    brief.before = prose_shorten(arena, prose_prefixed(arena, lead, change->before + shared),
                                 is_image ? SIZE_MAX : LONGEST_VALUE);
    brief.after = prose_shorten(arena, prose_prefixed(arena, lead, change->after + shared),
                                is_image ? SIZE_MAX : LONGEST_VALUE);
    return text_equal(brief.before, brief.after) ? *change : brief;
}

const char *change_values_text(struct arena *arena, const struct change *change)
{
    if (!change->before || !change->after)
        return arena_format(arena, "%s: %s", change->after ? "added" : "removed",
                            text_or(change->after, text_or(change->before, "")));
    if (text_equal(change->before, change->after))
        return "changed (masked)";
    return arena_format(arena, "%s → %s", change->before, change->after);
}
