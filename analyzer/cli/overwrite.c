#include "cli/overwrite.h"

#include "analysis/config.h"
#include "base/path.h"
#include "batch/store.h"

#include <sys/stat.h>
#include <unistd.h>

/* A regular file that exists, and that a flag would replace. */
struct old_file {
    struct arena *arena;
    const char *real_path;
    struct stat status;
};

static bool find_old_file(struct invocation *call, enum option option, struct old_file *file)
{
    const char *path = call->values[option];
    file->arena = &call->arena;
    if (!path || stat(path, &file->status) != 0 || !S_ISREG(file->status.st_mode))
        return false;
    file->real_path = path_real(&call->arena, path);
    return true;
}

static bool look_at(const char *path, struct stat *status)
{
    return path && (text_equal(path, "-") ? fstat(STDIN_FILENO, status) : stat(path, status)) == 0;
}

static bool is_at(const struct old_file *file, const char *path)
{
    struct stat status;
    return look_at(path, &status) && status.st_dev == file->status.st_dev &&
           status.st_ino == file->status.st_ino;
}

static bool is_at_or_below(const struct old_file *file, const char *path)
{
    struct stat status;
    if (!look_at(path, &status) || !S_ISDIR(status.st_mode))
        return is_at(file, path);
    const char *folder = path_real(file->arena, path);
    return folder && file->real_path && path_within(folder, file->real_path);
}

/* An earlier report does not, and may be replaced wherever it lies. */
static bool holds_evidence(const struct old_file *file)
{
    struct run run = run_begin(1);
    struct input_request request = {.paths = &file->real_path, .path_count = 1};
    struct evidence evidence = {0};
    struct error refusal = {0};
    bool holds = evidence_read(&run, &request, &evidence, &refusal);
    error_clear(&refusal);
    run_end(&run);
    return holds;
}

/* For a path whose files the call's own evidence does not list. */
static bool is_read_from(const struct old_file *file, const char *path)
{
    return is_at(file, path) || (is_at_or_below(file, path) && holds_evidence(file));
}

/* A collector's folder is one capture. What was skipped in it may be an earlier report. */
static bool was_read(const struct old_file *file, const struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->problems.count; i++)
        if (is_at(file, inputs->problems.items[i].source.file))
            return true;
    bool is_captured = false;
    for (size_t i = 0; !is_captured && i < inputs->captures.count; i++)
        is_captured = is_at_or_below(file, inputs->captures.items[i]->name);
    for (size_t i = 0; is_captured && i < inputs->skipped.count; i++)
        is_captured = !is_at_or_below(file, inputs->skipped.items[i].path);
    return is_captured;
}

static bool is_input(const struct invocation *call, const struct old_file *file)
{
    for (size_t i = 0; i < call->operands.count; i++)
        if (is_at(file, call->operands.items[i]))
            return true;
    for (size_t i = 0; i < call->all_values[OPTION_VALUES].count; i++)
        if (is_at(file, call->all_values[OPTION_VALUES].items[i]))
            return true;
    return rendering_reads(call->analysis.rendering, file->real_path) ||
           is_read_from(file, call->values[OPTION_AGAINST]) ||
           (call->config && is_at(file, call->config->path)) ||
           was_read(file, &call->analysis.evidence.inputs);
}

static bool refuse(struct invocation *call, enum option option)
{
    return error_set(&call->error, "--%s would overwrite the input %s", flag_of(option)->name,
                     call->values[option]);
}

/* The file need not exist yet. */
static const char *place_of(struct arena *arena, const char *path)
{
    return text_or(path_real(arena, path), path_resolve(arena, path_working_folder(arena), path));
}

static bool check_outputs_differ(struct invocation *call)
{
    const char *report = call->values[OPTION_OUTPUT_FILE];
    const char *baseline = call->values[OPTION_WRITE_BASELINE];
    struct stat status;
    /* A device or a pipe takes both. */
    if (!report || !baseline || (stat(report, &status) == 0 && !S_ISREG(status.st_mode)))
        return true;
    return !text_equal(place_of(&call->arena, report), place_of(&call->arena, baseline)) ||
           error_set(&call->error, "--output-file and --write-baseline both name %s", report);
}

bool overwrite_spares_inputs(struct invocation *call)
{
    /* A baseline may be replaced by the next one, but not by a report. */
    struct old_file file;
    if (find_old_file(call, OPTION_OUTPUT_FILE, &file) &&
        (is_input(call, &file) || is_at(&file, call->values[OPTION_BASELINE])))
        return refuse(call, OPTION_OUTPUT_FILE);
    if (find_old_file(call, OPTION_WRITE_BASELINE, &file) && is_input(call, &file))
        return refuse(call, OPTION_WRITE_BASELINE);
    return check_outputs_differ(call);
}

bool overwrite_spares_snapshots(struct invocation *call, const struct inventory *inventory)
{
    struct old_file file;
    if (!find_old_file(call, OPTION_OUTPUT_FILE, &file))
        return true;
    const char *results = call->values[OPTION_RESULTS];
    if (results && file.real_path && store_holds(file.arena, results, file.real_path))
        return refuse(call, OPTION_OUTPUT_FILE);
    for (size_t i = 0; i < inventory->holdings.count; i++)
        if (is_read_from(&file, inventory->holdings.items[i].path))
            return refuse(call, OPTION_OUTPUT_FILE);
    return true;
}
