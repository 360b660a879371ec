/* A rule fires once per object, however many of its fields are at fault. This gathers a phrase and
 * a field for each, and makes one finding of them. */
#ifndef ROLLAUDIT_MANIFEST_FAULTS_H
#define ROLLAUDIT_MANIFEST_FAULTS_H

#include "base/buffer.h"
#include "rules/object_finding.h"

/* Zeroed, it is empty and joins its phrases with ", ". */
struct faults {
    const char *separator;
    const char *fix; /* NULL for the rule's own */
    struct buffer phrases;
    LIST(const struct node *) fields;
    field_list about;
    bool is_last_named; /* by faults_name() */
};

void faults_add(struct faults *faults, const struct node *field, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Names the last fault's field by a path below `parent`, for one that may be absent: a baseline
 * must know it again when what lies between is added. A fault may be given several. It borrows the
 * path. */
void faults_name(struct faults *faults, const struct node *parent, const char *path);

/* Frees `faults`. If there were any, adds and returns a finding that cites every field, and whose
 * message has the phrases between `before` and `after`. Else NULL. */
struct finding *faults_report(struct faults *faults, struct verdicts *out,
                              const struct object *object, const char *before, const char *after);

#endif
