#include "support/program.h"

#include "base/buffer.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Criterion gives each test a process of its own, so these start fresh. */
static struct arena kept;
static json_t *documents;
static const char *folder;

struct arena *test_arena(void)
{
    return &kept;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* The scratch folder lies inside another, which also takes the commands' output. */
static const char *own_folder(void)
{
    if (!folder) {
        folder = mkdtemp(
            arena_format(&kept, "%s/rollaudit-test-XXXXXX", text_or(getenv("TMPDIR"), "/tmp")));
        cr_assert(folder);
        atexit(remove_scratch);
        cr_assert_eq(mkdir(arena_format(&kept, "%s/scratch", folder), 0700), 0);
    }
    return folder;
}

const char *scratch_folder(void)
{
    return arena_format(&kept, "%s/scratch", own_folder());
}

const char *scratch_file(const char *name, const char *content)
{
    char *path = arena_format(&kept, "%s/%s", scratch_folder(), name);
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    cr_assert(file, "cannot write %s", path);
    fputs(content, file);
    cr_assert_eq(fclose(file), 0);
    return path;
}

static const char *read_output(const char *name)
{
    FILE *file = fopen(arena_format(&kept, "%s/%s", folder, name), "r");
    cr_assert(file, "the command left no %s", name);
    struct buffer text = {0};
    char piece[4096];
    for (size_t length; (length = fread(piece, 1, sizeof piece, file));)
        buffer_add(&text, piece, length);
    fclose(file);
    return buffer_finish(&text, &kept);
}

static struct result run_command(const char *command)
{
    const char *binary = getenv("ROLLAUDIT");
    cr_assert(binary, "ROLLAUDIT must name the binary; run the tests through make");
    const char *scratch = scratch_folder();
    const char *script = arena_format(&kept,
                                      "exec </dev/null >'%s/out' 2>'%s/err'\nexport T='%s' "
                                      "ROOT=\"$PWD\" PATH=\"${ROLLAUDIT%%/*}:$PATH\"\n%s",
                                      folder, folder, scratch, command);
    pid_t child = fork();
    if (child == 0) {
        execlp("sh", "sh", "-c", script, (char *)NULL);
        _exit(127);
    }
    int status = 0;
    cr_assert(child > 0 && waitpid(child, &status, 0) == child);
    struct result result = {WEXITSTATUS(status), read_output("out"), read_output("err")};
    cr_assert(WIFEXITED(status) && result.status < 128, "a signal ended: %s\n%s", command,
              result.err);
    cr_assert(!strstr(result.err, "Sanitizer"), "%s\n%s", command, result.err);
    return result;
}

struct result shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = arena_vformat(&kept, format, arguments);
    va_end(arguments);
    return run_command(command);
}

json_t *shell_json(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = arena_vformat(&kept, format, arguments);
    va_end(arguments);
    struct result result = run_command(command);
    cr_assert_leq(result.status, 1, "%s exited %d: %s", command, result.status, result.err);
    json_error_t error;
    json_t *document = json_loads(result.out, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error);
    cr_assert(document, "%s printed no JSON (%s):\n%.2000s", command, error.text, result.out);
    documents = documents ? documents : json_array();
    json_array_append_new(documents, document);
    return document;
}

json_t *at(json_t *value, const char *path)
{
    while (value && *path) {
        size_t length = strcspn(path, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(path, NULL, 10))
                                     : json_object_getn(value, path, length);
        path += length + (path[length] == '.');
    }
    return value;
}

const char *text_at(json_t *value, const char *path)
{
    return text_or(json_string_value(at(value, path)), "(none)");
}

json_t *finding_of(json_t *report, const char *rule)
{
    json_t *findings = at(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        if (text_equal(text_at(json_array_get(findings, i), "rule"), rule))
            return json_array_get(findings, i);
    }
    return NULL;
}

size_t findings_of(json_t *report, const char *rule)
{
    json_t *findings = at(report, "findings");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(findings); i++)
        count += text_equal(text_at(json_array_get(findings, i), "rule"), rule);
    return count;
}

void assert_mention(const char *text, const char *part, bool is_wanted, const char *file, int line)
{
    cr_assert(text && (strstr(text, part) != NULL) == is_wanted, "%s:%d: %s \"%s\" in:\n%s", file,
              line, is_wanted ? "expected" : "did not expect", part, text_or(text, "(none)"));
}

void assert_conforms(const char *schema, const char *command)
{
    struct result result =
        shell("{ %s; } | \"$ROOT/tests/support/conform.py\" %s", command, schema);
    cr_assert_eq(result.status, 0, "%s:\n%s", command, result.err);
}
