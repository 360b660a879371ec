#include "support/incidents.h"

#include "base/buffer.h"

#include <criterion/criterion.h>

const char *incident_log(const char *name, const char *filter)
{
    const char *path = arena_format(test_arena(), "%s/%s.log", scratch_folder(), name);
    const char *source =
        text_equal(name, "config-then-drain")
            ? "gzip -dc " DEMO_INCIDENT
            : arena_format(test_arena(),
                           "tar --occurrence -xJOf fixtures/origins/incidents.tar.xz %s.jsonl",
                           name);
    struct result result =
        text_equal(filter, AS_RECORDED)
            ? shell("%s >%s && test -s %s", source, path, path)
            : shell("%s | jq -c '%s' >%s && test -s %s", source, filter, path, path);
    cr_assert_eq(result.status, 0, "%s: %s", name, result.err);
    return path;
}

static const char *brief_actor(json_t *origin)
{
    const char *actor = json_string_value(at(origin, "actor"));
    if (!actor)
        return "-";
    return strchr(actor, ':') ? strrchr(actor, ':') + 1
                              : arena_text(test_arena(), actor, strcspn(actor, "@"));
}

const char *origins_named(json_t *report, const char *workload)
{
    struct buffer text = {0};
    json_t *findings = at(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i), *origins = at(finding, "origins");
        if (workload && !text_equal(text_at(finding, "name"), workload))
            continue;
        for (size_t o = 0; o < json_array_size(origins); o++) {
            json_t *origin = json_array_get(origins, o);
            bool is_pod = text_equal(text_at(origin, "kind"), "Pod");
            const char *line = arena_format(
                test_arena(), "%s %s %s %s", text_at(origin, "role"), text_at(origin, "kind"),
                is_pod ? "*" : text_at(origin, "name"), brief_actor(origin));
            cr_expect_gt(json_array_size(at(origin, "evidence")), 0, "%s", line);
            if (!text_contains(buffer_text(&text), line))
                buffer_join(&text, "; ", line);
        }
    }
    return buffer_finish(&text, test_arena());
}

const char *words_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = arena_vformat(test_arena(), format, arguments);
    va_end(arguments);
    return shell("%s | tr -s ' \\n' ' '", command).out;
}
