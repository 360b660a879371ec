#include "kube/template.h"

#include "base/buffer.h"
#include "support/tree.h"

#include <criterion/criterion.h>

TestSuite(template, .timeout = 60);

static const struct node *with_spec(const char *fields)
{
    return tree(arena_format(test_arena(), "{'spec':{%s}}", fields));
}

static const struct node *with_container(const char *fields)
{
    return with_spec(arena_format(test_arena(), "'containers':[{'name':'app',%s}]", fields));
}

/* The canonical text and the list of changes must agree. */
static bool same(const struct node *a, const struct node *b)
{
    bool is_same =
        text_equal(template_canonical(test_arena(), a), template_canonical(test_arena(), b));
    cr_assert_eq(is_same, template_diff(test_arena(), a, b).count == 0);
    return is_same;
}

static const char *changes(const struct node *before, const struct node *after)
{
    change_list list = template_diff(test_arena(), before, after);
    struct buffer text = {0};
    for (size_t i = 0; i < list.count; i++)
        buffer_format(&text, "%s: %s > %s;", list.items[i].label,
                      text_or(list.items[i].before, "-"), text_or(list.items[i].after, "-"));
    return buffer_finish(&text, test_arena());
}

Test(template, a_manifest_equals_what_the_server_stored)
{
    const struct node *written = tree(
        "{'metadata':{'labels':{'app':'web'},'annotations':{}},'spec':{'serviceAccountName':'web',"
        "'hostNetwork':false,'volumes':[{'name':'t'},{'name':'c','configMap':{'name':'c'}}],"
        "'containers':[{'name':'app','image':'r:5000/web','args':[],'ports':[{'containerPort':80}],"
        "'env':[{'name':'A','value':''},{'name':'B','valueFrom':{'fieldRef':{'fieldPath':'x'}}}],"
        "'resources':{'limits':{'cpu':0.5,'memory':'1.5Gi'}},'readinessProbe':{'httpGet':"
        "{'port':80},'initialDelaySeconds':0,'periodSeconds':0}}]}}");
    const struct node *stored = tree(
        "{'metadata':{'creationTimestamp':null,'labels':{'pod-template-hash':'x','app':'web'}},"
        "'spec':{'volumes':[{'name':'t','emptyDir':{}},{'name':'c','configMap':{'name':'c',"
        "'defaultMode':420}}],'containers':[{'name':'app','image':'r:5000/web','ports':"
        "[{'containerPort':80,'protocol':'TCP'}],'env':[{'name':'A'},{'name':'B','valueFrom':"
        "{'fieldRef':{'apiVersion':'v1','fieldPath':'x'}}}],'resources':{'limits':{'cpu':'500m',"
        "'memory':'1536Mi'}},'readinessProbe':{'httpGet':{'path':'/','port':80,'scheme':'HTTP'},"
        "'timeoutSeconds':1,'periodSeconds':10,'successThreshold':1,'failureThreshold':3},"
        "'terminationMessagePath':'/dev/termination-log','terminationMessagePolicy':'File',"
        "'imagePullPolicy':'Always'}],'restartPolicy':'Always','terminationGracePeriodSeconds':30,"
        "'dnsPolicy':'ClusterFirst','serviceAccountName':'web','serviceAccount':'web',"
        "'securityContext':{},'schedulerName':'default-scheduler'}}");
    cr_expect_str_eq(changes(written, stored), "");
    cr_expect(same(written, stored));
}

#define DIGEST "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

Test(template, the_pull_policy_follows_the_tag)
{
    static const char *const cases[][2] = {{"web:1", "IfNotPresent"},
                                           {"web:latest", "Always"},
                                           {"host:5000/web", "Always"},
                                           {"web@sha256:" DIGEST, "IfNotPresent"},
                                           {"web:latest@sha256:" DIGEST, "Always"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *image = arena_format(test_arena(), "'image':'%s'", cases[i][0]);
        const char *both =
            arena_format(test_arena(), "%s,'imagePullPolicy':'%s'", image, cases[i][1]);
        cr_expect(same(with_container(image), with_container(both)), "%s", image);
    }
}

Test(template, zero_counts_where_the_api_can_tell_it_from_absent)
{
    cr_expect(!same(with_spec(""), with_spec("'terminationGracePeriodSeconds':0")));
    cr_expect(!same(with_spec(""), with_spec("'automountServiceAccountToken':false")));
    cr_expect(!same(with_spec(""), with_spec("'nodeSelector':{'gpu':''}")));
    cr_expect(!same(with_container("'tty':false"), with_container("'securityContext':{}")));
    cr_expect(same(with_container("'tty':false"), with_container("'resources':{'limits':{}}")));
}

Test(template, quantities_compare_by_value_and_the_last_key_counts)
{
    cr_expect(same(with_container("'resources':{'limits':{'cpu':'1000m','memory':'1Ki'}}"),
                   with_container("'resources':{'limits':{'cpu':2,'memory':1024,'cpu':1}}")));
    cr_expect_str_eq(changes(with_container("'resources':{'limits':{'memory':'128M'}}"),
                             with_container("'resources':{'limits':{'memory':'128Mi','cpu':0.1}}")),
                     "resources.limits.cpu: - > 100m;resources.limits.memory: 128M > 128Mi;");
}

Test(template, changes_name_their_items)
{
    change_list list = template_diff(
        test_arena(), with_container("'image':'a:1','env':[{'name':'A','value':'1'}]"),
        with_container("'image':'a:2','env':[{'name':'A','value':'2'},{'name':'B','value':'3'}],"
                       "'args':['-v'],'startupProbe':{'exec':{'command':['x']}}"));
    cr_assert_eq(list.count, 5);
    cr_expect_str_eq(list.items[1].path, "spec.containers[app].env[A].value");
    cr_expect_str_eq(list.items[1].label, "env A");
    cr_expect_null(list.items[2].before);
    cr_expect_str_eq(list.items[3].label, "image");
}

Test(template, containers_come_go_and_move)
{
    const struct node *two = with_spec("'containers':[{'name':'a','image':'a:1'},"
                                       "{'name':'b','image':'b:1','env':[{'name':'S'}]}]");
    cr_expect_str_eq(changes(with_spec("'containers':[{'name':'a','image':'a:0'}]"), two),
                     "a: image: a:0 > a:1;container b: - > b:1;");
    cr_expect_str_eq(changes(with_container("'env':[{'name':'A'},{'name':'B'}]"),
                             with_container("'env':[{'name':'B'},{'name':'A'}]")),
                     "order of env: A, B > B, A;");
}

Test(template, a_restart_changes_one_annotation_and_no_more)
{
    const struct node *restarted =
        tree("{'metadata':{'annotations':{'" TEMPLATE_RESTARTED_AT "':'2026-01-01T00:00:00Z'}}}");
    change_list list = template_diff(test_arena(), tree("{}"), restarted);
    cr_expect(template_is_restart(&list));
    list = template_diff(test_arena(), restarted, tree("{}"));
    cr_expect(!template_is_restart(&list));
    list = template_diff(test_arena(), tree("{'metadata':{'labels':{'a':'b'}}}"), restarted);
    cr_expect(!template_is_restart(&list));
}
