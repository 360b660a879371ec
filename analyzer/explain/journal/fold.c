/* An operator can write the same fields every few seconds. That is one line of news. */
#include "explain/change_log.h"

#include "base/buffer.h"
#include "base/table.h"
#include "history/tolerances.h"

/* Two like writes are often a fault and its mend. */
enum { SHORTEST_RUN = 3 };

struct repeats {
    const char *fields;
    edit_list edits;
};

/* Each new template is news, whatever its fields. */
static const char *fields_of(struct arena *arena, const struct edit *edit)
{
    struct arena scratch = {0};
    struct buffer text = {0};
    bool are_compared;
    bool has_values = node_at(edit->after, "spec.template") &&
                      edit_touches(edit, FIELD("spec", "template")) == TRUTH_YES;
    change_list changes = edit_changes(&scratch, edit, &are_compared);
    for (size_t i = 0; i < changes.count; i++)
        buffer_format(&text, "%s=%s\n", changes.items[i].path,
                      has_values ? text_or(changes.items[i].after, "") : "");
    arena_free(&scratch);
    return buffer_finish(&text, arena);
}

static bool continues(const struct repeats *run, const struct edit *edit, const char *fields)
{
    const struct edit *last = run ? LIST_LAST(run->edits) : NULL;
    return last && edit_user(last) == edit_user(edit) && last->effect == edit->effect &&
           last->record->subresource == edit->record->subresource &&
           edit->at - last->at <= RUN_GAP && text_equal(run->fields, fields) &&
           !(edit->delivery && edit->delivery->edits.count > 1);
}

change_log change_log_fold(struct arena *arena, edit_list edits)
{
    struct arena scratch = {0};
    struct table latest = {0};
    struct repeats **runs = ARENA_ARRAY(&scratch, struct repeats *, edits.count);
    for (size_t i = 0; i < edits.count; i++) {
        struct edit *edit = edits.items[i];
        const void *object[] = {edit->history, edit->object.kind, edit->object.name};
        const char *fields = fields_of(&scratch, edit);
        void **slot = table_slot(&scratch, &latest, TABLE_KEY(object));
        if (!continues(*slot, edit, fields))
            *slot =
                arena_copy(&scratch, &(struct repeats){.fields = fields}, sizeof(struct repeats));
        runs[i] = *slot;
        LIST_PUSH(&scratch, runs[i]->edits, edit);
    }
    change_log log = {0};
    for (size_t i = 0; i < edits.count; i++) {
        const struct edit *edit = edits.items[i];
        edit_list run = runs[i]->edits;
        if (run.count < SHORTEST_RUN)
            LIST_PUSH(arena, log, (struct logged_change){edit, edit, 1});
        else if (run.items[0] == edit)
            LIST_PUSH(arena, log, (struct logged_change){edit, LIST_LAST(run), run.count});
    }
    arena_free(&scratch);
    return log;
}
