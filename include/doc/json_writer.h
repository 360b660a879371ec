/* The JSON that we write. jansson builds each value, and only this module prints one. The writer
 * frames the maps and lists around them, so that a long list is never in memory as a whole. Each
 * value that is handed to it takes one line. The caller checks the stream for errors. */
#ifndef ROLLAUDIT_DOC_JSON_WRITER_H
#define ROLLAUDIT_DOC_JSON_WRITER_H

#include "base/buffer.h"
#include "base/known.h"
#include "base/moment.h"
#include "base/source.h"

#include <jansson.h>
#include <stdio.h>

/* Zero all but `out`. Closing the outermost map or list ends the document and frees the writer. */
struct json_writer {
    FILE *out;
    struct buffer pending;
    struct buffer closers; /* the bracket that ends each open map or list */
    bool has_member;
};

/* `key` is a literal that needs no escaping; NULL within a list and for the outermost value. */
void json_writer_open_map(struct json_writer *writer, const char *key);
void json_writer_open_list(struct json_writer *writer, const char *key);
void json_writer_close(struct json_writer *writer);

/* Closes all that is open. */
void json_writer_finish(struct json_writer *writer);

/* Takes the reference to `value`. */
void json_writer_put(struct json_writer *writer, const char *key, json_t *value);

struct json_items {
    size_t count;
    json_t *(*make)(const void *context, size_t index); /* a new reference; any thread calls it */
    const void *context;
};

/* A whole list, whose items are made and printed on up to `jobs` threads. */
void json_writer_put_list(struct json_writer *writer, const char *key, struct json_items items,
                          unsigned jobs);

/* One value with no white space. The caller keeps its reference. */
void json_add_compact(struct buffer *out, json_t *value);

/* These take the reference to `value`, and treat jansson's failure as exhausted memory. `key`
 * must be valid UTF-8. */
void json_put(json_t *map, const char *key, json_t *value);
void json_push(json_t *list, json_t *value);

/* New references. Each gives null for what is unknown. Bytes that are not UTF-8 become U+FFFD. */
json_t *json_from_text(const char *text);
json_t *json_from_moment(moment at);
json_t *json_from_amount(amount value);
json_t *json_from_truth(enum truth value);

/* Null for 0, as lines, columns and revisions count from 1. */
json_t *json_from_ordinal(int64_t value);

/* {file, line, column, auditID} */
json_t *json_from_source(const struct source *source);

#endif
