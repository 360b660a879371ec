/* The form in which a record goes into an extract. */
#include "../trim.h"
#include "doc/json.h"
#include "kube/data_digest.h"
#include "material.h"

#include <inttypes.h>

static struct record_subject subject_of(const struct observation *observation)
{
    struct record_subject subject = {.namespace = observation->namespace,
                                     .name = observation->name,
                                     .at = observation->at,
                                     .kind = observation->kind,
                                     .is_logged = observation_is_logged(observation)};
    const struct event_facts *event =
        observation->kind == KIND_EVENT && observation->facts ? observation->event : NULL;
    if (observation->kind == KIND_NAMESPACE)
        subject.namespace = observation->name;
    if (event && event->about_kind == KIND_NODE)
        subject.namespace = NULL;
    if (event && event->about_kind == KIND_POD)
        subject.name = event->about_name;
    subject.is_event_of_pod = event && event->about_kind == KIND_POD;
    if (event && !subject.is_logged)
        subject.at = event->last;
    return subject;
}

/* A stored answer says all that the request did, but for options and for what a patch touched. */
static enum bodies_kept bodies_needed(const struct observation *write)
{
    if (write->body == BODY_STORED && !write->details->patch && !observation_is_removal(write))
        return KEEP_ANSWER;
    return write->kind == KIND_EVENT && write->verb == VERB_DELETE_COLLECTION ? KEEP_REQUEST
                                                                              : KEEP_BOTH;
}

static void add_member(struct buffer *members, const char *key, const char *text)
{
    if (!text)
        return;
    buffer_format(members, ",\"%s\":", key);
    json_text_quote(members, span_of(text));
}

static void add_positions(struct buffer *members, const struct node *node)
{
    buffer_format(members, "%" PRIu32 ",%" PRIu32 ",", node->line, node->column);
    NODE_EACH (child, node)
        add_positions(members, child);
}

/* A finding points at a line within an object, so each value's place goes with it. The decoders'
 * own tree is used only where it has left out data, since it may lack what dates the object. */
static void add_tree(struct decoder *decoder, enum kind kind, const struct node *decoded,
                     struct buffer *members)
{
    const struct record *record = decoder->record;
    const struct node *root = record->tree;
    if (kind == KIND_SECRET || kind == KIND_CONFIG_MAP)
        root = node_with(&decoder->scratch, decoded, DATA_DIGEST_KEY, NULL);
    else if (!root)
        root = node_from_json(&decoder->scratch, record->json,
                              record->in_place ? &record->source : NULL);
    node_to_json(&decoder->text, root);
    if (!record->tree && !record->in_place)
        return;
    buffer_add_text(members, ",\"positions\":[");
    add_positions(members, root);
    members->data[members->length - 1] = ']';
}

static void add_hints(const struct record *record, struct buffer *members)
{
    static const char *const changes[] = {[WATCH_STORED] = "MODIFIED", [WATCH_DELETED] = "DELETED"};
    add_member(members, "kind", record->kind_hint);
    add_member(members, "apiVersion", record->api_version_hint);
    add_member(members, "template", record->template_file);
    add_member(members, "watch", changes[record->watch]);
}

void extract_keep(struct decoder *decoder, size_t first_observation, size_t first_manifest)
{
    struct stored_head head = {0};
    struct buffer members = {0};
    buffer_truncate(&decoder->text, 0);
    if (first_manifest < decoder->manifests.count) {
        const struct object *manifest = &decoder->manifests.items[first_manifest];
        head.subject = (struct record_subject){.namespace = manifest->namespace,
                                               .name = manifest->name,
                                               .at = MOMENT_UNKNOWN,
                                               .kind = manifest->kind};
        add_tree(decoder, manifest->kind, manifest->root, &members);
    } else if (first_observation < decoder->observations.count) {
        const struct observation *made = decoder->observations.items[first_observation];
        head.subject = subject_of(made);
        head.incidental_to = observation_is_incidental(made) ? observation_pod_key(made) : 0;
        if (observation_is_logged(made))
            trim_audit_record(decoder, made->kind, bodies_needed(made), &decoder->text);
        else if (made->details->tree)
            add_tree(decoder, made->kind, made->details->tree, &members);
        else
            trim_object(decoder, &decoder->text);
    } else {
        return;
    }
    if (!head.subject.is_logged)
        add_hints(decoder->record, &members);
    record_store_add(
        &decoder->for_extract, &decoder->stored, decoder->record,
        (struct stored_record){head, buffer_span(&members), buffer_span(&decoder->text)});
    buffer_free(&members);
}
