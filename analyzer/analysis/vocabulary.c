#include "vocabulary.h"

#include "analysis/suppression.h"
#include "base/span.h"
#include "doc/json.h"
#include "history/actor.h"
#include "history/life.h"
#include "values/credentials.h"
#include "values/forms.h"
#include "values/prose.h"
#include "values/value.h"

/* A shorter value keeps no secret. */
#define SHORTEST_VALUE 3

enum { RECENT = 16381 };
enum use { AS_NAME, AS_JSON, USES };

struct lesson {
    struct arena *arena;
    struct arena scratch;
    struct vocabulary *vocabulary;
    struct table texts; /* of values that are hidden; not NULL for a credential's */

    /* What has been learnt from already, since a log repeats nearly all of it. */
    struct arena memory;
    struct table values; /* by role, name and text */
    struct buffer key;
    const void **recent; /* RECENT for each use */
};

static bool is_recent(struct lesson *lesson, const void *shared, enum use use)
{
    const void **slot =
        &lesson->recent[(size_t)use * RECENT + (uintptr_t)shared / sizeof shared % RECENT];
    bool is_there = *slot == shared;
    *slot = shared;
    return is_there || !shared;
}

static bool is_new_value(struct lesson *lesson, struct value value)
{
    struct buffer *key = &lesson->key;
    buffer_truncate(key, 0);
    buffer_add_char(key, (char)(2 * value.role + (value.name != NULL)));
    buffer_add_text(key, text_or(value.name, ""));
    buffer_add_char(key, '\0');
    buffer_add_text(key, value.text);
    void **slot = table_slot(&lesson->memory, &lesson->values, key->data, key->length);
    bool was_absent = !*slot;
    *slot = lesson;
    return was_absent;
}

void vocabulary_add_name(struct arena *arena, struct vocabulary *vocabulary, const char *name)
{
    if (!text_is_empty(name))
        *table_slot(arena, &vocabulary->names, name, strlen(name)) = vocabulary;
}

static void note_text(struct lesson *lesson, const char *name, const char *text)
{
    size_t length = strlen(text);

    /* A flag must stay, since it tells that a value follows. */
    if (length < SHORTEST_VALUE || length > LONGEST_PHRASE ||
        text_has_form(span_of(text), FORM_FLAG))
        return;
    void **slot = table_slot(lesson->arena, &lesson->texts, text, length);
    if (credential_is_value(name, text))
        *slot = lesson;
}

/* Annotations that are shown as messages are, and a patch's words such as $retainKeys. */
static bool is_prose_or_directive(const char *name)
{
    return name && (*name == '$' || text_equal(name, CHANGE_CAUSE_ANNOTATION) ||
                    suppression_reads_annotation(name));
}

static const char *note_value(void *context, struct value value)
{
    struct lesson *lesson = context;
    if (!is_new_value(lesson, value))
        return value.text;
    bool is_shown = value_default(&lesson->scratch, value) == value.text;
    if (is_shown && value.role == VALUE_NAME)
        vocabulary_add_name(lesson->arena, lesson->vocabulary, value.text);
    if (is_shown || is_prose_or_directive(value.name))
        return value.text;
    const char *equals = value.role == VALUE_ARGUMENT ? strchr(value.text, '=') : NULL;
    if (equals)
        note_text(lesson, arena_text(&lesson->scratch, value.text, (size_t)(equals - value.text)),
                  equals + 1);
    else /* A field such as topologyKeys only sounds like a credential. */
        note_text(lesson, value.role == VALUE_TEXT ? NULL : value.name, value.text);
    return value.text;
}

static void read_tree(struct lesson *lesson, const char *path, const struct node *tree)
{
    if (tree)
        value_filter_tree(&lesson->scratch, path, tree, note_value, lesson);
    arena_reset(&lesson->scratch);
}

static void read_json(struct lesson *lesson, const char *path, symbol json)
{
    if (!is_recent(lesson, json, AS_JSON))
        read_tree(lesson, path, node_from_json(&lesson->scratch, symbol_span(json), NULL));
}

