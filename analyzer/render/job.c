#include "job.h"

#include "base/span.h"
#include "files.h"
#include "workloads/workloads.h"

#include <stdlib.h>

static void add_part(struct buffer *key, const char *text)
{
    json_text_quote(key, span_of(text_or(text, "")));
}

static void add_parts(struct buffer *key, const text_list *texts)
{
    for (size_t i = 0; i < texts->count; i++)
        add_part(key, texts->items[i]);
    buffer_add_char(key, ';');
}

static void add_tree(struct buffer *key, const struct node *tree)
{
    if (tree)
        node_to_json(key, tree);
    buffer_add_char(key, ';');
}

const char *recipe_key(struct arena *arena, const struct recipe *recipe)
{
    const char *parts[] = {recipe->folder,     recipe->release, recipe->namespace, recipe->chart,
                           recipe->repository, recipe->version, recipe->include,   recipe->exclude};
    struct buffer key = {0};
    buffer_format(&key, "%p %d %d %d", (const void *)recipe->tool, recipe->recurses,
                  recipe->has_all_variables, recipe->ignores_schema);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        add_part(&key, parts[i]);
    add_parts(&key, &recipe->value_files);
    add_parts(&key, &recipe->value_texts);
    add_parts(&key, &recipe->flags);
    add_tree(&key, recipe->edits);
    add_tree(&key, recipe->variables);
    return buffer_finish(&key, arena);
}

bool job_settle(struct job *job, enum job_state state, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    job->reason = arena_vformat(&job->arena, format, arguments);
    va_end(arguments);
    job->state = state;
    return false;
}

bool job_fail_to_write(struct job *job, struct error *error)
{
    if (job->scratch_fault)
        error_set(error, "%s", job->scratch_fault);
    return job_fail(job, error);
}

bool job_fail(struct job *job, struct error *error)
{
    job_settle(job, JOB_FAILED, "%s", error->message);
    error_clear(error);
    return false;
}

