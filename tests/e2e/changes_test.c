#include "base/buffer.h"
#include "support/incidents.h"

#include <criterion/criterion.h>

TestSuite(changes, .timeout = 300);

static struct buffer log_text;

/* In `bodies`, which follow the other members, ' stands for ". */
static void add_write(int second, const char *user, const char *verb, const char *target,
                      const char *bodies)
{
    size_t start = log_text.length;
    buffer_format(&log_text,
                  "{'auditID':'%zu','stage':'ResponseComplete','verb':'%s','requestURI':'/',"
                  "'user':{'username':'%s'},'objectRef':{'namespace':'shop',%s},"
                  "'stageTimestamp':'2026-03-02T10:00:%02dZ','responseStatus':{'code':200}%s}\n",
                  start, verb, user, target, second, bodies);
    for (size_t i = start; i < log_text.length; i++)
        if (log_text.data[i] == '\'')
            log_text.data[i] = '"';
}

static const char *log_path(void)
{
    return scratch_file("audit.log", buffer_finish(&log_text, test_arena()));
}

#define SECRET "'resource':'secrets','name':'login'"
#define WIDGET "'resource':'widgets','apiGroup':'example.com','name':'w'"
#define WIDGET_OF(version, size)                                                                   \
    ",'responseObject':{'kind':'Widget','metadata':{'name':'w','resourceVersion':'" #version       \
    "'},'spec':{'replicas':" #size "}}"

Test(changes, a_custom_resource_shows_its_fields_and_no_write_that_changed_nothing)
{
    add_write(1, "ann", "create", WIDGET, WIDGET_OF(1, 1));
    add_write(2, "bob", "update", WIDGET, WIDGET_OF(1, 1));
    add_write(3, "operator", "update", WIDGET ",'subresource':'status'", WIDGET_OF(2, 1));
    add_write(4, "bob", "update", WIDGET, WIDGET_OF(2, 1));
    add_write(5, "cat", "update", WIDGET, WIDGET_OF(3, 2));
    add_write(6, "dan", "delete", WIDGET, "");
    add_write(7, "operator", "update",
              "'resource':'leases','apiGroup':'coordination.k8s.io','name':'l'", "");
    assert_contains(words_of("rollaudit changes -n shop %s", log_path()),
                    " 10:00:01 ann created Widget shop/w "
                    "10:00:05 cat changed Widget shop/w: replicas 1 → 2 "
                    "10:00:06 dan deleted Widget shop/w ");
    assert_lacks(words_of("rollaudit changes $T/audit.log"), "operator");
}

Test(changes, a_run_of_like_writes_is_folded_and_a_pair_is_not)
{
    for (int second = 1; second <= 5; second++)
        add_write(second, "operator", "update", SECRET, "");
    add_write(6, "ann", "update", SECRET, "");
    add_write(7, "ann", "update", SECRET, "");
    json_t *changes = at(shell_json("rollaudit changes -o json %s", log_path()), "changes");
    cr_assert_eq(json_array_size(changes), 3);
    cr_expect_eq(json_integer_value(at(changes, "0.count")), 5);
    cr_expect_str_eq(text_at(changes, "0.lastAt"), "2026-03-02T10:00:05Z");
    cr_expect_eq(json_integer_value(at(changes, "1.count")), 1);
}

Test(changes, a_secrets_data_is_never_shown)
{
    add_write(1, "ann", "patch", SECRET,
              ",'requestObject':{'stringData':{'key':'debug'}},'responseObject':{'kind':'Secret',"
              "'metadata':{'name':'login'},'data':{'key':'debug'}}");
    const char *text = words_of("rollaudit changes -v --show-values -o json %s", log_path());
    assert_contains(text, "changed Secret login");
    assert_lacks(text, "debug");
}

Test(changes, a_workloads_filter_keeps_what_it_uses)
{
    const char *text = words_of("rollaudit changes -d web --since 08:08:20 " DEMO_INCIDENT);
    assert_contains(
        text,
        "08:08:23 platform@example.com changed ConfigMap config-then-drain/settings used by web");
    assert_contains(text, "cordoned Node node-c used by config-then-drain/web");
    assert_lacks(text, "dashboards");
    assert_lacks(text, "created");
    assert_contains(words_of("rollaudit changes " DEMO_INCIDENT), "dashboards");
}

Test(changes, a_helm_release_is_one_line_with_its_objects_below)
{
    const char *text = words_of("rollaudit changes %s", incident_log("helm-atomic", AS_RECORDED));
    assert_contains(text, "09:11:23 ci:deployer Helm release shop, revision 2 changed ConfigMap "
                          "helm-atomic/settings used by cart and web changed Deployment");
    assert_lacks(text, "sh.helm.release");
}

Test(changes, a_dump_cannot_tell)
{
    assert_contains(words_of("rollaudit changes fixtures/recordings/bad-image/dump.json.gz"),
                    "Only an audit log shows who changed what");
}
