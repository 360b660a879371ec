#include "release.h"

#include "base/span.h"
#include "files.h"
#include "render/git.h"
#include "values/forms.h"

#include <strings.h>

bool release_withhold(struct release_reading *release, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!release->reason) {
        release->reason = arena_vformat(release->catalog->arena, format, arguments);
        release->points_nowhere = false;
    }
    va_end(arguments);
    return false;
}

static bool withhold_for_lack(struct release_reading *release, const char *what, const char *path)
{
    bool is_first = !release->reason;
    release_withhold(release, "its %s %s is not in this repository", what, path);
    release->points_nowhere |= is_first;
    return false;
}

/* "web", of "git@example.com:shop/web.git". A fork and a mirror keep this part. */
static struct span repository_name(const char *url)
{
    struct span rest = span_of(url);
    rest.length -= span_ends_in(rest, '/');
    rest.length -= span_ends_with(rest, ".git") ? strlen(".git") : 0;
    size_t start = rest.length;
    while (start && !strchr("/:", url[start - 1]))
        start--;
    return span_after(rest, start);
}

static bool have_one_name(const char *url, const char *other)
{
    struct span a = repository_name(url), b = repository_name(other);
    return a.length && a.length == b.length && strncasecmp(a.data, b.data, a.length) == 0;
}

/* With no remote to compare, Flux's own source or the folder's name may tell. */
static enum truth is_this_repository(const struct release_reading *release, const char *url)
{
    struct catalog *catalog = release->catalog;
    const struct render_request *request = catalog->request;
    if (!catalog->knows_remotes && git_top(catalog->arena, request->working_tree))
        catalog->remotes =
            git_remotes(catalog->arena, request->working_tree, request->options.seconds);
    catalog->knows_remotes = true;
    for (size_t i = 0; i < catalog->remotes.count; i++)
        if (have_one_name(url, catalog->remotes.items[i]))
            return TRUTH_YES;
    if (catalog->remotes.count)
        return TRUTH_NO;
    if (have_one_name(url, request->working_tree))
        return TRUTH_YES;
    object_references own = release_find(release, "GitRepository", NULL, BOOTSTRAP_SOURCE);
    const char *own_url = own.count ? node_string(node_at(own.items[0]->root, "spec.url")) : NULL;
    return own_url ? truth_of(have_one_name(url, own_url)) : TRUTH_UNKNOWN;
}

/* reason_tidy() takes the login out of a URL that has a scheme. */
static const char *without_login(const char *url)
{
    return strchr(url, '@') && !text_contains(url, "://") ? strrchr(url, '@') + 1 : url;
}

const char *release_resolve(struct release_reading *release, const char *url, const char *path)
{
    struct catalog *catalog = release->catalog;
    const char *relative = path_resolve(catalog->arena, "/", text_or(path, ".")) + 1;
    enum truth is_known = url ? is_this_repository(release, url) : TRUTH_YES;

    /* Else a path that exists is the evidence; but every repository has a top. */
    bool is_ours = is_known == TRUTH_YES || (is_known == TRUTH_UNKNOWN && *relative);

    /* A folder that is given by itself may be a copy of another repository, as an example is. */
    for (size_t i = !is_ours; i < catalog->bases.count && (is_ours || *relative); i++) {
        const char *base = catalog->bases.items[i];
        const char *found = path_real(catalog->arena, path_resolve(catalog->arena, base, relative));
        if (!found || !path_within(catalog->request->top, found))
            continue;
        release->presumed = is_known == TRUTH_YES ? release->presumed : without_login(url);
        return found;
    }
    if (is_ours)
        withhold_for_lack(release, "path", text_or(path, "."));
    else
        release_withhold(release, "its source is another repository, %s", without_login(url));
    return NULL;
}

/* The tag or commit; NULL for a branch. Argo CD has one field for all, so there the form tells. */
static const char *pinned_revision(const struct node *revision)
{
    const char *name = text_or(node_scalar(revision), node_scalar(node_get(revision, "name")));
    if (name && (is_digit(name[*name == 'v']) || text_starts_with(name, "refs/tags/") ||
                 text_has_form(span_of(name), FORM_COMMIT)))
        return name;
    const char *tag =
        text_or(node_scalar(node_get(revision, "tag")), node_scalar(node_get(revision, "semver")));
    return text_or(node_scalar(node_get(revision, "commit")), tag);
}

void release_add_revision(struct release_reading *release, const struct node *revision)
{
    const char *name = node_scalar(revision), *pinned = pinned_revision(revision);
    if (pinned && !release->presumed)
        release->presumed = arena_format(release->catalog->arena, "revision %s", pinned);
    if (!node_count(revision) && (text_is_empty(name) || text_equal(name, "HEAD")))
        return;
    struct buffer text = {0};
    node_to_json(&text, revision);
    const char *known = text_or(release->revisions, "");
    if (!text_contains(known, buffer_text(&text)))
        release->revisions =
            arena_format(release->catalog->arena, "%s%s", known, buffer_text(&text));
    buffer_free(&text);
}

