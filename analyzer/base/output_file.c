#include "base/output_file.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_ATTEMPTS 1000
#define NAME_ROOM 64

/* Sets the target, and makes room for temporary names now: the commit must not allocate. */
static void choose_target(struct output_file *file)
{
    struct arena scratch = {0};
    buffer_add_text(&file->target, text_or(path_real(&scratch, file->path), file->path));
    arena_free(&scratch);
    buffer_reserve(&file->temporary, file->target.length + NAME_ROOM);
}

/* Creates a hidden file beside the target. Returns its descriptor, or -1 with errno set. */
static int create_temporary(struct output_file *file, mode_t mode)
{
    const char *slash = strrchr(file->target.data, '/');
    int folder_length = slash ? (int)(slash - file->target.data) + 1 : 0;
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        snprintf(file->temporary.data, file->temporary.capacity, "%.*s.rollaudit-%ld-%d.tmp",
                 folder_length, file->target.data, (long)getpid(), attempt);
        int descriptor = open(file->temporary.data, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
    return -1;
}

/* Takes the descriptor, which may be -1. */
static FILE *stream_over(int descriptor)
{
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!stream && descriptor >= 0)
        close(descriptor);
    return stream;
}

static FILE *open_nameless(struct output_file *file)
{
    int descriptor = create_temporary(file, 0600);
    if (descriptor >= 0)
        unlink(file->temporary.data);
    return stream_over(descriptor);
}

/* Replacing the file that /dev/stdout leads to would lose what others have appended to it. */
static int standard_stream_to(const struct stat *file)
{
    struct stat status;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fstat(descriptor, &status) == 0 && status.st_dev == file->st_dev &&
            status.st_ino == file->st_ino)
            return descriptor;
    return -1;
}

static bool fail(struct output_file *file, struct error *error)
{
    int cause = errno ? errno : EIO;
    output_file_abandon(file);
    return error_set(error, "cannot write %s: %s", file->path, error_cause(cause).text);
}

bool output_file_open(struct output_file *file, const char *path, struct error *error)
{
    *file = (struct output_file){.path = path};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    int standard = exists ? standard_stream_to(&status) : -1;
    if (exists && !S_ISREG(status.st_mode)) {
        file->stream = fopen(path, "w");
    } else if (standard >= 0) {
        file->stream = stream_over(dup(standard));
    } else {
        choose_target(file);
        file->stream = open_nameless(file);
    }
    return file->stream || fail(file, error);
}

static bool copy_content(int from, int to)
{
    char block[1 << 16];
    for (off_t offset = 0;;) {
        ssize_t length = pread(from, block, sizeof block, offset);
        if (length <= 0)
            return length == 0;
        ssize_t written = write(to, block, (size_t)length);
        if (written <= 0)
            return false;
        offset += written;
    }
}

static bool replace_target(struct output_file *file, bool is_durable)
{
    int descriptor = create_temporary(file, file->is_private ? 0600 : 0666);
    if (descriptor < 0)
        return false;
    struct stat old;
    if (!file->is_private && stat(file->target.data, &old) == 0)
        fchmod(descriptor, old.st_mode & 0777);
    bool is_whole =
        copy_content(fileno(file->stream), descriptor) && (!is_durable || fsync(descriptor) == 0);
    is_whole = close(descriptor) == 0 && is_whole;
    if (is_whole && rename(file->temporary.data, file->target.data) == 0)
        return true;
    int cause = errno;
    unlink(file->temporary.data);
    errno = cause;
    return false;
}

bool output_file_commit(struct output_file *file, bool is_durable, struct error *error)
{
    if (fflush(file->stream) != 0 || ferror(file->stream))
        return fail(file, error);
    if (file->target.length && !replace_target(file, is_durable))
        return fail(file, error);
    output_file_abandon(file);
    return true;
}

void output_file_abandon(struct output_file *file)
{
    if (file->stream)
        fclose(file->stream);
    file->stream = NULL;
    buffer_free(&file->target);
    buffer_free(&file->temporary);
}
