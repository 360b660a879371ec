#include "base/list.h"
#include "support/incidents.h"

#include <criterion/criterion.h>

TestSuite(incidents, .timeout = 300);

static json_t *incidents_in(const char *name, const char *filter)
{
    return at(shell_json("rollaudit timeline -o json %s", incident_log(name, filter)), "incidents");
}

Test(incidents, the_first_screen_tells_the_story_in_order)
{
    assert_contains(words_of("rollaudit timeline " DEMO_INCIDENT " | head -n 12"),
                    "config-then-drain/web had no ready pod for 48 s from 08:08:39. "
                    "Fault: 08:08:23 platform@example.com changed ConfigMap settings, which web "
                    "reads at start (likely) "
                    "Trigger: 08:08:39 oncall@example.com drained Node node-c "
                    "Harm: 08:08:39 3 pods of revision 1 on node-c were evicted; then 3 pods of "
                    "revision 1 crashed (exit 1) "
                    "Undone: 08:09:00 oncall@example.com changed ConfigMap settings again "
                    "Recovered: 08:09:32 32 s later: the kubelet's back-off put off the next try "
                    "for 25 s");
}

Test(incidents, a_write_to_the_origin_is_the_first_corrective_action_in_any_window)
{
    static const char *const windows[] = {"", "--until 08:08:50"};
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        const char *review = words_of("rollaudit report -o markdown %s " DEMO_INCIDENT, windows[i]);
        assert_contains(review,
                        "| after 21 s: oncall@example.com changed ConfigMap settings again");
        assert_contains(review, "| Fault | 08:08:23 | platform@example.com changed ConfigMap");
    }
}

Test(incidents, an_undo_that_did_not_help_is_only_tried)
{
    const char *text =
        words_of("rollaudit timeline %s", incident_log("config-and-good-image", AS_RECORDED));
    assert_contains(text,
                    "Tried: 09:40:29 oncall@example.com put Deployment web back to revision 1 "
                    "Undone: 09:40:50 oncall@example.com changed ConfigMap settings again");
}

Test(incidents, a_controllers_back_off_is_named_as_the_delay)
{
    assert_contains(words_of("rollaudit timeline %s", incident_log("policy-denies", AS_RECORDED)),
                    "the controller's back-off put off the next try");
    assert_lacks(words_of("rollaudit timeline %s", incident_log("node-tainted", AS_RECORDED)),
                 "back-off");
}

Test(incidents, all_that_one_origin_hit_is_one_incident)
{
    json_t *incidents = incidents_in("chain", AS_RECORDED);
    cr_assert_eq(json_array_size(incidents), 1);
    cr_expect_eq(json_array_size(at(incidents, "0.hit")), 3);
    cr_expect_eq(json_array_size(at(incidents, "0.origins")), 1);
    assert_contains(words_of("rollaudit timeline $T/chain.log"),
                    "Deployment chain-far/shared-cache → Service chain-far/shared-cache → "
                    "Deployment api → Service api → Deployment web");
}

Test(incidents, a_helm_release_is_one_change_and_its_rollback_another)
{
    json_t *incidents = incidents_in("helm-atomic", AS_RECORDED);
    cr_assert_eq(json_array_size(incidents), 1);
    cr_assert_eq(json_array_size(at(incidents, "0.origins")), 1);
    cr_expect_eq(json_integer_value(at(incidents, "0.origins.0.delivery.revision")), 2);
    cr_expect_eq(json_integer_value(at(incidents, "0.origins.0.delivery.writes")), 3);
    cr_expect_str_eq(text_at(incidents, "0.events.3.type"), "undone");
    assert_contains(text_at(incidents, "0.events.3.text"), "Helm release shop, revision 3");
    cr_expect_str_eq(text_at(incidents, "0.events.4.type"), "recovered");
}

/* With no write to the ConfigMap, what is left of the release is two rollouts by one account. */
#define WITHOUT_DATA "select(.objectRef.resource | . != \"configmaps\" and . != \"secrets\") | "
#define AS_AGENT(agent)                                                                            \
    "if .userAgent | startswith(\"Helm/\") then .userAgent = \"" agent "\" | "                     \
    ".requestURI |= sub(\"fieldManager=helm\"; \"\") else . end"

Test(incidents, a_sync_joins_rollouts_and_a_shared_account_does_not)
{
    json_t *synced =
        incidents_in("helm-atomic", WITHOUT_DATA AS_AGENT("argocd-application-controller/v0.0.0"));
    cr_expect_eq(json_array_size(synced), 1);
    cr_expect_str_eq(text_at(synced, "0.origins.0.delivery.tool"), "Argo CD");
    cr_expect_eq(
        json_array_size(incidents_in("helm-atomic", WITHOUT_DATA AS_AGENT("kubectl/v1.34.3"))), 2);
}

Test(incidents, redaction_leaves_no_user)
{
    static const char *const commands[] = {
        "timeline",       "timeline -o json", "report -o markdown", "report",
        "check -o sarif", "changes",          "changes -o json"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *text = shell("rollaudit %s --redact " DEMO_INCIDENT, commands[i]).out;
        assert_contains(text, "ConfigMap");
        assert_lacks(text, "platform@");
        assert_lacks(text, "oncall@");
    }
}
