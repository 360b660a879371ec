#include "analysis/privacy.h"
#include "support/tree.h"

#include <criterion/criterion.h>

static struct privacy *showing, *plain, *redacting;

static void begin(void)
{
    showing = privacy_new(NULL, DISCLOSE_VALUES);
    plain = privacy_new(NULL, DISCLOSE_DEFAULT);
    redacting = privacy_new(NULL, DISCLOSE_REDACTED);
}

static void end(void)
{
    privacy_free(showing);
    privacy_free(plain);
    privacy_free(redacting);
}

TestSuite(privacy, .timeout = 120, .init = begin, .fini = end);

static void assert_masked(struct privacy *privacy, const char *text, const char *wanted)
{
    const char *masked = privacy_text(privacy, text);
    cr_expect(text_equal(masked, wanted), "%s\n became %s\n not    %s", text, masked, wanted);
}

Test(privacy, masks_credentials_by_name)
{
    static const char *const cases[][2] = {
        {"kubectl set env deploy/web DB_PASSWORD=hunter2 MODE=fast",
         "kubectl set env deploy/web DB_PASSWORD=*** MODE=fast"},
        {"kubectl apply --token=abc --record", "kubectl apply --token=*** --record"},
        {"run --password hunter2 --verbose", "run --password *** --verbose"},
        {"PGPASSWORD='two words' psql", "PGPASSWORD='***' psql"},
        {"set env 'API_KEY=two words' now", "set env 'API_KEY=***' now"},
        {"helm --set db.password=a&b,x=y", "helm --set db.password=***"},
        {"https://x.example/a?page=2&access_token=abc&b=1",
         "https://x.example/a?page=2&access_token=***&b=1"},
        {"{\"apiKey\":\"a\\\"b\",\"n\":1}", "{\"apiKey\":\"***\",\"n\":1}"},
        {"{\\\"password\\\":\\\"abc\\\"}", "{\\\"password\\\":\\\"***\\\"}"},
        {"EnvVar{Name:\"TOKEN\", Value:\"abc\"}, EnvVar{Name:\"MODE\", Value:\"fast\"}",
         "EnvVar{Name:\"TOKEN\", Value:\"***\"}, EnvVar{Name:\"MODE\", Value:\"fast\"}"},
        {"{\"path\":\"/env/0/value\",\"value\":\"abc\"}",
         "{\"path\":\"/env/0/value\",\"value\":\"***\"}"},
        {"[\"--secret\",\"abc\",\"--port\",\"80\"]", "[\"--secret\",\"***\",\"--port\",\"80\"]"},
        {"curl -H 'Authorization: Bearer abc'", "curl -H 'Authorization: ***'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_masked(showing, cases[i][0], cases[i][1]);
}

Test(privacy, masks_credentials_by_shape)
{
    static const char *const cases[][2] = {
        {"postgres://app:s3cr3t@db:5432/shop", "postgres://app:***@db:5432/shop"},
        {"redis://:p@ss/w0rd@cache", "redis://:***@cache"},
        {"app:s3cr3t@tcp(db:3306)/shop", "app:***@tcp(db:3306)/shop"},
        {"curl -u admin:s3cr3t x", "curl -u admin:*** x"},
        {"mysql -h db -ps3cr3t shop", "mysql -h db -p*** shop"},
        {"as Bearer abcdef1 or bearer abcdef2", "as Bearer *** or bearer ***"},
        {"as Basic YWJjZGVm", "as Basic ***"},
        {"mariadb -ps3cr3t", "mariadb -p***"},
        {"hooks.slack.com/services/T0/B0/c", "hooks.slack.com/services/***"},
        {"example.com/api/webhooks/1/c", "example.com/api/webhooks/***"},
        {"-----BEGIN PRIVATE"
         " KEY-----abc",
         "***"},
        {"AKIA"
         "0123456789012345",
         "***"},
        {"ASIA"
         "0123456789012345",
         "***"},
        {"AIza"
         "012345678901234567890123456789",
         "***"},
        {"glpat-"
         "012345678901",
         "***"},
        {"xoxb-"
         "012345678901",
         "***"},
        {"hvs."
         "012345678901",
         "***"},
        {"sk-"
         "Z1234567890123456789",
         "***"},
        {"with ghp_"
         "0123456789abcdefABCDEF now",
         "with *** now"},
        {"eyJhbGciOiJub25lIn0."
         "eyJzdWIiOiIxMjMifQ.c2ln",
         "***"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_masked(showing, cases[i][0], cases[i][1]);
}

Test(privacy, leaves_what_only_speaks_of_credentials)
{
    static const char *const texts[] = {
        "secret \"db\" not found",
        "couldn't find key password in Secret shop/db",
        "kubectl set image deploy/auth auth=auth:2.0 token-service=registry:5000/token:1.2",
        "{\"secretKeyRef\":{\"key\":\"password\",\"name\":\"db\"}}",
        "automountServiceAccountToken: false",
        "TOKEN_FILE=/run/token --password=$(DB_PASSWORD) topologyKey: zone",
        "http://registry:5000/web@sha256:0123abcd",
        "release 1.4 by admin@example.com from 10.0.0.7",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_masked(showing, texts[i], texts[i]);
}

Test(privacy, redaction_gives_one_user_one_alias_everywhere)
{
    const char *alias = privacy_user(redacting, "system:serviceaccount:ci:deployer");
    assert_lacks(alias, "deployer");
    cr_assert_str_neq(alias, privacy_user(redacting, "admin@example.com"));
    assert_masked(redacting, "users ci:deployer, User \"system:serviceaccount:ci:deployer\"",
                  arena_format(test_arena(), "users %s, User \"%s\"", alias, alias));
    assert_masked(redacting, "ops@example.org", privacy_user(redacting, "ops@example.org"));
    assert_masked(
        redacting, "Get http://10.0.0.7:80/",
        arena_format(test_arena(), "Get http://%s:80/", privacy_address(redacting, "10.0.0.7")));
    assert_masked(redacting, "fd00::7", privacy_address(redacting, "fd00::7"));
    assert_masked(redacting, "image web:1.2.3 at 06:18:02", "image web:1.2.3 at 06:18:02");
    assert_masked(redacting, "set env deploy/web mode=5", "set env deploy/web mode=***");

    cr_assert_str_eq(privacy_user(redacting, "system:kube-scheduler"), "system:kube-scheduler");
    cr_assert_str_eq(privacy_user(plain, "admin@example.com"), "admin@example.com");
}

static const char *new_value(struct privacy *privacy, const char *container)
{
    static const char form[] = "{'spec':{'containers':[{'name':'app','image':'web:1'%s}]}}";
    change_list changes = template_diff(test_arena(), tree(arena_format(test_arena(), form, "")),
                                        tree(arena_format(test_arena(), form, container)));
    cr_assert_eq(changes.count, 1);
    return privacy_change(privacy, &changes.items[0]).after;
}

static const char *node_text(const char *json)
{
    return value_text(test_arena(), tree(json));
}

static const char *variable(struct privacy *privacy, const char *name, const char *value)
{
    return new_value(
        privacy, arena_format(test_arena(), ",'env':[{'name':'%s','value':'%s'}]", name, value));
}

Test(privacy, shows_a_variable_only_where_it_is_plainly_harmless)
{
    static const char *const harmless[] = {"true",
                                           "Off",
                                           "8080",
                                           "0.25",
                                           "75%",
                                           "512Mi",
                                           "250m",
                                           "1h30m",
                                           "500ms",
                                           "debug",
                                           "WARN",
                                           "v1.2.3",
                                           "2.0.0-rc1",
                                           "db:5432",
                                           "10.0.0.7:53",
                                           ":8080",
                                           "http://cart.shop:80/",
                                           "db.shop.svc.cluster.local",
                                           "$(POD_IP)"};
    static const char *const others[] = {"fast",
                                         "hunter2",
                                         "123456",
                                         "4111111111111111",
                                         "true-story",
                                         "db:5432/shop",
                                         "1.2.3-x9f2",
                                         "scott/tiger@db:1521",
                                         "http://cart:80/key",
                                         "https://k3y.example.com",
                                         "/etc/key",
                                         "5s x"};
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        cr_expect_str_eq(variable(plain, "MODE", harmless[i]), harmless[i]);
        cr_expect_str_eq(variable(redacting, "MODE", harmless[i]), "***");
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        cr_expect_str_eq(variable(plain, "MODE", others[i]), "***", "%s", others[i]);
        cr_expect_str_eq(variable(showing, "MODE", others[i]), others[i]);
    }
}

Test(privacy, shows_nothing_under_a_credentials_name)
{
    static const char *const names[] = {"DB_PASS", "DBPASS", "ADMIN_PIN", "apiKey", "ACCESS_CODE"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cr_expect_str_eq(variable(plain, names[i], "1234"), "***", "%s", names[i]);
        cr_expect_str_eq(variable(showing, names[i], "1234"), "***", "%s", names[i]);
    }
    cr_expect_str_eq(variable(plain, "TOKEN_TTL", "30s"), "30s");
    cr_expect_str_eq(variable(showing, "X", "aB3dE5gH7jK9mN1pQ3sT5vW7"), "***");
}

Test(privacy, keeps_the_names_of_flags)
{
    const char *arguments = ",'args':['serve','--token','--x','--api-key=1','--port=80','-pabc',"
                            "'-a','1234','-v','2','--mode=fast','-Dlog.level=info','A=b']";
    cr_expect_str_eq(new_value(plain, arguments),
                     node_text("['***','--token','***','--api-key=***','--port=80','-p***','-a',"
                               "'***','-v','2','--mode=***','-Dlog.level=info','A=***']"));
    cr_expect_str_eq(new_value(redacting, arguments),
                     node_text("['***','--token','***','--api-key=***','--port=***','-p***','-a',"
                               "'***','-v','***','--mode=***','-Dlog.level=***','***']"));
    cr_expect_str_eq(new_value(showing, arguments),
                     node_text("['serve','--token','***','--api-key=***','--port=80','-p***','-a',"
                               "'***','-v','2','--mode=fast','-Dlog.level=info','A=b']"));
}

Test(privacy, a_field_is_text_unless_kubernetes_gives_it_a_meaning)
{
    static const char *const cases[][3] = {
        {"spec.containers[a].image", "registry:5000/web:x9f2", NULL},
        {"spec.containers[a].image", "https://u:x9f2@host/web", "***"},
        {"spec.containers[a].image", "u:x9f2@host/web", "***"},
        {"spec.containers[a].image", "web:1.0@sha256:0123abcd", NULL},
        {"spec.hard.count/secrets", "100", NULL},
        {"spec.hard.secrets", "100", NULL},
        {"spec.limits", "[{\"type\":\"Pod\",\"max\":{\"memory\":\"1073741824\"}}]", NULL},
        {"spec.default.greeting", "open", "***"},
        {"spec.containers[a].args[1]", "1234", "***"},
        {"spec.containers[a].env[0].value", "1234", "***"},
        {"spec.serviceAccountName", "web", NULL},
        {"spec.automountServiceAccountToken", "false", NULL},
        {"spec.securityContext.runAsUser", "1000660000", NULL},
        {"spec.nodeSelector.example.com/pool", "spot", NULL},
        {"spec.containers[a].resources.limits.memory", "1073741824", NULL},
        {"metadata.labels.api-token", "x9f2", "***"},
        {"metadata.annotations.example.com/name", "web", "***"},
        {"metadata.annotations.a", "{\"name\":\"web\"}", "***"},
        {"metadata.annotations." TEMPLATE_RESTARTED_AT, "2027-03-01T10:00:00+01:00", NULL},
        {"spec.containers[a].readinessProbe.httpGet.path", "/x9f2", "***"},
        {"spec.notYetInvented", "web", "***"},
        {"spec.containers[a].env[TOKEN].valueFrom",
         "{\"secretKeyRef\":{\"key\":\"password\",\"name\":\"db\"}}", NULL},
        {"spec.tolerations", "[{\"key\":\"gpu\",\"value\":\"big\"}]", NULL},
        {"spec.volumes[v]", "{\"csi\":{\"driver\":\"d\",\"volumeAttributes\":{\"name\":\"x\"}}}",
         "{\"csi\":{\"driver\":\"d\",\"volumeAttributes\":{\"name\":\"***\"}}}"},
        {"spec.containers[a].env", "[{\"value:x9f2\":null}]", "[{\"***\":null}]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(privacy_field(plain, cases[i][0], cases[i][1]),
                         text_or(cases[i][2], cases[i][1]), "%s", cases[i][0]);
}

Test(privacy, keeps_the_words_of_kubernetes_and_of_people)
{
    static const char *const texts[] = {
        "0/5 nodes are available: 1 Insufficient nvidia.com/gpu, 2 node(s) had untolerated taint "
        "{node.kubernetes.io/not-ready: }, 2 node(s) didn't match Pod's node affinity/selector.",
        "pods \"web-57f4f5c87b-65drq\" is forbidden: exceeded quota: team-a1, requested: "
        "pods=1,requests.cpu=500m, used: pods=3, limited: pods=3",
        "admission webhook \"policy.example.com\" denied the request: the label team is required",
        "violates PodSecurity \"restricted:latest\": allowPrivilegeEscalation != false (container "
        "\"app\" must set securityContext.capabilities.drop=[\"ALL\"])",
        "Failed to pull image \"registry.example.com/db:2.0.0\": rpc error: code = NotFound",
        "MountVolume.SetUp failed for volume \"tls\" : secret \"web-tls2\" not found",
        "spec.strategy.rollingUpdate.maxUnavailable: Invalid value: 0: may not be 0",
        "KillContainerError: \"rpc error: code = Unknown\" for configmaps: ca-2,config-2",
        "back-off 10s restarting failed container=app "
        "pod=web-l7jjv_shop(878ab6fb-9c83-4f8b-9abc-792bf5cb8a90)",
        "Node didn't have enough resource: memory, requested: 1073741824, used: 6442450944",
        "metric \"error-rate\" assessed Failed due to failed (1) > failureLimit (0)",
        "couldn't find key db_url in Secret shop/db2",
        "Readiness probe failed: HTTP probe failed with statuscode: 503",
        "dial tcp 10.0.9.16:9099: connect: connection refused",
        "Deployment.apps \"web\" is invalid: spec.template.spec.containers[0].env[0].valueFrom: "
        "Invalid value: \"\": may not be specified when `value` is not empty",
        "Roll back the checkout fix (SHOP-1234, commit 3f2a1bc) to v1.4.2, as Müller's team asked",
        "修复登录, and rotate the password again",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_masked(plain, texts[i], texts[i]);
}

Test(privacy, hides_what_a_message_quotes)
{
    static const char *const cases[][2] = {
        {"Invalid value: \"map[env:[map[name:A value:open sesame]]]\": cannot convert int64",
         "Invalid value: \"***\": cannot convert int64"},
        {"list: [map[name:A value:a] b] map[name:B value:c]] doesn't match",
         "list: [map[***] doesn't match"},
        {"Invalid value: core.EnvVar{Name:\"A\", Value:\"} open\"}: no",
         "Invalid value: core.EnvVar{***}: no"},
        {"Invalid value: {\"a\":\"open ses...", "Invalid value: {***"},
        {"exec: \"open sesame\": not found in $PATH", "exec: \"***\": not found in $PATH"},
        {"command [login open sesame] timed out", "command [***] timed out"},
        {"Get \"http://10.0.0.7:80/ready?k=open\": EOF", "Get \"http://10.0.0.7:80/***\": EOF"},
        {"cannot reach pg://u:open@db.example.com/x now",
         "cannot reach pg://***@db.example.com/*** now"},
        {"set env deploy/web LICENSE=open,sesame PORT=80",
         "set env deploy/web LICENSE=*** PORT=80"},
        {"run --licence open -uroot --record", "run --licence *** -u*** --record"},
        {"it holds hunter2, s3cr(et) and /etc/open", "it holds ***, ***) and ***"},
        {"key_of_mine qZxKvB a-b-1234 12345678", "*** *** *** ***"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_masked(plain, cases[i][0], cases[i][1]);
        assert_lacks(privacy_text(redacting, cases[i][0]), "open");
    }
}

Test(privacy, hides_what_a_sentence_introduces_as_a_credential)
{
    static const char *const cases[][2] = {
        {"the password is sunshine", "the password is ***"},
        {"Set password to sunshine, and restart", "Set password to ***, and restart"},
        {"token sunshine was refused", "token *** was refused"},
        {"change DB_PASS from rain to sunshine.", "change DB_PASS from *** to ***."},
        {"the password for the shop is now (sunshine)", "the password for the shop is now (***)"},
        {"new password for billing: sunshine", "new password for billing: ***"},
        {"passphrase is open sesame for today", "passphrase is *** *** for today"},
        {"the API key is sunshine", "the API key is ***"},
        {"the password is mySecret", "the password is ***"},
        {"use the credentials admin/sunshine", "use the credentials ***"},
        {"PIN 1234", "PIN ***"},
        {"use sunshine as the new password", "use *** as the new password"},
        {"password authentication failed for user shop", NULL},
        {"rotate the token. Checkout is faster", NULL},
        {"the token has expired, and the password is wrong", NULL},
        {"failed to sync secret cache: timed out waiting for the condition", NULL},
        {"pin the image to an older tag", NULL},
        {"login admin/sunshine", "login ***"},
        {"log in as bob/sunshine, not as root/rain", "log in as ***, not as ***"},
        {"user bob:sunshine", "user ***"},
        {"the password, sunshine, was set", "the password, ***, was set"},
        {"password? sunshine", "password? ***"},
        {"rotate the token, bump the image", NULL},
        {"fix login and/or logout", NULL},
        {"Unable to retrieve some image pull secrets (regcred); attempting to pull", NULL},
        {"Pin nginx to 1.25", NULL},
        {"user system:serviceaccount:shop:web cannot get pods", NULL},
        {"failed to fetch token: dial tcp: connect: connection refused",
         "failed to fetch token: *** tcp: connect: connection refused"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_masked(plain, cases[i][0], text_or(cases[i][1], cases[i][0]));
        assert_masked(showing, cases[i][0], text_or(cases[i][1], cases[i][0]));
    }
}

Test(privacy, masking_again_changes_nothing)
{
    static const char *const pieces[] = {"token", "=",  ":",   " ", "\"",   "'",    "\\",
                                         "--",    "a1", "://", "@", "name", "value"};
    uint64_t seed = 7;
    for (int round = 0; round < 2000; round++) {
        struct buffer text = {0};
        for (int i = 0; i < 10; i++) {
            seed = seed * 6364136223846793005U + 1442695040888963407U;
            buffer_add_text(&text, pieces[(seed >> 33) % COUNT_OF(pieces)]);
        }
        const char *once = privacy_text(showing, buffer_text(&text));
        assert_masked(showing, once, once);
        buffer_free(&text);
    }
}
