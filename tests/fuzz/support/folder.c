#include "fuzz/support/fuzz.h"

#include <ftw.h>

static char folder[] = "/tmp/rollaudit-fuzz-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

const char *fuzz_folder(void)
{
    static bool is_made;
    if (!is_made)
        REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
    is_made = true;
    return folder;
}

const char *fuzz_file(struct arena *arena, const char *name, struct span content)
{
    const char *path = arena_format(arena, "%s/%s", fuzz_folder(), name);
    /* A file that is truncated and written again makes ext4 wait for the disk. */
    (void)remove(path);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(content.data, 1, content.length, file) == content.length);
    REQUIRE(fclose(file) == 0);
    return path;
}
