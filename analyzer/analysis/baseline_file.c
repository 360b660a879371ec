/* schemas/baseline.schema.json describes the file. Version 1 has no `cluster` and no `about`. */
#include "analysis/baseline.h"

#include "base/output_file.h"
#include "base/path.h"
#include "base/span.h"
#include "doc/json_writer.h"

#include <sys/stat.h>

#define SIZE_LIMIT ((size_t)128 << 20)
#define VERSION_KEY "rollauditBaseline"

static const char *text_member(struct arena *arena, const json_t *map, const char *key)
{
    const char *text = json_string_value(json_object_get(map, key));
    return text ? arena_text(arena, text, strlen(text)) : NULL;
}

static bool read_entry(struct arena *arena, const json_t *item, struct baseline_entry *entry)
{
    json_int_t count = json_integer_value(json_object_get(item, "count"));
    *entry = (struct baseline_entry){
        .fingerprint = text_member(arena, item, "fingerprint"),
        .rule_id = text_member(arena, item, "rule"),
        .about = text_member(arena, item, "about"),
        .subject = {.cluster = text_member(arena, item, "cluster"),
                    .scope = text_member(arena, item, "scope"),
                    .kind = text_member(arena, item, "kind"),
                    .namespace = text_member(arena, item, "namespace"),
                    .name = text_member(arena, item, "name")},
        .count = (size_t)count,
    };
    return entry->fingerprint && entry->rule_id && count > 0 && count <= INT32_MAX &&
           severity_parse(text_member(arena, item, "severity"), &entry->severity);
}

static bool read_document(struct arena *arena, const json_t *document, const char *path,
                          baseline_entry_list *entries, struct error *error)
{
    json_int_t version = json_integer_value(json_object_get(document, VERSION_KEY));
    const json_t *items = json_object_get(document, "findings");
    if (version > BASELINE_VERSION)
        return error_set(error,
                         "%s is a baseline of version %" JSON_INTEGER_FORMAT
                         ", which needs a newer rollaudit",
                         path, version);
    if (version < 1 || !json_is_array(items))
        return error_set(error, "%s is not a baseline; --write-baseline makes one", path);
    for (size_t i = 0; i < json_array_size(items); i++) {
        struct baseline_entry entry;
        if (!read_entry(arena, json_array_get(items, i), &entry))
            return error_set(error,
                             "%s: entry %zu needs a rule, a severity, a count above 0 and a "
                             "fingerprint",
                             path, i + 1);
        LIST_PUSH(arena, *entries, arena_copy(arena, &entry, sizeof entry));
    }
    return true;
}

static json_t *load_document(const char *path, struct error *error)
{
    struct buffer text = {0};
    json_t *document = NULL;
    if (path_read(path, SIZE_LIMIT, &text, error)) {
        size_t skip = span_starts_with(buffer_span(&text), UTF8_BOM) ? strlen(UTF8_BOM) : 0;
        json_error_t fault;
        document = json_loadb(buffer_text(&text) + skip, text.length - skip, 0, &fault);
        if (!document)
            error_set(error, "%s:%d: the baseline is not sound JSON in UTF-8: %s", path, fault.line,
                      fault.text);
    }
    buffer_free(&text);
    return document;
}

const struct baseline *baseline_load(struct arena *arena, const char *path, struct error *error)
{
    baseline_entry_list entries = {0};
    json_t *document = load_document(path, error);
    bool is_sound = document && read_document(arena, document, path, &entries, error);
    json_decref(document);
    if (!is_sound)
        return NULL;
    struct baseline *baseline = baseline_of(arena, &(finding_list){0}, entries);
    baseline->path = path;
    return baseline;
}

static json_t *json_from_entry(const struct baseline_entry *entry)
{
    json_t *item = json_object();
    if (entry->subject.cluster)
        json_put(item, "cluster", json_from_text(entry->subject.cluster));
    if (entry->subject.scope)
        json_put(item, "scope", json_from_text(entry->subject.scope));
    json_put(item, "namespace", json_from_text(entry->subject.namespace));
    json_put(item, "name", json_from_text(entry->subject.name));
    json_put(item, "kind", json_from_text(entry->subject.kind));
    json_put(item, "rule", json_from_text(entry->rule_id));
    if (entry->about)
        json_put(item, "about", json_from_text(entry->about));
    json_put(item, "severity", json_from_text(severity_name(entry->severity)));
    json_put(item, "count", json_integer((json_int_t)entry->count));
    json_put(item, "fingerprint", json_from_text(entry->fingerprint));
    return item;
}

/* In `--write-baseline *.yaml`, the shell makes the first manifest the baseline's name. */
static bool holds_manifest(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    struct buffer text = {0};
    struct error unreadable = {0};
    path_read(path, SIZE_LIMIT, &text, &unreadable);
    bool holds = text_contains(text.data, "apiVersion") && !text_contains(text.data, VERSION_KEY);
    error_clear(&unreadable);
    buffer_free(&text);
    return holds;
}

bool baseline_store(const struct baseline *baseline, const char *path, struct error *error)
{
    if (holds_manifest(path))
        return error_set(error, "%s holds Kubernetes objects; name another file for the baseline",
                         path);
    struct output_file file;
    if (!output_file_open(&file, path, error))
        return false;
    struct json_writer writer = {.out = file.stream};
    json_writer_open_map(&writer, NULL);
    json_writer_put(&writer, VERSION_KEY, json_integer(BASELINE_VERSION));
    json_writer_open_list(&writer, "findings");
    for (size_t i = 0; i < baseline->entries.count; i++)
        json_writer_put(&writer, NULL, json_from_entry(baseline->entries.items[i]));
    json_writer_finish(&writer);
    return output_file_commit(&file, true, error);
}
