/* From a result to what the trend keeps of it. */
#include "digesting.h"

#include "analysis/privacy.h"
#include "doc/json.h"

static struct source read_source(struct result_reader *reader, const char *path,
                                 const struct node *map)
{
    const char *inner = text_at(map, "inner");
    const char *file =
        inner ? arena_format(&reader->scratch, "%s%s", path, inner) : text_at(map, "file");
    return (struct source){.file = file ? share_text(reader, file) : path,
                           .audit_id = symbol_at(reader, map, "auditID"),
                           .line = (uint32_t)count_at(map, "line"),
                           .column = (uint32_t)count_at(map, "column")};
}

static const struct node *share_labels(struct digesting *digesting, const struct node *labels)
{
    struct result_reader *reader = digesting->reader;
    if (!node_is(labels, NODE_MAP))
        return NULL;
    struct node *nodes = ARENA_ARRAY(&reader->scratch, struct node, labels->length + 1);
    for (size_t i = 0; i < labels->length; i++) {
        const char *value = text_or(node_scalar(&labels->children[i]), "");
        value = digesting->privacy ? privacy_wording(digesting->privacy, value) : value;
        nodes[i].key = share_text(reader, labels->children[i].key);
        nodes[i].text = share_text(reader, value);
        nodes[i].length = (uint32_t)strlen(value);
        nodes[i].type = NODE_STRING;
    }
    struct node *map = &nodes[labels->length];
    map->children = share(reader, nodes, labels->length * sizeof *nodes);
    map->length = labels->length;
    map->type = NODE_MAP;
    return share(reader, map, sizeof *map);
}

/* A workload is its own, also where the result does not say so. */
static void read_workload(struct result_reader *reader, const struct node *object,
                          struct subject *subject)
{
    const struct workload_kind *own = workload_kind_named(subject->kind);
    const struct workload_kind *other = workload_kind_named(text_at(object, "workloadKind"));
    if (own)
        subject_join_workload(subject, own->kind, subject->name);
    else if (other)
        subject_join_workload(subject, other->kind, symbol_at(reader, object, "workload"));
    else if (text_at(object, "deployment"))
        subject_join_workload(subject, KIND_DEPLOYMENT, symbol_at(reader, object, "deployment"));
}

static void read_rollouts(struct digesting *digesting, const struct node *rollouts,
                          const struct subject *subject)
{
    struct result_reader *reader = digesting->reader;
    if (!rollouts || !subject->workload_kind ||
        !filter_keeps_subject(reader->policy->filter, subject))
        return;
    size_t count = node_count(rollouts);
    struct seen_rollout *seen = ARENA_ARRAY(&reader->scratch, struct seen_rollout, count);
    for (size_t i = 0; i < count; i++) {
        const struct node *rollout = node_child(rollouts, i);
        seen[i].started_at = moment_at(rollout, "startedAt");
        seen[i].ended_at = moment_at(rollout, "endedAt");
        seen[i].revision = revision_of(rollout);
        seen[i].has_stalled = node_is_true(node_get(rollout, "stalled"));
        seen[i].is_rollback = text_equal(text_at(rollout, "trigger"), "rollback");
    }
    struct seen_workload workload = {kind_name(subject->workload_kind),
                                     subject->namespace,
                                     subject->name,
                                     subject->uid,
                                     share(reader, seen, count * sizeof *seen),
                                     count};
    LIST_PUSH(&reader->kept, digesting->snapshot->workloads,
              share(reader, &workload, sizeof workload));
}

