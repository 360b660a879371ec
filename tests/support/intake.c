#include "support/intake.h"

#include "base/span.h"
#include "decode/sink.h"
#include "doc/json.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

struct recorder {
    struct evidence_sink *decoders;
    pthread_mutex_t lock;
    struct intake *intake;
};

static const char *keep(const char *text)
{
    return text ? arena_format(test_arena(), "%s", text) : NULL;
}

static void keep_record(struct intake *intake, struct record record)
{
    struct buffer json = {0};
    if (record.tree)
        node_to_json(&json, record.tree);
    else
        buffer_add(&json, record.json.data, record.json.length);
    record.json = span_of(buffer_finish(&json, test_arena()));
    record.tree = NULL;
    record.source.file = keep(record.source.file);
    record.cluster = keep(record.cluster);
    record.kind_hint = keep(record.kind_hint);
    record.api_version_hint = keep(record.api_version_hint);
    record.template_file = keep(record.template_file);
    LIST_PUSH(test_arena(), intake->records, record);
}

static enum uptake take(void *context, unsigned worker, const struct record *record,
                        struct error *error)
{
    struct recorder *recorder = context;
    enum uptake uptake = evidence_sink_take(recorder->decoders, worker, record, error);
    if (uptake == UPTAKE_TAKEN) {
        pthread_mutex_lock(&recorder->lock);
        keep_record(recorder->intake, *record);
        pthread_mutex_unlock(&recorder->lock);
    }
    return uptake;
}

static int compare_records(const void *a, const void *b)
{
    const struct record *left = a, *right = b;
    int order = strcmp(left->source.file, right->source.file);
    if (!order)
        order = COMPARE(left->source.line, right->source.line);
    if (!order)
        order = COMPARE(left->source.column, right->source.column);
    return order ? order : strcmp(left->json.data, right->json.data);
}

static void describe_records(struct intake *intake)
{
    struct buffer names = {0}, lines = {0};
    struct arena scratch = {0};
    LIST_SORT(intake->records, compare_records);
    for (size_t i = 0; i < intake->records.count; i++) {
        struct record *record = &intake->records.items[i];
        const struct node *root = node_from_json(&scratch, record->json, NULL);
        const char *name = text_or(node_string(node_get(root, "auditID")),
                                   text_or(node_string(node_at(root, "metadata.name")), "?"));
        buffer_join(&names, " ", name);
        buffer_join(&lines, " ", name);
        buffer_format(&lines, "@%u", (unsigned)record->source.line);
        arena_reset(&scratch);

        struct capture *capture = arena_copy(test_arena(), record->capture, sizeof *capture);
        capture->name = keep(capture->name);
        capture->cluster = keep(capture->cluster);
        record->capture = capture;
    }
    arena_free(&scratch);
    intake->names = buffer_finish(&names, test_arena());
    intake->lines = buffer_finish(&lines, test_arena());
}

static void describe_inputs(struct intake *intake, const struct inputs *inputs)
{
    struct buffer problems = {0}, skipped = {0};
    for (size_t i = 0; i < inputs->problems.count; i++) {
        const struct problem *problem = &inputs->problems.items[i];
        buffer_format(&problems, "%s:%u: %s (%u)\n", problem->source.file,
                      (unsigned)problem->source.line, problem->message, (unsigned)problem->count);
    }
    for (size_t i = 0; i < inputs->skipped.count; i++)
        buffer_format(&skipped, "%s: %s\n", inputs->skipped.items[i].path,
                      inputs->skipped.items[i].reason);
    intake->problems = buffer_finish(&problems, test_arena());
    intake->skipped = buffer_finish(&skipped, test_arena());
    intake->inputs = (struct inputs){.files = inputs->files,
                                     .bytes = inputs->bytes,
                                     .other_records = inputs->other_records,
                                     .captures.count = inputs->captures.count};
}

static struct intake read_with(unsigned jobs, const struct input_request *request)
{
    struct run run = run_begin(jobs);
    struct intake intake = {0};
    struct recorder recorder = {evidence_sink_new(&run), PTHREAD_MUTEX_INITIALIZER, &intake};
    struct evidence evidence = {0};
    struct error error = {0};
    input_read(&run, request, &(struct record_sink){take, &recorder}, &evidence.inputs, &error);
    intake.refusal = keep(text_or(error.message, ""));
    describe_records(&intake);
    describe_inputs(&intake, &evidence.inputs);
    evidence_sink_finish(recorder.decoders, &evidence);
    error_clear(&error);
    run_end(&run);
    return intake;
}

static struct intake read_twice(const struct input_request *request)
{
    struct intake alone = read_with(1, request), shared = read_with(3, request);
    cr_assert_str_eq(alone.refusal, shared.refusal);
    cr_assert_str_eq(alone.problems, shared.problems);
    cr_assert_str_eq(alone.skipped, shared.skipped);
    cr_assert(strcmp(alone.lines, shared.lines) == 0);
    cr_assert_eq(alone.inputs.other_records, shared.inputs.other_records);
    return alone;
}

struct intake intake_of_bytes(struct span bytes)
{
    static const char *const paths[] = {"-"};
    return read_twice(
        &(struct input_request){.paths = paths, .path_count = 1, .standard_input = bytes});
}

struct intake intake_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(test_arena(), format, arguments);
    va_end(arguments);
    return intake_of_bytes(span_of(text));
}

struct intake intake_after(const char *command, const char *paths)
{
    struct result result = shell("set -e; cd \"$T\"; %s", command);
    cr_assert_eq(result.status, 0, "%s: %s", command, result.err);
    int root = open(".", O_RDONLY);
    cr_assert_eq(chdir(scratch_folder()), 0);

    text_list list = {0};
    for (struct span rest = span_of(paths); rest.length;) {
        struct span path = take_until(&rest, ' ');
        LIST_PUSH(test_arena(), list, arena_text(test_arena(), path.data, path.length));
    }
    struct intake intake =
        read_twice(&(struct input_request){.paths = list.items, .path_count = list.count});
    cr_assert(fchdir(root) == 0 && close(root) == 0);
    return intake;
}

const char *pod_as_yaml(const char *name)
{
    return arena_format(test_arena(), "apiVersion: v1\nkind: Pod\nmetadata:\n  name: %s\n", name);
}

const char *pod_as_json(const char *name)
{
    return arena_format(test_arena(),
                        "{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"metadata\":{\"name\":\"%s\"}}",
                        name);
}

const char *audited_read(const char *id)
{
    return arena_format(
        test_arena(),
        "{\"kind\":\"Event\",\"apiVersion\":\"audit.k8s.io/v1\",\"level\":\"Metadata\","
        "\"auditID\":\"%s\",\"stage\":\"ResponseComplete\",\"requestURI\":\"/readyz\","
        "\"verb\":\"get\",\"user\":{\"username\":\"a b\"},\"responseStatus\":{\"code\":200},"
        "\"stageTimestamp\":\"2026-01-02T03:04:05.000006Z\"}",
        id);
}

const char *as_json_string(const char *text)
{
    struct buffer json = {0};
    json_text_quote(&json, span_of(text));
    return buffer_finish(&json, test_arena());
}

const char *record_field(const struct record *record, const char *path)
{
    const struct node *value = node_at(node_from_json(test_arena(), record->json, NULL), path);
    if (!value)
        return "(none)";
    struct buffer json = {0};
    node_to_json(&json, value);
    const char *text = buffer_finish(&json, test_arena());
    return text_or(node_string(value), text);
}