struct program_call job_call(struct job *job)
{
    struct arena *arena = &job->arena;
    struct program_call call = {.seconds = job->request->options.seconds};
    WORDS_ADD(arena, call.environment, arena_format(arena, "HELM_PLUGINS=%s/none", job->scratch),
              "HELM_NO_PLUGINS=1", "HELM_DEBUG", "HELM_NAMESPACE", "KUBECONFIG=/dev/null",
              "KUBERC=off", "GIT_TERMINAL_PROMPT=0", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE");
    if (!job->request->options.allows_remote)
        WORDS_ADD(arena, call.environment, "GIT_ALLOW_PROTOCOL=none");
    return call;
}

const char *job_write(struct job *job, const char *name, struct span text)
{
    const char *path = path_resolve(&job->arena, job->scratch, name);
    struct error error = {0};
    return scratch_write(path, text, &error) || job_fail_to_write(job, &error) ? path : NULL;
}

struct span job_keep(struct job *job, struct buffer *output)
{
    size_t length = output->length;
    return (struct span){buffer_finish(output, &job->arena), length};
}

static int compare_by_line(const void *a, const void *b)
{
    return source_compare(&((const struct object *)a)->source, &((const struct object *)b)->source);
}

static object_list gather(struct run *run, const struct evidence *evidence,
                          const struct timeline *timeline)
{
    object_list objects = evidence->manifests;
    size_t living = 0;
    for (size_t i = 0; i < timeline->histories.count; i++)
        for (size_t j = 0; j < timeline->histories.items[i]->lives.count; j++)
            living += !life_last_state(timeline->histories.items[i]->lives.items[j])->is_gone;
    if (living)
        LIST_RESERVE(&run->arena, objects, living);
    for (size_t i = 0; i < timeline->histories.count; i++)
        history_objects(run, &run->arena, timeline->histories.items[i], MOMENT_NEVER, &objects);
    return objects;
}

object_list objects_of_evidence(struct run *run, const struct evidence *evidence,
                                const struct timeline *timeline, const char *default_namespace)
{
    symbol namespace = intern(run->symbols, text_or(default_namespace, "default"));
    for (size_t i = 0; i < evidence->manifests.count; i++) {
        struct object *object = &evidence->manifests.items[i];
        if (!text_is_empty(object->namespace) || !kind_is_namespaced(object->kind))
            continue;
        object->namespace = namespace;
        object->placing = default_namespace ? PLACING_GIVEN : PLACING_AS_WRITTEN;
    }
    return gather(run, evidence, timeline);
}

/* A map in a list begins where its first key does, and a finding on a container would pass for one
 * on that key. Nobody sees the columns of rendered text, so this moves each such map back by one.
 */
static void set_items_apart(struct node *node)
{
    for (size_t i = 0; i < node_count(node); i++) {
        struct node *child = (struct node *)&node->children[i];
        if (node->type == NODE_LIST && child->type == NODE_MAP && child->column > 1)
            child->column--;
        set_items_apart(child);
    }
}

/* Helm writes a comment above what each template gave. */
static const char *name_of_line(struct job *job, const struct job_text *text, unsigned long number)
{
    static const char mark[] = "# Source: ";
    struct span rest = text->text, template = {0};
    unsigned long mark_number = 0;
    for (unsigned long i = 1; i <= number && rest.length; i++) {
        struct span line = take_line(&rest);
        if (span_starts_with(line, mark)) {
            template = span_after(line, strlen(mark));
            mark_number = i;
        }
    }
    if (text->file)
        return arena_format(&job->arena, "%s:%lu", text->file, number);
    if (!template.length)
        return arena_format(&job->arena, "the rendered text, line %lu", number);
    return arena_format(&job->arena, "line %lu of what %.*s renders to", number - mark_number,
                        (int)template.length, template.data);
}

/* The reader calls the text standard input. */
static bool refuse_text(struct job *job, const struct job_text *text, const char *message)
{
    if (text_starts_with(message, STANDARD_INPUT_NAME))
        message += strlen(STANDARD_INPUT_NAME);
    if (*message != ':' || !is_digit(message[1]))
        return job_settle(job, JOB_FAILED, "%s%s", text_or(text->file, "the rendered text"),
                          message);
    const int decimal = 10;
    char *rest;
    unsigned long number = strtoul(message + 1, &rest, decimal);
    return job_settle(job, JOB_FAILED, "%s%s", name_of_line(job, text, number), rest);
}

static bool read_objects(struct job *job, struct run *run, struct job_text *text)
{
    static const char *const path = "-";
    struct input_request request = {.paths = &path, .path_count = 1, .standard_input = text->text};
    struct evidence *evidence = ARENA_NEW(&run->arena, struct evidence);
    struct error error = {0};
    if (!evidence_read(run, &request, evidence, &error)) {
        refuse_text(job, text, error.message);
        error_clear(&error);
        return false;
    }
    if (evidence->inputs.problems.count) {
        const struct problem *problem = evidence->inputs.problems.items;
        return refuse_text(
            job, text,
            arena_format(&run->arena, ":%u: %s", (unsigned)problem->source.line, problem->message));
    }
    /* What was exported from a cluster is a manifest all the same, once it is applied from here. */
    text->objects = gather(run, evidence, timeline_build(run, evidence, workload_model_of));
    for (size_t i = 0; i < text->objects.count; i++) {
        text->objects.items[i].origin = ORIGIN_MANIFEST;
        if (!text->file)
            set_items_apart((struct node *)text->objects.items[i].root);
    }
    LIST_SORT(text->objects, compare_by_line);
    if (text->random_lines.count)
        mark_random_templates(text);
    return true;
}

void job_run(struct job *job, struct symbols *symbols)
{
    const struct recipe *recipe = &job->recipe;
    recipe->tool->run(job);
    struct run run = {.symbols = symbols, .jobs = 1};
    for (size_t i = 0; job->state == JOB_WAITING && i < job->texts.count; i++) {
        struct job_text *text = &job->texts.items[i];
        if (recipe->variables)
            text->text = substitute_variables(&job->arena, text->text, recipe->variables,
                                              recipe->has_all_variables);
        if (may_hold_objects(text->text))
            read_objects(job, &run, text);
    }
    arena_adopt(&job->arena, &run.arena);
    if (job->state == JOB_WAITING)
        job->state = JOB_DONE;
}
