#include "values/message.h"

#include "base/span.h"
#include "values/credentials.h"
#include "values/forms.h"
#include "values/value.h"
#include "words.h"

#include <strings.h>

/* In bytes. More than anyone reads of a message; the rest is masked, which bounds the work. */
#define LONGEST_MESSAGE ((size_t)4096)

/* What Kubernetes puts before a name, in any case and number. */
static const char *const *const nouns = WORDS(
    "pod", "container", "node", "namespace", "image", "volume", "service", "deployment",
    "replicaset", "replica set", "statefulset", "daemonset", "rollout", "configmap",
    "serviceaccount", "service account", "persistentvolumeclaim", "claim", "pvc", "quota", "budget",
    "class", "webhook", "validatingadmissionpolicy", "binding", "constraint", "podsecurity", "user",
    "resource", "api group", "revision", "taint", "label", "field", "endpoint", "manifest for",
    "driver", "version", "with name", "find key", "lookup", "metric", "analysisrun", "plugin",
    ".apps", ".policy", ".io", "supported value", "conflict with", "conflicts with");

/* These come before a name only where it is in quotes or has a namespace. */
static const char *const *const weak_nouns =
    WORDS("secret", "controller", "policy", "rule", "reference", "kind");

/* What comes before a quotation of what the user wrote. */
static const char *const *const leads =
    WORDS("invalid value", "unsupported value", "duplicate value", "with value", "has value",
          "to value", "args", "arguments", "command", "cmd", "exec");

/* What comes before an amount, however large. */
static const char *const *const measures =
    WORDS("requested", "used", "capacity", "available", "quantity", "size");

/* What PodSecurity asks for, in quotes. */
static const char *const *const constants = WORDS("ALL", "RuntimeDefault", "Localhost");

enum expectation { EXPECTS_WORD, EXPECTS_NAME, EXPECTS_VALUE };

struct reading {
    struct buffer *out;
    const struct key_set *names, *hidden_words;
    const char *start, *at;
    const char *wrapped_end; /* the quote that closes an error which another one wraps */
    bool lists_names;        /* the last thing read was a name, and another may follow a comma */
};

static bool ends_in_any(struct span text, const char *const *words)
{
    for (; *words; words++) {
        size_t length = strlen(*words);
        for (size_t plural = 0; plural <= span_ends_in(text, 's'); plural++) {
            if (text.length < length + plural)
                continue;
            const char *word = span_end(text) - length - plural;
            if ((*word | 0x20) == (**words | 0x20) && strncasecmp(word, *words, length) == 0 &&
                (word == text.data || !is_letter(word[-1]) || !is_letter(**words) || *word < 'a'))
                return true;
        }
    }
    return false;
}

bool message_puts_before_names(struct span word)
{
    return words_hold(nouns, word) || words_hold(weak_nouns, word) ||
           (span_ends_in(word, 's') &&
            words_hold(nouns, (struct span){word.data, word.length - 1}));
}

/* The text before the cursor, without the few signs that lead up to it. */
static struct span before(const struct reading *reading)
{
    const size_t most_signs = 4;
    struct span text = {reading->start, (size_t)(reading->at - reading->start)};
    for (size_t i = 0; i < most_signs && text.length && strchr(" :=[<{", span_end(text)[-1]); i++)
        text.length--;
    return text;
}

static enum expectation expectation(const struct reading *reading, bool is_set_off)
{
    struct span text = before(reading);
    if (ends_in_any(text, nouns) || (is_set_off && ends_in_any(text, weak_nouns)) ||
        (is_set_off && reading->lists_names && span_ends_in(text, ',')))
        return EXPECTS_NAME;
    return ends_in_any(text, leads) ? EXPECTS_VALUE : EXPECTS_WORD;
}

static bool is_known(const struct reading *reading, struct span text)
{
    return key_set_has_text(reading->names, text);
}

static bool is_plain(const struct reading *reading, struct span word)
{
    return is_known(reading, word) || text_has_form(word, FORM_WORD) ||
           text_has_form(word, FORM_HARMLESS) || text_has_form(word, FORM_TERM);
}

/* "shop/web-1", and the kubelet's "web-1_shop". */
static bool joins_names(const struct reading *reading, struct span word)
{
    char separator = memchr(word.data, '/', word.length) ? '/' : '_';
    bool has_name = false;
    while (word.length) {
        struct span part = take_until(&word, separator);
        has_name = has_name || is_known(reading, part);
        if (!is_known(reading, part) && (separator == '_' || !text_has_form(part, FORM_WORD)))
            return false;
    }
    return has_name;
}

static void show(struct reading *reading, struct span text, bool is_shown)
{
    if (is_shown)
        buffer_add(reading->out, text.data, text.length);
    else
        buffer_add_text(reading->out, VALUE_MASK);
}

