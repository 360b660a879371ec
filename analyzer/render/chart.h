/* What a Helm chart on disk needs before it can be rendered. Results live in the arena. */
#ifndef ROLLAUDIT_RENDER_CHART_H
#define ROLLAUDIT_RENDER_CHART_H

#include "base/list.h"
#include "doc/node.h"

/* The path of a folder's Chart.yaml, whether it exists or not. */
const char *chart_file(struct arena *arena, const char *folder);

struct dependency {
    const char *name, *alias, *repository;
    const char *version; /* the locked one, if there is a lock */
    const char *folder;  /* where it is a "file://" one */
};

typedef LIST(struct dependency) dependency_list;

/* Those that are not in its charts/ folder, and say where they are to be had. */
dependency_list chart_missing_dependencies(struct arena *arena, const char *folder);

/* Whether one of its own templates spells out a workload, whatever the values make of it. */
bool chart_has_workloads(struct arena *arena, const char *folder);

/* Whether helm might follow a URL to check the chart's values, or a subchart's. */
bool chart_schema_may_fetch(struct arena *arena, const char *folder);

#endif
