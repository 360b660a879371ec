/* What the two halves of result_digest() share. Structs are interned by value, so each starts as
 * zeroed bytes and is filled in field by field. */
#ifndef ROLLAUDIT_BATCH_DIGESTING_H
#define ROLLAUDIT_BATCH_DIGESTING_H

#include "batch/result.h"

/* One cluster of one result. */
struct digesting {
    struct result_reader *reader;
    const struct node *part;
    const char *path;
    struct snapshot *snapshot;
    struct privacy *privacy; /* set where the result says more than may be shown */
    struct subject *subjects;
    size_t subject_count;
    LIST(struct presence) presences;
    finding_list findings;
    unknown_list unknowns;
};

static inline void *share(struct result_reader *reader, const void *bytes, size_t size)
{
    struct span span = {size ? bytes : "", size};
    return (void *)intern_cached(reader->symbols, &reader->cache, span);
}

static inline symbol share_text(struct result_reader *reader, const char *text)
{
    return text ? share(reader, text, strlen(text)) : NULL;
}

static inline const char *text_at(const struct node *map, const char *key)
{
    return node_string(node_get(map, key));
}

static inline symbol symbol_at(struct result_reader *reader, const struct node *map,
                               const char *key)
{
    return share_text(reader, text_at(map, key));
}

static inline moment moment_at(const struct node *map, const char *key)
{
    const char *text = text_at(map, key);
    return text ? moment_parse(span_of(text)) : MOMENT_UNKNOWN;
}

static inline uint64_t count_at(const struct node *map, const char *key)
{
    int64_t count = node_integer_or(node_get(map, key), 0);
    return count > 0 ? (uint64_t)count : 0;
}

static inline int32_t revision_of(const struct node *map)
{
    return (int32_t)(count_at(map, "revision") & INT32_MAX);
}

/* NULL for a rule that is no more, whose findings then count for nothing. */
static inline const struct rule *rule_of(const struct result_reader *reader, const struct node *id)
{
    return node_string(id) ? table_get(reader->rules, id->text, id->length) : NULL;
}

const struct rule_set *digest_rules(struct result_reader *reader, const struct node *ids);

/* These three add presences. `shared` is the list that an object's unknowns are indexes into. */
void digest_coverage(struct digesting *digesting);
void digest_unknowns(struct digesting *digesting, const struct node *object,
                     const struct subject *subject, const unknown_list *shared);
void digest_ongoing(struct digesting *digesting, const struct finding *finding);

/* Gives them to the snapshot. */
void digest_keep_presences(struct digesting *digesting);

#endif
