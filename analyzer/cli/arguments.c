#include "cli/arguments.h"

/* Given twice, these would seem to add up, so the last one must not win in silence. */
#define SINGLE_OPTIONS                                                                             \
    (TAKES_FILTERS | TAKES(AGAINST) | TAKES(AGAINST_REF) | TAKES(BASELINE) | TAKES(SCOPE))

struct parser {
    struct invocation *call;
    text_list words;
    size_t next;
};

/* These two return OPTION_COUNT if there is no such flag. */
static enum option option_by_name(struct span name)
{
    enum option option = 0;
    for (; option < OPTION_COUNT; option++) {
        const struct flag *flag = flag_of(option);
        if (span_is(name, flag->name) || (flag->alias && span_is(name, flag->alias)))
            break;
    }
    return option;
}

static enum option option_by_letter(char letter)
{
    enum option option = 0;
    while (option < OPTION_COUNT && flag_of(option)->letter != letter)
        option++;
    return option;
}

static bool is_flag(const char *word)
{
    return word[0] == '-' && word[1];
}

static bool needs_value(enum option option)
{
    return option < OPTION_COUNT && flag_of(option)->value;
}

static bool takes_next_word(const char *word)
{
    if (word[1] == '-')
        return needs_value(option_by_name(span_of(word + 2)));
    for (const char *letter = word + 1; *letter; letter++)
        if (needs_value(option_by_letter(*letter)))
            return !letter[1];
    return false;
}

size_t arguments_find_command(text_list words)
{
    size_t index = 0;
    while (index < words.count && is_flag(words.items[index]))
        index += takes_next_word(words.items[index]) ? 2 : 1;
    return LESSER(index, words.count);
}

static bool refuse_unknown(struct invocation *call, const char *typed)
{
    text_list names = {0};
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        if (!command_takes(call->command, option))
            continue;
        LIST_PUSH(&call->arena, names, flag_of(option)->name);
        if (flag_of(option)->alias)
            LIST_PUSH(&call->arena, names, flag_of(option)->alias);
    }
    if (call->command->reads_paths && (text_equal(typed, "-f") || text_equal(typed, "--filename")))
        return error_set(&call->error, "unknown flag %s; give the paths with no flag", typed);
    const char *name = typed + strspn(typed, "-");
    const char *nearest = strlen(name) > 1 ? text_nearest(name, names.items, names.count) : NULL;
    if (nearest)
        return error_set(&call->error, "unknown flag %s; did you mean --%s?", typed, nearest);
    return error_set(&call->error, "unknown flag %s", typed);
}

static bool refuse_foreign(struct invocation *call, enum option option)
{
    text_list owners = {0};
    for (size_t i = 0; command_at(i); i++)
        if (command_takes(command_at(i), option))
            LIST_PUSH(&call->arena, owners, command_at(i)->name);
    return error_set(&call->error, "%s takes no --%s; that is a flag of %s", call->command->name,
                     flag_of(option)->name, words_join(&call->arena, owners, ", "));
}

static bool check_choice(struct invocation *call, enum option option, const char *value)
{
    text_list choices = command_choices(&call->arena, call->command, option);
    for (size_t i = 0; i < choices.count; i++)
        if (text_equal(value, choices.items[i]))
            return true;
    if (!choices.count)
        return true;
    const char *nearest = text_nearest(value, choices.items, choices.count);
    return error_set(&call->error, "--%s cannot be \"%s\"; %sit takes %s", flag_of(option)->name,
                     value,
                     nearest ? arena_format(&call->arena, "did you mean \"%s\"? ", nearest) : "",
                     words_join(&call->arena, choices, ", "));
}

static bool set_switch(struct invocation *call, enum option option, const char *value)
{
    if (value && !text_equal(value, "true") && !text_equal(value, "false"))
        return error_set(&call->error, "--%s takes no value but true or false",
                         flag_of(option)->name);
    call->values[option] = text_equal(value, "false") ? NULL : "true";
    return true;
}

/* `value` is what the flag's own word holds, or NULL. */
static bool set_option(struct parser *parser, enum option option, const char *value)
{
    struct invocation *call = parser->call;
    const struct flag *flag = flag_of(option);
    if (!command_takes(call->command, option))
        return refuse_foreign(call, option);
    if (!flag->value)
        return set_switch(call, option, value);
    if (!value && parser->next < parser->words.count &&
        !text_starts_with(parser->words.items[parser->next], "--"))
        value = parser->words.items[parser->next++];
    if (text_is_empty(value))
        return error_set(&call->error, "--%s needs a value: --%s %s", flag->name, flag->name,
                         flag->value);
    if (option_set_holds(SINGLE_OPTIONS, option) && call->values[option] &&
        !text_equal(call->values[option], value))
        return error_set(&call->error, "--%s can be given only once", flag->name);
    call->values[option] = value;
    LIST_PUSH(&call->arena, call->all_values[option], value);
    return check_choice(call, option, value);
}

static bool read_long_flag(struct parser *parser, const char *word)
{
    size_t length = strcspn(word, "=");
    enum option option = option_by_name((struct span){word + 2, length - 2});
    if (option == OPTION_COUNT)
        return refuse_unknown(parser->call, arena_text(&parser->call->arena, word, length));
    return set_option(parser, option, word[length] ? word + length + 1 : NULL);
}

static bool read_short_flags(struct parser *parser, const char *word)
{
    /* "-namespace" would else be read as "-n amespace". */
    size_t length = strcspn(word, "=");
    if (option_by_name((struct span){word + 1, length - 1}) != OPTION_COUNT)
        return refuse_unknown(parser->call, arena_text(&parser->call->arena, word, length));

    for (const char *letter = word + 1; *letter; letter++) {
        enum option option = option_by_letter(*letter);
        if (option == OPTION_COUNT)
            return refuse_unknown(parser->call, word);
        if (letter[1] == '=')
            return set_option(parser, option, letter + 2);
        if (needs_value(option))
            return set_option(parser, option, letter[1] ? letter + 1 : NULL);
        if (!set_option(parser, option, NULL))
            return false;
    }
    return true;
}

static bool check_complete(struct invocation *call)
{
    const struct command *command = call->command;
    if (command->reads_paths && !call->operands.count)
        return error_set(&call->error,
                         "%s needs a path: a file, a folder, an archive, or - for standard input",
                         command->name);
    if (!command->reads_paths && call->operands.count > command->most_operands)
        return error_set(&call->error, "%s does not expect \"%s\"", command->name,
                         call->operands.items[command->most_operands]);
    return true;
}

/* A page in a file named review.md would be a surprise, so that name asks for Markdown. */
static const struct format *chosen_format(const struct invocation *call)
{
    const char *name = call->values[OPTION_OUTPUT];
    if (!name && text_ends_with(call->values[OPTION_OUTPUT_FILE], ".md"))
        name = "markdown";
    for (const struct format *format = call->command->formats; name && format && format->name;
         format++) {
        if (text_equal(format->name, name))
            return format;
    }
    return call->command->formats;
}

bool arguments_read(struct invocation *call, text_list words)
{
    struct parser parser = {.call = call, .words = words};
    bool are_flags_over = false;
    while (parser.next < words.count) {
        const char *word = words.items[parser.next++];
        if (are_flags_over || !is_flag(word))
            LIST_PUSH(&call->arena, call->operands, word);
        else if (text_equal(word, "--"))
            are_flags_over = true;
        else if (!(word[1] == '-' ? read_long_flag : read_short_flags)(&parser, word))
            return false;
    }

    call->format = chosen_format(call);
    return call->values[OPTION_HELP] || check_complete(call);
}
