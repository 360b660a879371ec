#include "kube/references.h"

#include "base/table.h"
#include "kube/placeholder.h"

struct gathering {
    struct arena *arena;
    bool with_calls;
    reference_list found;
    struct table mounters; /* by a volume's name: the text_list of the containers that mount it */
};

/* `source` has the name under `name_key`, and may have `optional`, and `key` or `items`. */
static void add(struct gathering *gathering, struct reference reference, const struct node *source,
                const char *name_key)
{
    if (!source)
        return;
    const struct node *items = node_get(source, "items");
    reference.field = node_get(source, name_key);
    reference.name = node_string(reference.field);
    reference.key = node_string(node_get(source, "key"));
    const struct node *optional = node_get(source, "optional");
    reference.is_optional = node_is_true(optional) || node_is_placeholder(optional);
    if (text_is_empty(reference.name))
        return;
    if (!node_count(items))
        LIST_PUSH(gathering->arena, gathering->found, reference);
    NODE_EACH (item, items) {
        reference.key = node_string(node_get(item, "key"));
        LIST_PUSH(gathering->arena, gathering->found, reference);
    }
}

static void add_data(struct gathering *gathering, struct reference reference,
                     const struct node *config_map, const struct node *secret)
{
    reference.kind = kind_name(KIND_CONFIG_MAP);
    add(gathering, reference, config_map, "name");
    reference.kind = kind_name(KIND_SECRET);
    add(gathering, reference, secret, node_get(secret, "secretName") ? "secretName" : "name");
}

static void add_arguments(struct gathering *gathering, const char *container,
                          const struct node *arguments)
{
    const char *previous = NULL;
    NODE_EACH (argument, arguments) {
        const char *text = node_string(argument);
        references_add_hosts(gathering->arena, &gathering->found, container,
                             text_starts_with(previous, "-") ? previous : NULL, text);
        previous = text;
    }
}

static void note_mounts(struct gathering *gathering, const char *container,
                        const struct node *mounts)
{
    NODE_EACH (mount, mounts) {
        const char *volume = text_or(node_string(node_get(mount, "name")), "");
        void **slot = table_slot(gathering->arena, &gathering->mounters, volume, strlen(volume));
        if (!*slot)
            *slot = ARENA_NEW(gathering->arena, text_list);
        text_list *mounters = *slot;
        if (!mounters->count || LIST_LAST(*mounters) != container)
            LIST_PUSH(gathering->arena, *mounters, container);
    }
}

static void add_containers(struct gathering *gathering, const struct node *containers)
{
    NODE_EACH (container, containers) {
        const char *name = node_string(node_get(container, "name"));
        struct reference reference = {.container = name, .use = USE_VARIABLES};
        const struct node *sources = node_get(container, "envFrom");
        const struct node *variables = node_get(container, "env");
        NODE_EACH (source, sources)
            add_data(gathering, reference, node_get(source, "configMapRef"),
                     node_get(source, "secretRef"));
        NODE_EACH (variable, variables) {
            add_data(gathering, reference, node_at(variable, "valueFrom.configMapKeyRef"),
                     node_at(variable, "valueFrom.secretKeyRef"));
            if (gathering->with_calls)
                references_add_hosts(gathering->arena, &gathering->found, name,
                                     node_string(node_get(variable, "name")),
                                     node_string(node_get(variable, "value")));
        }
        if (!gathering->with_calls)
            continue;
        add_arguments(gathering, name, node_get(container, "command"));
        add_arguments(gathering, name, node_get(container, "args"));
        note_mounts(gathering, name, node_get(container, "volumeMounts"));
    }
}

static void add_volume(struct gathering *gathering, const struct node *volume)
{
    const char *name = text_or(node_string(node_get(volume, "name")), "");
    const text_list *mounters = table_get(&gathering->mounters, name, strlen(name));
    const struct node *sources = node_at(volume, "projected.sources");
    for (size_t i = 0; i < (mounters ? mounters->count : 1); i++) {
        struct reference reference = {
            .container = mounters ? mounters->items[i] : NULL, .volume = name, .use = USE_VOLUME};
        add_data(gathering, reference, node_get(volume, "configMap"), node_get(volume, "secret"));
        NODE_EACH (source, sources)
            add_data(gathering, reference, node_get(source, "configMap"),
                     node_get(source, "secret"));
        reference.kind = kind_name(KIND_CLAIM);
        add(gathering, reference, node_get(volume, "persistentVolumeClaim"), "claimName");
    }
}

static reference_list gather(struct arena *arena, const struct node *spec, bool with_calls)
{
    struct gathering gathering = {.arena = arena, .with_calls = with_calls};
    const struct node *volumes = node_get(spec, "volumes");
    const struct node *pull_secrets = node_get(spec, "imagePullSecrets");
    add_containers(&gathering, node_get(spec, "initContainers"));
    add_containers(&gathering, node_get(spec, "containers"));
    NODE_EACH (volume, volumes)
        add_volume(&gathering, volume);
    NODE_EACH (secret, pull_secrets)
        add(&gathering, (struct reference){.kind = kind_name(KIND_SECRET), .use = USE_PULL}, secret,
            "name");

    struct reference needed = {.kind = kind_name(KIND_SERVICE_ACCOUNT), .use = USE_ADMISSION};
    add(&gathering, needed, spec,
        node_get(spec, "serviceAccountName") ? "serviceAccountName" : "serviceAccount");
    needed.kind = "PriorityClass";
    add(&gathering, needed, spec, "priorityClassName");
    needed.kind = "RuntimeClass";
    add(&gathering, needed, spec, "runtimeClassName");
    return gathering.found;
}

reference_list pod_references(struct arena *arena, const struct node *spec)
{
    return gather(arena, spec, true);
}

reference_list pod_needs(struct arena *arena, const struct node *spec)
{
    return gather(arena, spec, false);
}

bool reference_is_cluster_wide(const struct reference *reference)
{
    return text_ends_with(reference->kind, "Class");
}
