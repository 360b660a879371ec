#include "marks.h"

#include "base/span.h"

bool mentions_record(struct span text)
{
    static const char *const keys[] = {"auditID", "involvedObject", "regarding",
                                       "AuditId", "protoPayload",   NULL};
    return span_contains_any(text, keys);
}

bool opens_json(struct span text)
{
    bool is_array = span_starts_with(text, "[");
    if (!is_array && !span_starts_with(text, "{"))
        return false;
    struct span inside = trim_start(span_after(text, 1));
    if (!inside.length)
        return true;
    if (is_array && *inside.data == '{')
        return opens_json(inside);
    return *inside.data && strchr(is_array ? "[]\"" : "}\"", *inside.data);
}

bool is_klog_line(struct span line)
{
    static const char shape[] = "0000 00:00:00";
    if (line.length <= strlen(shape) || !*line.data || !strchr("IWEF", *line.data))
        return false;
    for (size_t i = 0; shape[i]; i++) {
        char byte = line.data[i + 1];
        if (shape[i] == '0' ? !is_digit(byte) : byte != shape[i])
            return false;
    }
    return true;
}

bool is_remark(struct span line)
{
    static const char *const openings[] = {"Warning:",
                                           "warning:",
                                           "WARNING:",
                                           "Flag --",
                                           "No resources found",
                                           "Defaulted container",
                                           "Cluster info dumped to",
                                           "Trace[",
                                           "Pulled: ",
                                           "Digest: sha256:",
                                           NULL};
    return is_klog_line(line) || span_starts_with_any(line, openings);
}

bool is_yaml_key_line(struct span line)
{
    size_t length = 0;
    while (length < line.length && !is_blank(line.data[length]))
        length++;
    return length > 1 && line.data[length - 1] == ':';
}

static bool is_table_heading(struct span line)
{
    static const char *const firsts[] = {"NAME ",      "NAME\t",    "NAMESPACE ", "NAMESPACE\t",
                                         "LAST SEEN ", "REVISION ", NULL};
    for (size_t i = 0; i < line.length; i++)
        if (line.data[i] >= 'a' && line.data[i] <= 'z')
            return false;
    return span_starts_with_any(line, firsts);
}

const char *explain_unusable(struct span text)
{
    struct span rest = text, first = take_line(&rest);
    if (is_table_heading(first))
        return "this is a table from `kubectl get`, which leaves out owners and times; use "
               "`kubectl get deployments,replicasets,pods,events -o json`";
    if (span_starts_with(first, "Name:  ") && span_contains(rest, "\nAnnotations: "))
        return "this is the output of `kubectl describe`, which is written for people; use "
               "`kubectl get deployments,replicasets,pods,events -o json`";
    if (!span_starts_with(first, "{") && span_contains(first, " AUDIT: id=\""))
        return "this is an audit log in the legacy text format, which has no objects; start the "
               "API server with --audit-log-format=json";
    if (text.length >= 4 &&
        (memcmp(text.data, "\xff\xfe\0\0", 4) == 0 || memcmp(text.data, "\0\0\xfe\xff", 4) == 0))
        return "this is UTF-32 text; convert it with `iconv -f UTF-32 -t UTF-8`";
    if (text.length >= 4 && memcmp(text.data, "k8s", 4) == 0)
        return "this is an object in Kubernetes' protobuf encoding; get it with `-o json`";
    return NULL;
}
