/* What looks like a credential: by the name that it is given under, or by its own shape. These
 * are heuristics that would sooner mask too much. They only ever hide more than values/value.h
 * does, and are all that hides anything under --show-values. */
#ifndef ROLLAUDIT_VALUES_CREDENTIALS_H
#define ROLLAUDIT_VALUES_CREDENTIALS_H

#include "base/buffer.h"

/* Of a variable, a flag or a header: DB_PASSWORD, --api-key. Not TOKEN_FILE or secretName. */
bool credential_is_name(struct span name);

/* Of a word or two in a sentence: password, token, API key, DB_PASS. Not key, or token-service. */
bool credential_is_noun(struct span word);

/* Whether what follows this flag is likely to be a credential: --token, or -p. */
bool credential_is_flag(struct span flag);

/* By `name`, which may be NULL, or by looking generated. */
bool credential_is_value(const char *name, const char *value);

/* Appends `text` with the value masked in each NAME=value, "name": "value" and --flag value whose
 * name is a credential's. With `every_variable`, also in all that sets an environment variable. */
void credentials_mask_named(struct buffer *out, const char *text, bool every_variable);

/* False where that would mask nothing: the text has no "=", no ":" and no flag. */
bool credential_may_be_named(const char *text);

/* A regular expression for credentials that are known by their shape, such as a URL's password.
 * Its one group is the part to mask. */
extern const char credential_shapes[];

/* False where that expression, which is slow, cannot match. */
bool credential_may_have_shape(const char *text);

#endif
