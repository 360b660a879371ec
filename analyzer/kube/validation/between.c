#include "between.h"

#include "kube/bounds.h"
#include "kube/placeholder.h"

void (*const RULES_BETWEEN[API_TYPE_COUNT])(struct frame *at) = {
#define BETWEEN(type, function) [API_##type] = (function),
#include "between.def"
#undef BETWEEN
};

void require_at_most_all(const struct frame *at, enum api_field field)
{
    struct portion portion = portion_read(value_of(at, field), (struct portion){0});
    if (portion.percent && portion.value > 100)
        refuse_value(at, field, NULL, "may not be over 100%%");
}

bool gather_names(struct walk *walk, enum api_field field, const struct node *list,
                  const char *path)
{
    bool is_open = node_is_set(list) && !node_is(list, NODE_LIST);
    NODE_EACH (item, list) {
        const char *name = node_scalar(node_at(item, path));
        is_open |= !name || text_is_placeholder(name);
        names_add(walk->arena, &walk->names, field, name);
    }
    return is_open;
}
