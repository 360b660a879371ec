#include "analysis/fingerprint.h"

#include "base/hash.h"

#include <inttypes.h>

uint64_t fingerprint_of_check(const char *rule_id, const struct subject *subject)
{
    const char *parts[] = {rule_id, subject->scope, subject->kind, subject->namespace,
                           subject->name};
    uint64_t hash = HASH_STABLE_START;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        hash = hash_stable_text(hash, parts[i]);
    return hash;
}

/* A start counts in whole seconds, since a dump shows no more of the time that a log has. */
static const char *occasion_of(struct arena *arena, const struct finding *finding)
{
    if (finding->is_by_revision)
        return arena_format(arena, "revision %" PRId32, finding->revision);
    if (moment_known(finding->at))
        return arena_format(arena, "at %" PRId64, moment_whole_second(finding->at) / SECOND);
    return NULL;
}

const char *fingerprint_of(struct arena *arena, const struct finding *finding)
{
    uint64_t hash = fingerprint_of_check(finding->rule->id, &finding->subject);
    if (finding->rule->group == GROUP_HISTORY) {
        hash = hash_stable_text(hash, finding->subject.uid);
        hash = hash_stable_text(hash, occasion_of(arena, finding));
    }
    char text[] = "v1-0000000000000000";
    for (size_t end = sizeof text - 1; hash; hash /= 16)
        text[--end] = "0123456789abcdef"[hash % 16];
    return arena_copy(arena, text, sizeof text);
}
