/* The look-ups: a namespace is indexed, and an object's records are read, only when asked for. */
#include "parts.h"

#include "base/bisect.h"
#include "base/buffer.h"

struct kind_logs {
    LIST(struct object_log *) object_logs;
    edit_list edits;
    bool is_read;
};

struct journal {
    struct arena *arena;
    const struct timeline *timeline;
    struct table indexed;     /* a set of histories */
    struct table object_logs; /* by history, kind and name */
    struct table by_kind;     /* by history and kind */
    struct table by_write, trees;
    edit_list all;
    bool has_all;
};

struct journal *journal_new(struct arena *arena, const struct timeline *timeline)
{
    struct journal *journal = ARENA_NEW(arena, struct journal);
    journal->arena = arena;
    journal->timeline = timeline;
    return journal;
}

static int compare_places(const struct history *history, symbol cluster, const char *namespace)
{
    int order = text_compare(history->cluster, cluster);
    return order ? order : text_compare(history->namespace, namespace);
}

const struct history *journal_history(struct journal *journal, const struct history *near,
                                      const char *namespace)
{
    struct history *const *histories = journal->timeline->histories.items;
    size_t count = journal->timeline->histories.count, i;
    BISECT(i, count, compare_places(histories[i], near->cluster, namespace) < 0);
    const struct history *found = NULL;
    for (; i < count && !compare_places(histories[i], near->cluster, namespace); i++)
        if (!found || histories[i]->epoch.from <= near->epoch.from)
            found = histories[i];
    return found;
}

/* What the table has for the key; a zeroed `size` bytes if that is not 0 and the key is new. */
static void *look_up(struct arena *arena, struct table *table, const struct history *history,
                     const char *kind, const char *name, size_t size)
{
    struct buffer key = {0};
    buffer_add(&key, &history, sizeof history);
    buffer_add(&key, kind, strlen(kind) + 1);
    buffer_add_text(&key, text_or(name, ""));
    void *value = table_get(table, key.data, key.length);
    if (!value && size)
        value = *table_slot(arena, table, key.data, key.length) = arena_alloc(arena, 1, size);
    buffer_free(&key);
    return value;
}

static struct object_log *add_object_log(struct journal *journal, const struct history *history,
                                         const char *kind, const char *name)
{
    struct arena *arena = journal->arena;
    struct object_log *object_log =
        look_up(arena, &journal->object_logs, history, kind, name, sizeof *object_log);
    if (!object_log->history) {
        struct kind_logs *of_kind =
            look_up(arena, &journal->by_kind, history, kind, NULL, sizeof *of_kind);
        object_log->history = history;
        object_log->object = (struct object_name){kind, history->namespace, name};
        LIST_PUSH(arena, of_kind->object_logs, object_log);
    }
    return object_log;
}

/* Only some writes to a custom resource spell its kind. */
static void index_other_writes(struct journal *journal, const struct history *history)
{
    const observation_list *writes = &history->other_writes;
    struct arena scratch = {0};
    struct table kinds = {0};
    for (size_t i = 0; i < writes->count; i++) {
        const struct details *details = writes->items[i]->details;
        void **slot = table_slot(&scratch, &kinds, TABLE_KEY(details->resource));
        if (text_compare(details->kind_name, *slot) > 0)
            *slot = (void *)details->kind_name;
    }
    for (size_t i = 0; i < writes->count; i++) {
        const struct observation *write = writes->items[i];
        symbol resource = write->details->resource;
        struct object_log *object_log =
            add_object_log(journal, history,
                           text_or(table_get(&kinds, TABLE_KEY(resource)), resource), write->name);
        LIST_PUSH(journal->arena, object_log->other_writes, write);
    }
    arena_free(&scratch);
}

