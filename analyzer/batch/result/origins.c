/* A result holds a finding's origins as `check` prints them, but that a file within the snapshot is
 * `inner`, as in its other sources. So they hold after the archive has moved. */
#include "writing.h"

static void each_source(json_t *origins, const char *path,
                        void (*change)(json_t *source, const char *path))
{
    for (size_t i = 0; i < json_array_size(origins); i++) {
        json_t *sources = json_object_get(json_array_get(origins, i), "evidence");
        for (size_t j = 0; j < json_array_size(sources); j++)
            change(json_array_get(sources, j), path);
    }
}

static void make_inner(json_t *source, const char *path)
{
    const char *file = json_string_value(json_object_get(source, "file"));
    if (!text_starts_with(file, path))
        return;
    json_put(source, "inner", json_from_text(file + strlen(path)));
    json_put(source, "file", json_null());
}

static void make_whole(json_t *source, const char *path)
{
    const char *inner = json_string_value(json_object_get(source, "inner"));
    if (!inner)
        return;
    struct buffer file = {0};
    buffer_format(&file, "%s%s", path, inner);
    json_put(source, "file", json_from_text(buffer_text(&file)));
    json_object_del(source, "inner");
    buffer_free(&file);
}

json_t *result_origins(json_t *origins, const char *path)
{
    each_source(origins, path, make_inner);
    return origins;
}

json_t *sighting_origins(const struct snapshot *snapshot, const struct sighting *sighting)
{
    symbol text = sighting->finding->stored_origins;
    json_t *origins = text ? json_loads(text, 0, NULL) : NULL;
    each_source(origins, snapshot->path, make_whole);
    return origins;
}
