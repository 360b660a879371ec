/* What each field of an object holds. A field that is not listed here holds free text. */
#include "values/value.h"

#include "base/buffer.h"
#include "base/span.h"
#include "values/credentials.h"
#include "values/forms.h"
#include "words.h"

/* Maps whose keys are the user's own, so that no key in them says what its value is. */
static const char *const *const text_maps =
    WORDS("annotations", "volumeAttributes", "options", "parameters", "data", "stringData",
          "binaryData", "values", "valuesObject", "config");

static const char *const *const label_maps =
    WORDS("labels", "matchLabels", "nodeSelector", "selector");

/* A custom resource may keep anything under such names, so only amounts count as these. */
static const char *const *const amount_maps =
    WORDS("limits", "requests", "hard", "overhead", "capacity", "max", "min", "default",
          "defaultRequest");

/* The lists are here since a change of their order is told by their items' names. */
static const char *const *const name_fields = WORDS(
    "name", "namespace", "kind", "image", "reference", "type", "operator", "effect", "protocol",
    "scheme", "port", "replicas", "partition", "maxSurge", "maxUnavailable", "minAvailable", "os",
    "topologyKey", "whenUnsatisfiable", "maxSkew", "weight", "priority", "driver", "medium", "mode",
    "sizeLimit", "resource", "divisor", "fieldPath", "add", "drop", "serviceAccount", "hostname",
    "subdomain", "mountPropagation", "procMount", "signal", "runAsUser", "runAsGroup", "fsGroup",
    "supplementalGroups", "accessModes", "policyTypes", "verbs", "resources", "apiGroups",
    "apiGroup", "operations", "validationActions", "scopes", "finalizers", "namespaces", "cidr",
    "ip", "hostnames", "clusterIP", "sessionAffinity", "containers", "initContainers", "env",
    "volumes", "imagePullSecrets", "topologySpreadConstraints", "matchLabelKeys");

static const char *const *const name_endings =
    WORDS("Name", "Names", "Policy", "Port", "Seconds", "Threshold", "Replicas", "Mode", "Type",
          "Limit", "apiVersion");

/* Lists and maps in which `key`, `value` and `values` are those of a label, a taint or a file. */
static const char *const *const keyed_parents =
    WORDS("matchExpressions", "matchFields", "tolerations", "taints", "items", "secretKeyRef",
          "configMapKeyRef");

/* Booleans that the API defines, though their names speak of credentials. */
static const char *const *const switches = WORDS("automountServiceAccountToken");

/* It stands for a name that could be a credential's. */
#define UNKNOWN_NAME "--secret"

enum holding { HOLDS_FIELDS, HOLDS_LABELS, HOLDS_AMOUNTS, HOLDS_TEXT };

/* Where a walk has got to. */
struct position {
    enum holding holding; /* what the map or the list here is made of */
    enum value_role role; /* of a scalar here */
    const char *key, *name;
};

static bool is_among(const char *key, const char *const *words)
{
    return words_hold(words, span_of(key));
}

static bool holds_names(const char *parent, const char *key)
{
    if (is_among(key, WORDS("key", "value", "values")))
        return is_among(parent, keyed_parents);
    struct span text = span_of(key);
    for (const char *const *ending = name_endings; *ending; ending++)
        if (span_ends_with(text, *ending))
            return true;
    return is_among(key, name_fields) || is_among(key, switches);
}

/* `item` is the name of the list's item that holds the key, if it has one. */
static struct position enter(struct position from, const char *key, const char *item)
{
    struct position to = {.key = key, .name = key};
    bool is_label = from.holding == HOLDS_LABELS && !text_equal(key, "matchExpressions");
    if (from.holding == HOLDS_TEXT) {
        to.holding = HOLDS_TEXT;
        to.name = credential_is_name(span_of(from.name)) ? from.name : key;
    } else if (from.holding == HOLDS_AMOUNTS) {
        to.holding = HOLDS_AMOUNTS;
        to.role = text_equal(key, "type") ? VALUE_NAME : VALUE_AMOUNT;
    } else if (is_label) {
        to.role = credential_is_name(span_of(key)) ? VALUE_TEXT : VALUE_NAME;
        to.holding = text_equal(key, "matchLabels") ? HOLDS_LABELS : HOLDS_TEXT;
    } else if (holds_names(from.key, key)) {
        to.role = VALUE_NAME;
    } else if (text_equal(key, "value")) {
        to = (struct position){HOLDS_TEXT, VALUE_VARIABLE, key, item};
    } else if (is_among(key, WORDS("args", "command"))) {
        to = (struct position){HOLDS_TEXT, VALUE_ARGUMENT, key, NULL};
    } else if (is_among(key, text_maps)) {
        to.holding = HOLDS_TEXT;
    } else if (is_among(key, label_maps)) {
        to.holding = HOLDS_LABELS;
    } else if (is_among(key, amount_maps)) {
        to.holding = HOLDS_AMOUNTS;
        to.role = VALUE_AMOUNT;
    }
    return to;
}

