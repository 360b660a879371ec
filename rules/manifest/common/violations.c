#include "manifest/common/violations.h"

#include "manifest/common/faults.h"
#include "rules/rule.h"
#include "values/value.h"

static void add_violation(struct faults *faults, struct arena *arena,
                          const struct violation *violation)
{
    enum { LONGEST_SHOWN = 80 };
    const struct node *field = violation->field;
    const char *value = violation->is_of_value && field->length <= LONGEST_SHOWN
                            ? value_shown(arena, violation->path, field)
                            : VALUE_MASK;
    const char *quote = node_is(field, NODE_STRING) ? "\"" : "";
    if (text_equal(value, VALUE_MASK))
        faults_add(faults, field, "%s %s", violation->path, violation->fault);
    else
        faults_add(faults, field, "%s is %s%s%s, but %s", violation->path, quote, value, quote,
                   violation->fault);
    faults_name(faults, NULL, arena_format(arena, "%s", violation->path));
}

static const char *opening(const struct object *object, bool is_refusal, size_t count)
{
    if (is_refusal)
        return object->kind == KIND_ARGO_ROLLOUT ? "is invalid, and will not roll out: "
                                                 : "will be refused: ";
    return count > 1 ? "has fields that will not work as written: "
                     : "has a field that will not work as written: ";
}

struct finding *violations_report(struct verdicts *out, const struct object *object,
                                  const violation_list *violations, enum topic topic)
{
    struct faults faults = {.separator = "; "};
    bool is_refusal = false;
    for (size_t i = 0; i < violations->count; i++) {
        const struct violation *violation = &violations->items[i];
        if (violation->topic != topic)
            continue;
        bool is_shared = !faults.fields.count || text_equal(faults.fix, violation->fix);
        faults.fix = is_shared ? violation->fix : NULL;
        is_refusal |= violation->is_refusal;
        add_violation(&faults, out->arena, violation);
    }
    struct finding *finding =
        faults_report(&faults, out, object, opening(object, is_refusal, faults.fields.count), "");
    if (finding && is_refusal) {
        finding->severity = SEVERITY_ERROR;
        finding->is_refusal = true;
    }
    return finding;
}
