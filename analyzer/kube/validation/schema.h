/* The types and fields of the kinds that are validated. In fields.def,
 *
 *     TYPE(NAME, FIRST FIELD, LAST FIELD)
 *     FIELD(OWNER, NAME, ONE | LIST | MAP, TYPE, REQUIRED | OPTIONAL, "LEGAL VALUES", "LIST KEYS")
 *
 * and a type's fields are sorted by name. Each becomes a constant, such as API_Container and
 * Container_image, so that a name that a refresh takes away fails the build. */
#ifndef ROLLAUDIT_KUBE_VALIDATION_SCHEMA_H
#define ROLLAUDIT_KUBE_VALIDATION_SCHEMA_H

#include "kube/object.h"

enum api_type {
    API_any,
    API_string,
    API_boolean,
    API_int32,
    API_int64,
    API_IntOrString,
    API_Quantity,
#define TYPE(name, first, last) API_##name,
#define FIELD(...)
#include "fields.def"
#undef TYPE
#undef FIELD
    API_TYPE_COUNT
};

enum api_field {
    NO_FIELD,
#define TYPE(...)
#define FIELD(owner, name, ...) owner##_##name,
#include "fields.def"
#undef TYPE
#undef FIELD
    API_FIELD_COUNT
};

/* No type has more, so a set of one type's fields fits a word. */
#define FIELDS_PER_TYPE 64

enum field_shape { SHAPE_ONE, SHAPE_LIST, SHAPE_MAP };

struct field_schema {
    const char *name;
    const char *legal, *keys; /* words, joined by spaces */
    enum api_type type;       /* of the value, or of each item or member */
    enum field_shape shape;
    bool is_required;
};

/* `end` is one past the last field. A scalar has none. */
struct type_schema {
    enum api_field first, end;
};

extern const struct field_schema FIELD_SCHEMAS[API_FIELD_COUNT];
extern const struct type_schema TYPE_SCHEMAS[API_TYPE_COUNT];

static inline bool type_is_map(enum api_type type)
{
    return type > API_Quantity;
}

#define EACH_FIELD(field, type)                                                                    \
    for (enum api_field field = TYPE_SCHEMAS[type].first; (field) < TYPE_SCHEMAS[type].end;        \
         (field)++)

/* NO_FIELD if the type has none of that name. */
enum api_field field_named(enum api_type type, const char *name);

/* API_any for an object that has no table. */
enum api_type type_of_object(const struct object *object);

/* Whether `words`, joined by spaces, hold `word`. */
bool words_hold(const char *words, struct span word);

#endif
