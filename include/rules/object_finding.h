/* Findings about objects, for manifest and change rules. */
#ifndef ROLLAUDIT_RULES_OBJECT_FINDING_H
#define ROLLAUDIT_RULES_OBJECT_FINDING_H

#include "rules/finding.h"

/* The place of `field`, a node of the object's tree; the object's own if `field` is NULL or has no
 * position. */
struct source source_of_field(const struct object *object, const struct node *field);

/* The node at a dotted path below `map`, or else the last one on the way there. */
const struct node *field_or_parent(const struct node *map, const char *path);

/* "Deployment shop/web". */
const char *object_title(struct arena *arena, const struct object *object);

/* Adds a finding that cites `field`. Its message is the object's title, a space, and the text. */
struct finding *object_finding(struct verdicts *out, const struct object *object,
                               const struct node *field, const char *format, ...) PRINTF_LIKE(4, 5);

/* How many findings and unknowns `out` has. */
static inline size_t verdicts_count(const struct verdicts *out)
{
    return out->findings.count + out->unknowns.count;
}

/* Call it where the rule has said nothing of the object. Adds an unknown if the rule needs other
 * objects, and the object's scope may lack those. */
void doubt_silence(struct verdicts *out, const struct object *object);

#endif
