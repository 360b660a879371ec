#include "capture.h"

#include "collector.h"
#include "repository.h"

/* What is known of one folder. Its key is the folder's path, with the separator. */
struct folder_note {
    bool is_collected, is_chart, is_named;
    struct capture_facts facts;
};

struct capture_entry {
    struct capture capture; /* first, so that a file's capture leads here */
    struct span folder;     /* no data for a lone file */
    bool is_listed;
};

static struct folder_note *find_note(const struct reading *reading, const char *path, size_t length)
{
    return table_get(&reading->folder_notes, path, length);
}

static struct folder_note *add_note(struct reading *reading, const char *path, size_t length)
{
    void **slot = table_slot(&reading->arena, &reading->folder_notes, path, length);
    if (!*slot) {
        struct folder_note empty = {.facts.taken_at = MOMENT_UNKNOWN};
        *slot = arena_copy(&reading->arena, &empty, sizeof empty);
    }
    return *slot;
}

/* The length of the folder that holds the one of `length`, which is more than `least`. */
static size_t parent_length(const char *path, size_t length, size_t least)
{
    do
        length--;
    while (length > least && path[length - 1] != '/');
    return length;
}

void capture_notice(struct reading *reading, const struct input_file *file)
{
    size_t folder = parent_length(file->path, strlen(file->path) + 1, file->member_offset);
    size_t collected;
    bool is_chart = file->member_offset && text_equal(file->path + folder, CHART_FILE);
    bool is_marker = collector_marks_folder(file->path, file->member_offset, &collected);
    if (!is_chart && !is_marker)
        return;

    pthread_mutex_lock(&reading->lock);
    if (is_chart)
        add_note(reading, file->path, folder)->is_chart = true;
    else
        add_note(reading, file->path, collected)->is_collected = true;
    pthread_mutex_unlock(&reading->lock);
}

/* Moves `length` to the next folder around the file; false at the top of its tree or archive. */
static bool go_up(const struct input_file *file, size_t *length)
{
    if (*length <= file->member_offset)
        return false;
    *length = parent_length(file->path, *length, file->member_offset);
    return true;
}

static bool find_marked_folder(const struct reading *reading, const struct input_file *file,
                               size_t *folder)
{
    for (*folder = strlen(file->path); go_up(file, folder);) {
        const struct folder_note *note = find_note(reading, file->path, *folder);
        if (note && note->is_collected)
            return true;
    }
    return false;
}

/* A packaged chart's templates are named once, by the first of them. */
static void skip_if_template(const struct reading *reading, struct input_file *file)
{
    for (size_t folder = strlen(file->path); go_up(file, &folder);) {
        struct folder_note *note = find_note(reading, file->path, folder);
        if (note && note->is_chart && text_starts_with(file->path + folder, CHART_TEMPLATES "/")) {
            file->skip_reason = CHART_TEMPLATES_REASON;
            file->is_skip_named = !note->is_named;
            file->form = note->is_named ? FORM_NONE : FORM_PACKED_CHART;
            note->is_named = true;
        }
    }
}

static struct capture_entry *new_capture(struct reading *reading, symbol name)
{
    struct capture_entry *entry = ARENA_NEW(&reading->run->arena, struct capture_entry);
    entry->capture = (struct capture){.name = name, .taken_at = MOMENT_UNKNOWN};
    return entry;
}

static struct capture_entry *capture_of_folder(struct reading *reading, struct span folder)
{
    void **slot = table_slot(&reading->arena, &reading->captures, folder.data, folder.length);
    if (!*slot) {
        struct span name = folder.length > 1 ? (struct span){folder.data, folder.length - 1}
                                             : span_of(folder.length ? "/" : ".");
        struct capture_entry *entry =
            new_capture(reading, intern_bytes(reading->run->symbols, name.data, name.length));
        entry->folder = folder;
        *slot = entry;
    }
    return *slot;
}

