/* The state of one render_all().
 *
 * roots.c finds the first targets. They are rendered in waves, since each may hold releases that
 * point at more (render.c). Only at the end is it known which of them stand for themselves, and
 * which only went into another (select.c); outcome.c hands over the former. */
#ifndef ROLLAUDIT_RENDER_RENDERING_H
#define ROLLAUDIT_RENDER_RENDERING_H

#include "release.h"

typedef LIST(struct render_target *) target_list;

/* A kustomization or a chart, a source of a release, or a plain file that holds releases. */
struct render_target {
    struct job *job; /* NULL for a plain file. Targets with equal recipes share it */
    symbol scope;
    symbol name; /* the file of its objects' sources: "prod/kustomization.yaml#rendered" */
    object_list objects;
    target_list children;

    /* Of one that no release points at. */
    const char *file; /* real */

    /* Of one that a release points at. */
    const struct object *release;
    struct render_target *parent; /* the first that held the release */
    bool joins_parent;            /* in its scope, as a HelmRelease's chart does */

    bool is_reached, is_shown;
};

/* What became of one release in one target. */
struct declaration {
    struct object *object;
    struct render_target *holder;
    symbol scope; /* of what it renders */
    const char *reason, *revisions, *presumed;
    bool points_nowhere;
    target_list targets;
};

struct rendering {
    struct run *run;
    struct arena *arena;
    struct render_request request;
    const char *working_folder;          /* NULL where paths are shown absolute */
    const char *scratch, *scratch_fault; /* as a job has them */

    struct kustomizations kustomizations;
    struct catalog catalog;
    LIST(struct job *) jobs;
    target_list targets;
    LIST(struct declaration *) declarations;
    struct table jobs_by_key, targets_by_key, targets_by_name;

    /* Sets of real paths. */
    struct table kustomized_folders, chart_folders, named_files, claimed_folders;
    struct table used_files; /* by a root, and after select.c by any target that is reached */

    struct table real_paths;     /* of the input's files */
    struct table included_files; /* real paths, of the targets that are shown */
    struct table scopes;         /* the first of those targets, by scope */
    struct table partial_scopes;
    size_t chart_count;
    struct table parsed_files; /* locate.c */
    object_list documents;
};

static inline void path_set_add(struct rendering *all, struct table *set, const char *path)
{
    *table_slot(all->arena, set, path, strlen(path)) = all;
}

static inline bool path_set_has(const struct table *set, const char *path)
{
    return path && table_get(set, path, strlen(path));
}

/* A real path as output gives it. */
symbol rendering_show(struct rendering *all, const char *path);

/* Whether the user has a real path ignored. Takes NULL. */
bool rendering_ignores(struct rendering *all, const char *path);

/* Of a file of the input; NULL for a pipe, or a member of an archive that is in no chart. */
const char *rendering_real_path(struct rendering *all, symbol file);

/* Adds a target with the job for its recipe. `name` is numbered if another has it. */
struct render_target *rendering_add_target(struct rendering *all, const struct recipe *recipe,
                                           symbol scope, const char *name);

/* The path from the top; NULL for the top itself. */
symbol rendering_scope_of(struct rendering *all, const char *folder);

void roots_find(struct rendering *all, const unexamined_list *found, const object_list *objects);

enum file_use {
    FILE_PLAIN,    /* it is judged as it is */
    FILE_RENDERED, /* it is part of something else */
    FILE_STRAY,    /* it lies within a kustomization's folder, and none includes it */
};

enum file_use rendering_use_of(struct rendering *all, symbol file);

/* On one line, with paths from the top, none that differs from run to run, and no login in a URL.
 */
const char *reason_tidy(const struct rendering *all, const char *reason);

/* The job's reason, less what it quotes of the data that the job was given. */
const char *reason_without_data(struct arena *arena, const struct job *job);

/* Gives the item the job's reason, which is NULL if the job is done. */
void reason_take(struct rendering *all, const struct job *job, struct unexamined *item);

void targets_select(struct rendering *all);
void outcome_deliver(struct rendering *all, struct evidence *evidence, object_list *objects);

/* For a node of a rendered object, given with the nodes above it from the root on. */
struct node_path {
    const struct node *nodes[NODE_DEPTH_LIMIT + 1];
    size_t count;
};

/* Their files are real paths. Where nothing is found there is none. */
struct source locate_in_layers(struct rendering *all, const struct job *job,
                               const struct object *object, const struct node_path *trail);
struct source locate_in_chart(struct rendering *all, const struct job *job,
                              const struct object *object, const struct node_path *trail);

/* Parsed once. */
const struct yaml_documents *rendering_parse(struct rendering *all, const char *file);

#endif
