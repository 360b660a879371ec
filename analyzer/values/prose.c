#include "values/prose.h"

#include "base/span.h"
#include "values/credentials.h"
#include "values/message.h"
#include "values/value.h"
#include "words.h"

#include <strings.h>

/* These lead from a credential's name to its value. */
static const char *const *const links = WORDS("is", "was", "are", "be", "to", "now", "from", "as",
                                              "becomes", "equals", "=", "->", "=>", "→", "-", ":");

/* These lead from a value to its name: "use sunshine as the password". */
static const char *const *const back_links = WORDS("is", "as");
static const char *const *const articles = WORDS("the", "a", "an", "our", "its", "new", "old");

static const char *const *const small_words =
    WORDS("after", "again", "all", "and", "at", "because", "been", "before", "but", "by", "can",
          "cannot", "could", "did", "do", "does", "false", "for", "had", "has", "have", "here",
          "if", "in", "into", "it", "may", "must", "no", "not", "of", "on", "or", "per", "set",
          "should", "since", "so", "still", "that", "there", "this", "too", "true", "until", "use",
          "via", "what", "when", "which", "will", "with", "without");

/* What is said of credentials, and of what has gone wrong. */
static const char *const *const usual_words =
    WORDS("added", "already", "authentication", "bug", "cache", "change", "changed", "check",
          "create", "created", "default", "delete", "deleted", "denied", "empty", "error", "exists",
          "expired", "expires", "expiry", "failed", "failure", "file", "fix", "forbidden",
          "handling", "incorrect", "invalid", "key", "leak", "leaked", "length", "manager",
          "mismatch", "missing", "mount", "name", "password", "provided", "provider", "ready",
          "refresh", "rejected", "removed", "renewed", "request", "required", "reset", "revoked",
          "rotated", "rotation", "run", "server", "start", "store", "token", "unauthorized",
          "unavailable", "update", "updated", "valid", "validation", "value", "wrong");

static bool is_among(const char *const *words, struct span word)
{
    for (; word.length && *words; words++)
        if ((**words | 0x20) == (*word.data | 0x20) && strlen(*words) == word.length &&
            strncasecmp(*words, word.data, word.length) == 0)
            return true;
    return false;
}

bool prose_is_common(struct span word)
{
    return is_among(links, word) || is_among(articles, word) || is_among(small_words, word) ||
           is_among(usual_words, word) || message_puts_before_names(word);
}

struct word {
    struct span text; /* without the signs around it */
    const char *end;  /* after them */
    bool is_quoted, ends_clause;
};

static struct word word_at(const char *at)
{
    at += strspn(at, " \t\n");
    struct word word = {.end = at + strcspn(at, " \t\n"), .is_quoted = *at == '"' || *at == '\''};
    at += strspn(at, "([`\"'");
    word.text = (struct span){at, (size_t)(word.end - at)};
    while (word.text.length > 1 && strchr(".,;:!?)]`\"'", span_end(word.text)[-1]))
        word.text.length--;
    word.ends_clause = word.end > at && (strchr(".,;!?", word.end[-1]) || *word.end == '\n');
    return word;
}

/* Whether the words from `at` on are such as "is the new password". */
static bool is_named_after(const char *at)
{
    const int most_words = 3;
    struct word word = word_at(at);
    if (!is_among(back_links, word.text))
        return false;
    for (int i = 0; i < most_words && !word.ends_clause; i++) {
        word = word_at(word.end);
        if (!is_among(articles, word.text))
            return credential_is_noun(word.text);
    }
    return false;
}

/* Where a word stands in a clause that has named a credential. */
enum stage {
    STAGE_NONE,
    STAGE_NAMED,  /* right after the name */
    STAGE_ASIDE,  /* "password for the database" */
    STAGE_LINKED, /* "password is", and on through a phrase of several words */
};

static enum stage stage_after(enum stage stage, const char *previous, const struct word *word,
                              bool is_masked)
{
    struct span pair = {previous, (size_t)(span_end(word->text) - previous)}; /* "API key" */
    if (word->ends_clause)
        return STAGE_NONE;
    if ((credential_is_noun(word->text) || credential_is_noun(pair)) && !word->is_quoted)
        return STAGE_NAMED;
    if (stage == STAGE_NONE)
        return stage;
    if (is_among(links, word->text) || (word->end[-1] == ':' && stage == STAGE_ASIDE &&
                                        !word->is_quoted && !message_puts_before_names(word->text)))
        return STAGE_LINKED;
    return stage == STAGE_LINKED && is_masked ? stage : STAGE_ASIDE;
}

/* What is in quotes, a flag, a setting or a path is for values/message.h to judge. */
static bool may_be_credential(const struct word *word, const struct table *names)
{
    struct span text = word->text;
    return text.length && !word->is_quoted && !strchr("-$*{/", text.data[0]) &&
           !span_contains(text, "=") && !prose_is_common(text) &&
           !table_get(names, text.data, text.length);
}

void prose_mask_credentials(struct buffer *out, const char *text, const struct table *names)
{
    enum stage stage = STAGE_NONE;
    const char *copied = text, *previous = text;
    for (struct word word = word_at(text); word.text.length || *word.end;
         word = word_at(word.end)) {
        bool is_introduced = stage == STAGE_NAMED || stage == STAGE_LINKED ||
                             (!word.ends_clause && is_named_after(word.end));
        bool names_secret = strncasecmp(previous, "secret ", strlen("secret ")) == 0 &&
                            span_contains(word.text, "/"); /* with its namespace */
        bool is_masked = is_introduced && !names_secret && may_be_credential(&word, names);
        if (is_masked) {
            buffer_add(out, copied, (size_t)(word.text.data - copied));
            buffer_add_text(out, VALUE_MASK);
            copied = span_end(word.text);
        }
        stage = stage_after(stage, previous, &word, is_masked);
        previous = word.text.data;
    }
    buffer_add_text(out, copied);
}
