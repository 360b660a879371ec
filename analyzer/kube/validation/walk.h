/* The walk of one object, as the rules between fields see it. The walk checks each field by itself,
 * and first calls the rule that between.h names for the map's type.
 *
 * A placeholder, or a value of the wrong type, is neither given nor absent, and reads as unknown.
 * So a rule that asks only through these functions says nothing of either. */
#ifndef ROLLAUDIT_KUBE_VALIDATION_WALK_H
#define ROLLAUDIT_KUBE_VALIDATION_WALK_H

#include "base/known.h"
#include "base/table.h"
#include "constraints.h"

/* Texts that have been seen, each under the field that it was seen for. Zeroed, it is empty. */
struct names {
    struct name {
        enum api_field field;
        const char *text;
    } few[8];
    size_t count;
    struct table others;
};

struct walk {
    struct arena *arena;
    const struct object *object;
    struct validation_settings settings;
    violation_list violations;
    struct names names; /* that the whole object shares: volumes, containers, host ports */
    bool has_open_volume, has_open_container, has_open_claim; /* of which `names` may lack one */
};

/* One map on the way down. */
struct frame {
    struct walk *walk;
    const struct frame *parent;
    const struct node *map;
    enum api_type type;
    enum api_field via; /* the parent's field that holds it */
    enum topic topic;
    bool is_type_only;
    uint64_t type_only_fields;

    /* Where it is an item of a list: its place, and what the items share. */
    size_t index;
    struct names *siblings;

    const struct node **values; /* by field, from the type's first; NULL where absent or null */
};

#define UNKNOWN_NUMBER INT64_MIN

static inline const struct node *value_of(const struct frame *at, enum api_field field)
{
    return at->values[field - TYPE_SCHEMAS[at->type].first];
}

/* An empty string or list is absent, and an empty map is given. */
bool is_given(const struct frame *at, enum api_field field);
bool is_absent(const struct frame *at, enum api_field field);

/* A string's text, `fallback` if it is absent, and NULL if it is unknown. */
const char *word_of(const struct frame *at, enum api_field field, const char *fallback);
const char *known_text(const struct node *node);

/* An integer, `fallback` if it is absent, or UNKNOWN_NUMBER. */
int64_t number_of(const struct frame *at, enum api_field field, int64_t fallback);

/* These take an absent boolean as `false`. */
bool is_on(const struct frame *at, enum api_field field);
bool is_off(const struct frame *at, enum api_field field);

/* Whether `word` is known, and none of `words`. */
bool is_none_of(const char *word, const char *words);

/* The nearest frame of that type, from `at` upwards; or NULL. */
const struct frame *enclosing(const struct frame *at, enum api_type type);

/* Whether --kube-version is older than 1.`minor`. */
bool is_older_than(const struct frame *at, int minor);

/* Spares a field of all but the check of its types. */
void check_type_only(struct frame *at, enum api_field field);

/* Returns whether the text is new. NULL always is, and is never there. */
bool names_add(struct arena *arena, struct names *names, enum api_field field, const char *text);
bool names_have(struct arena *arena, const struct names *names, enum api_field field,
                const char *text);

/* "spec.template.spec.containers[app]"; "" for the root. */
const char *frame_path(const struct frame *at);

/* Adds a refusal of a field, or with NO_FIELD of the map. The result, for the caller to refine, is
 * valid until the next one. */
struct violation *refuse(const struct frame *at, enum api_field field, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The same for `part`: an item or a member of the field, or with NO_FIELD any member of the map. */
struct violation *refuse_part(const struct frame *at, enum api_field field, const struct node *part,
                              const char *format, ...) PRINTF_LIKE(4, 5);

/* Refuses what a scalar says: `part`, or the field itself if that is NULL. */
struct violation *refuse_value(const struct frame *at, enum api_field field,
                               const struct node *part, const char *format, ...) PRINTF_LIKE(4, 5);

/* Refuses a field that is given, or absent; `reason` completes the fault. */
void forbid(const struct frame *at, enum api_field field, const char *reason);
void require(const struct frame *at, enum api_field field, const char *reason);

/* Refuses a known string that lacks the form: the field, or `part` of it. */
void require_form(const struct frame *at, enum api_field field, const struct node *part,
                  enum form form);

/* Refuses a manifest whose apiVersion is not its kind's, or that has no metadata. */
void validate_identity(const struct frame *root);

/* Refuses a map with two of the fields, or with none of them where `is_needed`. */
void choose_one(const struct frame *at, bool is_needed, const enum api_field *fields, size_t count);

#define CHOOSE_ONE(at, is_needed, ...)                                                             \
    choose_one((at), (is_needed), (const enum api_field[]){__VA_ARGS__},                           \
               sizeof((const enum api_field[]){__VA_ARGS__}) / sizeof(enum api_field))

#endif
