/* The recorded incidents in fixtures/origins/, and what the program says of them. */
#ifndef ROLLAUDIT_TESTS_INCIDENTS_H
#define ROLLAUDIT_TESTS_INCIDENTS_H

#include "support/program.h"

#define DEMO_INCIDENT "fixtures/origins/config-then-drain.jsonl.gz"

/* Filters for jq, which leave a log as other audit policies would. */
#define AS_RECORDED "."
#define WITHOUT_EVENTS "select(.objectRef.resource != \"events\")"
#define WITHOUT_ANSWERS "del(.responseObject)"
#define WITHOUT_BODIES "del(.requestObject, .responseObject)"

/* Writes its log, through the filter, to the scratch folder. Returns the path. */
const char *incident_log(const char *name, const char *filter);

/* The origins of all findings on the workload, or with NULL on any, each once and in order:
 * "fault ConfigMap settings platform; trigger Node node-c oncall". An actor loses its domain or its
 * account's namespace, and is "-" where unknown. */
const char *origins_named(json_t *report, const char *workload);

/* What a command prints, with each run of white space as one space. */
const char *words_of(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
