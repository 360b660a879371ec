/* What an audit record says outside its bodies: whether it matters, and who did what to which
 * object. Most records end here, as no more than an ID and a time. */
#include "audit.h"
#include "dots.h"
#include "records.h"
#include "wanted_writes.h"

struct target_parts {
    struct span resource, subresource, group, api_version, namespace, name, uid, version;
};

static void split_record(struct decoder *decoder, struct audit_parts *parts)
{
    SCAN_FIELDS(
        &decoder->scanner, decoder->scanner.root, {"apiVersion", &parts->api_version},
        {"auditID", &parts->id}, {"stage", &parts->stage}, {"requestURI", &parts->uri},
        {"verb", &parts->verb}, {"user", &parts->user}, {"impersonatedUser", &parts->impersonated},
        {"sourceIPs", &parts->addresses}, {"userAgent", &parts->agent},
        {"objectRef", &parts->target}, {"responseStatus", &parts->status},
        {"requestObject", &parts->request}, {"responseObject", &parts->response},
        {"requestReceivedTimestamp", &parts->received}, {"stageTimestamp", &parts->answered},
        {"timestamp", &parts->timestamp}, {"annotations", &parts->annotations});
}

static void split_target(struct decoder *decoder, struct span value, struct target_parts *parts)
{
    SCAN_FIELDS(&decoder->scanner, value, {"resource", &parts->resource},
                {"subresource", &parts->subresource}, {"apiGroup", &parts->group},
                {"apiVersion", &parts->api_version}, {"namespace", &parts->namespace},
                {"name", &parts->name}, {"uid", &parts->uid}, {"resourceVersion", &parts->version});
    parts->resource = decode_string(decoder, parts->resource);
    parts->subresource = decode_string(decoder, parts->subresource);
    parts->group = decode_string(decoder, parts->group);
    if (parts->group.length)
        return;
    /* The oldest logs have the group in the version. */
    struct span version = decode_string(decoder, parts->api_version);
    struct span group = take_until(&version, '/');
    if (version.length)
        parts->group = group;
}

enum verb verb_named(struct span text)
{
    return span_is(text, "patch")              ? VERB_PATCH
           : span_is(text, "update")           ? VERB_UPDATE
           : span_is(text, "create")           ? VERB_CREATE
           : span_is(text, "delete")           ? VERB_DELETE
           : span_is(text, "deletecollection") ? VERB_DELETE_COLLECTION
                                               : VERB_SEEN;
}

static symbol username(struct decoder *decoder, struct span user)
{
    return decode_symbol(decoder, scan_member(&decoder->scanner, user, "username"));
}

static const struct actor *read_actor(struct decoder *decoder, const struct audit_parts *parts,
                                      struct span manager)
{
    struct scan_walk addresses = scan_items(&decoder->scanner, parts->addresses);
    struct actor actor = {
        .user = username(decoder, parts->user),
        .impersonated = username(decoder, parts->impersonated),
        .agent = decode_symbol(decoder, parts->agent),
        .manager = decoder_intern(decoder, manager),
        .address = scan_next(&addresses) ? decode_symbol(decoder, addresses.value) : NULL,
    };
    return INTERN(decoder, actor);
}

/* A few clients make most writes, so their text is looked up whole. */
static const struct actor *actor_of(struct decoder *decoder, const struct audit_parts *parts,
                                    struct span uri)
{
    struct span manager = uri_parameter(decoder, uri, "fieldManager");
    if (manager.data || parts->impersonated.data || !parts->user.data || !parts->addresses.data ||
        !parts->agent.data || parts->addresses.data < parts->user.data ||
        parts->agent.data < parts->addresses.data)
        return read_actor(decoder, parts, manager);

    struct span text = {parts->user.data, (size_t)(span_end(parts->agent) - parts->user.data)};
    const void **actor = decoder_recall(decoder, READING_ACTOR, text);
    if (!*actor)
        *actor = read_actor(decoder, parts, manager);
    return *actor;
}

