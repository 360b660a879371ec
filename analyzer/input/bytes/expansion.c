/* The limit on how far a file may expand.
 *
 * To decode a whole gigabyte before refusing it could take minutes. So a file that begins to expand
 * that much gets a trial, in which it is only unpacked. */
#include "unpack.h"

#define STRETCH ((uint64_t)4 << 20)

/* The trial has a reading of its own, which takes its notes and is then dropped. */
static bool fails_trial(const struct packed_file *original)
{
    struct run run = run_begin(1);
    struct reading reading;
    reading_begin(&reading, &run, &(struct input_request){0}, NULL);
    struct input_file file = {.path = original->file->path, .size = original->file->size};
    struct packed_file origin = {.file = &file,
                                 .bytes_read = original->pipe_head.length,
                                 .expansion = {.is_trial = true, .has_had_trial = true}};
    struct unpacking at = {&(struct worker){.reading = &reading}, &origin, .file = &file};
    if (original->pipe_head.data) {
        struct memory_stream head = memory_stream_over(original->pipe_head);
        unpack(at, &head.stream);
    } else if (!original->file->is_pipe) {
        read_origin(at);
    }
    reading_end(&reading);
    run_end(&run);
    return origin.expansion.is_too_far;
}

/* The trial of a small file is cheap, so one stretch past the ratio calls for it, whatever came
 * before. A large file has to be past the ratio from its start. */
static bool looks_like_bomb(struct packed_file *origin, uint64_t size)
{
    struct expansion *expansion = &origin->expansion;
    uint64_t packed = origin->bytes_read - origin->bytes_ahead;
    uint64_t stretch = expansion->greatest - expansion->calm_expanded;
    if (stretch <= STRETCH)
        return false;
    if (stretch / EXPANSION_RATIO > packed - expansion->calm_packed)
        return true;
    if (size <= SMALL_ORIGIN) {
        expansion->calm_expanded = expansion->greatest;
        expansion->calm_packed = packed;
    }
    return false;
}

static bool expands_too_far(struct packed_file *origin)
{
    struct expansion *expansion = &origin->expansion;
    uint64_t size = GREATER(origin->file->size, origin->bytes_read);
    if (expansion->greatest > EXPANSION_ALLOWANCE && expansion->greatest / EXPANSION_RATIO > size)
        return true;
    if (expansion->has_had_trial || expansion->greatest > EXPANSION_ALLOWANCE ||
        !looks_like_bomb(origin, size))
        return false;
    expansion->has_had_trial = true;
    return fails_trial(origin);
}

size_t unpack_count(struct unpacking at, size_t bytes)
{
    struct expansion *expansion = &at.origin->expansion;
    uint64_t expanded = expansion->by_layer[at.layers - 1] += bytes;
    expansion->greatest = GREATER(expansion->greatest, expanded);
    if (!at.origin->is_stopped && expands_too_far(at.origin)) {
        expansion->is_too_far = true;
        unpack_stop(at, "expands past the limit of 200 times its size; if that is as it should "
                        "be, unpack it first");
    }
    return at.origin->is_stopped ? 0 : bytes;
}
