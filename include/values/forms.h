/* The forms of text that tell nothing secret. Any thread may ask. */
#ifndef ROLLAUDIT_VALUES_FORMS_H
#define ROLLAUDIT_VALUES_FORMS_H

#include "base/text.h"

enum text_form {
    /* Empty, a boolean, a small number, a quantity, a duration, a time, a log level, a version, a
     * host and port, or a reference to a variable. */
    FORM_HARMLESS,
    FORM_NAME,   /* could be an object's name, an image, a label or a user; or a list of those */
    FORM_AMOUNT, /* a number of any size, with a short unit or none */
    FORM_FLAG,   /* a flag's name, with no value joined to it */
    FORM_COMMIT, /* a hash, after its branch or not */
    FORM_UID,    /* of an object; but a key may have the same form */
    FORM_WORD,   /* a word of a language, or of Kubernetes: "failed", "Back-off", "OOMKilled" */
    FORM_TERM,   /* what messages hold besides: a host, an address, a ticket, a field's path */
    FORM_COUNT
};

/* Whether all of the text has that form. */
bool text_has_form(struct span text, enum text_form form);

#endif
