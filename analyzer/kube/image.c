#include "kube/image.h"

#include "base/span.h"
#include "kube/placeholder.h"

enum { LONGEST_NAME = 255, LONGEST_TAG = 128, SHA256_DIGITS = 64, SHORTEST_DIGEST = 32 };

static bool has_capital(struct span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] >= 'A' && text.data[i] <= 'Z')
            return true;
    }
    return false;
}

/* Takes from the end of `text` what follows `mark`, which is in it or NULL. */
static struct span take_after(struct span *text, const char *mark)
{
    if (!mark)
        return (struct span){0};
    struct span rest = {mark + 1, (size_t)(span_end(*text) - mark - 1)};
    text->length = (size_t)(mark - text->data);
    return rest;
}

struct image image_split(const char *text)
{
    struct image image = {.path = span_of(text)};
    image.digest = take_after(&image.path, strchr(text, '@'));

    /* A colon before the last slash belongs to the registry's port. */
    const char *colon = NULL;
    for (const char *at = text; at < span_end(image.path); at++)
        colon = *at == '/' ? NULL : *at == ':' && !colon ? at : colon;
    image.tag = take_after(&image.path, colon);

    struct span rest = image.path, first = take_until(&rest, '/');
    bool is_host = memchr(first.data, '.', first.length) || memchr(first.data, ':', first.length) ||
                   has_capital(first);
    if (first.length < image.path.length && is_host) {
        image.registry = first;
        image.path = rest;
    }
    return image;
}

static bool has_missing_value(const char *text)
{
    return strpbrk(text, "<%") && (text_contains(text, "<no value>") ||
                                   text_contains(text, "<nil>") || text_contains(text, "%!"));
}

/* "IMAGE", "__TAG__" or "MY_REGISTRY": capitals, and no small letter. */
static bool is_shouted(struct span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] >= 'a' && text.data[i] <= 'z')
            return false;
    }
    return has_capital(text);
}

bool image_is_stand_in(const char *text)
{
    if (has_missing_value(text))
        return false;
    if (text_is_placeholder(text) || text_contains(text, "://"))
        return true;
    struct image image = image_split(text);
    for (struct span rest = image.path; rest.length;) {
        if (is_shouted(take_until(&rest, '/')))
            return true;
    }
    return is_shouted(image.registry) || is_shouted(image.tag) || is_shouted(image.digest);
}

/* Only letters, digits and bytes of `others`. */
static bool is_made_of(struct span text, const char *others)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!is_letter_or_digit(text.data[i]) && !strchr(others, text.data[i]))
            return false;
    }
    return true;
}

/* Words, joined by a dot, by one or two underscores, or by dashes. */
static bool is_path_step(struct span text)
{
    size_t word_end = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_letter_or_digit(text.data[i]))
            continue;
        struct span joint = {text.data + word_end, i - word_end};
        if (joint.length && (!word_end || !(is_made_of(joint, "-") || span_is(joint, ".") ||
                                            span_is(joint, "_") || span_is(joint, "__"))))
            return false;
        word_end = i + 1;
    }
    return word_end && word_end == text.length;
}

static bool is_path(struct span text)
{
    bool is_sound = text.length && text.length <= LONGEST_NAME && !span_ends_in(text, '/');
    while (is_sound && text.length)
        is_sound = is_path_step(take_until(&text, '/'));
    return is_sound;
}

static bool is_registry(struct span text)
{
    if (span_starts_with(text, "["))
        return is_made_of(text, "[]:");
    bool has_port = memchr(text.data, ':', text.length) != NULL;
    int64_t port;
    return is_path_step(take_until(&text, ':')) && (!has_port || span_to_integer(text, &port));
}

static bool is_digest(struct span text)
{
    bool is_sha256 = span_is(take_until(&text, ':'), "sha256");
    for (size_t i = 0; i < text.length; i++) {
        if (hex_value(text.data[i]) < 0)
            return false;
    }
    return is_sha256 ? text.length == SHA256_DIGITS : text.length >= SHORTEST_DIGEST;
}

const char *image_fault(const char *text)
{
    if (has_missing_value(text))
        return "a template left a value out";
    if (strpbrk(text, " \t\r\n"))
        return "it has white space in it";
    struct image image = image_split(text);
    if (!image.path.length)
        return "it has no name";
    if (image.registry.data && !is_registry(image.registry))
        return "its registry is no host and port";
    if (has_capital(image.path))
        return "its name has capitals";
    if (!is_path(image.path))
        return "its name is malformed";
    if (image.tag.data && !image.tag.length)
        return "its tag is empty";
    if (image.tag.data && (image.tag.length > LONGEST_TAG || !is_made_of(image.tag, "_.-") ||
                           strchr(".-", image.tag.data[0])))
        return "a tag takes up to 128 letters, digits, underscores, dots and dashes";
    return image.digest.data && !is_digest(image.digest) ? "its digest is malformed" : NULL;
}
