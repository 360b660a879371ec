/* An audit record of a write, on its way to observations. */
#ifndef ROLLAUDIT_DECODE_AUDIT_H
#define ROLLAUDIT_DECODE_AUDIT_H

#include "body.h"

#define TRUNCATED_ANNOTATION "audit.k8s.io/truncated"

/* The raw values of a record's members. */
struct audit_parts {
    struct span api_version, id, stage, uri, verb, user, impersonated, addresses, agent, target;
    struct span status, request, response, received, answered, timestamp, annotations;
};

struct write {
    struct observation observation; /* has all that the record says outside its bodies */
    struct details details;
    struct span request;
    struct span id, uri; /* decoded */
    bool needs_answer;   /* to a subresource that matters only for the object that it returns */
};

/* VERB_SEEN for a read. */
enum verb verb_named(struct span text);

/* Counts a record of any kind, and notes that the log ran then. `written` is the resource that it
 * writes to, if any. */
void note_audit_record(struct decoder *decoder, struct span id, moment at, struct span written);

/* Reads the bodies, and makes the observations. */
void take_write(struct decoder *decoder, struct write *write, const struct body_parts *answer);

/* Makes it an other write. */
void name_other_resource(struct decoder *decoder, struct span group, struct span resource,
                         struct write *write);

/* Reads the bodies of one. `answer` is NULL unless that is the object. */
void read_other_write(struct decoder *decoder, struct write *write,
                      const struct body_parts *answer);

/* A query parameter's decoded value, which lives as long as the record; else absent. */
struct span uri_parameter(struct decoder *decoder, struct span uri, const char *name);

#endif
