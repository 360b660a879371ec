#include "body.h"

struct condition_parts {
    struct span type, status, reason, message, since, updated, heartbeat, directive;
};

static void split_condition(struct decoder *decoder, struct span value,
                            struct condition_parts *parts)
{
    SCAN_FIELDS(&decoder->scanner, value, {"type", &parts->type}, {"status", &parts->status},
                {"reason", &parts->reason}, {"message", &parts->message},
                {"lastTransitionTime", &parts->since}, {"lastUpdateTime", &parts->updated},
                {"lastHeartbeatTime", &parts->heartbeat}, {"$patch", &parts->directive});
}

/* A patch clears a field by null, which must differ from not mentioning it. */
static symbol patched_text(struct decoder *decoder, struct span value, bool is_patch)
{
    symbol text = decode_symbol(decoder, value);
    return !text && is_patch && value.data ? intern(decoder->symbols, "") : text;
}

static const struct condition *condition_of(struct decoder *decoder,
                                            const struct condition_parts *parts, bool is_patch)
{
    struct span status = decode_string(decoder, parts->status);
    struct condition condition;
    memset(&condition, 0, sizeof condition);
    if (span_is(status, "True") || span_is(status, "False"))
        condition.status = truth_of(span_is(status, "True"));
    condition.reason = patched_text(decoder, parts->reason, is_patch);
    condition.message = patched_text(decoder, parts->message, is_patch);
    condition.since = decode_moment(decoder, parts->since);
    condition.updated = decode_moment(decoder, either(parts->updated, parts->heartbeat));
    if (is_patch && span_is(decode_string(decoder, parts->directive), "delete")) {
        condition.status = TRUTH_NO;
        condition.reason = condition.message = intern(decoder->symbols, "");
    }
    return KEEP(decoder, condition);
}

static const struct condition **place_for(struct span type, const struct wanted_condition *wanted,
                                          size_t count)
{
    for (size_t i = 0; type.length && i < count; i++)
        if (*wanted[i].type == *type.data && span_is(type, wanted[i].type))
            return wanted[i].place;
    return NULL;
}

/* Most of an object's conditions are as they were in its last version. */
void decode_conditions(struct decoder *decoder, struct span conditions, bool is_patch,
                       const struct wanted_condition *wanted, size_t count)
{
    enum { TYPE, CONDITION };
    SCAN_ITEMS (item, &decoder->scanner, conditions) {
        const void **known = decoder_recall(
            decoder, is_patch ? READING_CONDITION_PATCH : READING_CONDITION, item.value);
        const struct condition **place = place_for(symbol_span(known[TYPE]), wanted, count);
        if (!known[TYPE] || (place && !known[CONDITION])) {
            struct condition_parts parts;
            split_condition(decoder, item.value, &parts);
            known[TYPE] = decode_symbol(decoder, parts.type);
            place = place_for(symbol_span(known[TYPE]), wanted, count);
            known[CONDITION] = place ? condition_of(decoder, &parts, is_patch) : NULL;
        }
        if (place)
            *place = known[CONDITION];
    }
}
