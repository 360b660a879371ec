#include "resemblance.h"

#include "base/list.h"
#include "base/span.h"
#include "kube/workload_kind.h"

#define UNREAD(what) "this is " what ", which is not read; unpack or convert it first"

/* Between a key and its value, however they are quoted and escaped. */
enum { LONGEST_GAP = 64 };

enum { SEARCHED = 32 * 1024 };

static const struct {
    const char *magic, *problem;
} packings[] = {
    {"\x04\x22\x4d\x18", UNREAD("lz4 data")},  {"7z\xbc\xaf\x27\x1c", UNREAD("a 7z archive")},
    {"Rar!\x1a\x07", UNREAD("a RAR archive")}, {"\x1f\x9d", UNREAD("the output of `compress`")},
    {"LZIP\x01", UNREAD("lzip data")},         {"\xff\x06", UNREAD("Snappy data")},
    {"PAR1", UNREAD("a Parquet table")},       {"Obj\x01", UNREAD("Avro data")},
};

static struct span name_of(const char *path)
{
    size_t start = strlen(path);
    while (start && path[start - 1] != '/' && path[start - 1] != '!')
        start--;
    return span_of(path + start);
}

/* Source code and documents quote records too. */
static bool is_named_as_data(struct span name)
{
    static const char *const endings[] = {".json", ".ndjson", ".log",  ".txt", ".csv",
                                          ".tsv",  ".out",    ".yaml", ".yml", ".xml",
                                          ".gz",   ".zst",    NULL};
    return !span_contains(name, ".") || span_contains_any(name, endings);
}

static bool opens_uuid(struct span text)
{
    static const char shape[] = "00000000-0000-0000";
    for (size_t i = 0; shape[i]; i++)
        if (i == text.length ||
            (shape[i] == '-' ? text.data[i] != '-' : hex_value(text.data[i]) < 0))
            return false;
    return true;
}

/* Whether `key` stands shortly before a UUID. A schema or a program has the key alone. */
static bool has_id(struct span text, const char *key)
{
    while ((text = span_from(text, key)).data) {
        text = span_after(text, strlen(key));
        for (size_t gap = 0; gap < LESSER(text.length, LONGEST_GAP); gap++)
            if (opens_uuid(span_after(text, gap)))
                return true;
    }
    return false;
}

static const char *resemblance_of_bytes(struct span name, struct span bytes)
{
    for (size_t i = 0; i < COUNT_OF(packings); i++)
        if (span_starts_with(bytes, packings[i].magic))
            return packings[i].problem;
    /* macOS keeps a file's attributes beside it under this name. */
    if (span_starts_with(name, "._") || span_starts_with(span_after(bytes, 1), "GITCRYPT"))
        return NULL;
    bool is_named_so =
        span_ends_with(name, ".json") || span_ends_with(name, ".json.gz") ||
        span_contains(name, ".jsonl") ||
        (span_contains(name, "audit") && span_contains(name, ".") && is_named_as_data(name));
    return is_named_so
               ? "its name suggests evidence, but its bytes are in no form that is read; it "
                 "may be damaged or encrypted"
               : NULL;
}

/* "audit-2026.log" or "pods.json". Any project has other files of JSON. */
static bool is_named_as_evidence(struct span name)
{
    struct span ending = name, stem = take_until(&ending, '.');
    if (span_contains(stem, "audit"))
        return ending.length && is_named_as_data(name);
    kind_set kinds = KIND_BIT(kind_of_resource(span_of(""), stem)) |
                     KIND_BIT(kind_of_resource(span_of("apps"), stem));
    return span_starts_with(ending, "json") &&
           (kinds & (workload_kinds() | KIND_BIT(KIND_REPLICA_SET) | KIND_BIT(KIND_POD) |
                     KIND_BIT(KIND_EVENT)));
}

static const char *resemblance_of_stand_in(struct span name, struct span text)
{
    bool is_evidence = is_named_as_evidence(name);
    if (span_starts_with(text, "version https://git-lfs.") &&
        (is_evidence || span_ends_with(name, ".yaml") || span_ends_with(name, ".yml")))
        return "this is a pointer of Git LFS, and not the file; run `git lfs pull`";
    return is_evidence && text.length && span_ends_with(name, ".json") &&
                   !strchr("{[/#", *text.data)
               ? "its name suggests evidence, but it does not begin as JSON does; it may be cut "
                 "off, or be what a failed download left"
               : NULL;
}

const char *resemblance_of_preamble(const char *path, struct span text)
{
    static const char *const complaints[] = {"error: ", "Error from server",
                                             "Unable to connect to the server",
                                             "The connection to the server"};
    struct span name = name_of(path);
    if (!text.length || !is_named_as_evidence(name))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(complaints); i++)
        if (span_starts_with(text, complaints[i]))
            return "it holds an error message in place of data; save it again";
    return *text.data ? NULL : resemblance_of_bytes(name, text);
}

const char *resemblance_of(const char *path, struct span text, bool is_binary)
{
    static const char *const audit_keys[] = {"auditID", "AuditId", "auditid", "audit_id",
                                             "AUDIT: id"};
    static const char *const heading_keys[] = {"auditID", "AuditId", NULL};
    text.length = LESSER(text.length, SEARCHED);
    struct span name = name_of(path), rest = text, first_line = take_line(&rest);
    const char *problem = is_binary ? resemblance_of_bytes(name, text) : NULL;
    if (problem || !is_named_as_data(name))
        return problem;

    bool is_log = span_contains_any(first_line, heading_keys) && has_id(rest, ",");
    for (size_t i = 0; i < COUNT_OF(audit_keys) && !is_log; i++)
        is_log = has_id(text, audit_keys[i]);
    if (is_log && span_contains(text, "/api"))
        return "it looks like an audit log, but no record can be read from it; export the records "
               "as JSON, one a line";
    if (span_contains(text, "resourceVersion") && span_contains(text, "creationTimestamp") &&
        span_contains(text, "ownerReferences") && has_id(text, "uid"))
        return "it looks like objects from a cluster, but none can be read from it; save them with "
               "`kubectl get -o json`";
    return resemblance_of_stand_in(name, text);
}