void capture_assign(struct reading *reading, struct input_file *file)
{
    size_t folder = 0;
    pthread_mutex_lock(&reading->lock);
    skip_if_template(reading, file);
    bool is_collected = find_marked_folder(reading, file, &folder) ||
                        collector_lays_out(file->path, file->member_offset, &folder);
    if (is_collected && !file->is_named && collector_keeps_log(file->path + folder))
        file->skip_reason = "a container's log";
    if (!file->skip_reason) {
        struct capture_entry *entry =
            is_collected ? capture_of_folder(reading, (struct span){file->path, folder})
                         : new_capture(reading, file->path);
        file->capture = &entry->capture;
    }
    pthread_mutex_unlock(&reading->lock);
}

/* Where files disagree the least value wins, so that their order does not matter. */
static void add_facts(struct reading *reading, const char *path, size_t folder,
                      struct capture_facts facts)
{
    pthread_mutex_lock(&reading->lock);
    struct capture_facts *known = &add_note(reading, path, folder)->facts;
    if (facts.cluster && (!known->cluster || strcmp(facts.cluster, known->cluster) < 0))
        known->cluster = facts.cluster;
    if (moment_known(facts.taken_at) &&
        (!moment_known(known->taken_at) || facts.taken_at < known->taken_at))
        known->taken_at = facts.taken_at;
    known->is_whole |= facts.is_whole;
    pthread_mutex_unlock(&reading->lock);
}

void capture_study(struct reading *reading, const struct input_file *file, struct span text)
{
    size_t folder;
    struct capture_facts facts;
    if (collector_states_facts(reading->run->symbols, file->path, file->member_offset, text,
                               &folder, &facts))
        add_facts(reading, file->path, folder, facts);
}

void capture_study_member(struct reading *reading, const struct input_file *file, moment written)
{
    size_t folder;
    if (collector_lays_out(file->path, file->member_offset, &folder) &&
        collector_name_confirms((struct span){file->path, folder}, written))
        add_facts(reading, file->path, folder,
                  (struct capture_facts){.taken_at = written, .is_whole = true});
}

/* must-gather and Velero state their time a folder above the data. */
static void inherit_facts(const struct reading *reading, struct span folder,
                          struct capture *capture)
{
    for (size_t length = folder.length + 1; length-- > 0;) {
        if (length && folder.data[length - 1] != '/' && folder.data[length - 1] != '!')
            continue;
        const struct folder_note *note = find_note(reading, folder.data, length);
        if (note && length == folder.length)
            capture->cluster = note->facts.cluster;
        if (note && !moment_known(capture->taken_at))
            capture->taken_at = note->facts.taken_at;
        capture->is_whole |= note && note->facts.is_whole;
    }
}

/* A lone file may prove to be a collector's: it came in an archive before the folder's marker, or
 * it is one of the other API groups that must-gather keeps for a namespace. */
static bool find_collected_folder(const struct reading *reading, const struct input_file *file,
                                  size_t *folder)
{
    if (find_marked_folder(reading, file, folder))
        return true;
    for (*folder = strlen(file->path); go_up(file, folder);)
        if (table_get(&reading->captures, file->path, *folder))
            return text_starts_with(file->path + *folder, "namespaces/");
    return false;
}

void captures_finish(struct reading *reading, struct inputs *inputs)
{
    for (size_t i = 0; i < reading->files.count; i++) {
        const struct input_file *file = reading->files.items[i];
        struct capture_entry *entry = (struct capture_entry *)file->capture;
        if (!file->records || entry->is_listed)
            continue;
        entry->is_listed = true;
        size_t folder = entry->folder.length;
        if (entry->folder.data || find_collected_folder(reading, file, &folder))
            inherit_facts(reading, (struct span){file->path, folder}, &entry->capture);
        LIST_PUSH(&reading->run->arena, inputs->captures, file->capture);
    }
}
