/* The frame of a result: its version, its checksum, and what it was made from. */
#include "batch/result.h"

#include "analysis/config.h"
#include "base/hash.h"
#include "base/span.h"
#include "doc/json.h"

#include <inttypes.h>
#include <stdlib.h>

#define VERSION_KEY "rollauditResult"
#define ENDING "\n}\n"

/* Made by mk/batch.mk, from all the sources that have a part in a finding. */
extern const char judging_sources_digest[];

uint64_t result_recipe(const struct analysis_request *request, enum disclosure disclosure)
{
    struct buffer text = {0};
    buffer_format(&text, "%s %" PRIx64 " %d %d %s", judging_sources_digest,
                  request->config ? request->config->digest : 0, request->settings.kube_minor,
                  (int)disclosure, text_or(request->default_namespace, "default"));
    uint64_t recipe = hash_stable_text(HASH_STABLE_START, text.data);
    buffer_free(&text);
    return recipe;
}

void result_seal(struct buffer *out, struct span body)
{
    buffer_format(out, "{\"" VERSION_KEY "\": %d, \"checksum\": \"%016" PRIx64 "\", \"result\":\n",
                  RESULT_VERSION, hash_stable(HASH_STABLE_START, body.data, body.length));
    buffer_add(out, body.data, body.length);
    buffer_add_text(out, ENDING);
}

static uint64_t hash_at(const struct node *map, const char *key)
{
    return strtoull(text_or(node_string(node_get(map, key)), ""), NULL, 16);
}

static struct provenance read_provenance(const struct node *snapshot)
{
    const struct node *layout = node_get(snapshot, "layout");
    struct placement placement = {node_string(node_get(layout, "cluster")),
                                  moment_parse(span_of(node_string(node_get(layout, "takenAt"))))};
    return (struct provenance){
        .holding = {node_string(node_get(snapshot, "path")),
                    node_string(node_get(snapshot, "name")), placement},
        .stamp = hash_at(snapshot, "stamp"),
        .recipe = hash_at(snapshot, "recipe"),
    };
}

struct opened_result result_open(struct arena *arena, struct span text)
{
    const struct node *root = node_from_json(arena, text, NULL);
    struct opened_result result = {.soundness = RESULT_DAMAGED,
                                   .version = node_integer_or(node_get(root, VERSION_KEY), 0),
                                   .body = node_get(root, "result")};
    if (result.version > RESULT_VERSION)
        result.soundness = RESULT_NEWER;
    if (result.version < 1 || result.version > RESULT_VERSION)
        return result;

    take_line(&text);
    struct span body = take_line(&text);
    result.provenance = read_provenance(node_get(result.body, "snapshot"));
    if (hash_stable(HASH_STABLE_START, body.data, body.length) == hash_at(root, "checksum") &&
        result.provenance.holding.path && result.provenance.holding.name)
        result.soundness = RESULT_SOUND;
    return result;
}
