#include "base/buffer.h"
#include "kube/references.h"
#include "support/program.h"
#include "support/tree.h"

#include <criterion/criterion.h>

TestSuite(references, .timeout = 120);

/* "KIND NAME[.NAMESPACE][/KEY][ by CONTAINER]", joined by commas. */
static const char *listed(reference_list references)
{
    struct buffer text = {0};
    for (size_t i = 0; i < references.count; i++) {
        const struct reference *each = &references.items[i];
        buffer_join(&text, ", ", each->kind);
        buffer_format(&text, " %s%s%s%s%s%s%s", each->name, each->namespace ? "." : "",
                      text_or(each->namespace, ""), each->key ? "/" : "", text_or(each->key, ""),
                      each->container ? " by " : "", text_or(each->container, ""));
    }
    return buffer_finish(&text, test_arena());
}

static const char *hosts_in(const char *label, const char *text)
{
    reference_list found = {0};
    references_add_hosts(test_arena(), &found, NULL, label, text);
    return listed(found);
}

Test(references, each_names_the_container_that_reads_it)
{
    const struct node *spec =
        tree("{'serviceAccountName':'runner','priorityClassName':'high','imagePullSecrets':[{'name'"
             ":'pull'}],"
             "'containers':[{'name':'app','envFrom':[{'configMapRef':{'name':'all'}}],"
             "'volumeMounts':[{'name':'v'}],"
             "'env':[{'name':'P','valueFrom':{'secretKeyRef':{'name':'login','key':'password'}}}]},"
             "{'name':'side','args':['--server','cache']}],"
             "'volumes':[{'name':'v','projected':{'sources':["
             "{'configMap':{'name':'files','items':[{'key':'a'}]}}]}},"
             "{'name':'idle','secret':{'secretName':'tls'}},"
             "{'name':'disk','persistentVolumeClaim':{'claimName':'data'}}]}");
    cr_assert_str_eq(listed(pod_references(test_arena(), spec)),
                     "ConfigMap all by app, Secret login/password by app, Service cache by side, "
                     "ConfigMap files/a by app, Secret tls, PersistentVolumeClaim data, "
                     "Secret pull, ServiceAccount runner, PriorityClass high");
}

Test(references, a_host_is_found_in_each_usual_form)
{
    static const char *const cases[][3] = {
        {"X", "http://api/v1", "Service api"},
        {"X", "postgres://user:secret@db:5432/shop", "Service db"},
        {"X", "cache.infra.svc.cluster.local", "Service cache.infra"},
        {"X", "db-0.db.shop.svc", "Service db.shop"},
        {"X", "http://api.shop", "Service api.shop, Service shop"},
        {"X", "one:9092,two:9092", "Service one, Service two"},
        {"DB_HOST", "db", "Service db"},
        {NULL, "--redis-addr=cache", "Service cache"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(hosts_in(cases[i][0], cases[i][1]), cases[i][2], "%s", cases[i][1]);
}

Test(references, a_word_that_only_equals_a_name_is_no_host)
{
    static const char *const texts[] = {"api",
                                        "--mode=api",
                                        "/var/lib/api",
                                        "example.com/api:1",
                                        "http://10.0.0.1:80/api",
                                        "https://a.b.example.com"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_expect_str_eq(hosts_in("MODE", texts[i]), "", "%s", texts[i]);
}
