#include "values/credentials.h"

#include "base/list.h"
#include "base/span.h"
#include "values/value.h"
#include "words.h"

#include <ctype.h>
#include <limits.h>
#include <strings.h>

#define LEAST_RANDOM_LENGTH 24

/* In a generated key, at least one byte in so many is a small letter, and one a capital. */
#define RAREST_CASE 5

const char credential_shapes[] =
    "(?|://[^\\s/:@\"']{0,128}+:(?!\\d{1,5}/)([^\\s\"']{1,256})@"
    "|://([\\w-]{20,256}+)@"
    "|\\w:([^\\s:@/\"']{1,256}+)@(?:tcp|unix)\\("
    "|\\b(?:[Bb]earer|Basic) ++((?=[a-z]*+[\\w.~+/=-])[\\w.~+/=-]{6,}+)"
    "|(?:^|\\s)(?:-u|--user)[ =][\"']?+[^\\s:]{1,128}+:([^\\s\"']++)"
    "|\\b(?:mysql|mariadb)\\w{0,8}+ [^\\n;|&]{0,200}?(?<= )-p([^\\s\"']++)"
    "|(?:hooks\\.slack\\.com/services|/api/webhooks|/webhookb2)/([\\w/@-]++)"
    "|(-----BEGIN [A-Z ]{0,24}PRIVATE KEY-----(?:[^-]++|-(?!----END))*+)"
    "|\\b(eyJ[\\w-]{8,4096}+\\.[\\w-]{8,}+(?:\\.[\\w-]++)?)"
    "|\\b((?:AKIA|ASIA)[A-Z0-9]{16}\\b|AIza[\\w-]{30,}+|[sr]k_(?:live|test)_\\w{8,}+)"
    "|\\b((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|npm_|hvs\\.)[\\w-]{12,}+)"
    "|(?<![\\w-])(sk-(?=[a-z0-9_-]{0,64}+[A-Z])[\\w-]{20,}+))";

/* Whatever `credential_shapes` matches holds one of these. They go by their first byte. */
static const char *const *const shape_hints[UCHAR_MAX + 1] = {
    ['-'] = WORDS("-u", "-----BEGIN"),
    ['/'] = WORDS("/webhook"),
    ['@'] = WORDS("@"),
    ['A'] = WORDS("AKIA", "ASIA", "AIza"),
    ['B'] = WORDS("Bearer ", "Basic "),
    ['J'] = WORDS("J"), /* of eyJ */
    ['_'] = WORDS("_"),
    ['b'] = WORDS("bearer "),
    ['g'] = WORDS("glpat-"),
    ['k'] = WORDS("k-", "ks.slack"), /* of sk- and hooks.slack */
    ['m'] = WORDS("mysql", "mariadb"),
    ['v'] = WORDS("vs."), /* of hvs. */
    ['x'] = WORDS("xox"),
};

bool credential_may_have_shape(const char *text)
{
    for (const char *at = text; *at; at++) {
        for (const char *const *hint = shape_hints[(unsigned char)*at]; hint && *hint; hint++) {
            if ((!(*hint)[1] || (*hint)[1] == at[1]) && text_starts_with(at, *hint))
                return true;
        }
    }
    return false;
}

/* Also as the end of a longer word: PGPASSWORD, apikey. */
static const char *const sure_words[] = {
    "password",    "passwords",     "passwd",     "passphrase",     "secret",
    "secrets",     "token",         "tokens",     "apikey",         "credential",
    "credentials", "accesskey",     "privatekey", "secretkey",      "requirepass",
    "masterauth",  "authorization", "accountkey", "sharedaccesskey"};

static const char *const whole_words[] = {"pass", "pwd", "pw", "creds", "sig", "signature", "psk"};

/* In prose and in field names these mean other things: a taint's key, a container named auth. */
static const char *const setting_words[] = {"key", "keys", "auth", "salt", "cookie", "dsn",
                                            "pat", "pin",  "otp",  "code", "seed"};

/* A setting's name may run its words together: DBPASS, ADMINPIN. */
static const char *const setting_endings[] = {"pass", "pwd", "pin", "passcode"};

static const char *const key_kinds[] = {"api",    "access",  "private",    "license",
                                        "master", "signing", "encryption", "account"};

/* As the last word, these say that the value is about a credential, and not one itself. */
static const char *const plain_endings[] = {
    "file", "path",   "dir",     "name",     "ref",      "ttl",    "timeout",  "enabled",
    "host", "port",   "mode",    "type",     "user",     "length", "username", "seconds",
    "url",  "method", "service", "endpoint", "provider", "issuer", "expiry",   "namespace"};

