#include "kube/termination.h"

#include "base/list.h"
#include "base/span.h"
#include "kube/bounds.h"

#define SEPARATORS "\n;&|"
#define WORD_ENDS " \t\r" SEPARATORS

enum { DEFAULT_GRACE_SECONDS = 30 };

static bool is_program(struct span word, const char *name)
{
    size_t start = word.length;
    while (start > 0 && word.data[start - 1] != '/')
        start--;
    return word.data && span_is((struct span){word.data + start, word.length - start}, name);
}

static bool is_any_program(struct span word, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (is_program(word, names[i]))
            return true;
    }
    return false;
}

/* "30", "30s", "2m", "1.5": a fraction is dropped, which errs on the quiet side. */
static int64_t seconds_of(struct span word)
{
    if (!word.data)
        return 0;
    size_t end = strspn(word.data, DECIMAL_DIGITS);
    int64_t count;
    if (!span_to_integer((struct span){word.data, end}, &count))
        return 0;
    if (word.data[end] == '.')
        end += 1 + strspn(word.data + end + 1, DECIMAL_DIGITS);
    struct span unit = {word.data + end, word.length - end};
    count = LESSER(count, INT32_MAX);
    if (span_is(unit, "") || span_is(unit, "s"))
        return count;
    return span_is(unit, "m") ? count * 60 : span_is(unit, "h") ? count * 3600 : 0;
}

static struct span take_word(const char **at)
{
    *at += strspn(*at, " \t\r");
    struct span word = {*at, strcspn(*at, WORD_ENDS)};
    *at += word.length;
    return word;
}

/* Takes the text up to a comment, or to the next separator that is not quoted or escaped. */
static struct span take_command(const char **at)
{
    const char *first = *at, *end = first;
    for (char quote = 0, before = ' '; *end; before = *end++) {
        bool is_redirection = *end == '&' && before == '>';
        if (*end == '\\' && quote != '\'' && end[1])
            end++;
        else if (*end == quote)
            quote = 0;
        else if (quote || is_redirection)
            continue;
        else if (strchr("'\"`", *end))
            quote = *end;
        else if (strchr(SEPARATORS, *end) || (*end == '#' && is_blank(before)))
            break;
    }
    *at = *end == '#' ? end + strcspn(end, "\n") : end;
    return (struct span){first, (size_t)(end - first)};
}

/* Unknown where what follows the command may never run: a branch, a loop, the opening of a function
 * or a subshell, or a here-document. */
static amount command_seconds(struct span command)
{
    static const char *const branches[] = {"if",   "case", "while", "until", "for",
                                           "exit", "[",    "[[",    "test"};
    const char *at = command.data;
    struct span program = take_word(&at);
    if (span_is(program, "exec"))
        program = take_word(&at);
    if (is_any_program(program, branches, COUNT_OF(branches)) || span_contains(command, "(") ||
        span_contains(command, "<<"))
        return AMOUNT_UNKNOWN;
    return is_program(program, "sleep") ? seconds_of(take_word(&at)) : 0;
}

static int64_t script_seconds(const char *at)
{
    /* A chain is commands joined by && or |. An & at its end sends it all to the background. */
    int64_t total = 0, before_chain = 0;
    while (*at && total < INT32_MAX) {
        at += strspn(at, " \t\r");
        struct span command = take_command(&at);
        amount seconds = command.length ? command_seconds(command) : 0;
        if (!amount_known(seconds))
            break;
        total += seconds;
        if (text_starts_with(at, "||"))
            break;
        bool is_chained = *at == '|' || text_starts_with(at, "&&");
        if (!is_chained && *at == '&')
            total = before_chain;
        if (!is_chained)
            before_chain = total;
        at += strspn(at, SEPARATORS);
    }
    return total;
}

int64_t hook_sleep_seconds(const struct node *hook)
{
    static const char *const shells[] = {"sh", "bash", "ash", "dash", "zsh"};
    amount of_action = count_read(node_at(hook, "sleep.seconds"), 0);
    const struct node *command = node_at(hook, "exec.command");
    if (!node_is(command, NODE_LIST))
        return GREATER(of_action, 0);

    struct span program = span_of(node_string(node_child(command, 0)));
    if (is_program(program, "sleep"))
        return seconds_of(span_of(node_scalar(node_child(command, 1))));
    if (!is_any_program(program, shells, COUNT_OF(shells)))
        return 0;
    NODE_EACH (argument, command) {
        const char *flag = node_string(argument);
        if (text_starts_with(flag, "-") && !text_starts_with(flag, "--") && strchr(flag, 'c'))
            return script_seconds(text_or(node_string(node_next(command, argument)), ""));
    }
    return 0;
}

amount pod_grace_seconds(const struct node *pod_spec)
{
    return pod_spec ? count_read(node_get(pod_spec, "terminationGracePeriodSeconds"),
                                 DEFAULT_GRACE_SECONDS)
                    : AMOUNT_UNKNOWN;
}
