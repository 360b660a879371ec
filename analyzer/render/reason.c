/* Makes the reason why something was not rendered fit to show. */
#include "base/span.h"
#include "files.h"
#include "rendering.h"

#define BETWEEN_WORDS " \"'()<>[],;="
#define KEY_SIGNS "._-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DECIMAL_DIGITS

enum { LONGEST_REASON = 1000 };

/* From its "://" on. A user and a query may be credentials. Returns where it ends. */
static const char *add_url(struct buffer *text, const char *at)
{
    struct span url = {at + strlen("://"), strcspn(at, " \t\r\n\"'") - strlen("://")};
    url.length -= span_ends_in(url, ';') || span_ends_in(url, ',');
    const char *end = span_end(url);
    url = take_until(&url, '?');
    while (span_contains(url, "@"))
        take_until(&url, '@');
    buffer_format(text, "://%.*s", (int)url.length, url.data);
    return end;
}

const char *reason_tidy(const struct rendering *all, const char *reason)
{
    const char *top = all->request.top;
    struct buffer text = {0};
    const char *at = reason;
    while (*at && (text.length < LONGEST_REASON || !is_blank(*at))) {
        if (text_starts_with(at, all->scratch)) {
            at += strlen(all->scratch);
            at += strspn(at, "/" DECIMAL_DIGITS);
        } else if (text_starts_with(at, top) && at[strlen(top)] == '/') {
            at += strlen(top) + 1;
        } else if (text_starts_with(at, "://")) {
            at = add_url(&text, at);
        } else if (is_blank(*at)) {
            at += strspn(at, " \t\r\n");
            buffer_add_char(&text, ' ');
        } else {
            buffer_add_char(&text, *at++);
        }
    }
    buffer_add_text(&text, *at ? " ..." : "");
    return buffer_finish(&text, all->arena);
}

static bool exists_in(struct arena *arena, const char *folder, const char *path)
{
    return folder && path && path_real(arena, path_resolve(arena, folder, path));
}

/* helm's paths begin with the chart's name, and kustomize's at any kustomization. */
static bool is_file_of(struct rendering *all, const struct job *job, const char *path)
{
    const char *slash = strchr(path, '/');
    if (exists_in(all->arena, all->request.top, path) ||
        exists_in(all->arena, job->recipe.folder, slash && slash[1] ? slash + 1 : NULL))
        return true;
    for (size_t i = 0; i < job->inputs.count; i++)
        if (text_ends_with(job->inputs.items[i], slash ? strrchr(path, '/') : path))
            return true;
    return false;
}

/* "web/templates/db.yaml:3:14", or ".Values.image.tag". */
static bool is_name(struct rendering *all, const struct job *job, struct span word)
{
    struct span path = take_until(&word, ':');
    const char *text = arena_text(all->arena, path.data, path.length);
    if (!path.length || strspn(word.data, ":" DECIMAL_DIGITS) < word.length)
        return false;
    if (text_starts_with(text + (*text == '$'), ".Values."))
        return !text[1 + strspn(text + 1, KEY_SIGNS)];
    return is_file_of(all, job, text);
}

void reason_take(struct rendering *all, const struct job *job, struct unexamined *item)
{
    item->reason = job->reason ? reason_tidy(all, reason_without_data(all->arena, job)) : NULL;
    item->has_failed = job->state == JOB_FAILED;
    item->quotes_input = job->quotes_input;
    for (const char *at = item->reason; job->quotes_input && at && *at;
         at += strspn(at, BETWEEN_WORDS)) {
        struct span word = {at, strcspn(at, BETWEEN_WORDS)};
        at += word.length;
        word.length -= span_ends_in(word, ':') || span_ends_in(word, '.');
        if (is_name(all, job, word))
            LIST_PUSH(all->arena, item->names, arena_text(all->arena, word.data, word.length));
    }
}
