#include "kustomization.h"

#include "chart.h"
#include "files.h"

#include <strings.h>

enum role {
    ROLE_RESOURCE, /* a file of objects, or a kustomization */
    ROLE_PLUGIN,   /* the same, or YAML in place, whose objects are the settings of plugins */
    ROLE_FILE,
    ROLE_PATCH, /* a file, or YAML in place */
    ROLE_KEYED, /* "FILE" or "KEY=FILE" */
};

struct reference_field {
    const char *path; /* of keys; a list on the way stands for each of its items */
    enum role role;
};

static const struct reference_field kustomization_fields[] = {
    {"resources", ROLE_RESOURCE},
    {"bases", ROLE_RESOURCE},
    {"components", ROLE_RESOURCE},
    {"generators", ROLE_PLUGIN},
    {"transformers", ROLE_PLUGIN},
    {"validators", ROLE_PLUGIN},
    {"crds", ROLE_FILE},
    {"configurations", ROLE_FILE},
    {"openapi.path", ROLE_FILE},
    {"patches", ROLE_PATCH},
    {"patches.path", ROLE_FILE},
    {"patchesJson6902.path", ROLE_FILE},
    {"patchesStrategicMerge", ROLE_PATCH},
    {"replacements.path", ROLE_FILE},
    {"configMapGenerator.files", ROLE_KEYED},
    {"configMapGenerator.envs", ROLE_FILE},
    {"configMapGenerator.env", ROLE_FILE},
    {"secretGenerator.files", ROLE_KEYED},
    {"secretGenerator.envs", ROLE_FILE},
    {"secretGenerator.env", ROLE_FILE},
    {"helmCharts.valuesFile", ROLE_FILE},
    {"helmCharts.additionalValuesFiles", ROLE_FILE},
    {0},
};

/* Of the built-in plugins. */
static const struct reference_field plugin_fields[] = {
    {"path", ROLE_FILE},
    {"paths", ROLE_PATCH},
    {"replacements.path", ROLE_FILE},
    {"targetFilePath", ROLE_FILE},
    {"files", ROLE_KEYED},
    {"envs", ROLE_FILE},
    {"env", ROLE_FILE},
    {0},
};

struct reader {
    struct kustomizations *all;
    struct kustomization *own;

    /* Where its objects are plugins' settings: the kustomization that runs those plugins. */
    struct reader *user;
};

typedef LIST(const struct node *) node_list;

/* As Go does, it matches keys whatever their case. */
static void collect(struct arena *arena, const struct node *node, const char *path,
                    node_list *found)
{
    size_t length = strcspn(path, ".");
    if (!length && node && node->type != NODE_LIST) {
        LIST_PUSH(arena, *found, node);
        return;
    }
    NODE_EACH (child, node) {
        if (node_is(node, NODE_LIST))
            collect(arena, child, path, found);
        else if (strncasecmp(child->key, path, length) == 0 && !child->key[length])
            collect(arena, child, path + length + (path[length] == '.'), found);
    }
}

static node_list find_all(const struct reader *reader, const struct node *node, const char *path)
{
    node_list found = {0};
    collect(reader->all->arena, node, path, &found);
    return found;
}

static const char *find_text(const struct reader *reader, const struct node *node, const char *path)
{
    node_list found = find_all(reader, node, path);
    return found.count ? node_scalar(LIST_LAST(found)) : NULL;
}

static void note(const struct reader *reader, const char **cause, const char *verb,
                 const char *what)
{
    if (!*cause)
        *cause = arena_format(reader->all->arena, "%s %s %s", reader->own->file, verb, what);
}

bool is_remote_reference(const char *reference)
{
    static const char host[] = "github.com";
    return text_contains(reference, "://") || strncasecmp(reference, host, strlen(host)) == 0 ||
           strcspn(reference, "@:") < strcspn(reference, "/");
}

static void read_fields(struct reader *reader, const struct node *root,
                        const struct reference_field *fields);
static struct kustomization *read_folder(struct kustomizations *all, const char *folder,
                                         struct reader *user);

