#include "manifest/common/faults.h"

#include <stdlib.h>

void faults_add(struct faults *faults, const struct node *field, const char *format, ...)
{
    buffer_join(&faults->phrases, text_or(faults->separator, ", "), "");
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&faults->phrases, format, arguments);
    va_end(arguments);
    LIST_PUSH(NULL, faults->fields, field);
}

struct faults *faults_with_fix(struct faults *faults, const char *fix)
{
    faults->fix = text_or(faults->fix, fix);
    return faults;
}

struct finding *faults_report(struct faults *faults, struct verdicts *out,
                              const struct object *object, const char *before, const char *after)
{
    if (faults->fields.count == 0)
        return NULL;
    struct finding *finding = object_finding(out, object, faults->fields.items[0], "%s%s%s", before,
                                             buffer_text(&faults->phrases), after);
    finding->fix = text_or(faults->fix, finding->fix);
    for (size_t i = 1; i < faults->fields.count; i++) {
        struct source source = source_of_field(object, faults->fields.items[i]);
        if (source_compare(&source, &LIST_LAST(finding->citations).source) != 0)
            finding_cite(out, finding, source, NULL);
    }
    buffer_free(&faults->phrases);
    free(faults->fields.items);
    *faults = (struct faults){0};
    return finding;
}
