/* Recognises a template that was never rendered. Braces in a ConfigMap's text or an annotation are
 * the application's data, so they count only where they break the YAML or stand for a name. */
#ifndef ROLLAUDIT_INPUT_UNRENDERED_H
#define ROLLAUDIT_INPUT_UNRENDERED_H

#include "doc/node.h"

#define TEMPLATE_ADVICE                                                                            \
    "this is an unrendered template; render it first, as with: helm template CHART | rollaudit "   \
    "lint -"

/* Whether an action in `text`, which begins on `first_line`, accounts for a syntax fault. */
bool template_explains_fault(struct span text, uint32_t first_line, uint32_t fault_line,
                             uint32_t *action_line);

/* In an object that parsed: the name, namespace, replica count or image that is an action. */
const struct node *template_placeholder(const struct node *object);

#endif