static void read_plugins(struct reader *user, const struct yaml_documents *documents)
{
    if (documents->fault.cause)
        note(user, &user->own->fault,
             "has a plugin whose settings are not valid YAML:", documents->fault.cause);
    for (size_t i = 0; i < documents->roots.count; i++) {
        const struct node *root = documents->roots.items[i];
        const char *kind = text_or(node_string(node_get(root, "kind")), "with no kind");
        if (!text_equal(node_string(node_get(root, "apiVersion")), "builtin") ||
            text_starts_with(kind, "HelmChart"))
            note(user, &user->own->plugin, "needs the plugin", kind);
        else
            read_fields(user, root, plugin_fields);
    }
}

static void include(struct reader *reader, const char *folder, struct reader *user)
{
    struct kustomization *own = reader->own, *base = read_folder(reader->all, folder, user);
    if (base->is_being_read) {
        note(reader, &own->fault, "includes itself, by way of", folder);
        return;
    }
    LIST_PUSH(reader->all->arena, own->bases, base);
    own->remote = text_or(own->remote, base->remote);
    own->plugin = text_or(own->plugin, base->plugin);
    own->fault = text_or(own->fault, base->fault);
    own->needs_helm |= base->needs_helm;
}

/* Files are held to this, in place of kustomize's own restriction, which Flux lifts. */
static bool is_within_reach(const struct reader *reader, const char *file)
{
    const char *folder = reader->own->folder, *scratch = reader->all->scratch;
    return path_within(folder, file) || path_within(reader->all->top, file) ||
           (scratch && path_within(scratch, folder));
}

static void read_file_reference(struct reader *reader, const char *file, enum role role,
                                struct reader *user)
{
    struct arena *arena = reader->all->arena;
    struct kustomization *own = reader->own;
    if (!is_within_reach(reader, file)) {
        note(reader, &own->fault, "reads a file outside the repository:", file);
    } else if (role == ROLE_RESOURCE && !user) {
        LIST_PUSH(arena, own->resources, file);
    } else {
        LIST_PUSH(arena, own->others, file);
        if (user) {
            struct yaml_documents documents = file_documents(arena, file);
            read_plugins(user, &documents);
        }
    }
}

static bool is_in_place(const char *text)
{
    return strchr(text, '\n') || *text == '{' || text_contains(text, ": ");
}

static void read_reference(struct reader *reader, const char *text, enum role role)
{
    struct arena *arena = reader->all->arena;
    struct kustomization *own = reader->own;
    if ((role == ROLE_PLUGIN || role == ROLE_PATCH) && is_in_place(text) &&
        strncasecmp(text, "http", strlen("http")) != 0) {
        struct yaml_documents documents = {0};
        if (role == ROLE_PLUGIN)
            nodes_from_yaml(arena, span_of(text), NULL, &documents);
        read_plugins(reader, &documents);
        return;
    }
    if (role == ROLE_KEYED && strchr(text, '='))
        text = strchr(text, '=') + 1;

    bool may_be_folder = role == ROLE_RESOURCE || role == ROLE_PLUGIN;
    struct reader *user = role == ROLE_PLUGIN ? reader : may_be_folder ? reader->user : NULL;
    const char *path = path_real(arena, path_resolve(arena, own->folder, text));
    if (text_contains(text, "://") || (is_remote_reference(text) && !(path && is_file(path))))
        note(reader, &own->remote, "fetches", text);
    else if (!path)
        note(reader, &own->fault, "names a file that does not exist:", text);
    else if (may_be_folder && is_folder(path))
        include(reader, path, user);
    else
        read_file_reference(reader, path, role, user);
}

static void read_fields(struct reader *reader, const struct node *root,
                        const struct reference_field *fields)
{
    for (; fields->path; fields++) {
        node_list found = find_all(reader, root, fields->path);
        for (size_t i = 0; i < found.count; i++)
            if (!text_is_empty(node_scalar(found.items[i])))
                read_reference(reader, node_scalar(found.items[i]), fields->role);
    }
}

