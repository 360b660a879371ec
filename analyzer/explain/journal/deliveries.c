/* Groups the writes of one Helm release, Argo CD sync or Flux reconciliation. */
#include "parts.h"

#include "base/buffer.h"
#include "base/span.h"
#include "history/tolerances.h"

/* Helm keeps each revision of a release in a Secret, which it creates before all else. */
#define RELEASE_RECORD "sh.helm.release.v1."

static const struct tool {
    const char *name, *noun, *agent, *manager;
    const char *mark; /* the label or annotation whose value begins with the name */
} tools[] = {
    {"Helm", "release", "Helm/", "helm", "meta.helm.sh/release-name"},
    {"Helm", "release", "helm-controller/", "helm-controller", "meta.helm.sh/release-name"},
    {"Argo CD", "application", "argocd-application-controller", "argocd-controller",
     "argocd.argoproj.io/tracking-id"},
    {"Flux", "Kustomization", "kustomize-controller/", "kustomize-controller",
     "kustomize.toolkit.fluxcd.io/name"},
};

struct grouping {
    struct arena *arena;
    struct table open; /* the latest delivery, by who makes it, and by its name or a namespace */
};

/* A delivery with no edit yet still has a time. */
struct run_of_tool {
    struct tool_delivery delivery;
    moment last;
};

static const struct tool *tool_of(const struct edit *edit)
{
    const struct actor *actor = edit->record->actor;
    if (!actor || edit->record->kind == KIND_ARGO_APPLICATION)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (text_starts_with(actor->agent, tools[i].agent) ||
            text_equal(actor->manager, tools[i].manager))
            return &tools[i];
    return NULL;
}

bool edit_is_by_tool(const struct edit *edit)
{
    return tool_of(edit) != NULL;
}

static const char *name_in(struct arena *arena, const struct edit *edit, const struct tool *tool)
{
    const struct node *metadata = node_get(edit->after ? edit->after : edit->before, "metadata");
    const char *mark = node_string(node_get(node_get(metadata, "annotations"), tool->mark));
    mark = text_or(mark, node_string(node_get(node_get(metadata, "labels"), tool->mark)));
    return mark ? arena_text(arena, mark, strcspn(mark, ":")) : NULL;
}

static bool read_release_record(struct arena *arena, const struct edit *edit,
                                struct tool_delivery *delivery)
{
    if (!edit->hides_data || !text_starts_with(edit->object.name, RELEASE_RECORD))
        return false;
    const char *name = edit->object.name + strlen(RELEASE_RECORD), *dot = strrchr(name, '.');
    if (!dot || dot[1] != 'v' || !span_to_integer(span_of(dot + 2), &delivery->revision))
        return false;
    delivery->name = arena_text(arena, name, (size_t)(dot - name));
    return true;
}

static void **place_of(struct grouping *grouping, const struct edit *edit, const struct tool *tool,
                       const char *namespace, const char *name)
{
    const void *maker[] = {edit->history->cluster, edit_user(edit), tool, namespace};
    struct buffer key = {0};
    buffer_add(&key, maker, sizeof maker);
    buffer_add_text(&key, text_or(name, ""));
    void **slot = table_slot(grouping->arena, &grouping->open, key.data, key.length);
    buffer_free(&key);
    return slot;
}

static bool may_join(const struct run_of_tool *run, const struct edit *edit, const char *name)
{
    return run && (!name || !run->delivery.name || text_equal(name, run->delivery.name)) &&
           edit->at - run->last <= (run->delivery.revision ? HOOK_GAP : DELIVERY_GAP);
}

/* By its name, else the last that wrote to the namespace. What is in none joins the very last. */
static struct run_of_tool *run_for(struct grouping *grouping, const struct edit *edit,
                                   const struct tool *tool, const char *name)
{
    struct run_of_tool *run =
        name ? *place_of(grouping, edit, tool, edit->object.namespace, name) : NULL;
    if (!may_join(run, edit, name))
        run = *place_of(grouping, edit, tool, edit->object.namespace, NULL);
    if (name && !may_join(run, edit, name)) {
        run = *place_of(grouping, edit, tool, NULL, name);
        run = run && run->delivery.revision ? NULL : run;
    }
    return may_join(run, edit, name) ? run : NULL;
}

static void file_edit(struct grouping *grouping, struct edit *edit, const struct tool *tool)
{
    struct tool_delivery own = {.tool = tool->name, .noun = tool->noun};
    bool is_record = read_release_record(grouping->arena, edit, &own);
    if (!is_record)
        own.name = name_in(grouping->arena, edit, tool);
    bool begins = is_record && edit->effect == EDIT_CREATE;
    struct run_of_tool *run = begins ? NULL : run_for(grouping, edit, tool, own.name);
    if (!run) {
        run = ARENA_NEW(grouping->arena, struct run_of_tool);
        run->delivery = own;
    }
    run->delivery.name = text_or(run->delivery.name, own.name);
    run->last = edit->at;
    edit->delivery = &run->delivery;
    edit->is_release_record = is_record;
    if (!is_record)
        LIST_PUSH(grouping->arena, run->delivery.edits, edit);

    const char *places[] = {edit->object.namespace, NULL};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        *place_of(grouping, edit, tool, places[i], NULL) = run;
        *place_of(grouping, edit, tool, places[i], run->delivery.name) = run;
    }
}

void find_deliveries(struct arena *arena, edit_list edits)
{
    struct grouping grouping = {.arena = arena};
    for (size_t i = 0; i < edits.count; i++) {
        const struct tool *tool = tool_of(edits.items[i]);
        if (tool)
            file_edit(&grouping, edits.items[i], tool);
    }
}
