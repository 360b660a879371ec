/* The lines of an extract that stand for the records which it left out: when the log ran, what
 * it lacked, and the digests by which records and objects are counted. */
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

static bool take_loss(struct decoder *decoder, struct span value)
{
    struct span cluster, from, until;
    SCAN_FIELDS(&decoder->scanner, value, {"cluster", &cluster}, {"from", &from},
                {"until", &until});
    struct log_loss loss = {decode_symbol(decoder, cluster), decode_moment(decoder, from),
                            decode_moment(decoder, until)};
    if ((from.data || until.data) && (!moment_known(loss.from) || loss.until < loss.from))
        return false;
    LIST_PUSH(NULL, decoder->losses, loss);
    return true;
}

/* Eight digits at once, since a million digests may have to be read. */
static uint64_t read_half(const char *text, bool *is_sound)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t digits = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < HEX_DIGITS / 2; i++)
        digits = digits << 8 | (unsigned char)text[i];
    uint64_t values = (digits & 0x0f * ones) + 9 * (digits >> 6 & ones);
    uint64_t letters = (values + 6 * ones) >> 4 & ones;
    *is_sound &=
        !(values & 0xf0 * ones) && digits == values + '0' * ones + ('a' - '0' - 10) * letters;
    values = (values | values >> 4) & UINT64_C(0x00ff00ff00ff00ff);
    values = (values | values >> 8) & UINT64_C(0x0000ffff0000ffff);
    return (values | values >> 16) & UINT32_MAX;
}

static uint64_t read_digest(const char *text, bool *is_sound)
{
    uint64_t high = read_half(text, is_sound);
    return high << 32 | read_half(text + HEX_DIGITS / 2, is_sound);
}

static bool take_digests(struct decoder *decoder, struct span value)
{
    struct span of, kind, sample_bits, hex;
    SCAN_FIELDS(&decoder->scanner, value, {"of", &of}, {"kind", &kind},
                {"sampleBits", &sample_bits}, {"hex", &hex});
    hex = decode_string(decoder, hex);
    int64_t bits = scan_integer(sample_bits, -1);
    if (!hex.length || hex.length % HEX_DIGITS || bits < 0 || bits > DISTINCT_MOST_SAMPLE_BITS)
        return false;

    bool is_sound = true;
    size_t count = hex.length / HEX_DIGITS;
    uint64_t *digests = ARENA_ARRAY(&decoder->scratch, uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        digests[i] = read_digest(hex.data + i * HEX_DIGITS, &is_sound);
        is_sound &= is_in_sample(digests[i], (unsigned)bits);
    }
    struct digest_set set = {decode_symbol(decoder, of), decode_symbol(decoder, kind),
                             (unsigned)bits, digests, count};
    return is_sound && census_add_set(decoder->census.census, &set);
}

enum uptake extract_take_summary(struct decoder *decoder, struct error *error)
{
    struct span stretch, loss, digests;
    SCAN_FIELDS(&decoder->scanner, decoder->scanner.root, {"stretch", &stretch}, {"loss", &loss},
                {"digests", &digests});
    if (stretch.data           ? take_stretch(decoder, stretch)
        : scan_is_object(loss) ? take_loss(decoder, loss)
                               : take_digests(decoder, digests))
        return UPTAKE_TAKEN;
    error_set(error, EXTRACT_DAMAGED);
    return UPTAKE_DAMAGED;
}
