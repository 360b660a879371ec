/* Turns a repository into what would be applied, by running kustomize and helm on its
 * kustomizations and charts, and on what Flux's and Argo CD's objects point at. docs/rendering.md
 * says what users can rely on. All that it makes lives in the run. */
#ifndef ROLLAUDIT_RENDER_RENDER_H
#define ROLLAUDIT_RENDER_RENDER_H

#include "decode/evidence.h"

#define RENDER_DEFAULT_SECONDS 300

struct render_options {
    text_list values, sets; /* for each chart that no release points at */
    bool allows_remote;
    unsigned seconds; /* for each program */
};

/* Scopes are named by their paths from `top`. What lies in `from`, which may be NULL, is named as
 * if it lay in `to`, so that two versions of a folder have one name. */
struct naming {
    const char *top, *from, *to;
};

/* Of an absolute path; "." for the top. */
const char *naming_apply(struct arena *arena, const struct naming *naming, const char *path);

struct render_request {
    struct render_options options;
    const struct input_request *input; /* its paths, and what it ignores */
    const char *default_namespace;     /* NULL if the user gave none */
    int kube_minor;
    bool is_compared; /* so what a chart makes up at each render must not pass for a change */

    /* Real paths. `top` is the working tree, or a checkout of one of its revisions, whose charts
     * then borrow the dependencies that git ignores. */
    const char *top, *working_tree;
    struct naming naming;
};

struct rendering;

/* Whether the evidence has a kustomization, a chart or a release. */
bool render_is_needed(const struct evidence *evidence);

/* `objects` are those of `evidence`, which was read with `will_render`. Replaces those that only
 * went into a render by what came out of it, each in its scope, and brings the evidence's counts
 * and its list of what was not examined up to date. A render that fails is in that list. */
struct rendering *render_all(struct run *run, const struct render_request *request,
                             struct evidence *evidence, object_list *objects);

/* Whether a part of the scope should have been rendered, and was not. Takes a NULL rendering. */
bool rendering_is_partial(const struct rendering *rendering, symbol scope);

/* For each release that names another revision of the repository than it did: makes its scope
 * partial on both sides, sets `moves_to_revision` on that scope's `objects`, and adds it to
 * `unexamined`. Takes NULL renderings. */
void renderings_doubt_revisions(struct rendering *new, struct rendering *old, object_list *objects,
                                unexamined_list *unexamined);

/* Whether the file at the real path went into a render. Takes a NULL rendering. */
bool rendering_reads(const struct rendering *rendering, const char *path);

/* Whether it did so for another kustomization, or for a release. Takes a NULL rendering. */
bool rendering_includes(const struct rendering *rendering, const char *path);

enum scope_origin { SCOPE_OF_FILES, SCOPE_OF_ROOT, SCOPE_OF_RELEASE };

/* These two take a NULL rendering too. */
enum scope_origin rendering_origin_of(const struct rendering *rendering, symbol scope);
size_t rendering_count_charts(const struct rendering *rendering);

/* For a place in rendered text: the line of the base, patch or template that it came from, or else
 * the nearest file. Any other place stays as it is. Takes a NULL rendering. Not for several threads
 * at once. */
struct source rendering_locate(struct rendering *rendering, struct source source);

/* The documents that rendering_locate() has pointed into, with only a root and a source. */
object_list rendering_documents(const struct rendering *rendering);

/* The manifests of the evidence, which get `default_namespace` (NULL: "default") if they name none,
 * and the newest state of all else. */
struct timeline;
object_list objects_of_evidence(struct run *run, const struct evidence *evidence,
                                const struct timeline *timeline, const char *default_namespace);

struct unexamined unexamined_release(struct arena *arena, const struct object *release,
                                     const char *reason);

#endif
