#include "analysis/suppression.h"

#include "base/span.h"

#include <stdio.h>

#define DATE_LENGTH (sizeof "2027-03-01" - 1)
#define UNTIL "until "

struct interval suppression_read_time(struct span text)
{
    if (text.length != DATE_LENGTH) {
        moment at = moment_parse(text);
        return (struct interval){at, at};
    }
    struct moment_text midnight;
    snprintf(midnight.text, sizeof midnight.text, "%.*sT00:00:00Z", (int)text.length, text.data);
    moment at = moment_parse(span_of(midnight.text));
    return (struct interval){at, moment_known(at) ? at + DAY : at};
}

bool mark_read(const struct node *annotation, struct mark *mark)
{
    if (!text_starts_with(annotation->key, MARK_PREFIX))
        return false;
    *mark =
        (struct mark){.rule_id = annotation->key + strlen(MARK_PREFIX), .expires = MOMENT_NEVER};
    const char *rest = text_or(node_string(annotation), "");

    /* "until the migration ends" is a reason, and no expiry. */
    bool has_until = text_starts_with(rest, UNTIL) || text_starts_with(rest, "Until ");
    if (has_until && is_digit(rest[strlen(UNTIL)])) {
        rest += strlen(UNTIL);
        mark->until = (struct span){rest, strcspn(rest, " ")};
        rest += mark->until.length;
        mark->until.length -= strchr(":,;", rest[-1]) != NULL;
        mark->expires = suppression_read_time(mark->until).until;
    }
    mark->reason = rest + strspn(rest, " \t\n");
    if (mark->expires == MOMENT_UNKNOWN)
        mark->fault = "its date cannot be read; write \"until 2027-03-01: REASON\"";
    else if (!*mark->reason)
        mark->fault = "its value must give a reason";
    return true;
}

static const char *reason_among(const struct node *annotations, const struct rule *rule, moment now)
{
    NODE_EACH (annotation, annotations) {
        struct mark mark;
        if (mark_read(annotation, &mark) && text_equal(mark.rule_id, rule->id) && !mark.fault &&
            now < mark.expires)
            return mark.reason;
    }
    return NULL;
}

const char *suppression_by_mark(const struct finding *finding, moment now)
{
    return text_or(reason_among(finding->subject.annotations, finding->rule, now),
                   reason_among(finding->subject.template_annotations, finding->rule, now));
}

const char *lapse_type_name(enum lapse_type type)
{
    static const char *const names[] = {[LAPSE_UNUSED] = "unused",
                                        [LAPSE_EXPIRED] = "expired",
                                        [LAPSE_INVALID] = "invalid",
                                        [LAPSE_UNNEEDED] = "unneeded"};
    return names[type];
}
