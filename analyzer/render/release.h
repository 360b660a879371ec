/* From a Flux or Argo CD object to what its controller would render. */
#ifndef ROLLAUDIT_RENDER_RELEASE_H
#define ROLLAUDIT_RENDER_RELEASE_H

#include "job.h"

/* The source that `flux bootstrap` makes, of the repository that it is run on. */
#define BOOTSTRAP_SOURCE "flux-system"

/* What a release may refer to: the repository, and the objects found so far. */
struct catalog {
    struct arena *arena;
    const struct render_request *request;
    text_list bases; /* where a source's root may be: the top, then down to the path given */
    text_list remotes;
    bool knows_remotes;
    struct table objects;   /* lists, by kind and name */
    struct table texts;     /* rendered, by the name that sources give them */
    struct table documents; /* parsed again, by the same name */
};

struct release_reading {
    struct catalog *catalog;
    const struct object *object;

    LIST(struct recipe) recipes;
    const char *reason;    /* why all of it, or a part, has no recipe; else NULL */
    bool points_nowhere;   /* the reason is a path that this repository lacks */
    const char *revisions; /* of this repository, as it names them; the working tree stands in */
    const char *presumed;  /* a repository or a revision that the working tree may not be */
    const char *claim;     /* a folder that it renders in a way that we cannot */
};

void read_flux_kustomization(struct release_reading *release);
void read_flux_helm_release(struct release_reading *release);
void read_argo_application(struct release_reading *release);

/* Keeps the first reason. Always returns false. */
bool release_withhold(struct release_reading *release, const char *format, ...) PRINTF_LIKE(2, 3);

/* The real path of what lies at `path` in the git repository at `url`, if that is this one. A NULL
 * `url` is this one. Else it withholds the release, and returns NULL. */
const char *release_resolve(struct release_reading *release, const char *url, const char *path);

/* Notes the branch, tag or commit that a source names; NULL for the default. */
void release_add_revision(struct release_reading *release, const struct node *revision);

/* Adds the values file at the absolute `path`, which must lie in the repository. */
bool release_add_values(struct release_reading *release, struct recipe *recipe, const char *path,
                        bool is_optional);

/* Adds `from`'s member `key`, if it has one, to the recipe's edits as `as`. */
void release_add_edit(struct release_reading *release, struct recipe *recipe,
                      const struct node *from, const char *key, const char *as);

/* Adds `from`'s namePrefix and nameSuffix. False, with the release withheld, where one would have
 * to replace that of the folder's own kustomization. */
bool release_add_affixes(struct release_reading *release, struct recipe *recipe,
                         const struct node *from);

/* Both take a recipe whose folder is set. The first appends to the patches that it has. */
void release_add_patches(struct release_reading *release, struct recipe *recipe,
                         const struct node *patches);
void release_add_images(struct release_reading *release, struct recipe *recipe,
                        const struct node *images);

/* A chart from a Helm repository or an OCI registry. */
void recipe_set_remote_chart(struct arena *arena, struct recipe *recipe, const char *url,
                             const char *chart, const char *version);

/* The objects must stay where they are. */
void catalog_add(struct catalog *catalog, const object_list *objects);
void catalog_add_text(struct catalog *catalog, symbol name, const struct span *text);

typedef LIST(const struct object *) object_references;

/* A NULL name gives all of the kind, and a NULL namespace any. Of several definitions, those that
 * lie nearest to the release. */
object_references release_find(const struct release_reading *release, const char *kind,
                               const char *namespace, const char *name);

/* The data of a ConfigMap or a Secret beside the release, as a map of plain texts. NULL if it is
 * not in the input, or is encrypted. */
const struct node *release_find_data(const struct release_reading *release, const char *kind,
                                     const char *name);

#endif
