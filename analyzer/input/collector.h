/* What is known about the output of must-gather, troubleshoot, Sonobuoy, Velero, `cluster-info
 * dump` and `rollaudit collect`. Only the part of `path` from `start` on is matched. `folder` is
 * set to the length of the collector's top folder within `path`, separator included. */
#ifndef ROLLAUDIT_INPUT_COLLECTOR_H
#define ROLLAUDIT_INPUT_COLLECTOR_H

#include "base/moment.h"
#include "base/symbols.h"

struct capture_facts {
    symbol cluster;
    moment taken_at;
    bool is_whole;
};

/* Whether the path follows a collector's layout. */
bool collector_lays_out(const char *path, size_t start, size_t *folder);

/* Whether the file shows that a folder with no layout of its own is a collector's. */
bool collector_marks_folder(const char *path, size_t start, size_t *folder);

/* Whether a path below a collector's top folder is that of a container's log. */
bool collector_keeps_log(const char *inner_path);

/* Whether the file, which begins with `text`, is one that names the time or the cluster. */
bool collector_states_facts(struct symbols *symbols, const char *path, size_t start,
                            struct span text, size_t *folder, struct capture_facts *facts);

/* Whether the folder's path has a support bundle's local time that can be the moment `written`. */
bool collector_name_confirms(struct span folder, moment written);

#endif
