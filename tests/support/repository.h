/* Repositories of manifests in the scratch folder, for the tests of rendering. */
#ifndef ROLLAUDIT_TESTS_REPOSITORY_H
#define ROLLAUDIT_TESTS_REPOSITORY_H

#include "support/verdict.h"

/* A suite's `.init`. Skips the test unless kustomize and helm are on the PATH; with
 * REQUIRE_RENDERERS set, fails it instead. */
void require_renderers(void);

/* A sound Deployment in block style. Its `replicas` is on line 6, its container begins on line 14,
 * and its `image` is on line 15. */
const char *deployment_yaml(const char *name, const char *image);

/* A Service that selects that Deployment's pods. */
const char *service_yaml(const char *name);

/* FOLDER/kustomization.yaml, and the Deployment web in FOLDER/web.yaml. */
void write_base(const char *folder);

/* The chart "web". Its values are image.tag and replicas, and templates/web.yaml has the image on
 * line 16. */
void write_chart(const char *folder);

/* Commits all of the scratch folder, which becomes a repository if it is none. */
void commit_all(void);

/* `rollaudit COMMAND -o json ARGUMENTS` in the scratch folder. It may exit 2. */
json_t *report_of(const char *command, const char *arguments);

/* "FILE:LINE" of the first finding of a rule. */
const char *place_of(json_t *report, const char *rule);

/* In a line: "prod shop/web" for each finding of a rule; "Chart web/Chart.yaml" for each thing that
 * was not examined; and "prod roll Deployment web" for each plan. A scope that is absent is "-". */
const char *subjects_of(json_t *report, const char *rule);
const char *unexamined_in(json_t *report);
const char *plans_in(json_t *report);

#endif
