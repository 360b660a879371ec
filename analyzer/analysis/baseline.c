/* Which faults a baseline accepts. baseline_file.c reads and writes it. */
#include "analysis/baseline.h"

#include "analysis/about.h"
#include "analysis/analysis.h"
#include "analysis/fingerprint.h"

static struct span fault_key(struct arena *arena, const char *fingerprint, const char *about)
{
    return span_of(about ? arena_format(arena, "%s %s", fingerprint, about) : fingerprint);
}

static void add_entry(struct arena *arena, struct baseline *baseline, struct baseline_entry entry)
{
    struct span key = fault_key(arena, entry.fingerprint, entry.about);
    void **slot = table_slot(arena, &baseline->by_fault, key.data, key.length);
    struct baseline_entry *known = *slot;
    while (known && !text_equal(known->subject.cluster, entry.subject.cluster))
        known = known->next;
    if (known) {
        known->count += entry.count;
        known->severity = GREATER(known->severity, entry.severity);
    } else {
        entry.next = *slot;
        *slot = arena_copy(arena, &entry, sizeof entry);
        LIST_PUSH(arena, baseline->entries, *slot);
    }
}

static void add_finding(struct arena *arena, struct baseline *baseline,
                        const struct finding *finding)
{
    const struct subject *subject = &finding->subject;
    struct baseline_entry entry = {
        .fingerprint = finding->fingerprint,
        .rule_id = finding->rule->id,
        .subject = {.cluster = subject->cluster,
                    .scope = subject->scope,
                    .kind = subject->kind,
                    .namespace = subject->namespace,
                    .name = subject->name},
        .severity = finding->severity,
        .count = 1,
    };
    text_list about = finding_about(arena, finding);
    for (size_t i = 0; i < GREATER(about.count, 1); i++) {
        entry.about = about.count ? about.items[i] : NULL;
        add_entry(arena, baseline, entry);
    }
}

static int compare_entries(const void *left, const void *right)
{
    const struct baseline_entry *a = *(struct baseline_entry *const *)left;
    const struct baseline_entry *b = *(struct baseline_entry *const *)right;
    int order = subject_compare(&a->subject, &b->subject);
    order = order ? order : text_compare(a->rule_id, b->rule_id);
    order = order ? order : text_compare(a->fingerprint, b->fingerprint);
    return order ? order : text_compare(a->about, b->about);
}

struct baseline *baseline_of(struct arena *arena, const finding_list *findings,
                             baseline_entry_list kept)
{
    struct baseline *baseline = ARENA_NEW(arena, struct baseline);
    for (size_t i = 0; i < kept.count; i++)
        add_entry(arena, baseline, *kept.items[i]);
    for (size_t i = 0; i < findings->count; i++)
        add_finding(arena, baseline, findings->items[i]);
    LIST_SORT(baseline->entries, compare_entries);
    for (size_t i = 0; i < baseline->entries.count; i++)
        baseline->entries.items[i]->index = i;
    return baseline;
}

/* A layout or a user may give a cloud's cluster its short name. */
static bool may_be_one_cluster(const char *a, const char *b)
{
    return filter_names_cluster(a, b) || filter_names_cluster(b, a);
}

/* Room that is the cluster's own is used before what any cluster may take. */
static bool take_room(const struct baseline *baseline, struct span key, size_t *uses,
                      const struct finding *finding)
{
    const struct baseline_entry *found = NULL;
    for (const struct baseline_entry *entry = table_get(&baseline->by_fault, key.data, key.length);
         entry; entry = entry->next) {
        bool has_room = uses[entry->index] < entry->count && finding->severity <= entry->severity &&
                        may_be_one_cluster(entry->subject.cluster, finding->subject.cluster);
        if (has_room && (!found || !found->subject.cluster))
            found = entry;
    }
    if (found)
        uses[found->index]++;
    return found != NULL;
}

static bool has_room_for(const struct baseline *baseline, struct arena *arena, size_t *uses,
                         const struct finding *finding)
{
    text_list about = finding_about(arena, finding);
    size_t known = 0;
    for (size_t i = 0; i < about.count; i++)
        known += take_room(baseline, fault_key(arena, finding->fingerprint, about.items[i]), uses,
                           finding);
    return (known && known == about.count) ||
           take_room(baseline, span_of(finding->fingerprint), uses, finding);
}

/* A folder becomes a scope with no change of its own, when another defines the same object. */
bool baseline_absorbs(const struct baseline *baseline, struct arena *arena, size_t *uses,
                      const struct finding *finding)
{
    if (has_room_for(baseline, arena, uses, finding))
        return true;
    if (!baseline->path || !finding->subject.scope)
        return false;
    struct finding unscoped = *finding;
    unscoped.subject.scope = NULL;
    unscoped.fingerprint = fingerprint_of(arena, &unscoped);
    return has_room_for(baseline, arena, uses, &unscoped);
}

/* Of the objects that the filter keeps, by fingerprint_of_check() with no rule. */
static struct table kept_objects(struct arena *arena, const struct analysis *analysis,
                                 const struct filter *filter)
{
    struct table kept = {0};
    for (size_t i = 0; i < analysis->objects.count; i++) {
        struct subject subject = subject_of_object(&analysis->objects.items[i]);
        uint64_t key = fingerprint_of_check(NULL, &subject);
        if (filter_keeps_subject(filter, &subject))
            *table_slot(arena, &kept, TABLE_KEY(key)) = arena;
    }
    return kept;
}

/* An entry has no labels, owner or time, so for those only its object in the input can speak. */
baseline_entry_list baseline_outside(struct arena *arena, const struct baseline *old,
                                     const struct analysis *analysis, const struct filter *filter)
{
    struct filter by_place = filter_none();
    by_place.cluster = filter->cluster;
    by_place.namespace = filter->namespace;
    struct table kept = kept_objects(arena, analysis, filter);
    struct table refound = {0};
    for (size_t i = 0; i < analysis->findings.count; i++) {
        const struct finding *finding = analysis->findings.items[i];
        if (filter_keeps_finding(filter, finding))
            *table_slot(arena, &refound, finding->fingerprint, strlen(finding->fingerprint)) =
                arena;
    }

    baseline_entry_list outside = {0};
    for (size_t i = 0; i < old->entries.count; i++) {
        struct baseline_entry *entry = old->entries.items[i];
        const struct rule *rule = rule_find(entry->rule_id);
        uint64_t key = fingerprint_of_check(NULL, &entry->subject);
        bool is_picked =
            (!filter->selector && !filter->workload) || table_get(&kept, TABLE_KEY(key));
        bool is_in_window = !filter_has_window(filter) || !rule || rule->group != GROUP_HISTORY;
        bool is_refound = table_get(&refound, entry->fingerprint, strlen(entry->fingerprint));
        if (!filter_keeps_subject(&by_place, &entry->subject) ||
            !(is_refound || (is_picked && is_in_window)))
            LIST_PUSH(arena, outside, entry);
    }
    return outside;
}
