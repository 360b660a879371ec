#include "manifest/common/shape_check.h"

#include "base/table.h"
#include "kube/bounds.h"
#include "kube/placeholder.h"
#include "kube/quantity.h"

enum {
    FARTHEST_SLIP = 4, /* the most levels between a misplaced field and its place */
    FEW_KEYS = 16,     /* up to which comparing them all is quicker than a table */
};

struct walk {
    struct faults *faults;
    struct arena scratch;

    /* The maps from the root to the current one. */
    struct level {
        const struct shape *shape;
        const struct node *map;
        const struct node *list; /* that holds the map, if one does */
    } levels[SHAPE_DEPTH_LIMIT];
    size_t depth;
};

static const char *const TYPE_NAMES[] = {
    [FIELD_STRING] = "a string",         [FIELD_INTEGER] = "an integer",
    [FIELD_BOOLEAN] = "true or false",   [FIELD_PORT] = "a port's number or name",
    [FIELD_QUANTITY] = "a quantity",     [FIELD_MAP] = "a map",
    [FIELD_MAP_LIST] = "a list of maps", [FIELD_STRING_LIST] = "a list of strings",
};

static const char *const NODE_NAMES[] = {
    [NODE_NULL] = "null",       [NODE_BOOLEAN] = "a boolean", [NODE_NUMBER] = "a number",
    [NODE_STRING] = "a string", [NODE_LIST] = "a list",       [NODE_MAP] = "a map",
};

/* "spec.template.spec.containers[app].image", for a member of the current map. */
static const char *path_to(struct walk *walk, const struct node *member)
{
    struct buffer path = {0};
    for (size_t i = 1; i < walk->depth; i++) {
        const struct level *level = &walk->levels[i];
        buffer_join(&path, ".", level->list ? level->list->key : level->map->key);
        if (!level->list)
            continue;
        const char *name = node_string(node_get(level->map, "name"));
        if (name)
            buffer_format(&path, "[%s]", name);
        else
            buffer_format(&path, "[%td]", level->map - level->list->children);
    }
    buffer_join(&path, ".", member->key);
    return buffer_finish(&path, &walk->scratch);
}

static const struct field *find_field(const struct shape *shape, const char *key)
{
    for (const struct field *field = shape->read; field && field->name; field++) {
        if (field->name[0] == key[0] && strcmp(field->name, key) == 0)
            return field;
    }
    return NULL;
}

static bool is_unread(const struct shape *shape, const char *key)
{
    for (const char *const *name = shape->unread; name && *name; name++) {
        if ((*name)[0] == key[0] && strcmp(*name, key) == 0)
            return true;
    }
    return false;
}