static void read_objects(struct digesting *digesting)
{
    struct result_reader *reader = digesting->reader;
    const struct node *doubts = node_get(digesting->part, "unknowns");
    unknown_list shared = {0};
    NODE_EACH (doubt, doubts)
        LIST_PUSH(&reader->scratch, shared,
                  (struct unknown){.rule = rule_of(reader, node_get(doubt, "rule")),
                                   .needs = text_at(doubt, "needs")});

    const struct node *objects = node_get(digesting->part, "objects");
    digesting->subjects = ARENA_ARRAY(&reader->scratch, struct subject, node_count(objects));
    NODE_EACH (object, objects) {
        struct subject *subject = &digesting->subjects[digesting->subject_count++];
        *subject = (struct subject){
            .cluster = digesting->snapshot->cluster,
            .kind = text_or(symbol_at(reader, object, "kind"), ""),
            .namespace = symbol_at(reader, object, "namespace"),
            .name = symbol_at(reader, object, "name"),
            .uid = symbol_at(reader, object, "uid"),
            .labels = share_labels(digesting, node_get(object, "labels")),
            .annotations = node_get(object, "annotations"),
            .template_annotations = node_get(object, "templateAnnotations"),
        };
        read_workload(reader, object, subject);
        digest_unknowns(digesting, object, subject, &shared);
        read_rollouts(digesting, node_get(object, "rollouts"), subject);
    }
}

static void read_history(struct result_reader *reader, const struct node *map,
                         struct finding *finding)
{
    finding->at = moment_at(map, "at");
    finding->until = moment_at(map, "until");
    finding->is_ongoing = node_is_true(node_get(map, "ongoing"));
    finding->actor = symbol_at(reader, map, "actor");
    finding->cause = symbol_at(reader, map, "cause");
    finding->node = symbol_at(reader, map, "node");
    finding->node_last_heard = moment_at(map, "nodeLastHeard");
    finding->revision = revision_of(map);
    finding->is_by_revision = node_is_true(node_get(map, "byRevision"));
    const struct node *ids = node_get(map, "preventedBy");
    NODE_EACH (id, ids)
        if (rule_of(reader, id))
            LIST_PUSH(&reader->scratch, finding->prevented_by,
                      (struct prevention){.rule = rule_of(reader, id)});
    finding->prevented_by.items = share(reader, finding->prevented_by.items,
                                        finding->prevented_by.count * sizeof(struct prevention));
}

/* Which words are users' names only the snapshot could tell, so none of its sentences is kept. */
static void redact_finding(struct digesting *digesting, struct finding *finding)
{
    struct result_reader *reader = digesting->reader;
    finding->actor = share_text(reader, privacy_user(digesting->privacy, finding->actor));
    finding->message =
        share_text(reader, arena_format(&reader->scratch, "%s: %s",
                                        subject_title(&reader->scratch, &finding->subject),
                                        finding->rule->summary));
    finding->detail = NULL;
    finding->fix = finding->rule->fix;
    for (size_t i = 0; i < finding->citations.count; i++)
        finding->citations.items[i].note = NULL;
}

static void hide_values(struct digesting *digesting, struct finding *finding)
{
    struct result_reader *reader = digesting->reader;
    finding->detail = share_text(reader, privacy_text(digesting->privacy, finding->detail));
    for (size_t i = 0; i < finding->citations.count; i++) {
        const char **note = &finding->citations.items[i].note;
        *note = share_text(reader, privacy_text(digesting->privacy, *note));
    }
}

static symbol read_origins(struct result_reader *reader, const struct node *origins)
{
    if (!node_is(origins, NODE_LIST))
        return NULL;
    struct buffer text = {0};
    node_to_json(&text, origins);
    return share_text(reader, buffer_finish(&text, &reader->scratch));
}

