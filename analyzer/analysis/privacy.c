#include "analysis/privacy.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/pattern.h"
#include "base/span.h"
#include "base/table.h"
#include "history/actor.h"

#include <limits.h>
#include <stdlib.h>

#define LONGEST_PHRASE 256

/* A shorter credential is likely to be a word too, and masking that word would give it away. */
#define SHORTEST_SECRET 8
#define SHORTEST_USER 3

/* An e-mail address, or an address of either IP version. */
static const char identity_shapes[] =
    "(?<![\\w.+%-])([\\w.+%-]{1,64}+@[A-Za-z0-9-]++(?:\\.[A-Za-z0-9-]++)++"
    "|(?:\\d{1,3}+\\.){3}\\d{1,3}+(?!\\.?\\w)"
    "|(?<!:)(?=(?:[0-9a-f]{0,4}+:){7}|[0-9a-f:]{0,32}::)"
    "[0-9a-f]{1,4}+(?::[0-9a-f]{0,4}+){2,7}+(?![\\w:]))";

struct privacy {
    struct arena arena;
    bool redact;
    const struct analysis *unread; /* until its users and credentials have been learnt */
    struct pattern *credential_shapes, *identity_shapes;

    /* What to put in place of each user and each known credential, wherever it stands. */
    struct table phrases;
    bool has_length[LONGEST_PHRASE + 1], has_initial[UCHAR_MAX + 1];
};

struct privacy *privacy_new(const struct analysis *analysis, bool redact)
{
    struct privacy *privacy = memory_alloc(1, sizeof *privacy);
    privacy->redact = redact;
    privacy->unread = analysis;
    return privacy;
}

void privacy_free(struct privacy *privacy)
{
    if (!privacy)
        return;
    if (privacy->credential_shapes)
        pattern_free(privacy->credential_shapes);
    if (privacy->identity_shapes)
        pattern_free(privacy->identity_shapes);
    arena_free(&privacy->arena);
    free(privacy);
}

bool privacy_redacts(const struct privacy *privacy)
{
    return privacy->redact;
}

struct arena *privacy_arena(struct privacy *privacy)
{
    return &privacy->arena;
}

static void learn_phrase(struct privacy *privacy, struct span phrase, const char *replacement)
{
    if (phrase.length > LONGEST_PHRASE)
        return;
    void **slot = table_slot(&privacy->arena, &privacy->phrases, phrase.data, phrase.length);

    /* Two users may share a short form; the choice must not depend on who was met first. */
    if (!*slot || strcmp(replacement, *slot) < 0)
        *slot = arena_format(&privacy->arena, "%s", replacement);
    privacy->has_length[phrase.length] = true;
    privacy->has_initial[(unsigned char)phrase.data[0]] = true;
}

static const char *alias(struct privacy *privacy, const char *kind, struct span name)
{
    uint64_t hash = hash_stable(hash_stable_text(HASH_STABLE_START, kind), name.data, name.length);
    return arena_format(&privacy->arena, "%s-%06x", kind,
                        (unsigned)((hash ^ hash >> 24 ^ hash >> 48) & 0xffffff));
}

static bool is_part_of_kubernetes(const char *user)
{
    static const char *const users[] = {"system:apiserver", "system:kube-controller-manager",
                                        "system:kube-scheduler", "system:anonymous"};
    for (size_t i = 0; i < COUNT_OF(users); i++) {
        if (text_equal(user, users[i]))
            return true;
    }
    return text_starts_with(user, "system:node:") ||
           (text_starts_with(user, "system:serviceaccount:kube-system:") &&
            actor_role(&(struct actor){.user = user}) != ROLE_CLIENT);
}

const char *privacy_user(struct privacy *privacy, const char *user)
{
    if (text_is_empty(user) || !privacy->redact || is_part_of_kubernetes(user))
        return user;

    const char *name = alias(privacy, "user", span_of(user));
    learn_phrase(privacy, span_of(user), name);
    learn_phrase(privacy, span_of(actor_short_name(user)), name);
    struct span mailbox = {user, strcspn(user, "@")};
    if (mailbox.length >= SHORTEST_USER)
        learn_phrase(privacy, mailbox, name);
    return name;
}

const char *privacy_address(struct privacy *privacy, const char *address)
{
    return address && privacy->redact ? alias(privacy, "address", span_of(address)) : address;
}