static void copy_up_to(struct reading *reading, const char *end)
{
    buffer_add(reading->out, reading->at, (size_t)(end - reading->at));
    reading->at = end;
}

/* Of a URL only the scheme, the host and the port. False if the text is none. */
static bool show_url(struct reading *reading, struct span text)
{
    struct span scheme = {text.data, strspn(text.data, "abcdefghijklmnopqrstuvwxyz+")};
    if (scheme.length >= text.length || !span_starts_with(span_after(text, scheme.length), "://"))
        return false;
    scheme.length += strlen("://");
    struct span rest = span_after(text, scheme.length);
    show(reading, scheme, true);
    if (memchr(rest.data, '@', rest.length))
        buffer_add_text(reading->out, VALUE_MASK "@");
    while (memchr(rest.data, '@', rest.length))
        take_until(&rest, '@');
    struct span host = take_until(&rest, '/');
    show(reading, host, is_plain(reading, host));
    if (span_end(host) < span_end(text))
        buffer_add_text(reading->out, rest.length ? "/" VALUE_MASK : "/");
    return true;
}

/* Where the quotation that opens at `quote` closes; else the end of the text. */
static const char *closing_quote(const char *quote)
{
    const char *at = quote + 1;
    while (*at && (*at != *quote || is_letter_or_digit(at[1])))
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at;
}

static void read_quotation(struct reading *reading, enum expectation expected)
{
    const char *end = closing_quote(reading->at);
    bool wraps_error = text_starts_with(reading->at + 1, "rpc error: ");
    copy_up_to(reading, reading->at + 1);
    if (wraps_error) {
        reading->wrapped_end = end;
        return;
    }
    struct span text = {reading->at, (size_t)(end - reading->at)};
    reading->lists_names = expected == EXPECTS_NAME && text_has_form(text, FORM_NAME);
    if (!show_url(reading, text))
        show(reading, text,
             reading->lists_names || is_known(reading, text) || words_hold(constants, text) ||
                 text_has_form(text, FORM_HARMLESS));
    reading->at = end;
    copy_up_to(reading, end + (*end != '\0'));
}

/* JSON and Go's structs put their strings in quotes, so their brackets pair up. */
static const char *closing_brace(const char *open)
{
    size_t depth = 0;
    for (const char *at = open; *at; at++) {
        if (*at == '"' && !*(at = closing_quote(at)))
            break;
        depth += *at == '{';
        if (*at == '}' && --depth == 0)
            return at;
    }
    return NULL;
}

/* Go prints the strings in a map or a list bare, so only the last bracket is sure to be its own. */
static void read_structure(struct reading *reading)
{
    const char *end = *reading->at == '{' ? closing_brace(reading->at) : strrchr(reading->at, ']');
    copy_up_to(reading, reading->at + 1);
    buffer_add_text(reading->out, end == reading->at ? "" : VALUE_MASK);
    reading->at = end ? end : reading->at + strlen(reading->at);
}

/* Punctuation, and the scripts whose words have no spaces between them. */
static size_t sign_length(const char *at)
{
    const unsigned char first_of_three = 0xe0, continuation_mask = 0xc0, continuation = 0x80;
    if ((unsigned char)*at < first_of_three)
        return is_blank(*at) || strchr("()[]{}<>,;`|", *at);
    size_t length = 1;
    while (((unsigned char)at[length] & continuation_mask) == continuation)
        length++;
    return length;
}

static struct span without_stops(struct span word)
{
    while (word.length && strchr(".,;:!?)]>`'\"", span_end(word)[-1]))
        word.length--;
    return word;
}

/* A value may hold any sign, so it runs to the next space. */
static struct span value_at(const char *at)
{
    struct span value = {at, strcspn(at, " \t\n")};
    return span_starts_with(value, "$(") ? value : without_stops(value);
}

/* The value of NAME=value, or of a flag. In "pods=1,cpu=2" it is only the "1". */
static void read_value(struct reading *reading, bool is_secret)
{
    enum expectation expected = is_secret ? EXPECTS_VALUE : expectation(reading, false);
    if (*reading->at == '[' && reading->at[1] != '"' && expected != EXPECTS_NAME) {
        read_structure(reading);
        return;
    }
    if (strchr("\"'[{", *reading->at))
        return;

    struct span value = value_at(reading->at);
    struct span rest = value;
    struct span first = take_until(&rest, ',');
    if (expected == EXPECTS_NAME)
        first = take_until(&(struct span){first.data, first.length}, '(');
    bool is_shown =
        !is_secret && (is_known(reading, first) || text_has_form(first, FORM_HARMLESS) ||
                       (expected == EXPECTS_NAME && text_has_form(first, FORM_NAME)));
    if (is_shown && (expected == EXPECTS_NAME || memchr(rest.data, '=', rest.length)))
        value = first;
    if (is_secret || !show_url(reading, value))
        show(reading, value, value.length == 0 || (is_shown && value.length == first.length));
    reading->at = span_end(value);
}