static void learn_name(struct lesson *lesson, symbol name)
{
    if (!is_recent(lesson, name, AS_NAME))
        vocabulary_add_name(lesson->arena, lesson->vocabulary, name);
}

static void read_observation(struct lesson *lesson, const struct observation *observation)
{
    if (!is_recent(lesson, observation->actor, AS_NAME) && observation->actor->user) {
        symbol user = observation->actor->user;
        vocabulary_add_name(lesson->arena, lesson->vocabulary, user);
        vocabulary_add_name(lesson->arena, lesson->vocabulary, actor_short_name(user));
    }
    if (observation->kind != KIND_EVENT) {
        learn_name(lesson, observation->namespace);
        learn_name(lesson, observation->name);
    }
    if (observation->details->refusal)
        read_json(lesson, "", observation->details->patch);
    if (!observation->facts)
        return;
    read_json(lesson, "spec", observation->facts->spec);
    read_json(lesson, "labels", observation->facts->labels);
    if (kind_is_workload(observation->kind))
        read_json(lesson, "annotations", observation->facts->annotations);
    if (observation->kind == KIND_POD && observation->facts->pod)
        learn_name(lesson, observation->facts->pod->node);
}

static void read_objects(struct lesson *lesson, const object_list *objects)
{
    for (size_t i = 0; i < objects->count; i++) {
        vocabulary_add_name(lesson->arena, lesson->vocabulary, objects->items[i].name);
        vocabulary_add_name(lesson->arena, lesson->vocabulary, objects->items[i].namespace);
        read_tree(lesson, "spec", node_get(objects->items[i].root, "spec"));
        if (kind_is_workload(objects->items[i].kind))
            read_tree(lesson, "annotations",
                      node_at(objects->items[i].root, "metadata.annotations"));
    }
}

static bool is_one_word(struct span text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!is_letter_or_digit(text.data[i]))
            return false;
    return true;
}

/* Masking "controller" or "8080" wherever it stands would spoil messages, and give it away. */
static bool tells_nothing(struct span text)
{
    return prose_is_common(text) || text_has_form(text, FORM_HARMLESS);
}

void vocabulary_learn(struct arena *arena, struct vocabulary *vocabulary,
                      const struct analysis *analysis)
{
    struct lesson lesson = {.arena = arena, .vocabulary = vocabulary};
    lesson.recent = ARENA_ARRAY(&lesson.memory, const void *, (size_t)USES *RECENT);
    for (size_t i = 0; i < analysis->evidence.observations.count; i++)
        read_observation(&lesson, analysis->evidence.observations.items[i]);
    read_objects(&lesson, analysis->rendering ? &analysis->objects : &analysis->evidence.manifests);
    const unexamined_list *unexamined = &analysis->evidence.inputs.unexamined;
    for (size_t i = 0; i < unexamined->count; i++)
        for (size_t k = 0; k < unexamined->items[i].names.count; k++)
            vocabulary_add_name(arena, vocabulary, unexamined->items[i].names.items[k]);
    read_objects(&lesson, &analysis->running);
    arena_free(&lesson.scratch);
    arena_free(&lesson.memory);
    buffer_free(&lesson.key);

    for (size_t i = 0; i < lesson.texts.entries.count; i++) {
        const struct table_entry *entry = &lesson.texts.entries.items[i];
        struct span text = {entry->key, entry->key_size};
        if (table_get(&vocabulary->names, text.data, text.length) ||
            (!entry->value && tells_nothing(text)))
            continue;
        if (entry->value)
            phrases_add(arena, &vocabulary->credentials, text, VALUE_MASK);
        else if (is_one_word(text) && text_has_form(text, FORM_WORD))
            *table_slot(arena, &vocabulary->words, text.data, text.length) = vocabulary;
        else
            phrases_add(arena, &vocabulary->hidden, text, VALUE_MASK);
    }
}
