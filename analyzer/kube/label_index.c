#include "label_index.h"

#include "base/table.h"
#include "kube/definitions.h"
#include "kube/placeholder.h"

/* One set of labels that a member's pods have, or may have. */
struct carrier {
    struct member *member;
    struct pod_labels labels;
    enum match ceiling; /* the most that matching these labels shows */
    uint32_t last_search;
};

struct posting {
    struct carrier *carrier;
    struct posting *next;
};

/* Carriers in the set's order. */
struct postings {
    struct posting *first, *last;
    size_t count;
};

/* The carriers of one label key. */
struct label_postings {
    struct postings all;
    struct postings open; /* whose value is not known */
    struct table by_value;
};

struct label_index {
    struct arena *scratch;
    struct postings all;
    struct postings open; /* whose labels are a placeholder as a whole */
    struct table by_key;
    uint32_t search_count;
    LIST(const struct postings *) candidates;
    LIST(struct selected) found;
};

static void post(struct arena *arena, struct postings *postings, struct carrier *carrier)
{
    struct posting *posting = ARENA_NEW(arena, struct posting);
    posting->carrier = carrier;
    if (postings->last)
        postings->last->next = posting;
    else
        postings->first = posting;
    postings->last = posting;
    postings->count++;
}

static void *entry_for(struct arena *arena, struct table *table, const char *key, size_t size)
{
    void **slot = table_slot(arena, table, key, strlen(key));
    if (!*slot)
        *slot = arena_alloc(arena, 1, size);
    return *slot;
}

/* A NULL value stands for any. */
static void post_label(struct label_index *index, struct carrier *carrier, const char *key,
                       const char *value)
{
    struct arena *arena = index->scratch;
    struct label_postings *label = entry_for(arena, &index->by_key, key, sizeof *label);
    post(arena, &label->all, carrier);
    if (!value || text_is_placeholder(value))
        post(arena, &label->open, carrier);
    else
        post(arena, entry_for(arena, &label->by_value, value, sizeof(struct postings)), carrier);
}

static void add_carrier(struct label_index *index, struct member *member, const struct node *labels,
                        enum match ceiling)
{
    const struct object *object = member->object;
    const struct member *partner = member->maker ? member->maker->partner : NULL;
    struct carrier *carrier = ARENA_NEW(index->scratch, struct carrier);
    *carrier = (struct carrier){
        .member = member,
        .labels = {node_index_of(index->scratch, labels),
                   partner ? KIND_ARGO_ROLLOUT : object->kind, object->name},
        .ceiling = ceiling,
    };
    post(index->scratch, &index->all, carrier);
    if (node_is_placeholder(labels))
        post(index->scratch, &index->open, carrier);
    if (node_is(labels, NODE_MAP)) {
        NODE_EACH (label, labels)
            post_label(index, carrier, label->key, label_value(label));
    }
    /* A StatefulSet is filed under its name, which is the stem of all its pods' names. */
    for (const char *const *key = controller_label_keys(carrier->labels.maker); *key; key++)
        post_label(index, carrier, *key, strcmp(*key, POD_NAME_LABEL) ? NULL : object->name);
}

/* An operator may copy any map of labels in its resource onto the pods that it makes. */
static void add_custom_labels(struct label_index *index, struct member *member,
                              const struct node *node)
{
    NODE_EACH (child, node) {
        bool is_labels = text_equal(child->key, "labels") || text_ends_with(child->key, "Labels");
        if (is_labels && node_is(child, NODE_MAP) && !text_equal(child->key, "matchLabels"))
            add_carrier(index, member, child, MATCH_UNKNOWN);
        else
            add_custom_labels(index, member, child);
    }
}

/* Argo labels a Rollout's pods by their part in the release. */
static void add_rollout_roles(struct label_index *index, struct member *member,
                              const struct member *rollout)
{
    static const char *const paths[] = {
        "strategy.canary.canaryMetadata.labels",
        "strategy.canary.stableMetadata.labels",
        "strategy.blueGreen.activeMetadata.labels",
        "strategy.blueGreen.previewMetadata.labels",
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const struct node *added = node_at(rollout->spec, paths[i]);
        const struct node *written = member->maker->pod.labels;
        if (!node_is(added, NODE_MAP) || !node_is(written, NODE_MAP) || !node_count(written))
            continue;
        struct node *merged = arena_copy(index->scratch, written, sizeof *written);
        struct node *children =
            ARENA_ARRAY(index->scratch, struct node, (size_t)written->length + added->length);
        memcpy(children, written->children, written->length * sizeof *children);
        NODE_EACH (label, added)
            children[merged->length++] = *label;
        merged->children = children;
        add_carrier(index, member, merged, MATCH_SOME);
    }
}

