#include "values/value.h"

#include "base/span.h"
#include "doc/json.h"
#include "values/credentials.h"
#include "values/forms.h"

static bool is_harmless(const char *name, const char *text)
{
    return !*text ||
           (!credential_is_name(span_of(name)) && text_has_form(span_of(text), FORM_HARMLESS));
}

/* What stands before the "=" of "--port=80", "-Dlog.level=info" or "MODE=fast". With one dash and a
 * small letter it could as well be a password that is joined to its flag. */
static bool is_setting_name(struct span name)
{
    if (span_starts_with(name, "-D"))
        return text_has_form(span_after(name, 2), FORM_WORD);
    return text_has_form(name, FORM_FLAG) ||
           (name.length > 0 && strspn(name.data, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == name.length &&
            name.data[name.length + 1] && name.data[name.length + 1] != '=');
}

static const char *show_argument(struct arena *arena, const char *previous, const char *argument)
{
    if (credential_is_flag(span_of(previous)))
        return *argument ? VALUE_MASK : argument;
    if (text_has_form(span_of(argument), FORM_FLAG) || is_harmless(NULL, argument))
        return argument;

    struct span name = {argument, strcspn(argument, "=")};
    if (argument[name.length] && is_setting_name(name)) {
        const char *setting = arena_text(arena, name.data, name.length);
        return is_harmless(setting, argument + name.length + 1)
                   ? argument
                   : arena_format(arena, "%s=" VALUE_MASK, setting);
    }
    return argument[0] == '-' && is_letter(argument[1])
               ? arena_format(arena, "%.2s" VALUE_MASK, argument)
               : VALUE_MASK;
}

const char *value_default(struct arena *arena, struct value value)
{
    if (value.role == VALUE_ARGUMENT)
        return show_argument(arena, value.name, value.text);
    bool is_name = value.role == VALUE_NAME && text_has_form(span_of(value.text), FORM_NAME);
    bool is_amount = value.role == VALUE_AMOUNT && text_has_form(span_of(value.text), FORM_AMOUNT);
    return is_name || is_amount || is_harmless(value.name, value.text) ? value.text : VALUE_MASK;
}

static const char *filter_by_default(void *arena, struct value value)
{
    return value_default(arena, value);
}

const char *value_shown(struct arena *arena, const char *path, const struct node *value)
{
    if (!value)
        return NULL;
    struct node shown = value_filter_tree(arena, path, value, filter_by_default, arena);
    return value_text(arena, &shown);
}

const char *value_text(struct arena *arena, const struct node *value)
{
    if (node_scalar(value))
        return value->text;
    struct buffer json = {0};
    node_to_json(&json, value);
    return buffer_finish(&json, arena);
}