/* kustomize pulls a chart unless it finds it in this very place. */
static void read_chart(struct reader *reader, const struct node *entry)
{
    struct arena *arena = reader->all->arena;
    struct kustomization *own = reader->own;
    const char *name = text_or(find_text(reader, entry, "name"), "");
    const char *version = find_text(reader, entry, "version");
    const char *home = find_text(reader, own->root, "helmGlobals.chartHome");
    bool has_repository = !text_is_empty(find_text(reader, entry, "repo"));
    const char *folder = path_resolve(arena, own->folder, text_is_empty(home) ? "charts" : home);
    if (has_repository && !text_is_empty(version))
        folder = arena_format(arena, "%s/%s-%s", folder, name, version);
    folder = path_real(arena, arena_format(arena, "%s/%s", folder, name));

    own->needs_helm = true;
    if (!folder || !is_folder(folder))
        note(reader, has_repository ? &own->remote : &own->fault,
             has_repository ? "pulls the chart" : "names a chart that does not exist:", name);
    else if (chart_schema_may_fetch(arena, folder))
        note(reader, &own->remote, "has a chart whose schema may refer to a URL:", name);
    if (folder)
        LIST_PUSH(arena, own->others, chart_file(arena, folder));
}

static bool only_gathers(const struct node *root)
{
    static const char *const harmless[] = {"apiVersion",
                                           "kind",
                                           "metadata",
                                           "buildMetadata",
                                           "sortOptions",
                                           "resources",
                                           "bases",
                                           "namespace",
                                           "namePrefix",
                                           "nameSuffix",
                                           "generators",
                                           "generatorOptions",
                                           "configMapGenerator",
                                           "secretGenerator",
                                           "helmCharts",
                                           "helmGlobals"};
    NODE_EACH (member, root) {
        size_t i = 0;
        while (i < COUNT_OF(harmless) && !text_equal(member->key, harmless[i]))
            i++;
        if (i == COUNT_OF(harmless))
            return false;
    }
    return true;
}

static void read_content(struct reader *reader)
{
    struct kustomization *own = reader->own;
    struct yaml_documents documents = file_documents(reader->all->arena, own->file);
    if (documents.fault.cause) {
        own->fault = arena_format(reader->all->arena, "%s:%u: not valid YAML: %s", own->file,
                                  (unsigned)documents.fault.line, documents.fault.cause);
        return;
    }
    own->root = documents.roots.count ? documents.roots.items[0] : NULL;
    own->is_component = text_equal(find_text(reader, own->root, "kind"), "Component");
    read_fields(reader, own->root, kustomization_fields);
    node_list charts = find_all(reader, own->root, "helmCharts");
    for (size_t i = 0; i < charts.count; i++)
        read_chart(reader, charts.items[i]);
    if (find_all(reader, own->root, "helmChartInflationGenerator").count)
        note(reader, &own->plugin, "needs the plugin", "helmChartInflationGenerator");
    own->only_gathers = only_gathers(own->root);

    /* A patch or a chart could give a plugin any path, and no reading of ours would show it. */
    if (reader->user && (!own->only_gathers || own->needs_helm))
        note(reader, &own->remote, "edits the settings of plugins,", "which may then fetch");
}

static struct kustomization *read_folder(struct kustomizations *all, const char *folder,
                                         struct reader *user)
{
    const char *key = arena_format(all->arena, "%s\n%s", folder, user ? user->own->folder : "");
    struct kustomization *own = table_get(&all->read, key, strlen(key));
    if (own)
        return own;
    own = ARENA_NEW(all->arena, struct kustomization);
    *table_slot(all->arena, &all->read, key, strlen(key)) = own;
    *own = (struct kustomization){.folder = folder, .file = kustomization_in(all->arena, folder)};
    if (!own->file) {
        own->file = folder;
        own->fault = arena_format(all->arena, "%s has no kustomization", folder);
        return own;
    }
    own->holds_settings = user != NULL;
    own->is_being_read = true;
    read_content(&(struct reader){all, own, user});
    own->is_being_read = false;
    return own;
}

struct kustomization *kustomization_read(struct kustomizations *all, const char *folder)
{
    return read_folder(all, folder, NULL);
}

static void add_layers(struct arena *arena, const struct kustomization *own, struct table *seen,
                       kustomization_list *layers)
{
    if (table_get(seen, TABLE_KEY(own)))
        return;
    *table_slot(arena, seen, TABLE_KEY(own)) = seen;
    for (size_t i = 0; i < own->bases.count; i++)
        add_layers(arena, own->bases.items[i], seen, layers);
    LIST_PUSH(arena, *layers, own);
}

kustomization_list kustomization_layers(struct arena *arena, const struct kustomization *top)
{
    struct table seen = {0};
    kustomization_list layers = {0};
    add_layers(arena, top, &seen, &layers);
    return layers;
}
