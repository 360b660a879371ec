#include "workload_json.h"

void json_open_life(struct json_writer *writer, const struct life *life)
{
    json_writer_open_map(writer, NULL);
    json_writer_put(writer, "cluster", json_from_text(life->history->cluster));
    json_writer_put(writer, "namespace", json_from_text(life->history->namespace));
    json_writer_put(writer, "name", json_from_text(life->name));
    json_writer_put(writer, "uid", json_from_text(life->uid));
}

json_t *json_from_change(const struct change *change)
{
    json_t *map = json_object();
    json_put(map, "path", json_from_text(change->path));
    json_put(map, "label", json_from_text(change->label));
    json_put(map, "before", json_from_text(change->before));
    json_put(map, "after", json_from_text(change->after));
    return map;
}

json_t *json_from_changes(const change_list *changes)
{
    json_t *list = json_array();
    for (size_t i = 0; i < changes->count; i++)
        json_push(list, json_from_change(&changes->items[i]));
    return list;
}

static json_t *json_from_release(const struct release *release)
{
    if (!release->tool && !release->chart && !release->commit)
        return json_null();
    json_t *map = json_object();
    json_put(map, "tool", json_from_text(release->tool));
    json_put(map, "name", json_from_text(release->name));
    json_put(map, "chart", json_from_text(release->chart));
    json_put(map, "commit", json_from_text(release->commit));
    json_put(map, "mayBeStale", json_boolean(release->may_be_stale));
    return map;
}

static json_t *json_from_revision(const struct workload *workload, const struct revision *revision)
{
    const struct rollout *rollout = revision->rollout;
    json_t *map = json_object();
    json_put(map, "revision", json_from_ordinal(rollout->revision));
    json_put(map, json_holder_key(workload),
             json_from_text(rollout->group ? rollout->group->name : NULL));
    json_put(map, "trigger", json_from_text(trigger_name(rollout->trigger)));
    json_put(map, "rollbackOf", json_from_ordinal(rollout->rollback_of));
    json_put(map, "actor", json_from_text(revision->author.user));
    json_put(map, "impersonated", json_from_text(revision->author.impersonated));
    json_put(map, "client", json_from_text(revision->author.client));
    json_put(map, "fieldManager", json_from_text(revision->author.manager));
    json_put(map, "address", json_from_text(revision->author.address));
    json_put(map, "changeCause", json_from_text(revision->change_cause));
    json_put(map, "release", json_from_release(&revision->release));
    json_put(map, "startedAt", json_from_moment(rollout->started_at));
    json_put(map, "endedAt", json_from_moment(rollout->ended_at));
    json_put(map, "stalledAt", json_from_moment(rollout->stalled_at));
    json_put(map, "outcome", json_from_text(outcome_name(rollout->outcome)));
    json_put(map, "lacks", json_from_text(holder_lack_name(rollout_lack(rollout))));
    json_put(map, "pruned", json_boolean(revision->is_pruned));
    json_put(map, "changes",
             rollout->are_changes_known ? json_from_changes(&revision->changes) : json_null());

    json_t *evidence = json_array();
    if (rollout->write && rollout->write != rollout->proof)
        json_push(evidence, json_from_source(&rollout->write->source));
    json_push(evidence, json_from_source(&rollout->proof->source));
    json_put(map, "evidence", evidence);
    return map;
}

void json_put_rollouts(struct json_writer *writer, const struct view *view,
                       const struct workload *workload)
{
    revision_list revisions = revisions_describe(view, workload);
    json_writer_open_list(writer, "rollouts");
    for (size_t i = 0; i < revisions.count; i++)
        json_writer_put(writer, NULL, json_from_revision(workload, &revisions.items[i]));
    json_writer_close(writer);
}

void json_put_counts(json_t *map, const struct sample *sample)
{
    const struct counts *counts = &sample->counts;
    json_put(map, "desired", json_from_amount(counts->desired));
    json_put(map, "requested", json_from_amount(counts->requested));
    json_put(map, "active", json_from_amount(counts->active));
    json_put(map, "ready", json_from_amount(counts->ready));
    json_put(map, "available", json_from_amount(counts->available));
    json_put(map, "terminating", json_from_amount(counts->terminating));
    json_put(map, "ceiling", json_from_amount(counts->ceiling));
    json_put(map, "floor", json_from_amount(counts->floor));
    json_put(map, "inferred", json_boolean(sample->is_inferred));
}
