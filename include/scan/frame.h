/* Finds where a JSON value ends in text that arrives in pieces. It follows only strings and
 * brackets, so what it frames has still to be checked by scan_load(). */
#ifndef ROLLAUDIT_SCAN_FRAME_H
#define ROLLAUDIT_SCAN_FRAME_H

#include "base/text.h"
#include "scan/path.h"

/* Zero it for each value. Setting `path` saves looking it up. */
struct scan_frame {
    const struct scan_path *path;
    size_t length;   /* bytes of the value so far */
    size_t newlines; /* among them */

    size_t depth;
    bool in_string, in_escape, in_scalar;
};

enum scan_framing {
    SCAN_COMPLETE,
    SCAN_PARTIAL, /* also a number or a literal that reaches the end of the text */
    SCAN_BROKEN,  /* a line ends inside a string; `length` is where */
};

/* `text` begins with the value's first byte. After SCAN_PARTIAL, call it again with more of the
 * same text, which may have moved: it goes on from `length`. */
enum scan_framing scan_frame(struct scan_frame *frame, struct span text);

/* Counts that take no notice of strings, and so cost little more than reading the text. */
struct scan_tally {
    int64_t open_braces; /* the opening ones less the closing ones */
    size_t last_opener;  /* its offset */
    size_t marks;
};

#define SCAN_TALLY_LEAST 66

/* `text` has at least SCAN_TALLY_LEAST bytes, and `mark` three. */
struct scan_tally scan_tally(const struct scan_path *path, struct span text, const char *mark);

#endif
