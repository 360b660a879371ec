/* One call of one command: its arguments, and the steps that commands share. Before the command
 * runs, flags have been checked and the fields below are set; afterwards the frame frees it all.
 * A step that returns false has put the cause in `error`. Most commands are:
 *
 *     if (!invocation_read(call) || !invocation_check_filter(call))
 *         return STATUS_TROUBLE;
 *     invocation_judge(call);
 *     return invocation_write(call) ? invocation_verdict(call) : STATUS_TROUBLE;
 */
#ifndef ROLLAUDIT_CLI_INVOCATION_H
#define ROLLAUDIT_CLI_INVOCATION_H

#include "analysis/when.h"
#include "cli/command.h"

struct invocation {
    struct arena arena;
    struct error error;

    const struct command *command;
    text_list operands;
    const char *values[OPTION_COUNT];   /* NULL if not given; "true" for a switch */
    text_list all_values[OPTION_COUNT]; /* of a flag that may be repeated */
    const struct format *format;
    bool is_output_asked; /* by -o or --output-file; the latter is unset if it is "-" */

    /* A command may change these before it reads. */
    struct analysis_request request; /* `with_history` is set */
    bool is_strict;

    struct filter filter; /* its window is set by invocation_read() */
    struct policy policy;
    struct gate gate;
    struct config *config; /* NULL if there is none */
    struct analysis analysis;
    struct ruling ruling;
    struct view view; /* for the command to add to; `out` is set only while writing */
};

/* Reads the operands into `analysis`, with progress on a terminal, and names each problem on
 * stderr. Fails on a problem if the call is strict. */
bool invocation_read(struct invocation *call);

/* Two parts of that, for a command that reads in its own way. The second sets the filter's window.
 */
void invocation_name_problems(struct invocation *call, const struct inputs *inputs);
bool invocation_read_window(struct invocation *call, struct when_context context);

/* What typed times are read against, once `analysis` has been read. */
struct when_context invocation_times(struct invocation *call);

/* Fails where the filter names nothing in the input, so that a mistyped name does not read as a
 * quiet cluster. */
bool invocation_check_filter(struct invocation *call);

/* Runs the rules, and puts in `ruling` what the policy leaves of their findings. */
void invocation_judge(struct invocation *call);

/* Shows `view` in the chosen format, or through `write`, on stdout or in --output-file. */
bool invocation_write(struct invocation *call);
bool invocation_write_with(struct invocation *call, void (*write)(const struct view *view));

/* Holds `ruling` against --fail-on and --fail-on-unknown. */
enum exit_status invocation_verdict(const struct invocation *call);

/* Sets the error, and returns STATUS_TROUBLE. */
enum exit_status invocation_fail(struct invocation *call, const char *format, ...)
    PRINTF_LIKE(2, 3);

/* Frees all that the call holds. */
void invocation_end(struct invocation *call);

/* Prints "rollaudit: " and the text as a line on stderr, escaped for a terminal. */
void complain(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
