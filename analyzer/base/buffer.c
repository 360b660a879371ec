#include "base/buffer.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

void buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (extra < buffer->capacity - buffer->length)
        return;
    if (extra > PTRDIFF_MAX / 2 - buffer->length)
        memory_exhausted();
    size_t needed = buffer->length + extra + 1;
    size_t doubled = buffer->capacity ? buffer->capacity * 2 : 128;
    buffer->capacity = needed > doubled ? needed : doubled;
    buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
    buffer->data[buffer->length] = '\0';
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t length)
{
    buffer_reserve(buffer, length);
    if (length)
        memcpy(buffer->data + buffer->length, bytes, length);
    buffer->length += length;
    buffer->data[buffer->length] = '\0';
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_char(struct buffer *buffer, char byte)
{
    buffer_reserve(buffer, 1);
    buffer->data[buffer->length++] = byte;
    buffer->data[buffer->length] = '\0';
}

void buffer_vformat(struct buffer *buffer, const char *format, va_list arguments)
{
    for (size_t wanted = 64;;) {
        buffer_reserve(buffer, wanted);
        size_t room = buffer->capacity - buffer->length;
        va_list copy;
        va_copy(copy, arguments);
        int length = vsnprintf(buffer->data + buffer->length, room, format, copy);
        va_end(copy);
        if (length < 0)
            memory_exhausted();
        wanted = (size_t)length;
        if (wanted < room) {
            buffer->length += wanted;
            return;
        }
    }
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

void buffer_join(struct buffer *buffer, const char *separator, const char *text)
{
    if (buffer->length)
        buffer_add_text(buffer, separator);
    buffer_add_text(buffer, text);
}

void buffer_truncate(struct buffer *buffer, size_t length)
{
    if (length < buffer->length) {
        buffer->length = length;
        buffer->data[length] = '\0';
    }
}

const char *buffer_text(const struct buffer *buffer)
{
    return text_or(buffer->data, "");
}

struct span buffer_span(const struct buffer *buffer)
{
    return (struct span){buffer_text(buffer), buffer->length};
}

char *buffer_finish(struct buffer *buffer, struct arena *arena)
{
    char *text = arena_text(arena, buffer_text(buffer), buffer->length);
    buffer_free(buffer);
    return text;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}

void buffer_add_from_base64(struct buffer *out, struct span text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned bits = 0, count = 0;
    for (size_t i = 0; i < text.length; i++) {
        const char *digit = memchr(digits, text.data[i], sizeof digits - 1);
        if (!digit)
            continue;
        bits = bits << 6 | (unsigned)(digit - digits);
        count += 6;
        if (count >= 8) {
            count -= 8;
            buffer_add_char(out, (char)(bits >> count & 0xff));
        }
    }
}
