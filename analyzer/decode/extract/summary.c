/* The lines of an extract that stand for the records which it left out: when the log ran, and the
 * digests by which records and objects are counted. */
#include "material.h"

enum { HEX_DIGITS = 16 };

static bool take_stretch(struct decoder *decoder, struct span value)
{
    struct span cluster, first, last, has_heartbeat;
    SCAN_FIELDS(&decoder->scanner, value, {"cluster", &cluster}, {"first", &first}, {"last", &last},
                {"hasHeartbeat", &has_heartbeat});
    struct log_stretch stretch = {decode_symbol(decoder, cluster), decode_moment(decoder, first),
                                  decode_moment(decoder, last), scan_is_true(has_heartbeat)};
    if (!moment_known(stretch.first) || stretch.last < stretch.first)
        return false;
    stretches_add(&decoder->stretches, decoder->record, stretch);
    return true;
}

/* It has no branches, since a million digests may have to be read. */
static uint64_t read_digest(const char *digits, bool *is_sound)
{
    uint64_t digest = 0;
    unsigned faults = 0;
    for (size_t i = 0; i < HEX_DIGITS; i++) {
        unsigned digit = (unsigned char)digits[i];
        faults |= (unsigned)(digit - '0' > 9) & (unsigned)(digit - 'a' > 5);
        digest = digest << 4 | ((digit & 0xf) + 9 * (digit >> 6));
    }
    *is_sound &= !faults;
    return digest;
}

static bool take_digests(struct decoder *decoder, struct span value)
{
    struct span of, kind, sample_bits, hex;
    SCAN_FIELDS(&decoder->scanner, value, {"of", &of}, {"kind", &kind},
                {"sampleBits", &sample_bits}, {"hex", &hex});
    hex = decode_string(decoder, hex);
    int64_t bits = scan_integer(sample_bits, -1);
    bool is_sound = hex.length % HEX_DIGITS == 0 && bits >= 0 && bits <= DISTINCT_MOST_SAMPLE_BITS;

    size_t count = hex.length / HEX_DIGITS;
    uint64_t *digests = ARENA_ARRAY(&decoder->scratch, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        digests[i] = read_digest(hex.data + i * HEX_DIGITS, &is_sound);
    struct digest_set set = {decode_symbol(decoder, of), decode_symbol(decoder, kind),
                             (unsigned)bits, digests, count};
    return is_sound && census_add_set(decoder->census.census, &set);
}

enum uptake extract_take_summary(struct decoder *decoder, struct error *error)
{
    struct span stretch, digests;
    SCAN_FIELDS(&decoder->scanner, decoder->scanner.root, {"stretch", &stretch},
                {"digests", &digests});
    if (stretch.data ? take_stretch(decoder, stretch) : take_digests(decoder, digests))
        return UPTAKE_TAKEN;
    error_set(error, EXTRACT_DAMAGED);
    return UPTAKE_DAMAGED;
}
