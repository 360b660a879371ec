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

/* These lead to a pair such as "bob/sunshine", and those users need nothing to. */
static const char *const *const logins = WORDS("login", "logon", "log", "user", "username");
static const char *const *const usual_users = WORDS("admin", "administrator", "root");

static const char *const *const small_words =
    WORDS("after", "again", "all", "and", "at", "because", "been", "before", "being", "but", "by",
          "can", "cannot", "could", "did", "do", "does", "false", "for", "had", "has", "have",
          "here", "if", "in", "into", "it", "may", "must", "no", "not", "of", "on", "or", "per",
          "set", "should", "since", "so", "still", "that", "then", "there", "this", "too", "true",
          "until", "use", "via", "what", "when", "which", "will", "with", "without");

/* What is said of credentials, and of what has gone wrong. */
static const char *const *const usual_words =
    WORDS("added", "already", "authentication", "automatically", "bug", "cache", "change",
          "changed", "check", "create", "created", "default", "delete", "deleted", "denied",
          "empty", "err", "error", "exists", "expired", "expires", "expiry", "failed", "failure",
          "file", "fix", "forbidden", "found", "handling", "included", "incorrect", "invalid",
          "key", "leak", "leaked", "length", "malformed", "manager", "mismatch", "missing", "mount",
          "name", "password", "provided", "provider", "ready", "refresh", "refused", "rejected",
          "removed", "renewed", "request", "required", "reset", "revoked", "rotated", "rotation",
          "run", "server", "start", "store", "token", "unauthorized", "unavailable", "update",
          "updated", "valid", "validation", "value", "vault", "wrong");

/* What the kubelet and the scheduler name as causes, and a variable or an argument may hold too. */
static const char *const *const cause_words =
    WORDS("affinity", "attach", "available", "connect", "connection", "context", "cpu", "deadline",
          "dial", "disk", "exceeded", "exec", "get", "grpc", "host", "http", "https", "liveness",
          "memory", "network", "port", "probe", "pull", "readiness", "registry", "sandbox",
          "selector", "startup", "status", "storage", "sync", "tcp", "timeout", "tls");

static bool is_among(const char *const *words, struct span word)
{
    for (; word.length && *words; words++)
        if ((**words | 0x20) == (*word.data | 0x20) && strlen(*words) == word.length &&
            strncasecmp(*words, word.data, word.length) == 0)
            return true;
    return false;
}

static bool is_usual(struct span word)
{
    return is_among(links, word) || is_among(articles, word) || is_among(small_words, word) ||
           is_among(usual_words, word) || message_puts_before_names(word);
}

bool prose_is_common(struct span word)
{
    return is_usual(word) || is_among(cause_words, word);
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
    STAGE_NAMED,   /* right after the name */
    STAGE_APPOSED, /* "the password, sunshine," */
    STAGE_ASIDE,   /* "password for the database" */
    STAGE_LINKED,  /* "password is", and on through a phrase of several words */
};

struct clause {
    enum stage stage;
    const char *previous; /* word */
    bool names_pin;       /* which is also a verb, so only digits can be its value */
    bool names_login;
};

/* Errors wrap each other with colons, and what follows "token:" is masked by then. */
static enum stage stage_after(const struct clause *clause, const struct word *word, bool is_masked)
{
    struct span pair = {clause->previous, (size_t)(span_end(word->text) - clause->previous)};
    enum stage stage = clause->stage == STAGE_APPOSED ? STAGE_NONE : clause->stage;
    char sign = word->end[-1];
    if (!word->is_quoted && (credential_is_noun(word->text) || credential_is_noun(pair))) {
        if (word->ends_clause)
            return sign == '.' ? STAGE_NONE : STAGE_APPOSED;
        return sign == ':' && *word->end == ' ' && span_is(word_at(word->end).text, VALUE_MASK)
                   ? STAGE_NONE
                   : STAGE_NAMED;
    }
    if (word->ends_clause || stage == STAGE_NONE)
        return STAGE_NONE;
    if (is_among(links, word->text))
        return STAGE_LINKED;
    if (sign == ':')
        return stage == STAGE_ASIDE && !word->is_quoted && !message_puts_before_names(word->text)
                   ? STAGE_LINKED
                   : STAGE_NONE;
    return stage == STAGE_LINKED && is_masked ? stage : STAGE_ASIDE;
}

/* What is in quotes, a flag, a setting or a path is for values/message.h to judge. */
static bool may_be_credential(const struct word *word, const struct key_set *names)
{
    struct span text = word->text;
    return text.length && !word->is_quoted && !strchr("-$*{/", text.data[0]) &&
           !span_contains(text, "=") && !is_usual(text) && !key_set_has_text(names, text);
}

static bool is_introduced(const struct clause *clause, const struct word *word)
{
    if (!word->ends_clause && is_named_after(word->end))
        return true;
    struct span previous = word_at(clause->previous).text;
    if (is_among(WORDS("secrets"), previous) ||
        (is_among(WORDS("secret"), previous) && span_contains(word->text, "/")))
        return false; /* the names of Secrets */
    if (clause->names_pin && strspn(word->text.data, DECIMAL_DIGITS) < word->text.length)
        return false;
    return clause->stage == STAGE_NAMED || clause->stage == STAGE_LINKED ||
           (clause->stage == STAGE_APPOSED && (word->ends_clause || !*word->end));
}

/* "admin/sunshine", and "login bob:sunshine". */
static bool is_login(const struct clause *clause, const struct word *word,
                     const struct key_set *names)
{
    struct span user = {word->text.data, strcspn(word->text.data, "/: \t\n")};
    if (user.length + 1 >= word->text.length || span_is(user, "system"))
        return false;
    struct word password = {.text = span_after(word->text, user.length + 1)};
    return (clause->names_login || is_among(usual_users, user)) &&
           may_be_credential(&password, names);
}

void prose_mask_credentials(struct buffer *out, const char *text, const struct key_set *names)
{
    struct clause clause = {.previous = text};
    const char *copied = text;
    for (struct word word = word_at(text); word.text.length || *word.end;
         word = word_at(word.end)) {
        bool is_masked = (is_introduced(&clause, &word) || is_login(&clause, &word, names)) &&
                         may_be_credential(&word, names);
        if (is_masked) {
            buffer_add(out, copied, (size_t)(word.text.data - copied));
            buffer_add_text(out, VALUE_MASK);
            copied = span_end(word.text);
        }
        clause.stage = stage_after(&clause, &word, is_masked);
        if (clause.stage == STAGE_NAMED || clause.stage == STAGE_APPOSED)
            clause.names_pin = is_among(WORDS("pin"), word.text);
        clause.names_login = is_among(logins, word.text) ||
                             (clause.names_login &&
                              (is_among(links, word.text) || is_among(small_words, word.text)));
        clause.previous = word.text.data;
    }
    buffer_add_text(out, copied);
}