#define IS_AMONG(word, words) is_among((word), (words), COUNT_OF(words), false)

static bool is_among(struct span word, const char *const *words, size_t count, bool as_ending)
{
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(words[i]);
        if ((length == word.length || (as_ending && length < word.length)) &&
            strncasecmp(word.data + word.length - length, words[i], length) == 0)
            return true;
    }
    return false;
}

/* Takes the next run of letters off `rest`; a capital after a small letter starts a new one. */
static struct span next_word(struct span *rest)
{
    const unsigned char *text = (const unsigned char *)rest->data;
    size_t start = 0;
    while (start < rest->length && !isalpha(text[start]))
        start++;
    size_t end = start;
    while (end < rest->length && isalpha(text[end]) &&
           !(end > start && isupper(text[end]) && islower(text[end - 1])))
        end++;
    struct span word = {rest->data + start, end - start};
    *rest = (struct span){rest->data + end, rest->length - end};
    return word;
}

/* A setting's name may say "credential" anywhere. Any other name must end in saying so. */
static bool names_credential(struct span name, bool is_setting)
{
    bool has_word = false;
    bool ends_in_word = false;
    struct span last = {"", 0};
    for (struct span word = next_word(&name); word.length > 0; word = next_word(&name)) {
        ends_in_word =
            is_among(word, sure_words, COUNT_OF(sure_words), true) || IS_AMONG(word, whole_words) ||
            (is_setting && is_among(word, setting_endings, COUNT_OF(setting_endings), true)) ||
            (IS_AMONG(word, setting_words) &&
             (is_setting || has_word || IS_AMONG(last, key_kinds)));
        has_word = has_word || ends_in_word;
        last = word;
    }
    return ends_in_word || (is_setting && has_word && !IS_AMONG(last, plain_endings));
}

bool credential_is_name(struct span name)
{
    return name.data && names_credential(name, true);
}

bool credential_is_flag(struct span flag)
{
    /* A flag of one letter does not say what it takes. */
    if (flag.length == 2 && flag.data[0] == '-')
        return strchr("pPaw", flag.data[1]);
    return span_starts_with(flag, "-") && !memchr(flag.data, '=', flag.length) &&
           credential_is_name(flag);
}

static bool is_name_byte(char byte)
{
    return is_letter_or_digit(byte) || byte == '_' || byte == '-' || byte == '.';
}

/* Empty, a boolean or a reference to a variable gives nothing away under any name. */
static bool is_harmless(struct span value)
{
    static const char *const constants[] = {"", "true", "false", "null", "none", VALUE_MASK};
    if (!span_starts_with(value, "$(") && !span_starts_with(value, "${"))
        return IS_AMONG(value, constants);
    size_t end = 2;
    while (end < value.length && is_name_byte(value.data[end]))
        end++;
    return end + 1 == value.length;
}

/* A long run of letters of both cases and digits, as generated keys are. */
static bool is_random(struct span value)
{
    size_t lower = 0;
    size_t upper = 0;
    size_t digits = 0;
    for (size_t i = 0; i < value.length; i++) {
        unsigned char byte = (unsigned char)value.data[i];
        if (!isalnum(byte) && !strchr("+/=_-", byte))
            return false;
        lower += islower(byte) != 0;
        upper += isupper(byte) != 0;
        digits += isdigit(byte) != 0;
    }
    return value.length >= LEAST_RANDOM_LENGTH && digits > 0 &&
           LESSER(lower, upper) * RAREST_CASE >= value.length;
}

bool credential_is_value(const char *name, const char *value)
{
    return !is_harmless(span_of(value)) &&
           (credential_is_name(span_of(name)) || is_random(span_of(value)));
}

static bool is_variable_name(struct span name)
{
    for (size_t i = 0; i < name.length; i++) {
        if (islower((unsigned char)name.data[i]))
            return false;
    }
    return isupper((unsigned char)name.data[0]) || name.data[0] == '_';
}

bool credential_is_noun(struct span word)
{
    static const char *const nouns[] = {"pin", "passcode"};
    for (size_t i = 0; i < word.length; i++)
        if (!is_name_byte(word.data[i]) && word.data[i] != ' ')
            return false;
    return word.length && word.data[0] != '-' &&
           (IS_AMONG(word, nouns) || names_credential(word, false));
}

/* Quotes may be escaped, where JSON stands inside a string. */
static const char *skip_quote(const char *at)
{
    const char *quote = at;
    while (*quote == '\\')
        quote++;
    return *quote == '"' || *quote == '\'' ? quote + 1 : at;
}

