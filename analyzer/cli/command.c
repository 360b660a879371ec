#include "cli/command.h"

#include <limits.h>

_Static_assert(OPTION_COUNT <= sizeof(option_set) * CHAR_BIT, "each option needs a bit");

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define OPTION(id, long_name, text, ...) {.name = (long_name), .help = (text), __VA_ARGS__},
static const struct flag flags[] = {
#include "cli/options.def"
};
#undef OPTION

#define COMMAND(name) extern const struct command command_##name;
#include "cli/commands.def"
#undef COMMAND

#define COMMAND(name) &command_##name,
static const struct command *const commands[] = {
#include "cli/commands.def"
};
#undef COMMAND

const struct command *command_at(size_t index)
{
    return index < COUNT_OF(commands) ? commands[index] : NULL;
}

const struct command *command_find(const char *name, struct error *error)
{
    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        names[i] = commands[i]->name;
        if (text_equal(name, names[i]))
            return commands[i];
    }
    const char *nearest = text_nearest(name, names, COUNT_OF(names));
    if (nearest)
        error_set(error, "unknown command \"%s\"; did you mean \"%s\"?", name, nearest);
    else if (strpbrk(name, "./"))
        error_set(error, "a command comes before the paths, as in: rollaudit check %s", name);
    else
        error_set(error, "unknown command \"%s\"", name);
    return NULL;
}

const struct flag *flag_of(enum option option)
{
    return &flags[option];
}

bool command_takes(const struct command *command, enum option option)
{
    option_set taken = command->options | TAKES(HELP) | (command->formats ? TAKES(OUTPUT) : 0);
    return option_set_holds(taken, option);
}

text_list command_choices(struct arena *arena, const struct command *command, enum option option)
{
    text_list words = {0};
    for (const char *const *choice = flags[option].choices; choice && *choice; choice++)
        LIST_PUSH(arena, words, *choice);
    if (option == OPTION_OUTPUT)
        for (const struct format *format = command->formats; format && format->name; format++)
            LIST_PUSH(arena, words, format->name);
    return words;
}

const char *words_join(struct arena *arena, text_list words, const char *separator)
{
    struct buffer joined = {0};
    for (size_t i = 0; i < words.count; i++)
        buffer_join(&joined, separator, words.items[i]);
    return buffer_finish(&joined, arena);
}