bool release_add_values(struct release_reading *release, struct recipe *recipe, const char *path,
                        bool is_optional)
{
    struct catalog *catalog = release->catalog;
    const char *real = path_real(catalog->arena, path);
    if (real && is_file(real) && path_within(catalog->request->top, real)) {
        LIST_PUSH(catalog->arena, recipe->value_files, real);
        return true;
    }
    return is_optional || withhold_for_lack(release, "values file", path);
}

void release_add_edit(struct release_reading *release, struct recipe *recipe,
                      const struct node *from, const char *key, const char *as)
{
    const struct node *value = node_get(from, key);
    if (node_count(value) || !text_is_empty(node_scalar(value)))
        recipe->edits = node_with(release->catalog->arena, recipe->edits, as, value);
}

/* The controllers replace the kustomization's own, and ours could only add to it. */
bool release_add_affixes(struct release_reading *release, struct recipe *recipe,
                         const struct node *from)
{
    static const char *const keys[] = {"namePrefix", "nameSuffix"};
    struct arena *arena = release->catalog->arena;
    const char *file = kustomization_in(arena, recipe->folder);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *wanted = node_scalar(node_get(from, keys[i]));
        if (text_is_empty(wanted))
            continue;
        const char *own = file ? node_scalar(node_get(file_tree(arena, file), keys[i])) : NULL;
        if (text_is_empty(own))
            release_add_edit(release, recipe, from, keys[i], keys[i]);
        else if (!text_equal(own, wanted))
            return release_withhold(release, "its %s replaces that of %s, which is judged as it is",
                                    keys[i], file);
    }
    return true;
}

static void append_edits(struct arena *arena, struct recipe *recipe, const char *key,
                         const struct node *items, size_t count)
{
    const struct node *before = node_get(recipe->edits, key);
    size_t had = node_count(before);
    struct node *all = ARENA_ARRAY(arena, struct node, had + count);
    for (size_t i = 0; i < had + count; i++)
        all[i] = i < had ? before->children[i] : items[i - had];
    struct node list = {.type = NODE_LIST, .children = all, .length = (uint32_t)(had + count)};
    if (count)
        recipe->edits = node_with(arena, recipe->edits, key, &list);
}

static const struct node *with_text(struct arena *arena, const struct node *map, const char *key,
                                    const char *text)
{
    struct node value = node_make(NODE_STRING, text);
    return node_with(arena, map, key, &value);
}

/* Only known fields are passed on, so that a patch cannot name a URL. */
void release_add_patches(struct release_reading *release, struct recipe *recipe,
                         const struct node *patches)
{
    static const char *const fields[] = {"patch", "target", "options"};
    struct arena *arena = release->catalog->arena;
    LIST(struct node) kept = {0};
    NODE_EACH (patch, patches) {
        const struct node *copy = NULL;
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            copy = node_with(arena, copy, fields[i], node_get(patch, fields[i]));
        const char *path = node_string(node_get(patch, "path"));
        if (path && recipe->tool == &tool_kustomize)
            copy = with_text(arena, copy, "path", path_resolve(arena, recipe->folder, path));
        LIST_PUSH(arena, kept, *copy);
    }
    append_edits(arena, recipe, "patches", kept.items, kept.count);
}

/* The controllers replace the kustomization's own entry for an image. Ours comes after that one, so
 * it must ask for the name which that one gives, and give the first name back. */
void release_add_images(struct release_reading *release, struct recipe *recipe,
                        const struct node *images)
{
    struct arena *arena = release->catalog->arena;
    const char *file = recipe->tool == &tool_kustomize && node_count(images)
                           ? kustomization_in(arena, recipe->folder)
                           : NULL;
    const struct node *own = file ? node_get(file_tree(arena, file), "images") : NULL;
    LIST(struct node) kept = {0};
    NODE_EACH (image, images) {
        const char *name = text_or(node_string(node_get(image, "name")), "");
        const char *renamed = node_string(node_get(node_find(own, "name", name), "newName"));
        const struct node *entry = renamed ? with_text(arena, image, "name", renamed) : image;
        if (renamed && !node_get(image, "newName"))
            entry = with_text(arena, entry, "newName", name);
        LIST_PUSH(arena, kept, *entry);
    }
    append_edits(arena, recipe, "images", kept.items, kept.count);
}

void recipe_set_remote_chart(struct arena *arena, struct recipe *recipe, const char *url,
                             const char *chart, const char *version)
{
    recipe->version = version;
    if (text_contains(url, "://") && !text_starts_with(url, "oci://")) {
        recipe->repository = url;
        recipe->chart = text_or(chart, "");
        return;
    }
    recipe->chart = arena_format(arena, "%s%s%s%s", text_contains(url, "://") ? "" : "oci://", url,
                                 chart && !text_ends_with(url, "/") ? "/" : "", text_or(chart, ""));
}
