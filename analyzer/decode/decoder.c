#include "decoder.h"

struct observation *decoder_observe(struct decoder *decoder, const struct observation *observation)
{
    const struct capture *capture = decoder->record->capture;
    if (!decoder->capture_runs.count || LIST_LAST(decoder->capture_runs).capture != capture)
        LIST_PUSH(NULL, decoder->capture_runs,
                  (struct capture_run){capture, decoder->observations.count});
    struct observation *kept = arena_copy(&decoder->observed, observation, sizeof *observation);
    LIST_PUSH(NULL, decoder->observations, kept);
    return kept;
}

const void *decoder_keep(struct decoder *decoder, const void *bytes, size_t size)
{
    uint32_t hash = (uint32_t)hash_bytes(bytes, size);
    struct recent_fact *recent = &decoder->recent_facts[hash % RECENT_FACTS];
    if (recent->hash != hash || recent->size != size || memcmp(recent->bytes, bytes, size) != 0)
        *recent =
            (struct recent_fact){arena_copy(&decoder->arena, bytes, size), (uint32_t)size, hash};
    return recent->bytes;
}

const void **decoder_recall(struct decoder *decoder, enum reading_of what, struct span text)
{
    struct long_hash hash = hash_long(text.data, text.length);
    hash.high += what;
    struct recent_reading *recent = &decoder->recent_readings[hash.low % RECENT_READINGS];
    if (recent->text.low != hash.low || recent->text.high != hash.high)
        *recent = (struct recent_reading){.text = hash};
    return recent->results;
}

symbol decode_json(struct decoder *decoder, struct span value)
{
    if (!scan_is_object(value) && !scan_is_array(value))
        return NULL;
    return decoder_intern(decoder, scan_compact(&decoder->scanner, value));
}

moment decode_moment(struct decoder *decoder, struct span value)
{
    if (!scan_is_string(value))
        return MOMENT_UNKNOWN;
    moment at = moment_parse(decode_string(decoder, value));
    return at > 0 ? at : MOMENT_UNKNOWN;
}

int64_t decode_integer(struct decoder *decoder, struct span value, int64_t fallback)
{
    if (!scan_is_string(value))
        return scan_integer(value, fallback);
    int64_t number;
    if (span_to_whole_number(decode_string(decoder, value), &number))
        return number;
    decoder->has_text_for_number = true;
    return fallback;
}

int32_t decode_count(struct decoder *decoder, struct span value, int32_t fallback)
{
    int64_t number = decode_integer(decoder, value, -1);
    return number >= 0 && number <= INT32_MAX ? (int32_t)number : fallback;
}

uint64_t decode_version(struct decoder *decoder, struct span value)
{
    int64_t number = scan_integer(scan_is_string(value) ? decode_string(decoder, value) : value, 0);
    return number > 0 ? (uint64_t)number : 0;
}
