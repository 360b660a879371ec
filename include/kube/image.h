/* References to container images: [REGISTRY[:PORT]/]PATH[:TAG][@DIGEST]. */
#ifndef ROLLAUDIT_KUBE_IMAGE_H
#define ROLLAUDIT_KUBE_IMAGE_H

#include "base/text.h"

/* These borrow from the text. A part that is left out has no data; one that is only empty has. */
struct image {
    struct span registry, path, tag, digest;
};

struct image image_split(const char *text);

/* Whether a later step replaces it: a placeholder, or a name as build tools take it ("IMAGE_NAME",
 * "ko://..."). What a template leaves of a missing value is none. */
bool image_is_stand_in(const char *text);

/* Why the kubelet cannot parse it, as in "its tag is empty"; or NULL. */
const char *image_fault(const char *text);

#endif
