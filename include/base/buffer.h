/* A growable string on the heap. A zeroed buffer is empty. After any addition `data` is
 * terminated; it may hold NUL bytes, so `length` is what counts. */
#ifndef ROLLAUDIT_BASE_BUFFER_H
#define ROLLAUDIT_BASE_BUFFER_H

#include "base/arena.h"
#include "base/text.h"

struct buffer {
    char *data;
    size_t length, capacity;
};

/* Makes room for `extra` more bytes and a terminator. */
void buffer_reserve(struct buffer *buffer, size_t extra);
void buffer_add(struct buffer *buffer, const void *bytes, size_t length);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_add_char(struct buffer *buffer, char byte);
void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vformat(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Decodes base64. Padding, and any other byte that is no digit of it, is passed over. */
void buffer_add_from_base64(struct buffer *out, struct span text);

/* Adds `text`, after `separator` unless the buffer is empty. */
void buffer_join(struct buffer *buffer, const char *separator, const char *text);
void buffer_truncate(struct buffer *buffer, size_t length);

/* Never NULL; valid until the buffer changes. */
const char *buffer_text(const struct buffer *buffer);
struct span buffer_span(const struct buffer *buffer);

/* Moves the text into `arena` and frees the buffer. */
char *buffer_finish(struct buffer *buffer, struct arena *arena);
void buffer_free(struct buffer *buffer);

#endif