/* Most lives are pods, and few harms ask about any, so they are indexed apart. */
static void index_history(struct journal *journal, const struct history *history, bool of_pods)
{
    const uintptr_t key[] = {(uintptr_t)history, of_pods};
    if (table_get(&journal->indexed, TABLE_KEY(key)))
        return;
    *table_slot(journal->arena, &journal->indexed, TABLE_KEY(key)) = journal;
    for (size_t i = 0; i < history->lives.count; i++) {
        struct life *life = history->lives.items[i];
        const char *kind = object_name_of(life).kind;
        if (kind && life->name && (life->kind == KIND_POD) == of_pods) {
            struct object_log *object_log = add_object_log(journal, history, kind, life->name);
            LIST_PUSH(journal->arena, object_log->lives, life);
        }
    }
    if (!of_pods)
        index_other_writes(journal, history);
}

static void *find(struct journal *journal, struct table *table, const struct history *history,
                  const char *kind, const char *name)
{
    if (!history || !kind)
        return NULL;
    index_history(journal, history, false);
    if (text_equal(kind, kind_name(KIND_POD)))
        index_history(journal, history, true);
    return look_up(journal->arena, table, history, kind, name, 0);
}

static edit_list edits_of(struct journal *journal, struct object_log *object_log)
{
    if (!object_log)
        return (edit_list){0};
    if (!object_log->is_read) {
        object_log->is_read = true;
        object_log_read(journal->arena, &journal->trees, object_log);
        for (size_t i = 0; i < object_log->edits.count; i++) {
            struct edit *edit = object_log->edits.items[i];
            *table_slot(journal->arena, &journal->by_write, TABLE_KEY(edit->record)) = edit;
        }
    }
    return object_log->edits;
}

edit_list journal_of_object(struct journal *journal, const struct history *history,
                            const char *kind, const char *name)
{
    return edits_of(journal, find(journal, &journal->object_logs, history, kind, name));
}

edit_list journal_of_kind(struct journal *journal, const struct history *history, const char *kind)
{
    struct kind_logs *of_kind = find(journal, &journal->by_kind, history, kind, NULL);
    if (!of_kind)
        return (edit_list){0};
    if (!of_kind->is_read) {
        of_kind->is_read = true;
        for (size_t i = 0; i < of_kind->object_logs.count; i++) {
            edit_list edits = edits_of(journal, of_kind->object_logs.items[i]);
            for (size_t e = 0; e < edits.count; e++)
                LIST_PUSH(journal->arena, of_kind->edits, edits.items[e]);
        }
        LIST_SORT(of_kind->edits, edit_compare);
    }
    return of_kind->edits;
}

life_list journal_lives(struct journal *journal, const struct history *history, const char *kind,
                        const char *name)
{
    const struct object_log *object_log = find(journal, &journal->object_logs, history, kind, name);
    return object_log ? object_log->lives : (life_list){0};
}

struct edit *journal_edit_by(struct journal *journal, const struct history *near,
                             const struct observation *write)
{
    if (!write || !observation_is_logged(write))
        return NULL;
    journal_of_object(journal, journal_history(journal, near, write->namespace),
                      kind_name(write->kind), write->name);
    return table_get(&journal->by_write, TABLE_KEY(write));
}

edit_list journal_all(struct journal *journal)
{
    if (journal->has_all)
        return journal->all;
    journal->has_all = true;
    for (size_t i = 0; i < journal->timeline->histories.count; i++) {
        index_history(journal, journal->timeline->histories.items[i], false);
        index_history(journal, journal->timeline->histories.items[i], true);
    }
    for (size_t i = 0; i < journal->object_logs.entries.count; i++) {
        edit_list edits = edits_of(journal, journal->object_logs.entries.items[i].value);
        for (size_t e = 0; e < edits.count; e++)
            if (edit_user(edits.items[e]) && edit_is_by_client(edits.items[e]))
                LIST_PUSH(journal->arena, journal->all, edits.items[e]);
    }
    LIST_SORT(journal->all, edit_compare);
    find_deliveries(journal->arena, journal->all);
    return journal->all;
}

void journal_find_delivery(struct journal *journal, const struct edit *edit)
{
    if (edit && edit_is_by_tool(edit))
        journal_all(journal);
}