/* Controllers work from caches, so they often write to what has just changed or gone. */
static bool is_routine_failure(const struct observation *observation)
{
    symbol user = observation->actor->user;
    if (observation->code != HTTP_NOT_FOUND && observation->code != HTTP_CONFLICT)
        return false;
    if (text_starts_with(user, "system:serviceaccount:"))
        return text_starts_with(user, "system:serviceaccount:kube-system:");
    return text_starts_with(user, "system:kube-") || text_starts_with(user, "system:node:") ||
           text_equal(user, "system:apiserver");
}

/* The outcome is in responseStatus, and again in a Status that was the answer. */
static void read_outcome(struct decoder *decoder, const struct audit_parts *parts, bool panicked,
                         struct write *write)
{
    struct scanner *scanner = &decoder->scanner;
    struct span code, message, reason, details;
    SCAN_FIELDS(scanner, either(parts->status, parts->response), {"code", &code},
                {"message", &message}, {"reason", &reason}, {"details", &details});
    int64_t number = decode_integer(decoder, code, 0);
    if (number < HTTP_LOWEST || number > HTTP_HIGHEST)
        number = panicked ? HTTP_SERVER_ERROR : HTTP_OK;
    write->observation.code = (uint16_t)number;
    if (number < HTTP_MULTIPLE_CHOICES) {
        write->observation.uid = decode_symbol(decoder, scan_member(scanner, details, "uid"));
        return;
    }
    message = either(message, scan_member(scanner, parts->response, "message"));
    write->details.refusal = decode_symbol(decoder, either(message, reason));
}

static void read_identity(struct decoder *decoder, const struct target_parts *target,
                          struct observation *observation)
{
    observation->name = decode_symbol(decoder, target->name);
    if (kind_is_namespaced(observation->kind))
        observation->namespace = decode_symbol(decoder, target->namespace);
    if (observation->verb == VERB_CREATE && !observation->subresource)
        return; /* the server replaces whatever uid and version a new object claims */
    if (!observation->uid && observation->kind != KIND_EVENT)
        observation->uid = decode_symbol(decoder, target->uid);
    if (observation->verb == VERB_UPDATE)
        observation->base_version = decode_version(decoder, target->version);
}

static bool was_truncated(struct decoder *decoder, const struct audit_parts *parts)
{
    if (scan_is_string(parts->request) || scan_is_string(parts->response))
        return true; /* Azure's tables put a notice in place of a large body */
    if (scan_is_set(parts->request) || scan_is_set(parts->response))
        return false;
    struct span mark = scan_member(&decoder->scanner, parts->annotations, TRUNCATED_ANNOTATION);
    return span_is(decode_string(decoder, mark), "true");
}

static bool is_by_control_plane(struct decoder *decoder, const struct audit_parts *parts)
{
    struct span user = scan_member(&decoder->scanner, parts->user, "username");
    return is_control_plane(decode_string(decoder, user), decode_string(decoder, parts->agent));
}

static bool is_taken_as_job_pod(struct decoder *decoder, const struct audit_parts *parts,
                                const struct target_parts *target, struct pod_write write)
{
    write.namespace = decode_string(decoder, target->namespace);
    write.name = decode_string(decoder, target->name);
    write.request = parts->request;
    write.uri = decode_string(decoder, parts->uri);
    return !decoder->is_settling && take_if_job_pod(decoder, &write);
}

