#include "analysis/config_reader.h"

#include "base/buffer.h"

#include <inttypes.h>

bool config_refuse(struct config_reader *reader, const struct node *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vformat(reader->arena, format, arguments);
    va_end(arguments);
    return error_set(reader->error, "%s:%" PRIu32 ":%" PRIu32 ": %s", reader->config->path,
                     GREATER(node->line, 1), GREATER(node->column, 1), cause);
}

bool config_refuse_word(struct config_reader *reader, const struct node *node, const char *what,
                        const char *typed, const char *const *words, size_t count)
{
    const char *nearest = text_nearest(typed, words, count);
    if (nearest)
        return config_refuse(reader, node, "unknown %s \"%s\"; did you mean \"%s\"?", what, typed,
                             nearest);
    struct buffer listed = {0};
    for (size_t i = 0; i < count; i++)
        buffer_join(&listed, ", ", words[i]);
    return config_refuse(reader, node, "unknown %s \"%s\"; it can be %s", what, typed,
                         buffer_finish(&listed, reader->arena));
}

bool config_check_keys(struct config_reader *reader, const struct node *map,
                       const char *const *keys, size_t count)
{
    if (!node_is(map, NODE_MAP))
        return config_refuse(reader, map, "expected a map here, with keys such as \"%s\"", keys[0]);
    NODE_EACH (member, map) {
        size_t i = 0;
        while (i < count && !text_equal(member->key, keys[i]))
            i++;
        if (i == count)
            return config_refuse_word(reader, member, "key", member->key, keys, count);
        if (node_get(map, member->key) != member)
            return config_refuse(reader, node_get(map, member->key), "\"%s\" is given twice",
                                 member->key);
    }
    return true;
}

const char *config_read_text(struct config_reader *reader, const struct node *map, const char *key)
{
    const struct node *member = node_get(map, key);
    if (!member)
        config_refuse(reader, map, "\"%s\" is missing", key);
    else if (text_is_empty(node_scalar(member)))
        config_refuse(reader, member, "\"%s\" must be text, and not empty", key);
    else
        return node_scalar(member);
    return NULL;
}

bool config_read_texts(struct config_reader *reader, const struct node *map, const char *key,
                       const struct node **items, size_t *count)
{
    const struct node *member = node_get(map, key);
    bool is_list = node_is(member, NODE_LIST);
    *items = is_list ? member->children : member;
    *count = is_list ? node_count(member) : node_is_set(member);
    for (size_t i = 0; i < *count; i++)
        if (text_is_empty(node_scalar(&(*items)[i])))
            return config_refuse(reader, &(*items)[i], "\"%s\" must be text, or a list of it", key);
    return true;
}

bool config_read_globs(struct config_reader *reader, const struct node *map, const char *key,
                       enum glob_reach reach, pattern_list *globs)
{
    const struct node *items;
    size_t count;
    if (!config_read_texts(reader, map, key, &items, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct pattern *glob = glob_compile(node_scalar(&items[i]), reach, reader->error);
        if (!glob)
            return config_refuse(reader, &items[i], "%s", reader->error->message);
        LIST_PUSH(reader->arena, reader->config->patterns, glob);
        LIST_PUSH(reader->arena, *globs, glob);
    }
    return true;
}

bool config_read_list(struct config_reader *reader, const struct node *map, const char *key,
                      config_item_reader *read_item)
{
    const struct node *list = node_get(map, key);
    if (node_is_set(list) && !node_is(list, NODE_LIST))
        return config_refuse(reader, list, "\"%s\" must be a list", key);
    NODE_EACH (item, list)
        if (!read_item(reader, item))
            return false;
    return true;
}
