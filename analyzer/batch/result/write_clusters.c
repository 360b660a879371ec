/* What a result says of each cluster. Each object is described once, and the rest refer to it. */
#include "writing.h"

#include "analysis/about.h"
#include "analysis/config.h"

/* One cluster of the snapshot. */
struct part {
    json_t *json;
    struct table described; /* `struct entry`, by the JSON text of the object */
    struct table doubts;    /* their indexes, by rule and by the evidence that they need */
    struct table spaces;    /* their JSON, by namespace */
};

struct entry {
    json_t *json;
    size_t index;
    struct part *part;
};

struct writing {
    struct arena arena;
    const struct analysis *analysis;
    const struct config *config;
    const char *path; /* of the snapshot */
    struct privacy *privacy;
    origin_wording *word_origins;
    symbol only_cluster; /* what names no cluster belongs to it */
    kind_set judged;
    json_t *clusters;
    struct table parts;    /* by cluster */
    struct table subjects; /* `struct entry`, by `struct subject` */
};

static symbol only_cluster(const struct analysis *analysis)
{
    const struct coverage *coverage = &analysis->timeline->coverage;
    size_t count = coverage->clusters.count;
    size_t first = count && !coverage->clusters.items[0]->cluster;
    return count == first + 1 ? coverage->clusters.items[first]->cluster : NULL;
}

static struct part *part_of(struct writing *writing, symbol cluster)
{
    cluster = cluster ? cluster : writing->only_cluster;
    void **slot = table_slot(&writing->arena, &writing->parts, TABLE_KEY(cluster));
    if (!*slot) {
        struct part *part = *slot = ARENA_NEW(&writing->arena, struct part);
        part->json = json_object();
        put_text(part->json, "cluster", cluster);
        json_push(writing->clusters, part->json);
    }
    return *slot;
}

static json_t *from_pairs(struct writing *writing, const struct node *pairs, bool are_labels)
{
    json_t *map = json_object();
    NODE_EACH (pair, node_is(pairs, NODE_MAP) ? pairs : NULL) {
        const char *value = node_scalar(pair);
        if (!value || (!are_labels && !suppression_reads_annotation(pair->key)))
            continue;
        value = are_labels ? privacy_label(writing->privacy, pair->key, value)
                           : privacy_text(writing->privacy, value);
        put_named(map, pair->key, json_from_text(value));
    }
    return map;
}

static json_t *from_subject(struct writing *writing, const struct subject *subject)
{
    json_t *map = json_object();
    put_text(map, "kind", subject->kind);
    put_text(map, "namespace", subject->namespace);
    put_text(map, "name", subject->name);
    put_text(map, "uid", subject->uid);
    if (subject->workload_kind == KIND_DEPLOYMENT) {
        put_text(map, "deployment", subject->workload);
    } else {
        put_text(map, "workload", subject->workload);
        put_text(map, "workloadKind", kind_name(subject->workload_kind));
    }
    put(map, "labels", from_pairs(writing, subject->labels, true));
    put(map, "annotations", from_pairs(writing, subject->annotations, false));
    put(map, "templateAnnotations", from_pairs(writing, subject->template_annotations, false));
    return map;
}

/* Rules reach one object through different trees, so what is written decides what is the same. */
static struct entry *entry_of(struct writing *writing, const struct subject *subject)
{
    struct arena *arena = &writing->arena;
    void **known = table_slot(arena, &writing->subjects, subject, sizeof *subject);
    if (*known)
        return *known;
    struct part *part = part_of(writing, subject->cluster);
    json_t *json = from_subject(writing, subject);
    struct buffer text = {0};
    json_add_compact(&text, json);
    void **slot = table_slot(arena, &part->described, text.data, text.length);
    buffer_free(&text);
    if (*slot) {
        json_decref(json);
    } else {
        struct entry entry = {json, part->described.entries.count - 1, part};
        *slot = arena_copy(arena, &entry, sizeof entry);
        json_push(list_at(part->json, "objects"), json);
    }
    return *known = *slot;
}

