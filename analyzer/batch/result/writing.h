/* What the two halves of result_write() share. What is unknown or empty is left out, since a later
 * run reads all of a result for every snapshot. Each `put` takes the reference to its value. */
#ifndef ROLLAUDIT_BATCH_WRITING_H
#define ROLLAUDIT_BATCH_WRITING_H

#include "analysis/privacy.h"
#include "base/memory.h"
#include "batch/result.h"
#include "doc/json_writer.h"

static inline void put(json_t *map, const char *key, json_t *value)
{
    bool is_empty = json_is_null(value) || json_is_false(value) ||
                    (json_is_array(value) && !json_array_size(value)) ||
                    (json_is_object(value) && !json_object_size(value));
    if (is_empty)
        json_decref(value);
    else
        json_put(map, key, value);
}

static inline void put_text(json_t *map, const char *key, const char *text)
{
    put(map, key, json_from_text(text));
}

static inline void put_count(json_t *map, const char *key, uint64_t count)
{
    put(map, key, json_from_ordinal((int64_t)count));
}

/* For keys from the input, which need not be UTF-8. */
static inline void put_named(json_t *map, const char *key, json_t *value)
{
    json_t *repaired = memory_checked(json_from_text(key));
    json_put(map, json_string_value(repaired), value);
    json_decref(repaired);
}

static inline json_t *list_at(json_t *map, const char *key)
{
    if (!json_object_get(map, key))
        json_put(map, key, json_array());
    return json_object_get(map, key);
}

/* Files are given from the snapshot's own path on, which may be spelt another way next time. */
static inline json_t *from_source(const char *path, const struct source *source)
{
    json_t *map = json_object();
    if (!text_starts_with(source->file, path))
        put_text(map, "file", source->file);
    else if (source->file[strlen(path)])
        put_text(map, "inner", source->file + strlen(path));
    put_count(map, "line", source->line);
    put_count(map, "column", source->column);
    put_text(map, "auditID", AUDIT_ID_TEXT(source->audit_id));
    return map;
}

/* A new reference to the list of clusters, for the snapshot at `path`. */
json_t *result_clusters(const struct analysis *analysis, const struct config *config,
                        const char *path, struct privacy *privacy, origin_wording *word_origins);

/* Changes the origins into their stored form, and returns them. */
json_t *result_origins(json_t *origins, const char *path);

#endif
