#include "vocabulary.h"

#include "analysis/suppression.h"
#include "base/memory.h"
#include "base/span.h"
#include "doc/json.h"
#include "history/actor.h"
#include "history/life.h"
#include "values/credentials.h"
#include "values/forms.h"
#include "values/prose.h"
#include "values/value.h"

#include <stdlib.h>

/* A shorter value keeps no secret. */
#define SHORTEST_VALUE 3

enum { RECENT = 16381, PASSAGES_PER_TASK = 64 };
enum use { AS_NAME, AS_JSON, USES };

/* A part of an object that may hold values, as JSON text or as a tree. */
struct passage {
    const char *path;
    symbol json;
    const struct node *tree;
};

/* What one thread learns from its passages. */
struct lesson {
    struct arena arena, scratch;
    struct key_set names;
    struct table texts;    /* of values that are hidden; not NULL for a credential's */
    struct key_set values; /* that it has seen */
};

struct study {
    struct arena *arena;
    struct vocabulary *vocabulary;
    const void **recent; /* RECENT for each use, since a log repeats nearly all that it has */
    LIST(struct passage) passages;
    struct lesson *lessons; /* one for each thread */
};

static bool is_recent(struct study *study, const void *shared, enum use use)
{
    const void **slot =
        &study->recent[(size_t)use * RECENT + (uintptr_t)shared / sizeof shared % RECENT];
    bool is_there = *slot == shared;
    *slot = shared;
    return is_there || !shared;
}

static bool is_new_value(struct lesson *lesson, struct value value)
{
    struct span name = span_of(value.name), text = span_of(value.text);
    const uint64_t parts[] = {value.role, value.name ? key_of_bytes(name.data, name.length) : 0,
                              key_of_bytes(text.data, text.length)};
    return key_set_add(&lesson->values, key_of_bytes(parts, sizeof parts));
}

static void add_text(struct key_set *set, const char *text)
{
    if (!text_is_empty(text))
        key_set_add(set, key_of_bytes(text, strlen(text)));
}

void vocabulary_add_name(struct vocabulary *vocabulary, const char *name)
{
    add_text(&vocabulary->names, name);
}

static void note_text(struct lesson *lesson, const char *name, const char *text)
{
    size_t length = strlen(text);

    /* A flag must stay, since it tells that a value follows. */
    if (length < SHORTEST_VALUE || length > LONGEST_PHRASE ||
        text_has_form(span_of(text), FORM_FLAG))
        return;
    void **slot = table_slot(&lesson->arena, &lesson->texts, text, length);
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
        add_text(&lesson->names, value.text);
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

static void read_passages(void *context, size_t task, unsigned worker)
{
    const struct study *study = context;
    struct lesson *lesson = &study->lessons[worker];
    size_t end = LESSER((task + 1) * PASSAGES_PER_TASK, study->passages.count);
    for (size_t i = task * PASSAGES_PER_TASK; i < end; i++) {
        struct passage passage = study->passages.items[i];
        if (passage.json)
            passage.tree = node_from_json(&lesson->scratch, symbol_span(passage.json), NULL);
        if (passage.tree)
            value_filter_tree(&lesson->scratch, passage.path, passage.tree, note_value, lesson);
        arena_reset(&lesson->scratch);
    }
}

static void add_json(struct study *study, const char *path, symbol json)
{
    if (!is_recent(study, json, AS_JSON))
        LIST_PUSH(NULL, study->passages, (struct passage){.path = path, .json = json});
}

static void add_tree(struct study *study, const char *path, const struct node *tree)
{
    LIST_PUSH(NULL, study->passages, (struct passage){.path = path, .tree = tree});
}

static void learn_name(struct study *study, symbol name)
{
    if (!is_recent(study, name, AS_NAME))
        vocabulary_add_name(study->vocabulary, name);
}

static void add_observation(struct study *study, const struct observation *observation)
{
    if (!is_recent(study, observation->actor, AS_NAME) && observation->actor->user) {
        symbol user = observation->actor->user;
        vocabulary_add_name(study->vocabulary, user);
        vocabulary_add_name(study->vocabulary, actor_short_name(user));
    }
    if (observation->details->refusal)
        add_json(study, "", observation->details->patch);
    if (observation->kind == KIND_EVENT)
        return;
    learn_name(study, observation->namespace);
    learn_name(study, observation->name);
    if (!observation->facts)
        return;
    add_json(study, "spec", observation->facts->spec);
    add_json(study, "labels", observation->facts->labels);
    if (kind_is_workload(observation->kind))
        add_json(study, "annotations", observation->facts->annotations);
    if (observation->kind == KIND_POD && observation->facts->pod)
        learn_name(study, observation->facts->pod->node);
}

static void add_objects(struct study *study, const object_list *objects)
{
    for (size_t i = 0; i < objects->count; i++) {
        vocabulary_add_name(study->vocabulary, objects->items[i].name);
        vocabulary_add_name(study->vocabulary, objects->items[i].namespace);
        add_tree(study, "spec", node_get(objects->items[i].root, "spec"));
        if (kind_is_workload(objects->items[i].kind))
            add_tree(study, "annotations", node_at(objects->items[i].root, "metadata.annotations"));
    }
}

static void add_analysis(struct study *study, const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->evidence.observations.count; i++)
        add_observation(study, observation_in_turn(&analysis->evidence.observations, i));
    add_objects(study, analysis->rendering ? &analysis->objects : &analysis->evidence.manifests);
    add_objects(study, &analysis->running);
    const unexamined_list *unexamined = &analysis->evidence.inputs.unexamined;
    for (size_t i = 0; i < unexamined->count; i++)
        for (size_t k = 0; k < unexamined->items[i].names.count; k++)
            vocabulary_add_name(study->vocabulary, unexamined->items[i].names.items[k]);
}

