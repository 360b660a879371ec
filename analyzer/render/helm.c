/* Runs helm. A chart that lacks dependencies is put together from links in the scratch folder, so
 * that the user's own stays as it is. */
#include "base/span.h"
#include "chart.h"
#include "files.h"
#include "job.h"

/* Of "file://" dependencies, which may form a circle. */
enum { MOST_DEPTH = 8 };

static bool run_helm(struct job *job, const struct program_call *call, struct span *text)
{
    struct buffer output = {0};
    struct error error = {0};
    enum program_end end = program_run(call, &output, &error);
    *text = job_keep(job, &output);
    if (end == PROGRAM_MISSING)
        error_set(&error, "%s; install it, or give --no-render", error.message);
    job->quotes_input = end == PROGRAM_COMPLAINED;
    return end == PROGRAM_SUCCEEDED || job_fail(job, &error);
}

static bool add_link(struct job *job, const char *folder, const char *name, const char *target)
{
    struct error error = {0};
    return scratch_link(path_resolve(&job->arena, folder, name), target, &error) ||
           job_fail_to_write(job, &error);
}

static bool link_entries(struct job *job, const char *from, const char *to, const char *except)
{
    text_list names;
    path_list(&job->arena, from, &names);
    for (size_t i = 0; i < names.count; i++)
        if (!text_equal(names.items[i], except) &&
            !add_link(job, to, names.items[i], path_resolve(&job->arena, from, names.items[i])))
            return false;
    return true;
}

/* The archive of this very version in the working tree, for the chart in a checkout. */
static const char *find_in_working_tree(struct job *job, const char *chart,
                                        const struct dependency *dependency)
{
    const char *relative = path_within(job->request->top, chart);
    if (!relative)
        return NULL;
    const char *path =
        arena_format(&job->arena, "%s/%s/charts/%s-%s.tgz", job->request->working_tree, relative,
                     dependency->name, dependency->version);
    return is_file(path) ? path : NULL;
}

/* helm fetches for a chart, so this makes one that has nothing but the dependency. */
static bool fetch(struct job *job, const struct dependency *dependency, const char *subcharts)
{
    struct arena *arena = &job->arena;
    if (!job->request->options.allows_remote)
        return job_settle(job, JOB_WITHHELD,
                          "its dependency %s is not in charts/, and would be fetched" NEEDS_REMOTE
                          ", or run \"helm dependency build\" first",
                          dependency->name);
    struct buffer text = {0};
    buffer_add_text(&text, "apiVersion: v2\nname: fetch\nversion: 0.0.0\ndependencies:\n- name: ");
    json_text_quote(&text, span_of(dependency->name));
    buffer_add_text(&text, "\n  repository: ");
    json_text_quote(&text, span_of(dependency->repository));
    buffer_add_text(&text, "\n  version: ");
    json_text_quote(&text, span_of(dependency->version));
    const char *file = job_write(job, arena_format(arena, "fetch-%u/Chart.yaml", job->fetches++),
                                 job_keep(job, &text));
    if (!file)
        return false;

    const char *folder = path_parent(arena, file);
    struct program_call call = job_call(job);
    struct span printed;
    WORDS_ADD(arena, call.words, "helm", "dependency", "update", folder);
    return run_helm(job, &call, &printed) &&
           link_entries(job, path_resolve(arena, folder, "charts"), subcharts, NULL);
}

static bool assemble(struct job *job, const char *chart, const char *copy, unsigned depth)
{
    struct arena *arena = &job->arena;
    if (depth == MOST_DEPTH)
        return job_settle(job, JOB_FAILED, "its dependencies lead in a circle");
    if (!is_file(chart_file(arena, chart)))
        return job_settle(job, JOB_FAILED, "its dependency %s is not a chart", chart);
    const char *subcharts = path_resolve(arena, copy, "charts");
    bool is_sound = link_entries(job, chart, copy, "charts") &&
                    link_entries(job, path_resolve(arena, chart, "charts"), subcharts, NULL);

    dependency_list missing = chart_missing_dependencies(arena, chart);
    for (size_t i = 0; is_sound && i < missing.count; i++) {
        const struct dependency *next = &missing.items[i];
        const char *archive = find_in_working_tree(job, chart, next);
        if (next->folder) {
            LIST_PUSH(arena, job->subcharts,
                      (struct subchart){text_or(next->alias, next->name), next->folder});
            is_sound =
                assemble(job, next->folder, path_resolve(arena, subcharts, next->name), depth + 1);
        } else if (archive) {
            is_sound = add_link(job, subcharts, strrchr(archive, '/') + 1, archive);
        } else {
            is_sound = fetch(job, next, subcharts);
        }
    }
    return is_sound;
}

static void add_flag(struct job *job, struct program_call *call, const char *name,
                     const char *value)
{
    if (!text_is_empty(value))
        LIST_PUSH(&job->arena, call->words, arena_format(&job->arena, "--%s=%s", name, value));
}

