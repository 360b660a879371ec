/* Interning: each distinct byte string is stored once in a run, so that equal means the same
 * pointer. Any thread may intern. Symbols live until their table is freed. */
#ifndef ROLLAUDIT_BASE_SYMBOLS_H
#define ROLLAUDIT_BASE_SYMBOLS_H

#include "base/text.h"

/* Terminated, and aligned to 8 bytes. NULL means unknown or absent. */
typedef const char *symbol;

struct symbols;

struct symbols *symbols_new(void);
void symbols_free(struct symbols *symbols);

/* Frees what the table has outgrown. No other thread may be using it. */
void symbols_trim(struct symbols *symbols);

/* Also interns small structs by value; zero their padding first. */
symbol intern_bytes(struct symbols *symbols, const void *bytes, size_t length);

#define SYMBOL_CACHE_SIZE 4096

/* The symbols of one table that one thread used last. A zeroed cache is empty. */
struct symbol_cache {
    struct {
        uint64_t hash;
        symbol text;
    } slots[SYMBOL_CACHE_SIZE];
};

/* The same as intern_bytes(), but faster where the table has outgrown the processor's caches. */
symbol intern_cached(struct symbols *symbols, struct symbol_cache *cache, struct span bytes);

/* NULL gives NULL. */
symbol intern(struct symbols *symbols, const char *text);

struct span symbol_span(symbol text);

#endif
