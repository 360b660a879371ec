#include "report/repository.h"

#include "base/path.h"
#include "report/prose.h"

#include <stdlib.h>
#include <sys/stat.h>

const struct repository *repository_find(struct arena *arena)
{
    static const char *const marker = ".git";
    static const char *const variables[] = {"GITHUB_WORKSPACE", "CI_PROJECT_DIR"};
    struct repository *repository = ARENA_NEW(arena, struct repository);
    const char *working = repository->working_folder = path_working_folder(arena);
    const char *found = path_find_upward(arena, working, &marker, 1);
    const char *root = found ? path_parent(arena, found) : NULL;
    for (size_t i = 0; !root && i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        const char *checkout = text_is_empty(value) ? NULL : path_resolve(arena, working, value);
        root = checkout && path_within(checkout, working) ? checkout : NULL;
    }
    repository->root = text_or(root, working);
    return repository;
}

/* NULL unless it is a regular file. */
static const char *relative_path(const struct view *view, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    const struct repository *repository = view->repository;
    const char *real = path_real(view->arena, path);
    const char *resolved =
        path_resolve(view->arena, repository->working_folder, text_or(real, path));
    return text_or(path_within(repository->root, resolved), resolved);
}

/* Helm's path starts with the chart's name, and does not say where the chart is. */
static const char *template_path(const struct view *view, const char *template_file)
{
    static const char *const above_chart[] = {".", "charts", "helm", "deploy"};
    static const char *const as_chart[] = {".", "chart", "helm"};
    const char *in_chart = template_file + strcspn(template_file, "/");
    const char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(above_chart); i++)
        found =
            relative_path(view, arena_format(view->arena, "%s/%s", above_chart[i], template_file));
    for (size_t i = 0; !found && i < COUNT_OF(as_chart); i++)
        found = relative_path(view, arena_format(view->arena, "%s%s", as_chart[i], in_chart));
    return text_or(found, template_file);
}

/* A member is named "ARCHIVE!MEMBER", and either part may hold that sign too. */
static const char *archive_path(const struct view *view, const char *file)
{
    const char *found = NULL;
    for (const char *sign = strchr(file, '!'); sign && !found; sign = strchr(sign + 1, '!'))
        found = relative_path(view, arena_text(view->arena, file, (size_t)(sign - file)));
    return found;
}

struct source repository_place(const struct view *view, struct source source,
                               const char *template_file)
{
    const char *file = text_or(source.file, "");
    source.file = relative_path(view, file);
    if (source.file)
        return source;
    const char *archive = archive_path(view, file);
    if (!archive && template_file)
        return (struct source){.file = template_path(view, template_file)};
    return (struct source){.file = archive};
}

const char **repository_keys(const struct view *view)
{
    const finding_list *findings = &view->ruling->findings;
    const char **keys = ARENA_ARRAY(view->arena, const char *, findings->count);
    struct table seen = {0};
    for (size_t i = 0; i < findings->count; i++)
        keys[i] = prose_numbered(view->arena, &seen, findings->items[i]->fingerprint);
    return keys;
}
