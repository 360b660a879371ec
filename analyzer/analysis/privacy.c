#include "analysis/privacy.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/pattern.h"
#include "base/span.h"
#include "history/actor.h"
#include "values/credentials.h"
#include "values/message.h"
#include "values/prose.h"
#include "vocabulary.h"

#include <stdlib.h>

#define SHORTEST_USER 3

/* An e-mail address, or an address of either IP version. */
static const char identity_shapes[] =
    "(?<![\\w.+%-])([\\w.+%-]{1,64}+@[A-Za-z0-9-]++(?:\\.[A-Za-z0-9-]++)++"
    "|(?:\\d{1,3}+\\.){3}\\d{1,3}+(?!\\.?\\w)"
    "|(?<!:)(?=(?:[0-9a-f]{0,4}+:){7}|[0-9a-f:]{0,32}::)"
    "[0-9a-f]{1,4}+(?::[0-9a-f]{0,4}+){2,7}+(?![\\w:]))";

struct privacy {
    struct arena arena;
    enum disclosure disclosure;
    const struct analysis *analysis;
    bool knows_users, knows_vocabulary;
    struct pattern *credential_shapes, *identity_shapes;
    struct phrases users; /* with their aliases */
    struct vocabulary vocabulary;
    struct table masked; /* by text, since messages repeat; the privacy itself for one that stays */
};

struct privacy *privacy_new(const struct analysis *analysis, enum disclosure disclosure)
{
    struct privacy *privacy = memory_alloc(1, sizeof *privacy);
    privacy->disclosure = disclosure;
    privacy->analysis = analysis;
    return privacy;
}

void privacy_learn_from(struct privacy *privacy, const struct analysis *analysis)
{
    privacy->analysis = analysis;
}

void privacy_free(struct privacy *privacy)
{
    if (!privacy)
        return;
    if (privacy->credential_shapes)
        pattern_free(privacy->credential_shapes);
    if (privacy->identity_shapes)
        pattern_free(privacy->identity_shapes);
    vocabulary_free(&privacy->vocabulary);
    arena_free(&privacy->arena);
    free(privacy);
}

enum disclosure privacy_disclosure(const struct privacy *privacy)
{
    return privacy->disclosure;
}

bool privacy_redacts(const struct privacy *privacy)
{
    return privacy->disclosure == DISCLOSE_REDACTED;
}

struct arena *privacy_arena(struct privacy *privacy)
{
    return &privacy->arena;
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
    if (text_is_empty(user) || !privacy_redacts(privacy) || is_part_of_kubernetes(user))
        return user;

    const char *name = alias(privacy, "user", span_of(user));
    phrases_add(&privacy->arena, &privacy->users, span_of(user), name);
    phrases_add(&privacy->arena, &privacy->users, span_of(actor_short_name(user)), name);
    vocabulary_add_name(&privacy->vocabulary, name);
    struct span mailbox = {user, strcspn(user, "@")};
    if (mailbox.length >= SHORTEST_USER)
        phrases_add(&privacy->arena, &privacy->users, mailbox, name);
    return name;
}

