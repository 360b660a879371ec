#include "batch/snapshot.h"

#include <stdlib.h>

int presence_compare(const void *left, const void *right)
{
    const struct presence *a = left;
    const struct presence *b = right;
    int order = text_compare(a->namespace, b->namespace);
    order = order ? order : text_compare(a->kind, b->kind);
    return order ? order : text_compare(a->name, b->name);
}

bool finding_stands(const struct finding *finding)
{
    return finding->rule->group != GROUP_HISTORY || finding->is_ongoing ||
           (finding->rule->is_standing && !moment_known(finding->until));
}

struct finding sighting_finding(const struct sighting *sighting)
{
    struct finding finding = *sighting->finding;
    finding.citations.items = sighting->citations;
    finding.citations.count = finding.citations.capacity = sighting->citation_count;
    return finding;
}

bool rule_set_holds(const struct rule_set *set, const struct rule *rule)
{
    for (size_t i = 0; set && i < set->count; i++)
        if (set->items[i] == rule)
            return true;
    return false;
}

static const struct presence *find(const struct snapshot *snapshot, const char *namespace,
                                   const char *kind, const char *name)
{
    struct presence key = {.namespace = namespace, .kind = kind, .name = name};
    return snapshot->presence_count ? bsearch(&key, snapshot->presences, snapshot->presence_count,
                                              sizeof key, presence_compare)
                                    : NULL;
}

static bool is_evident(const struct presence *presence)
{
    return presence && presence->is_evident;
}

/* One of `kinds` that the witness had and the snapshot lacks; else NULL. */
static const char *lost_kind(const struct snapshot *snapshot, const struct snapshot *witness,
                             const char *namespace, kind_set kinds, bool must_be_listed)
{
    for (enum kind kind = KIND_DEPLOYMENT; kind < KIND_COUNT; kind++) {
        if (!(kinds & KIND_BIT(kind)) || !find(witness, namespace, kind_name(kind), NULL))
            continue;
        const struct presence *presence = find(snapshot, namespace, kind_name(kind), NULL);
        if (must_be_listed ? !is_evident(presence) : !presence)
            return kind_name(kind);
    }
    return NULL;
}

/* A dump leaves most history rules undecided, but that is about the past. If it is as full as the
 * dump that showed the fault, it would show it again. */
static bool is_shown_by_dump(const struct snapshot *snapshot, const struct finding *finding,
                             const struct snapshot *witness)
{
    const kind_set kinds = workload_kinds() | KIND_BIT(KIND_REPLICA_SET) | KIND_BIT(KIND_POD);
    const struct subject *subject = &finding->subject;
    return finding->rule->group == GROUP_HISTORY &&
           (finding->rule->is_shown_by_dumps || !witness->has_log) &&
           is_evident(find(snapshot, subject->namespace, subject->kind, NULL)) &&
           !lost_kind(snapshot, witness, subject->namespace, kinds, true);
}

static bool is_undecided(const struct snapshot *snapshot, const struct presence *object,
                         const struct finding *finding, const struct snapshot *witness)
{
    /* A finding that is known by its start may go on under a start that is seen differently. */
    if (!finding->is_by_revision && rule_set_holds(object->ongoing, finding->rule))
        return true;
    return rule_set_holds(object->undecided, finding->rule) &&
           !is_shown_by_dump(snapshot, finding, witness);
}

bool snapshots_are_strangers(const struct snapshot *a, const struct snapshot *b)
{
    bool has_uids[2] = {false, false};
    for (size_t i = 0; i < a->presence_count; i++) {
        const struct presence *own = &a->presences[i];
        const struct presence *other =
            own->uid ? find(b, own->namespace, own->kind, own->name) : NULL;
        if (other && other->uid == own->uid)
            return false;
        has_uids[0] |= own->uid != NULL;
    }
    for (size_t i = 0; i < b->presence_count; i++)
        has_uids[1] |= b->presences[i].uid != NULL;
    return has_uids[0] && has_uids[1];
}

