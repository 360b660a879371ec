/* Changes to lines of compact JSON that keep it sound, since damage to the syntax seldom gets past
 * the scanner. libFuzzer uses them in the targets that are linked with this file. */
#include "base/buffer.h"
#include "base/list.h"
#include "fuzz/support/fuzz.h"
#include "scan/frame.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t most, unsigned seed);

/* `text` is to be changed, with parts of `donor`: `old`, within it, gives way to `new`. */
struct edit {
    struct span text, donor;
    unsigned seed;
    struct span old;
    struct buffer new;
};

struct member {
    struct span key; /* with its quotes and its colon */
    struct span value;
};

static size_t below(struct edit *edit, size_t count)
{
    return count ? (size_t)rand_r(&edit->seed) % count : 0;
}

static struct span from_anywhere(struct edit *edit, struct span text)
{
    return span_after(text, below(edit, text.length));
}

/* Whole lines: mostly one or two, and 32 at the most. */
static struct span some_lines(struct edit *edit, struct span text)
{
    struct span rest = from_anywhere(edit, text);
    while (rest.data > text.data && rest.data[-1] != '\n')
        rest = (struct span){rest.data - 1, rest.length + 1};
    const char *start = rest.data;
    for (size_t lines = (size_t)1 << below(edit, 1 + below(edit, 6)); lines > 0; lines--)
        take_line(&rest);
    return (struct span){start, (size_t)(rest.data - start)};
}

/* The next member whose key ends in `ending`, after a random place or else from the start. */
static bool find_member(struct edit *edit, struct span text, const char *ending,
                        struct member *member)
{
    struct span found = span_from(from_anywhere(edit, text), ending);
    if (!found.data)
        found = span_from(text, ending);
    if (!found.data || found.length == strlen(ending))
        return false;
    struct span value = span_after(found, strlen(ending));
    const char *start = value.data - strlen("\":");
    while (start > text.data && *--start != '"')
        continue;

    struct scan_frame frame = {0};
    if (scan_frame(&frame, value) != SCAN_COMPLETE)
        return false;
    *member = (struct member){{start, (size_t)(value.data - start)}, {value.data, frame.length}};
    return true;
}

static bool pick_member(struct edit *edit, struct member *member)
{
    return find_member(edit, edit->text, "\":", member);
}

static bool replace(struct edit *edit, struct span old, struct span new)
{
    edit->old = old;
    buffer_add(&edit->new, new.data, new.length);
    return true;
}

static bool drop_lines(struct edit *edit)
{
    return replace(edit, some_lines(edit, edit->text), span_of(""));
}

static bool add_lines(struct edit *edit)
{
    struct span place = {some_lines(edit, edit->text).data, 0};
    return replace(edit, place, some_lines(edit, edit->donor));
}

static bool hide_key(struct edit *edit)
{
    struct member member;
    return pick_member(edit, &member) && replace(edit, member.key, span_of("\"x\":"));
}

static bool change_digit(struct edit *edit)
{
    struct span rest = from_anywhere(edit, edit->text);
    while (rest.length > 1 && (!is_digit(rest.data[0]) || is_digit(rest.data[1])))
        rest = span_after(rest, 1);
    return rest.length > 1 && replace(edit, (struct span){rest.data, 1},
                                      (struct span){&"0123456789"[below(edit, 10)], 1});
}

static bool set_odd_value(struct edit *edit)
{
    static const char *const values[] = {"null",
                                         "true",
                                         "false",
                                         "[]",
                                         "{}",
                                         "[null]",
                                         "[{}]",
                                         "\"\"",
                                         "0",
                                         "1",
                                         "-1",
                                         "0.5",
                                         "2147483647",
                                         "-2147483648",
                                         "9223372036854775807",
                                         "-9223372036854775808",
                                         "1e999",
                                         "\"0%\"",
                                         "\"100%\"",
                                         "\"2147483647%\"",
                                         "\"9223372036854775807\"",
                                         "\"8Ei\"",
                                         "\"0001-01-01T00:00:01Z\"",
                                         "\"1970-01-01T00:00:00Z\"",
                                         "\"9999-12-31T23:59:59Z\"",
                                         "\"\\u0000\"",
                                         "\"</script>\\u001b\\n`|]]>\\ud800\""};
    struct member member;
    return pick_member(edit, &member) &&
           replace(edit, member.value, span_of(values[below(edit, COUNT_OF(values))]));
}

