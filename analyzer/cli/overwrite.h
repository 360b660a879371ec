/* Inputs are never written to. */
#ifndef ROLLAUDIT_CLI_OVERWRITE_H
#define ROLLAUDIT_CLI_OVERWRITE_H

#include "batch/inventory.h"
#include "cli/invocation.h"

/* False if --output-file or --write-baseline names a file that the call reads, or both name one.
 * Files inside folders are known only once they have been read, so ask again then. */
bool overwrite_spares_inputs(struct invocation *call);

/* False if --output-file names a snapshot, evidence inside one, or a stored result. */
bool overwrite_spares_snapshots(struct invocation *call, const struct inventory *inventory);

#endif
