/* What the scanner's common code and its paths need of each other. */
#ifndef ROLLAUDIT_SCAN_PATHS_H
#define ROLLAUDIT_SCAN_PATHS_H

#include "scan/frame.h"
#include "scan/scan.h"

#define SCAN_SOUND SIZE_MAX

/* A path may write the index for up to this many blocks past the text. */
#define SCAN_SPARE_BLOCKS 9

struct scan_path {
    const char *name;
    bool (*is_supported)(void); /* NULL if it always is */

    /* Returns the offset of the first fault, or SCAN_SOUND, which does not yet mean that there is
     * exactly one value. With the shortcut, nesting at the very limit counts as a fault. */
    size_t (*index)(struct scanner *scanner, struct span text, bool takes_shortcut);
    enum scan_framing (*frame)(struct scan_frame *frame, struct span text);
    struct scan_tally (*tally)(struct span text, const char *mark);

    /* Decodes some leading part of `escaped`, and moves past it. NULL if there is no fast way. */
    char *(*unescape_some)(struct span *escaped, char *out);
};

extern const struct scan_path scan_path_avx512, scan_path_avx2, scan_path_neon, scan_path_portable;

void scan_reserve_ends(struct scanner *scanner, size_t containers);

/* Fills in the fault at `offset`, in text that is sound before it. Returns false. */
bool scan_explain(struct span text, size_t offset, struct scan_fault *fault);

#endif
