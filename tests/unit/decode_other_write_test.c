#include "support/program.h"
#include "support/records.h"

#include <criterion/criterion.h>

TestSuite(decode_other_write, .timeout = 120);

#define SECRET "'objectRef':{'resource':'secrets','namespace':'shop','name':'login'}"
#define POLICY                                                                                     \
    "'objectRef':{'resource':'networkpolicies','apiGroup':'networking.k8s.io','name':'closed'}"

/* NULL if the record is dropped. `members` come last, so they override the others. */
static const struct observation *kept(const char *verb, const char *members)
{
    struct feed feed = feed_begin();
    enum uptake uptake =
        feed_json(&feed,
                  "{'auditID':'a1','stage':'ResponseComplete','verb':'%s','requestURI':'/',"
                  "'user':{'username':'ann'},'responseStatus':{'code':200},"
                  "'stageTimestamp':'2024-05-01T10:00:00.2Z',%s}",
                  verb, members);
    cr_assert_eq(uptake, UPTAKE_TAKEN, "%s", feed.damage);
    struct evidence evidence = feed_end(&feed);
    return evidence.observations.count ? evidence.observations.items[0] : NULL;
}

Test(decode_other_write, a_secret_leaves_no_data)
{
    const struct observation *seen =
        kept("patch", SECRET ",'requestObject':{'stringData':{'key':'hunter2'}},'responseObject':{"
                             "'kind':'Secret','data':{'key':'hunter2'},'metadata':{'name':'login',"
                             "'labels':{'a':'b'},'annotations':{'copy':'hunter2'}}}");
    cr_assert(observation_is_other_write(seen) && !seen->facts);
    cr_assert_str_eq(seen->details->content, "{\"metadata\":{\"labels\":{\"a\":\"b\"}}}");
    cr_assert_str_eq(seen->details->patch, "{\"data\":{}}");
}

Test(decode_other_write, a_patch_of_metadata_is_told_from_one_of_data)
{
    const char *labelled = SECRET ",'requestObject':{'metadata':{'labels':{'a':'b'}}}";
    const char *replaced = SECRET ",'requestObject':[{'op':'remove','path':'/data/key'}]";
    assert_lacks(kept("patch", labelled)->details->patch, "\"data\"");
    cr_assert_str_eq(kept("patch", replaced)->details->patch, "{\"data\":{}}");
}

Test(decode_other_write, the_kind_is_named_with_or_without_a_body)
{
    cr_assert_str_eq(kept("delete", POLICY)->details->kind_name, "NetworkPolicy");
    const struct observation *custom =
        kept("create", "'objectRef':{'resource':'widgets','apiGroup':'example.com'},"
                       "'requestObject':{'kind':'Widget','metadata':{'name':'w'},'spec':{'a':1},"
                       "'results':[1,2]}");
    cr_assert_str_eq(custom->name, "w");
    cr_assert_str_eq(custom->details->kind_name, "Widget");
    cr_assert_str_eq(custom->details->resource, "widgets.example.com");
    cr_assert_str_eq(custom->details->content, "{\"metadata\":{},\"spec\":{\"a\":1}}");
}

Test(decode_other_write, what_changed_nothing_or_is_routine_is_dropped)
{
    cr_assert(kept("update", SECRET));
    cr_assert(!kept("update", SECRET ",'responseStatus':{'code':403}"));
    cr_assert(!kept("update", SECRET ",'requestURI':'/x?dryRun=All'"));
    cr_assert(!kept("update", SECRET ",'user':{'username':'system:kube-controller-manager'}"));
    cr_assert(!kept("create", "'objectRef':{'resource':'serviceaccounts','subresource':'token'}"));
    cr_assert(!kept("create", "'objectRef':{'resource':'selfsubjectrulesreviews',"
                              "'apiGroup':'authorization.k8s.io'}"));
    cr_assert(!kept("update", "'objectRef':{'resource':'widgets','apiGroup':'example.com',"
                              "'subresource':'status'}"));
}
