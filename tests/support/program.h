/* Runs the real binary for end-to-end tests. Tests start in the project's root. All that these
 * functions return lives until the test's process ends. */
#ifndef ROLLAUDIT_TESTS_PROGRAM_H
#define ROLLAUDIT_TESTS_PROGRAM_H

#include "base/arena.h"

#include <jansson.h>
#include <stdbool.h>
#include <string.h>

struct result {
    int status;
    const char *out, *err;
};

/* Runs a shell command in which `rollaudit` is the binary under test, $ROOT the project's root and
 * $T this test's scratch folder. A command that a signal ends fails the test. */
struct result shell(const char *format, ...) PRINTF_LIKE(1, 2);

/* The same, for a command that must exit 0 or 1 and print JSON. */
json_t *shell_json(const char *format, ...) PRINTF_LIKE(1, 2);

/* Goes before a command that is killed or limits the size of files. Under `make coverage` it could
 * otherwise tear the counters that all tests share. */
#define UNCOUNTED "export GCOV_PREFIX=/dev/null GCOV_ERROR_FILE=/dev/null; "

/* What the command prints must conform to schemas/`schema`.schema.json, and have no field that the
 * schema leaves out. */
void assert_conforms(const char *schema, const char *command);

/* The test's scratch folder, which is removed afterwards. */
const char *scratch_folder(void);

/* Writes a file, and any folders above it, in the scratch folder. Returns its path. */
const char *scratch_file(const char *name, const char *content);

/* For whatever a test needs to keep. */
struct arena *test_arena(void);

/* Follows keys and indexes joined by dots: "findings.0.rule". NULL if there is no such value. */
json_t *at(json_t *value, const char *path);

/* The string there, or "(none)". */
const char *text_at(json_t *value, const char *path);

/* The first finding of a rule in a report, or NULL; and how many there are. */
json_t *finding_of(json_t *report, const char *rule);
size_t findings_of(json_t *report, const char *rule);

/* These evaluate each argument once, so a failure shows the very text that was tested. */
#define assert_contains(text, part) assert_mention((text), (part), true, __FILE__, __LINE__)
#define assert_lacks(text, part) assert_mention((text), (part), false, __FILE__, __LINE__)
void assert_mention(const char *text, const char *part, bool is_wanted, const char *file, int line);

#endif
