/* What a kustomization refers to. kustomize has no switch that keeps it from fetching, so each
 * reference is followed here first. */
#ifndef ROLLAUDIT_RENDER_KUSTOMIZATION_H
#define ROLLAUDIT_RENDER_KUSTOMIZATION_H

#include "base/table.h"
#include "doc/node.h"

struct kustomization {
    const char *folder, *file;
    const struct node *root;
    bool is_component;
    bool holds_settings; /* of plugins, in place of objects */
    bool only_gathers;   /* it changes no more of its resources than their names and namespace */
    LIST(struct kustomization *) bases; /* and components, and folders of plugins' settings */
    text_list resources;                /* the files among them */
    text_list others;                   /* patches, generators' inputs, charts' Chart.yaml */

    /* Each is NULL, or says why kustomize must not or need not run. The first cause counts, here or
     * in a base. */
    const char *remote, *plugin, *fault;
    bool needs_helm;

    bool is_being_read;
};

struct kustomizations {
    struct arena *arena;
    const char *top;     /* a file must lie in it, or in the folder of its kustomization */
    const char *scratch; /* which holds ours; they are spared that check */
    struct table read;   /* by folder and role */
};

/* Reads the one in the real `folder`, and all that it includes, once. */
struct kustomization *kustomization_read(struct kustomizations *all, const char *folder);

typedef LIST(const struct kustomization *) kustomization_list;

/* It and all that it includes, each once, in the order in which kustomize applies them. */
kustomization_list kustomization_layers(struct arena *arena, const struct kustomization *top);

/* Whether kustomize would take a reference for a URL or a git repository. */
bool is_remote_reference(const char *reference);

#endif
