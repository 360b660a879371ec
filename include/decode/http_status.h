/* The API server's answers, as an observation's `code` holds them. */
#ifndef ROLLAUDIT_DECODE_HTTP_STATUS_H
#define ROLLAUDIT_DECODE_HTTP_STATUS_H

enum {
    HTTP_LOWEST = 100,
    HTTP_OK = 200,
    HTTP_CREATED = 201,
    HTTP_MULTIPLE_CHOICES = 300, /* the first that is no success */
    HTTP_BAD_REQUEST = 400,      /* the first that is a refusal */
    HTTP_UNAUTHORIZED = 401,
    HTTP_NOT_FOUND = 404,
    HTTP_CONFLICT = 409,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_SERVER_ERROR = 500,
    HTTP_HIGHEST = 999,
};

#endif
