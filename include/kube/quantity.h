/* Resource quantities ("250m", "1.5Gi", "2e3") as whole thousandths, rounded up as the API server
 * rounds a container's resources. Values beyond 8 Pi saturate at INT64_MAX. */
#ifndef ROLLAUDIT_KUBE_QUANTITY_H
#define ROLLAUDIT_KUBE_QUANTITY_H

#include "base/known.h"
#include "doc/node.h"

#define QUANTITY_ONE 1000

/* Models ParseQuantity. False for NULL, and for text that is no quantity. */
bool quantity_parse(const char *text, int64_t *thousandths);

/* Of a string or a number; unknown if it is absent, negative or no quantity. */
amount quantity_read(const struct node *node);

/* These saturate, and are unknown if either argument is. */
amount quantity_add(amount a, amount b);
amount quantity_times(amount quantity, amount count);

struct quantity_text {
    char text[32];
};

/* Exact, in the largest unit that fits: "250m", "3", "1536Mi". Only bytes get units above 1. */
struct quantity_text quantity_format(amount thousandths, bool is_bytes);

#endif