const char *privacy_address(struct privacy *privacy, const char *address)
{
    return address && privacy_redacts(privacy) ? alias(privacy, "address", span_of(address))
                                               : address;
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

static void replace_shapes(struct privacy *privacy, const struct pattern *shapes,
                           struct buffer *out, struct span text)
{
    struct span found;
    enum truth is_match;
    while ((is_match = pattern_match(shapes, text, &found, 1)) == TRUTH_YES) {
        size_t before = (size_t)(found.data - text.data);
        buffer_add(out, text.data, before);
        if (shapes == privacy->credential_shapes)
            buffer_add_text(out, VALUE_MASK);
        else
            buffer_add_text(
                out,
                alias(privacy, memchr(found.data, '@', found.length) ? "user" : "address", found));
        text = (struct span){found.data + found.length, text.length - before - found.length};
    }

    /* What could not be searched cannot be shown. */
    if (is_match == TRUTH_UNKNOWN)
        text = span_of(VALUE_MASK);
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

/* Learning is put off until there is text to mask, so that a run with nothing to say pays nothing.
 */
static bool is_due(const struct privacy *privacy, bool *is_done)
{
    bool is_first = privacy->analysis && !*is_done;
    *is_done = privacy->analysis != NULL;
    return is_first;
}

/* The passes only ever hide, so each level hides what the one before it does. */
static const char *mask(struct privacy *privacy, const char *text, bool is_foreign)
{
    if (privacy_redacts(privacy) && is_due(privacy, &privacy->knows_users))
        learn_users(privacy, &privacy->analysis->evidence.observations);
    if (is_foreign && is_due(privacy, &privacy->knows_vocabulary))
        vocabulary_learn(&privacy->arena, &privacy->vocabulary, privacy->analysis);

    struct buffer in = {0};
    struct buffer out = {0};
    if (credential_may_have_shape(text))
        replace_shapes(privacy, compiled(&privacy->credential_shapes, credential_shapes), &out,
                       span_of(text));
    else
        buffer_add_text(&out, text);
    credentials_mask_named(&out, next_pass(&in, &out).data, false);
    if (is_foreign) {
        prose_mask_credentials(&out, next_pass(&in, &out).data, &privacy->vocabulary.names);
        phrases_replace(&privacy->vocabulary.credentials, &out, next_pass(&in, &out));
    }
    if (is_foreign && privacy->disclosure != DISCLOSE_VALUES) {
        phrases_replace(&privacy->vocabulary.hidden, &out, next_pass(&in, &out));
        message_mask(&out, next_pass(&in, &out).data, &privacy->vocabulary.names,
                     &privacy->vocabulary.words);
    }
    if (privacy_redacts(privacy)) {
        credentials_mask_named(&out, next_pass(&in, &out).data, true);
        replace_shapes(privacy, compiled(&privacy->identity_shapes, identity_shapes), &out,
                       next_pass(&in, &out));
        phrases_replace(&privacy->users, &out, next_pass(&in, &out));
    }

    if (!text_equal(text, buffer_text(&out)))
        text = arena_text(&privacy->arena, buffer_text(&out), out.length);
    buffer_free(&in);
    buffer_free(&out);
    return text;
}

const char *privacy_text(struct privacy *privacy, const char *text)
{
    if (text_is_empty(text))
        return text;
    /* Each user that becomes known changes what is redacted. */
    if (!privacy->knows_vocabulary || privacy_redacts(privacy))
        return mask(privacy, text, true);
    void **known = table_slot(&privacy->arena, &privacy->masked, text, strlen(text));
    if (!*known) {
        const char *masked = mask(privacy, text, true);
        *known = masked == text ? privacy : (void *)masked;
    }
    return *known == privacy ? text : *known;
}

const char *privacy_wording(struct privacy *privacy, const char *text)
{
    bool is_safe =
        text_is_empty(text) || (!privacy_redacts(privacy) && !credential_may_have_shape(text) &&
                                !credential_may_be_named(text));
    return is_safe ? text : mask(privacy, text, false);
}

/* The argument with only its flag's name left, if it has one. */
static const char *without_value(struct arena *arena, const char *argument)
{
    size_t length = strcspn(argument, "= ");
    if (argument[0] != '-')
        return VALUE_MASK;
    if (argument[length])
        return arena_format(arena, "%.*s" VALUE_MASK, (int)length + 1, argument);
    return is_digit(argument[1]) ? VALUE_MASK : argument;
}

static const char *without_credentials(struct privacy *privacy, struct value value)
{
    if (value.role == VALUE_ARGUMENT && credential_is_flag(span_of(value.name)))
        return VALUE_MASK;
    if (value.role == VALUE_ARGUMENT && value.text[0] == '-') {
        size_t length = strcspn(value.text, "= ");
        const char *flag = arena_text(&privacy->arena, value.text, length);
        if (value.text[length] && credential_is_value(flag, value.text + length + 1))
            return without_value(&privacy->arena, value.text);
        if (text_starts_with(value.text, "-p") && length > 2 && !value.text[length])
            return "-p" VALUE_MASK;
    } else if (credential_is_value(value.role == VALUE_ARGUMENT ? NULL : value.name, value.text)) {
        return VALUE_MASK;
    }
    return privacy_text(privacy, value.text);
}

const char *privacy_value(struct privacy *privacy, struct value value)
{
    if (text_is_empty(value.text))
        return value.text;
    const char *shown = value_default(&privacy->arena, value);
    if (shown != value.text && privacy->disclosure == DISCLOSE_VALUES)
        return without_credentials(privacy, value);
    if (privacy_redacts(privacy) && value.role == VALUE_VARIABLE)
        return VALUE_MASK;
    if (privacy_redacts(privacy) && value.role == VALUE_ARGUMENT)
        return without_value(&privacy->arena, shown);
    return privacy_wording(privacy, shown);
}
