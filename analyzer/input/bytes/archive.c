/* tar, zip, xz and bzip2, through libarchive. Only the one format or filter that the first
 * bytes show is enabled: libarchive's own guessing claims some JSON, and may start programs. */
#include "../capture.h"
#include "base/memory.h"
#include "base/span.h"
#include "unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif
#include <stdlib.h>

enum { BLOCK_SIZE = 32 * 1024, TAR_MAGIC_OFFSET = 257, LONGEST_NAME = 4096 };

#define ZIP_MAGIC "PK\3\4"

/* Of a zip that is no file on disk, this much is held in memory in the hope of reaching its end. */
#define HELD_ZIP_LIMIT ((size_t)64 << 20)

struct signature {
    size_t offset;
    const char *magic;
    int (*enable)(struct archive *archive);
};

static const struct signature filters[] = {
    {0,
     "\xfd"
     "7zXZ",
     archive_read_support_filter_xz},
    {0, "BZh", archive_read_support_filter_bzip2},
    {0},
};

/* Archives that were joined with `cat` go on after the end of the first. */
static int enable_tar(struct archive *archive)
{
    int status = archive_read_support_format_tar(archive);
    if (status != ARCHIVE_OK)
        return status;
    return archive_read_set_format_option(archive, "tar", "read_concatenated_archives", "1");
}

static const struct signature formats[] = {
    {TAR_MAGIC_OFFSET, "ustar", enable_tar},
    {0, ZIP_MAGIC, archive_read_support_format_zip},
    {0},
};

static const struct signature *find_signature(const struct signature *signature, struct span bytes)
{
    for (; signature->magic; signature++) {
        size_t offset = signature->offset;
        if (bytes.length > offset &&
            span_starts_with((struct span){bytes.data + offset, bytes.length - offset},
                             signature->magic))
            return signature;
    }
    return NULL;
}

struct reader {
    struct archive *archive;
    struct stream *packed;
    char *block;
    struct buffer held; /* the start of `packed` */
    bool is_held_fed;
    uint64_t offset; /* in a file on disk */
    bool is_broken;  /* libarchive forgets a failure, and would report a clean end */
};

struct entry_stream {
    struct stream stream;
    struct unpacking at;
    struct reader *reader;
};

static la_ssize_t feed(struct archive *archive, void *context, const void **block)
{
    (void)archive;
    struct reader *reader = context;
    if (reader->held.length && !reader->is_held_fed) {
        reader->is_held_fed = true;
        *block = reader->held.data;
        return (la_ssize_t)reader->held.length;
    }
    *block = reader->block;
    int before = errno;
    size_t count = stream_read(reader->packed, reader->block, BLOCK_SIZE);
    reader->offset += count;
    errno = before;
    return (la_ssize_t)count;
}

static la_int64_t seek(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    (void)archive;
    struct reader *reader = context;
    uint64_t base = whence == SEEK_END   ? reader->packed->size
                    : whence == SEEK_CUR ? reader->offset
                                         : 0;
    uint64_t target = base + (uint64_t)offset;
    if (target > reader->packed->size)
        return ARCHIVE_FATAL;
    stream_move_to(reader->packed, reader->offset = target);
    return (la_int64_t)target;
}

/* A zip that was written as a stream has its members' lengths only in the directory at its end, and
 * without them libarchive can read only deflate. Where that is out of reach, it still tries. */
static int open_zip(struct reader *reader)
{
    if (reader->packed->move_to) {
        archive_read_set_seek_callback(reader->archive, seek);
        return archive_read_open(reader->archive, reader, NULL, feed, NULL);
    }
    size_t count;
    do {
        count = stream_read(reader->packed, reader->block, BLOCK_SIZE);
        buffer_add(&reader->held, reader->block, count);
    } while (count == BLOCK_SIZE && reader->held.length < HELD_ZIP_LIMIT);
    errno = 0;
    return count < BLOCK_SIZE
               ? archive_read_open_memory(reader->archive, reader->held.data, reader->held.length)
               : archive_read_open(reader->archive, reader, NULL, feed, NULL);
}

/* libarchive reports most failed allocations as damage. So errno is cleared between steps. */
static const char *cause_of(const struct reader *reader)
{
    memory_check_cause(errno);
    memory_check_cause(archive_errno(reader->archive));
    return text_or(archive_error_string(reader->archive), "it ends too early");
}

static struct reader reader_new(struct stream *packed)
{
    errno = 0;
    return (struct reader){.archive = memory_checked(archive_read_new()),
                           .packed = packed,
                           .block = memory_resize(NULL, BLOCK_SIZE, 1)};
}

/* A mere warning from `enable` means that libarchive would start a program. */
static bool reader_open(struct reader *reader, const struct signature *signatures)
{
    const struct signature *signature = find_signature(signatures, stream_peek(reader->packed));
    int status = signature->enable(reader->archive);
    if (status == ARCHIVE_OK && text_equal(signature->magic, ZIP_MAGIC))
        status = open_zip(reader);
    else if (status == ARCHIVE_OK)
        status = archive_read_open(reader->archive, reader, NULL, feed, NULL);
    return status == ARCHIVE_OK;
}

static void reader_free(struct reader *reader)
{
    archive_read_free(reader->archive);
    free(reader->block);
    buffer_free(&reader->held);
}

static void note_damage(struct unpacking at, const struct reader *reader, const char *what)
{
    at.file->seems_kubernetes = true;
    if (!at.origin->is_stopped)
        file_note(at.worker->reading, at.file, TROUBLE_CUT, 0, "the %s is damaged: %s", what,
                  cause_of(reader));
}

