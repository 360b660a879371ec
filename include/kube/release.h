/* Objects that stand for other objects, which a controller renders and applies: those of Flux, of
 * Argo CD, and of k3s's Helm controller. */
#ifndef ROLLAUDIT_KUBE_RELEASE_H
#define ROLLAUDIT_KUBE_RELEASE_H

#include "kube/object.h"

enum release_type {
    RELEASE_NONE,
    RELEASE_FLUX_KUSTOMIZATION,
    RELEASE_FLUX_HELM,
    RELEASE_ARGO_APPLICATION,
    RELEASE_OTHER, /* of a kind that is never rendered */
};

enum release_type release_type_of(const struct object *object);

/* A release whose objects are not in the input, so that what seems missing may be among them. */
static inline bool object_is_unrendered_release(const struct object *object)
{
    return !object->is_rendered && release_type_of(object) != RELEASE_NONE;
}

/* Where its objects go that name no namespace. NULL if it does not say. */
const char *release_namespace(const struct object *release);

#endif
