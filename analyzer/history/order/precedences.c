/* Pairs of writes whose order is known without any clock: from their resourceVersions, or because
 * one is the cause of the other. */
#include "base/key_set.h"
#include "history/order/clocks.h"
#include "history/order/order.h"
#include "kube/workload_kind.h"

#include <stdlib.h>

/* It repeats what the passes need, since the write itself is out of the cache by then. */
struct versioned_write {
    const struct observation *write;
    symbol uid;
    uint64_t version;
    uint32_t epoch; /* versions are comparable only within one */
    bool is_sure;   /* to have made its version */
};

typedef LIST(struct versioned_write) versioned_write_list;

static int compare_sources(const struct observation *a, const struct observation *b)
{
    int order = source_compare(&a->source, &b->source);
    return order ? order : text_compare(a->source.audit_id, b->source.audit_id);
}

static int by_version(const void *left, const void *right)
{
    const struct versioned_write *a = left, *b = right;
    if (a->epoch != b->epoch)
        return COMPARE(a->epoch, b->epoch);
    return a->version != b->version ? COMPARE(a->version, b->version)
                                    : compare_sources(a->write, b->write);
}

/* A write that changes nothing is answered with an old version. A patch is known to have made its
 * version only if no other request shows that, and the object had a lower one on record. */
static void keep_sure_writes(versioned_write_list *writes)
{
    struct key_set seen = {0};
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < writes->count; first = end) {
        const struct versioned_write *run = &writes->items[first], *sure = NULL;
        bool is_alone = true;
        for (; end < writes->count && writes->items[end].version == run->version &&
               writes->items[end].epoch == run->epoch;
             end++) {
            const struct versioned_write *next = &writes->items[end];
            is_alone &= next == run ||
                        text_equal(next->write->source.audit_id, run->write->source.audit_id);
            if (!sure && next->is_sure)
                sure = next;
        }
        bool has_earlier = run->uid && !key_set_add(&seen, key_of_bytes(TABLE_KEY(run->uid)));
        if (!sure && is_alone && has_earlier && run->write->verb != VERB_UPDATE)
            sure = run;
        if (sure)
            writes->items[kept++] = *sure;
    }
    writes->count = kept;
    key_set_free(&seen);
}

/* Frees the writes, which are those of one etcd. */
static void add_sequence(precedence_list *precedences, versioned_write_list writes)
{
    LIST_SORT(writes, by_version);
    keep_sure_writes(&writes);
    for (size_t i = 1; i < writes.count; i++) {
        if (writes.items[i - 1].epoch == writes.items[i].epoch)
            LIST_PUSH(NULL, *precedences,
                      (struct precedence){writes.items[i - 1].write, writes.items[i].write});
    }
    free(writes.items);
}

/* Large clusters keep Events in an etcd of their own. */
void precedences_by_version(const observation_list *observations,
                            const struct cluster_coverage *coverage, precedence_list *precedences)
{
    versioned_write_list events = {0}, others = {0};
    for (size_t i = 0; i < observations->count; i++) {
        const struct observation *write = observation_in_turn(observations, i);
        versioned_write_list *writes = write->kind == KIND_EVENT ? &events : &others;
        if (is_timed_write(write) && stored_version(write))
            LIST_PUSH(NULL, *writes,
                      (struct versioned_write){write, write->uid, write->version,
                                               (uint32_t)coverage_epoch_at(coverage, write->at),
                                               surely_stores(write)});
    }
    add_sequence(precedences, others);
    add_sequence(precedences, events);
}

/* The first record of each turn in a pod's life. */
struct pod_turns {
    const struct observation *creation, *binding, *started, *ready, *removal, *stopping;
    bool has_other_removal;
};

/* An owner whose creation is on record, and so all its pods are. */
struct brood {
    bool is_born;
    LIST(const struct pod_turns *) pods;
    observation_list full_statuses; /* in which every pod is ready */
};

/* The first records under a workload's name. */
struct debut {
    const struct observation *creation, *status;
    bool has_other_life; /* or may have */
};

struct lives {
    struct arena *scratch;
    struct table pods, broods, debuts;
};

static int compare_arrivals(const struct observation *a, const struct observation *b)
{
    return a->received != b->received ? COMPARE(a->received, b->received) : compare_sources(a, b);
}

static void keep_first(const struct observation **first, const struct observation *write)
{
    if (!*first || compare_arrivals(write, *first) < 0)
        *first = write;
}

/* Only a generated name is never used again. */
static bool has_generated_name(const struct observation *pod)
{
    size_t length = generated_prefix(pod->name).length;
    return length && pod->name[length - 1] == '-' &&
           !pod->name[length + strspn(pod->name + length, "bcdfghjklmnpqrstvwxz2456789")];
}