/* Where the value of the name that ends at `end` begins, or NULL if no value follows. */
static const char *find_value(const char *end, bool is_flag)
{
    const char *at = skip_quote(end);
    bool is_quoted = at != end;
    if (*at == '=')
        return at + 1;
    if (at[0] == ' ' && at[1] == '=' && at[2] == ' ')
        return at + 3;

    /* With nothing after the colon, it is an image and its tag. */
    if (*at == ':' && (is_quoted || at[1] == ' ' || skip_quote(at + 1) != at + 1))
        return at + 1 + strspn(at + 1, " ");
    if (!is_flag || (*at != ' ' && *at != ','))
        return NULL;
    at += strspn(at, ", ");
    return *skip_quote(at) == '-' ? NULL : at;
}

/* `enclosing` is the byte before the name: a quote there also ends the value. */
static struct span read_value(const char *at, int enclosing, bool in_url)
{
    const char *start = skip_quote(at);
    if (start == at && (*at == '{' || *at == '['))
        return (struct span){at, 0};

    int quote = start != at ? (unsigned char)start[-1] : '\0';
    if (!quote && at[-1] == '=' && (enclosing == '"' || enclosing == '\''))
        quote = enclosing;
    if (!quote)
        return (struct span){start, strcspn(start, in_url ? " \t\n\"'&" : " \t\n\"")};

    bool is_nested = start - at > 1;
    const char *end = start;
    while (*end && *end != quote && !(is_nested && end[0] == '\\' && end[1] == quote))
        end += end[0] == '\\' && end[1] ? 2 : 1;
    return (struct span){start, (size_t)(end - start)};
}

/* "Authorization: Bearer x" has its credential in the second word. */
static struct span with_scheme(struct span value)
{
    static const char *const schemes[] = {"bearer", "basic", "token"};
    if (IS_AMONG(value, schemes) && value.data[value.length] == ' ')
        value.length += 1 + strcspn(value.data + value.length + 1, " \t\n\"'");
    return value;
}

struct masking {
    bool every_variable;
    bool sets_variables;  /* the text is a command such as `kubectl set env` */
    bool is_value_secret; /* by the `name`, or the patch's `path`, that came last */
};

/* In {"name": "DB_PASSWORD", "value": "x"} one field says what the next one holds. */
static void note_naming_field(struct masking *masking, struct span name, const char *start)
{
    static const char *const fields[] = {"name", "path"};
    static const char *const unnamed[] = {"/value"};
    if (!IS_AMONG(name, fields))
        return;
    struct span named = {skip_quote(start), 0};
    while (is_name_byte(named.data[named.length]) || named.data[named.length] == '/')
        named.length++;
    masking->is_value_secret =
        credential_is_name(named) || is_among(named, unnamed, COUNT_OF(unnamed), true);
}

static bool must_mask(const struct masking *masking, struct span name)
{
    static const char *const fields[] = {"value"};
    bool is_flag = name.data[0] == '-';
    if (IS_AMONG(name, fields))
        return masking->every_variable || masking->is_value_secret;
    if (masking->every_variable && !is_flag && name.data[name.length] == '=' &&
        (masking->sets_variables || is_variable_name(name)))
        return true;
    return names_credential(name, is_flag || is_variable_name(name));
}

bool credential_may_be_named(const char *text)
{
    for (const char *dash = text; (dash = strchr(dash, '-')); dash++) {
        if (dash == text || !is_name_byte(dash[-1]))
            return true;
    }
    return strchr(text, '=') || strchr(text, ':');
}

void credentials_mask_named(struct buffer *out, const char *text, bool every_variable)
{
    struct masking masking = {.every_variable = every_variable,
                              .sets_variables = every_variable &&
                                                (strstr(text, "set env") || strstr(text, "--env"))};
    const char *copied = text;
    for (const char *at = text; *at;) {
        struct span name = {at, 0};
        while (is_name_byte(at[name.length]))
            name.length++;
        at += GREATER(name.length, 1U);
        const char *start = name.length ? find_value(at, name.data[0] == '-') : NULL;
        if (!start)
            continue;
        note_naming_field(&masking, name, start);
        if (!must_mask(&masking, name))
            continue;

        int before = name.data > text ? (unsigned char)name.data[-1] : '\0';
        struct span value = with_scheme(read_value(start, before, before == '?' || before == '&'));
        if (!is_harmless(value)) {
            buffer_add(out, copied, (size_t)(value.data - copied));
            buffer_add_text(out, VALUE_MASK);
            at = copied = value.data + value.length;
        }
    }
    buffer_add_text(out, copied);
}
