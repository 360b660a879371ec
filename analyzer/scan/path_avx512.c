/* The path for x86-64 processors with AVX-512, where a register holds a block, or eight masks. */
#include "paths.h"

#if defined(__x86_64__)
#define PATH_TARGET __attribute__((target("avx512f,avx512bw,avx512dq,avx512vbmi,bmi,bmi2,popcnt")))
#define LANES 8

#include "framing.h"
#include "index.h"
#include "tallying.h"
#include "unescaping.h"

#include <immintrin.h>

#define CLASS_OF_BYTE(slot, byte, class) [byte] = (class)

KERNEL struct planes classify(const char *block)
{
    static const uint8_t table[2 * SCAN_BLOCK] = {EACH_CLASSED_BYTE(CLASS_OF_BYTE)};
    __m512i bytes = _mm512_loadu_si512(block);
    __m512i classes =
        _mm512_maskz_permutex2var_epi8(~_mm512_movepi8_mask(bytes), _mm512_loadu_si512(table),
                                       bytes, _mm512_loadu_si512(table + SCAN_BLOCK));
    return (struct planes){_mm512_movepi8_mask(classes),
                           _mm512_test_epi8_mask(classes, _mm512_set1_epi8(PAIRED)),
                           _mm512_test_epi8_mask(classes, _mm512_set1_epi8(LEADING)),
                           _mm512_test_epi8_mask(classes, _mm512_set1_epi8(ODD)) |
                               _mm512_cmplt_epi8_mask(bytes, _mm512_set1_epi8(' '))};
}

KERNEL uint64_t find_byte(const char *block, char byte)
{
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(block), _mm512_set1_epi8(byte));
}

KERNEL unsigned lane_tops(lanes masks)
{
    return _mm512_movepi64_mask((__m512i)masks);
}

KERNEL lanes lanes_of_bits(unsigned bits)
{
    return (lanes)_mm512_maskz_set1_epi64((__mmask8)bits, 1);
}

/* The first processors with AVX-512 slow down when it is used. They lack VBMI. */
static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vbmi") && scan_path_avx2.is_supported();
}

const struct scan_path scan_path_avx512 = {
    .name = "avx512",
    .is_supported = has_avx512,
    .index = index_text,
    .frame = frame_text,
    .tally = tally_text,
    .unescape_some = unescape_some,
};
#endif
