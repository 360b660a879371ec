/* What Argo CD, Flux, Helm and pipelines write on a Deployment about where it came from. */
#include "analysis/privacy.h"
#include "report/prose.h"
#include "report/revision.h"
#include "values/forms.h"

/* The tool that drives another comes before it. `end` cuts a value down to the name. */
static const struct tool_mark {
    const char *tool, *noun, *manager, *key, *end;
} tool_marks[] = {
    {"Argo CD", "application", "argocd-controller", "argocd.argoproj.io/tracking-id", ":"},
    {"Argo CD", "application", "argocd-controller", "argocd.argoproj.io/instance", ""},
    {"Flux", "HelmRelease", "helm-controller", "helm.toolkit.fluxcd.io/name", ""},
    {"Flux", "Kustomization", "kustomize-controller", "kustomize.toolkit.fluxcd.io/name", ""},
    {"Helm", "release", "helm", "meta.helm.sh/release-name", ""},
};

static const char *const commit_keys[] = {
    "kustomize.toolkit.fluxcd.io/revision", "helm.toolkit.fluxcd.io/revision",
    "argocd.argoproj.io/revision", "org.opencontainers.image.revision"};

/* No key is standard for a commit; pipelines and the tools' templating use ones like these. */
static const char *const commit_endings[] = {
    "commit",       "commit-sha",     "commit-id", "commit-hash",     "git-sha",
    "git-revision", "git.commit.sha", "gitCommit", "source-revision", "vcs-ref"};

enum { PLACE_COUNT = 4 };

static const char *find_mark(const struct node *const *places, const char *key)
{
    for (size_t i = 0; i < PLACE_COUNT; i++) {
        const char *value = node_scalar(node_get(places[i], key));
        if (!text_is_empty(value))
            return value;
    }
    return NULL;
}

static const char *find_commit(const struct node *const *places)
{
    for (size_t i = 0; i < COUNT_OF(commit_keys); i++) {
        if (find_mark(places, commit_keys[i]))
            return find_mark(places, commit_keys[i]);
    }
    for (size_t i = 0; i < PLACE_COUNT; i++) {
        NODE_EACH (member, places[i]) {
            for (size_t e = 0; e < COUNT_OF(commit_endings); e++) {
                if (text_ends_with(member->key, commit_endings[e]) &&
                    !text_is_empty(node_string(member)))
                    return node_string(member);
            }
        }
    }
    return NULL;
}

/* A tool's marks stay when another takes over, so the write's field manager decides. */
static const struct tool_mark *find_tool(const struct node *const *places, const char *manager)
{
    const struct tool_mark *first = NULL;
    for (const struct tool_mark *mark = tool_marks; mark < tool_marks + COUNT_OF(tool_marks);
         mark++) {
        if (!find_mark(places, mark->key))
            continue;
        if (text_equal(manager, mark->manager))
            return mark;
        first = first ? first : mark;
    }
    return first;
}

/* A dump shows the labels of today, which say nothing about an earlier revision. */
static const struct node *labels_at_start(const struct workload *workload,
                                          const struct rollout *rollout)
{
    const struct state *state = moment_known(rollout->started_at)
                                    ? life_state_at(workload->life, rollout->started_at)
                                    : NULL;
    if (state && !state->is_inferred && observation_is_logged(state->proof))
        return state->labels;
    return rollout == &LIST_LAST(workload->rollouts) ? life_last_state(workload->life)->labels
                                                     : NULL;
}

static bool is_by_hand(const char *manager)
{
    return text_equal(manager, "kubectl-set") || text_equal(manager, "kubectl-edit") ||
           text_equal(manager, "kubectl-patch") || text_equal(manager, "kubectl-rollout");
}

/* A mark is an annotation like any other, unless it has the form that its tool gives it. */
static const char *shown_as(const struct view *view, enum text_form form, const char *mark)
{
    enum value_role role = text_has_form(span_of(mark), form) ? VALUE_NAME : VALUE_TEXT;
    return privacy_value(view->privacy, (struct value){.role = role, .text = mark});
}

struct release release_describe(const struct view *view, const struct workload *workload,
                                const struct rollout *rollout)
{
    const struct actor *actor = rollout->write ? rollout->write->actor : NULL;
    const struct node *template = rollout->spec ? rollout->spec->template : NULL;
    const struct node *places[PLACE_COUNT] = {
        rollout->annotations, node_at(template, "metadata.annotations"),
        node_at(template, "metadata.labels"), labels_at_start(workload, rollout)};

    struct release release = {
        .may_be_stale = actor && is_by_hand(actor->manager),
        .chart = shown_as(view, FORM_NAME, find_mark(places, "helm.sh/chart")),
        .commit = shown_as(view, FORM_COMMIT, find_commit(places)),
    };
    const struct tool_mark *mark = find_tool(places, actor ? actor->manager : NULL);
    if (mark) {
        const char *value = find_mark(places, mark->key);
        release.tool = mark->tool;
        release.noun = mark->noun;
        release.name =
            shown_as(view, FORM_NAME, arena_text(view->arena, value, strcspn(value, mark->end)));
    }
    return release;
}

const char *release_text(struct arena *arena, const struct release *release)
{
    const char *parts[] = {
        release->tool ? arena_format(arena, "%s %s %s", release->tool, release->noun, release->name)
                      : NULL,
        prose_prefixed(arena, "chart ", release->chart),
        prose_prefixed(arena, "commit ", release->commit),
    };
    const char *text = prose_join(arena, parts, COUNT_OF(parts));
    return text && release->may_be_stale
               ? arena_format(
                     arena, "%s (from an earlier deploy: this change was made with kubectl)", text)
               : text;
}