/* The shape, exactly `depth` levels below `shape`, that has a field `key`. */
static const struct shape *find_below(const struct shape *shape, const char *key, size_t depth)
{
    if (depth == 0)
        return find_field(shape, key) ? shape : NULL;
    for (const struct field *field = shape->read; field && field->name; field++) {
        const struct shape *found = field->shape ? find_below(field->shape, key, depth - 1) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

/* The nearest shape that has a field `key`, going up and then down. */
static const struct shape *find_place(const struct walk *walk, const char *key)
{
    for (size_t distance = 1; distance <= FARTHEST_SLIP; distance++) {
        for (size_t up = 0; up <= distance && up < walk->depth; up++) {
            const struct shape *found =
                find_below(walk->levels[walk->depth - 1 - up].shape, key, distance - up);
            if (found)
                return found;
        }
    }
    return NULL;
}

/* The valid key of `shape` that `key` resembles most, or NULL. */
static const char *find_spelling(struct walk *walk, const struct shape *shape, const char *key)
{
    text_list names = {0};
    for (const struct field *field = shape->read; field->name; field++)
        LIST_PUSH(&walk->scratch, names, field->name);
    for (const char *const *name = shape->unread; name && *name; name++)
        LIST_PUSH(&walk->scratch, names, *name);
    return text_nearest(key, names.items, names.count);
}

static bool report_stranger(struct walk *walk, const struct shape *shape, const struct node *member)
{
    if (!shape->read || is_unread(shape, member->key) || text_is_placeholder(member->key))
        return false;
    const struct shape *place = find_place(walk, member->key);
    if (place) {
        faults_add(faults_with_fix(walk->faults, "Move the field there; look at its indentation."),
                   member, "%s belongs %s", path_to(walk, member), place->place);
        return true;
    }
    const char *meant = find_spelling(walk, shape, member->key);
    if (!meant || !find_field(shape, meant))
        return false;
    faults_add(
        faults_with_fix(walk->faults, "Correct the field's name: spelling and case both count."),
        member, "%s should be spelt %s", path_to(walk, member), meant);
    return true;
}

static bool has_type(const struct node *node, enum field_type type)
{
    int64_t number;
    switch (type) {
    case FIELD_STRING:
        return node->type == NODE_STRING;
    case FIELD_INTEGER:
        return node_integer(node, &number);
    case FIELD_BOOLEAN:
        return node->type == NODE_BOOLEAN;
    case FIELD_PORT:
        return node->type == NODE_STRING || node_integer(node, &number);
    case FIELD_QUANTITY:
        return amount_known(quantity_read(node));
    case FIELD_MAP:
        return node->type == NODE_MAP;
    case FIELD_MAP_LIST:
    case FIELD_STRING_LIST:
        return node->type == NODE_LIST;
    default:
        return true;
    }
}

static bool fits(const struct node *node, enum field_type type)
{
    return has_type(node, type) || node->type == NODE_NULL || node_is_placeholder(node);
}

/* `value` is `member` or an item of it. Only a quantity is quoted: other text may be a secret. */
static void report_type(struct walk *walk, const struct node *member, const struct node *value,
                        enum field_type type)
{
    const char *path = path_to(walk, member);
    if (type == FIELD_QUANTITY && node_scalar(value)) {
        faults_add(faults_with_fix(walk->faults, "Write a quantity such as 250m, 0.5 or 512Mi."),
                   value, "%s is \"%s\", which is no valid quantity", path, value->text);
        return;
    }
    const char *fix = "Give the field a value of that type; look for a missing or stray \"-\".";
    if (node_scalar(value) && type == FIELD_STRING)
        fix = "Put the value in quotes.";
    else if (node_scalar(value) && type < FIELD_MAP)
        fix = type == FIELD_BOOLEAN ? "Write true or false, without quotes."
                                    : "Write a whole number, without quotes or a unit.";
    faults_add(faults_with_fix(walk->faults, fix), value, "%s%s is %s, not %s",
               value == member ? "" : "an item of ", path, NODE_NAMES[value->type],
               TYPE_NAMES[type]);
}

static void check_map(struct walk *walk, struct level level);

static void check_value(struct walk *walk, const struct node *member, enum field_type type,
                        const struct shape *shape)
{
    if (!fits(member, type)) {
        report_type(walk, member, member, type);
    } else if (type == FIELD_INTEGER && text_equal(member->key, "replicas") &&
               node_is(member, NODE_NUMBER) && !amount_known(count_read(member, 0))) {
        faults_add(faults_with_fix(walk->faults, "Write a count from 0 up."), member,
                   "%s is %s, which is no count", path_to(walk, member), member->text);
    } else if (type == FIELD_MAP) {
        check_map(walk, (struct level){shape, member, NULL});
    } else if (type == FIELD_MAP_LIST || type == FIELD_STRING_LIST) {
        enum field_type item_type = type == FIELD_MAP_LIST ? FIELD_MAP : FIELD_STRING;
        NODE_EACH (item, member) {
            if (fits(item, item_type))
                check_map(walk, (struct level){shape, item, member});
            else
                report_type(walk, member, item, item_type);
        }
    }
}

/* Whether an earlier member of `map` has the key; `seen` serves large maps. */
static bool is_repeat(struct walk *walk, struct table *seen, const struct node *map,
                      const struct node *member)
{
    if (map->length > FEW_KEYS) {
        size_t before = seen->entries.count;
        table_slot(&walk->scratch, seen, member->key, strlen(member->key));
        return seen->entries.count == before;
    }
    for (const struct node *earlier = map->children; earlier < member; earlier++) {
        if (earlier->key[0] == member->key[0] && strcmp(earlier->key, member->key) == 0)
            return true;
    }
    return false;
}

static void check_map(struct walk *walk, struct level level)
{
    const struct shape *shape = level.shape;
    if (!shape || !node_is(level.map, NODE_MAP))
        return;
    walk->levels[walk->depth++] = level;
    struct table seen = {0};
    NODE_EACH (member, level.map) {
        const struct field *field = find_field(shape, member->key);
        if (!field && (report_stranger(walk, shape, member) || shape->others == FIELD_ANY))
            continue;
        if (is_repeat(walk, &seen, level.map, member))
            faults_add(faults_with_fix(walk->faults, "Keep one of the two; only the last counts."),
                       member, "%s is given twice", path_to(walk, member));
        check_value(walk, member, field ? field->type : shape->others, field ? field->shape : NULL);
    }
    walk->depth--;
}

void shape_check(const struct shape *shape, const struct node *root, struct faults *faults)
{
    struct walk walk = {.faults = faults};
    check_map(&walk, (struct level){shape, root, NULL});
    arena_free(&walk.scratch);
}
