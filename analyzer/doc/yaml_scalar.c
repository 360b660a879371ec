/* The types of unquoted scalars, after `resolve` in go-yaml v2, which kubectl uses. */
#include "base/span.h"
#include "doc/yaml.h"

#include <inttypes.h>

/* Past these, Go writes a float with an exponent, and cannot hold it at all. */
enum { MOST_WHOLE_DIGITS = 21, MOST_LEADING_ZEROS = 6, LARGEST_MAGNITUDE = 309 };

static bool is_among(struct span text, const char *const *words)
{
    for (; *words; words++)
        if (span_is(text, *words))
            return true;
    return false;
}

/* Go's integer syntax, without the sign. */
static bool read_integer(const char *text, uint64_t *value)
{
    unsigned base = 10;
    if (text[0] == '0' && text[1]) {
        char letter = (char)(text[1] | 0x20);
        base = letter == 'x' ? 16 : letter == 'b' ? 2 : 8;
        text += letter == 'x' || letter == 'b' || letter == 'o' ? 2 : 1;
    }
    if (!*text)
        return false;
    for (*value = 0; *text; text++) {
        int digit = hex_value(*text);
        if (digit < 0 || (unsigned)digit >= base || *value > (UINT64_MAX - (unsigned)digit) / base)
            return false;
        *value = *value * base + (unsigned)digit;
    }
    return true;
}

/* The value is 0.DIGITS times ten to the power of `point`. */
struct decimal {
    const char *digits;
    int64_t count, point;
};

static bool read_decimal(struct arena *arena, const char *text, struct decimal *decimal)
{
    size_t whole = strspn(text, DECIMAL_DIGITS);
    const char *fraction = text + whole + (text[whole] == '.');
    size_t fractional = strspn(fraction, DECIMAL_DIGITS);
    const char *rest = fraction + fractional;
    if (whole + fractional == 0)
        return false;

    int64_t exponent = 0;
    if (*rest == 'e' || *rest == 'E') {
        rest += 1 + (rest[1] == '+' && rest[2] != '-');
        if (!span_to_integer(span_of(rest), &exponent) || exponent > INT32_MAX ||
            exponent < INT32_MIN)
            return false;
    } else if (*rest) {
        return false;
    }

    char *digits = ARENA_ARRAY(arena, char, whole + fractional + 1);
    memcpy(digits, text, whole);
    memcpy(digits + whole, fraction, fractional);
    size_t zeros = strspn(digits, "0"), end = whole + fractional;
    while (end > zeros && digits[end - 1] == '0')
        digits[--end] = '\0';
    *decimal = (struct decimal){digits + zeros, (int64_t)(end - zeros),
                                (int64_t)whole - (int64_t)zeros + exponent};
    return decimal->count == 0 || decimal->point <= LARGEST_MAGNITUDE;
}

/* As JSON would carry it to the API server: 3.0 is 3, and 1.10 is 1.1. */
static const char *spell_decimal(struct arena *arena, const char *sign, struct decimal number)
{
    static const char zeros[] = "000000000000000000000";
    const char *digits = number.digits;
    if (number.count == 0)
        return "0";
    if (number.point > MOST_WHOLE_DIGITS || number.point <= -MOST_LEADING_ZEROS)
        return arena_format(arena, "%s%c%s%se%+" PRId64, sign, digits[0], digits[1] ? "." : "",
                            digits + 1, number.point - 1);
    if (number.point <= 0)
        return arena_format(arena, "%s0.%.*s%s", sign, (int)-number.point, zeros, digits);
    if (number.point >= number.count)
        return arena_format(arena, "%s%s%.*s", sign, digits, (int)(number.point - number.count),
                            zeros);
    return arena_format(arena, "%s%.*s.%s", sign, (int)number.point, digits, digits + number.point);
}

static const char *without_underscores(struct arena *arena, const char *text)
{
    if (!strchr(text, '_'))
        return text;
    char *copy = ARENA_ARRAY(arena, char, strlen(text) + 1), *out = copy;
    for (; *text; text++)
        if (*text != '_')
            *out++ = *text;
    return copy;
}

/* NULL if `text` is no number. */
static const char *spell_number(struct arena *arena, const char *text)
{
    text = without_underscores(arena, text);
    const char *sign = *text == '-' ? "-" : "";
    const char *magnitude = text + (*text == '-' || *text == '+');

    uint64_t integer;
    if (read_integer(magnitude, &integer)) {
        if (integer == 0)
            return "0";
        bool is_plain = *text != '+' && *magnitude != '0';
        return is_plain ? text : arena_format(arena, "%s%" PRIu64, sign, integer);
    }
    struct decimal decimal;
    return read_decimal(arena, magnitude, &decimal) ? spell_decimal(arena, sign, decimal) : NULL;
}

struct node yaml_resolve(struct arena *arena, struct span plain)
{
    static const char *const nulls[] = {"~", "null", "Null", "NULL", NULL};
    static const char *const truths[] = {"y",  "Y",  "yes",  "Yes",  "YES",  "on",
                                         "On", "ON", "true", "True", "TRUE", NULL};
    static const char *const falsehoods[] = {"n",   "N",   "no",    "No",    "NO",    "off",
                                             "Off", "OFF", "false", "False", "FALSE", NULL};
    if (plain.length == 0)
        return node_make(NODE_NULL, "null");

    char first = plain.data[0];
    if (plain.length <= strlen("false") && strchr("~nNyYoOtTfF", first)) {
        if (is_among(plain, nulls))
            return node_make(NODE_NULL, "null");
        if (is_among(plain, truths))
            return node_make(NODE_BOOLEAN, "true");
        if (is_among(plain, falsehoods))
            return node_make(NODE_BOOLEAN, "false");
    }

    const char *text = arena_text(arena, plain.data, plain.length);
    if (is_digit(first) || first == '-' || first == '+' || first == '.') {
        const char *number = spell_number(arena, text);
        if (number)
            return node_make(NODE_NUMBER, number);
    }
    return (struct node){.type = NODE_STRING, .text = text, .length = (uint32_t)plain.length};
}