static void read_flag(struct reading *reading, struct span flag)
{
    if (!text_has_form(flag, FORM_FLAG)) {
        struct span whole = value_at(flag.data);
        buffer_format(reading->out, "%.2s" VALUE_MASK, flag.data);
        reading->at = span_end(whole);
        return;
    }
    copy_up_to(reading, span_end(flag));
    if (*reading->at == '=' || (*reading->at == ' ' && reading->at[1] != '-')) {
        copy_up_to(reading, reading->at + 1);
        read_value(reading, credential_is_flag(flag));
    }
}

/* What could as well be a key or a PIN, but for what comes before it. */
static bool is_announced(const struct reading *reading, struct span word)
{
    if (strspn(word.data, DECIMAL_DIGITS) >= word.length && ends_in_any(before(reading), measures))
        return true;
    if (ends_in_any(before(reading), WORDS("commit", "sha")))
        return text_has_form(word, FORM_COMMIT);

    /* The kubelet writes "name_namespace(uid)". */
    return word.data > reading->start + 1 && word.data[-1] == '(' && !is_blank(word.data[-2]) &&
           text_has_form(word, FORM_UID);
}

static void read_word(struct reading *reading)
{
    struct span word = {reading->at, 0};
    while (word.data[word.length] && !strchr("=\"", word.data[word.length]) &&
           !sign_length(word.data + word.length))
        word.length++;
    if (word.data[0] == '-' &&
        (is_letter(word.data[1]) || (word.data[1] == '-' && word.length > 2))) {
        read_flag(reading, without_stops(word));
        return;
    }
    if (span_contains(word, "://") && show_url(reading, value_at(word.data))) {
        reading->at = span_end(value_at(word.data));
        return;
    }

    const char *end = span_end(word);
    word = without_stops(word);
    bool has_namespace = memchr(word.data, '/', word.length) != NULL;
    enum expectation expected =
        expectation(reading, has_namespace || (word.data > reading->start && word.data[-1] == ','));
    bool is_name = expected == EXPECTS_NAME && text_has_form(word, FORM_NAME);
    bool is_shown = is_name || is_announced(reading, word) || is_plain(reading, word) ||
                    joins_names(reading, word);
    is_shown &= !key_set_has_text(reading->hidden_words, word);
    reading->lists_names = is_name;

    /* What is left of a hidden word may be cut off by a sign that is part of it. */
    if (!is_shown && (*end != '=' || !text_has_form(word, FORM_NAME) || strchr(" =", end[1])))
        end = span_end(word = value_at(word.data));
    show(reading, word, is_shown);
    reading->at = span_end(word);
    copy_up_to(reading, end);
    if (*end == '=' && word.length) {
        copy_up_to(reading, end + 1);
        read_value(reading, credential_is_name(word));
    }
}

static bool opens_structure(const struct reading *reading)
{
    if (*reading->at == '{')
        return expectation(reading, true) != EXPECTS_NAME;
    struct span text = {reading->start, (size_t)(reading->at - reading->start)};
    return *reading->at == '[' && reading->at[1] != ']' &&
           (span_ends_with(text, "map") ||
            (!is_digit(reading->at[1]) && expectation(reading, true) == EXPECTS_VALUE));
}

static void read_message(struct buffer *out, const char *text, const struct key_set *names,
                         const struct key_set *hidden_words)
{
    struct reading reading = {
        .out = out, .names = names, .hidden_words = hidden_words, .start = text, .at = text};
    while (*reading.at) {
        char byte = *reading.at;
        bool is_quote = byte == '"' || byte == '\'';
        if (is_quote && reading.at != reading.wrapped_end)
            read_quotation(&reading, expectation(&reading, true));
        else if (opens_structure(&reading))
            read_structure(&reading);
        else if (sign_length(reading.at))
            copy_up_to(&reading, reading.at + sign_length(reading.at));
        else if (is_quote || strchr("=.:!?#&+%$\\", byte) ||
                 (byte == '-' && !is_letter_or_digit(reading.at[1]) && reading.at[1] != '-'))
            copy_up_to(&reading, reading.at + 1);
        else
            read_word(&reading);
    }
}

void message_mask(struct buffer *out, const char *text, const struct key_set *names,
                  const struct key_set *hidden_words)
{
    size_t length = strnlen(text, LONGEST_MESSAGE);
    while (length > 0 && text[length] && !is_blank(text[length]))
        length--;
    struct buffer start = {0};
    buffer_add(&start, text, length);
    read_message(out, buffer_text(&start), names, hidden_words);
    buffer_free(&start);
    buffer_add_text(out, text[length] ? " " VALUE_MASK : "");
}
