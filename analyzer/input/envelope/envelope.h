/* JSON that is not a record, but holds some.
 *
 * An audit record or an Event is found under any keys, as an object or as a string, so most log
 * stores need nothing of their own. An envelope is for the rest: it names a cluster, or has to be
 * translated. A new one is a file here, and a line in envelope.c. */
#ifndef ROLLAUDIT_INPUT_ENVELOPE_ENVELOPE_H
#define ROLLAUDIT_INPUT_ENVELOPE_ENVELOPE_H

#include "../delivery.h"

/* One JSON value that the sink turned down, loaded in `scanner`. */
struct parcel {
    struct delivery *delivery;
    struct scanner *scanner;
    struct symbols *symbols;
    const struct record *outer;
    unsigned depth;

    /* What an envelope says about the records in it. */
    symbol cluster;
    struct hints hints;
    enum watch_change watch;

    const char *counted_to, *line_start; /* how far lines have been counted */
    uint32_t line;
};

/* Searches the value that is loaded in the worker's scanner for `depth`. */
void open_envelopes(struct delivery *delivery, const struct record *record, unsigned depth);

/* Offers a value within the parcel as a record. */
void parcel_offer(struct parcel *parcel, struct span value);

/* Offers the records anywhere within a value. */
void parcel_search(struct parcel *parcel, struct span value);

/* The same for an object that is known to be no record and no further envelope. */
void parcel_search_members(struct parcel *parcel, struct span object);

/* An empty buffer in which to write a record, and the call that offers it in place of `value`. */
struct buffer *parcel_rewrite(struct parcel *parcel);
void parcel_offer_rewrite(struct parcel *parcel, struct span value);

/* Adds a member to the object that `out` ends in, unless its value is absent or null. */
void rewrite_member(struct buffer *out, const char *key, struct span json);
void rewrite_text(struct buffer *out, const char *key, struct span text);
void rewrite_key(struct buffer *out, const char *key);

/* The envelopes. False if the object is not one after all; else all that it holds was offered. */
bool open_list(struct parcel *parcel, struct span object);
bool open_watch_event(struct parcel *parcel, struct span object);
bool open_cloudwatch_subscription(struct parcel *parcel, struct span object);
bool open_cloudwatch_for_lambda(struct parcel *parcel, struct span object);
bool open_cloud_logging_audit(struct parcel *parcel, struct span object);
bool open_cloud_logging_event(struct parcel *parcel, struct span object);
bool open_azure_entry(struct parcel *parcel, struct span object);
bool open_azure_row(struct parcel *parcel, struct span object);
bool open_azure_table(struct parcel *parcel, struct span object);
bool open_opentelemetry_logs(struct parcel *parcel, struct span object);

#endif
