#include "base/table.h"
#include "decode/http_status.h"
#include "history/actor.h"
#include "support/history_finding.h"
#include "support/needs.h"

/* The same request, refused in the same words. */
struct refusal {
    const struct observation *first, *last;
    size_t count;
};

/* Clients expect these answers, and retry or go on. */
static bool is_routine(const struct observation *write)
{
    enum sign sign = refusal_meaning(write->details->refusal).sign;
    if (write->code == HTTP_CONFLICT)
        return sign != SIGN_FIELD_CONFLICT;
    if (write->code == HTTP_NOT_FOUND)
        return write->verb != VERB_CREATE;
    return write->code == HTTP_TOO_MANY_REQUESTS || write->code == HTTP_UNAUTHORIZED ||
           write->code < HTTP_BAD_REQUEST || sign == SIGN_NAMESPACE_ENDING;
}

static bool is_refused_change(const struct observation *write)
{
    bool is_change =
        write->subresource == SUBRESOURCE_NONE || write->subresource == SUBRESOURCE_SCALE;
    return is_change && write->kind != KIND_EVENT && kind_name(write->kind) && !write->is_dry_run &&
           write_is_by_client(write) && !is_routine(write);
}

static const char *verb_of(const struct observation *write)
{
    if (write->subresource == SUBRESOURCE_SCALE)
        return "scale";
    if (write->verb == VERB_DELETE || write->verb == VERB_DELETE_COLLECTION)
        return "delete";
    return write->verb == VERB_CREATE ? "create" : "change";
}

static struct subject subject_of_write(const struct history *history,
                                       const struct observation *write)
{
    const struct life *life = write->name ? history_find(history, write->kind, write->name) : NULL;
    if (life)
        return subject_of_life(life);
    struct subject subject = {.cluster = history->cluster,
                              .namespace = history->namespace,
                              .name = write->name,
                              .kind = kind_name(write->kind)};
    if (kind_is_workload(write->kind))
        subject_join_workload(&subject, write->kind, write->name);
    return subject;
}

static void report(struct verdicts *out, const struct history *history,
                   const struct refusal *refusal)
{
    const struct observation *write = refusal->first;
    struct subject subject = subject_of_write(history, write);
    struct finding *finding = verdict_finding(
        out, subject, "A request to %s %s was refused%s (HTTP %u)", verb_of(write),
        subject_title(out->arena, &subject),
        refusal->count > 1 ? arena_format(out->arena, " %zu times", refusal->count) : "",
        (unsigned)write->code);
    finding_harm(out, finding);
    finding->at = write->at;
    finding->until = refusal->count > 1 ? refusal->last->at : MOMENT_UNKNOWN;
    if (write->details->refusal)
        finding->detail = text_excerpt(out->arena, write->details->refusal);
    finding_blame(out, finding, write, "the request");
    finding_cite_record(out, finding, refusal->last, "the last try");
}

static void check(struct verdicts *out, const struct history *history)
{
    struct table refusals = {0};
    for (size_t i = 0; i < history->refusals.count; i++) {
        const struct observation *write = history->refusals.items[i];
        if (!is_refused_change(write))
            continue;
        const void *key[] = {actor_user(write->actor), kind_name(write->kind), write->name,
                             verb_of(write), write->details->refusal};
        void **slot = table_slot(out->arena, &refusals, TABLE_KEY(key));
        struct refusal *refusal = *slot ? *slot : ARENA_NEW(out->arena, struct refusal);
        *refusal = (struct refusal){*slot ? refusal->first : write, write, refusal->count + 1};
        *slot = refusal;
    }
    for (size_t i = 0; i < refusals.entries.count; i++)
        report(out, history, refusals.entries.items[i].value);
    evidence_require_of_all(out, history, NEED_REQUESTS);
}

const struct rule rule_change_refused = {
    .id = "change-refused",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_NOTE,
    .summary = "The API server refused a person's or a pipeline's write",
    .why = "Whoever sent it may believe that it took effect. In an incident, a refused fix "
           "explains why nothing changed.",
    .fix = "Fix what the server objects to, and send the request again.",
    .on = ANY_WORKLOAD,
    .needs = KIND_BIT(KIND_DEPLOYMENT),
    .check_namespace = check,
};