static bool is_secret_variable(const char *name, const char *value)
{
    return !credential_is_harmless(span_of(value)) &&
           (credential_is_name(span_of(name)) || credential_is_random(span_of(value)));
}

static bool is_like_a_name(const char *text)
{
    return text[strspn(text, "abcdefghijklmnopqrstuvwxyz-")] == '\0';
}

static void learn_secrets(struct privacy *privacy, const struct node *template)
{
    static const char *const lists[] = {"spec.containers", "spec.initContainers"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const struct node *containers = node_at(template, lists[i]);
        NODE_EACH (container, containers) {
            const struct node *variables = node_get(container, "env");
            NODE_EACH (variable, variables) {
                const char *value = node_scalar(node_get(variable, "value"));
                if (value && strlen(value) >= SHORTEST_SECRET && !is_like_a_name(value) &&
                    is_secret_variable(node_string(node_get(variable, "name")), value))
                    learn_phrase(privacy, span_of(value), PRIVACY_MASK);
            }
        }
    }
}

static void learn_users(struct privacy *privacy, const observation_list *observations)
{
    struct table seen = {0};
    for (size_t i = 0; i < observations->count; i++) {
        const struct actor *actor = observations->items[i]->actor;
        void **slot = table_slot(&privacy->arena, &seen, TABLE_KEY(actor));
        if (!actor || *slot)
            continue;
        *slot = privacy;
        privacy_user(privacy, actor->user);
        privacy_user(privacy, actor->impersonated);
    }
}

/* Put off until there is text to mask, so that a run with nothing to say pays nothing. */
static void prepare(struct privacy *privacy)
{
    const struct analysis *analysis = privacy->unread;
    privacy->unread = NULL;
    if (!analysis)
        return;

    for (size_t i = 0; i < analysis->objects.count; i++)
        learn_secrets(privacy, node_at(analysis->objects.items[i].root, "spec.template"));
    for (size_t i = 0; i < analysis->running.count; i++)
        learn_secrets(privacy, node_at(analysis->running.items[i].root, "spec.template"));
    for (size_t i = 0; analysis->timeline && i < analysis->timeline->workloads.count; i++) {
        const struct workload *workload = analysis->timeline->workloads.items[i];
        for (size_t r = 0; r < workload->rollouts.count; r++) {
            const struct spec *spec = workload->rollouts.items[r].spec;
            learn_secrets(privacy, spec ? spec->template : NULL);
        }
    }
    if (privacy->redact)
        learn_users(privacy, &analysis->evidence.observations);
}

static bool is_word_byte(char byte)
{
    return is_letter_or_digit(byte) || byte == '-' || byte == '_';
}

/* The longest phrase that begins at `text` and ends where a word does. */
static const char *find_phrase(const struct privacy *privacy, struct span text, size_t *length)
{
    if (!privacy->has_initial[(unsigned char)text.data[0]])
        return NULL;
    for (*length = LESSER(text.length, (size_t)LONGEST_PHRASE); *length > 0; --*length) {
        if (!privacy->has_length[*length] || is_word_byte(text.data[*length]))
            continue;
        const char *replacement = table_get(&privacy->phrases, text.data, *length);
        if (replacement)
            return replacement;
    }
    return NULL;
}

static void replace_phrases(const struct privacy *privacy, struct buffer *out, struct span text)
{
    size_t copied = 0;
    for (size_t at = 0; at < text.length;) {
        size_t length = 0;
        bool starts_word = at == 0 || !is_word_byte(text.data[at - 1]);
        const char *replacement =
            starts_word ? find_phrase(privacy, span_after(text, at), &length) : NULL;
        if (!replacement) {
            at++;
            continue;
        }
        buffer_add(out, text.data + copied, at - copied);
        buffer_add_text(out, replacement);
        copied = at += length;
    }
    buffer_add(out, text.data + copied, text.length - copied);
}

static void replace_shapes(struct privacy *privacy, const struct pattern *shapes,
                           struct buffer *out, struct span text)
{
    struct span found;
    enum truth is_match;
    while ((is_match = pattern_match(shapes, text, &found, 1)) == TRUTH_YES) {
        size_t before = (size_t)(found.data - text.data);
        buffer_add(out, text.data, before);
        if (shapes == privacy->credential_shapes)
            buffer_add_text(out, PRIVACY_MASK);
        else
            buffer_add_text(
                out,
                alias(privacy, memchr(found.data, '@', found.length) ? "user" : "address", found));
        text = (struct span){found.data + found.length, text.length - before - found.length};
    }