/* Frees the lesson. */
static void gather(struct study *study, struct lesson *lesson, struct table *texts)
{
    key_set_add_all(&study->vocabulary->names, &lesson->names);
    for (size_t i = 0; i < lesson->texts.entries.count; i++) {
        const struct table_entry *text = &lesson->texts.entries.items[i];
        void **slot = table_slot(study->arena, texts, text->key, text->key_size);
        *slot = text->value ? study->vocabulary : *slot;
    }
    arena_free(&lesson->arena);
    arena_free(&lesson->scratch);
    key_set_free(&lesson->names);
    key_set_free(&lesson->values);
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
    unsigned jobs = analysis->run.jobs;
    struct study study = {
        .arena = arena,
        .vocabulary = vocabulary,
        .recent = memory_alloc((size_t)USES * RECENT, sizeof *study.recent),
        .lessons = memory_alloc(jobs, sizeof *study.lessons),
    };
    add_analysis(&study, analysis);
    pool_for_each(jobs, (study.passages.count + PASSAGES_PER_TASK - 1) / PASSAGES_PER_TASK,
                  read_passages, &study);
    struct table texts = {0};
    for (unsigned i = 0; i < jobs; i++)
        gather(&study, &study.lessons[i], &texts);
    free(study.recent);
    free(study.passages.items);
    free(study.lessons);

    for (size_t i = 0; i < texts.entries.count; i++) {
        const struct table_entry *entry = &texts.entries.items[i];
        struct span text = {entry->key, entry->key_size};
        if (key_set_has_text(&vocabulary->names, text) || (!entry->value && tells_nothing(text)))
            continue;
        if (entry->value)
            phrases_add(arena, &vocabulary->credentials, text, VALUE_MASK);
        else if (is_one_word(text) && text_has_form(text, FORM_WORD))
            key_set_add(&vocabulary->words, key_of_bytes(text.data, text.length));
        else
            phrases_add(arena, &vocabulary->hidden, text, VALUE_MASK);
    }
}

void vocabulary_free(struct vocabulary *vocabulary)
{
    key_set_free(&vocabulary->names);
    key_set_free(&vocabulary->words);
}
