/* SARIF 2.1.0, within the subset that GitHub's code scanning reads. Suppressed findings are left
 * out, since GitHub would show them as alerts. */
#include "analysis/config.h"
#include "doc/json_writer.h"
#include "report/finding_formats.h"
#include "report/phrase.h"
#include "report/repository.h"
#include "report/rule_formats.h"
#include "report/verdict.h"

#define SARIF_SCHEMA                                                                               \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/* GitHub refuses a run with more. */
#define MOST_RESULTS ((size_t)25000)

static json_t *wrapped(const char *key, json_t *value)
{
    json_t *map = json_object();
    json_put(map, key, value);
    return map;
}

static json_t *listed(json_t *value)
{
    json_t *list = json_array();
    json_push(list, value);
    return list;
}

/* Even in plain text, SARIF reads "[text](target)" as a link. */
static json_t *message_of(const char *text)
{
    struct buffer plain = {0};
    for (const char *at = text; *at; at++) {
        if (*at == '(' && at > text && at[-1] == ']')
            buffer_add_char(&plain, ' ');
        buffer_add_char(&plain, *at);
    }
    json_t *message = wrapped("text", json_from_text(buffer_text(&plain)));
    buffer_free(&plain);
    return message;
}

static json_t *uri_of(const char *path)
{
    static const char unreserved[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                     "0123456789-._~/";
    struct buffer uri = {0};
    buffer_add_text(&uri, *path == '/' ? "file://" : "");
    for (; *path; path++) {
        if (strchr(unreserved, *path))
            buffer_add_char(&uri, *path);
        else
            buffer_format(&uri, "%%%02X", (unsigned char)*path);
    }
    json_t *value = json_from_text(buffer_text(&uri));
    buffer_free(&uri);
    return value;
}

/* GitHub refuses a result with no file and line. */
static json_t *location_of(struct source place)
{
    json_t *region = wrapped("startLine", json_integer(GREATER(place.line, 1)));
    if (place.column)
        json_put(region, "startColumn", json_integer(place.column));
    json_t *artifact = wrapped("uri", uri_of(text_or(place.file, REPOSITORY_NO_FILE)));
    json_t *physical = wrapped("artifactLocation", artifact);
    json_put(physical, "region", region);
    return wrapped("physicalLocation", physical);
}

static json_t *descriptor_of(const struct view *view, const struct rule *rule)
{
    json_t *help = message_of(arena_format(view->arena, "%s\n\nFix: %s", rule->why, rule->fix));
    json_put(help, "markdown", json_from_text(rule_help_markdown(view->arena, rule)));
    json_t *map = wrapped("id", json_from_text(rule->id));
    json_put(map, "shortDescription", message_of(rule->summary));
    json_put(map, "fullDescription", message_of(rule->why));
    json_put(map, "help", help);
    json_put(map, "defaultConfiguration",
             wrapped("level", json_from_text(severity_name(rule->severity))));
    json_put(map, "properties", wrapped("tags", listed(json_string(rule_group_name(rule->group)))));
    return map;
}

static void put_tool(struct json_writer *writer, const struct view *view)
{
    json_writer_open_map(writer, "tool");
    json_writer_open_map(writer, "driver");
    json_writer_put(writer, "name", json_string("rollaudit"));
    json_writer_put(writer, "semanticVersion", json_string(ROLLAUDIT_VERSION));
    json_writer_open_list(writer, "rules");
    for (size_t i = 0; config_rule_at(view->config, i); i++)
        json_writer_put(writer, NULL, descriptor_of(view, config_rule_at(view->config, i)));
    json_writer_close(writer);
    json_writer_close(writer);
    json_writer_close(writer);
}

static json_t *result_of(const struct view *view, const struct finding *finding, const char *key)
{
    json_t *logical =
        wrapped("fullyQualifiedName", json_from_text(phrase_subject(view, &finding->subject)));
    json_put(logical, "kind", json_string("resource"));
    json_t *location =
        location_of(repository_place(view, finding_place(finding), finding->template_file));
    json_put(location, "logicalLocations", listed(logical));

    json_t *map = wrapped("ruleId", json_from_text(finding->rule->id));
    json_put(map, "level", json_from_text(severity_name(finding->severity)));
    json_put(map, "message",
             message_of(phrase_whole_finding(view, finding, MARKUP_TERMINAL, "\n")));
    json_put(map, "locations", listed(location));
    json_put(map, "partialFingerprints", wrapped("rollaudit/v1", json_from_text(key)));
    return map;
}

/* The findings come worst first, so these are the mildest. */
static const char *describe_overflow(const struct view *view)
{
    const finding_list *findings = &view->ruling->findings;
    size_t counts[SEVERITY_ERROR + 1] = {0};
    for (size_t i = MOST_RESULTS; i < findings->count; i++)
        counts[findings->items[i]->severity]++;
    struct buffer text = {0};
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--)
        if (counts[severity])
            buffer_join(
                &text, ", ",
                prose_count(view->arena, counts[severity], severity_name((enum severity)severity)));
    return arena_format(
        view->arena,
        "Left out: %s, since GitHub takes no more than %zu results. The JSON format has them all",
        buffer_finish(&text, view->arena), MOST_RESULTS);
}

static void put_invocation(struct json_writer *writer, const struct view *view)
{
    json_t *notifications = json_array();
    text_list caveats = phrase_caveats(view);
    if (view->ruling->findings.count > MOST_RESULTS)
        LIST_PUSH(view->arena, caveats, describe_overflow(view));
    for (size_t i = 0; i < caveats.count; i++) {
        json_t *notification = wrapped("level", json_string("warning"));
        json_put(notification, "message", message_of(caveats.items[i]));
        json_push(notifications, notification);
    }
    const unexamined_list *unexamined = &view->analysis->evidence.inputs.unexamined;
    bool has_failed = unexamined->count && unexamined->items[0].has_failed;
    json_t *invocation = wrapped("executionSuccessful", json_boolean(!has_failed));
    json_put(invocation, "toolExecutionNotifications", notifications);
    json_writer_put(writer, "invocations", listed(invocation));
}

void findings_write_sarif(const struct view *view)
{
    struct json_writer writer = {.out = view->out};
    json_writer_open_map(&writer, NULL);
    json_writer_put(&writer, "$schema", json_string(SARIF_SCHEMA));
    json_writer_put(&writer, "version", json_string("2.1.0"));
    json_writer_open_list(&writer, "runs");
    json_writer_open_map(&writer, NULL);
    put_tool(&writer, view);
    put_invocation(&writer, view);
    if (analysis_ran(view->analysis, GROUP_HISTORY)) {
        struct verdict verdict = view_verdict(view);
        json_writer_put(&writer, "properties", wrapped("verdict", json_from_verdict(&verdict)));
    }
    json_writer_put(&writer, "columnKind", json_string("unicodeCodePoints"));
    json_writer_open_list(&writer, "results");
    const char **keys = repository_keys(view);
    for (size_t i = 0; i < LESSER(view->ruling->findings.count, MOST_RESULTS); i++)
        json_writer_put(&writer, NULL, result_of(view, view->ruling->findings.items[i], keys[i]));
    json_writer_finish(&writer);
}
