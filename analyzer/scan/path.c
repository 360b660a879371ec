#include "paths.h"

#include <stdlib.h>

static const struct scan_path *const paths[] = {
#if defined(__x86_64__)
    &scan_path_avx512,
    &scan_path_avx2,
#elif defined(__AARCH64EL__)
    &scan_path_neon,
#endif
    &scan_path_portable,
};

static bool can_run(const struct scan_path *path)
{
    return !path->is_supported || path->is_supported();
}

const struct scan_path *scan_path_at(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (can_run(paths[i]) && index-- == 0)
            return paths[i];
    return NULL;
}

const struct scan_path *scan_path_default(void)
{
    const char *wanted = getenv("ROLLAUDIT_SCANNER");
    for (size_t i = 0; wanted && i < COUNT_OF(paths); i++)
        if (strcmp(paths[i]->name, wanted) == 0 && can_run(paths[i]))
            return paths[i];
    return scan_path_at(0);
}

const char *scan_path_name(const struct scan_path *path)
{
    return path->name;
}
