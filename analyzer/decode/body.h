/* An object's body, in a log or a dump, and the facts that it gives. */
#ifndef ROLLAUDIT_DECODE_BODY_H
#define ROLLAUDIT_DECODE_BODY_H

#include "decoder.h"
#include "kube/workload_kind.h"

#define FACTS_OF_METADATA                                                                          \
    (FACT_LABELS | FACT_ANNOTATIONS | FACT_OWNER | FACT_CREATED | FACT_DELETING | FACT_GENERATION)

/* The raw values of the members that all kinds share. */
struct body_parts {
    struct span whole, kind, api_version, metadata, spec, status, items;

    /* Of the metadata. */
    struct span name, generate_name, namespace, uid, version, generation, self_link;
    struct span created, deleting, grace_seconds, labels, annotations, owners, managed_fields;
};

void body_split(struct decoder *decoder, struct span body, struct body_parts *parts);

/* `known` says which facts the body can be trusted for; the others stay unset. */
const struct facts *facts_of_object(struct decoder *decoder, enum kind kind,
                                    const struct body_parts *body, unsigned known);

/* Of a Scale, or of a patch to one; NULL where that leaves the count open. */
const struct facts *facts_of_scale(struct decoder *decoder, const struct body_parts *body,
                                   bool is_patch);
const struct facts *facts_of_binding(struct decoder *decoder, const struct body_parts *body);
const struct facts *facts_of_pod_status_patch(struct decoder *decoder,
                                              const struct body_parts *body);

/* Sets all to absent, and padding to zero. */
void facts_clear(struct facts *facts);

/* The controller among ownerReferences, or NULL. */
const struct owner *decode_owner(struct decoder *decoder, struct span references);

/* A condition to look for, and where to put it. */
struct wanted_condition {
    const char *type;
    const struct condition **place;
};

void decode_conditions(struct decoder *decoder, struct span conditions, bool is_patch,
                       const struct wanted_condition *wanted, size_t count);

/* Of a workload or a ReplicaSet. */
const struct workload_status *workload_status(struct decoder *decoder, enum kind kind,
                                              struct span value);

/* Sets `spec` and `revision`; each stays unset where it is damaged. */
void add_revision_facts(struct decoder *decoder, const struct body_parts *body,
                        struct facts *facts);

/* Whether `facts.spec` has this field of a container, where the pod has a controller. */
bool container_field_is_kept(struct span key);

/* Sets `spec` and `pod`. The owner must be set already. */
void add_pod_facts(struct decoder *decoder, const struct body_parts *body, struct facts *facts);

/* The raw values of an Event of either API, or of a patch to one. */
struct event_parts {
    struct span about, about_name, about_uid, field_path;
    struct span type, reason, message, first, last, event_time, count;
    enum kind about_kind;
};

void event_split(struct decoder *decoder, struct span body, struct event_parts *parts);

/* Whether its reason alone shows that nothing needs it. */
bool event_is_routine(struct span reason);

/* Whether a rollout's story can need it. */
bool event_is_wanted(struct decoder *decoder, const struct event_parts *event);

/* `name` is the Event's own. A patch gives only `first`, `last`, `count` and `message`. */
void add_event_facts(struct decoder *decoder, const struct body_parts *body,
                     const struct event_parts *event, struct observation *observation);

#endif
