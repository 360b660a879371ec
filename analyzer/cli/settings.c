#include "cli/settings.h"

#include "analysis/baseline.h"
#include "analysis/config.h"
#include "analysis/privacy.h"
#include "analysis/suppression.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/zone.h"
#include "cli/overwrite.h"
#include "report/repository.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define MOST_JOBS 256
#define MOST_MINOR_DIGITS 3

static bool read_jobs(struct invocation *call)
{
    const char *typed = call->values[OPTION_JOBS];
    int64_t jobs = typed ? 0 : pool_usable_cores();
    if (typed && (!span_to_integer(span_of(typed), &jobs) || jobs < 1 || jobs > MOST_JOBS))
        return error_set(&call->error, "--jobs takes a number from 1 to %d, not \"%s\"", MOST_JOBS,
                         typed);
    call->request.jobs = (unsigned)jobs;
    return true;
}

/* Takes what `kubectl version` prints too: "v1.29.3-eks-adc7111". */
static bool read_kube_version(struct invocation *call)
{
    const char *typed = call->values[OPTION_KUBE_VERSION];
    if (!typed)
        return true;
    const char *version = typed + (typed[0] == 'v');
    if (text_starts_with(version, "1.")) {
        struct span digits = {version + 2, strspn(version + 2, "0123456789")};
        int64_t minor;
        if (digits.length <= MOST_MINOR_DIGITS && span_to_integer(digits, &minor) && minor > 0 &&
            strchr(".+-", digits.data[digits.length])) {
            call->request.settings.kube_minor = (int)minor;
            return true;
        }
    }
    return error_set(&call->error, "--kube-version takes a version such as 1.29, not \"%s\"",
                     typed);
}

static bool read_now(struct invocation *call)
{
    const char *typed = call->values[OPTION_NOW];
    call->policy.now = typed ? suppression_read_time(span_of(typed)).from : time(NULL) * SECOND;
    return moment_known(call->policy.now) ||
           error_set(&call->error,
                     "--now takes a date such as 2026-03-01, or an RFC 3339 time, not \"%s\"",
                     typed);
}

static bool narrow_to_namespace(struct invocation *call, const char *flag, struct span namespace)
{
    if (call->filter.namespace && !span_is(namespace, call->filter.namespace))
        return error_set(&call->error, "--%s and --namespace name two namespaces", flag);
    call->filter.namespace = arena_text(&call->arena, namespace.data, namespace.length);
    return true;
}

/* Output names a workload as NAMESPACE/NAME, and kubectl as KIND/NAME. Under -d only kubectl's own
 * spellings are a kind, since a namespace may well be called "deploy". */
static const struct workload_kind *kind_before_name(struct span word, bool is_deployment)
{
    if (is_deployment && !span_is(word, "deployment") && !span_is(word, "deployment.apps"))
        return NULL;
    return workload_kind_typed(word);
}

static bool read_workload(struct invocation *call)
{
    struct filter *filter = &call->filter;
    bool is_deployment = call->values[OPTION_DEPLOYMENT] != NULL;
    if (is_deployment && call->values[OPTION_WORKLOAD])
        return error_set(&call->error, "give --deployment or --workload, not both");
    enum option option = is_deployment ? OPTION_DEPLOYMENT : OPTION_WORKLOAD;
    const char *typed = filter->workload = call->values[option], *flag = flag_of(option)->name;
    filter->workload_kind = is_deployment ? KIND_DEPLOYMENT : KIND_OTHER;
    bool has_kind = false, has_namespace = false;
    for (const char *slash; typed && (slash = strchr(filter->workload, '/'));) {
        struct span word = {filter->workload, (size_t)(slash - filter->workload)};
        const struct workload_kind *kind = has_kind ? NULL : kind_before_name(word, is_deployment);
        if (!word.length || !slash[1] || (!kind && has_namespace))
            return error_set(&call->error, "--%s takes %s, not \"%s\"", flag,
                             is_deployment ? "NAME or NAMESPACE/NAME"
                                           : "[NAMESPACE/][KIND/]NAME, such as shop/statefulset/db",
                             typed);
        if (kind)
            filter->workload_kind = kind->kind;
        else if (!narrow_to_namespace(call, flag, word))
            return false;
        has_kind |= kind != NULL;
        has_namespace |= !kind;
        filter->workload = slash + 1;
    }
    return true;
}

static bool read_selector(struct invocation *call)
{
    if (!call->values[OPTION_SELECTOR])
        return true;
    struct selector *selector = ARENA_NEW(&call->arena, struct selector);
    call->filter.selector = selector;
    return selector_parse(&call->arena, call->values[OPTION_SELECTOR], selector, &call->error) ||
           error_set(&call->error, "--selector: %s", call->error.message);
}

