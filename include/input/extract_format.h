/* What the writer and the readers of an extract must agree on. docs/extract.md has the format. */
#ifndef ROLLAUDIT_INPUT_EXTRACT_FORMAT_H
#define ROLLAUDIT_INPUT_EXTRACT_FORMAT_H

#include "input/unexamined.h"

/* Raise it when an earlier release would misread what is written. Every version stays readable. */
#define EXTRACT_VERSION 1

/* The version follows. */
#define EXTRACT_START "{\"rollauditExtract\":"

/* The last member of a record's line. */
#define EXTRACT_JOB_POD_KEY ",\"jobPod\":\""
#define EXTRACT_RECORD_KEY ",\"record\":"

#define EXTRACT_DAMAGED "a line of the extract is damaged; make the extract again"

/* NULL for FORM_NONE, and past the last form. */
const char *extract_form_name(enum source_form form);

#endif
