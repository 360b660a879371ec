/* A renderer's message may quote the data that it was given. No object holds that yet, and a
 * password may look like any word, so the masks on messages would not know it. */
#include "base/span.h"
#include "files.h"
#include "rendering.h"
#include "values/credentials.h"
#include "values/value.h"

/* kustomize goes on with all of a generator's literals, or with the bytes of a line. */
#define GENERATOR_FAULT "loading KV pairs"

/* A shorter value is likely to be a word of the message too. */
enum { SHORTEST_VALUE = 6 };

struct masking {
    struct arena *arena;
    const char *text;
};

static void mask_value(struct masking *masking, const char *name, const char *value)
{
    if (!value || strlen(value) < SHORTEST_VALUE || !text_contains(masking->text, value) ||
        !(credential_is_value(name, value) || strpbrk(value, " \n")))
        return;
    struct buffer masked = {0};
    const char *rest = masking->text;
    for (const char *found; (found = strstr(rest, value)); rest = found + strlen(value))
        buffer_format(&masked, "%.*s" VALUE_MASK, (int)(found - rest), rest);
    buffer_add_text(&masked, rest);
    masking->text = buffer_finish(&masked, masking->arena);
}

static void mask_tree(struct masking *masking, const char *name, const struct node *node)
{
    mask_value(masking, name, node_scalar(node));
    NODE_EACH (child, node)
        mask_tree(masking, text_or(child->key, name), child);
}

/* "--set=a.b=1,c=2" */
static void mask_settings(struct masking *masking, const char *flag)
{
    struct span rest = span_of(flag);
    take_until(&rest, '=');
    while (rest.length) {
        struct span value = take_until(&rest, ','), name = take_until(&value, '=');
        mask_value(masking, arena_text(masking->arena, name.data, name.length),
                   arena_text(masking->arena, value.data, value.length));
    }
}

static const char *without_values(struct arena *arena, const struct job *job)
{
    const struct recipe *recipe = &job->recipe;
    struct masking masking = {arena, job->reason};
    if (recipe->folder)
        mask_tree(&masking, NULL,
                  file_tree(arena, path_resolve(arena, recipe->folder, "values.yaml")));
    for (size_t i = 0; i < recipe->value_files.count; i++)
        mask_tree(&masking, NULL, file_tree(arena, recipe->value_files.items[i]));
    for (size_t i = 0; i < recipe->value_texts.count; i++) {
        struct yaml_documents documents = {0};
        nodes_from_yaml(arena, span_of(recipe->value_texts.items[i]), NULL, &documents);
        for (size_t k = 0; k < documents.roots.count; k++)
            mask_tree(&masking, NULL, documents.roots.items[k]);
    }
    for (size_t i = 0; i < recipe->flags.count; i++)
        mask_settings(&masking, recipe->flags.items[i]);
    return masking.text;
}

const char *reason_without_data(struct arena *arena, const struct job *job)
{
    if (!job->quotes_input)
        return job->reason;
    if (job->recipe.tool == &tool_helm)
        return without_values(arena, job);
    const char *fault = strstr(job->reason, GENERATOR_FAULT);
    if (!fault)
        return job->reason;
    return arena_format(arena,
                        "%.*sa generator has a literal, or a line in an env file, that is not a "
                        "key and a value in valid text",
                        (int)(fault - job->reason), job->reason);
}