static void put_history(json_t *map, const struct finding *finding)
{
    put(map, "at", json_from_moment(finding->at));
    put(map, "until", json_from_moment(finding->until));
    put(map, "ongoing", json_boolean(finding->is_ongoing));
    put_text(map, "actor", finding->actor);
    put_text(map, "cause", finding->cause);
    put_text(map, "node", finding->node);
    put(map, "nodeLastHeard", json_from_moment(finding->node_last_heard));
    put(map, "revision", json_from_ordinal(finding->revision));
    put(map, "byRevision", json_boolean(finding->is_by_revision));
    for (size_t i = 0; i < finding->prevented_by.count; i++)
        json_push(list_at(map, "preventedBy"),
                  json_from_text(finding->prevented_by.items[i].rule->id));
}

static void add_finding(struct writing *writing, const struct finding *unmasked)
{
    const struct finding *finding = privacy_finding(writing->privacy, unmasked);
    const struct entry *entry = entry_of(writing, &finding->subject);
    json_t *map = json_object();
    put_text(map, "rule", finding->rule->id);
    json_put(map, "object", json_integer((json_int_t)entry->index));
    put_text(map, "severity", severity_name(finding->severity));
    put_text(map, "fingerprint", finding->fingerprint);
    put_text(map, "message", finding->message);
    put_text(map, "detail", finding->detail);
    put_text(map, "fix", finding->fix == finding->rule->fix ? NULL : finding->fix);
    put_text(map, "template", finding->template_file);
    text_list about = finding_about(&writing->arena, finding);
    for (size_t i = 0; i < about.count; i++)
        json_push(list_at(map, "about"), json_from_text(about.items[i]));
    put_count(map, "aspects", finding->aspects);
    if (finding->workload_annotations)
        put(map, "workloadAnnotations", from_pairs(writing, finding->workload_annotations, false));
    put_history(map, finding);
    if (finding->harm && writing->word_origins)
        json_put(map, "origins",
                 result_origins(writing->word_origins(writing->analysis, writing->privacy, finding),
                                writing->path));
    for (size_t i = 0; i < finding->citations.count; i++) {
        json_t *citation = from_source(writing->path, &finding->citations.items[i].source);
        put_text(citation, "note", finding->citations.items[i].note);
        json_push(list_at(map, "evidence"), citation);
    }
    json_push(list_at(entry->part->json, "findings"), map);
}

/* A dump leaves the same rules undecided on every workload, so objects refer to a shared list. */
static void add_unknown(struct writing *writing, const struct unknown *unknown)
{
    const struct entry *entry = entry_of(writing, unknown->subject);
    struct part *part = entry->part;
    const void *key[] = {unknown->rule, intern(writing->analysis->run.symbols, unknown->needs)};
    void **slot = table_slot(&writing->arena, &part->doubts, TABLE_KEY(key));
    if (!*slot) {
        json_t *doubt = json_object();
        put_text(doubt, "rule", unknown->rule->id);
        put_text(doubt, "needs", privacy_wording(writing->privacy, unknown->needs));
        json_push(list_at(part->json, "unknowns"), doubt);
        size_t index = part->doubts.entries.count - 1;
        *slot = arena_copy(&writing->arena, &index, sizeof index);
    }
    json_push(list_at(entry->json, "unknowns"), json_integer((json_int_t) * (size_t *)*slot));
}

static void add_workload(struct writing *writing, const struct workload *workload)
{
    struct subject subject = subject_of_life(workload->life);
    json_t *rollouts = list_at(entry_of(writing, &subject)->json, "rollouts");
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct rollout *rollout = &workload->rollouts.items[i];
        json_t *map = json_object();
        put(map, "revision", json_from_ordinal(rollout->revision));
        put_text(map, "trigger", trigger_name(rollout->trigger));
        put(map, "rollbackOf", json_from_ordinal(rollout->rollback_of));
        put_text(map, "outcome", outcome_name(rollout->outcome));
        put(map, "stalled", json_boolean(rollout->stall || rollout->outcome == OUTCOME_STALLED));
        put(map, "startedAt", json_from_moment(rollout->started_at));
        put(map, "endedAt", json_from_moment(rollout->ended_at));
        json_push(rollouts, map);
    }
}