    /* What could not be searched cannot be shown. */
    if (is_match == TRUTH_UNKNOWN)
        text = span_of(PRIVACY_MASK);
    buffer_add(out, text.data, text.length);
}

static const struct pattern *compiled(struct pattern **pattern, const char *expression)
{
    if (!*pattern)
        *pattern = pattern_builtin(expression);
    return *pattern;
}

/* Makes what the last pass wrote the input of the next. */
static struct span next_pass(struct buffer *in, struct buffer *out)
{
    struct buffer written = *out;
    *out = *in;
    *in = written;
    buffer_truncate(out, 0);
    return span_of(buffer_text(in));
}

const char *privacy_text(struct privacy *privacy, const char *text)
{
    if (text_is_empty(text))
        return text;
    prepare(privacy);
    bool may_have_shape = credential_may_have_shape(text);
    if (!may_have_shape && !privacy->redact && !privacy->phrases.entries.count &&
        !credential_may_be_named(text))
        return text;

    struct buffer in = {0};
    struct buffer out = {0};
    if (may_have_shape)
        replace_shapes(privacy, compiled(&privacy->credential_shapes, credential_shapes), &out,
                       span_of(text));
    else
        buffer_add_text(&out, text);
    credentials_mask_named(&out, next_pass(&in, &out).data, privacy->redact);
    if (privacy->redact)
        replace_shapes(privacy, compiled(&privacy->identity_shapes, identity_shapes), &out,
                       next_pass(&in, &out));
    if (privacy->phrases.entries.count > 0)
        replace_phrases(privacy, &out, next_pass(&in, &out));

    if (!text_equal(text, buffer_text(&out)))
        text = arena_text(&privacy->arena, buffer_text(&out), out.length);
    buffer_free(&in);
    buffer_free(&out);
    return text;
}

const char *privacy_variable(struct privacy *privacy, const char *name, const char *value)
{
    if (text_is_empty(value))
        return value;
    return privacy->redact || is_secret_variable(name, value) ? PRIVACY_MASK
                                                              : privacy_text(privacy, value);
}

const char *privacy_argument(struct privacy *privacy, const char *previous, const char *argument)
{
    if (text_is_empty(argument))
        return argument;
    bool is_flag = argument[0] == '-';
    size_t name_length = strcspn(argument, "= ");
    bool has_value = argument[name_length] != '\0';
    if (is_flag && has_value &&
        (privacy->redact || is_secret_variable(arena_text(&privacy->arena, argument, name_length),
                                               argument + name_length + 1)))
        return arena_format(&privacy->arena, "%.*s" PRIVACY_MASK, (int)name_length + 1, argument);
    if (is_flag)
        return privacy->redact && argument[1] != '-' && name_length > 2
                   ? arena_format(&privacy->arena, "%.2s" PRIVACY_MASK, argument)
                   : privacy_text(privacy, argument);

    bool is_flags_value = text_starts_with(previous, "-") && !strchr(previous, '=');
    return privacy_variable(privacy, is_flags_value ? previous : NULL, argument);
}

const char *privacy_quote(struct privacy *privacy, const char *line)
{
    if (text_is_empty(line))
        return line;

    /* Under --redact nothing is quoted that may hold an argument: a list's items, or a whole list.
     */
    const char *start = line + strspn(line, " \t");
    const char *field = start + strspn(start, "- \"");
    size_t key_length = strcspn(field, "\":");
    struct span key = {field, key_length};
    const char *colon = field + key_length + (field[key_length] == '"');
    bool is_field = colon[0] == ':' &&
                    (colon[1] == ' ' || colon[1] == '\0' || (colon > line && colon[-1] == '"'));
    if (privacy->redact && !is_field && *field)
        return arena_format(&privacy->arena, "%.*s" PRIVACY_MASK,
                            (int)(start - line) + (*start == '-' && start[1] == ' ' ? 2 : 0), line);
    bool is_masked = span_is(key, "value") ||
                     (privacy->redact && (span_is(key, "args") || span_is(key, "command")));
    if (is_field && is_masked && colon[1 + strspn(colon + 1, " ")])
        return arena_format(&privacy->arena, "%.*s " PRIVACY_MASK, (int)(colon + 1 - line), line);
    return privacy_text(privacy, line);
}
