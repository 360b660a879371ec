#include "program.h"

#include "base/span.h"
#include "doc/json.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

enum { OUTPUT, COMPLAINTS, STREAM_COUNT };

struct child {
    const char *name;
    pid_t id;
    struct pollfd streams[STREAM_COUNT];
    int64_t deadline; /* in milliseconds */
};

void words_add(struct arena *arena, text_list *list, const char *const *words)
{
    for (; *words; words++)
        LIST_PUSH(arena, *list, *words);
}

static int64_t milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool is_changed(const text_list *changes, const char *variable)
{
    for (size_t i = 0; i < changes->count; i++) {
        size_t length = strcspn(changes->items[i], "=");
        if (strncmp(variable, changes->items[i], length) == 0 && variable[length] == '=')
            return true;
    }
    return false;
}

static char **environment_of(struct arena *arena, const text_list *changes)
{
    text_list all = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_changed(changes, *variable))
            LIST_PUSH(arena, all, *variable);
    for (size_t i = 0; i < changes->count; i++)
        if (strchr(changes->items[i], '='))
            LIST_PUSH(arena, all, changes->items[i]);
    LIST_PUSH(arena, all, NULL);
    return (char **)all.items;
}

/* These return 0, or else the error's number. */
static int open_pipe(int ends[2])
{
    if (pipe(ends) != 0)
        return errno;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return 0;
}

static int spawn(pid_t *id, char **words, char **environment, int output, int complaints)
{
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    cause = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(&actions, complaints, STDERR_FILENO);
    if (!cause)
        cause = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!cause)
        cause = posix_spawnp(id, words[0], &actions, NULL, words, environment);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static void close_stream(struct pollfd *stream)
{
    if (stream->fd >= 0)
        close(stream->fd);
    stream->fd = -1;
}

static int start(struct child *child, const struct program_call *call)
{
    /* Until a pipe is marked, another thread's child would inherit it, and hold it open. */
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    struct arena arena = {0};
    char **words = ARENA_ARRAY(&arena, char *, call->words.count + 1);
    memcpy(words, call->words.items, call->words.count * sizeof *words);
    char **environment = environment_of(&arena, &call->environment);

    int ends[STREAM_COUNT][2] = {{-1, -1}, {-1, -1}};
    pthread_mutex_lock(&starting);
    int cause = open_pipe(ends[OUTPUT]);
    if (!cause)
        cause = open_pipe(ends[COMPLAINTS]);
    if (!cause)
        cause = spawn(&child->id, words, environment, ends[OUTPUT][1], ends[COMPLAINTS][1]);
    pthread_mutex_unlock(&starting);

    for (size_t i = 0; i < STREAM_COUNT; i++) {
        close_stream(&(struct pollfd){.fd = ends[i][1]});
        child->streams[i] = (struct pollfd){.fd = ends[i][0], .events = POLLIN};
        if (cause)
            close_stream(&child->streams[i]);
    }
    arena_free(&arena);
    return cause;
}

static void read_some(struct pollfd *stream, struct buffer *text)
{
    char block[1 << 16];
    ssize_t length = read(stream->fd, block, sizeof block);
    if (length > 0)
        buffer_add(text, block, (size_t)length);
    else if (length == 0 || errno != EINTR)
        close_stream(stream);
}

/* False if the child passes a limit before it ends. */
static bool follow(struct child *child, struct buffer *texts[STREAM_COUNT], int *status)
{
    for (;;) {
        bool is_open = child->streams[OUTPUT].fd >= 0 || child->streams[COMPLAINTS].fd >= 0;
        if (!is_open && waitpid(child->id, status, WNOHANG) != 0)
            return true;
        int64_t left = child->deadline - milliseconds_now();
        if (left <= 0 || texts[OUTPUT]->length + texts[COMPLAINTS]->length > PROGRAM_OUTPUT_LIMIT)
            return false;
        if (poll(child->streams, STREAM_COUNT, is_open ? (int)LESSER(left, INT32_MAX) : 1) <= 0)
            continue;
        for (size_t i = 0; i < STREAM_COUNT; i++)
            if (child->streams[i].revents)
                read_some(&child->streams[i], texts[i]);
    }
}

static void stop(struct child *child, unsigned seconds, struct error *error)
{
    if (milliseconds_now() >= child->deadline)
        error_set(error, "%s did not finish within %u s; --render-timeout gives it longer",
                  child->name, seconds);
    else
        error_set(error, "%s printed more than the limit of %zu MiB", child->name,
                  PROGRAM_OUTPUT_LIMIT >> 20);
    kill(child->id, SIGKILL);
    for (size_t i = 0; i < STREAM_COUNT; i++)
        close_stream(&child->streams[i]);
    while (waitpid(child->id, NULL, 0) < 0 && errno == EINTR)
        ;
}

/* Some releases of kubectl log their last message, as a quoted value of `err`. */
static struct span without_log_line(struct arena *arena, struct span complaints)
{
    static const char mark[] = "\"command failed\" err=";
    struct span logged = span_from(complaints, mark);
    if (!logged.length)
        return complaints;
    const struct node *message = node_from_json(arena, span_after(logged, strlen(mark)), NULL);
    return node_is(message, NODE_STRING) ? (struct span){message->text, message->length}
                                         : complaints;
}

/* Warnings come first, and Go's programs begin the last message with this word. */
static enum program_end explain_failure(const struct child *child, int status,
                                        struct span complaints, struct error *error)
{
    struct arena arena = {0};
    complaints = without_log_line(&arena, complaints);
    struct span last = span_from(complaints, "\nError: ");
    complaints = trim_start(last.length ? last : complaints);
    complaints.length -= span_from(complaints, "\nUse --debug").length;
    complaints = trim_end(complaints);
    if (span_starts_with(complaints, "Error: "))
        complaints = span_after(complaints, strlen("Error: "));
    if (complaints.length)
        error_set(error, "%s failed: %.*s", child->name, (int)complaints.length, complaints.data);
    else if (WIFSIGNALED(status))
        error_set(error, "%s was ended by signal %d", child->name, WTERMSIG(status));
    else
        error_set(error, "%s failed with status %d", child->name, WEXITSTATUS(status));
    arena_free(&arena);
    return complaints.length ? PROGRAM_COMPLAINED : PROGRAM_FAILED;
}

enum program_end program_run(const struct program_call *call, struct buffer *output,
                             struct error *error)
{
    struct child child = {.name = call->words.items[0]};
    int cause = start(&child, call);
    if (cause == ENOENT) {
        error_set(error, "%s is not on the PATH", child.name);
        return PROGRAM_MISSING;
    }
    if (cause) {
        error_set(error, "cannot start %s: %s", child.name, error_cause(cause).text);
        return PROGRAM_FAILED;
    }

    child.deadline = milliseconds_now() + (int64_t)call->seconds * 1000;
    struct buffer complaints = {0};
    int status = -1;
    enum program_end end = PROGRAM_FAILED;
    if (!follow(&child, (struct buffer *[]){output, &complaints}, &status))
        stop(&child, call->seconds, error);
    else
        end = status ? explain_failure(&child, status, buffer_span(&complaints), error)
                     : PROGRAM_SUCCEEDED;
    buffer_free(&complaints);
    return end;
}
