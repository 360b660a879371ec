#include "chart.h"

#include "base/memory.h"
#include "base/span.h"
#include "files.h"
#include "kube/workload_kind.h"
#include "program.h"

#include <archive.h>
#include <archive_entry.h>

#define LOCAL_SCHEME "file://"
#define SCHEMA_FILE "values.schema.json"

/* Subcharts within subcharts. Links could make it endless. */
enum { MOST_DEPTH = 8 };

const char *chart_file(struct arena *arena, const char *folder)
{
    return path_resolve(arena, folder, "Chart.yaml");
}

static const struct node *dependencies_in(struct arena *arena, const char *folder, const char *file,
                                          const char *older_file)
{
    const struct node *listed =
        node_get(file_tree(arena, path_resolve(arena, folder, file)), "dependencies");
    return listed ? listed
                  : node_get(file_tree(arena, path_resolve(arena, folder, older_file)),
                             "dependencies");
}

static text_list list_subcharts(struct arena *arena, const char *folder)
{
    text_list paths;
    folder = path_resolve(arena, folder, "charts");
    path_list(arena, folder, &paths);
    for (size_t i = 0; i < paths.count; i++)
        paths.items[i] = path_resolve(arena, folder, paths.items[i]);
    return paths;
}

/* An archive is named NAME-VERSION.tgz. */
static bool is_chart_named(struct arena *arena, const char *path, const char *name)
{
    if (is_folder(path))
        return text_equal(node_string(node_get(file_tree(arena, chart_file(arena, path)), "name")),
                          name);
    const char *file = strrchr(path, '/') + 1;
    if (!text_starts_with(file, name) || !text_ends_with(file, ".tgz"))
        return false;
    const char *rest = file + strlen(name);
    return text_equal(rest, ".tgz") || (*rest == '-' && is_digit(rest[1 + (rest[1] == 'v')]));
}

dependency_list chart_missing_dependencies(struct arena *arena, const char *folder)
{
    const struct node *wanted = dependencies_in(arena, folder, "Chart.yaml", "requirements.yaml");
    const struct node *locked = dependencies_in(arena, folder, "Chart.lock", "requirements.lock");
    text_list present = list_subcharts(arena, folder);
    dependency_list missing = {0};
    NODE_EACH (entry, wanted) {
        struct dependency next = {.name = node_string(node_get(entry, "name")),
                                  .alias = node_string(node_get(entry, "alias")),
                                  .repository = node_string(node_get(entry, "repository"))};
        bool is_missing = next.name && !strchr(next.name, '/') && !text_is_empty(next.repository);
        for (size_t i = 0; is_missing && i < present.count; i++)
            is_missing = !is_chart_named(arena, present.items[i], next.name);
        if (!is_missing)
            continue;
        const struct node *lock = node_find(locked, "name", next.name);
        next.version = text_or(node_scalar(node_get(lock ? lock : entry, "version")), "");
        if (text_starts_with(next.repository, LOCAL_SCHEME))
            next.folder = path_resolve(arena, folder, next.repository + strlen(LOCAL_SCHEME));
        LIST_PUSH(arena, missing, next);
    }
    return missing;
}

/* The drafts of JSON Schema are built into helm. */
static bool is_known_draft(const char *url)
{
    static const char *const drafts[] = {
        "schema",          "draft-04/schema",      "draft-06/schema",
        "draft-07/schema", "draft/2019-09/schema", "draft/2020-12/schema"};
    struct span rest = span_of(url);
    if (!span_starts_with(rest, "http://json-schema.org/") &&
        !span_starts_with(rest, "https://json-schema.org/"))
        return false;
    rest = span_after(span_from(rest, ".org/"), strlen(".org/"));
    rest.length -= span_ends_in(rest, '#');
    for (size_t i = 0; i < COUNT_OF(drafts); i++)
        if (span_is(rest, drafts[i]))
            return true;
    return false;
}

static bool refers_elsewhere(const struct node *schema)
{
    NODE_EACH (member, schema) {
        const char *text = text_starts_with(member->key, "$") ? node_string(member) : NULL;
        bool is_reference = text_equal(member->key, "$ref") || text_ends_with(member->key, "Ref");
        if ((text && is_reference && *text != '#') ||
            (text && text_equal(member->key, "$schema") && !is_known_draft(text)) ||
            refers_elsewhere(member))
            return true;
    }
    return false;
}

static bool text_may_fetch(struct arena *arena, struct span text)
{
    const struct node *schema = text.length ? node_from_json(arena, text, NULL) : NULL;
    return (text.length && !schema) || refers_elsewhere(schema);
}

static bool member_may_fetch(struct arena *arena, struct archive *archive,
                             struct archive_entry *entry)
{
    const char *name = archive_entry_pathname(entry);
    if (!name || text_contains(name, ".tgz"))
        return true;
    if (!text_contains(name, SCHEMA_FILE))
        return false;
    size_t size = (size_t)archive_entry_size(entry);
    char *text = ARENA_ARRAY(arena, char, size + 1);
    return archive_read_data(archive, text, size) != (la_ssize_t)size ||
           text_may_fetch(arena, (struct span){text, size});
}

/* What cannot be read to its end may. */
static bool archive_may_fetch(struct arena *arena, const char *path)
{
    struct span packed = file_text(arena, path);
    struct archive *archive = memory_checked(archive_read_new());
    archive_read_support_format_tar(archive);
    int status = archive_read_support_filter_gzip(archive);
    if (status == ARCHIVE_OK)
        status = archive_read_open_memory(archive, packed.data, packed.length);
    uint64_t unpacked = 0;
    for (struct archive_entry *entry;
         status == ARCHIVE_OK &&
         (status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK;) {
        unpacked += (uint64_t)archive_entry_size(entry);
        if (unpacked > PROGRAM_OUTPUT_LIMIT || member_may_fetch(arena, archive, entry))
            break;
    }
    archive_read_free(archive);
    return status != ARCHIVE_EOF;
}

static bool may_fetch(struct arena *arena, const char *folder, unsigned depth)
{
    if (depth == MOST_DEPTH ||
        text_may_fetch(arena, file_text(arena, path_resolve(arena, folder, SCHEMA_FILE))))
        return true;
    text_list subcharts = list_subcharts(arena, folder);
    for (size_t i = 0; i < subcharts.count; i++) {
        const char *path = subcharts.items[i];
        if (is_folder(path) ? may_fetch(arena, path, depth + 1)
                            : text_ends_with(path, ".tgz") && archive_may_fetch(arena, path))
            return true;
    }
    return false;
}

bool chart_schema_may_fetch(struct arena *arena, const char *folder)
{
    return may_fetch(arena, folder, 0);
}

static bool spells_out_workload(struct span text)
{
    static const char key[] = "kind: ";
    while (text.length) {
        struct span line = trim_end(take_line(&text));
        if (span_starts_with(line, key) &&
            kind_is_workload(kind_of_object((struct span){0}, span_after(line, strlen(key)))))
            return true;
    }
    return false;
}

static bool holds_workloads(struct arena *arena, const char *path)
{
    if (!is_folder(path))
        return spells_out_workload(file_text(arena, path));
    text_list entries = folder_entries(arena, path);
    for (size_t i = 0; i < entries.count; i++)
        if (holds_workloads(arena, entries.items[i]))
            return true;
    return false;
}

bool chart_has_workloads(struct arena *arena, const char *folder)
{
    return holds_workloads(arena, path_resolve(arena, folder, "templates"));
}
