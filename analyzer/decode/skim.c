#include "skim.h"

#include "audit.h"
#include "scan/frame.h"
#include "wanted_writes.h"

#define TIME_SHAPE "2006-01-02T15:04:05.000000Z"
#define ANSWERED_KEY "\",\"stageTimestamp\":\""
#define RECEIVED_KEY ",\"requestReceivedTimestamp\":\""
#define LENGTH(literal) (sizeof(literal) - 1)

struct head {
    struct span id, stage, uri, verb, user, agent;
    struct span resource, namespace, name, group, subresource;
    struct span rest;
};

__attribute__((always_inline)) static inline bool pass(struct span *text, const char *literal)
{
    bool is_there = span_starts_with(*text, literal);
    if (is_there)
        *text = span_after(*text, strlen(literal));
    return is_there;
}

/* The offset of the first quote or backslash among eight bytes, or 8. */
static inline size_t first_stop(const char *text)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t bytes = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes |= (uint64_t)(unsigned char)text[i] << 8 * i;
    uint64_t quotes = bytes ^ '"' * ones, slashes = bytes ^ '\\' * ones;
    uint64_t stops = (((quotes - ones) & ~quotes) | ((slashes - ones) & ~slashes)) & 0x80 * ones;
    return stops ? (size_t)__builtin_ctzll(stops) / 8 : sizeof bytes;
}

/* Takes a string's text, and the closing quote. False if that may be an escaped one. */
static inline bool take_text(struct span *text, struct span *value)
{
    *value = take_until(text, '"');
    return text->length && !span_ends_in(*value, '\\');
}

/* For a string that is compared, and so must be spelt plainly. It is too short to pay for a call.
 */
static inline bool take_word(struct span *text, struct span *value)
{
    for (size_t length = 0; length + sizeof(uint64_t) < text->length; length += sizeof(uint64_t)) {
        size_t stop = first_stop(text->data + length);
        if (stop < sizeof(uint64_t)) {
            *value = (struct span){text->data, length + stop};
            *text = span_after(*text, value->length + 1);
            return value->data[value->length] == '"';
        }
    }
    return false;
}

static bool read_request_line(struct span text, struct head *head)
{
    struct span level;
    head->rest = text;
    struct span *rest = &head->rest;
    return pass(rest, "{\"kind\":\"Event\",\"apiVersion\":\"audit.k8s.io/v1\",\"level\":\"") &&
           take_word(rest, &level) && pass(rest, ",\"auditID\":\"") && take_word(rest, &head->id) &&
           head->id.length && pass(rest, ",\"stage\":\"") && take_word(rest, &head->stage) &&
           pass(rest, ",\"requestURI\":\"") && take_text(rest, &head->uri) &&
           pass(rest, ",\"verb\":\"") && take_word(rest, &head->verb) && head->verb.length;
}

static inline bool take_member(struct span *text, const char *key, struct span *value)
{
    return !pass(text, key) || take_word(text, value);
}

/* The agent is the first member after the list of addresses. */
static bool read_target(struct head *head)
{
    struct span *rest = &head->rest, ignored;
    if (!pass(rest, ",\"user\":{\"username\":\"") || !take_word(rest, &head->user))
        return false;
    while (rest->length && !pass(rest, ",\"userAgent\":\""))
        take_until(rest, ']');
    return take_word(rest, &head->agent) && pass(rest, ",\"objectRef\":{\"resource\":\"") &&
           take_word(rest, &head->resource) &&
           take_member(rest, ",\"namespace\":\"", &head->namespace) &&
           take_member(rest, ",\"name\":\"", &head->name) &&
           take_member(rest, ",\"uid\":\"", &ignored) &&
           take_member(rest, ",\"apiGroup\":\"", &head->group) &&
           pass(rest, ",\"apiVersion\":\"v") && take_word(rest, &ignored) &&
           take_member(rest, ",\"resourceVersion\":\"", &ignored) &&
           take_member(rest, ",\"subresource\":\"", &head->subresource) && pass(rest, "}");
}

static inline bool pass_back(struct span *text, const char *literal)
{
    bool is_there = span_ends_with(*text, literal);
    text->length -= is_there ? strlen(literal) : 0;
    return is_there;
}

/* The time of the stage, as it stands near the end; absent unless the record is whole and alone.
 * One that is cut short leaves braces open, and one that follows it brings a second "auditID". */
static struct span whole_record_time(const struct decoder *decoder, struct span text)
{
    struct scan_tally tally = scan_tally(decoder->scanner.path, text, "tID");
    struct span before = text;
    if (tally.open_braces || tally.marks != 1)
        return (struct span){0};
    if (!pass_back(&before, "\"}")) {
        before.length = tally.last_opener;
        if (!span_ends_with(text, "\"}}") || !pass_back(&before, "\",\"annotations\":"))
            return (struct span){0};
    }
    before.length -= LESSER(before.length, LENGTH(TIME_SHAPE));
    return span_ends_with(before, ANSWERED_KEY)
               ? (struct span){span_end(before), LENGTH(TIME_SHAPE)}
               : (struct span){0};
}

