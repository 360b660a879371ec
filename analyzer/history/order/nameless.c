/* Writes that name no object: a pod created under a generated name, and a deletecollection, each
 * logged without its answer. */
#include "history/order/order.h"

/* The API server keeps this much of a generateName, and adds this many characters. */
enum { PREFIX_LIMIT = 58, SUFFIX_LENGTH = 5 };

/* The creations under one prefix. Those before `next` are taken, or older than any pod to come. */
struct queue {
    life_entry_list creations;
    size_t next;
    life_entry_list waiting;
};

struct span generated_prefix(symbol pod_name)
{
    struct span name = symbol_span(pod_name);
    name.length = name.length > SUFFIX_LENGTH ? name.length - SUFFIX_LENGTH : 0;
    return name;
}

struct span kept_prefix(struct span generate_name)
{
    generate_name.length = LESSER(generate_name.length, PREFIX_LIMIT);
    return generate_name;
}

/* When the pod first left a trace that has a finer time than its creationTimestamp. */
static moment first_trace(const struct tracked_object *pod)
{
    const struct working_state *working = pod->working;
    moment at = working->entries.count ? working->entries.items[0].at : MOMENT_NEVER;
    for (size_t i = 0; i < pod->life.events.count; i++)
        at = LESSER(at, pod->life.events.items[i]->event->first + CLOCK_SLACK);
    if (working->mentions.count)
        at = LESSER(at, working->mentions.items[0]->event->last + CLOCK_SLACK);
    return moment_known(pod->life.created) ? LESSER(at, pod->life.created + CLOCK_SLACK) : at;
}

struct candidate {
    struct tracked_object *pod;
    moment trace;
};

static int by_trace(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return a->trace != b->trace ? COMPARE(a->trace, b->trace)
                                : text_compare(a->pod->life.name, b->pod->life.name);
}

/* The earliest that the pod can have been created, or MOMENT_NEVER if it is not new. */
static moment earliest_birth(const struct tracked_object *pod, moment trace)
{
    if (moment_known(pod->life.created))
        return pod->life.created - SECOND;
    if (!pod->working->entries.count)
        return trace - FIRST_TRACE_LAG;
    const struct observation *first = pod->working->entries.items[0].observation;
    if (actor_role(first->actor) == ROLE_SCHEDULER && first->verb != VERB_DELETE)
        return MOMENT_UNKNOWN;
    return first->subresource == SUBRESOURCE_STATUS ? trace - FIRST_TRACE_LAG : MOMENT_NEVER;
}

static void give_birth(struct builder *builder, struct tracked_object *pod,
                       struct life_entry creation)
{
    observation_list *records = &pod->life.records;
    LIST_PUSH(builder->arena, *records, creation.observation);
    memmove(records->items + 1, records->items, (records->count - 1) * sizeof *records->items);
    records->items[0] = creation.observation;
    tracked_insert(&builder->scratch, pod, creation);
    pod->life.created = creation.at;
}

/* Pods of one ReplicaSet are alike, so any waiting creation serves; the latest is the likeliest. */
static bool take_creation(struct builder *builder, struct queue *queue, struct candidate candidate)
{
    if (!queue)
        return false;
    for (; queue->next < queue->creations.count &&
           queue->creations.items[queue->next].observation->received <= candidate.trace;
         queue->next++)
        LIST_PUSH(&builder->scratch, queue->waiting, queue->creations.items[queue->next]);
    if (!queue->waiting.count ||
        LIST_LAST(queue->waiting).at < earliest_birth(candidate.pod, candidate.trace))
        return false;
    struct life_entry creation = queue->waiting.items[--queue->waiting.count];
    const life_entry_list *entries = &candidate.pod->working->entries;
    if (entries->count && creation.at >= entries->items[0].at) {
        creation.at = entries->items[0].at;
        creation.rank = LESSER(creation.rank, entries->items[0].rank - 1);
    }
    give_birth(builder, candidate.pod, creation);
    return true;
}

/* A pod that left no other trace still counts, under its prefix. */
static void keep_unpaired(struct builder *builder, const struct life_entry *creations, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct facts *facts = creations[i].observation->facts;
        if (facts && facts->generate_name)
            give_birth(builder,
                       tracked_new(builder, KIND_POD, facts->generate_name, NULL, creations[i].at),
                       creations[i]);
    }
}

static struct table queue_creations(struct builder *builder)
{
    struct table queues = {0};
    for (size_t i = 0; i < builder->nameless.count; i++) {
        const struct observation *write = builder->nameless.items[i].observation;
        if (write->kind != KIND_POD || !is_creation(write))
            continue;
        struct span prefix =
            kept_prefix(symbol_span(write->facts ? write->facts->generate_name : NULL));
        void **slot = table_slot(&builder->scratch, &queues, prefix.data, prefix.length);
        struct queue *queue = *slot = *slot ? *slot : ARENA_NEW(&builder->scratch, struct queue);
        LIST_PUSH(&builder->scratch, queue->creations, builder->nameless.items[i]);
    }
    return queues;
}

void pair_nameless_creations(struct builder *builder)
{
    struct table queues = queue_creations(builder);
    LIST(struct candidate) candidates = {0};
    for (size_t i = 0; queues.entries.count && i < builder->objects.count; i++) {
        struct tracked_object *pod = builder->objects.items[i];
        const life_entry_list *entries = &pod->working->entries;
        if (pod->life.kind == KIND_POD &&
            !(entries->count && is_creation(entries->items[0].observation)))
            LIST_PUSH(&builder->scratch, candidates, (struct candidate){pod, first_trace(pod)});
    }
    LIST_SORT(candidates, by_trace);
    for (size_t i = 0; i < candidates.count; i++) {
        struct span prefix = generated_prefix(candidates.items[i].pod->life.name);
        if (!take_creation(builder, table_get(&queues, prefix.data, prefix.length),
                           candidates.items[i]))
            take_creation(builder, table_get(&queues, "", 0), candidates.items[i]);
    }
    for (size_t i = 0; i < queues.entries.count; i++) {
        const struct queue *queue = queues.entries.items[i].value;
        keep_unpaired(builder, queue->waiting.items, queue->waiting.count);
        keep_unpaired(builder, queue->creations.items + queue->next,
                      queue->creations.count - queue->next);
    }
}

bool takes_whole_collection(const struct observation *deletion)
{
    const struct details *details = deletion->details;
    if (details->is_selector_unknown)
        return actor_role(deletion->actor) == ROLE_NAMESPACE_CONTROLLER;
    return text_is_empty(details->label_selector) && text_is_empty(details->field_selector);
}

static bool surely_deletes(const struct observation *write)
{
    return write->verb >= VERB_DELETE && takes_whole_collection(write);
}

/* Whether the selector takes an object is decided in its replay, when its labels are known. */
void spread_collection_deletes(struct builder *builder)
{
    for (size_t i = 0; i < builder->nameless.count; i++) {
        struct life_entry entry = builder->nameless.items[i];
        const struct observation *write = entry.observation;
        if (write->verb != VERB_DELETE_COLLECTION || write->details->is_answer_listed)
            continue;
        for (size_t j = 0; j < builder->objects.count; j++) {
            struct tracked_object *tracked = builder->objects.items[j];
            const life_entry_list *entries = &tracked->working->entries;
            bool is_over = entries->count && LIST_LAST(*entries).at < entry.at &&
                           surely_deletes(LIST_LAST(*entries).observation);
            if (tracked->life.kind == write->kind && tracked->working->first_seen < entry.at &&
                !is_over)
                tracked_insert(&builder->scratch, tracked, entry);
        }
    }
}
