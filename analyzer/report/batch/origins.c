/* A snapshot is gone by the time that the trend is shown, so its origins are stored in words. */
#include "report/trend_formats.h"

#include "report/json_document.h"
#include "report/origin_words.h"

json_t *trend_word_origins(const struct analysis *analysis, struct privacy *privacy,
                           const struct finding *finding)
{
    struct arena arena = {0};
    struct filter everything = filter_none();
    struct view view = {
        .arena = &arena, .analysis = analysis, .filter = &everything, .privacy = privacy};
    json_t *origins = json_from_origins(&view, finding->harm->origins);
    arena_free(&arena);
    return origins;
}

json_t *json_from_sighting(const struct snapshot *snapshot, const struct sighting *sighting)
{
    struct finding finding = sighting_finding(sighting);
    json_t *map = json_from_finding(&finding);
    json_t *origins = sighting_origins(snapshot, sighting);
    if (origins)
        json_put(map, "origins", origins);
    return map;
}
