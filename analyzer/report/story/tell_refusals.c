/* Entries for the requests of people and pipelines that the API server refused. */
#include "telling.h"

#include "decode/http_status.h"
#include "history/chain.h"

static void collect_refusals(struct arena *arena, const struct life *life, observation_list *all)
{
    for (size_t i = 0; i < life->records.count; i++) {
        const struct observation *record = life->records.items[i];
        if (record->code >= HTTP_BAD_REQUEST && record->code != HTTP_NOT_FOUND &&
            record->code != HTTP_CONFLICT && !record->is_dry_run && write_is_by_client(record))
            LIST_PUSH(arena, *all, record);
    }
}

/* Equal for the retries of one request. Each eviction is refused in other words. */
static int compare_requests(const struct observation *a, const struct observation *b)
{
    int order = text_compare(a->actor->user, b->actor->user);
    order = order ? order : COMPARE(a->kind, b->kind);
    order = order ? order : strcmp(request_name(a), request_name(b));
    if (order || a->subresource == SUBRESOURCE_EVICTION)
        return order;
    return text_compare(a->details->refusal, b->details->refusal);
}

static int compare_refusals(const void *left, const void *right)
{
    const struct observation *a = *(const struct observation *const *)left;
    const struct observation *b = *(const struct observation *const *)right;
    int order = compare_requests(a, b);
    order = order ? order : COMPARE(a->at, b->at);
    return order ? order : text_compare(a->source.audit_id, b->source.audit_id);
}

static void tell_refusal(struct telling *telling, const struct observation *first, size_t count,
                         moment last)
{
    bool names_kind = !kind_is_workload(first->kind) && first->subresource != SUBRESOURCE_EVICTION;
    struct entry *entry = tell(telling, ENTRY_REFUSAL, first->at, "%s%s%s%s refused%s",
                               request_name(first), names_kind ? " of a " : "",
                               names_kind ? kind_name(first->kind) : "", telling_by(telling, first),
                               count > 1 ? arena_format(telling->arena, " %zu times", count) : "");
    entry->until = count > 1 ? last : MOMENT_UNKNOWN;
    tell_source(telling, entry, first);
    tell_detail(telling, entry,
                text_or(first->details->refusal,
                        arena_format(telling->arena, "HTTP status %u", (unsigned)first->code)));
}

void tell_refusals(struct telling *telling)
{
    const struct workload *workload = telling->workload;
    observation_list all = {0};
    collect_refusals(telling->arena, workload->life, &all);
    for (size_t i = 0; i < workload->replica_sets.count; i++)
        collect_refusals(telling->arena, workload->replica_sets.items[i], &all);
    for (size_t i = 0; i < workload->pods.count; i++)
        collect_refusals(telling->arena, workload->pods.items[i], &all);
    LIST_SORT(all, compare_refusals);

    for (size_t first = 0, end = 0; first < all.count; first = end) {
        for (end = first + 1; end < all.count; end++) {
            if (compare_requests(all.items[first], all.items[end]) != 0 ||
                all.items[end]->at - all.items[end - 1]->at > RETRY_GAP)
                break;
        }
        tell_refusal(telling, all.items[first], end - first, all.items[end - 1]->at);
    }
}