static const struct presence *find_subject(const struct snapshot *snapshot,
                                           const struct subject *subject)
{
    return find(snapshot, subject->namespace, subject->kind, text_or(subject->name, ""));
}

bool snapshot_holds(const struct snapshot *snapshot, const struct subject *subject)
{
    const struct presence *object = find_subject(snapshot, subject);
    return object && (object->is_listed || object->is_evident);
}

static bool lists_workloads(const struct snapshot *snapshot)
{
    for (enum kind kind = KIND_DEPLOYMENT; kind < KIND_COUNT; kind++)
        if (kind_is_workload(kind) &&
            is_evident(find(snapshot, ANY_NAMESPACE, kind_name(kind), NULL)))
            return true;
    return false;
}

/* Snapshots that are dated by their content, or not at all, may be out of order. */
static bool may_be_earlier(const struct snapshot *snapshot, const struct snapshot *witness,
                           const struct subject *subject)
{
    const struct presence *now = find_subject(snapshot, subject),
                          *then = find_subject(witness, subject);
    if (now && then && now->version && then->version)
        return now->version < then->version;
    return witness->dating == DATING_NONE && snapshot->dating != DATING_NONE;
}

/* A dump of some objects looks the same as one from after the others were deleted. So absence alone
 * is never a deletion, however many dumps repeat it. */
static struct blind_spot explain_absence(const struct snapshot *snapshot,
                                         const struct subject *subject, bool is_vouched_for)
{
    const struct presence *kind = find(snapshot, subject->namespace, subject->kind, NULL);
    const struct presence *object = find_subject(snapshot, subject);
    if (is_vouched_for || (object && object->is_deleted) ||
        (is_evident(kind) && snapshot->is_whole))
        return (struct blind_spot){.cause = BLIND_NOT};
    if (subject->namespace && !find(snapshot, subject->namespace, NULL, NULL))
        return (struct blind_spot){.cause = BLIND_NAMESPACE};
    if (is_evident(kind))
        return (struct blind_spot){BLIND_ABSENT, subject->kind};
    return (struct blind_spot){kind ? BLIND_OBJECT : BLIND_KIND, subject->kind};
}

struct blind_spot snapshot_blind_spot(const struct snapshot *snapshot,
                                      const struct finding *finding, const struct snapshot *witness,
                                      bool are_dumps_whole)
{
    const struct subject *subject = &finding->subject;
    if (snapshot->failure || snapshot->problem_count)
        return (struct blind_spot){.cause = snapshot->failure ? BLIND_FAILED : BLIND_DAMAGED};

    if (may_be_earlier(snapshot, witness, subject))
        return (struct blind_spot){.cause = BLIND_EARLIER};

    bool is_vouched_for = are_dumps_whole && lists_workloads(snapshot);
    const struct presence *kind = find(snapshot, subject->namespace, subject->kind, NULL);
    bool may_hold_it = is_evident(kind) && !kind->is_listed; /* it does not name such objects */
    if (!may_hold_it && !snapshot_holds(snapshot, subject))
        return explain_absence(snapshot, subject, is_vouched_for);

    const struct rule *rule = finding->rule;
    const char *const places[] = {subject->namespace, ANY_NAMESPACE};
    for (size_t i = 0; i < COUNT_OF(places) && (!is_vouched_for || witness->has_log); i++) {
        const char *lost =
            lost_kind(snapshot, witness, places[i], rule->needs, rule->group != GROUP_HISTORY);
        if (lost)
            return (struct blind_spot){BLIND_KIND, lost};
    }
    if (!rule_set_holds(snapshot->rules, rule))
        return (struct blind_spot){.cause = BLIND_RULE};
    const struct presence *object = find_subject(snapshot, subject);
    bool is_open = object && is_undecided(snapshot, object, finding, witness);
    return (struct blind_spot){.cause = is_open ? BLIND_UNDECIDED : BLIND_NOT};
}
