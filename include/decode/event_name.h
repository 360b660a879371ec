/* What an Event's name tells where there is no body. */
#ifndef ROLLAUDIT_DECODE_EVENT_NAME_H
#define ROLLAUDIT_DECODE_EVENT_NAME_H

#include "base/moment.h"

/* Recorders name an Event OBJECT.HEX, after the nanosecond of its first occurrence by their own
 * clocks. MOMENT_UNKNOWN for any other name, and for NULL. */
moment moment_in_event_name(const char *name);

#endif
