/* The recordings in fixtures/, as the evidence that other clusters would have left, and their true
 * counts. A recording is named by its folder. Files are written to the scratch folder. */
#ifndef ROLLAUDIT_TESTS_RECORDING_H
#define ROLLAUDIT_TESTS_RECORDING_H

#include "base/list.h"
#include "support/program.h"

#include <stdbool.h>

#define RECORDING(name) "fixtures/recordings/" name

/* Every folder that has true counts. */
text_list recordings_all(void);

enum cut {
    CUT_NOTHING,
    CUT_KUBELETS_ANSWERS, /* and all Events, as the clouds' policies do */
    CUT_ANSWERS,
    CUT_BODIES,
    CUT_FIRST_THIRD,
    CUT_EVERYTHING,
};

enum { MOST_SERVERS_PLAYED = 5 };

/* What happens to a log on its way. Zeroes do no harm. */
struct mishap {
    enum cut cut;
    unsigned lost_percent, seed;

    /* Each client keeps to one server, and the seed says which. */
    size_t servers;
    double ahead_seconds[MOST_SERVERS_PLAYED];
    bool is_one_file;
    size_t records_a_rotation;

    bool with_dump; /* the last one, and the Events */
};

/* Writes the evidence, and returns the paths to read. */
const char *recording_evidence(const char *folder, struct mishap mishap);

/* The workload's sample in force at an RFC 3339 time, or NULL. */
json_t *sample_at(json_t *workload, const char *time);

struct marks {
    unsigned right, unknown, wrong;
};

/* Adds how a timeline fares wherever the truth stood still for `least_seconds`. */
void recording_mark(const char *folder, json_t *timeline, int least_seconds, bool with_bounds,
                    struct marks *marks);

#endif