static struct position follow(struct arena *arena, const char *path)
{
    struct position position = {0};
    const char *item = NULL;
    for (const char *rest = text_or(path, ""); *rest; rest += *rest == '.') {
        /* The user's own keys may hold dots. */
        bool is_own_key = position.holding != HOLDS_FIELDS && !text_starts_with(rest, "match");
        size_t length = is_own_key ? strlen(rest) : strcspn(rest, ".[");
        position = enter(position, arena_text(arena, rest, length), item);
        rest += length;
        item = NULL;
        if (*rest == '[') {
            length = strcspn(++rest, "]");
            item = arena_text(arena, rest, length);
            rest += length + (rest[length] != '\0');

            /* An index does not tell the item's name, nor the flag before it. */
            if (strspn(item, DECIMAL_DIGITS) == length)
                item = UNKNOWN_NAME;
            if (position.role == VALUE_ARGUMENT)
                position.name = UNKNOWN_NAME;
        }
    }
    return position;
}

struct filtering {
    struct arena *arena;
    value_filter filter;
    void *context;
};

/* A slip such as "{value:x}" or "- MODE=fast: " makes a key of a value. */
static const char *shown_key(const char *key)
{
    const char *rest = key;
    while (rest && is_letter(*rest))
        rest++;
    if (!key || (rest != key && !*rest))
        return key;
    return !strchr(key, ':') && text_has_form(span_of(key), FORM_NAME) ? key : VALUE_MASK;
}

/* Its depth is that of the tree, which is limited. */
static struct node filter_node(const struct filtering *filtering, struct position position,
                               const struct node *node)
{
    struct node copy = *node;
    if (node_scalar(node)) {
        struct value value = {position.role, position.name, node->text};
        const char *text = filtering->filter(filtering->context, value);
        if (!text_equal(text, node->text)) {
            copy.type = NODE_STRING;
            copy.text = text;
            copy.length = (uint32_t)strlen(text);
        }
        return copy;
    }
    if (node_count(node) == 0)
        return copy;

    struct node *children = ARENA_ARRAY(filtering->arena, struct node, node->length);
    const char *item = node_scalar(node_get(node, "name"));
    for (size_t i = 0; i < node->length; i++) {
        const struct node *child = &node->children[i];
        struct position inner =
            node->type == NODE_MAP ? enter(position, child->key, item) : position;
        if (node->type == NODE_LIST && position.role == VALUE_ARGUMENT)
            inner.name = i ? node_scalar(child - 1) : NULL;
        children[i] = filter_node(filtering, inner, child);
        children[i].key = shown_key(child->key);
    }
    copy.children = children;
    return copy;
}

struct node value_filter_tree(struct arena *arena, const char *path, const struct node *tree,
                              value_filter filter, void *context)
{
    return filter_node(&(struct filtering){arena, filter, context}, follow(arena, path), tree);
}

bool value_is_text_field(struct arena *arena, const char *path)
{
    struct position position = follow(arena, path);
    return position.holding == HOLDS_TEXT && position.role != VALUE_ARGUMENT &&
           !is_among(position.key, text_maps);
}

void value_path_extend(struct buffer *path, const struct node *parent, const struct node *child)
{
    const char *name = node_string(node_get(child, "name"));
    if (node_is(parent, NODE_MAP))
        buffer_join(path, ".", child->key);
    else if (value_may_name_item(name))
        buffer_format(path, "[%s]", name);
    else
        buffer_format(path, "[%td]", child - parent->children);
}

static bool trace(struct buffer *path, const struct node *parent, const struct node *wanted)
{
    size_t length = path->length;
    NODE_EACH (child, parent) {
        value_path_extend(path, parent, child);
        if (child == wanted || trace(path, child, wanted))
            return true;
        buffer_truncate(path, length);
    }
    return false;
}

const char *value_path(struct arena *arena, const struct node *root, const struct node *node)
{
    struct buffer path = {0};
    bool is_found = root == node || trace(&path, root, node);
    const char *text = buffer_finish(&path, arena);
    return is_found ? text : NULL;
}
