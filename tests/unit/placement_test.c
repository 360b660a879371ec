#include "kube/placement.h"

#include "support/tree.h"

#include <criterion/criterion.h>

TestSuite(placement, .timeout = 60);

static bool admits(const char *node_spec, const char *pod_spec)
{
    const char *root =
        arena_format(test_arena(), "{'metadata':{'labels':{'pool':'gpu'}},'spec':{%s}}", node_spec);
    struct object node = {.kind = KIND_NODE, .name = "a", .root = tree(root)};
    struct pod_template pod = {.spec = tree(arena_format(test_arena(), "{%s}", pod_spec))};
    return node_admits_pod(&node, &pod);
}

static bool tolerated(const char *tolerations)
{
    return admits("'taints':[{'key':'pool','value':'gpu','effect':'NoSchedule'}]",
                  arena_format(test_arena(), "'tolerations':%s", tolerations));
}

static bool meets(const char *expression)
{
    return admits("", arena_format(test_arena(),
                                   "'affinity':{'nodeAffinity':{'" REQUIRED_TERMS
                                   "':{'nodeSelectorTerms':[{'matchExpressions':[%s]}]}}}",
                                   expression));
}

Test(placement, a_toleration_that_turns_on_a_placeholder_passes)
{
    cr_expect(tolerated("[{'key':'pool','value':'gpu'}]"));
    cr_expect(tolerated("[{'key':'pool','value':'${POOL}'}]"));
    cr_expect(tolerated("[{'key':'${KEY}','operator':'${TEST}','effect':'${EFFECT}'}]"));
    cr_expect(tolerated("['${TOLERATION}']"));
    cr_expect(tolerated("'${TOLERATIONS}'"));
    cr_expect_not(tolerated("[{'key':'pool','value':'cpu'}]"));
    cr_expect_not(tolerated("[{'key':'other','value':'${POOL}'}]"));
}

Test(placement, a_demand_for_labels_that_turns_on_a_placeholder_passes)
{
    cr_expect(admits("", "'nodeSelector':{'${KEY}':'gpu'}"));
    cr_expect_not(admits("", "'nodeSelector':{'other':'gpu'}"));
    cr_expect(meets("{'key':'${KEY}','operator':'Exists'}"));
    cr_expect(meets("{'key':'pool','operator':'In','values':'${POOLS}'}"));
    cr_expect(meets("{'key':'pool','operator':'${TEST}','values':['gpu']}"));
    cr_expect(meets("'${EXPRESSION}'"));
    cr_expect_not(meets("{'key':'pool','operator':'NotIn','values':['gpu']}"));
}
