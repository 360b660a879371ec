/* The path for x86-64 processors with AVX2. */
#include "paths.h"

#if defined(__x86_64__)
#define PATH_TARGET __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define LANES 4

#include "framing.h"
#include "index.h"
#include "tallying.h"
#include "unescaping.h"

#include <immintrin.h>

KERNEL __m256i load_half(const char *bytes)
{
    return _mm256_loadu_si256((const __m256i *)bytes);
}

KERNEL __m256i look_up(const uint8_t table[16], __m256i slots)
{
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table)),
                               slots);
}

KERNEL __m256i classes_of(__m256i bytes)
{
    __m256i high_halves = _mm256_srli_epi16(bytes, 4) & _mm256_set1_epi8(0x0f);
    __m256i slots = bytes ^ look_up(slot_shifts, high_halves);
    __m256i is_classed = _mm256_cmpeq_epi8(look_up(slot_bytes, slots), bytes);
    __m256i is_plain = _mm256_cmpgt_epi8(bytes, _mm256_set1_epi8(0x1f));
    return (look_up(slot_classes, slots) & is_classed) | (~is_plain & _mm256_set1_epi8(ODD));
}

/* The bit that stands `below_top` places under each byte's top bit. */
KERNEL uint64_t gather(__m256i low, __m256i high, int below_top)
{
    return (uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(low, below_top)) |
           (uint64_t)_mm256_movemask_epi8(_mm256_slli_epi16(high, below_top)) << 32;
}

KERNEL struct planes classify(const char *block)
{
    __m256i low = classes_of(load_half(block)), high = classes_of(load_half(block + 32));
    return (struct planes){gather(low, high, 0), gather(low, high, 1), gather(low, high, 2),
                           gather(low, high, 3)};
}

KERNEL uint64_t find_byte(const char *block, char byte)
{
    __m256i wanted = _mm256_set1_epi8(byte);
    return gather(_mm256_cmpeq_epi8(load_half(block), wanted),
                  _mm256_cmpeq_epi8(load_half(block + 32), wanted), 0);
}

KERNEL unsigned lane_tops(lanes masks)
{
    return (unsigned)_mm256_movemask_pd((__m256d)masks);
}

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

const struct scan_path scan_path_avx2 = {
    .name = "avx2",
    .is_supported = has_avx2,
    .index = index_text,
    .frame = frame_text,
    .tally = tally_text,
    .unescape_some = unescape_some,
};
#endif
