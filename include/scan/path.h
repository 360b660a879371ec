/* The scanner's implementations. They differ only in speed. */
#ifndef ROLLAUDIT_SCAN_PATH_H
#define ROLLAUDIT_SCAN_PATH_H

#include <stddef.h>

struct scan_path;

/* Those that this processor can run, the fastest first; NULL past the last. */
const struct scan_path *scan_path_at(size_t index);

/* The fastest, unless the environment variable ROLLAUDIT_SCANNER names another that can run. */
const struct scan_path *scan_path_default(void);

/* "avx512", "avx2", "neon" or "portable". */
const char *scan_path_name(const struct scan_path *path);

#endif
