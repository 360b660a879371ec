#include "stretches.h"

#include <stdlib.h>

enum { FIRST_MERGE = 1024 };

/* Grows `into` by `other`, unless a silence or a cluster parts them. */
static bool absorb(struct open_stretch *into, const struct open_stretch *other)
{
    struct log_stretch *a = &into->stretch;
    const struct log_stretch *b = &other->stretch;
    if (a->cluster != b->cluster || into->file != other->file || into->capture != other->capture ||
        b->first - a->last > LOG_SILENCE || a->first - b->last > LOG_SILENCE)
        return false;
    a->first = LESSER(a->first, b->first);
    a->last = GREATER(a->last, b->last);
    a->has_heartbeat |= b->has_heartbeat;
    return true;
}

static int compare_stretches(const void *left, const void *right)
{
    const struct open_stretch *a = left, *b = right;
    if (a->file != b->file)
        return text_compare(a->file, b->file);
    if (a->stretch.cluster != b->stretch.cluster)
        return text_compare(a->stretch.cluster, b->stretch.cluster);
    if (a->capture != b->capture)
        return COMPARE((uintptr_t)a->capture, (uintptr_t)b->capture);
    return COMPARE(a->stretch.first, b->stretch.first);
}

void stretches_merge(struct stretches *stretches)
{
    LIST_SORT(stretches->list, compare_stretches);
    struct open_stretch *items = stretches->list.items;
    size_t kept = 0;
    for (size_t i = 0; i < stretches->list.count; i++)
        if (!kept || !absorb(&items[kept - 1], &items[i]))
            items[kept++] = items[i];
    stretches->list.count = kept;
    stretches->merge_at = 2 * kept;
}

void stretches_add(struct stretches *stretches, const struct record *record,
                   struct log_stretch stretch)
{
    struct open_stretch point = {stretch, record->source.file, record->capture};
    if (stretches->list.count && absorb(&LIST_LAST(stretches->list), &point))
        return;
    LIST_PUSH(NULL, stretches->list, point);
    if (stretches->list.count > FIRST_MERGE + stretches->merge_at)
        stretches_merge(stretches);
}

void stretches_adopt(struct stretches *stretches, struct stretches *donor)
{
    for (size_t i = 0; i < donor->list.count; i++)
        LIST_PUSH(NULL, stretches->list, donor->list.items[i]);
    free(donor->list.items);
    *donor = (struct stretches){0};
}

/* The stretches are merged, and the cuts sorted by file too. */
static void list_files(const struct stretches *stretches, struct arena *arena,
                       struct evidence *evidence)
{
    const struct inputs *inputs = &evidence->inputs;
    for (size_t i = 0, cut = 0; i < stretches->list.count; i++) {
        const struct open_stretch *open = &stretches->list.items[i];
        while (cut < inputs->cuts.count &&
               text_compare(inputs->cuts.items[cut].file, open->file) < 0)
            cut++;
        if (!i || open[-1].file != open->file || open[-1].stretch.cluster != open->stretch.cluster)
            LIST_PUSH(arena, evidence->log_files,
                      (struct log_file){.file = open->file,
                                        .cluster = open->stretch.cluster,
                                        .first = open->stretch.first,
                                        .is_cut = cut < inputs->cuts.count &&
                                                  inputs->cuts.items[cut].file == open->file});
        LIST_LAST(evidence->log_files).last = open->stretch.last;
    }
}

void stretches_finish(struct stretches *stretches, struct arena *arena, struct evidence *evidence)
{
    for (size_t i = 0; i < stretches->list.count; i++) {
        struct open_stretch *open = &stretches->list.items[i];
        if (!open->stretch.cluster && open->capture)
            open->stretch.cluster = open->capture->cluster;
        if (open->capture && open->capture->is_renamed)
            open->file = open->capture->name;
        open->capture = NULL;
    }
    stretches_merge(stretches);
    list_files(stretches, arena, evidence);
    for (size_t i = 0; i < stretches->list.count; i++)
        stretches->list.items[i].file = NULL;
    stretches_merge(stretches);
    for (size_t i = 0; i < stretches->list.count; i++)
        LIST_PUSH(arena, evidence->stretches, stretches->list.items[i].stretch);
    free(stretches->list.items);
    *stretches = (struct stretches){0};
}
