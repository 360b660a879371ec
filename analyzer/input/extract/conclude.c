/* Puts the files that extracts were made from among the inputs. */
#include "extract.h"

static int compare_sources(const void *left, const void *right)
{
    const struct source_file *a = left, *b = right;
    int order = text_compare(a->path, b->path);
    return order ? order : COMPARE(a->bytes, b->bytes);
}

static int compare_cuts(const void *left, const void *right)
{
    return source_compare(left, right);
}

static int compare_skipped(const void *left, const void *right)
{
    const struct skipped *a = left, *b = right;
    int order = text_compare(a->path, b->path);
    order = order ? order : text_compare(a->reason, b->reason);
    return order ? order : COMPARE(a->is_named, b->is_named);
}

/* Extracts of one file each say the same of it. */
#define ADD_DISTINCT(arena, list, more, compare)                                                   \
    do {                                                                                           \
        LIST_SORT(more, compare);                                                                  \
        for (size_t i = 0; i < (more).count; i++)                                                  \
            if (!i || compare(&(more).items[i - 1], &(more).items[i]) != 0)                        \
                LIST_PUSH(arena, list, (more).items[i]);                                           \
        LIST_SORT(list, compare);                                                                  \
    } while (0)

/* Each API server calls its log "audit.log", and each worker may have read a pipe. Different files
 * of one name are told apart by their extracts, as those in archives are. */
static void rename_namesakes(struct reading *reading, const struct inputs *inputs)
{
    struct table bearers = {0}; /* by path; the table itself where there are several */
    const struct table *files = &reading->extracted_files;
    for (size_t i = 0; i < inputs->sources.count + files->entries.count; i++) {
        const struct source_file *file =
            i < inputs->sources.count ? &inputs->sources.items[i]
                                      : files->entries.items[i - inputs->sources.count].value;
        void **slot = table_slot(&reading->arena, &bearers, TABLE_KEY(file->path));
        *slot = *slot ? (void *)&bearers : (void *)file;
    }
    for (size_t i = 0; i < files->entries.count; i++) {
        struct extracted_file *file = files->entries.items[i].value;
        if (table_get(&bearers, TABLE_KEY(file->source.path)) != &bearers ||
            file->capture->name != file->source.path)
            continue;
        file->capture->is_renamed = true;
        file->capture->name = file->source.path =
            intern(reading->run->symbols,
                   arena_format(&reading->arena, "%s!%s", file->extract, file->source.path));
    }
}

static void add_files(struct reading *reading, struct inputs *inputs)
{
    struct arena *arena = &reading->run->arena;
    for (size_t i = 0; i < reading->extracted_files.entries.count; i++) {
        const struct extracted_file *file = reading->extracted_files.entries.items[i].value;
        inputs->files++;
        inputs->bytes += file->source.bytes;
        inputs->other_records += file->source.other_records;
        LIST_PUSH(arena, inputs->sources, file->source);
    }
    LIST_SORT(inputs->sources, compare_sources);

    struct table listed = {0};
    inputs->captures.count = 0;
    for (size_t i = 0; i < inputs->sources.count; i++) {
        const struct source_file *file = &inputs->sources.items[i];
        void **slot = table_slot(&reading->arena, &listed, TABLE_KEY(file->capture));
        if (!*slot)
            LIST_PUSH(arena, inputs->captures, file->capture);
        *slot = &listed;
    }
}

static void add_troubles(struct arena *arena, struct inputs *noted, struct inputs *inputs)
{
    ADD_DISTINCT(arena, inputs->problems, noted->problems, compare_problems);
    ADD_DISTINCT(arena, inputs->cuts, noted->cuts, compare_cuts);
    ADD_DISTINCT(arena, inputs->skipped, noted->skipped, compare_skipped);
    for (size_t i = 0; i < noted->unexamined.count; i++)
        LIST_PUSH(arena, inputs->unexamined, noted->unexamined.items[i]);
}

void extracts_conclude(struct reading *reading, struct inputs *inputs)
{
    if (!reading->extracted_files.entries.count)
        return;
    rename_namesakes(reading, inputs);
    add_files(reading, inputs);
    add_troubles(&reading->run->arena, &reading->extracted, inputs);
}
