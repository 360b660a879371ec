/* CloudWatch's subscriptions, the only form of an EKS log that names its cluster. */
#include "../bytes/inflater.h"
#include "base/span.h"
#include "envelope.h"

#define GROUP_PREFIX "/aws/eks/"

enum { INFLATE_STEP = 64 * 1024 };

bool open_cloudwatch_subscription(struct parcel *parcel, struct span object)
{
    struct span group, events;
    SCAN_FIELDS(parcel->scanner, object, {"logGroup", &group}, {"logEvents", &events});
    group = scan_string(parcel->scanner, group);
    if (span_starts_with(group, GROUP_PREFIX)) {
        group = span_after(group, strlen(GROUP_PREFIX));
        struct span name = take_until(&group, '/');
        parcel->cluster = intern_bytes(parcel->symbols, name.data, name.length);
    }
    parcel_search(parcel, events);
    return true;
}

static bool add_inflated(struct buffer *out, struct span packed)
{
    /* The limit on expansion cannot see in here, so each message is held to its ratio. */
    size_t limit = LESSER(packed.length * EXPANSION_RATIO, RECORD_SIZE_LIMIT);
    struct inflater *inflater = inflater_new();
    enum inflation result;
    size_t written;
    do {
        buffer_reserve(out, INFLATE_STEP);
        result = inflater_run(inflater, &packed, out->data + out->length, INFLATE_STEP, &written);
        out->length += written;
    } while (result == INFLATION_GOING && written && out->length <= limit);
    inflater_free(inflater);
    return result == INFLATION_ENDED;
}

/* Lambda gets the same message gzipped and in base64. */
bool open_cloudwatch_for_lambda(struct parcel *parcel, struct span object)
{
    struct scanner *scanner = parcel->scanner;
    struct span data = scan_member(scanner, scan_member(scanner, object, "awslogs"), "data");
    if (!scan_is_string(data))
        return false;

    struct delivery *delivery = parcel->delivery;
    if (delivery->is_in_compressed) {
        /* Each layer could multiply the expansion again. */
        delivery_note(delivery, TROUBLE_CONTENT, parcel->outer->source.line,
                      "awslogs.data holds further awslogs.data, which is not read");
        return true;
    }
    struct buffer packed = {0};
    buffer_add_from_base64(&packed, scan_string(scanner, data));
    delivery->is_in_compressed = true;
    if (add_inflated(parcel_rewrite(parcel), buffer_span(&packed)))
        parcel_offer_rewrite(parcel, data);
    else
        delivery_note(delivery, TROUBLE_CONTENT, parcel->outer->source.line,
                      "awslogs.data is not sound gzip in base64, or expands over 200 times");
    delivery->is_in_compressed = false;
    buffer_free(&packed);
    return true;
}
