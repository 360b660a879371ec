#include "render/git.h"

#include "base/span.h"
#include "files.h"
#include "program.h"

enum { SHA256_DIGITS = 64 };

/* A hook's variables would point git at the user's own index, whatever the folder. */
static struct program_call git_in(struct arena *arena, const char *folder, unsigned seconds)
{
    struct program_call call = {.seconds = seconds};
    WORDS_ADD(arena, call.words, "git", "-C", folder, "-c", "core.fsmonitor=false", "-c",
              "core.hooksPath=/dev/null");
    WORDS_ADD(arena, call.environment, "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
              "GIT_COMMON_DIR", "GIT_ALLOW_PROTOCOL=none", "GIT_OPTIONAL_LOCKS=0");
    return call;
}

/* What it prints; no data if it fails. */
static struct span ask(struct arena *arena, const struct program_call *call, struct error *error)
{
    struct buffer output = {0};
    struct error unwanted = {0};
    bool is_done = program_run(call, &output, error ? error : &unwanted) == PROGRAM_SUCCEEDED;
    struct span answer = {arena_text(arena, buffer_text(&output), output.length), output.length};
    buffer_free(&output);
    error_clear(&unwanted);
    return is_done ? answer : (struct span){0};
}

static const char *next_line(struct arena *arena, struct span *text)
{
    struct span line = take_line(text);
    return arena_text(arena, line.data, line.length);
}

const char *git_top(struct arena *arena, const char *path)
{
    static const char *const marker = ".git";
    const char *found = path_find_upward(arena, path, &marker, 1);
    return found ? path_parent(arena, found) : NULL;
}

/* As in a folder for generated files, which has only its .gitignore in git. */
static bool is_everything(struct arena *arena, const char *folder, const text_list *paths)
{
    size_t count = 0;
    for (size_t i = 0; i < paths->count; i++)
        count += *paths->items[i] != '.' && !strchr(paths->items[i], '/');
    return count && count >= folder_entries(arena, folder).count;
}

text_list git_ignored(struct arena *arena, const char *folder, unsigned seconds)
{
    text_list paths = {0};
    if (!git_top(arena, folder))
        return paths;
    struct program_call call = git_in(arena, folder, seconds);
    WORDS_ADD(arena, call.words, "ls-files", "-z", "--others", "--ignored", "--exclude-standard",
              "--directory");
    for (struct span rest = ask(arena, &call, NULL); rest.length;) {
        struct span path = take_until(&rest, '\0');
        if (span_is(path, "./") || span_starts_with(path, "../"))
            return (text_list){0};
        LIST_PUSH(arena, paths,
                  arena_text(arena, path.data, path.length - span_ends_in(path, '/')));
    }
    return is_everything(arena, folder, &paths) ? (text_list){0} : paths;
}

bool git_ignores(struct arena *arena, const char *path, unsigned seconds)
{
    struct program_call call = git_in(arena, path_parent(arena, path), seconds);
    WORDS_ADD(arena, call.words, "check-ignore", "--quiet", "--", path);
    return ask(arena, &call, NULL).data;
}

text_list git_remotes(struct arena *arena, const char *top, unsigned seconds)
{
    struct program_call call = git_in(arena, top, seconds);
    WORDS_ADD(arena, call.words, "config", "--get-regexp", "^remote\\..*\\.url$");
    text_list urls = {0};
    for (struct span rest = ask(arena, &call, NULL); rest.length;) {
        take_until(&rest, ' ');
        const char *url = next_line(arena, &rest);
        if (strchr(url, ':') && !text_starts_with(url, "file:"))
            LIST_PUSH(arena, urls, url);
    }
    return urls;
}

/* An empty repository that borrows the objects has none of the user's filters, which are programs,
 * and no remote to complete a partial clone from. */
static bool write_tree(struct arena *arena, const struct checkout *checkout, const char *objects,
                       const char *tree, unsigned seconds, struct error *error)
{
    struct program_call create = git_in(arena, checkout->scratch, seconds);
    struct program_call fill = git_in(arena, checkout->top, seconds);
    WORDS_ADD(arena, create.environment, "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
              "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS");
    WORDS_ADD(arena, create.words, "init", "--quiet", "--template=",
              strlen(tree) == SHA256_DIGITS ? "--object-format=sha256" : "--object-format=sha1",
              checkout->top);
    if (!ask(arena, &create, error).data)
        return false;
    const char *alternates = path_resolve(arena, checkout->top, ".git/objects/info/alternates");
    fill.environment = create.environment;
    WORDS_ADD(arena, fill.words, "read-tree", "--reset", "-u", tree);
    return scratch_write(alternates, span_of(objects), error) && ask(arena, &fill, error).data;
}

bool git_check_out(struct arena *arena, const char *top, const char *revision, unsigned seconds,
                   struct checkout *checkout, struct error *error)
{
    *checkout = (struct checkout){0};
    struct program_call find_objects = git_in(arena, top, seconds);
    WORDS_ADD(arena, find_objects.words, "rev-parse", "--git-path", "objects");
    struct span objects = ask(arena, &find_objects, error);
    if (!objects.data)
        return false;

    struct program_call find_tree = git_in(arena, top, seconds);
    WORDS_ADD(arena, find_tree.words, "rev-parse", "--verify", "--quiet",
              arena_format(arena, "%s^{tree}", revision));
    struct span tree = *revision == '-' ? (struct span){0} : ask(arena, &find_tree, NULL);
    if (!tree.data)
        return error_set(error,
                         "git knows no revision \"%s\"; fetch it first, since a pipeline's "
                         "checkout often holds one commit only",
                         revision);

    checkout->scratch = scratch_make(arena, error);
    if (!checkout->scratch)
        return false;
    checkout->top = path_resolve(arena, checkout->scratch, "tree");
    return write_tree(arena, checkout, path_resolve(arena, top, next_line(arena, &objects)),
                      next_line(arena, &tree), seconds, error);
}

void checkout_remove(const struct checkout *checkout)
{
    scratch_remove(checkout->scratch);
}
