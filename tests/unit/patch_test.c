#include "kube/patch.h"

#include "doc/json.h"
#include "support/tree.h"

#include <criterion/criterion.h>

TestSuite(patch, .timeout = 60);

static void expect(const char *base, const char *patch, const char *wanted)
{
    const struct node *result = patch_apply(test_arena(), tree(base), tree(patch));
    struct buffer text = {0};
    if (result)
        node_to_json(&text, result);
    cr_expect(wanted ? result && node_equal(result, tree(wanted)) : !result, "%s on %s gave '%s'",
              patch, base, buffer_text(&text));
    buffer_free(&text);
}

Test(patch, the_body_tells_an_apply)
{
    cr_expect_not(patch_is_apply(tree("[]")));
    cr_expect_not(patch_is_apply(tree("{'spec':{'replicas':1}}")));
    cr_expect(patch_is_apply(tree("{'apiVersion':'v1','kind':'Pod'}")));
}

Test(patch, null_removes_a_member_and_a_scalar_is_no_patch)
{
    expect("{'a':{'b':1,'c':2}}", "{'a':{'b':null,'d':{'e':null}}}", "{'a':{'c':2,'d':{}}}");
    expect("{}", "3", NULL);
}

Test(patch, lists_merge_by_their_keys)
{
    expect("{'containers':[{'name':'a','image':'1','args':['x']},{'name':'b'}]}",
           "{'containers':[{'name':'a','args':['y']}]}",
           "{'containers':[{'name':'a','image':'1','args':['y']},{'name':'b'}]}");
    expect("{'spec':{'ports':[{'port':80,'name':'a'}]}}",
           "{'spec':{'ports':[{'port':80,'targetPort':1}]}}",
           "{'spec':{'ports':[{'port':80,'name':'a','targetPort':1}]}}");
    expect("{'status':{'containerStatuses':[{'name':'a','ready':true}]}}",
           "{'status':{'containerStatuses':[{'name':'b'}]}}",
           "{'status':{'containerStatuses':[{'name':'b'}]}}");
    expect("{'env':[]}", "{'env':[{'value':'no name'}]}", NULL);
}

Test(patch, a_new_item_goes_first_unless_an_order_is_given)
{
    const char *base = "{'env':[{'name':'A'},{'name':'X'},{'name':'B'}]}";
    expect(base, "{'env':[{'name':'N'}]}",
           "{'env':[{'name':'N'},{'name':'A'},{'name':'X'},{'name':'B'}]}");
    expect(base,
           "{'$setElementOrder/env':[{'name':'A'},{'name':'B'},{'name':'N'}],'env':[{'name':'N'}]}",
           "{'env':[{'name':'A'},{'name':'X'},{'name':'B'},{'name':'N'}]}");
    expect(base, "{'$setElementOrder/env':[{'name':'B'},{'name':'A'}]}",
           "{'env':[{'name':'X'},{'name':'B'},{'name':'A'}]}");
}

Test(patch, directives_delete_replace_and_retain)
{
    expect("{'env':[{'name':'A'},{'name':'B'},{'name':'A'}]}",
           "{'env':[{'name':'A','$patch':'delete'}]}", "{'env':[{'name':'B'}]}");
    expect("{'env':[{'name':'A'}]}", "{'env':[{'name':'B'},{'$patch':'replace'}]}",
           "{'env':[{'name':'B'}]}");
    expect("{'a':{'b':1}}", "{'a':{'$patch':'replace','c':2}}", "{'a':{'c':2}}");
    expect("{'a':{'b':1}}", "{'a':{'$patch':'delete'}}", "{'a':{}}");
    expect("{'strategy':{'type':'RollingUpdate','rollingUpdate':{}}}",
           "{'strategy':{'$retainKeys':['type'],'type':'Recreate'}}",
           "{'strategy':{'type':'Recreate'}}");
    expect("{'metadata':{'finalizers':['a','b']}}",
           "{'metadata':{'$deleteFromPrimitiveList/finalizers':['a'],'finalizers':['b','c']}}",
           "{'metadata':{'finalizers':['b','c']}}");
    expect("{}", "{'$patch':'explode'}", NULL);
    expect("{}", "{'$retainKeys':1}", NULL);
}

Test(patch, operations_follow_pointers)
{
    const char *base = "{'a':[1,2],'x/y':{'~':1}}";
    expect(base,
           "[{'op':'add','path':'/a/-','value':3},{'op':'add','path':'/a/0','value':0},"
           "{'op':'remove','path':'/a/1'},{'op':'replace','path':'/x~1y/~0','value':2}]",
           "{'a':[0,2,3],'x/y':{'~':2}}");
    expect(base,
           "[{'op':'test','path':'/a/1','value':2},{'op':'copy','from':'/a','path':'/b'},"
           "{'op':'move','from':'/x~1y','path':'/a/1'}]",
           "{'a':[1,{'~':1},2],'b':[1,2]}");
    expect(base, "[{'op':'test','path':'/a/1','value':3}]", NULL);
    expect(base, "[{'op':'remove','path':'/b'}]", NULL);
    expect(base, "[{'op':'replace','path':'/a/2','value':3}]", NULL);
    expect(base, "[{'op':'add','path':'/b/c','value':3}]", NULL);
    expect(base, "[{'op':'add','path':'a','value':3}]", NULL);
    expect(base, "[{'op':'move','from':'/a','path':'/a/0'}]", NULL);
}

static const char *repeated(const char *operations, int times)
{
    struct buffer text = {0};
    for (int i = 0; i < times; i++)
        buffer_join(&text, ",", operations);
    return arena_format(test_arena(), "[%s]", buffer_finish(&text, test_arena()));
}

Test(patch, operations_cannot_nest_or_grow_without_limit)
{
    const char *nest = "{'op':'copy','from':'','path':'/a'}";
    cr_expect(patch_apply(test_arena(), tree("{}"), tree(repeated(nest, 255))));
    expect("{}", repeated(nest, 256), NULL);
    expect("[]", repeated("{'op':'copy','from':'','path':'/-'}", 100), NULL);
}

Test(patch, wide_lists_merge_like_narrow_ones)
{
    struct buffer items = {0};
    for (int i = 0; i < 20000; i++)
        buffer_format(&items, "%s{'name':'v%d'}", i ? "," : "", i);
    const char *wide = arena_format(test_arena(), "{'env':[%s]}", buffer_text(&items));
    buffer_free(&items);
    expect(wide, wide, wide);
}