static void add_kind(struct writing *writing, struct part *part, symbol namespace, const char *kind,
                     bool is_listed)
{
    void **slot = table_slot(&writing->arena, &part->spaces, TABLE_KEY(namespace));
    if (!*slot) {
        json_t *space = json_object();
        put_text(space, "namespace", namespace);
        json_put(space, "kinds", *slot = json_object());
        json_push(list_at(part->json, "coverage"), space);
    }
    const char *known = json_string_value(json_object_get(*slot, kind));
    if (!known || (is_listed && !text_equal(known, COVERAGE_LISTED)))
        put_named(*slot, kind, json_string(is_listed ? COVERAGE_LISTED : COVERAGE_MENTIONED));
}

/* The uid of kube-system is the usual stand-in for a cluster's name. */
static void add_object(struct writing *writing, const struct object *object)
{
    struct part *part = part_of(writing, object->cluster);
    add_kind(writing, part, object->namespace, text_or(object->kind_name, ""),
             object->origin != ORIGIN_LOG);
    bool is_logged = object->origin == ORIGIN_LOG;
    if (is_logged ? !object_is_copy(object)
                  : analysis_judges(object, writing->judged, writing->config)) {
        struct subject subject = subject_of_object(object);
        json_t *json = entry_of(writing, &subject)->json;
        put(json, is_logged ? "logged" : "listed", json_true());
        put_text(json, "resourceVersion",
                 node_string(node_at(object->root, "metadata.resourceVersion")));
    }
    if (object->kind == KIND_NAMESPACE && text_equal(object->name, "kube-system"))
        put_text(part->json, "kubeSystemUID", object->uid);
}

/* Of each name only the last life counts, and only where a record shows its end. */
static void add_deletions(struct writing *writing, const struct history *history)
{
    const kind_set kinds = writing->judged & ~(KIND_BIT(KIND_POD) | KIND_BIT(KIND_REPLICA_SET));
    for (size_t i = 0; history->epoch.until == MOMENT_NEVER && i < history->lives.count; i++) {
        const struct life *life = history->lives.items[i];
        const struct life *next = history->lives.items[LESSER(i + 1, history->lives.count - 1)];
        const struct state *last = life_last_state(life);
        if (!(kinds & KIND_BIT(life->kind)) || !last->is_gone || last->is_inferred ||
            (next != life && next->kind == life->kind && next->name == life->name))
            continue;
        struct subject subject = subject_of_life(life);
        put(entry_of(writing, &subject)->json, "deleted", json_true());
    }
}

static void add_coverage(struct writing *writing)
{
    const struct analysis *analysis = writing->analysis;
    for (size_t i = 0; i < analysis->objects.count; i++)
        add_object(writing, &analysis->objects.items[i]);
    for (size_t i = 0; i < analysis->timeline->histories.count; i++) {
        const struct history *history = analysis->timeline->histories.items[i];
        for (enum kind kind = KIND_DEPLOYMENT; kind < KIND_COUNT; kind++)
            if (history->kinds & KIND_BIT(kind))
                add_kind(writing, part_of(writing, history->cluster), history->namespace,
                         kind_name(kind), false);
        add_deletions(writing, history);
    }
    if (!writing->parts.entries.count)
        part_of(writing, NULL);
}

json_t *result_clusters(const struct analysis *analysis, const struct config *config,
                        const char *path, struct privacy *privacy, origin_wording *word_origins)
{
    struct writing writing = {.analysis = analysis,
                              .config = config,
                              .path = path,
                              .privacy = privacy,
                              .word_origins = word_origins,
                              .only_cluster = only_cluster(analysis),
                              .judged = analysis_judged_kinds(),
                              .clusters = json_array()};
    add_coverage(&writing);
    for (size_t i = 0; i < analysis->timeline->workloads.count; i++)
        add_workload(&writing, analysis->timeline->workloads.items[i]);
    for (size_t i = 0; i < analysis->findings.count; i++)
        add_finding(&writing, analysis->findings.items[i]);
    for (size_t i = 0; i < analysis->unknowns.count; i++)
        add_unknown(&writing, &analysis->unknowns.items[i]);
    arena_free(&writing.arena);
    return writing.clusters;
}
