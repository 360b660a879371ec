#include "report/verdict.h"

#include "json_document.h"

const char *verdict_label(enum verdict_state state)
{
    return state == VERDICT_CLEAN ? "no harm seen" : verdict_state_name(state);
}

json_t *json_from_verdict(const struct verdict *verdict)
{
    json_t *totals = json_array();
    for (size_t i = 0; i < verdict->not_examined.count; i++) {
        json_t *total = json_object();
        json_put(total, "kind", json_from_text(verdict->not_examined.items[i].kind));
        json_put(total, "count", json_from_count(verdict->not_examined.items[i].count));
        json_push(totals, total);
    }
    json_t *map = json_object();
    json_put(map, "state", json_from_text(verdict_state_name(verdict->state)));
    json_put(map, "notExamined", totals);
    return map;
}
