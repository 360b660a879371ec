/* How much the user asked to see. Each level hides all that the one before it hides. */
#ifndef ROLLAUDIT_ANALYSIS_DISCLOSURE_H
#define ROLLAUDIT_ANALYSIS_DISCLOSURE_H

enum disclosure {
    DISCLOSE_VALUES = -1, /* --show-values: all but what looks like a credential */
    DISCLOSE_DEFAULT,     /* names, prose, and the values that are plainly harmless */
    DISCLOSE_REDACTED,    /* --redact: no variable or argument; aliases for users and addresses */
};

#endif