static void add_member(struct label_index *index, struct member *member)
{
    const struct object *object = member->object;
    const struct pod_maker *maker = member->maker;
    if (object->kind == KIND_CUSTOM)
        add_custom_labels(index, member, object->root);
    if (!maker || (object->kind == KIND_REPLICA_SET && object->owner && maker->most == 0))
        return;

    if (maker->pod.node) {
        add_carrier(index, member, maker->pod.labels, MATCH_ALL);
        if (object->kind == KIND_ARGO_ROLLOUT || maker->partner)
            add_rollout_roles(index, member, maker->partner ? maker->partner : member);
    } else if (object->kind == KIND_ARGO_ROLLOUT && !maker->partner) {
        /* Its template is elsewhere, but has at least the labels that it selects. */
        add_carrier(index, member, node_at(member->spec, "selector.matchLabels"), MATCH_UNKNOWN);
    }
}

struct label_index *label_index_build(struct arena *scratch, struct member_range members)
{
    struct label_index *index = ARENA_NEW(scratch, struct label_index);
    index->scratch = scratch;
    for (size_t i = 0; i < members.count; i++)
        add_member(index, &members.items[i]);
    return index;
}

static size_t add_candidates(struct label_index *index, const struct postings *postings)
{
    if (!postings)
        return 0;
    LIST_PUSH(index->scratch, index->candidates, postings);
    return postings->count;
}

/* Makes the candidates those that could meet `requirement` (NULL: all), and counts them. */
static size_t gather_candidates(struct label_index *index, const struct requirement *requirement)
{
    index->candidates.count = 0;
    if (!requirement)
        return add_candidates(index, &index->all);
    size_t count = add_candidates(index, &index->open);
    const char *key = requirement->key;
    const struct label_postings *label = table_get(&index->by_key, key, strlen(key));
    if (!label)
        return count;
    if (requirement->test == SELECTOR_EXISTS)
        return count + add_candidates(index, &label->all);

    count += add_candidates(index, &label->open);
    for (size_t i = 0; i < requirement->values.count; i++) {
        const char *value = requirement->values.items[i];
        count += add_candidates(index, table_get(&label->by_value, value, strlen(value)));
        if (strcmp(key, POD_NAME_LABEL) == 0)
            count +=
                add_candidates(index, table_get(&label->by_value, value, pod_name_stem(value)));
    }
    return count;
}

static const struct requirement *rarest_requirement(struct label_index *index,
                                                    const struct selector *selector)
{
    const struct requirement *rarest = NULL;
    size_t fewest = index->all.count;
    for (size_t i = 0; i < selector->requirements.count; i++) {
        const struct requirement *requirement = &selector->requirements.items[i];
        bool needs_label = requirement->test == SELECTOR_IN || requirement->test == SELECTOR_EXISTS;
        if (!needs_label || requirement->has_placeholder)
            continue;
        size_t count = gather_candidates(index, requirement);
        if (count < fewest) {
            fewest = count;
            rarest = requirement;
        }
    }
    return rarest;
}

static void try_candidates(struct label_index *index, const struct selector *selector,
                           size_t workload_limit)
{
    const struct member *last_workload = NULL;
    index->found.count = 0;
    index->search_count++;
    for (size_t i = 0; i < index->candidates.count; i++) {
        for (const struct posting *at = index->candidates.items[i]->first; at; at = at->next) {
            struct carrier *carrier = at->carrier;
            if (carrier->last_search == index->search_count)
                continue;
            carrier->last_search = index->search_count;
            enum match match = pod_labels_match(&carrier->labels, selector);
            match = LESSER(match, carrier->ceiling);
            if (match == MATCH_NONE)
                continue;
            LIST_PUSH(index->scratch, index->found, (struct selected){carrier->member, match});
            if (match != MATCH_ALL || !carrier->member->is_workload ||
                (last_workload && member_is_same_object(last_workload, carrier->member)))
                continue;
            last_workload = carrier->member;
            if (--workload_limit == 0)
                return;
        }
    }
}

/* By member, and its best match first. */
static int compare_selected(const void *left, const void *right)
{
    const struct selected *a = left, *b = right;
    return a->member != b->member ? COMPARE(a->member, b->member) : COMPARE(b->match, a->match);
}

static bool has_foreign_key(const struct label_index *index, const struct selector *selector)
{
    for (size_t i = 0; i < selector->requirements.count; i++) {
        const char *key = selector->requirements.items[i].key;
        if (!table_get(&index->by_key, key, strlen(key)))
            return true;
    }
    return false;
}

struct selection label_index_select(struct arena *arena, struct label_index *index,
                                    const struct selector *selector, size_t workload_limit)
{
    gather_candidates(index, rarest_requirement(index, selector));
    try_candidates(index, selector, workload_limit);
    LIST_SORT(index->found, compare_selected);

    selected_list matches = {ARENA_ARRAY(arena, struct selected, index->found.count),
                             .capacity = index->found.count};
    for (size_t i = 0; i < index->found.count; i++) {
        if (i == 0 || index->found.items[i].member != index->found.items[i - 1].member)
            LIST_PUSH(arena, matches, index->found.items[i]);
    }
    return (struct selection){
        .matches = matches, .has_foreign_key = !matches.count && has_foreign_key(index, selector)};
}
