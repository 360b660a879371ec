#include "forms.h"

#include "base/span.h"

#include <arpa/inet.h>

enum { LONGEST_LABEL = 63, LONGEST_SUBDOMAIN = 253, LONGEST_PORT_NAME = 15 };

enum alphabet {
    LOWER = 1 << 0,
    UPPER = 1 << 1,
    DIGIT = 1 << 2,
    DASH = 1 << 3,
    DOT = 1 << 4,
    UNDERSCORE = 1 << 5,
    ALPHANUMERIC = LOWER | UPPER | DIGIT,
};

static unsigned alphabet_of(char byte)
{
    if (byte >= 'a')
        return byte <= 'z' ? LOWER : 0;
    if (byte >= 'A')
        return byte <= 'Z' ? UPPER : byte == '_' ? UNDERSCORE : 0;
    return is_digit(byte) ? DIGIT : byte == '-' ? DASH : byte == '.' ? DOT : 0;
}

/* Not empty, with bytes of `ends` at both ends, and those or bytes of `inner` between. */
static bool is_word(struct span text, unsigned ends, unsigned inner)
{
    for (size_t i = 1; i + 1 < text.length; i++) {
        if (!(alphabet_of(text.data[i]) & (ends | inner)))
            return false;
    }
    return text.length && (alphabet_of(text.data[0]) & ends) &&
           (alphabet_of(text.data[text.length - 1]) & ends);
}

static bool is_dotted(struct span text, unsigned ends, unsigned inner)
{
    if (text.length > LONGEST_SUBDOMAIN || span_ends_in(text, '.'))
        return false;
    do {
        if (!is_word(take_until(&text, '.'), ends, inner))
            return false;
    } while (text.length);
    return true;
}

static struct span without_last(struct span text, char last)
{
    return (struct span){text.data, text.length - span_ends_in(text, last)};
}

static bool is_dns_label(struct span text)
{
    return text.length <= LONGEST_LABEL && is_word(text, LOWER | DIGIT, DASH);
}

static bool is_subdomain(struct span text)
{
    return is_dotted(text, LOWER | DIGIT, DASH);
}

static bool is_name_prefix(struct span text)
{
    while (span_ends_in(text, '-'))
        text.length--;
    return is_subdomain(text);
}

static bool is_host(struct span text)
{
    return is_subdomain(without_last(text, '.'));
}

static bool is_search_domain(struct span text)
{
    return span_is(text, ".") ||
           is_dotted(without_last(text, '.'), LOWER | DIGIT | UNDERSCORE, DASH);
}

static bool is_driver(struct span text)
{
    return text.length <= LONGEST_LABEL && is_dotted(text, ALPHANUMERIC, DASH);
}

static bool is_path_segment(struct span text)
{
    return !span_is(text, ".") && !span_is(text, "..") && !span_contains(text, "/") &&
           !span_contains(text, "%");
}

static bool is_label_value(struct span text)
{
    return !text.length ||
           (text.length <= LONGEST_LABEL && is_word(text, ALPHANUMERIC, DASH | DOT | UNDERSCORE));
}

static bool is_qualified(struct span text, unsigned prefix_alphabet)
{
    if (memchr(text.data, '/', text.length) &&
        !is_dotted(take_until(&text, '/'), prefix_alphabet, DASH))
        return false;
    return text.length && is_label_value(text);
}

static bool is_label_key(struct span text)
{
    return is_qualified(text, LOWER | DIGIT);
}

static bool is_annotation_key(struct span text)
{
    return is_qualified(text, ALPHANUMERIC);
}

static bool is_domain_path(struct span text)
{
    return text.length <= LONGEST_LABEL && is_subdomain(take_until(&text, '/')) && text.length;
}

static bool is_port_name(struct span text)
{
    return text.length <= LONGEST_PORT_NAME && is_word(text, LOWER | DIGIT, DASH) &&
           !is_word(text, DIGIT, DASH) && !span_contains(text, "--");
}

static bool is_variable(struct span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] < ' ' || text.data[i] > '~' || text.data[i] == '=')
            return false;
    }
    return true;
}

static bool is_data_key(struct span text)
{
    return text.length <= LONGEST_SUBDOMAIN &&
           is_word(text, ALPHANUMERIC | DASH | DOT | UNDERSCORE, 0) && !span_is(text, ".") &&
           !span_starts_with(text, "..");
}

static bool is_header(struct span text)
{
    return is_word(text, ALPHANUMERIC | DASH, 0);
}

static bool is_sysctl(struct span text)
{
    if (text.length > LONGEST_SUBDOMAIN || span_ends_in(text, '/'))
        return false;
    do {
        if (!is_dotted(take_until(&text, '/'), LOWER | DIGIT, DASH | UNDERSCORE))
            return false;
    } while (text.length);
    return true;
}

