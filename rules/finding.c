#include "rules/finding.h"

#include "kube/workload_kind.h"

#include "rules/rule.h"

enum { USUAL_MESSAGE_SIZE = 256 };

static const char *const severity_names[] = {
    [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};

static struct finding *add_finding(struct verdicts *out, struct subject subject,
                                   const char *message)
{
    struct finding *finding = ARENA_NEW(out->arena, struct finding);
    *finding = (struct finding){
        .rule = out->rule,
        .severity = out->rule->severity,
        .subject = subject,
        .message = message,
        .fix = out->rule->fix,
        .at = MOMENT_UNKNOWN,
        .until = MOMENT_UNKNOWN,
        .node_last_heard = MOMENT_UNKNOWN,
    };
    LIST_PUSH(out->arena, out->findings, finding);
    return finding;
}

struct finding *verdict_finding(struct verdicts *out, struct subject subject, const char *format,
                                ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(out->arena, format, arguments);
    va_end(arguments);
    return add_finding(out, subject, message);
}

static void add_title(struct buffer *text, const struct subject *subject)
{
    buffer_add_text(text, text_or(subject->kind, "object"));
    buffer_add_char(text, ' ');
    if (subject->namespace && !text_equal(subject->kind, kind_name(KIND_NAMESPACE))) {
        buffer_add_text(text, subject->namespace);
        buffer_add_char(text, '/');
    }
    buffer_add_text(text, text_or(subject->name, UNNAMED));
}

struct finding *verdict_titled_finding(struct verdicts *out, struct subject subject,
                                       const char *format, va_list arguments)
{
    struct buffer message = {0};
    buffer_reserve(&message, USUAL_MESSAGE_SIZE);
    add_title(&message, &subject);
    buffer_add_char(&message, ' ');
    buffer_vformat(&message, format, arguments);
    return add_finding(out, subject, buffer_finish(&message, out->arena));
}

static bool is_same_subject(const struct subject *a, const struct subject *b)
{
    return subject_compare(a, b) == 0 && a->workload == b->workload &&
           a->workload_kind == b->workload_kind && a->labels == b->labels &&
           a->annotations == b->annotations && a->template_annotations == b->template_annotations;
}

void verdict_unknown(struct verdicts *out, struct subject subject, const char *needs)
{
    const struct subject *kept = out->unknowns.count ? LIST_LAST(out->unknowns).subject : NULL;
    if (!kept || !is_same_subject(kept, &subject))
        kept = arena_copy(out->arena, &subject, sizeof subject);
    LIST_PUSH(out->arena, out->unknowns, (struct unknown){out->rule, kept, needs});
}

void verdicts_expect(struct verdicts *out, size_t unknowns)
{
    if (unknowns)
        LIST_RESERVE(out->arena, out->unknowns, unknowns);
}

void verdicts_add(struct verdicts *out, const struct verdicts *more)
{
    for (size_t i = 0; i < more->findings.count; i++)
        LIST_PUSH(out->arena, out->findings, more->findings.items[i]);
    for (size_t i = 0; i < more->unknowns.count; i++)
        LIST_PUSH(out->arena, out->unknowns, more->unknowns.items[i]);
}

void finding_cite(struct verdicts *out, struct finding *finding, struct source source,
                  const char *note)
{
    LIST_PUSH(out->arena, finding->citations, (struct citation){source, note});
}

struct subject subject_of_object(const struct object *object)
{
    const struct node *metadata = node_get(object->root, "metadata");
    struct subject subject = {
        .cluster = object->cluster,
        .scope = object->scope,
        .namespace = object->namespace,
        .name = object->name,
        .uid = object->uid,
        .kind = object->kind_name,
        .labels = node_get(metadata, "labels"),
        .annotations = node_get(metadata, "annotations"),
        .template_annotations = node_at(object->root, "spec.template.metadata.annotations"),
    };
    const struct workload_kind *owner =
        object->owner ? workload_kind_named(object->owner->kind) : NULL;
    if (kind_is_workload(object->kind))
        subject_join_workload(&subject, object->kind, object->name);
    else if (owner)
        subject_join_workload(&subject, owner->kind, object->owner->name);
    return subject;
}

const char *subject_title(struct arena *arena, const struct subject *subject)
{
    struct buffer text = {0};
    add_title(&text, subject);
    return buffer_finish(&text, arena);
}

int subject_compare(const struct subject *a, const struct subject *b)
{
    const char *left[] = {a->cluster, a->scope, a->namespace, a->name, a->kind, a->uid};
    const char *right[] = {b->cluster, b->scope, b->namespace, b->name, b->kind, b->uid};
    for (size_t i = 0; i < COUNT_OF(left); i++) {
        int order = left[i] == right[i] ? 0 : text_compare(left[i], right[i]);
        if (order)
            return order;
    }
    return 0;
}

struct source finding_place(const struct finding *finding)
{
    return finding->citations.count ? finding->citations.items[0].source : (struct source){0};
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = *(struct finding *const *)left;
    const struct finding *b = *(struct finding *const *)right;
    int order = COMPARE(b->severity, a->severity);
    order = order ? order : COMPARE(b->rule->group, a->rule->group);
    order = order ? order : COMPARE(a->at, b->at);
    order = order ? order : subject_compare(&a->subject, &b->subject);
    order = order ? order : text_compare(a->rule->id, b->rule->id);
    order = order ? order : text_compare(a->message, b->message);
    order = order ? order : text_compare(a->detail, b->detail);
    if (order)
        return order;
    struct source a_place = finding_place(a);
    struct source b_place = finding_place(b);
    return source_compare(&a_place, &b_place);
}

void findings_sort(finding_list *findings)
{
    LIST_SORT(*findings, compare_findings);
}

const char *severity_name(enum severity severity)
{
    return severity_names[severity];
}

bool severity_parse(const char *name, enum severity *severity)
{
    for (size_t i = 0; i < COUNT_OF(severity_names); i++) {
        if (text_equal(name, severity_names[i])) {
            *severity = (enum severity)i;
            return true;
        }
    }
    return false;
}
