#include "analysis/config.h"
#include "report/json_document.h"
#include "report/rule_formats.h"

static json_t *json_from_rule(const struct rule *rule)
{
    json_t *map = json_object();
    json_put(map, "id", json_from_text(rule->id));
    json_put(map, "group", json_from_text(rule_group_name(rule->group)));
    json_put(map, "severity", json_from_text(severity_name(rule->severity)));
    json_put(map, "summary", json_from_text(rule->summary));
    json_put(map, "why", json_from_text(rule->why));
    json_put(map, "fix", json_from_text(rule->fix));
    json_put(map, "running", json_from_text(rule->running));
    json_put(map, "bad", json_from_text(rule->bad));
    json_put(map, "good", json_from_text(rule->good));
    return map;
}

void rules_write_json(const struct view *view)
{
    struct json_writer writer = json_document_open(view, &(struct evidence){0});
    json_writer_open_list(&writer, "rules");
    for (size_t i = 0; config_rule_at(view->config, i); i++) {
        const struct rule *rule = config_rule_at(view->config, i);
        if (!view->rule || view->rule == rule)
            json_writer_put(&writer, NULL, json_from_rule(rule));
    }
    json_writer_finish(&writer);
}
