/* What the JSON documents of all commands share. schemas/ describes them. */
#ifndef ROLLAUDIT_REPORT_JSON_DOCUMENT_H
#define ROLLAUDIT_REPORT_JSON_DOCUMENT_H

#include "doc/json_writer.h"
#include "report/prose.h"

#define SCHEMA_VERSION 1

/* Opens the document on the view's stream, with `schemaVersion`, and `inputs` from `evidence`. End
 * it with json_writer_close(). */
struct json_writer json_document_open(const struct view *view, const struct evidence *evidence);

/* Adds `checked`, `summary`, `findings`, `unknowns`, `suppressed` and `stale`, from the ruling. */
void json_document_put_ruling(struct json_writer *writer, const struct view *view);

/* New references. A finding is one item of `findings`. */
json_t *json_from_finding(const struct finding *finding);
json_t *json_from_count(uint64_t count);
json_t *json_from_texts(const text_list *texts);

#endif
