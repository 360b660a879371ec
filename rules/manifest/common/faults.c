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
    LIST_PUSH(NULL, faults->about, (struct field_reference){field, NULL});
    faults->is_last_named = false;
}

void faults_name(struct faults *faults, const struct node *parent, const char *path)
{
    faults->about.count -= !faults->is_last_named;
    faults->is_last_named = true;
    LIST_PUSH(NULL, faults->about, (struct field_reference){parent, path});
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
    finding->fields.count = finding->fields.capacity = faults->about.count;
    finding->fields.items = arena_copy(out->arena, faults->about.items,
                                       faults->about.count * sizeof *faults->about.items);
    free(faults->about.items);
    buffer_free(&faults->phrases);
    free(faults->fields.items);
    *faults = (struct faults){0};
    return finding;
}
