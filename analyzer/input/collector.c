#include "collector.h"

#include "base/span.h"
#include "doc/yaml.h"

/* In a layout, a star stands for one name, and a final slash for all that lies below. */
static bool follows(const char *path, const char *layout)
{
    for (; *layout; layout++) {
        if (*layout == '*')
            path += strcspn(path, "/");
        else if (*path++ != *layout)
            return false;
    }
    return !*path || layout[-1] == '/';
}

static bool find_layout(const char *path, size_t start, const char *const *layouts, size_t count,
                        size_t *folder)
{
    for (const char *name = path + start; name;) {
        for (size_t i = 0; i < count; i++) {
            if (follows(name, layouts[i])) {
                *folder = (size_t)(name - path);
                return true;
            }
        }
        name = strchr(name, '/');
        if (name)
            name++;
    }
    return false;
}

bool collector_lays_out(const char *path, size_t start, size_t *folder)
{
    static const char *const layouts[] = {
        /* troubleshoot */
        "cluster-resources/",
        /* must-gather, and `oc adm inspect` */
        "cluster-scoped-resources/", "namespaces/*/apps/", "namespaces/*/core/",
        "namespaces/*/pods/*/", "namespaces/*/autoscaling/", "namespaces/*/batch/",
        "namespaces/*/policy/",
        /* Sonobuoy */
        "resources/ns/*/", "resources/cluster/", "resources/non-ns/", "podlogs/*/*/logs/",
        /* Velero */
        "resources/*/namespaces/", "resources/*/cluster/", "resources/*/*/namespaces/",
        "resources/*/*/cluster/"};
    return find_layout(path, start, layouts, COUNT_OF(layouts), folder);
}

bool collector_marks_folder(const char *path, size_t start, size_t *folder)
{
    static const char *const markers[] = {"capture-time", "*/replication-controllers.json",
                                          "*/replication-controllers.yaml"};
    return find_layout(path, start, markers, COUNT_OF(markers), folder);
}

/* An API server's container log may be the audit log. */
bool collector_keeps_log(const char *inner_path)
{
    if (text_contains(inner_path, "audit"))
        return false;
    bool is_in_logs = text_contains(inner_path, "/logs/");
    return text_ends_with(inner_path, "/logs.txt") ||
           (is_in_logs &&
            (text_ends_with(inner_path, ".log") || text_ends_with(inner_path, ".txt")));
}

static struct span first_line(struct span text)
{
    return trim_end(take_line(&text));
}

static const struct node *parse(struct arena *arena, struct span text)
{
    const struct node *root = node_from_json(arena, text, NULL);
    return root ? root : node_from_yaml(arena, text, NULL, NULL);
}

static moment time_at(const struct node *root, const char *path)
{
    return moment_parse(span_of(node_string(node_at(root, path))));
}

/* Of `rollaudit collect`. Most other collectors can be told to pick objects by name or label. */
static void read_time(struct arena *arena, struct span text, struct capture_facts *facts)
{
    (void)arena;
    facts->taken_at = moment_parse(first_line(text));
    facts->is_whole = true;
}

/* Go's "2021-09-14 16:43:44.051395446 +0200 CEST m=+1.40". */
static void read_go_time(struct arena *arena, struct span text, struct capture_facts *facts)
{
    struct span line = first_line(text);
    struct span date = take_until(&line, ' '), clock = take_until(&line, ' ');
    struct span zone = take_until(&line, ' ');
    if (zone.length == strlen("+0200"))
        facts->taken_at = moment_parse(
            span_of(arena_format(arena, "%.*sT%.*s%.3s:%.2s", (int)date.length, date.data,
                                 (int)clock.length, clock.data, zone.data, zone.data + 3)));
}

static void read_run_log(struct arena *arena, struct span text, struct capture_facts *facts)
{
    facts->taken_at = time_at(node_from_json(arena, first_line(text), NULL), "time");
}

static void read_backup(struct arena *arena, struct span text, struct capture_facts *facts)
{
    facts->taken_at = time_at(parse(arena, text), "status.startTimestamp");
}

static void read_cluster_version(struct arena *arena, struct span text, struct capture_facts *facts)
{
    const struct node *root = parse(arena, text), *items = node_get(root, "items");
    facts->cluster = node_string(node_at(items ? node_child(items, 0) : root, "spec.clusterID"));
}

static void read_namespace(const struct node *object, struct capture_facts *facts)
{
    if (text_equal(node_string(node_at(object, "metadata.name")), "kube-system"))
        facts->cluster = node_string(node_at(object, "metadata.uid"));
}

/* The uid of kube-system is the usual stand-in for a cluster's identity. */
static void read_namespaces(struct arena *arena, struct span text, struct capture_facts *facts)
{
    const struct node *root = parse(arena, text);
    const struct node *items = node_is(root, NODE_LIST) ? root : node_get(root, "items");
    read_namespace(root, facts);
    NODE_EACH (item, items)
        read_namespace(item, facts);
}

static const struct {
    const char *layout;
    void (*read)(struct arena *arena, struct span text, struct capture_facts *facts);
} statements[] = {
    {"capture-time", read_time},
    {"timestamp", read_go_time},
    {"meta/run.log", read_run_log},
    {"velero-backup.json", read_backup},
    {"cluster-scoped-resources/config.openshift.io/clusterversions.yaml", read_cluster_version},
    {"cluster-scoped-resources/config.openshift.io/clusterversions/*", read_cluster_version},
    {"cluster-resources/namespaces.json", read_namespaces},
    {"resources/cluster/core_v1_namespaces.json", read_namespaces},
    {"resources/namespaces/cluster/kube-system.json", read_namespaces},
};

bool collector_states_facts(struct symbols *symbols, const char *path, size_t start,
                            struct span text, size_t *folder, struct capture_facts *facts)
{
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        if (!find_layout(path, start, &statements[i].layout, 1, folder))
            continue;
        struct arena scratch = {0};
        *facts = (struct capture_facts){.taken_at = MOMENT_UNKNOWN};
        statements[i].read(&scratch, text, facts);
        facts->cluster = intern(symbols, facts->cluster);
        arena_free(&scratch);
        return true;
    }
    return false;
}

bool collector_name_confirms(struct span folder, moment written)
{
    static const char prefix[] = "support-bundle-";
    const moment widest_zone = 15 * HOUR;
    char stamp[] = "2006-01-02T15_04_05Z";
    struct span name = span_from(folder, prefix);
    if (name.length < strlen(prefix) + strlen(stamp) - 1)
        return false;

    memcpy(stamp, name.data + strlen(prefix), sizeof stamp - sizeof "Z");
    stamp[strlen("2006-01-02T15")] = stamp[strlen("2006-01-02T15_04")] = ':';
    moment local = moment_parse(span_of(stamp));
    return moment_known(local) && written > local - widest_zone && written < local + widest_zone;
}
