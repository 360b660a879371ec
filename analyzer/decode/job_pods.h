/* The pods of Jobs and their like can be most of a log, and next to nothing asks about them.
 *
 * Of such a pod only the writes that make it an endpoint or end that are kept, as compressed text.
 * They are decoded at the end if a Service selects the pod, or a dump holds it. Its Events, its
 * Binding and the rest of its status are dropped. A pod with a priority above 0 may preempt others,
 * and is kept like any other.
 *
 * An Event or a bare patch does not show whose its pod is, so that goes by the pod's name. Another
 * thread may learn the name later, so whatever is dropped early would be dropped at the end too. */
#ifndef ROLLAUDIT_DECODE_JOB_PODS_H
#define ROLLAUDIT_DECODE_JOB_PODS_H

#include "base/key_set.h"
#include "record_store.h"

#include <pthread.h>

/* Shared by the threads of one reading. */
struct job_pods {
    pthread_mutex_t lock;
    struct key_set known;
    struct key_set namespaces; /* in which there are any */
};

void job_pods_begin(struct job_pods *pods);
void job_pods_end(struct job_pods *pods);

/* They hold only within this process, and are never 0. An Event is named after its object. */
uint64_t pod_key(struct span namespace, struct span name);
uint64_t pod_key_of_event(struct span namespace, struct span event_name);

bool job_pods_have(struct job_pods *pods, uint64_t key);

/* Only once all threads are done. */
bool job_pods_are_in(const struct job_pods *pods, symbol namespace);

/* The key of the pod that a logged write is about; else 0. */
uint64_t observation_pod_key(const struct observation *observation);

/* Whether nothing needs that write, should its pod be a Job's. */
bool observation_is_incidental(const struct observation *observation);

struct body_parts;
struct decoder;

/* A finished write to one pod, in the record that the decoder has loaded. */
struct pod_write {
    struct span namespace, name, uri; /* decoded */
    struct span request;              /* raw */
    const struct body_parts *answer;
    enum verb verb;
    enum subresource subresource;
    moment at;
};

/* True if the pod is a Job's, and the write was set aside or dropped. */
bool take_if_job_pod(struct decoder *decoder, const struct pod_write *write);

/* The same for the loaded record of an extract, which needs no decoding where it names the pod. */
bool take_if_named_job_pod(struct decoder *decoder);

/* At the end: drops the observations that were made of such pods, and has `decoder` make those that
 * are asked for from `blocks`. The decoders are all those of the reading. */
void job_pods_settle(struct decoder *const *decoders, size_t count, const record_blocks *blocks);

#endif
