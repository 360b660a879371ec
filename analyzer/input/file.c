/* What is noted about each file while it is read. */
#include "reading.h"

struct input_file *file_add(struct reading *reading, struct root *root, const char *path)
{
    symbol name = intern(reading->run->symbols, path);
    pthread_mutex_lock(&reading->lock);
    struct input_file *file = ARENA_NEW(&reading->arena, struct input_file);
    *file = (struct input_file){.path = name, .root = root};
    LIST_PUSH(&reading->arena, reading->files, file);
    pthread_mutex_unlock(&reading->lock);
    return file;
}

void file_count(struct reading *reading, struct input_file *file, uint64_t records,
                uint64_t other_records)
{
    pthread_mutex_lock(&reading->lock);
    file->records += records;
    file->other_records += other_records;
    pthread_mutex_unlock(&reading->lock);
}

void file_note_cut_value(struct reading *reading, struct input_file *file, uint32_t line)
{
    pthread_mutex_lock(&reading->lock);
    file->cut_line = GREATER(file->cut_line, line);
    pthread_mutex_unlock(&reading->lock);
}

bool file_count_aliases(struct reading *reading, struct input_file *file, uint64_t excess)
{
    pthread_mutex_lock(&reading->lock);
    file->alias_excess += excess;
    reading->alias_excess += excess;
    bool fits = reading->alias_excess <= ALIAS_EXCESS_LIMIT;
    pthread_mutex_unlock(&reading->lock);
    return fits;
}

static struct problem *problem_of(struct reading *reading, struct input_file *file,
                                  enum trouble trouble)
{
    for (size_t i = 0; i < file->problems.count; i++)
        if (file->problems.items[i].trouble == trouble)
            return &file->problems.items[i].problem;
    LIST_PUSH(&reading->arena, file->problems, (struct file_problem){.trouble = trouble});
    return &LIST_LAST(file->problems).problem;
}

void file_note(struct reading *reading, struct input_file *file, enum trouble trouble,
               uint32_t line, const char *format, ...)
{
    pthread_mutex_lock(&reading->lock);
    struct problem *problem = problem_of(reading, file, trouble);
    if (problem->count++ == 0 || line <= problem->source.line) {
        struct arena scratch = {0};
        va_list arguments;
        va_start(arguments, format);
        const char *message = arena_vformat(&scratch, format, arguments);
        va_end(arguments);

        /* Within one line the text decides, since notes arrive in no fixed order. */
        if (!problem->message || line < problem->source.line ||
            strcmp(message, problem->message) < 0) {
            problem->source = (struct source){.file = file->path, .line = line};
            problem->message = intern(reading->run->symbols, message);
        }
        arena_free(&scratch);
    }
    pthread_mutex_unlock(&reading->lock);
}

void file_note_unreadable(struct reading *reading, struct input_file *file, int error_number)
{
    file->seems_kubernetes = true;
    file_note(reading, file, TROUBLE_BYTES, 0, "cannot be read: %s",
              error_cause(error_number).text);
}
