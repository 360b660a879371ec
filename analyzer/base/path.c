#include "base/path.h"

#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

const char *path_real(struct arena *arena, const char *path)
{
    char *real = realpath(path, NULL);
    if (!real) {
        memory_check_cause(errno);
        return NULL;
    }
    const char *copy = arena_format(arena, "%s", real);
    free(real);
    return copy;
}

const char *path_working_folder(struct arena *arena)
{
    return text_or(path_real(arena, "."), "/");
}

static void follow(struct buffer *resolved, const char *path)
{
    while (*path) {
        struct span part = {path, strcspn(path, "/")};
        path += part.length + (path[part.length] == '/');
        if (span_is(part, "..")) {
            const char *slash = strrchr(buffer_text(resolved), '/');
            if (slash)
                buffer_truncate(resolved, (size_t)(slash - resolved->data));
        } else if (part.length && !span_is(part, ".")) {
            buffer_add_char(resolved, '/');
            buffer_add(resolved, part.data, part.length);
        }
    }
}

const char *path_resolve(struct arena *arena, const char *folder, const char *path)
{
    struct buffer resolved = {0};
    if (path[0] != '/')
        follow(&resolved, folder);
    follow(&resolved, path);
    if (!resolved.length)
        buffer_add_char(&resolved, '/');
    return buffer_finish(&resolved, arena);
}

const char *path_within(const char *folder, const char *path)
{
    if (text_equal(folder, "/"))
        return path + 1;
    if (!text_starts_with(path, folder))
        return NULL;
    const char *rest = path + strlen(folder);
    return *rest == '/' ? rest + 1 : *rest ? NULL : rest;
}

const char *path_parent(struct arena *arena, const char *path)
{
    return path_resolve(arena, path, "..");
}

const char *path_find_upward(struct arena *arena, const char *folder, const char *const *names,
                             size_t name_count)
{
    for (;; folder = path_parent(arena, folder)) {
        for (size_t i = 0; i < name_count; i++) {
            const char *path = path_resolve(arena, folder, names[i]);
            struct stat status;
            if (lstat(path, &status) == 0)
                return path;
        }
        if (text_equal(folder, "/"))
            return NULL;
    }
}

int path_list(struct arena *arena, const char *folder, text_list *names)
{
    *names = (text_list){0};
    DIR *listing = opendir(folder);
    if (!listing)
        return errno;
    for (const struct dirent *entry; errno = 0, (entry = readdir(listing));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            LIST_PUSH(arena, *names, arena_text(arena, entry->d_name, strlen(entry->d_name)));
    int cause = errno;
    closedir(listing);
    text_list_sort(names);
    return cause;
}

bool path_read(const char *path, size_t limit, struct buffer *content, struct error *error)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return error_set(error, "cannot read %s: %s", path, error_cause(errno).text);
    char block[1 << 14];
    size_t length;
    while (content->length <= limit && (length = fread(block, 1, sizeof block, file)))
        buffer_add(content, block, length);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause)
        return error_set(error, "cannot read %s: %s", path, error_cause(cause).text);
    return content->length <= limit ||
           error_set(error, "%s is larger than the limit of %zu MiB", path, limit >> 20);
}
