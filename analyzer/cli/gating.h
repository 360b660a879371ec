/* What `check`, `lint` and `plan` share: the commands whose exit status follows their findings. */
#ifndef ROLLAUDIT_CLI_GATING_H
#define ROLLAUDIT_CLI_GATING_H

#include "cli/invocation.h"

#define GATING_OPTIONS                                                                             \
    (TAKES_OUTPUT | TAKES_INPUT | TAKES_FILTERS | TAKES_RULES | TAKES_GATE | TAKES(STRICT) |       \
     TAKES(AGAINST) | TAKES(ONLY_NEW) | TAKES(BASELINE) | TAKES(WRITE_BASELINE) | TAKES(SCOPE))

#define RENDERING_OPTIONS                                                                          \
    (TAKES(AGAINST_REF) | TAKES(VALUES) | TAKES(SET) | TAKES(NO_RENDER) | TAKES(ALLOW_REMOTE) |    \
     TAKES(RENDER_TIMEOUT))

extern const struct format gating_formats[];

/* Reads, judges, and writes the output and any --write-baseline. */
enum exit_status gating_run(struct invocation *call);

/* The same with rendering and no history rules, and always strict. */
enum exit_status gating_run_on_manifests(struct invocation *call);

#endif
