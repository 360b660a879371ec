/* Where a claim comes from. */
#ifndef ROLLAUDIT_BASE_SOURCE_H
#define ROLLAUDIT_BASE_SOURCE_H

#include "base/audit_id.h"
#include "base/symbols.h"

struct source {
    symbol file;          /* as the user gave it; "bundle.tar.gz!path" inside an archive */
    const char *audit_id; /* NULL outside audit logs; show it with AUDIT_ID_TEXT() */
    uint32_t line;        /* from 1; 0 if the whole file is meant */
    uint32_t column;      /* from 1; 0 if the whole line is meant */
};

/* By file name, line and column. */
static inline int source_compare(const struct source *a, const struct source *b)
{
    if (a->file != b->file)
        return text_compare(a->file, b->file);
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

#endif
