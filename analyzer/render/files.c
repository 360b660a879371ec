#include "files.h"

#include "base/span.h"
#include "program.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_OPEN_FOLDERS = 16 };

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *path_between(struct arena *arena, const char *folder, const char *path)
{
    struct buffer way = {0};
    for (; !path_within(folder, path); folder = path_parent(arena, folder))
        buffer_join(&way, "/", "..");
    const char *rest = path_within(folder, path);
    if (*rest || !way.length)
        buffer_join(&way, "/", *rest ? rest : ".");
    return buffer_finish(&way, arena);
}

static bool read_whole(const char *path, struct buffer *text)
{
    struct error error = {0};
    bool is_read = is_file(path) && path_read(path, PROGRAM_OUTPUT_LIMIT, text, &error);
    error_clear(&error);
    return is_read;
}

struct span file_text(struct arena *arena, const char *path)
{
    struct buffer text = {0};
    struct span result = {0};
    if (read_whole(path, &text))
        result = (struct span){arena_text(arena, buffer_text(&text), text.length), text.length};
    buffer_free(&text);
    return result;
}

struct yaml_documents file_documents(struct arena *arena, const char *path)
{
    struct buffer text = {0};
    struct yaml_documents documents = {0};
    if (read_whole(path, &text))
        nodes_from_yaml(arena, buffer_span(&text), NULL, &documents);
    else
        documents.fault.cause = "it cannot be read";
    buffer_free(&text);
    return documents;
}

const struct node *file_tree(struct arena *arena, const char *path)
{
    struct yaml_documents documents = file_documents(arena, path);
    return documents.roots.count ? documents.roots.items[0] : NULL;
}

bool may_hold_objects(struct span text)
{
    return text.length && span_contains(text, "apiVersion") && span_contains(text, "kind");
}

const char *kustomization_in(struct arena *arena, const char *folder)
{
    static const char *const names[] = {"kustomization.yaml", "kustomization.yml", "Kustomization"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = path_resolve(arena, folder, names[i]);
        if (is_file(path))
            return path;
    }
    return NULL;
}

text_list folder_entries(struct arena *arena, const char *folder)
{
    text_list names, paths = {0};
    path_list(arena, folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_resolve(arena, folder, names.items[i]);
        struct stat status;
        if (*names.items[i] != '.' && lstat(path, &status) == 0 &&
            (S_ISDIR(status.st_mode) || is_file(path)))
            LIST_PUSH(arena, paths, path);
    }
    return paths;
}

const char *scratch_make(struct arena *arena, struct error *error)
{
    const char *within = getenv("TMPDIR");
    within = text_is_empty(within) ? "/tmp" : within;
    char *folder = arena_format(arena, "%s/rollaudit-XXXXXX", within);
    if (mkdtemp(folder))
        return text_or(path_real(arena, folder), folder);
    error_set(error, "cannot make a folder in %s: %s; set TMPDIR to one that can be written",
              within, error_cause(errno).text);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void scratch_remove(const char *folder)
{
    if (folder)
        nftw(folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void make_parents(const char *path)
{
    struct buffer parent = {0};
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        buffer_truncate(&parent, 0);
        buffer_add(&parent, path, (size_t)(slash - path));
        mkdir(buffer_text(&parent), S_IRWXU);
    }
    buffer_free(&parent);
}

static bool refuse_write(const char *path, struct error *error)
{
    return error_set(error, "cannot write %s: %s", path, error_cause(errno).text);
}

bool scratch_write(const char *path, struct span text, struct error *error)
{
    make_parents(path);
    FILE *file = fopen(path, "w");
    if (!file)
        return refuse_write(path, error);
    bool is_written = !text.length || fwrite(text.data, 1, text.length, file) == text.length;
    return (fclose(file) == 0 && is_written) || refuse_write(path, error);
}

bool scratch_link(const char *path, const char *target, struct error *error)
{
    make_parents(path);
    return symlink(target, path) == 0 || errno == EEXIST || refuse_write(path, error);
}
