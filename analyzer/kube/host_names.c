/* Finds the host names of Services in the text that a container is given. */
#include "base/span.h"
#include "kube/references.h"

#include <strings.h>

enum { MOST_LABELS = 3 }; /* POD.SERVICE.NAMESPACE */

static bool is_host_byte(char byte)
{
    return is_letter_or_digit(byte) || byte == '-' || byte == '.' || byte == '_';
}

static bool suggests_host(struct span label)
{
    static const char *const endings[] = {
        "host",   "hosts",   "hostname", "addr",     "address", "addresses", "server",   "servers",
        "broker", "brokers", "service",  "endpoint", "url",     "uri",       "upstream", "backend"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t length = strlen(endings[i]);
        if (label.length >= length &&
            strncasecmp(span_end(label) - length, endings[i], length) == 0)
            return true;
    }
    return false;
}

/* Two labels can be SERVICE.NAMESPACE, or a pod of a headless Service, so both are given. Whoever
 * asks looks for a Service of that name, which also rules out hosts outside the cluster. */
static void add_host(struct arena *arena, reference_list *list, const char *container,
                     struct span host)
{
    struct span domain = span_from(host, ".svc.");
    bool is_qualified = domain.data || span_ends_with(host, ".svc");
    if (is_qualified)
        host.length =
            domain.data ? (size_t)(domain.data - host.data) : host.length - strlen(".svc");
    const char *labels[MOST_LABELS];
    size_t count = 0;
    for (; host.length && count < MOST_LABELS; count++) {
        struct span label = take_until(&host, '.');
        labels[count] = arena_text(arena, label.data, label.length);
    }
    if (!count || host.length)
        return;
    struct reference reference = {
        .kind = kind_name(KIND_SERVICE), .container = container, .use = USE_CALL};
    if (count > 1) {
        reference.name = labels[count - 2];
        reference.namespace = labels[count - 1];
        LIST_PUSH(arena, *list, reference);
    }
    if (count < MOST_LABELS && !is_qualified) {
        reference.name = labels[count - 1];
        reference.namespace = NULL;
        LIST_PUSH(arena, *list, reference);
    }
}

void references_add_hosts(struct arena *arena, reference_list *list, const char *container,
                          const char *label, const char *text)
{
    struct span whole = span_of(text), previous = {0};
    bool is_labelled = suggests_host(span_of(label));
    for (size_t start = 0, end; start < whole.length; start = end + 1) {
        for (end = start; is_host_byte(text[end]);)
            end++;
        struct span word = {text + start, end - start}, before = {text, start};
        if (!word.length)
            continue;
        bool has_port = text[end] == ':' && is_digit(text[end + 1]);
        bool is_other_part = text[end] == '@' || (text[end] == ':' && !has_port);
        bool is_in_url = span_ends_with(before, "://") || span_ends_in(before, '@');
        bool is_named = span_ends_in(before, '=')
                            ? suggests_host(previous)
                            : is_labelled && (!start || span_ends_in(before, ','));
        bool is_qualified = span_ends_with(word, ".svc") || span_contains(word, ".svc.");
        if (is_letter(*word.data) && !is_other_part &&
            (is_in_url || is_named || is_qualified || (has_port && !span_ends_in(before, '/'))))
            add_host(arena, list, container, word);
        previous = word;
    }
}