static void note_pod(struct lives *lives, const struct observation *write)
{
    symbol key[] = {write->namespace, has_generated_name(write) ? write->name : write->uid};
    if (!key[1])
        return;
    void **slot = table_slot(lives->scratch, &lives->pods, TABLE_KEY(key));
    struct pod_turns *pod = *slot = *slot ? *slot : ARENA_NEW(lives->scratch, struct pod_turns);
    const struct facts *facts = write->facts;
    if (is_creation(write)) {
        keep_first(&pod->creation, write);
    } else if (write->subresource == SUBRESOURCE_BINDING) {
        keep_first(&pod->binding, write);
    } else if (actor_role(write->actor) == ROLE_KUBELET) {
        keep_first(&pod->started, write);
        if (write->verb == VERB_DELETE ||
            (write->body == BODY_STORED && moment_known(facts->deleting)))
            keep_first(&pod->stopping, write);
        else if (facts && facts->pod && facts->pod->ready &&
                 facts->pod->ready->status == TRUTH_YES &&
                 (write->body == BODY_PATCH || moment_known(facts->pod->ready->since)))
            keep_first(&pod->ready, write);
    } else if (observation_is_removal(write)) {
        pod->has_other_removal |=
            pod->removal && !text_equal(pod->removal->source.audit_id, write->source.audit_id);
        keep_first(&pod->removal, write);
    }
}

static struct brood *brood_of(struct lives *lives, symbol uid)
{
    void **slot = table_slot(lives->scratch, &lives->broods, TABLE_KEY(uid));
    return *slot = *slot ? *slot : ARENA_NEW(lives->scratch, struct brood);
}

static void note_owner(struct lives *lives, const struct observation *write)
{
    const struct workload_status *status =
        write->body == BODY_STORED && write->facts ? write->facts->workload : NULL;
    if (is_creation(write) && write->body == BODY_STORED)
        brood_of(lives, write->uid)->is_born = true;
    else if (status && status->ready > 0 && status->ready == status->replicas) {
        struct brood *brood = brood_of(lives, write->uid);
        LIST_PUSH(lives->scratch, brood->full_statuses, write);
    }
}

/* The status of a second life shows under another uid. */
static void note_debut(struct lives *lives, const struct observation *write)
{
    const uintptr_t key[] = {(uintptr_t)write->namespace, (uintptr_t)write->name, write->kind};
    void **slot = table_slot(lives->scratch, &lives->debuts, key, sizeof key);
    struct debut *debut = *slot = *slot ? *slot : ARENA_NEW(lives->scratch, struct debut);
    debut->has_other_life |= write->verb >= VERB_DELETE;
    if (is_creation(write)) {
        keep_first(&debut->creation, write);
    } else if (write->subresource == SUBRESOURCE_STATUS && write->uid) {
        debut->has_other_life |= debut->status && debut->status->uid != write->uid;
        keep_first(&debut->status, write);
    }
}

static void add_cause(precedence_list *precedences, const struct observation *cause,
                      const struct observation *effect)
{
    if (cause && effect)
        LIST_PUSH(NULL, *precedences, (struct precedence){cause, effect});
}

static int by_creation(const void *left, const void *right)
{
    return compare_arrivals((*(struct pod_turns *const *)left)->creation,
                            (*(struct pod_turns *const *)right)->creation);
}

static int by_arrival(const void *left, const void *right)
{
    return compare_arrivals(*(struct observation *const *)left,
                            *(struct observation *const *)right);
}

/* A status that counts as many ready pods as were ever created follows the readiness of each. One
 * controller writes both, so by one clock. */
static void add_readiness(precedence_list *precedences, struct brood *brood)
{
    LIST_SORT(brood->pods, by_creation);
    LIST_SORT(brood->full_statuses, by_arrival);
    for (size_t i = 0, created = 0, linked = 0; brood->is_born && i < brood->full_statuses.count;
         i++) {
        const struct observation *status = brood->full_statuses.items[i];
        while (created < brood->pods.count &&
               brood->pods.items[created]->creation->received < status->received)
            created++;
        for (; (size_t)status->facts->workload->ready == created && linked < created; linked++)
            add_cause(precedences, brood->pods.items[linked]->ready, status);
    }
}

void precedences_by_cause(struct arena *scratch, const observation_list *observations,
                          precedence_list *precedences)
{
    struct lives lives = {.scratch = scratch};
    for (size_t i = 0; i < observations->count; i++) {
        const struct observation *write = observations->items[i];
        if (!is_timed_write(write) || !write->name)
            continue;
        if (write->kind == KIND_POD)
            note_pod(&lives, write);
        else if (kind_owns(write->kind, KIND_POD) && write->uid)
            note_owner(&lives, write);
        if (kind_is_workload(write->kind))
            note_debut(&lives, write);
    }
    for (size_t i = 0; i < lives.debuts.entries.count; i++) {
        const struct debut *debut = lives.debuts.entries.items[i].value;
        if (!debut->has_other_life)
            add_cause(precedences, debut->creation, debut->status);
    }
    for (size_t i = 0; i < lives.pods.entries.count; i++) {
        const struct pod_turns *pod = lives.pods.entries.items[i].value;
        add_cause(precedences, pod->creation, pod->binding);
        add_cause(precedences, pod->binding, pod->started);
        if (pod->binding && !pod->has_other_removal)
            add_cause(precedences, pod->removal, pod->stopping);
        const struct facts *facts = pod->creation ? pod->creation->facts : NULL;
        if (facts && facts->owner) {
            struct brood *brood = brood_of(&lives, facts->owner->uid);
            LIST_PUSH(scratch, brood->pods, pod);
        }
    }
    for (size_t i = 0; i < lives.broods.entries.count; i++)
        add_readiness(precedences, lives.broods.entries.items[i].value);
}
