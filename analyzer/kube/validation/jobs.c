/* Jobs, alone or as a CronJob's template. */
#include "base/span.h"
#include "between.h"
#include "kube/placeholder.h"
#include "kube/pod_labels.h"

#include <inttypes.h>

enum { MOST_INDEXED_PARALLELISM = 100000 };

/* A Job with neither count gets 1 for both; a CronJob's template gets no defaults. */
static int64_t completions_of(const struct frame *job)
{
    bool has_default = job->via == Job_spec && is_absent(job, JobSpec_parallelism);
    return number_of(job, JobSpec_completions, has_default ? 1 : UNKNOWN_NUMBER);
}

static void require_at_most(const struct frame *at, enum api_field field, int64_t most,
                            const char *what)
{
    if (most >= 0 && number_of(at, field, 0) > most)
        refuse_value(at, field, NULL, "may not be above %s (%" PRId64 ")", what, most);
}

static void validate_indexing(const struct frame *at)
{
    const char *mode = word_of(at, JobSpec_completionMode, "NonIndexed");
    if (is_given(at, JobSpec_maxFailedIndexes))
        require(at, JobSpec_backoffLimitPerIndex, "with maxFailedIndexes");
    if (text_equal(mode, "NonIndexed")) {
        static const char reason[] = "unless completionMode is Indexed";
        forbid(at, JobSpec_backoffLimitPerIndex, reason);
        forbid(at, JobSpec_maxFailedIndexes, reason);
        forbid(at, JobSpec_successPolicy, reason);
    } else if (text_equal(mode, "Indexed")) {
        if (at->via != Job_spec || is_given(at, JobSpec_parallelism))
            require(at, JobSpec_completions, "where completionMode is Indexed");
        require_at_most(at, JobSpec_parallelism, MOST_INDEXED_PARALLELISM,
                        "an indexed Job's limit");
        require_at_most(at, JobSpec_maxFailedIndexes, completions_of(at), "completions");
    }
}

static bool misses_own_pods(const struct frame *at)
{
    struct arena *arena = at->walk->arena;
    const struct node *template = value_of(at, JobSpec_template),
                      *metadata = node_get(template, "metadata");
    struct pod_labels labels = {.written = node_index_of(arena, node_get(metadata, "labels"))};
    struct selector selector;
    return !node_is_placeholder(template) && !node_is_placeholder(metadata) &&
           selector_read(arena, value_of(at, JobSpec_selector), &selector) &&
           pod_labels_match(&labels, &selector) == MATCH_NONE;
}

/* Whether the selector asks for more than the labels that the server makes up for a Job. */
static bool has_own_label(const struct frame *at)
{
    const struct node *labels = node_get(value_of(at, JobSpec_selector), "matchLabels");
    NODE_EACH (label, labels) {
        if (!text_ends_with(label->key, "controller-uid") &&
            !text_ends_with(label->key, "job-name") && !text_is_placeholder(label->key))
            return true;
    }
    return false;
}

static void validate_job_selector(const struct frame *at)
{
    if (at->via != Job_spec) {
        forbid(at, JobSpec_selector, "in a CronJob");
        if (is_on(at, JobSpec_manualSelector))
            refuse(at, JobSpec_manualSelector, "may not be true in a CronJob");
    } else if (is_on(at, JobSpec_manualSelector)) {
        require(at, JobSpec_selector, "with manualSelector");
        if (misses_own_pods(at))
            refuse(at, JobSpec_selector, "does not match the labels of the template");
    } else if (is_off(at, JobSpec_manualSelector) && has_own_label(at)) {
        refuse(at, JobSpec_selector, "may not be set unless manualSelector is true");
    }
}

void validate_job(struct frame *at)
{
    validate_indexing(at);
    validate_job_selector(at);
    if (is_given(at, JobSpec_podFailurePolicy) &&
        text_equal(word_of(at, JobSpec_podReplacementPolicy, NULL), "TerminatingOrFailed"))
        refuse_value(at, JobSpec_podReplacementPolicy, NULL,
                     "must be Failed with a podFailurePolicy");
    if (is_absent(at, JobSpec_podFailurePolicy))
        return;
    const struct node *pod = node_get(value_of(at, JobSpec_template), "spec");
    at->walk->has_open_container =
        !node_is(pod, NODE_MAP) ||
        gather_names(at->walk, JobSpec_podFailurePolicy, node_get(pod, "containers"), "name") ||
        gather_names(at->walk, JobSpec_podFailurePolicy, node_get(pod, "initContainers"), "name");
}

void validate_failure_rule(struct frame *at)
{
    CHOOSE_ONE(at, true, PodFailurePolicyRule_onExitCodes, PodFailurePolicyRule_onPodConditions);
    if (text_equal(word_of(at, PodFailurePolicyRule_action, NULL), "FailIndex") &&
        is_absent(enclosing(at, API_JobSpec), JobSpec_backoffLimitPerIndex))
        refuse_value(at, PodFailurePolicyRule_action, NULL, "needs backoffLimitPerIndex");
}

void validate_exit_codes(struct frame *at)
{
    struct walk *walk = at->walk;
    const char *container =
        known_text(value_of(at, PodFailurePolicyOnExitCodesRequirement_containerName));
    if (container && !walk->has_open_container &&
        !names_have(walk->arena, &walk->names, JobSpec_podFailurePolicy, container))
        refuse_value(at, PodFailurePolicyOnExitCodesRequirement_containerName, NULL,
                     "must name a container of the template");

    enum api_field field = PodFailurePolicyOnExitCodesRequirement_values;
    bool is_in =
        text_equal(word_of(at, PodFailurePolicyOnExitCodesRequirement_operator, NULL), "In");
    const struct node *codes = value_of(at, field);
    int64_t previous = INT64_MIN, code;
    NODE_EACH (item, codes) {
        if (!node_integer(item, &code))
            continue;
        if (code == 0 && is_in)
            refuse_value(at, field, item, "may not be the code of success");
        else if (code <= previous)
            refuse_value(at, field, item, "must be above the code before it");
        previous = code;
    }
}

/* How many indexes "1,3-5" lists; unknown unless they rise and stay below `limit`. */
static amount count_indexes(struct span text, int64_t limit)
{
    int64_t count = 0, last = -1;
    if (span_ends_in(text, ','))
        return AMOUNT_UNKNOWN;
    while (text.length) {
        struct span interval = take_until(&text, ',');
        bool has_end = span_contains(interval, "-");
        int64_t from, to;
        if (!span_to_integer(take_until(&interval, '-'), &from) || from <= last)
            return AMOUNT_UNKNOWN;
        to = from;
        if ((has_end && (!span_to_integer(interval, &to) || to <= from)) || to >= limit)
            return AMOUNT_UNKNOWN;
        count += to - from + 1;
        last = to;
    }
    return count;
}

void validate_success_rule(struct frame *at)
{
    enum api_field count = SuccessPolicyRule_succeededCount;
    enum api_field indexes = SuccessPolicyRule_succeededIndexes;
    if (!value_of(at, count) && !value_of(at, indexes))
        refuse(at, NO_FIELD, "needs succeededCount or succeededIndexes");
    int64_t completions = completions_of(enclosing(at, API_JobSpec));
    const char *text = known_text(value_of(at, indexes));
    amount listed = text ? count_indexes(span_of(text), completions < 0 ? INT32_MAX : completions)
                         : completions;
    if (text && !amount_known(listed))
        refuse_value(at, indexes, NULL, "must list rising indexes below completions, as in 0,2-4");
    require_at_most(at, count, listed, text ? "the number of succeededIndexes" : "completions");
}