/* helm splits the flag at commas, as CSV. */
static void add_values_file(struct job *job, struct program_call *call, const char *path)
{
    struct buffer quoted = {0};
    buffer_add_char(&quoted, '"');
    for (const char *at = path; *at; at++)
        buffer_add(&quoted, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    buffer_add_char(&quoted, '"');
    add_flag(job, call, "values", strpbrk(path, ",\"") ? buffer_text(&quoted) : path);
    buffer_free(&quoted);
}

static bool add_values(struct job *job, struct program_call *call)
{
    const struct recipe *recipe = &job->recipe;
    for (size_t i = 0; i < recipe->value_files.count; i++)
        add_values_file(job, call, recipe->value_files.items[i]);
    for (size_t i = 0; i < recipe->value_texts.count; i++) {
        const char *file = job_write(job, arena_format(&job->arena, "values-%zu.yaml", i),
                                     span_of(recipe->value_texts.items[i]));
        if (!file)
            return false;
        add_values_file(job, call, file);
    }
    for (size_t i = 0; i < recipe->flags.count; i++)
        LIST_PUSH(&job->arena, call->words, recipe->flags.items[i]);
    return true;
}

/* What to name on helm's command line; NULL if the job is settled. */
static const char *find_chart(struct job *job)
{
    const struct recipe *recipe = &job->recipe;
    if (!recipe->folder)
        return recipe->chart;
    if (!chart_missing_dependencies(&job->arena, recipe->folder).count)
        return recipe->folder;
    const char *copy = path_resolve(&job->arena, job->scratch, "chart");
    return assemble(job, recipe->folder, copy, 0) ? copy : NULL;
}

static bool render(struct job *job, const struct program_call *call, struct span *text)
{
    if (!run_helm(job, call, text))
        return false;
    /* What it says about pulling a chart comes before the first document. */
    *text = span_from(*text, "---\n");
    return !job->recipe.edits || !text->length || kustomize_edit_output(job, text);
}

/* With no cluster, Helm knows no API by its kind, and none of the aggregator's. A chart that asks
 * for one would fall back on a version that has been removed. */
static void add_served_apis(struct job *job, struct program_call *call)
{
    static const struct {
        const char *api;
        int since;
    } served[] = {
        {"apiregistration.k8s.io/v1", 10},
        {"apiregistration.k8s.io/v1/APIService", 10},
        {"apps/v1/DaemonSet", 9},
        {"apps/v1/Deployment", 9},
        {"apps/v1/StatefulSet", 9},
        {"apiextensions.k8s.io/v1/CustomResourceDefinition", 16},
        {"admissionregistration.k8s.io/v1/MutatingWebhookConfiguration", 16},
        {"admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration", 16},
        {"autoscaling/v2/HorizontalPodAutoscaler", 23},
        {"batch/v1/CronJob", 21},
        {"networking.k8s.io/v1/Ingress", 19},
        {"networking.k8s.io/v1/IngressClass", 19},
        {"networking.k8s.io/v1/NetworkPolicy", 7},
        {"policy/v1/PodDisruptionBudget", 21},
        {"scheduling.k8s.io/v1/PriorityClass", 14},
        {"storage.k8s.io/v1/CSIDriver", 18},
    };
    int minor = job->request->kube_minor;
    for (size_t i = 0; i < COUNT_OF(served); i++)
        if (!minor || minor >= served[i].since)
            add_flag(job, call, "api-versions", served[i].api);
}

static void run(struct job *job)
{
    struct arena *arena = &job->arena;
    const struct recipe *recipe = &job->recipe;
    const char *chart = find_chart(job);
    struct program_call call = job_call(job);
    WORDS_ADD(arena, call.words, "helm", "template", "--skip-tests");
    if (!chart || !add_values(job, &call))
        return;
    add_served_apis(job, &call);
    add_flag(job, &call, "namespace", recipe->namespace);
    add_flag(job, &call, "repo", recipe->repository);
    add_flag(job, &call, "version", recipe->version);
    if (job->request->kube_minor)
        add_flag(job, &call, "kube-version",
                 arena_format(arena, "1.%d.0", job->request->kube_minor));
    job->skips_schema = !recipe->ignores_schema && !job->request->options.allows_remote &&
                        chart_schema_may_fetch(arena, chart);
    if (job->skips_schema || recipe->ignores_schema)
        WORDS_ADD(arena, call.words, "--skip-schema-validation");
    WORDS_ADD(arena, call.words, "--", recipe->release, chart);

    struct job_text text = {0};
    struct span again;
    if (!render(job, &call, &text.text))
        return;
    if (job->request->is_compared && render(job, &call, &again))
        steady_random_values(arena, &text, again);
    LIST_PUSH(arena, job->texts, text);
}

static void prepare(struct job *job, struct kustomizations *kustomizations)
{
    (void)kustomizations;
    const struct recipe *recipe = &job->recipe;
    for (size_t i = 0; i < recipe->value_files.count; i++)
        LIST_PUSH(&job->arena, job->inputs, recipe->value_files.items[i]);
    if (recipe->folder)
        LIST_PUSH(&job->arena, job->inputs, chart_file(&job->arena, recipe->folder));
    else if (!job->request->options.allows_remote)
        job_settle(job, JOB_WITHHELD, "its chart %s would be fetched" NEEDS_REMOTE, recipe->chart);
}

const struct tool tool_helm = {prepare, run};