/* Neighbours share their second, so most times need only their fraction read. */
static moment time_of(struct decoder *decoder, struct span text)
{
    struct known_second *known = &decoder->known_second;
    if (!text.data || !span_ends_in(text, 'Z'))
        return MOMENT_UNKNOWN;
    if (memcmp(known->text, text.data, sizeof known->text) != 0) {
        moment at = moment_parse(text);
        if (at <= 0 || text.data[sizeof known->text - 1] != '.')
            return MOMENT_UNKNOWN;
        memcpy(known->text, text.data, sizeof known->text);
        known->at = moment_whole_second(at);
    }
    int64_t fraction = 0;
    for (size_t i = sizeof known->text; i + 1 < text.length; i++) {
        if (!is_digit(text.data[i]))
            return MOMENT_UNKNOWN;
        fraction = fraction * 10 + (text.data[i] - '0');
    }
    return known->at > 0 ? known->at + fraction : MOMENT_UNKNOWN;
}

static bool count_record(struct decoder *decoder, const struct head *head, struct span text)
{
    moment at = time_of(decoder, whole_record_time(decoder, text));
    if (moment_known(at))
        note_audit_record(decoder, head->id, at, head->resource);
    return moment_known(at);
}

/* From its key to the record's end; absent if there is none. */
static struct span answer_of(const struct head *head)
{
    return span_from(head->rest, ",\"responseObject\":{");
}

/* Makes `text` a copy without the answer, unless the record is not whole. */
static bool drop_answer(struct decoder *decoder, struct span answer, struct span *text)
{
    struct span time = answer.data ? whole_record_time(decoder, *text) : answer;
    if (!time.data || time.data - answer.data < (ptrdiff_t)LENGTH(TIME_SHAPE ANSWERED_KEY))
        return false;
    struct span before = {text->data,
                          (size_t)(time.data - text->data) - LENGTH(TIME_SHAPE ANSWERED_KEY)};
    if (!pass_back(&before, RECEIVED_KEY))
        return false;
    size_t kept = (size_t)(answer.data - text->data), tail = text->length - before.length;
    char *copy = arena_alloc(&decoder->scratch, kept + tail, 1);
    memcpy(copy, text->data, kept);
    memcpy(copy + kept, span_end(before), tail);
    *text = (struct span){copy, kept + tail};
    return true;
}

static bool has_plainly_succeeded(const struct head *head)
{
    struct span rest = head->rest;
    return pass(&rest, ",\"responseStatus\":{\"metadata\":{},\"code\":20") &&
           span_starts_with(span_after(rest, rest.length > 0), "},\"requestObject\":{") &&
           !memchr(head->uri.data, '?', head->uri.length);
}

/* The reason follows the object that the Event is about. */
static bool is_routine_event(const struct head *head)
{
    static const char key[] = "},\"reason\":\"";
    struct span rest = span_from(head->rest, key), reason;
    return pass(&rest, key) && take_text(&rest, &reason) && event_is_routine(reason);
}

static bool skim_event(struct decoder *decoder, const struct head *head, enum verb verb,
                       struct span *text)
{
    if (!has_plainly_succeeded(head))
        return false;
    /* The answer lists every Event that went, which can be megabytes. */
    if (verb == VERB_DELETE_COLLECTION)
        drop_answer(decoder, answer_of(head), text);
    if (!head->name.length || verb >= VERB_DELETE ||
        !(job_pods_have(decoder->job_pods, pod_key_of_event(head->namespace, head->name)) ||
          is_routine_event(head)) ||
        !count_record(decoder, head, *text))
        return false;
    census_count_named(&decoder->census, kind_name(KIND_EVENT),
                       (struct census_name){.cluster = symbol_span(decoder->record->cluster),
                                            .namespace = head->namespace,
                                            .name = head->name});
    return true;
}

/* Once a pod is known to be a Job's, the answers to these writes would only say so again. */
static void skim_pod(struct decoder *decoder, const struct head *head, enum verb verb,
                     struct span *text)
{
    bool needs_no_answer = verb == VERB_PATCH ? span_is(head->subresource, "status")
                                              : verb == VERB_DELETE && !head->subresource.length;
    if (!needs_no_answer || !has_plainly_succeeded(head) ||
        !job_pods_have(decoder->job_pods, pod_key(head->namespace, head->name)))
        return;
    struct span answer = answer_of(head);
    decoder->is_of_known_job_pod =
        span_contains(answer, "\"controller\":true") && drop_answer(decoder, answer, text);
}

/* Spares most writes that are decoded a second reading of their start. */
static bool is_sure_to_matter(const struct decoder *decoder, const struct head *head)
{
    struct span path = head->uri;
    if (!span_is(head->stage, "ResponseComplete"))
        return false;
    if (!pass(&path, "/api/v1/namespaces/"))
        return span_starts_with(path, "/apis/apps/v1/");
    take_until(&path, '/');
    return span_starts_with(path, "pods/") && !decoder->has_met_job_pod;
}

bool skim_audit_record(struct decoder *decoder, struct span *text)
{
    struct head head = {0};
    if (text->length < SCAN_TALLY_LEAST || !read_request_line(*text, &head))
        return false;
    enum verb verb = verb_named(head.verb);
    if (verb == VERB_SEEN)
        return count_record(decoder, &head, *text);
    if (is_sure_to_matter(decoder, &head) || !read_target(&head))
        return false;

    struct wanted_write wanted = wanted_write_to(head.group, head.resource, head.subresource);
    if (!wanted.want || span_is(head.stage, "RequestReceived") ||
        (wanted.want == WANT_OTHER && is_control_plane(head.user, head.agent)))
        return count_record(decoder, &head, *text);
    if (!span_is(head.stage, "ResponseComplete"))
        return false;
    if (wanted.kind == KIND_POD)
        skim_pod(decoder, &head, verb, text);
    return wanted.kind == KIND_EVENT && skim_event(decoder, &head, verb, text);
}
