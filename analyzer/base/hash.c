#include "base/hash.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

/* Most keys are a few bytes long, and a call into the library would cost more than hashing them. */
#define XXH_INLINE_ALL
#include <xxhash.h>

/* Written once, before main() starts. From a seed, xxHash would derive this for each long text. */
static uint64_t secret[XXH3_SECRET_DEFAULT_SIZE / sizeof(uint64_t)];

/* The author of a file knows neither the nanosecond nor the address layout of the run. */
__attribute__((constructor)) static void choose_secret(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    const uint64_t sources[] = {(uint64_t)now.tv_sec, (uint64_t)now.tv_nsec, (uint64_t)getpid(),
                                (uintptr_t)&now, (uintptr_t)secret};
    for (size_t i = 0; i < sizeof secret / sizeof *secret; i++)
        secret[i] = XXH3_64bits_withSeed(sources, sizeof sources, i);
}

uint64_t hash_bytes(const void *bytes, size_t length)
{
    return XXH3_64bits_withSecret(bytes, length, secret, sizeof secret);
}

struct long_hash hash_long(const void *bytes, size_t length)
{
    XXH128_hash_t hash = XXH3_128bits_withSecret(bytes, length, secret, sizeof secret);
    return (struct long_hash){hash.low64, hash.high64};
}

uint64_t hash_unkeyed(const void *bytes, size_t length)
{
    return XXH3_64bits(bytes, length);
}

uint64_t hash_stable(uint64_t state, const void *bytes, size_t length)
{
    const unsigned char *at = bytes;
    for (size_t i = 0; i < length; i++)
        state = (state ^ at[i]) * UINT64_C(0x100000001b3);
    return state;
}

uint64_t hash_stable_text(uint64_t state, const char *text)
{
    return text ? hash_stable(state, text, strlen(text) + 1) : hash_stable(state, "", 1);
}
