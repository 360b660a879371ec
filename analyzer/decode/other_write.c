/* What is kept of a write to a kind that the timeline does not follow. */
#include "audit.h"

#include "doc/json.h"
#include "kube/resource.h"

static bool holds_data(enum kind kind)
{
    return kind == KIND_SECRET || kind == KIND_CONFIG_MAP;
}

static bool is_content(struct span key)
{
    return !span_is(key, "kind") && !span_is(key, "apiVersion") && !span_is(key, "metadata") &&
           !span_is(key, "status") && !span_is(key, "@type");
}

/* Custom resources outside `spec` are mostly reports, and a definition's `spec` is a huge schema.
 */
static bool keeps_member(const struct write *write, struct span key)
{
    if (holds_data(write->observation.kind) ||
        text_starts_with(write->details.resource, "customresourcedefinitions."))
        return false;
    return write->observation.kind == KIND_CUSTOM ? span_is(key, "spec") : is_content(key);
}

static void add_value(struct decoder *decoder, struct span value)
{
    value = scan_compact(&decoder->scanner, value);
    buffer_add(&decoder->text, value.data, value.length);
}

static symbol content_of(struct decoder *decoder, const struct write *write,
                         const struct body_parts *body)
{
    struct buffer *out = &decoder->text;
    buffer_truncate(out, 0);
    buffer_add_text(out, "{\"metadata\":{");
    if (scan_is_object(body->labels)) {
        buffer_add_text(out, "\"labels\":");
        add_value(decoder, body->labels);
    }
    buffer_add_char(out, '}');
    SCAN_MEMBERS (member, &decoder->scanner, body->whole) {
        if (!keeps_member(write, member.key))
            continue;
        buffer_add_char(out, ',');
        json_text_quote(out, member.key);
        buffer_add_char(out, ':');
        add_value(decoder, member.value);
    }
    buffer_add_char(out, '}');
    return decoder_intern(decoder, buffer_span(out));
}

static bool goes_beyond_metadata(struct decoder *decoder, struct span patch)
{
    SCAN_MEMBERS (member, &decoder->scanner, patch)
        if (is_content(member.key))
            return true;
    SCAN_ITEMS (operation, &decoder->scanner, patch) {
        struct span path = scan_member(&decoder->scanner, operation.value, "path");
        if (!span_starts_with(decode_string(decoder, path), "/metadata/"))
            return true;
    }
    return false;
}

static symbol patch_of(struct decoder *decoder, const struct write *write)
{
    struct span patch = write->request;
    if (write->observation.verb != VERB_PATCH || !(scan_is_object(patch) || scan_is_array(patch)))
        return NULL;
    if (!holds_data(write->observation.kind))
        return decode_json(decoder, patch);
    return decoder_intern(decoder, span_of(goes_beyond_metadata(decoder, patch)
                                               ? "{\"data\":{}}"
                                               : "{\"metadata\":{\"annotations\":{}}}"));
}

void name_other_resource(struct decoder *decoder, struct span group, struct span resource,
                         struct write *write)
{
    struct buffer *out = &decoder->text;
    buffer_truncate(out, 0);
    buffer_add(out, resource.data, resource.length);
    if (group.length) {
        buffer_add_char(out, '.');
        buffer_add(out, group.data, group.length);
    }
    write->details.resource = decoder_intern(decoder, buffer_span(out));
    write->details.kind_name = decoder_intern(decoder, span_of(resource_kind(group, resource)));
}

void read_other_write(struct decoder *decoder, struct write *write, const struct body_parts *answer)
{
    struct observation *observation = &write->observation;
    struct body_parts sent;
    const struct body_parts *body = answer;
    write->details.patch = patch_of(decoder, write);
    if (answer) {
        observation->body = BODY_STORED;
        observation->version = decode_version(decoder, answer->version);
    } else if (write->details.patch) {
        observation->body = BODY_PATCH;
    } else if (!observation_is_removal(observation) && scan_is_object(write->request)) {
        observation->body = BODY_SENT;
        body_split(decoder, write->request, &sent);
        body = &sent;
    }
    if (!body)
        return;
    if (!observation->name)
        observation->name = decode_symbol(decoder, body->name);
    if (observation->subresource)
        return;
    if (!write->details.kind_name)
        write->details.kind_name = decode_symbol(decoder, body->kind);
    write->details.content = content_of(decoder, write, body);
}
