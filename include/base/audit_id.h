/* Audit IDs as a source holds them. Every logged write keeps one, and nearly all are UUIDs, which
 * are packed into three fifths of their room. Either form is a string that is equal exactly where
 * the IDs are, and only audit_id_text() can be shown. */
#ifndef ROLLAUDIT_BASE_AUDIT_ID_H
#define ROLLAUDIT_BASE_AUDIT_ID_H

#include "base/arena.h"
#include "base/text.h"

enum { UUID_LENGTH = 36 };

/* `id` is UTF-8. The result lives in the arena. */
const char *audit_id_keep(struct arena *arena, struct span id);

/* NULL for NULL. The result is `kept` itself, or lies in `room`. */
const char *audit_id_text(const char *kept, char room[UUID_LENGTH + 1]);

/* The same, valid until the end of the enclosing block. */
#define AUDIT_ID_TEXT(kept) audit_id_text((kept), (char[UUID_LENGTH + 1]){0})

#endif
