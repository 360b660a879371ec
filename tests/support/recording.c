#include "support/recording.h"

#include "base/buffer.h"
#include "base/moment.h"
#include "kube/workload_kind.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static bool is_kept(json_t *record, enum cut cut)
{
    bool is_by_kubelet = text_starts_with(text_at(record, "user.username"), "system:node:") &&
                         text_equal(text_at(record, "objectRef.subresource"), "status");
    if (cut == CUT_ANSWERS || cut == CUT_BODIES || (cut == CUT_KUBELETS_ANSWERS && is_by_kubelet))
        json_object_del(record, "responseObject");
    if (cut == CUT_BODIES)
        json_object_del(record, "requestObject");
    return cut != CUT_KUBELETS_ANSWERS ||
           !text_equal(text_at(record, "objectRef.resource"), "events");
}

static text_list words_of(const char *text)
{
    text_list words = {0};
    for (size_t length; (length = strcspn(text, " \n")); text += length + (text[length] != 0))
        LIST_PUSH(test_arena(), words, arena_text(test_arena(), text, length));
    return words;
}

text_list recordings_all(void)
{
    return words_of(shell("dirname fixtures/*/*/counts.txt").out);
}

static unsigned roll(uint64_t *dice, unsigned sides)
{
    *dice = *dice * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(*dice >> 33) % sides;
}

/* Clients are dealt to the servers in the order in which they first appear. */
static size_t server_of(json_t *record, json_t *seats, const struct mishap *mishap)
{
    const char *client = text_starts_with(text_at(record, "userAgent"), "kube-controller-manager")
                             ? "controllers"
                             : text_at(record, "user.username");
    if (!json_object_get(seats, client))
        json_object_set_new(seats, client, json_integer((json_int_t)json_object_size(seats)));
    size_t seat = (size_t)json_integer_value(json_object_get(seats, client));
    return (seat + mishap->seed) % GREATER(mishap->servers, 1);
}

static void shift(json_t *record, const char *key, double seconds)
{
    moment at = moment_parse(span_of(text_at(record, key))) + (moment)(seconds * SECOND);
    json_object_set_new(record, key, json_string(moment_format(at).text));
}

struct server_log {
    struct buffer text;
    size_t records, rotations;
};

static void rotate(struct server_log *log, size_t server)
{
    if (log->records)
        scratch_file(
            arena_format(test_arena(), "logs/server-%zu.%zu.log", server, log->rotations++),
            buffer_finish(&log->text, test_arena()));
    log->text = (struct buffer){0};
    log->records = 0;
}

static void write_logs(const char *folder, const struct mishap *mishap)
{
    const char *text = shell("rm -rf $T/logs; gzip -dc %s/audit.jsonl.gz", folder).out;
    if (mishap->cut == CUT_FIRST_THIRD)
        text = strchr(text + strlen(text) / 3, '\n') + 1;
    struct server_log logs[MOST_SERVERS_PLAYED] = {0};
    json_t *seats = json_object();
    uint64_t dice = mishap->seed + strlen(text);
    for (size_t length; (length = strcspn(text, "\n")); text += length + 1) {
        json_t *record = json_loadb(text, length, 0, NULL);
        if (is_kept(record, mishap->cut) && roll(&dice, 100) >= mishap->lost_percent) {
            size_t server = server_of(record, seats, mishap);
            shift(record, "requestReceivedTimestamp", mishap->ahead_seconds[server]);
            shift(record, "stageTimestamp", mishap->ahead_seconds[server]);
            server = mishap->is_one_file ? 0 : server;
            char *line = json_dumps(record, JSON_COMPACT);
            buffer_format(&logs[server].text, "%s\n", line);
            free(line);
            if (++logs[server].records == mishap->records_a_rotation)
                rotate(&logs[server], server);
        }
        json_decref(record);
    }
    for (size_t server = 0; server < MOST_SERVERS_PLAYED; server++)
        rotate(&logs[server], server);
    json_decref(seats);
}

const char *recording_evidence(const char *folder, struct mishap mishap)
{
    const char *log = mishap.cut == CUT_EVERYTHING ? "" : "$T/logs";
    if (*log)
        write_logs(folder, &mishap);
    return mishap.with_dump ? arena_format(test_arena(), "%s %s/dump.json.gz %s/events.json.gz",
                                           log, folder, folder)
                            : log;
}

json_t *sample_at(json_t *workload, const char *time)
{
    json_t *samples = at(workload, "samples"), *found = NULL;
    for (size_t i = 0; i < json_array_size(samples); i++) {
        if (moment_parse(span_of(text_at(json_array_get(samples, i), "at"))) <=
            moment_parse(span_of(time)))
            found = json_array_get(samples, i);
    }
    return found;
}

static json_t *workload_with(json_t *timeline, const char *uid)
{
    for (size_t k = 0; k < workload_kind_count(); k++) {
        json_t *workloads = at(timeline, workload_kind_at(k)->json_list);
        for (size_t i = 0; i < json_array_size(workloads); i++) {
            if (text_equal(text_at(json_array_get(workloads, i), "uid"), uid))
                return json_array_get(workloads, i);
        }
    }
    return NULL;
}

void recording_mark(const char *folder, json_t *timeline, int least_seconds, bool with_bounds,
                    struct marks *marks)
{
    enum { UID, MOMENT, SECONDS_STILL, COUNTS };
    const char *text = shell("cat %s/counts.txt", folder).out, *rows = strchr(text, '\n') + 1;
    const char *heads = strstr(text, "desired");
    text_list names = words_of(arena_text(test_arena(), heads, (size_t)(rows - heads)));
    text_list words = words_of(rows);
    for (size_t first = 0; first < words.count; first += COUNTS + names.count) {
        const char *const *row = words.items + first;
        json_t *sample = sample_at(workload_with(timeline, row[UID]), row[MOMENT]);
        for (size_t i = 0; i < names.count; i++) {
            const char *name = names.items[i];
            bool is_bound = text_equal(name, "ceiling") || text_equal(name, "floor");
            int64_t truth;
            if (strtol(row[SECONDS_STILL], NULL, 10) < least_seconds ||
                (is_bound && !with_bounds) || !span_to_integer(span_of(row[COUNTS + i]), &truth))
                continue;
            json_t *ours = at(sample, name);
            ++*(!json_is_integer(ours)              ? &marks->unknown
                : json_integer_value(ours) == truth ? &marks->right
                                                    : &marks->wrong);
        }
    }
}