static bool is_path(struct span text)
{
    while (text.length) {
        if (span_is(take_until(&text, '/'), ".."))
            return false;
    }
    return true;
}

static bool is_absolute_path(struct span text)
{
    return span_starts_with(text, "/");
}

static bool is_relative_path(struct span text)
{
    return !is_absolute_path(text) && is_path(text);
}

static bool is_volume_path(struct span text)
{
    return is_relative_path(text) && !span_starts_with(text, "..");
}

static bool is_number_up_to(struct span text, int64_t most)
{
    int64_t value;
    return is_word(text, DIGIT, 0) && span_to_integer(text, &value) && value <= most;
}

/* The bits of an address, or 0. Kubernetes still takes the leading zeros that inet_pton refuses. */
static int address_width(struct span text)
{
    char copy[INET6_ADDRSTRLEN] = {0};
    struct in6_addr address;
    if (text.length >= sizeof copy || span_ends_in(text, '.'))
        return 0;
    if (inet_pton(AF_INET6, memcpy(copy, text.data, text.length), &address) == 1)
        return 128;
    for (int octet = 0; octet < 4; octet++) {
        if (!is_number_up_to(take_until(&text, '.'), UINT8_MAX))
            return 0;
    }
    return text.length ? 0 : 32;
}

static bool is_address(struct span text)
{
    return address_width(text) > 0;
}

static bool is_network(struct span text)
{
    text = trim_end(trim_start(text));
    int width = address_width(take_until(&text, '/'));
    return width && is_number_up_to(text, width);
}

static bool is_percentage(struct span text)
{
    return span_ends_in(text, '%') && is_word(without_last(text, '%'), DIGIT, 0);
}

#define DNS_BYTES "lower-case letters, digits and dashes"
#define LABEL_BYTES "letters, digits, dashes, dots and underscores"
#define PLAIN_ENDS ", with a letter or digit at each end"
#define SUBDOMAIN "a DNS name: up to 253 lower-case letters, digits, dashes and dots" PLAIN_ENDS
#define QUALIFIED "up to 63 " LABEL_BYTES PLAIN_ENDS ", after an optional DNS name and a slash"

static const struct {
    bool (*accepts)(struct span text);
    const char *phrase;
} FORMS[FORM_COUNT] = {
    [FORM_DNS_LABEL] = {is_dns_label, "up to 63 " DNS_BYTES PLAIN_ENDS},
    [FORM_SUBDOMAIN] = {is_subdomain, SUBDOMAIN},
    [FORM_NAME_PREFIX] = {is_name_prefix, SUBDOMAIN},
    [FORM_HOST] = {is_host, SUBDOMAIN},
    [FORM_SEARCH_DOMAIN] = {is_search_domain, SUBDOMAIN},
    [FORM_DRIVER] = {is_driver, "a DNS name of up to 63 characters"},
    [FORM_PATH_SEGMENT] = {is_path_segment, "a name with no / or %"},
    [FORM_LABEL_KEY] = {is_label_key, QUALIFIED},
    [FORM_LABEL_VALUE] = {is_label_value, "up to 63 " LABEL_BYTES PLAIN_ENDS},
    [FORM_ANNOTATION_KEY] = {is_annotation_key, QUALIFIED},
    [FORM_DOMAIN_PATH] = {is_domain_path, "a DNS name, a slash and a path, in 63 characters"},
    [FORM_PORT_NAME] = {is_port_name, "a port's name: up to 15 " DNS_BYTES ", not all digits"},
    [FORM_VARIABLE] = {is_variable, "printable ASCII with no ="},
    [FORM_DATA_KEY] = {is_data_key, "up to 253 " LABEL_BYTES},
    [FORM_HEADER] = {is_header, "letters, digits and dashes"},
    [FORM_SYSCTL] = {is_sysctl, "lower-case words joined by dots or slashes"},
    [FORM_PATH] = {is_path, "a path with no .. in it"},
    [FORM_RELATIVE_PATH] = {is_relative_path, "a relative path with no .. in it"},
    [FORM_VOLUME_PATH] = {is_volume_path, "a relative path with no .. in it"},
    [FORM_ABSOLUTE_PATH] = {is_absolute_path, "an absolute path"},
    [FORM_ADDRESS] = {is_address, "an IP address"},
    [FORM_NETWORK] = {is_network, "a network such as 10.0.0.0/8"},
    [FORM_PERCENTAGE] = {is_percentage, "a number without quotes, or a percentage such as 25%"},
    [FORM_SCHEDULE] = {is_schedule, "five cron fields within their ranges, or a word such as "
                                    "@daily, with no time zone"},
    [FORM_TIME_ZONE] = {is_time_zone, "a zone's name such as Europe/Paris"},
};

bool form_accepts(enum form form, struct span text)
{
    return form == FORM_ANY || FORMS[form].accepts(text);
}

const char *form_phrase(enum form form)
{
    return FORMS[form].phrase;
}
