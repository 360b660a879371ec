/* From the user's paths to the files to read. Each file and folder is visited once, however many
 * paths and links lead to it. */
#include "base/path.h"
#include "capture.h"
#include "repository.h"

#include <errno.h>
#include <sys/stat.h>

struct identity {
    uint64_t device, inode;
};

struct walk {
    struct reading *reading;
    struct root *root;
    struct table seen;
    text_list folders, linked_folders; /* still to list */
    LIST(struct identity) identities;  /* of `to_read` */
    struct table patches;
    bool has_pipe;
};

static struct identity identity_of(const struct stat *status)
{
    return (struct identity){(uint64_t)status->st_dev, (uint64_t)status->st_ino};
}

static bool is_new(struct walk *walk, const void *key, size_t size)
{
    void **slot = table_slot(&walk->reading->arena, &walk->seen, key, size);
    struct root *first = *slot;
    if (!first)
        *slot = walk->root;
    else if (first != walk->root)
        walk->root->is_served = true;
    return !first;
}

/* A link to a file counts as a file of its own: environments share manifests that way. */
static bool is_new_entry(struct walk *walk, struct identity folder, const char *name)
{
    struct buffer key = {0};
    buffer_add(&key, &folder, sizeof folder);
    buffer_add_text(&key, name);
    bool result = is_new(walk, key.data, key.length);
    buffer_free(&key);
    return result;
}

static struct input_file *skip(struct walk *walk, const char *path, const char *reason)
{
    struct input_file *file = file_add(walk->reading, walk->root, path);
    file->skip_reason = reason;
    return file;
}

static bool skip_if_ignored(struct walk *walk, const char *path)
{
    const struct input_request *request = walk->reading->request;
    if (!request->is_ignored || !request->is_ignored(request->context, path))
        return false;
    skip(walk, path,
         request->will_render ? "ignored by the configuration or by git"
                              : "ignored by the configuration");
    walk->root->is_served = true;
    return true;
}

static struct input_file *add_to_read(struct walk *walk, const char *path,
                                      const struct stat *status)
{
    struct reading *reading = walk->reading;
    struct input_file *file = file_add(reading, walk->root, path);
    file->size = S_ISREG(status->st_mode) ? (uint64_t)status->st_size : 0;
    file->is_pipe = !S_ISREG(status->st_mode);
    walk->has_pipe |= file->is_pipe;
    LIST_PUSH(&reading->arena, reading->to_read, file);
    LIST_PUSH(&reading->arena, walk->identities, identity_of(status));
    return file;
}

static const char *join(struct walk *walk, const char *folder, const char *name)
{
    if (strcmp(folder, ".") == 0)
        return name;
    return arena_format(&walk->reading->arena, "%s%s%s", folder,
                        text_ends_with(folder, "/") ? "" : "/", name);
}

static bool will_render(const struct walk *walk, enum source_form form)
{
    return walk->reading->request->will_render &&
           (form == FORM_CHART || form == FORM_KUSTOMIZATION);
}

/* A file that a program makes manifests of. */
static struct input_file *add_source(struct walk *walk, const char *path, enum source_form form)
{
    struct input_file *file = skip(walk, path, "not a manifest until it is rendered");
    file->form = form;
    if (will_render(walk, form))
        walk->root->is_served = walk->reading->has_renderable = true;
    return file;
}

static void visit_kustomization(struct walk *walk, const char *folder, const char *kustomization)
{
    struct arena *arena = &walk->reading->arena;
    struct input_file *file = add_source(walk, kustomization, FORM_KUSTOMIZATION);
    struct error error = {0};
    text_list patches = kustomization_patches(arena, kustomization, &error);
    if (error.message) {
        file->seems_kubernetes = true;
        file_note(walk->reading, file, TROUBLE_BYTES, 0, "%s", error.message);
        error_clear(&error);
        return;
    }
    file->skip_reason = "a kustomization";
    for (size_t i = 0; i < patches.count; i++) {
        struct stat status;
        if (stat(join(walk, folder, patches.items[i]), &status) == 0) {
            struct identity identity = identity_of(&status);
            *table_slot(arena, &walk->patches, TABLE_KEY(identity)) = walk;
        }
    }
}

static void visit_entry(struct walk *walk, const char *folder, struct identity within,
                        const char *name)
{
    struct reading *reading = walk->reading;
    const char *path = join(walk, folder, name);
    struct stat status;
    if (skip_if_ignored(walk, path))
        return;

    bool is_link = false;
    if (lstat(path, &status) != 0 ||
        ((is_link = S_ISLNK(status.st_mode)) && stat(path, &status) != 0)) {
        int cause = errno;
        if (is_link && (cause == ENOENT || cause == ELOOP || cause == ENOTDIR))
            skip(walk, path, "a link that leads nowhere");
        else
            file_note_unreadable(reading, file_add(reading, walk->root, path), cause);
    } else if (S_ISDIR(status.st_mode)) {
        text_list *list = is_link ? &walk->linked_folders : &walk->folders;
        if (is_version_control(name))
            skip(walk, path, "version control's own data");
        else
            LIST_PUSH(&reading->arena, *list, path);
    } else if (!S_ISREG(status.st_mode)) {
        skip(walk, path, "not a regular file");
    } else if (source_form_of(name) == FORM_KUSTOMIZATION) {
        visit_kustomization(walk, folder, path);
    } else if (source_form_of(name)) {
        add_source(walk, path, source_form_of(name));
    } else if (is_new_entry(walk, within, name)) {
        capture_notice(reading, add_to_read(walk, path, &status));
    }
}

