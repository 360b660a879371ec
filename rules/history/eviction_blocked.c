#include "base/table.h"
#include "decode/http_status.h"
#include "support/history_finding.h"
#include "support/needs.h"

struct attempt {
    const struct observation *request;
    const struct life *pod;
};

typedef LIST(struct attempt) attempt_list;

/* 429 is also the answer of a server that sheds load, and 500 that of a pod with two budgets. */
static bool is_refused_by_budget(const struct observation *request)
{
    const char *message = request->details->refusal;
    if (request->code == HTTP_TOO_MANY_REQUESTS && text_is_empty(message))
        return true;
    return refusal_meaning(message).sign == SIGN_BUDGET;
}

static int compare_attempts(const void *left, const void *right)
{
    const struct attempt *a = left, *b = right;
    if (a->request->at != b->request->at)
        return COMPARE(a->request->at, b->request->at);
    int order = text_compare(a->pod->name, b->pod->name);
    return order ? order : COMPARE(a->request->code, b->request->code);
}

static attempt_list find_attempts(struct arena *arena, const struct workload *workload)
{
    attempt_list attempts = {0};
    for (size_t i = 0; i < workload->pods.count; i++) {
        const struct life *pod = workload->pods.items[i];
        for (size_t r = 0; r < pod->records.count; r++) {
            const struct observation *request = pod->records.items[r];
            if (request->subresource == SUBRESOURCE_EVICTION && !request->is_dry_run &&
                request->at < workload->deleting_since &&
                (observation_took_effect(request) || is_refused_by_budget(request)))
                LIST_PUSH(arena, attempts, (struct attempt){request, pod});
        }
    }
    LIST_SORT(attempts, compare_attempts);
    return attempts;
}

/* From a first refusal until every refused pod has been evicted, or the tries stop. */
struct siege {
    const struct attempt *first, *last;
    size_t refusals, pods, pods_left;
    int64_t longest_wait;
};

static struct siege follow(struct arena *arena, const struct attempt *first,
                           const struct attempt *end)
{
    struct siege siege = {.first = first, .last = first};
    struct table refused = {0};
    moment progress = first->request->at;
    for (const struct attempt *attempt = first; attempt < end; attempt++) {
        moment at = attempt->request->at;
        if (at - siege.last->request->at > DRAIN_RETRY_LIMIT)
            break;
        siege.last = attempt;
        siege.longest_wait = GREATER(siege.longest_wait, at - progress);
        void **slot = table_slot(arena, &refused, TABLE_KEY(attempt->pod));
        bool is_refusal = !observation_took_effect(attempt->request);
        siege.refusals += is_refusal;
        siege.pods += is_refusal && !*slot;
        siege.pods_left += (size_t)is_refusal - (*slot != NULL);
        *slot = is_refusal ? (void *)attempt : NULL;
        progress = is_refusal ? progress : at;
        if (siege.pods_left == 0)
            break;
    }
    return siege;
}

static void report(struct verdicts *out, const struct workload *workload, const struct siege *siege)
{
    const struct observation *first = siege->first->request, *last = siege->last->request;
    const char *outcome =
        siege->pods_left ? arena_format(out->arena, "no retry succeeded for %zu", siege->pods_left)
                         : arena_format(out->arena, "retries succeeded within %s",
                                        duration_format(last->at - first->at).text);
    struct finding *finding = life_finding(
        out, workload->life, "had the eviction of %zu pod%s refused by a budget %zu time%s; %s",
        siege->pods, text_plural((int64_t)siege->pods), siege->refusals,
        text_plural((int64_t)siege->refusals), outcome);
    bool may_have_passed = workload->has_lost_records && last->at - first->at <= PACED_DRAIN;
    bool was_paced = !siege->pods_left && siege->longest_wait <= PACED_DRAIN;
    if (may_have_passed || was_paced)
        finding->severity = SEVERITY_NOTE;
    if (was_paced)
        finding->fix = "None is needed: the budget only paced the drain.";
    finding_cover(finding, stretch_ended(first->at, last->at));
    if (first->details->refusal)
        finding->detail = text_excerpt(out->arena, first->details->refusal);
    finding_blame(out, finding, first, "the first refusal");
    finding_cite_record(out, finding, last, "the last try");
}

static void check(struct verdicts *out, const struct workload *workload)
{
    attempt_list attempts = find_attempts(out->arena, workload);
    for (size_t i = 0; i < attempts.count; i++) {
        if (observation_took_effect(attempts.items[i].request))
            continue;
        struct siege siege =
            follow(out->arena, &attempts.items[i], attempts.items + attempts.count);
        report(out, workload, &siege);
        i = (size_t)(siege.last - attempts.items);
    }
    evidence_require(out, workload, NEED_REQUESTS);
}

const struct rule rule_eviction_blocked = {
    .id = "eviction-blocked",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "A PodDisruptionBudget refused to let a pod be evicted",
    .why =
        "A drain retries until it times out, and holds up node upgrades and scale-downs meanwhile. "
        "It is a note where a retry soon succeeded, since then the budget only paced the drain.",
    .fix = "Let the budget allow one disruption when all replicas are healthy, and fix the pods "
           "that are not.",
    .thresholds =
        THRESHOLDS({"It is a note if every refused pod went in the end, and no wait for a success "
                    "was longer than",
                    PACED_DRAIN, false},
                   {"Tries belong to one drain if they are closer than", DRAIN_RETRY_LIMIT, false}),
    .on = ANY_WORKLOAD,
    .needs = POD_HISTORY_KINDS,
    .check_workload = check,
};
