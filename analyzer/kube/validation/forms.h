/* The forms that Kubernetes demands of names, keys, paths and addresses. */
#ifndef ROLLAUDIT_KUBE_VALIDATION_FORMS_H
#define ROLLAUDIT_KUBE_VALIDATION_FORMS_H

#include "base/text.h"

enum form {
    FORM_ANY,
    FORM_DNS_LABEL,
    FORM_SUBDOMAIN,
    FORM_NAME_PREFIX, /* a subdomain that may end in a dash */
    FORM_HOST,        /* a subdomain that may end in a dot */
    FORM_SEARCH_DOMAIN,
    FORM_DRIVER,
    FORM_PATH_SEGMENT,
    FORM_LABEL_KEY,
    FORM_LABEL_VALUE,
    FORM_ANNOTATION_KEY,
    FORM_DOMAIN_PATH,
    FORM_PORT_NAME,
    FORM_VARIABLE,
    FORM_DATA_KEY,
    FORM_HEADER,
    FORM_SYSCTL,
    FORM_PATH,          /* with no ".." step */
    FORM_RELATIVE_PATH, /* that, and not absolute */
    FORM_VOLUME_PATH,   /* that, and not beginning with ".." */
    FORM_ABSOLUTE_PATH,
    FORM_ADDRESS,
    FORM_NETWORK,
    FORM_PERCENTAGE,
    FORM_SCHEDULE,
    FORM_TIME_ZONE,
    FORM_COUNT
};

bool form_accepts(enum form form, struct span text);

/* What completes "must be ...". */
const char *form_phrase(enum form form);

/* The two forms of a CronJob. The zones themselves differ between servers, so only the shape of a
 * name is known. */
bool is_schedule(struct span text);
bool is_time_zone(struct span text);

#endif
