/* Files and pipes. They are read, not mapped: a mapped file that shrinks would kill the process. */
#include "../capture.h"
#include "unpack.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

/* Linux's F_SETPIPE_SZ, which its headers hide from a POSIX program. */
enum { SET_PIPE_SIZE = 1031, PIPE_SIZE = 1 << 20 };

struct disk_stream {
    struct stream stream;
    struct reading *reading;
    struct packed_file *origin;
    int descriptor;
};

static size_t pull_disk(struct stream *stream, char *out, size_t room)
{
    struct disk_stream *disk = (struct disk_stream *)stream;
    ssize_t count;
    while ((count = read(disk->descriptor, out, room)) < 0) {
        if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = disk->descriptor, .events = POLLIN}, 1, -1);
        } else if (errno != EINTR) {
            error_set(&stream->fault, "cannot be read: %s", error_cause(errno).text);
            return 0;
        }
    }
    disk->origin->bytes_read += (size_t)count;
    reading_count_progress(disk->reading, (size_t)count);

    struct stat status;
    uint64_t size = disk->origin->file->size;
    if (count == 0 && disk->origin->bytes_read < size && fstat(disk->descriptor, &status) == 0 &&
        (uint64_t)status.st_size < size)
        error_set(&stream->fault, "the file shrank while it was read; read a copy of it");
    return (size_t)count;
}

static size_t read_disk_at(struct stream *stream, char *out, size_t room, uint64_t offset)
{
    int descriptor = ((struct disk_stream *)stream)->descriptor;
    size_t length = 0;
    while (length < room) {
        ssize_t count = pread(descriptor, out + length, room - length, (off_t)(offset + length));
        if (count > 0)
            length += (size_t)count;
        else if (count == 0 || errno != EINTR)
            break;
    }
    return length;
}

static void move_disk_to(struct stream *stream, uint64_t offset)
{
    struct disk_stream *disk = (struct disk_stream *)stream;
    disk->origin->bytes_read = offset;
    if (lseek(disk->descriptor, (off_t)offset, SEEK_SET) < 0) {
        error_set(&stream->fault, "cannot be read: %s", error_cause(errno).text);
        stream->has_ended = true;
    }
}

/* With the usual 64 KiB the writer waits whenever we scan. It fails harmlessly on a terminal. */
static void widen_pipe(int descriptor)
{
#ifdef __linux__
    (void)fcntl(descriptor, SET_PIPE_SIZE, PIPE_SIZE);
#else
    (void)descriptor;
#endif
}

static void read_descriptor(struct unpacking at, int descriptor)
{
    struct disk_stream disk = {{.pull = pull_disk}, at.worker->reading, at.origin, descriptor};
    if (at.file->is_pipe) {
        widen_pipe(descriptor);
        unpack_pipe(at, &disk.stream);
    } else {
        disk.stream.read_at = read_disk_at;
        disk.stream.move_to = move_disk_to;
        disk.stream.size = at.file->size;
        unpack(at, &disk.stream);
    }
}

void read_origin(struct unpacking at)
{
    int descriptor = open(at.file->path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) {
        file_note_unreadable(at.worker->reading, at.file, errno);
        return;
    }
    read_descriptor(at, descriptor);
    close(descriptor);
}

void read_file(struct worker *worker, struct input_file *file)
{
    struct reading *reading = worker->reading;
    struct packed_file origin = {.file = file};
    struct unpacking at = {.worker = worker, .origin = &origin, .file = file};
    capture_assign(reading, file);
    if (file->skip_reason)
        return;

    bool is_standard_input = file->is_named && text_equal(file->path, STANDARD_INPUT_NAME);
    if (is_standard_input && reading->request->standard_input.data) {
        struct memory_stream memory = memory_stream_over(reading->request->standard_input);
        origin.bytes_read = memory.rest.length;
        unpack(at, &memory.stream);
    } else if (is_standard_input) {
        read_descriptor(at, STDIN_FILENO);
    } else {
        read_origin(at);
    }
}
