/* Commands and their flags. A command is one file under analyzer/cli/ that defines
 * `const struct command command_NAME`, and one line in commands.def. A flag is one line in
 * options.def. */
#ifndef ROLLAUDIT_CLI_COMMAND_H
#define ROLLAUDIT_CLI_COMMAND_H

#include "base/buffer.h"
#include "report/view.h"

enum exit_status { STATUS_CLEAN, STATUS_FINDINGS, STATUS_TROUBLE };

/* For a command whose status does not follow findings. */
static inline enum exit_status status_of(bool is_done)
{
    return is_done ? STATUS_CLEAN : STATUS_TROUBLE;
}

enum option {
#define OPTION(id, ...) OPTION_##id,
#include "cli/options.def"
#undef OPTION
    OPTION_COUNT
};

struct flag {
    const char *name, *help;
    const char *alias;
    char letter;
    const char *value;          /* NULL for a switch; "FILE", "PATH" and "DIR" complete as such */
    const char *const *choices; /* ended by NULL; NULL if any value will do */
};

typedef uint64_t option_set;

#define TAKES(id) ((option_set)1 << OPTION_##id)

static inline bool option_set_holds(option_set set, enum option option)
{
    return set >> option & 1;
}

/* Every command takes --help, and -o if it has formats. */
#define TAKES_OUTPUT                                                                               \
    (TAKES(OUTPUT_FILE) | TAKES(VERBOSE) | TAKES(COLOR) | TAKES(SHOW_VALUES) | TAKES(REDACT))
#define TAKES_INPUT (TAKES(CONFIG) | TAKES(NO_CONFIG) | TAKES(DEFAULT_NAMESPACE) | TAKES(JOBS))
#define TAKES_FILTERS                                                                              \
    (TAKES(CLUSTER) | TAKES(NAMESPACE) | TAKES(SELECTOR) | TAKES(DEPLOYMENT) | TAKES(WORKLOAD))
#define TAKES_WINDOW (TAKES(SINCE) | TAKES(UNTIL) | TAKES(AROUND) | TAKES(TZ))
#define TAKES_RULES (TAKES(KUBE_VERSION) | TAKES(NOW))
#define TAKES_GATE (TAKES(FAIL_ON) | TAKES(FAIL_ON_UNKNOWN))

struct example {
    const char *purpose, *line;
};

struct invocation;

struct command {
    const char *name;
    const char *usage;       /* what follows the name: "[flags] PATH..." */
    const char *summary;     /* one line, with no full stop */
    const char *description; /* sentences, which --help wraps */

    /* Each ends with a zeroed item. The first format is the default; there may be none. */
    const struct example *examples;
    const struct format *formats;

    option_set options;

    /* With `reads_paths` there must be an operand. Else there may be up to `most_operands`. */
    bool reads_paths;
    size_t most_operands;
    text_list (*operand_choices)(struct arena *arena); /* for completion; may be NULL */

    /* On STATUS_TROUBLE the invocation's error says why. */
    enum exit_status (*run)(struct invocation *call);
};

/* NULL past the last. */
const struct command *command_at(size_t index);

/* NULL, with a suggestion in the error, if there is none of that name. */
const struct command *command_find(const char *name, struct error *error);

const struct flag *flag_of(enum option option);
bool command_takes(const struct command *command, enum option option);

/* The values that the flag can have in this command; none if any will do. */
text_list command_choices(struct arena *arena, const struct command *command, enum option option);

const char *words_join(struct arena *arena, text_list words, const char *separator);

#endif
