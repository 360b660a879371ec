/* Puts a fault into words. The fast pass finds only its place. */
#include "paths.h"
#include "scan/lexeme.h"

/* What the sound text before a fault leaves open. */
struct context {
    char brackets[SCAN_DEPTH_LIMIT + 1]; /* from index 1 */
    size_t depth;
    char last;   /* the last byte that is neither white space nor inside a string; 0 if none */
    bool in_key; /* the last string began where a key must */
    bool in_string;
    size_t escape;    /* the offset after the last backslash that escapes */
    size_t value_end; /* of the outermost value; 0 while that goes on */
};

static bool expects_key(const struct context *context)
{
    return context->brackets[context->depth] == '{' &&
           (context->last == '{' || context->last == ',');
}

static void follow_sign(struct context *context, char byte)
{
    if (byte == '"') {
        context->in_key = expects_key(context);
        context->in_string = true;
    } else if ((byte == '{' || byte == '[') && context->depth < SCAN_DEPTH_LIMIT) {
        context->brackets[++context->depth] = byte;
    } else if ((byte == '}' || byte == ']') && context->depth) {
        context->depth--;
    }
    context->last = byte;
}

/* Stops early, with `value_end` set, at a token after the outermost value. */
static void follow(struct context *context, struct span text, size_t end)
{
    for (size_t i = 0; i < end; i++) {
        char byte = text.data[i];
        if (context->in_string) {
            context->in_string = byte != '"';
            if (byte == '\\')
                context->escape = ++i;
        } else if (byte == ',' && !context->depth) {
            context->value_end = i;
            return;
        } else if (!is_blank(byte)) {
            follow_sign(context, byte);
        }
    }
}

static const char *string_cause(const struct context *context, struct span text, size_t offset)
{
    if (context->escape == offset)
        return "a string has an invalid escape";
    if (text.data[offset] == '\n')
        return "a line ends inside a string";
    if ((unsigned char)text.data[offset] < ' ')
        return "a string holds a control character";
    return "a string is not valid UTF-8";
}

static const char *token_cause(const struct context *context, char byte)
{
    if (context->last && !context->depth)
        return "text follows the value";
    if (expects_key(context))
        return "expected a key in quotes";
    if (context->last == '"' && context->in_key)
        return "expected ':' after a key";
    if (context->last && !strchr("[,:", context->last))
        return context->brackets[context->depth] == '{' ? "expected ',' or '}'"
                                                        : "expected ',' or ']'";
    return byte == '{' || byte == '[' ? NULL : "expected a value";
}

/* Whether the faulty token may only lack its end: it is short, and the text ends in it. */
static bool is_last_token(struct span text, size_t offset)
{
    if (text.length - offset > strlen("u123") || !text.data[offset] ||
        (!strchr("tfnu-", text.data[offset]) && (unsigned char)text.data[offset] < 0xc2))
        return false;
    while (offset < text.length && !ends_scalar(text.data[offset]))
        offset++;
    return offset == text.length;
}

bool scan_explain(struct span text, size_t offset, struct scan_fault *fault)
{
    struct context context = {0};
    offset = LESSER(offset, text.length);
    follow(&context, text, offset);
    *fault = (struct scan_fault){.offset = offset};
    if (context.value_end) {
        fault->offset = context.value_end;
        fault->cause = "text follows the value";
    } else if (offset == text.length || (context.depth && is_last_token(text, offset))) {
        fault->is_cut = true;
        fault->cause = context.last ? "the text is cut off in mid-value" : "there is no value";
    } else if (context.in_string) {
        fault->cause = string_cause(&context, text, offset);
    } else {
        fault->cause = token_cause(&context, text.data[offset]);
    }
    if (!fault->cause) {
        fault->is_too_deep = true;
        fault->cause = "nesting is deeper than the limit of 256 levels";
    }
    return false;
}
