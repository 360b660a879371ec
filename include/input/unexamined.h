/* What the input declares or holds, and no rule looked into. A verdict counts it. */
#ifndef ROLLAUDIT_INPUT_UNEXAMINED_H
#define ROLLAUDIT_INPUT_UNEXAMINED_H

#include "base/list.h"
#include "base/source.h"

/* What a file is to the program that makes manifests of it. */
enum source_form {
    FORM_NONE,
    FORM_CHART,
    FORM_PACKED_CHART,
    FORM_KUSTOMIZATION,
    FORM_JSONNET,
    FORM_HELMFILE
};

struct unexamined {
    const char *kind; /* "Chart", "HelmRelease", "File" */
    const char *name; /* an object's "shop/cache"; NULL where the source's file says it all */
    struct source source;
    const char *reason;
    bool quotes_input; /* the reason is a renderer's, so mask it before showing it... */
    text_list names;   /* ...but for these words in it, which name files and keys */
    enum source_form form;
    bool may_hold_workloads;
    bool points_nowhere; /* a release names a path that this repository lacks */
    bool has_failed;     /* it should have been rendered, and could not be */
};

typedef LIST(struct unexamined) unexamined_list;

struct unexamined_total {
    const char *kind;
    size_t count;
};

typedef LIST(struct unexamined_total) unexamined_totals;

/* A file of that form, which is not FORM_NONE, that nothing has rendered. */
struct unexamined unexamined_file(enum source_form form, symbol path);

/* Failures first; then by kind, source and name. Drops repeats. */
void unexamined_sort(unexamined_list *list);

/* In the order of the kinds' names. */
unexamined_totals unexamined_by_kind(struct arena *arena, const unexamined_list *list);

#endif