static void read_finding(struct digesting *digesting, const struct node *map)
{
    struct result_reader *reader = digesting->reader;
    struct finding *finding = ARENA_NEW(&reader->scratch, struct finding);
    finding->rule = rule_of(reader, node_get(map, "rule"));
    finding->fingerprint = symbol_at(reader, map, "fingerprint");
    uint64_t object = count_at(map, "object");
    if (!finding->rule || !finding->fingerprint || object >= digesting->subject_count ||
        !severity_parse(text_at(map, "severity"), &finding->severity))
        return;
    finding->subject = digesting->subjects[object];
    finding->message = text_or(symbol_at(reader, map, "message"), finding->rule->summary);
    finding->detail = symbol_at(reader, map, "detail");
    finding->fix = text_or(symbol_at(reader, map, "fix"), finding->rule->fix);
    finding->template_file = symbol_at(reader, map, "template");
    finding->aspects = (unsigned)count_at(map, "aspects");
    NODE_EACH (path, node_get(map, "about"))
        LIST_PUSH(&reader->scratch, finding->fields,
                  (struct field_reference){NULL, node_string(path)});
    finding->workload_annotations = node_get(map, "workloadAnnotations");
    finding->at = finding->until = finding->node_last_heard = MOMENT_UNKNOWN;
    if (finding->rule->group == GROUP_HISTORY)
        read_history(reader, map, finding);
    if (finding->is_ongoing)
        digest_ongoing(digesting, finding);

    const struct node *evidence = node_get(map, "evidence");
    finding->citations.items = ARENA_ARRAY(&reader->kept, struct citation, node_count(evidence));
    NODE_EACH (item, evidence)
        finding->citations.items[finding->citations.count++] = (struct citation){
            read_source(reader, digesting->path, item), symbol_at(reader, item, "note")};
    if (digesting->privacy && privacy_redacts(digesting->privacy))
        redact_finding(digesting, finding);
    else if (digesting->privacy)
        hide_values(digesting, finding);
    else
        finding->stored_origins = read_origins(reader, node_get(map, "origins"));
    LIST_PUSH(&reader->scratch, digesting->findings, finding);
}

static void add_sighting(struct digesting *digesting, const struct finding *finding,
                         enum exposure exposure)
{
    struct finding lasting;
    memcpy(&lasting, finding, sizeof lasting);
    memset(&lasting.citations, 0, sizeof lasting.citations);
    memset(&lasting.fields, 0, sizeof lasting.fields);
    lasting.subject.annotations = lasting.subject.template_annotations = NULL;
    lasting.workload_annotations = NULL;
    LIST_PUSH(&digesting->reader->kept, digesting->snapshot->sightings,
              (struct sighting){share(digesting->reader, &lasting, sizeof lasting),
                                finding->citations.items, (uint32_t)finding->citations.count,
                                exposure});
}

static void add_hidden_sightings(struct digesting *digesting)
{
    const struct snapshot *snapshot = digesting->snapshot;
    struct table ruled = {0};
    for (size_t i = 0; i < snapshot->sightings.count; i++)
        *table_slot(&digesting->reader->scratch, &ruled,
                    TABLE_KEY(snapshot->sightings.items[i].finding->fingerprint)) = digesting;
    for (size_t i = 0; i < digesting->findings.count; i++)
        if (!table_get(&ruled, TABLE_KEY(digesting->findings.items[i]->fingerprint)))
            add_sighting(digesting, digesting->findings.items[i], EXPOSURE_HIDDEN);
}

static void apply_policy(struct digesting *digesting)
{
    struct result_reader *reader = digesting->reader;
    struct snapshot *snapshot = digesting->snapshot;
    struct ruling ruling =
        policy_apply(&reader->scratch, reader->policy, &digesting->findings, &digesting->unknowns);
    snapshot->unknown_count = ruling.unknowns.count;
    snapshot->finding_count = ruling.findings.count;
    snapshot->sightings.capacity = digesting->findings.count;
    snapshot->sightings.items =
        ARENA_ARRAY(&reader->kept, struct sighting, digesting->findings.count);
    for (size_t i = 0; i < ruling.findings.count; i++)
        add_sighting(digesting, ruling.findings.items[i], EXPOSURE_SHOWN);
    for (size_t i = 0; i < ruling.silenced.count; i++)
        add_sighting(digesting, ruling.silenced.items[i].finding, EXPOSURE_SUPPRESSED);
    if (snapshot->sightings.count < digesting->findings.count)
        add_hidden_sightings(digesting);
}

