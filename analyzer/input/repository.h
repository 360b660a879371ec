/* The parts of a repository of manifests that are not manifests. Here names do decide, because they
 * do for Helm and kustomize. */
#ifndef ROLLAUDIT_INPUT_REPOSITORY_H
#define ROLLAUDIT_INPUT_REPOSITORY_H

#include "base/error.h"
#include "base/list.h"
#include "input/unexamined.h"

#define CHART_FILE "Chart.yaml"
#define CHART_TEMPLATES "templates"
#define CHART_TEMPLATES_REASON                                                                     \
    "a Helm chart's templates; render them first: helm template CHART | rollaudit lint -"

bool is_version_control(const char *name);
enum source_form source_form_of(const char *name);

/* "values.yaml", "values-prod.yaml", "prod-values.yml". */
bool is_chart_values(const char *name);

/* Whether the folder at `path` is the `templates` beside a Chart.yaml. */
bool is_chart_templates(struct arena *arena, const char *path);

/* The files that the kustomization at `path` uses as patches, relative to its folder. None if it
 * cannot be parsed: they are then judged as whole objects, which passes nothing in silence. Sets
 * the error if the file cannot be read. */
text_list kustomization_patches(struct arena *arena, const char *path, struct error *error);

#endif
