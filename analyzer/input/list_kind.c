#include "list_kind.h"

#include "base/span.h"

#define LIST_SUFFIX "List"

bool is_list_kind(struct span kind)
{
    return span_ends_with(kind, LIST_SUFFIX);
}

symbol item_kind(struct symbols *symbols, struct span list_kind)
{
    if (!is_list_kind(list_kind) || span_is(list_kind, LIST_SUFFIX))
        return NULL;
    return intern_bytes(symbols, list_kind.data, list_kind.length - strlen(LIST_SUFFIX));
}

struct hints hints_of_list(struct symbols *symbols, struct scanner *scanner, struct span list)
{
    struct span kind, version;
    SCAN_FIELDS(scanner, list, {"kind", &kind}, {"apiVersion", &version});
    struct hints hints = {.kind = item_kind(symbols, scan_string(scanner, kind))};
    version = scan_string(scanner, version);
    if (hints.kind && version.data)
        hints.api_version = intern_bytes(symbols, version.data, version.length);
    return hints;
}
