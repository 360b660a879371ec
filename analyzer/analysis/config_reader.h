/* What the parts of the configuration's parser share. Each function that returns false, or NULL,
 * has set the error, with the file and the position. */
#ifndef ROLLAUDIT_ANALYSIS_CONFIG_READER_H
#define ROLLAUDIT_ANALYSIS_CONFIG_READER_H

#include "analysis/config.h"
#include "analysis/glob.h"

struct config_reader {
    struct config *config;
    struct arena *arena; /* the configuration's */
    struct error *error;
};

typedef bool config_item_reader(struct config_reader *reader, const struct node *item);

bool config_refuse(struct config_reader *reader, const struct node *node, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Refuses a word, and suggests the nearest of `words`. `what` is "key" or the like. */
bool config_refuse_word(struct config_reader *reader, const struct node *node, const char *what,
                        const char *typed, const char *const *words, size_t count);

/* It must be a map with no key but these, and none twice. */
bool config_check_keys(struct config_reader *reader, const struct node *map,
                       const char *const *keys, size_t count);

/* The member must be a scalar that is not empty. */
const char *config_read_text(struct config_reader *reader, const struct node *map, const char *key);

/* The member may be absent, one scalar, or a list of them. Its items are `(*items)[0 .. *count]`.
 */
bool config_read_texts(struct config_reader *reader, const struct node *map, const char *key,
                       const struct node **items, size_t *count);
bool config_read_globs(struct config_reader *reader, const struct node *map, const char *key,
                       enum glob_reach reach, pattern_list *globs);

/* The member may be absent, or a list. */
bool config_read_list(struct config_reader *reader, const struct node *map, const char *key,
                      config_item_reader *read_item);

config_item_reader config_read_house_rule;

#endif
