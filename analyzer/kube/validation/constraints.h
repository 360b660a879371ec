/* What the API server demands of single fields, beyond what its OpenAPI document says. For a list
 * or a map, a form or a range is that of each value. */
#ifndef ROLLAUDIT_KUBE_VALIDATION_CONSTRAINTS_H
#define ROLLAUDIT_KUBE_VALIDATION_CONSTRAINTS_H

#include "forms.h"
#include "kube/validation.h"
#include "schema.h"

enum demand {
    REQUIRED = 1 << 0,
    OPTIONAL = 1 << 1,  /* although the document requires it */
    NOT_BLANK = 1 << 2, /* "" is a value like any other, and does not stand for absent */
    ZERO_IS_ABSENT = 1 << 3,
    IN_RANGE = 1 << 4,
    UNIQUE = 1 << 5,    /* among the items of its list */
    TYPE_ONLY = 1 << 6, /* servers drop it, by a feature gate, or never look into it */
};

struct constraint {
    unsigned demands;
    enum form form, key_form;
    enum topic topic; /* of the field and all below it, unless TOPIC_FIELD */
    int64_t least, most;
    const char *legal; /* takes the place of the document's */
    uint16_t most_items;
    uint16_t since; /* the first minor release that takes the field by default */
};

extern const struct constraint CONSTRAINTS[API_FIELD_COUNT];

/* Those that the document or a constraint requires, ending in NO_FIELD. */
const uint16_t *required_fields(enum api_type type);

#endif
