#include "base/moment.h"

#include "base/span.h"

#include <inttypes.h>
#include <stdio.h>

enum { DAYS_BEFORE_1970 = 719162, DAYS_IN_400_YEARS = 146097 };

static bool is_leap(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/* `month` runs from 1, and 13 stands for the year's end. */
static int days_before_month(int year, int month)
{
    static const int days[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    return days[month - 1] + (month > 2 && is_leap(year));
}

static int64_t divide_down(int64_t value, int64_t unit)
{
    return value / unit - (value % unit < 0);
}

static inline int64_t days_from_1970(int year)
{
    int64_t past = year - 1;
    return past * 365 + divide_down(past, 4) - divide_down(past, 100) + divide_down(past, 400) -
           DAYS_BEFORE_1970;
}

moment moment_from_calendar(struct calendar date)
{
    int64_t days =
        days_from_1970(date.year) + days_before_month(date.year, date.month) + date.day - 1;
    return days * DAY + date.hour * HOUR + date.minute * MINUTE + date.second * SECOND +
           date.microsecond;
}

struct calendar moment_to_calendar(moment at)
{
    int64_t days = divide_down(at, DAY), time = (at % DAY + DAY) % DAY;
    int year = 1971 + (int)divide_down(days * 400, DAYS_IN_400_YEARS);
    while (days_from_1970(year) > days)
        year--;
    int day = (int)(days - days_from_1970(year)), month = 1;
    while (month < 12 && day >= days_before_month(year, month + 1))
        month++;
    return (struct calendar){year,
                             month,
                             day - days_before_month(year, month) + 1,
                             (int)(time / HOUR),
                             (int)(time / MINUTE % 60),
                             (int)(time / SECOND % 60),
                             (int)(time % SECOND)};
}

moment moment_whole_second(moment at)
{
    return moment_known(at) ? divide_down(at, SECOND) * SECOND : at;
}

/* Negative unless both are digits. */
static int two_digits(const char *text)
{
    return is_digit(text[0]) && is_digit(text[1]) ? (text[0] - '0') * 10 + text[1] - '0' : -10000;
}

static bool is_valid(struct calendar date)
{
    if (date.year < 1 || date.month < 1 || date.month > 12)
        return false;
    int days =
        days_before_month(date.year, date.month + 1) - days_before_month(date.year, date.month);
    return date.day >= 1 && date.day <= days && date.hour >= 0 && date.hour < 24 &&
           date.minute >= 0 && date.minute < 60 && date.second >= 0 && date.second <= 60;
}

static bool parse_offset(struct span text, int64_t *offset)
{
    *offset = 0;
    if (text.length == 1)
        return text.data[0] == 'Z' || text.data[0] == 'z';
    bool has_shape = text.length == 5 || (text.length == 6 && text.data[3] == ':');
    if (!has_shape || (text.data[0] != '+' && text.data[0] != '-'))
        return false;
    int hours = two_digits(text.data + 1), minutes = two_digits(text.data + text.length - 2);
    *offset = (hours * HOUR + minutes * MINUTE) * (text.data[0] == '-' ? -1 : 1);
    return hours >= 0 && hours < 24 && minutes >= 0 && minutes < 60;
}

moment moment_parse(struct span text)
{
    const char *s = text.data;
    if (text.length < 20 || s[4] != '-' || s[7] != '-' ||
        (s[10] != 'T' && s[10] != 't' && s[10] != ' ') || s[13] != ':' || s[16] != ':')
        return MOMENT_UNKNOWN;
    struct calendar date = {.year = two_digits(s) * 100 + two_digits(s + 2),
                            .month = two_digits(s + 5),
                            .day = two_digits(s + 8),
                            .hour = two_digits(s + 11),
                            .minute = two_digits(s + 14),
                            .second = two_digits(s + 17)};
    size_t at = 19;
    if (s[at] == '.') {
        int weight = 100000;
        for (at++; at < text.length && is_digit(s[at]); at++, weight /= 10)
            date.microsecond += (s[at] - '0') * weight;
    }
    int64_t offset;
    if (at == 20 || !is_valid(date) ||
        !parse_offset((struct span){s + at, text.length - at}, &offset))
        return MOMENT_UNKNOWN;
    moment parsed = moment_from_calendar(date) - offset;
    bool in_range = parsed >= days_from_1970(1) * DAY && parsed < days_from_1970(10000) * DAY;
    return in_range ? parsed : MOMENT_UNKNOWN;
}

static char *put_digits(char *out, int value, int width, char after)
{
    for (int i = width - 1; i >= 0; i--, value /= 10)
        out[i] = (char)('0' + value % 10);
    out[width] = after;
    return out + width + 1;
}

struct moment_text moment_format(moment at)
{
    /* Arithmetic on a time at the very edge of the range must still give RFC 3339. */
    moment first = days_from_1970(1) * DAY, last = days_from_1970(10000) * DAY - 1;
    struct calendar date = moment_to_calendar(at < first ? first : at > last ? last : at);
    struct moment_text result = {{0}};
    char *out = put_digits(result.text, date.year, 4, '-');
    out = put_digits(out, date.month, 2, '-');
    out = put_digits(out, date.day, 2, 'T');
    out = put_digits(out, date.hour, 2, ':');
    out = put_digits(out, date.minute, 2, ':');
    out = put_digits(out, date.second, 2, date.microsecond ? '.' : 'Z');
    if (date.microsecond)
        put_digits(out, date.microsecond, 6, 'Z');
    return result;
}

struct moment_text duration_format(int64_t microseconds)
{
    static const struct {
        int64_t seconds;
        const char *name;
    } units[] = {{86400, "d"}, {3600, "h"}, {60, "min"}, {1, "s"}};

    struct moment_text result;
    if (microseconds > 0 && microseconds < 950 * MILLISECOND) {
        int tenths = (int)((microseconds + 50 * MILLISECOND) / (100 * MILLISECOND));
        snprintf(result.text, sizeof result.text, tenths ? "0.%d s" : "under 0.%d s",
                 tenths ? tenths : 1);
        return result;
    }
    int64_t seconds = microseconds < 0 ? 0 : (microseconds / (SECOND / 2) + 1) / 2;
    size_t unit = 0;
    while (unit < 3 && seconds < units[unit].seconds)
        unit++;
    int length = snprintf(result.text, sizeof result.text, "%" PRId64 " %s",
                          seconds / units[unit].seconds, units[unit].name);
    int rest = unit < 3 ? (int)(seconds % units[unit].seconds / units[unit + 1].seconds) : 0;
    if (rest)
        snprintf(result.text + length, sizeof result.text - (size_t)length, " %d %s", rest,
                 units[unit + 1].name);
    return result;
}
