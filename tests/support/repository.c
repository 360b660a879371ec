#include "support/repository.h"

#include "base/buffer.h"

#include <criterion/criterion.h>
#include <stdlib.h>

void require_renderers(void)
{
    if (shell("command -v kustomize && command -v helm").status == 0)
        return;
    cr_assert(text_is_empty(getenv("REQUIRE_RENDERERS")), "kustomize and helm must be on the PATH");
    cr_skip_test("needs kustomize and helm on the PATH");
}

#define DEPLOYMENT(name, replicas, image)                                                          \
    "apiVersion: apps/v1\n"                                                                        \
    "kind: Deployment\n"                                                                           \
    "metadata:\n"                                                                                  \
    "  name: " name "\n"                                                                           \
    "spec:\n"                                                                                      \
    "  replicas: " replicas "\n"                                                                   \
    "  selector:\n"                                                                                \
    "    matchLabels: {app: " name "}\n"                                                           \
    "  template:\n"                                                                                \
    "    metadata: {labels: {app: " name "}}\n"                                                    \
    "    spec:\n"                                                                                  \
    "      terminationGracePeriodSeconds: 30\n"                                                    \
    "      containers:\n"                                                                          \
    "      - name: app\n"                                                                          \
    "        image: " image "\n"                                                                   \
    "        readinessProbe: {tcpSocket: {port: 80}}\n"

const char *deployment_yaml(const char *name, const char *image)
{
    return arena_format(test_arena(), DEPLOYMENT("%s", "2", "%s"), name, name, name, image);
}

const char *service_yaml(const char *name)
{
    return arena_format(test_arena(),
                        "---\napiVersion: v1\nkind: Service\nmetadata: {name: %s}\n"
                        "spec: {selector: {app: %s}, ports: [{port: 80}]}\n",
                        name, name);
}

static void write_in(const char *folder, const char *name, const char *content)
{
    scratch_file(arena_format(test_arena(), "%s/%s", folder, name), content);
}

void write_base(const char *folder)
{
    write_in(folder, "kustomization.yaml", "resources: [web.yaml]\n");
    write_in(folder, "web.yaml", deployment_yaml("web", "web:1"));
}

void write_chart(const char *folder)
{
    write_in(folder, "Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n");
    write_in(folder, "values.yaml", "replicas: 2\nimage: {tag: '1'}\n");
    write_in(folder, "templates/web.yaml",
             "{{- if true }}\n" DEPLOYMENT("{{ .Release.Name }}", "{{ .Values.replicas }}",
                                           "web:{{ .Values.image.tag }}") "{{- end }}\n");
}

void commit_all(void)
{
    struct result result =
        shell("cd $T && export GIT_CONFIG_GLOBAL=/dev/null && git init -q && git add -A && "
              "git -c user.name=test -c user.email=test@example.com commit -qm next");
    cr_assert_eq(result.status, 0, "%s", result.err);
}

json_t *report_of(const char *command, const char *arguments)
{
    return shell_json("cd $T && { rollaudit %s -o json %s || true; }", command, arguments);
}

const char *place_of(json_t *report, const char *rule)
{
    json_t *place = at(finding_of(report, rule), "evidence.0");
    return arena_format(test_arena(), "%s:%lld", text_at(place, "file"),
                        json_integer_value(at(place, "line")));
}

static const char *scope_of(json_t *item)
{
    return text_or(json_string_value(at(item, "scope")), "-");
}

const char *subjects_of(json_t *report, const char *rule)
{
    struct buffer text = {0};
    size_t index;
    json_t *item;
    json_array_foreach(at(report, "findings"), index, item)
    {
        if (text_equal(text_at(item, "rule"), rule))
            buffer_join(&text, ", ",
                        arena_format(test_arena(), "%s %s/%s", scope_of(item),
                                     text_at(item, "namespace"), text_at(item, "name")));
    }
    return buffer_finish(&text, test_arena());
}

const char *unexamined_in(json_t *report)
{
    struct buffer text = {0};
    size_t index;
    json_t *item;
    json_array_foreach(at(report, "inputs.notExamined"), index, item)
    {
        const char *name = text_or(json_string_value(at(item, "name")), text_at(item, "file"));
        buffer_join(&text, ", ", arena_format(test_arena(), "%s %s", text_at(item, "kind"), name));
    }
    return buffer_finish(&text, test_arena());
}

const char *plans_in(json_t *report)
{
    struct buffer text = {0};
    size_t index;
    json_t *item;
    json_array_foreach(at(report, "plans"), index, item)
    {
        buffer_join(&text, ", ",
                    arena_format(test_arena(), "%s %s %s %s", scope_of(item),
                                 text_or(json_string_value(at(item, "action")), "unknown"),
                                 text_at(item, "kind"), text_at(item, "name")));
    }
    return buffer_finish(&text, test_arena());
}