static size_t pull_entry(struct stream *stream, char *out, size_t room)
{
    struct entry_stream *entry = (struct entry_stream *)stream;
    errno = 0;
    la_ssize_t count = archive_read_data(entry->reader->archive, out, room);
    if (count >= 0)
        return unpack_count(entry->at, (size_t)count);
    entry->reader->is_broken = count == ARCHIVE_FATAL;
    error_set(&stream->fault, "cannot be unpacked: %s", cause_of(entry->reader));
    return 0;
}

static void unpack_entry(struct unpacking at, struct reader *reader)
{
    struct entry_stream entry = {{.pull = pull_entry}, at, reader};
    unpack(at, &entry.stream);
}

static bool is_compressed(struct span first_bytes)
{
    return find_signature(filters, first_bytes);
}

static void open_compressed(struct unpacking at, struct stream *packed)
{
    struct reader reader = reader_new(packed);
    struct archive_entry *entry;
    archive_read_support_format_raw(reader.archive);
    archive_read_support_format_empty(reader.archive);
    int status = reader_open(&reader, filters) ? archive_read_next_header(reader.archive, &entry)
                                               : ARCHIVE_FATAL;
    if (status == ARCHIVE_OK)
        unpack_entry(at, &reader);
    else if (status != ARCHIVE_EOF)
        note_damage(at, &reader, "compressed data");
    reader_free(&reader);
}

/* A name is kept for each member of each archive within, and is searched for each of its folders.
 * So one that no file system would hold loses its middle. */
static void add_name(struct buffer *path, struct span name)
{
    const size_t half = LONGEST_NAME / 2;
    if (name.length > LONGEST_NAME) {
        buffer_add(path, name.data, half);
        buffer_add_text(path, "...");
        name = span_after(name, name.length - half);
    }
    buffer_add(path, name.data, name.length);
}

static struct input_file *add_member(struct unpacking at, struct archive_entry *entry)
{
    const char *name = text_or(archive_entry_pathname(entry), "(unreadable name)");
    while (text_starts_with(name, "./"))
        name += strlen("./");
    struct buffer path = {0};
    buffer_format(&path, "%s!", at.file->path);
    add_name(&path, span_of(name));
    struct input_file *member = file_add(at.worker->reading, at.file->root, buffer_text(&path));
    member->member_offset = strlen(at.file->path) + 1;
    buffer_free(&path);
    return member;
}

/* libarchive would inflate what is left of a zip member without our counting it. */
static void skip_rest(struct unpacking at, struct reader *reader)
{
    const void *block;
    size_t size;
    la_int64_t offset;
    int status = ARCHIVE_OK;
    while (status == ARCHIVE_OK && !reader->is_broken && !at.origin->is_stopped) {
        errno = 0;
        status = archive_read_data_block(reader->archive, &block, &size, &offset);
        if (status == ARCHIVE_OK)
            unpack_count(at, size);
    }
    if (status == ARCHIVE_FATAL) {
        reader->is_broken = true;
        note_damage(at, reader, "archive");
    }
}

static void read_member(struct unpacking at, struct reader *reader, struct archive_entry *entry)
{
    struct reading *reading = at.worker->reading;
    struct unpacking inside = at;
    inside.file = add_member(at, entry);
    capture_notice(reading, inside.file);
    capture_assign(reading, inside.file);

    int64_t seconds = archive_entry_mtime(entry);
    if (archive_format(reader->archive) != ARCHIVE_FORMAT_ZIP && seconds > 0 &&
        seconds < INT64_MAX / SECOND)
        capture_study_member(reading, inside.file, seconds * SECOND);
    if (!inside.file->skip_reason)
        unpack_entry(inside, reader);
    skip_rest(at, reader);
}

static void read_members(struct unpacking at, struct reader *reader)
{
    while (!reader->is_broken && !at.origin->is_stopped) {
        struct archive_entry *entry;
        int status = archive_read_next_header(reader->archive, &entry);
        if (status == ARCHIVE_WARN)
            memory_check_cause(errno);
        if (status == ARCHIVE_EOF)
            return;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            /* After a damaged tar header it can go on looking for a sound one. */
            note_damage(at, reader, "archive");
            reader->is_broken = status != ARCHIVE_RETRY;
        } else if (archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry)) {
            read_member(at, reader, entry);
        }
        errno = 0;
    }
}

/* Text can have "ustar" in that place, but not the NUL bytes of a header. */
static bool is_archive(struct span first_bytes)
{
    return find_signature(formats, first_bytes) && memchr(first_bytes.data, 0, first_bytes.length);
}

static void open_archive(struct unpacking at, struct stream *packed)
{
    at.file->is_archive = true;
    if (at.archives++ == ARCHIVE_DEPTH_LIMIT) {
        unpack_stop(at, "archives are nested deeper than the limit of 4");
        return;
    }
    /* libarchive gives names in the thread's locale, and in "C" loses those with accents. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!utf8)
        memory_check_cause(errno);
    locale_t before = uselocale(utf8);

    struct reader reader = reader_new(packed);
    if (reader_open(&reader, formats))
        read_members(at, &reader);
    else
        note_damage(at, &reader, "archive");
    reader_free(&reader);
    if (!at.origin->is_stopped)
        stream_drain(packed);

    uselocale(before);
    if (utf8)
        freelocale(utf8);
}

const struct packing packing_compressed = {is_compressed, open_compressed};
const struct packing packing_archive = {is_archive, open_archive};
