/* One state of one object, as rules judge it. All that it points to belongs to the run. */
#ifndef ROLLAUDIT_KUBE_OBJECT_H
#define ROLLAUDIT_KUBE_OBJECT_H

#include "base/list.h"
#include "base/source.h"
#include "doc/node.h"
#include "kube/kind.h"

#define LAST_APPLIED_ANNOTATION "kubectl.kubernetes.io/last-applied-configuration"
#define CHANGE_CAUSE_ANNOTATION "kubernetes.io/change-cause"

/* The controller among an object's ownerReferences. Another project's kind that bears the name of
 * a workload has its group too: "StatefulSet.apps.kruise.io". */
struct owner {
    symbol kind, name, uid;
};

enum object_origin {
    ORIGIN_MANIFEST, /* written to be applied: no defaults, no uid, no status */
    ORIGIN_DUMP,     /* read back from a cluster */
    ORIGIN_LOG,      /* rebuilt from an audit log */
};

/* What decided a manifest's namespace. */
enum placing {
    PLACING_AS_WRITTEN, /* its own metadata, or else the default */
    PLACING_GIVEN,      /* the release that applies it, or the user */
    PLACING_ASSUMED,    /* the default, which a chart wrote into it */
};

struct object {
    symbol kind_name, api_version;
    symbol cluster; /* NULL where the evidence names none */
    symbol scope;   /* objects of different scopes are judged apart; NULL for the main one */
    symbol namespace, name, uid; /* a manifest's namespace is NULL until the default is applied */
    const struct owner *owner;

    /* The whole object, without a Secret's or a ConfigMap's data. Where it was rebuilt from facts
     * it has no positions, and a pod's spec is cut down as `struct facts` describes. */
    const struct node *root;
    struct source source;
    symbol template_file; /* the file that Helm or kustomize made it from, where they say */

    enum kind kind : 8;
    enum object_origin origin : 4;
    enum placing placing : 4;
    bool is_rendered;   /* of a release: its objects are in the input too */
    bool is_context;    /* a copy from another scope, which is judged there and only related here */
    bool lacks_context; /* its scope may lack such copies, since there were too many to make */

    /* The other version of its scope is not known whole. If that lacks this object, it need not
     * follow that a change creates or removes it. */
    bool lacks_other_side;

    /* Its chart gives the pod template another value at each render. The tree has a constant there.
     */
    bool has_random_template;

    /* Its release now names another revision of the repository, and neither was read. */
    bool moves_to_revision;
};

typedef LIST(struct object) object_list;

/* False for a manifest that goes wherever it is applied, whose `namespace` is only the default. */
static inline bool object_names_namespace(const struct object *object)
{
    if (object->placing != PLACING_AS_WRITTEN)
        return object->placing == PLACING_GIVEN;
    return object->namespace && (object->origin != ORIGIN_MANIFEST ||
                                 node_is_set(node_at(object->root, "metadata.namespace")));
}

/* A pod, a ReplicaSet or a ControllerRevision that a controller stamped from its owner's template.
 */
static inline bool object_is_copy(const struct object *object)
{
    return object->owner && (object->kind == KIND_POD || object->kind == KIND_REPLICA_SET ||
                             object->kind == KIND_CONTROLLER_REVISION);
}

#endif
