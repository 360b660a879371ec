#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/process.h"
#include "cli/settings.h"

#include <errno.h>

static enum exit_status refuse_usage(struct invocation *call, const char *program)
{
    complain("%s", call->error.message);
    error_clear(&call->error);
    fprintf(stderr, "See \"%s %s%s--help\".\n", program, call->command ? call->command->name : "",
            call->command ? " " : "");
    return STATUS_TROUBLE;
}

static enum exit_status run_no_command(struct invocation *call, const char *program,
                                       text_list words)
{
    const char *first = words.count ? words.items[0] : NULL;
    if (text_equal(first, "--version") || text_equal(first, "version")) {
        puts("rollaudit " ROLLAUDIT_VERSION);
        return STATUS_CLEAN;
    }
    if (text_equal(first, "--help") || text_equal(first, "-h") || text_equal(first, "help")) {
        help_write_overview(stdout, program);
        return STATUS_CLEAN;
    }
    if (!first) {
        help_write_overview(stderr, program);
        return STATUS_TROUBLE;
    }
    error_set(&call->error, "a command is missing, as in: %s check PATH", program);
    return refuse_usage(call, program);
}

static const char *take_word(text_list *words, size_t index)
{
    const char *word = words->items[index];
    words->count--;
    memmove(&words->items[index], &words->items[index + 1], (words->count - index) * sizeof word);
    return word;
}

static enum exit_status run(struct invocation *call, const char *program, text_list words)
{
    if (words.count > 1 && text_equal(words.items[0], "help"))
        words.items[0] = "--help";
    size_t index = arguments_find_command(words);
    if (index >= words.count || text_equal(words.items[0], "help") ||
        text_equal(words.items[0], "version"))
        return run_no_command(call, program, words);

    call->command = command_find(take_word(&words, index), &call->error);
    if (!call->command || !arguments_read(call, words))
        return refuse_usage(call, program);
    if (call->values[OPTION_HELP]) {
        help_write_command(stdout, program, call->command);
        return STATUS_CLEAN;
    }
    return settings_apply(call) ? call->command->run(call) : STATUS_TROUBLE;
}

int main(int argc, char **argv)
{
    process_prepare();
    struct invocation call = {0};
    text_list words = {0};
    for (int i = 1; i < argc; i++)
        LIST_PUSH(&call.arena, words, argv[i]);

    enum exit_status status = run(&call, help_program_name(argv[0]), words);

    /* A reader that has left, as `head` does, wanted no more. */
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        status =
            invocation_fail(&call, "cannot write to standard output: %s", error_cause(errno).text);
    if (call.error.message)
        complain("%s", call.error.message);
    invocation_end(&call);
    return process_finish(status);
}
