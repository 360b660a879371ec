/* Affinities, tolerations and spread constraints. */
#include "between.h"

enum { TOLERATIONS_COMPARE_NUMBERS = 35 };

static void require_one_value(const struct frame *at, const char *reason)
{
    const struct node *values = value_of(at, NodeSelectorRequirement_values);
    if (!values || (node_is(values, NODE_LIST) && values->length != 1))
        refuse(at, NodeSelectorRequirement_values, "must have one item %s", reason);
}

static void require_values(const struct frame *at, enum form form)
{
    const struct node *values = value_of(at, NodeSelectorRequirement_values);
    for (size_t i = 0; node_is(values, NODE_LIST) && i < values->length; i++)
        require_form(at, NodeSelectorRequirement_values, &values->children[i], form);
}

void validate_node_requirement(struct frame *at)
{
    const char *test = word_of(at, NodeSelectorRequirement_operator, NULL);
    if (at->via == NodeSelectorTerm_matchFields) {
        if (is_none_of(word_of(at, NodeSelectorRequirement_key, NULL), "metadata.name"))
            refuse_value(at, NodeSelectorRequirement_key, NULL, "must be metadata.name");
        if (is_none_of(test, "In NotIn"))
            refuse_value(at, NodeSelectorRequirement_operator, NULL, "must be In or NotIn");
        check_type_only(at, NodeSelectorRequirement_key);
        check_type_only(at, NodeSelectorRequirement_operator);
        require_one_value(at, "in matchFields");
        require_values(at, FORM_SUBDOMAIN);
        return;
    }
    if (text_equal(test, "In") || text_equal(test, "NotIn"))
        require(at, NodeSelectorRequirement_values, "with In and NotIn");
    else if (text_equal(test, "Exists") || text_equal(test, "DoesNotExist"))
        forbid(at, NodeSelectorRequirement_values, "with Exists or DoesNotExist");
    else if (text_equal(test, "Gt") || text_equal(test, "Lt"))
        require_one_value(at, "with Gt and Lt");
    if (enclosing(at, API_NodeSelector))
        require_values(at, FORM_LABEL_VALUE);
}

static void require_selector_for(const struct frame *at, enum api_field keys,
                                 enum api_field selector)
{
    if (is_absent(at, selector))
        forbid(at, keys, "without a labelSelector");
}

void validate_affinity_term(struct frame *at)
{
    require_selector_for(at, PodAffinityTerm_matchLabelKeys, PodAffinityTerm_labelSelector);
    require_selector_for(at, PodAffinityTerm_mismatchLabelKeys, PodAffinityTerm_labelSelector);
    const struct node *matched = value_of(at, PodAffinityTerm_matchLabelKeys);
    const struct node *mismatched = value_of(at, PodAffinityTerm_mismatchLabelKeys);
    struct names keys = {0};
    NODE_EACH (key, matched)
        names_add(at->walk->arena, &keys, NO_FIELD, known_text(key));
    NODE_EACH (key, mismatched) {
        if (names_have(at->walk->arena, &keys, NO_FIELD, known_text(key)))
            refuse_value(at, PodAffinityTerm_mismatchLabelKeys, key,
                         "may not be in matchLabelKeys too");
    }
}

void validate_toleration(struct frame *at)
{
    const char *test = word_of(at, Toleration_operator, "Equal");
    if (is_none_of(test, "Exists"))
        require(at, Toleration_key, "unless the operator is Exists");
    if (text_equal(test, "Exists"))
        forbid(at, Toleration_value, "where the operator is Exists");
    else if (text_equal(test, "Equal"))
        require_form(at, Toleration_value, NULL, FORM_LABEL_VALUE);
    else if ((text_equal(test, "Gt") || text_equal(test, "Lt")) &&
             is_older_than(at, TOLERATIONS_COMPARE_NUMBERS))
        refuse_value(at, Toleration_operator, NULL, "needs Kubernetes 1.%d or later",
                     TOLERATIONS_COMPARE_NUMBERS);
    if (is_none_of(word_of(at, Toleration_effect, "(any)"), "NoExecute"))
        forbid(at, Toleration_tolerationSeconds, "unless the effect is NoExecute");
}

void validate_spread(struct frame *at)
{
    const char *key = word_of(at, TopologySpreadConstraint_topologyKey, NULL);
    const char *action = word_of(at, TopologySpreadConstraint_whenUnsatisfiable, NULL);
    struct arena *arena = at->walk->arena;
    if (key && action &&
        !names_add(arena, at->siblings, NO_FIELD, arena_format(arena, "%s %s", action, key)))
        refuse(at, NO_FIELD, "has the topologyKey and whenUnsatisfiable of an earlier one");
    if (text_equal(action, "ScheduleAnyway"))
        forbid(at, TopologySpreadConstraint_minDomains, "with ScheduleAnyway");
    require_selector_for(at, TopologySpreadConstraint_matchLabelKeys,
                         TopologySpreadConstraint_labelSelector);
}
