/* One thing that the evidence says about one object, with its source. Everything here belongs to
 * the run and is never changed. Reads and the early stages of a request make no observation. */
#ifndef ROLLAUDIT_DECODE_OBSERVATION_H
#define ROLLAUDIT_DECODE_OBSERVATION_H

#include "decode/facts.h"
#include "decode/http_status.h"
#include "input/input.h"

/* Interned: equal actors are the same pointer. */
struct actor {
    symbol user;         /* who authenticated */
    symbol impersonated; /* whose rights applied, under `kubectl --as` */
    symbol agent, manager, address;
};

enum verb {
    VERB_SEEN, /* it stands in a dump or a watch */
    VERB_CREATE,
    VERB_UPDATE,
    VERB_PATCH,
    VERB_DELETE, /* also a watch's DELETED, and each item that a deletecollection returned */
    VERB_DELETE_COLLECTION,
};

enum subresource {
    SUBRESOURCE_NONE,
    SUBRESOURCE_STATUS,
    SUBRESOURCE_SCALE,
    SUBRESOURCE_BINDING,
    SUBRESOURCE_EVICTION,
    SUBRESOURCE_FINALIZE,
};

/* How far `facts` can be trusted. */
enum body {
    BODY_NONE,   /* only that the write took place; `facts` is NULL */
    BODY_PATCH,  /* a change to an unknown base: `facts` of a pod's status, else only `patch` */
    BODY_SENT,   /* as the client sent it, so without what the server adds */
    BODY_STORED, /* as the server stored it */
};

enum propagation {
    PROPAGATION_UNKNOWN,
    PROPAGATION_BACKGROUND,
    PROPAGATION_FOREGROUND,
    PROPAGATION_ORPHAN,
};

/* What only some observations have. Most share theirs. */
struct details {
    /* The request's body as JSON: of any patch with no stored answer but a pod's status patch, and
     * of every patch to an object itself, but for pods and Events. Of one to a ConfigMap or a
     * Secret only a stand-in, which tells whether it went beyond the metadata. */
    symbol patch;
    symbol refusal;                        /* the server's message, where the write failed */
    symbol label_selector, field_selector; /* of a deletecollection, decoded */
    amount grace_seconds;                  /* that a delete or an eviction asked for */
    enum propagation propagation;
    bool is_selector_unknown; /* a deletecollection whose record lacks the query */
    bool is_answer_listed;    /* a deletecollection whose items each have an observation */

    /* Of an other write, which has `kind_name` too where that is known. */
    symbol resource; /* "configmaps", "networkpolicies.networking.k8s.io" */
    symbol
        content; /* the object as JSON, with no status, no data, and of its metadata the labels */

    /* Of an object in a dump. */
    const struct capture *capture;
    symbol kind_name, api_version;
    const struct node *tree; /* with positions; not for Events, or owned pods and ReplicaSets */
    enum watch_change watch;
};

struct observation {
    struct source source;
    moment at;       /* when the server answered; unknown in a dump */
    moment received; /* when the request arrived */
    symbol cluster, namespace;
    symbol name; /* NULL for a deletecollection, and a generated name that no answer shows */

    /* From wherever the record has it: answer, Status, body, precondition, objectRef. An Event goes
     * by its name alone. */
    symbol uid;

    uint64_t version; /* the stored resourceVersion; 0 if unknown or not a number */
    union {           /* see replaced_version() and observation_newest() */
        uint64_t base_version;
        moment newest;
    };
    const struct actor *actor;
    const struct facts *facts;
    const struct event_facts *event; /* of an Event that has `facts`; those hold only `created` */
    const struct details *details;   /* never NULL */
    enum kind kind : 8;
    enum verb verb : 8;
    enum subresource subresource : 8;
    enum body body : 8;
    uint16_t code; /* HTTP; 200 in a dump */
    bool is_dry_run;
    bool is_from_collection; /* one item of a deletecollection's answer */
};

typedef LIST(const struct observation *) observation_list;

/* The item at `index`, for a pass over the whole list. Those of a large log are far out of the
 * cache, so this asks for the ones that come soon, and for what they point to. */
static inline const struct observation *observation_in_turn(const observation_list *list,
                                                            size_t index)
{
    enum { NEAR = 8, FAR = 24 };
    if (index + FAR < list->count) {
        const struct observation *near = list->items[index + NEAR], *far = list->items[index + FAR];
        __builtin_prefetch(far);
        __builtin_prefetch(&far->uid);
        __builtin_prefetch(&far->code);
        __builtin_prefetch(near->event ? (const void *)near->event : near->facts);
    }
    return list->items[index];
}

static inline bool observation_succeeded(const struct observation *observation)
{
    return observation->code < HTTP_MULTIPLE_CHOICES;
}

/* Whether it can have changed, or shows, what the cluster stores. */
static inline bool observation_took_effect(const struct observation *observation)
{
    return observation_succeeded(observation) && !observation->is_dry_run;
}

/* A delete of one object or of many, or an eviction. */
static inline bool observation_is_removal(const struct observation *observation)
{
    return observation->verb >= VERB_DELETE || observation->subresource == SUBRESOURCE_EVICTION;
}

static inline bool observation_is_logged(const struct observation *observation)
{
    return observation->actor != NULL;
}

/* The resourceVersion that an update replaced; else 0. */
static inline uint64_t replaced_version(const struct observation *observation)
{
    return observation_is_logged(observation) ? observation->base_version : 0;
}

/* Of an object in a dump, the latest time inside that has passed, managedFields included. */
static inline moment observation_newest(const struct observation *observation)
{
    return observation_is_logged(observation) ? MOMENT_UNKNOWN : observation->newest;
}

/* An other write is one to a kind that the timeline does not follow: a ConfigMap, a webhook, a
 * custom resource. It took effect, the control plane did not make it, and it has no `facts`. */
static inline bool observation_is_other_write(const struct observation *observation)
{
    return observation->details->resource != NULL;
}

#endif
