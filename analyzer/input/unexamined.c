#include "input/unexamined.h"

#define NOT_RENDERED "it is not rendered; lint and plan do that, unless --no-render is given"
#define PIPE_IT "; pipe its output to \"rollaudit lint -\""

struct unexamined unexamined_file(enum source_form form, symbol path)
{
    static const struct {
        const char *kind, *reason;
    } forms[] = {
        [FORM_CHART] = {"Chart", NOT_RENDERED},
        [FORM_PACKED_CHART] = {"Chart", "a chart in an archive is not rendered; unpack it"},
        [FORM_KUSTOMIZATION] = {"Kustomization", NOT_RENDERED},
        [FORM_JSONNET] = {"Jsonnet", "jsonnet is not run" PIPE_IT},
        [FORM_HELMFILE] = {"Helmfile", "helmfile is not run" PIPE_IT},
    };
    return (struct unexamined){
        .kind = forms[form].kind,
        .source = {.file = path},
        .reason = forms[form].reason,
        .form = form,
        .may_hold_workloads = form != FORM_KUSTOMIZATION, /* whose resources are read as files */
    };
}

static int compare_unexamined(const void *left, const void *right)
{
    const struct unexamined *a = left, *b = right;
    int order = COMPARE(b->has_failed, a->has_failed);
    order = order ? order : text_compare(a->kind, b->kind);
    order = order ? order : text_compare(a->source.file, b->source.file);
    order = order ? order : COMPARE(a->source.line, b->source.line);
    order = order ? order : text_compare(a->name, b->name);
    return order ? order : text_compare(a->reason, b->reason);
}

void unexamined_sort(unexamined_list *list)
{
    LIST_SORT(*list, compare_unexamined);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (!kept || compare_unexamined(&list->items[kept - 1], &list->items[i]))
            list->items[kept++] = list->items[i];
    list->count = kept;
}

unexamined_totals unexamined_by_kind(struct arena *arena, const unexamined_list *list)
{
    text_list kinds = {0};
    for (size_t i = 0; i < list->count; i++)
        LIST_PUSH(arena, kinds, list->items[i].kind);
    text_list_sort(&kinds);

    unexamined_totals totals = {0};
    for (size_t i = 0; i < kinds.count; i++) {
        if (!i || !text_equal(kinds.items[i - 1], kinds.items[i]))
            LIST_PUSH(arena, totals, (struct unexamined_total){kinds.items[i], 0});
        LIST_LAST(totals).count++;
    }
    return totals;
}