static void take_final_write(struct decoder *decoder, const struct audit_parts *parts,
                             const struct target_parts *target, enum verb verb, moment at)
{
    struct wanted_write wanted =
        wanted_write_to(target->group, target->resource, target->subresource);
    if (!wanted.want || (wanted.want == WANT_OTHER && is_by_control_plane(decoder, parts)))
        return;
    struct body_parts answer;
    body_split(decoder, parts->response, &answer);
    struct pod_write to_pod = {
        .answer = &answer, .verb = verb, .subresource = wanted.subresource, .at = at};
    if (wanted.kind == KIND_POD && is_taken_as_job_pod(decoder, parts, target, to_pod))
        return;
    struct write write;
    memset(&write, 0, sizeof write); /* the details are shared by value */
    struct observation *observation = &write.observation;
    observation->kind = wanted.kind;
    observation->subresource = wanted.subresource;
    write.needs_answer = wanted.want == WANT_ANSWER;
    if (wanted.want == WANT_OTHER)
        name_other_resource(decoder, target->group, target->resource, &write);
    write.details.grace_seconds = AMOUNT_UNKNOWN;
    write.request = parts->request;
    write.uri = decode_string(decoder, parts->uri);
    observation->verb = verb;
    observation->actor = actor_of(decoder, parts, write.uri);
    read_outcome(decoder, parts, span_is(decode_string(decoder, parts->stage), "Panic"), &write);
    if (is_routine_failure(observation))
        return;

    moment received = decode_moment(decoder, either(parts->received, parts->timestamp));
    observation->at = at;
    observation->received = moment_known(received) ? received : at;
    observation->source = decoder->record->source;
    observation->cluster = decoder->record->cluster;
    read_identity(decoder, target, observation);
    write.id = decode_string(decoder, parts->id);
    if (was_truncated(decoder, parts))
        census_count_truncated(&decoder->census, write.id);
    take_write(decoder, &write, &answer);
}

static bool is_final(struct decoder *decoder, const struct audit_parts *parts)
{
    struct span stage = decode_string(decoder, parts->stage);
    if (!stage.length)
        return scan_is_set(parts->status) || scan_is_set(parts->response);
    return span_is(stage, "ResponseComplete") || span_is(stage, "Panic");
}

static moment time_of(struct decoder *decoder, const struct audit_parts *parts)
{
    return decode_moment(decoder,
                         either(parts->answered, either(parts->received, parts->timestamp)));
}

static enum uptake damaged(struct error *error, const char *missing)
{
    error_set(error, "an audit record has no %s", missing);
    return UPTAKE_DAMAGED;
}

void note_audit_record(struct decoder *decoder, struct span id, moment at, struct span written)
{
    const struct record *record = decoder->record;
    if (!record->is_extracted)
        census_count_record(&decoder->census, id);
    if (!decoder->is_settling)
        stretches_add(&decoder->stretches, record,
                      (struct log_stretch){record->cluster, at, at, span_is(written, "leases")});
}

enum uptake take_audit_record(struct decoder *decoder, struct error *error)
{
    struct audit_parts parts;
    split_record(decoder, &parts);
    struct span id = decode_string(decoder, parts.id),
                verb_text = decode_string(decoder, parts.verb);
    if (!id.length || !verb_text.length) {
        bool says_so = span_starts_with(decode_string(decoder, parts.api_version), "audit.k8s.io/");
        if (!says_so || !(id.length || verb_text.length))
            return UPTAKE_FOREIGN;
        if (!verb_text.length)
            return damaged(error, "verb");
    }
    moment at = time_of(decoder, &parts);
    if (!moment_known(at))
        return damaged(error, "valid timestamp");

    enum verb verb = verb_named(verb_text);
    if (verb != VERB_SEEN && !decoder->record->is_extracted &&
        has_lost_dots(&decoder->scanner, parts.annotations)) {
        restore_dots(&decoder->scanner, &decoder->scratch);
        split_record(decoder, &parts);
        id = decode_string(decoder, parts.id);
    }
    struct target_parts target = {0};
    if (verb != VERB_SEEN)
        split_target(decoder, parts.target, &target);
    note_audit_record(decoder, id.length ? id : decoder->scanner.root, at, target.resource);
    if (verb != VERB_SEEN && is_final(decoder, &parts))
        take_final_write(decoder, &parts, &target, verb, at);
    return UPTAKE_TAKEN;
}