/* The same key elsewhere has a value that makes sense: another verb, uid, time or status. */
static bool find_namesake(struct edit *edit, struct member member, struct member *namesake)
{
    char key[128];
    snprintf(key, sizeof key, "%.*s", (int)member.key.length, member.key.data);
    return text_ends_with(key, "\":") && find_member(edit, edit->donor, key, namesake);
}

static bool borrow_value(struct edit *edit)
{
    struct member member, namesake;
    return pick_member(edit, &member) && find_namesake(edit, member, &namesake) &&
           replace(edit, member.value, namesake.value);
}

/* Adds the member that follows a namesake, so that it lands in an object of the right kind. */
static bool borrow_neighbour(struct edit *edit)
{
    struct member member, namesake;
    if (!pick_member(edit, &member) || !find_namesake(edit, member, &namesake))
        return false;
    const char *start = span_end(namesake.value);
    struct span rest = span_after(edit->donor, (size_t)(start - edit->donor.data));
    struct scan_frame frame = {0};
    if (!span_starts_with(rest, ",\"") || !take_until(&rest, ':').length || !rest.length ||
        scan_frame(&frame, rest) != SCAN_COMPLETE)
        return false;
    return replace(edit, (struct span){span_end(member.value), 0},
                   (struct span){start, (size_t)(rest.data - start) + frame.length});
}

/* libFuzzer's own changes know the strings that the program compares with. */
static bool mutate_string(struct edit *edit)
{
    uint8_t bytes[512];
    struct member member;
    if (!pick_member(edit, &member) || *member.value.data != '"' ||
        member.value.length > sizeof bytes)
        return false;
    struct span inside = {member.value.data + 1, member.value.length - 2};
    memcpy(bytes, inside.data, inside.length);
    size_t length = LLVMFuzzerMutate(bytes, inside.length, sizeof bytes);
    for (size_t i = 0; i < length; i++)
        if (bytes[i] < ' ' || bytes[i] > '~' || bytes[i] == '"' || bytes[i] == '\\')
            bytes[i] = '-';
    return replace(edit, inside, (struct span){(const char *)bytes, length});
}

/* Writes the changed text to `out`, which may be where it is. Returns its length; 0 for none. */
static size_t apply_one(struct edit *edit, uint8_t *out, size_t most)
{
    static bool (*const changes[])(struct edit *) = {
        drop_lines,    add_lines,    hide_key,     change_digit,     set_odd_value,
        set_odd_value, borrow_value, borrow_value, borrow_neighbour, mutate_string};
    size_t length = 0;
    if (changes[below(edit, COUNT_OF(changes))](edit) &&
        edit->text.length - edit->old.length + edit->new.length <= most) {
        size_t before = (size_t)(edit->old.data - edit->text.data);
        struct span after = span_after(edit->text, before + edit->old.length);
        memmove(out, edit->text.data, before);
        memmove(out + before + edit->new.length, after.data, after.length);
        memcpy(out + before, buffer_text(&edit->new), edit->new.length);
        length = before + edit->new.length + after.length;
    }
    buffer_free(&edit->new);
    return length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    struct edit edit = {fuzz_span(data, size), fuzz_span(data, size), .seed = seed};
    size_t length = below(&edit, 32) ? apply_one(&edit, data, most) : 0;
    return length ? length : LLVMFuzzerMutate(data, size, most);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t most, unsigned seed)
{
    struct edit edit = {fuzz_span(data, size), fuzz_span(other, other_size), .seed = seed};
    return apply_one(&edit, out, most);
}
