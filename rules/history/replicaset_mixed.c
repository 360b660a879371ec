#include "support/history_finding.h"
#include "support/needs.h"

/* One container of one active pod, for as long as it has one image. */
struct tenure {
    const char *container, *image;
    struct interval when;
    const struct state *state;
    size_t order;
};

typedef LIST(struct tenure) tenure_list;

static const struct spec *running_spec(const struct life *replica_set, const struct state *state)
{
    bool runs = state->owner == replica_set && !state->is_gone && !state->is_inferred &&
                state->standing.active == TRUTH_YES;
    return runs ? state->spec : NULL;
}

/* Siblings share one spec, so nearly every ReplicaSet is cleared by comparing pointers. */
static bool has_several_specs(const struct life *replica_set)
{
    const struct spec *first = NULL;
    for (size_t i = 0; i < replica_set->owned.count; i++) {
        const struct life *pod = replica_set->owned.items[i];
        for (size_t s = 0; s < pod->states.count; s++) {
            const struct spec *spec = running_spec(replica_set, &pod->states.items[s]);
            if (spec && first && spec != first)
                return true;
            first = first ? first : spec;
        }
    }
    return false;
}

static void add_tenures(struct arena *arena, const struct life *replica_set, const struct life *pod,
                        tenure_list *tenures)
{
    const struct state *last = life_last_state(pod);
    for (const struct state *state = pod->states.items; state <= last; state++) {
        const struct state *first = state;
        const struct spec *spec = running_spec(replica_set, first);
        while (state < last && running_spec(replica_set, state + 1) == spec)
            state++;
        struct interval when = {first->at, state < last ? state[1].at : MOMENT_NEVER};
        NODE_EACH (container, spec ? node_get(spec->root, "containers") : NULL) {
            struct tenure tenure = {node_string(node_get(container, "name")),
                                    node_string(node_get(container, "image")), when, first,
                                    tenures->count};
            if (tenure.container && tenure.image)
                LIST_PUSH(arena, *tenures, tenure);
        }
    }
}

static int compare_tenures(const void *left, const void *right)
{
    const struct tenure *a = left, *b = right;
    int order = strcmp(a->container, b->container);
    if (!order)
        order = COMPARE(a->when.from, b->when.from);
    return order ? order : COMPARE(a->order, b->order);
}

struct mix {
    const struct tenure *older, *newer;
    moment until;
};

/* The last stretch in which one container had two images. `longest` is the tenure that lasts
 * longest so far, and `rival` the one that does among those with another image. */
static struct mix find_mix(const struct tenure *tenures, size_t count)
{
    struct mix mix = {0};
    const struct tenure *longest = tenures, *rival = NULL;
    for (const struct tenure *next = tenures + 1; next < tenures + count; next++) {
        bool is_same = text_equal(next->image, longest->image);
        const struct tenure *other = is_same ? rival : longest;
        if (other && other->when.until > next->when.from) {
            moment until = LESSER(other->when.until, next->when.until);
            if (!mix.older || next->when.from > mix.until)
                mix = (struct mix){other, next, until};
            mix.until = GREATER(mix.until, until);
        }
        if (next->when.until > longest->when.until) {
            rival = is_same ? rival : longest;
            longest = next;
        } else if (!is_same && (!rival || next->when.until > rival->when.until)) {
            rival = next;
        }
    }
    return mix;
}

static void report(struct verdicts *out, const struct life *replica_set, struct mix mix)
{
    moment deleting_since = life_namespace_deleted_at(replica_set);
    struct stretch stretch =
        stretch_from(replica_set->history, mix.newer->when.from, LESSER(mix.until, deleting_since));
    struct finding *finding =
        life_finding(out, replica_set, "%s pods with different images of container %s: %s and %s",
                     stretch.is_ongoing ? "runs" : "ran", mix.newer->container, mix.older->image,
                     mix.newer->image);
    finding_cover_from(finding, stretch, mix.newer->state);
    finding_identify_by_revision(finding, 0);
    finding_cite_record(out, finding, mix.newer->state->proof, mix.newer->image);
    finding_cite_record(out, finding, mix.older->state->proof, mix.older->image);
}

static void judge(struct verdicts *out, const struct life *replica_set)
{
    struct arena arena = {0};
    tenure_list tenures = {0};
    for (size_t i = 0; i < replica_set->owned.count; i++)
        add_tenures(&arena, replica_set, replica_set->owned.items[i], &tenures);
    LIST_SORT(tenures, compare_tenures);

    struct mix latest = {0};
    for (size_t first = 0, end = 0; first < tenures.count; first = end) {
        while (end < tenures.count &&
               text_equal(tenures.items[end].container, tenures.items[first].container))
            end++;
        struct mix mix = find_mix(&tenures.items[first], end - first);
        if (mix.older && (!latest.older || mix.until > latest.until))
            latest = mix;
    }
    if (latest.older)
        report(out, replica_set, latest);
    arena_free(&arena);
}

static void check(struct verdicts *out, const struct history *history)
{
    for (size_t i = 0; i < history->lives.count; i++) {
        const struct life *life = history->lives.items[i];
        if (life->kind == KIND_REPLICA_SET && has_several_specs(life))
            judge(out, life);
    }
    evidence_require_of_all(out, history, NEED_LAST_PODS);
}

const struct rule rule_replicaset_mixed = {
    .id = "replicaset-mixed",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "Pods of one ReplicaSet run different images of one container",
    .why = "A ReplicaSet never compares its pods with its template. After an edit, an adoption or "
           "a change of injector, versions run side by side while every status reads healthy.",
    .fix = "Put the pods under a Deployment and roll it out, or delete the pods that differ.",
    .on = WORKLOADS_WITH_SETS,
    .needs = KIND_BIT(KIND_REPLICA_SET) | KIND_BIT(KIND_POD),
    .is_standing = true,
    .check_namespace = check,
};
