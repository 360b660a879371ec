#include "kube/quantity.h"

#include "base/list.h"
#include "base/span.h"

#include <inttypes.h>
#include <stdio.h>

/* Far past where a value saturates, or rounds up to one thousandth. */
enum { LARGEST_EXPONENT = 1000 };

/* A multiplier of 10^decimal × 2^binary. */
struct unit {
    const char *suffix;
    int decimal, binary;
};

/* Largest first, the order in which formatting tries them. */
static const struct unit UNITS[] = {
    {"Ei", 0, 60}, {"E", 18, 0}, {"Pi", 0, 50}, {"P", 15, 0}, {"Ti", 0, 40}, {"T", 12, 0},
    {"Gi", 0, 30}, {"G", 9, 0},  {"Mi", 0, 20}, {"M", 6, 0},  {"Ki", 0, 10}, {"k", 3, 0},
    {"", 0, 0},    {"m", -3, 0}, {"u", -6, 0},  {"n", -9, 0},
};

/* The digits on either side of the point. */
struct numeral {
    struct span whole, fraction;
};

amount quantity_add(amount a, amount b)
{
    if (!amount_known(a) || !amount_known(b))
        return AMOUNT_UNKNOWN;
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

amount quantity_times(amount quantity, amount count)
{
    if (!amount_known(quantity) || !amount_known(count))
        return AMOUNT_UNKNOWN;
    return count && quantity > INT64_MAX / count ? INT64_MAX : quantity * count;
}

static bool read_unit(const char *suffix, struct unit *unit)
{
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (suffix[0] == UNITS[i].suffix[0] && strcmp(suffix, UNITS[i].suffix) == 0) {
            *unit = UNITS[i];
            return true;
        }
    }
    if (*suffix != 'e' && *suffix != 'E')
        return false;
    int64_t exponent;
    if (!span_to_integer(span_of(suffix + (suffix[1] == '+' ? 2 : 1)), &exponent))
        return false;
    *unit = (struct unit){.decimal =
                              (int)GREATER(LESSER(exponent, LARGEST_EXPONENT), -LARGEST_EXPONENT)};
    return true;
}

/* The digit at `place`, counted from the first; 0 outside the numeral. */
static int digit_at(const struct numeral *numeral, int64_t place)
{
    if (place < 0)
        return 0;
    size_t at = (size_t)place;
    if (at < numeral->whole.length)
        return numeral->whole.data[at] - '0';
    at -= numeral->whole.length;
    return at < numeral->fraction.length ? numeral->fraction.data[at] - '0' : 0;
}

/* Moves the point by the decimal part of the unit, then multiplies digit by digit, which is exact
 * however many digits there are. */
static int64_t scale(const struct numeral *numeral, struct unit unit)
{
    int64_t point = (int64_t)numeral->whole.length + unit.decimal + 3;
    int64_t end = (int64_t)(numeral->whole.length + numeral->fraction.length);
    uint64_t factor = UINT64_C(1) << unit.binary;

    amount whole = 0;
    for (int64_t place = 0; place < point; place++)
        whole = quantity_add(quantity_times(whole, 10), digit_at(numeral, place));

    uint64_t carry = 0;
    bool has_remainder = false;
    for (int64_t place = end - 1; place >= point; place--) {
        carry += (uint64_t)digit_at(numeral, place) * factor;
        has_remainder |= carry % 10 != 0;
        carry /= 10;
    }
    return quantity_add(quantity_times(whole, (amount)factor), (amount)carry + has_remainder);
}

bool quantity_parse(const char *text, int64_t *thousandths)
{
    if (!text)
        return false;
    bool is_negative = *text == '-';
    if (is_negative || *text == '+')
        text++;

    struct numeral numeral = {.whole = {text, strspn(text, DECIMAL_DIGITS)}};
    text += numeral.whole.length;
    if (*text == '.') {
        numeral.fraction = (struct span){text + 1, strspn(text + 1, DECIMAL_DIGITS)};
        text += 1 + numeral.fraction.length;
    }
    struct unit unit;
    if (numeral.whole.length + numeral.fraction.length == 0 || !read_unit(text, &unit))
        return false;
    int64_t size = scale(&numeral, unit);
    *thousandths = is_negative ? -size : size;
    return true;
}

amount quantity_read(const struct node *node)
{
    int64_t value;
    return quantity_parse(node_scalar(node), &value) && value >= 0 ? value : AMOUNT_UNKNOWN;
}

struct quantity_text quantity_format(amount thousandths, bool is_bytes)
{
    struct quantity_text out = {"unknown"};
    if (!amount_known(thousandths))
        return out;
    const struct numeral one = {.whole = {"1", 1}};
    for (const struct unit *unit = UNITS;; unit++) {
        int64_t size = GREATER(scale(&one, *unit), 1);
        bool is_usable = size <= QUANTITY_ONE || (is_bytes && thousandths > 0 && size < INT64_MAX);
        if (is_usable && thousandths % size == 0) {
            snprintf(out.text, sizeof out.text, "%" PRId64 "%s", thousandths / size, unit->suffix);
            return out;
        }
    }
}
