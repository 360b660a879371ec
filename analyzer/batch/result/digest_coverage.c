/* What a result says about what its snapshot could have shown. */
#include "digesting.h"

#include "base/span.h"

static struct rule_set *new_rule_set(struct result_reader *reader, size_t room)
{
    return arena_alloc(&reader->scratch, 1, sizeof(struct rule_set) + room * sizeof(void *));
}

static const struct rule_set *share_rules(struct result_reader *reader, const struct rule_set *set)
{
    return share(reader, set, sizeof *set + set->count * sizeof(void *));
}

const struct rule_set *digest_rules(struct result_reader *reader, const struct node *ids)
{
    struct rule_set *set = new_rule_set(reader, node_count(ids));
    NODE_EACH (id, ids)
        set->items[set->count++] = rule_of(reader, id);
    return share_rules(reader, set);
}

static struct presence *add_presence(struct digesting *digesting, symbol namespace, symbol kind,
                                     bool is_evident)
{
    LIST_PUSH(&digesting->reader->scratch, digesting->presences,
              (struct presence){.namespace = namespace, .kind = kind, .is_evident = is_evident});
    return &LIST_LAST(digesting->presences);
}

void digest_coverage(struct digesting *digesting)
{
    struct result_reader *reader = digesting->reader;
    const struct node *spaces = node_get(digesting->part, "coverage");
    NODE_EACH (space, spaces) {
        symbol namespace = symbol_at(reader, space, "namespace");
        const struct node *kinds = node_get(space, "kinds");
        add_presence(digesting, namespace, NULL, true);
        NODE_EACH (kind, kinds) {
            bool is_listed = text_equal(node_string(kind), COVERAGE_LISTED);
            add_presence(digesting, namespace, share_text(reader, kind->key), is_listed);
            add_presence(digesting, ANY_NAMESPACE, share_text(reader, kind->key), is_listed);
        }
    }
}

static const struct rule_set *united(struct result_reader *reader, const struct rule_set *a,
                                     const struct rule_set *b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    struct rule_set *both = new_rule_set(reader, a->count + b->count);
    for (; both->count < a->count; both->count++)
        both->items[both->count] = a->items[both->count];
    for (size_t i = 0; i < b->count; i++)
        if (!rule_set_holds(both, b->items[i]))
            both->items[both->count++] = b->items[i];
    return share_rules(reader, both);
}

/* Equal presences, such as those of two definitions of one object, become one. */
void digest_keep_presences(struct digesting *digesting)
{
    struct result_reader *reader = digesting->reader;
    LIST_SORT(digesting->presences, presence_compare);
    struct presence *kept =
        ARENA_ARRAY(&reader->scratch, struct presence, digesting->presences.count);
    size_t count = 0;
    for (size_t i = 0; i < digesting->presences.count; i++) {
        const struct presence *presence = &digesting->presences.items[i];
        if (!count || presence_compare(&kept[count - 1], presence) != 0) {
            kept[count].namespace = presence->namespace;
            kept[count].kind = presence->kind;
            kept[count++].name = presence->name;
        }
        struct presence *merged = &kept[count - 1];
        merged->is_evident |= presence->is_evident;
        merged->is_listed |= presence->is_listed;
        merged->is_deleted |= presence->is_deleted;
        merged->version = GREATER(merged->version, presence->version);
        merged->uid = text_compare(presence->uid, merged->uid) > 0 ? presence->uid : merged->uid;
        merged->undecided = united(reader, merged->undecided, presence->undecided);
        merged->ongoing = united(reader, merged->ongoing, presence->ongoing);
    }
    digesting->snapshot->presences = share(reader, kept, count * sizeof *kept);
    digesting->snapshot->presence_count = count;
}

void digest_unknowns(struct digesting *digesting, const struct node *object,
                     const struct subject *subject, const unknown_list *shared)
{
    struct result_reader *reader = digesting->reader;
    const struct node *indexes = node_get(object, "unknowns");
    bool is_logged = node_is_true(node_get(object, "logged"));
    bool is_listed = node_is_true(node_get(object, "listed"));
    bool is_deleted = node_is_true(node_get(object, "deleted"));
    digesting->snapshot->has_kept |= filter_keeps_subject(reader->policy->filter, subject);
    if (is_listed)
        add_presence(digesting, subject->namespace, subject->kind, true)->is_listed = true;
    else if (!indexes && !is_logged && !is_deleted)
        return;
    struct rule_set *undecided = new_rule_set(reader, node_count(indexes));
    NODE_EACH (index, indexes) {
        uint64_t place = (uint64_t)node_integer_or(index, -1);
        if (place >= shared->count || !shared->items[place].rule)
            continue;
        LIST_PUSH(&reader->scratch, digesting->unknowns, shared->items[place]);
        LIST_LAST(digesting->unknowns).subject = subject;
        undecided->items[undecided->count++] = shared->items[place].rule;
    }
    struct presence *presence =
        add_presence(digesting, subject->namespace, subject->kind, is_logged);
    presence->name = text_or(subject->name, "");
    presence->uid = subject->uid;
    presence->is_listed = is_listed;
    presence->is_deleted = is_deleted;
    if (digesting->snapshot->dating == DATING_CONTENT || digesting->snapshot->dating == DATING_NONE)
        span_to_integer(span_of(text_at(object, "resourceVersion")), &presence->version);
    presence->undecided = share_rules(reader, undecided);
}

void digest_ongoing(struct digesting *digesting, const struct finding *finding)
{
    struct rule_set *ongoing = new_rule_set(digesting->reader, 1);
    ongoing->items[ongoing->count++] = finding->rule;
    struct presence *presence =
        add_presence(digesting, finding->subject.namespace, finding->subject.kind, false);
    presence->name = text_or(finding->subject.name, "");
    presence->ongoing = share_rules(digesting->reader, ongoing);
}