static void read_inputs(struct result_reader *reader, const struct node *inputs, const char *path,
                        struct evidence *evidence)
{
    evidence->inputs.files = count_at(inputs, "files");
    evidence->inputs.other_records = count_at(inputs, "otherRecords");
    evidence->audit_records = count_at(inputs, "auditRecords");
    evidence->audit_records_estimated = node_is_true(node_get(inputs, "auditRecordsEstimated"));
    const struct node *totals = node_get(inputs, "objects");
    NODE_EACH (total, node_is(totals, NODE_MAP) ? totals : NULL)
        LIST_PUSH(&reader->kept, evidence->objects,
                  (struct kind_total){share_text(reader, total->key),
                                      (uint64_t)node_integer_or(total, 0)});
    const struct node *problems = node_get(inputs, "problems");
    NODE_EACH (problem, problems)
        LIST_PUSH(&reader->kept, evidence->inputs.problems,
                  (struct problem){read_source(reader, path, problem),
                                   text_or(symbol_at(reader, problem, "message"), "damaged"),
                                   count_at(problem, "count")});
}

static void date_snapshot(struct snapshot *snapshot, const struct node *stored, moment by_layout)
{
    const moment times[] = {[DATING_LAYOUT] = by_layout,
                            [DATING_ARCHIVE] = moment_at(node_get(stored, "archive"), "takenAt"),
                            [DATING_CONTENT] = moment_at(stored, "evidenceUntil")};
    enum dating dating = DATING_LAYOUT;
    while (dating < DATING_CONTENT && !moment_known(times[dating]))
        dating++;
    snapshot->taken_at = times[dating];
    snapshot->dating = moment_known(times[dating]) ? dating : DATING_NONE;
    snapshot->evidence =
        (struct interval){moment_at(stored, "evidenceFrom"), times[DATING_CONTENT]};
}

/* One name for the snapshot cannot serve where its content tells several clusters apart. */
static const char *cluster_of(const struct node *body, const struct node *part,
                              const char *by_layout)
{
    const char *own = text_at(part, "cluster");
    if (own && node_count(node_get(body, "clusters")) > 1)
        return own;
    const char *by_archive = node_string(node_at(body, "snapshot.archive.cluster"));
    return text_or(text_or(by_layout, by_archive), text_or(own, text_at(part, "kubeSystemUID")));
}

/* NULL unless the result says more than may be shown. */
static struct privacy *further_privacy(const struct result_reader *reader,
                                       const struct node *stored)
{
    if (reader->disclosure == DISCLOSE_REDACTED && !node_is_true(node_get(stored, "redacted")))
        return privacy_new(NULL, DISCLOSE_REDACTED);
    return node_is_true(node_get(stored, "hidesValues")) ? NULL
                                                         : privacy_new(NULL, DISCLOSE_DEFAULT);
}

void result_digest(struct result_reader *reader, const struct node *body,
                   const struct holding *holding, struct digest *digest)
{
    read_inputs(reader, node_get(body, "inputs"), holding->path, &digest->evidence);
    digest->checked = count_at(node_get(body, "inputs"), "checked");
    const struct node *stored = node_get(body, "snapshot");
    struct snapshot common = {.path = holding->path,
                              .name = holding->name,
                              .has_log = digest->evidence.audit_records > 0,
                              .problem_count = digest->evidence.inputs.problems.count,
                              .rules = digest_rules(reader, node_get(body, "rules"))};
    common.is_whole = node_is_true(node_get(stored, "whole"));
    date_snapshot(&common, stored, holding->placement.taken_at);
    struct privacy *privacy = further_privacy(reader, stored);

    const struct node *parts = node_get(body, "clusters");
    NODE_EACH (part, parts) {
        struct snapshot *snapshot = arena_copy(&reader->kept, &common, sizeof common);
        snapshot->cluster = share_text(reader, cluster_of(body, part, holding->placement.cluster));
        struct digesting digesting = {.reader = reader,
                                      .part = part,
                                      .path = holding->path,
                                      .snapshot = snapshot,
                                      .privacy = privacy};
        digest_coverage(&digesting);
        read_objects(&digesting);
        const struct node *findings = node_get(part, "findings");
        NODE_EACH (finding, findings)
            read_finding(&digesting, finding);
        digest_keep_presences(&digesting);
        apply_policy(&digesting);
        LIST_PUSH(&reader->kept, digest->snapshots, snapshot);
    }
    privacy_free(privacy);
}