static bool read_filter(struct invocation *call)
{
    call->filter = filter_none();
    call->filter.cluster = call->values[OPTION_CLUSTER];
    call->filter.namespace = call->values[OPTION_NAMESPACE];
    call->policy.filter = call->view.filter = &call->filter;
    return read_workload(call) && read_selector(call);
}

static bool read_config(struct invocation *call)
{
    const char *path = call->values[OPTION_CONFIG];
    if (path && call->values[OPTION_NO_CONFIG])
        return error_set(&call->error, "give --config or --no-config, not both");
    if (!path && command_takes(call->command, OPTION_CONFIG) && !call->values[OPTION_NO_CONFIG])
        path = config_find(&call->arena);
    if (!path)
        return true;
    call->config = config_load(path, &call->error);
    call->request.config = call->policy.config = call->view.config = call->config;
    return call->config != NULL;
}

static bool read_baseline(struct invocation *call)
{
    if (text_equal(call->values[OPTION_WRITE_BASELINE], "-"))
        return error_set(&call->error, "--write-baseline needs a file, not standard output");
    const char *path = call->values[OPTION_BASELINE];
    if (path)
        call->policy.baseline = baseline_load(&call->arena, path, &call->error);
    return !path || call->policy.baseline;
}

static bool read_zone(struct invocation *call)
{
    const char *name = call->values[OPTION_TZ];
    if (name)
        call->view.zone = zone_load(&call->arena, name, &call->error);
    return !name || call->view.zone;
}

static bool check_against(struct invocation *call)
{
    const char *against = call->values[OPTION_AGAINST];
    if (call->values[OPTION_ONLY_NEW] && !against && !call->values[OPTION_AGAINST_REF])
        return error_set(&call->error,
                         "--only-new needs --against or --against-ref, to know what is old");
    if (against && call->values[OPTION_AGAINST_REF])
        return error_set(&call->error, "give --against or --against-ref, not both");
    for (size_t i = 0; text_equal(against, "-") && i < call->operands.count; i++)
        if (text_equal(call->operands.items[i], "-"))
            return error_set(&call->error, "standard input cannot be both --against and a path");
    return true;
}

static bool wants_color(const struct invocation *call)
{
    const char *when = text_or(call->values[OPTION_COLOR], "auto");
    if (!text_equal(when, "auto"))
        return text_equal(when, "always");
    return !call->values[OPTION_OUTPUT_FILE] && isatty(STDOUT_FILENO) &&
           text_is_empty(getenv("NO_COLOR")) && !text_equal(getenv("TERM"), "dumb");
}

bool settings_apply(struct invocation *call)
{
    const char **values = call->values;
    call->is_output_asked = values[OPTION_OUTPUT] || values[OPTION_OUTPUT_FILE];
    if (text_equal(values[OPTION_OUTPUT_FILE], "-"))
        values[OPTION_OUTPUT_FILE] = NULL;

    call->request = (struct analysis_request){
        .input = {.paths = call->operands.items, .path_count = call->operands.count},
        .against = values[OPTION_AGAINST],
        .against_ref = values[OPTION_AGAINST_REF],
        .default_namespace = values[OPTION_DEFAULT_NAMESPACE],
        .scope_pattern = values[OPTION_SCOPE],
        .settings.are_scopes_given = values[OPTION_SCOPE] != NULL,
        .with_history = true,
        .only_new = values[OPTION_ONLY_NEW] != NULL,
    };
    call->is_strict = values[OPTION_STRICT] != NULL;
    call->gate.fails_on_findings =
        severity_parse(text_or(values[OPTION_FAIL_ON], "warning"), &call->gate.least);
    call->gate.fails_on_unknowns = values[OPTION_FAIL_ON_UNKNOWN] != NULL;
    call->view = (struct view){
        .arena = &call->arena,
        .gate = &call->gate,
        .privacy = privacy_new(NULL, values[OPTION_REDACT]        ? DISCLOSE_REDACTED
                                     : values[OPTION_SHOW_VALUES] ? DISCLOSE_VALUES
                                                                  : DISCLOSE_DEFAULT),
        .repository = repository_find(&call->arena),
        .verbose = values[OPTION_VERBOSE] != NULL,
        .color = wants_color(call),
    };
    return read_jobs(call) && read_kube_version(call) && read_now(call) && read_filter(call) &&
           read_zone(call) && check_against(call) && read_config(call) && read_baseline(call) &&
           overwrite_spares_inputs(call);
}
