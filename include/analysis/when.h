/* The times that people type: "06:18", "2026-12-25 06:18", "06:18+01:00", RFC 3339, or "15m" back
 * from the end of the evidence. A clock time means the day on which the evidence has it. What is
 * ambiguous or lies outside the evidence is refused, with an error that says what there is. */
#ifndef ROLLAUDIT_ANALYSIS_WHEN_H
#define ROLLAUDIT_ANALYSIS_WHEN_H

#include "base/zone.h"
#include "history/coverage.h"

/* How far --around reaches to either side. */
#define WHEN_AROUND (10 * MINUTE)

struct when_context {
    struct arena *arena; /* holds the readings */
    const struct zone *zone;
    struct interval span; /* of the evidence: `timeline->coverage.span` */

    /* How long before `span` its dumps still tell of. That time may be asked about, but it has no
     * say in which day a clock time means. */
    int64_t hindsight;
};

/* As typed; NULL where the flag was not given. */
struct when_window {
    const char *since, *until, *around;
};

/* Sets `window` as `struct filter` wants it, and `reading` to a sentence that tells the user how
 * the flags were read. With no flag, the window is unbounded and `reading` NULL. */
bool when_read_window(const struct when_context *context, struct when_window typed,
                      struct interval *window, const char **reading, struct error *error);

/* The same for --at. */
bool when_read_moment(const struct when_context *context, const char *typed, moment *at,
                      const char **reading, struct error *error);

#endif
