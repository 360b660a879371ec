#include "telling.h"

#include "analysis/privacy.h"
#include "base/bisect.h"
#include "history/actor.h"

struct sample sample_shown_at(const struct workload *workload, moment at)
{
    const struct sample *sample = workload_sample_at(workload, at);
    if (sample && sample->at == at && at >= workload->history->end &&
        sample > workload->samples.items && !amount_known(sample->counts.ready) &&
        !amount_known(sample->counts.desired))
        sample--;
    return sample ? *sample : (struct sample){at, counts_unknown, false};
}

void entry_count_at(const struct telling *telling, struct entry *entry, moment at)
{
    struct sample sample = sample_shown_at(telling->workload, at);
    entry->counted_at = at;
    entry->ready = sample.counts.ready;
    entry->desired = sample.counts.desired;
    entry->is_inferred = sample.is_inferred;
}

/* The record of the last step at that very moment, if there is one. */
static const struct source *source_at(const struct workload *workload, moment at)
{
    size_t leading;
    BISECT(leading, workload->steps.count, workload->steps.items[leading].at <= at);
    const struct step *step = leading > 0 ? &workload->steps.items[leading - 1] : NULL;
    return step && step->at == at && step->after ? &step->after->proof->source : NULL;
}

struct entry *tell(struct telling *telling, enum entry_kind kind, moment at, const char *format,
                   ...)
{
    struct entry *entry = ARENA_NEW(telling->arena, struct entry);
    *entry = (struct entry){.kind = kind,
                            .at = at,
                            .placed_at = at,
                            .source = source_at(telling->workload, at),
                            .until = MOMENT_UNKNOWN};
    entry_count_at(telling, entry, at);
    va_list arguments;
    va_start(arguments, format);
    entry->text = arena_vformat(telling->arena, format, arguments);
    va_end(arguments);
    LIST_PUSH(telling->arena, telling->chapter->entries, entry);
    return entry;
}

void tell_detail(struct telling *telling, struct entry *entry, const char *text)
{
    if (text_is_empty(text))
        return;
    const char *safe = privacy_text(telling->view->privacy, text);
    LIST_PUSH(telling->arena, entry->details, prose_shorten(telling->arena, safe, LONGEST_DETAIL));
}

void tell_source(struct telling *telling, struct entry *entry, const struct observation *record)
{
    if (!record)
        return;
    entry->source = &record->source;
    entry->actor = privacy_user(telling->view->privacy, actor_user(record->actor));
    *table_slot(telling->arena, &telling->told, TABLE_KEY(record)) = entry;
}

const char *telling_by(const struct telling *telling, const struct observation *write)
{
    if (write && actor_role(write->actor) == ROLE_AUTOSCALER)
        return " by the autoscaler";
    struct author author = author_describe(telling->view, write ? write->actor : NULL);
    return text_or(prose_prefixed(telling->arena, " by ", author_name(telling->arena, &author)),
                   "");
}

/* Its first ReplicaSet, or else the ControllerRevision that it was made from. */
static const struct life *holder_of(const struct life *life)
{
    for (size_t i = 0; i < life->states.count; i++) {
        const struct life *owner = life->states.items[i].owner;
        if (owner && owner->kind == KIND_REPLICA_SET)
            return owner;
    }
    return pod_group_of(life) ? pod_group_of(life)->holder : NULL;
}

int32_t revision_of(const struct workload *workload, const struct life *life, moment at)
{
    if (life && life->kind == KIND_POD)
        life = holder_of(life);
    if (!life)
        return 0;
    const struct state *state = life_state_at(life, at);
    if (state && state->revision && !state->is_inferred)
        return state->revision;

    /* Its rollout is one of the last two, unless one with no date may have come between. */
    const struct rollout *rollout = workload_rollout_at(workload, at);
    if (rollout && rollout < &LIST_LAST(workload->rollouts) && !moment_known(rollout[1].started_at))
        return 0;
    if (rollout && rollout_holder(rollout) != life && rollout > workload->rollouts.items)
        rollout--;
    return rollout && rollout_holder(rollout) == life ? rollout->revision : 0;
}

struct placed {
    struct entry *entry;
    size_t place;
};

static int compare_placed(const void *left, const void *right)
{
    const struct placed *a = left;
    const struct placed *b = right;
    return a->entry->placed_at != b->entry->placed_at
               ? COMPARE(a->entry->placed_at, b->entry->placed_at)
               : COMPARE(a->place, b->place);
}

/* Entries of one moment keep the order in which they were told: causes before their effects. */
void entries_sort(struct arena *arena, entry_list *entries)
{
    struct placed *placed = ARENA_ARRAY(arena, struct placed, entries->count);
    for (size_t i = 0; i < entries->count; i++)
        placed[i] = (struct placed){entries->items[i], i};
    list_sort(placed, entries->count, sizeof *placed, compare_placed);
    for (size_t i = 0; i < entries->count; i++)
        entries->items[i] = placed[i].entry;
}
