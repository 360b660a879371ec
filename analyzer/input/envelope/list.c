/* Kubernetes' lists: kubectl's List, the API's typed ones, and the audit webhook's EventList. */
#include "../list_kind.h"
#include "envelope.h"

bool open_list(struct parcel *parcel, struct span object)
{
    struct scanner *scanner = parcel->scanner;
    struct span kind, items, metadata;
    SCAN_FIELDS(scanner, object, {"kind", &kind}, {"items", &items}, {"metadata", &metadata});
    bool has_list_kind = is_list_kind(scan_string(scanner, kind));
    if (object.data != scanner->root.data || (kind.data && !has_list_kind) ||
        (scan_is_set(items) && !scan_is_array(items)))
        return false;

    if (has_list_kind || scan_member(scanner, metadata, "resourceVersion").data)
        delivery_count_list(parcel->delivery);
    else
        parcel->delivery->accounted++;
    parcel->hints = hints_of_list(parcel->symbols, scanner, object);
    SCAN_ITEMS (item, scanner, items)
        parcel_offer(parcel, item.value);
    return true;
}