static void visit_folder(struct walk *walk, const char *path)
{
    struct reading *reading = walk->reading;
    if (is_chart_templates(&reading->arena, path)) {
        skip(walk, path, CHART_TEMPLATES_REASON)->is_skip_named = true;
        return;
    }
    struct stat status;
    if (stat(path, &status) != 0) {
        int cause = errno;
        file_note_unreadable(reading, file_add(reading, walk->root, path), cause);
        return;
    }
    struct identity identity = identity_of(&status);
    if (!is_new(walk, TABLE_KEY(identity)))
        return;

    text_list names = {0};
    int cause = path_list(&reading->arena, path, &names);
    if (cause)
        file_note_unreadable(reading, file_add(reading, walk->root, path), cause);
    for (size_t i = 0; i < names.count; i++)
        visit_entry(walk, path, identity, names.items[i]);
}

/* Links wait until last, so that a file is known by its real path where it has one. */
static void visit_tree(struct walk *walk)
{
    walk->folders.count = walk->linked_folders.count = 0;
    LIST_PUSH(&walk->reading->arena, walk->folders, walk->root->path);
    for (size_t real = 0, linked = 0;;) {
        if (real < walk->folders.count)
            visit_folder(walk, walk->folders.items[real++]);
        else if (linked < walk->linked_folders.count)
            visit_folder(walk, walk->linked_folders.items[linked++]);
        else
            return;
    }
}

static void visit_named_file(struct walk *walk, const struct stat *status)
{
    const char *path = walk->root->path, *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    struct stat folder = {0};
    (void)stat(slash ? arena_text(&walk->reading->arena, path, (size_t)(name - path)) : ".",
               &folder);
    if (!is_new_entry(walk, identity_of(&folder), name))
        return;
    /* A hook passes every file that has changed, and so a chart's own with its neighbours. */
    enum source_form form = source_form_of(name);
    walk->root->is_served |= form == FORM_CHART || is_chart_values(name);
    if (will_render(walk, form) || form == FORM_CHART)
        add_source(walk, path, form);
    else
        add_to_read(walk, path, status)->is_named = true;
}

/* Files come before folders, so that a file given both ways counts as given by name. */
static bool visit_roots(struct walk *walk, struct error *error)
{
    struct reading *reading = walk->reading;
    LIST(struct root *) trees = {0};
    for (size_t i = 0; i < reading->roots.count; i++) {
        walk->root = &reading->roots.items[i];
        struct stat status = {0};
        if (strcmp(walk->root->path, STANDARD_INPUT_NAME) == 0) {
            if (is_new(walk, "-", 1))
                add_to_read(walk, STANDARD_INPUT_NAME, &status)->is_named = true;
        } else if (stat(walk->root->path, &status) != 0) {
            return error_set(error, "%s: %s", walk->root->path, error_cause(errno).text);
        } else if (skip_if_ignored(walk, walk->root->path)) {
            continue;
        } else if (S_ISDIR(status.st_mode)) {
            LIST_PUSH(&reading->arena, trees, walk->root);
        } else {
            visit_named_file(walk, &status);
        }
    }
    for (size_t i = 0; i < trees.count; i++) {
        walk->root = trees.items[i];
        visit_tree(walk);
    }
    return true;
}

/* A kustomization may come after its patches, so they are taken out when all is listed. */
static void drop_patches(struct walk *walk)
{
    struct reading *reading = walk->reading;
    size_t kept = 0;
    for (size_t i = 0; i < reading->to_read.count; i++) {
        struct input_file *file = reading->to_read.items[i];
        if (!file->is_named && table_get(&walk->patches, TABLE_KEY(walk->identities.items[i])))
            file->skip_reason = "a kustomize patch";
        else
            reading->to_read.items[kept++] = file;
    }
    reading->to_read.count = kept;
}

static int compare_roots(const void *a, const void *b)
{
    return strcmp(((const struct root *)a)->path, ((const struct root *)b)->path);
}

/* The largest first, so that no thread is left alone with one at the end. */
static int compare_by_size(const void *a, const void *b)
{
    const struct input_file *const *left = a, *const *right = b;
    int order = COMPARE((*right)->size, (*left)->size);
    return order ? order : strcmp((*left)->path, (*right)->path);
}

bool reading_find_files(struct reading *reading, struct error *error)
{
    for (size_t i = 0; i < reading->request->path_count; i++) {
        const char *path = reading->request->paths[i];
        LIST_PUSH(&reading->arena, reading->roots,
                  (struct root){.path = strcmp(path, "-") == 0 ? STANDARD_INPUT_NAME : path});
    }
    LIST_SORT(reading->roots, compare_roots);

    struct walk walk = {.reading = reading};
    if (!visit_roots(&walk, error))
        return false;
    drop_patches(&walk);
    LIST_SORT(reading->to_read, compare_by_size);
    for (size_t i = 0; i < reading->to_read.count && !walk.has_pipe; i++)
        reading->total_bytes += reading->to_read.items[i]->size;
    return true;
}
