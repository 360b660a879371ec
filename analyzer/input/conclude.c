/* Turns the notes on every file into the result of the reading. */
#include "capture.h"
#include "extract/extract.h"

#define NO_DATA "holds no Kubernetes object and no audit record"

static int compare_files(const void *a, const void *b)
{
    const struct input_file *const *left = a, *const *right = b;
    int order = text_compare((*left)->path, (*right)->path);
    /* An archive may hold one name twice. */
    return order ? order : COMPARE((*left)->text_bytes, (*right)->text_bytes);
}

int compare_problems(const void *a, const void *b)
{
    const struct problem *left = a, *right = b;
    int order = source_compare(&left->source, &right->source);
    if (!order)
        order = text_compare(left->message, right->message);
    return order ? order : COMPARE(left->count, right->count);
}

static bool refuse_with(struct error *error, const struct problem *problem)
{
    if (!problem->source.line)
        return error_set(error, "%s: %s", problem->source.file, problem->message);
    return error_set(error, "%s:%u: %s", problem->source.file, (unsigned)problem->source.line,
                     problem->message);
}

/* Damage in what was never Kubernetes data is none of our business. */
static bool has_problems(const struct input_file *file)
{
    return file->problems.count && (file->is_named || file->seems_kubernetes || file->records);
}

static const struct problem *find_refusal(const struct input_file *file)
{
    const struct problem *first = NULL;
    for (size_t i = 0; has_problems(file) && i < file->problems.count; i++) {
        const struct file_problem *noted = &file->problems.items[i];
        bool refuses = noted->trouble == TROUBLE_LIMIT ||
                       (noted->trouble == TROUBLE_TEMPLATE && file->is_named);
        if (refuses && (!first || compare_problems(&noted->problem, first) < 0))
            first = &noted->problem;
    }
    return first;
}

/* Among rotated logs an empty one is usual. An empty pipe rather means that its writer failed. */
static bool is_empty_file(const struct input_file *file)
{
    return file->is_named && !file->is_pipe && !file->is_archive && !file->text_bytes;
}

/* Evidence must not go unread because its form is unknown. */
static void note_if_unread(struct reading *reading, struct input_file *file)
{
    if (!file->resemblance || file->records || has_problems(file))
        return;
    file->seems_kubernetes = true;
    file->problems.count = 0;
    file_note(reading, file, TROUBLE_BYTES, 0, "%s",
              file->is_skip_named ? file->skip_reason : file->resemblance);
}

static void add_cut(struct arena *arena, const struct input_file *file, struct inputs *inputs)
{
    bool is_cut = file->cut_line && file->cut_line >= file->last_line;
    for (size_t i = 0; i < file->problems.count; i++)
        is_cut |= file->problems.items[i].trouble == TROUBLE_BYTES ||
                  file->problems.items[i].trouble == TROUBLE_CUT;
    if (is_cut || !file->records)
        LIST_PUSH(arena, inputs->cuts,
                  (struct source){.file = file->path, .line = file->records ? file->last_line : 0});
}

static void add_file(struct arena *arena, const struct input_file *file, struct inputs *inputs)
{
    if (file->records)
        LIST_PUSH(arena, inputs->sources,
                  (struct source_file){file->path, file->path, file->capture, file->text_bytes,
                                       file->other_records, file->is_extract});
    if (file->records && !file->is_extract) {
        inputs->files++;
        inputs->bytes += file->text_bytes;
        inputs->other_records += file->other_records;
    }
    for (size_t i = 0; has_problems(file) && i < file->problems.count; i++)
        LIST_PUSH(arena, inputs->problems, file->problems.items[i].problem);

    if (has_problems(file))
        add_cut(arena, file, inputs);

    bool is_used = file->records || has_problems(file);
    if (file->form && !is_used)
        LIST_PUSH(arena, inputs->unexamined, unexamined_file(file->form, file->path));
    file->root->is_served |= is_used || is_empty_file(file);
    if (!is_used && !file->is_archive)
        LIST_PUSH(arena, inputs->skipped,
                  (struct skipped){file->path, text_or(file->skip_reason, NOT_KUBERNETES),
                                   file->is_skip_named || file->is_named});
}

/* Says what the path holds instead, where that helps. */
static bool refuse_root(const struct reading *reading, const struct root *root, struct error *error)
{
    for (size_t i = 0; i < reading->files.count; i++) {
        const struct input_file *file = reading->files.items[i];
        if (file->root == root && file->form == FORM_KUSTOMIZATION)
            return error_set(error, "%s " NO_DATA "; %s: %s", root->path, file->path,
                             unexamined_file(file->form, file->path).reason);
        if (file->root != root || !file->skip_reason ||
            text_equal(file->skip_reason, NOT_KUBERNETES))
            continue;
        if (file->is_named && file->is_skip_named)
            return error_set(error, "%s: %s", file->path, file->skip_reason);
        if (file->is_named)
            return error_set(error, "%s " NO_DATA " (%s)", file->path, file->skip_reason);
        if (file->is_skip_named || file->form == FORM_JSONNET || file->form == FORM_HELMFILE)
            return error_set(error, "%s " NO_DATA "; %s: %s", root->path, file->path,
                             file->skip_reason);
    }
    return error_set(error, "%s " NO_DATA, root->path);
}

static bool check_roots(const struct reading *reading, const struct inputs *inputs,
                        struct error *error)
{
    bool has_data = inputs->files || reading->has_renderable;
    if (!has_data && inputs->problems.count)
        return refuse_with(error, &inputs->problems.items[0]);
    for (size_t i = 0; i < reading->roots.count; i++)
        if (!reading->roots.items[i].is_served || !has_data)
            return refuse_root(reading, &reading->roots.items[i], error);
    return has_data || error_set(error, "there is nothing to read");
}

static bool refuse_aliases(const struct reading *reading, struct error *error)
{
    const struct input_file *worst = reading->files.items[0];
    for (size_t i = 1; i < reading->files.count; i++)
        if (reading->files.items[i]->alias_excess > worst->alias_excess)
            worst = reading->files.items[i];
    return error_set(error,
                     "%s: aliases expand past the limit of 200 times their documents' size, by "
                     "over 256 MiB in all",
                     worst->path);
}

bool reading_conclude(struct reading *reading, struct inputs *inputs, struct error *error)
{
    LIST_SORT(reading->files, compare_files);
    if (reading->alias_excess > ALIAS_EXCESS_LIMIT)
        return refuse_aliases(reading, error);
    for (size_t i = 0; i < reading->files.count; i++) {
        note_if_unread(reading, reading->files.items[i]);
        const struct problem *refusal = find_refusal(reading->files.items[i]);
        if (refusal)
            return refuse_with(error, refusal);
        add_file(&reading->run->arena, reading->files.items[i], inputs);
    }
    LIST_SORT(inputs->problems, compare_problems);
    captures_finish(reading, inputs);
    extracts_conclude(reading, inputs);
    return reading->request->may_be_empty || check_roots(reading, inputs, error);
}
