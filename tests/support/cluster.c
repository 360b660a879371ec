#include "support/cluster.h"

#include "base/buffer.h"
#include "kube/kind.h"
#include "support/tree.h"

enum { HEARTBEAT_SECONDS = 5 };

static struct buffer dump, audit;
static int last_logged, record_count;

const char *time_at(int seconds)
{
    return TEXT("2026-03-01T%02d:%02d:%02dZ", 10 + seconds / 3600, seconds / 60 % 60, seconds % 60);
}

static const char *api_version_of(struct span kind)
{
    return kind_api_version(kind_of_object((struct span){0}, kind));
}

const char *object_sketched(struct sketch sketch)
{
    struct buffer json = {0};
    buffer_format(&json,
                  "{'apiVersion':'%s','kind':'%s','metadata':{'name':'%s','namespace':'shop',"
                  "'uid':'%s-%s','creationTimestamp':'%s','generation':%d",
                  api_version_of(span_of(sketch.kind)), sketch.kind, sketch.name, sketch.kind,
                  text_or(sketch.uid, sketch.name), time_at(sketch.created), sketch.generation);
    if (sketch.owner) {
        int length = (int)strcspn(sketch.owner, "/");
        const char *name = sketch.owner + length + 1;
        buffer_format(&json,
                      ",'ownerReferences':[{'apiVersion':'%s','kind':'%.*s','name':'%s',"
                      "'uid':'%.*s-%s','controller':true}]",
                      api_version_of((struct span){sketch.owner, (size_t)length}), length,
                      sketch.owner, name, length, sketch.owner, name);
    }
    buffer_format(&json, "%s%s}%s%s}", sketch.metadata ? "," : "", text_or(sketch.metadata, ""),
                  sketch.body ? "," : "", text_or(sketch.body, ""));
    return buffer_finish(&json, test_arena());
}

static const char *template_members(const char *image)
{
    return TEXT("'metadata':{'labels':{'app':'a'}},'spec':{'containers':[{'name':'app',"
                "'image':'%s','readinessProbe':{'tcpSocket':{'port':80}}}]}",
                image);
}

const char *template_of(const char *image)
{
    return TEXT("'template':{%s}", template_members(image));
}

const char *controller_revision(const char *owner, const char *hash, int revision, int created)
{
    return OBJECT(.kind = "ControllerRevision", .name = TEXT("%s-%s", strchr(owner, '/') + 1, hash),
                  .owner = owner, .created = created,
                  .body = TEXT("'revision':%d,'data':{'spec':{'template':{'$patch':'replace',%s}}}",
                               revision, template_members(TEXT("app:%s", hash))));
}

const char *pod_sketched(struct pod_sketch pod)
{
    int since = pod.ready_since     ? pod.ready_since
                : pod.unready_since ? pod.unready_since
                                    : pod.created;
    const char *state = pod.waiting ? TEXT("'waiting':{'reason':'%s'}", pod.waiting)
                                    : TEXT("'running':{'startedAt':'%s'}", time_at(pod.created));
    const char *deletion = TEXT(",'deletionTimestamp':'%s','deletionGracePeriodSeconds':30",
                                time_at(pod.deleted + 30));
    return OBJECT(
            .kind = "Pod", .name = pod.name, .uid = pod.uid, .owner = pod.owner,
            .created = pod.created,
            .metadata = TEXT("'labels':{'app':'a','controller-revision-hash':'%s'}%s",
                             text_or(pod.hash, ""), pod.deleted ? deletion : ""),
            .body = TEXT(
                "'spec':{'nodeName':'%s','containers':[{'name':'app','image':'app:%s'}]},"
                "'status':{'phase':'%s','conditions':[{'type':'Ready','status':'%s',"
                "'lastTransitionTime':'%s'}],'containerStatuses':[{'name':'app','state':{%s}}]}",
                text_or(pod.node, "node-a"), text_or(pod.hash, ""),
                pod.waiting ? "Pending" : "Running", pod.ready_since ? "True" : "False",
                time_at(since), state));
}

void dump_object(const char *object)
{
    buffer_join(&dump, ",\n", object);
}

static void log_record(int seconds, const char *user, const char *members)
{
    buffer_format(&audit,
                  "{'apiVersion':'audit.k8s.io/v1','kind':'Event','stage':'ResponseComplete',"
                  "'auditID':'%06d','user':{'username':'%s'},'requestReceivedTimestamp':'%s',"
                  "'stageTimestamp':'%s',%s}\n",
                  ++record_count, user, time_at(seconds), time_at(seconds), members);
    last_logged = seconds;
}

static void beat_until(int seconds)
{
    while (audit.length && last_logged + HEARTBEAT_SECONDS < seconds)
        log_record(last_logged + HEARTBEAT_SECONDS, BY_KUBELET, "'verb':'get'");
}

void log_write(int seconds, const char *user, const char *verb, const char *object)
{
    const struct node *root = tree(object);
    enum kind kind = kind_of_object((struct span){0}, span_of(node_string(node_get(root, "kind"))));
    const char *version = kind_api_version(kind), *slash = strchr(verb, '/');
    beat_until(seconds);
    log_record(
        seconds, user,
        TEXT("'verb':'%.*s','objectRef':{'apiGroup':'%.*s','resource':'%s','subresource':'%s',"
             "'namespace':'shop','name':'%s'},'responseStatus':{'code':200},'responseObject':%s",
             (int)strcspn(verb, "/"), verb, strchr(version, '/') ? (int)strcspn(version, "/") : 0,
             version, kind_resource(kind), slash ? slash + 1 : "",
             node_string(node_at(root, "metadata.name")), object));
}

void evidence_lasts_until(int seconds)
{
    beat_until(seconds);
    if (audit.length)
        log_record(seconds, BY_KUBELET, "'verb':'get'");
    else
        dump_object(OBJECT(.kind = "ConfigMap", .name = "clock", .created = seconds));
}

static void save(const char *name, char *json)
{
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    scratch_file(name, json);
}

const char *evidence_path(void)
{
    static int count;
    const char *folder = TEXT("evidence-%d", ++count);
    if (dump.length)
        save(TEXT("%s/dump.json", folder),
             TEXT("{'apiVersion':'v1','kind':'List','items':[%s]}\n", buffer_text(&dump)));
    if (audit.length)
        save(TEXT("%s/audit.log", folder), TEXT("%s", buffer_text(&audit)));
    buffer_free(&dump);
    buffer_free(&audit);
    dump = audit = (struct buffer){0};
    return TEXT("%s/%s", scratch_folder(), folder);
}
