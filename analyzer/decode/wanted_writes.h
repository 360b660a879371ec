/* Which logged writes are worth decoding. Pure functions of a record's decoded strings, so that a
 * record can be passed over before its bodies are looked at. */
#ifndef ROLLAUDIT_DECODE_WANTED_WRITES_H
#define ROLLAUDIT_DECODE_WANTED_WRITES_H

#include "decode/observation.h"

enum want {
    WANT_NOTHING,
    WANT_STATE,  /* the timeline follows the object */
    WANT_ANSWER, /* likewise, but the subresource matters only for the object that it returns */
    WANT_OTHER,  /* an other write (observation.h), unless the control plane made it */
};

struct wanted_write {
    enum want want;
    enum kind kind;
    enum subresource subresource;
};

/* `group` is empty for the core API. */
struct wanted_write wanted_write_to(struct span group, struct span resource,
                                    struct span subresource);

/* Whether Kubernetes itself made a request. `agent` may be absent. */
bool is_control_plane(struct span user, struct span agent);

#endif
