#include "analysis/privacy.h"
#include "support/tree.h"

#include <criterion/criterion.h>

static struct privacy *plain, *redacting;

static void begin(void)
{
    plain = privacy_new(NULL, false);
    redacting = privacy_new(NULL, true);
}

static void end(void)
{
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
        assert_masked(plain, cases[i][0], cases[i][1]);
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
        assert_masked(plain, cases[i][0], cases[i][1]);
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
        assert_masked(plain, texts[i], texts[i]);
}

Test(privacy, redaction_gives_one_user_one_alias_everywhere)
{
    const char *alias = privacy_user(redacting, "system:serviceaccount:ci:deployer");
    assert_lacks(alias, "deployer");
    cr_assert_str_neq(alias, privacy_user(redacting, "admin@example.com"));
    assert_masked(redacting, "by ci:deployer, User \"system:serviceaccount:ci:deployer\"",
                  arena_format(test_arena(), "by %s, User \"%s\"", alias, alias));
    assert_masked(redacting, "ops@example.org", privacy_user(redacting, "ops@example.org"));
    assert_masked(
        redacting, "Get http://10.0.0.7:80/",
        arena_format(test_arena(), "Get http://%s:80/", privacy_address(redacting, "10.0.0.7")));
    assert_masked(redacting, "fd00::7", privacy_address(redacting, "fd00::7"));
    assert_masked(redacting, "web:1.2.3 at 06:18:02", "web:1.2.3 at 06:18:02");
    assert_masked(redacting, "set env deploy/web mode=fast", "set env deploy/web mode=***");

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

Test(privacy, masks_changed_variables_and_arguments)
{
    cr_expect_str_eq(new_value(plain, ",'env':[{'name':'DB_PASS','value':'x'}]"), "***");
    cr_expect_str_eq(new_value(plain, ",'env':[{'name':'X','value':'aB3dE5gH7jK9mN1pQ3sT5vW7'}]"),
                     "***");
    cr_expect_str_eq(new_value(plain, ",'env':[{'name':'MODE','value':'fast'}]"), "fast");
    cr_expect_str_eq(new_value(redacting, ",'env':[{'name':'MODE','value':'fast'}]"), "***");

    const char *arguments = ",'args':['serve','--token','a b','--api-key=c d','--port=80']";
    cr_expect_str_eq(new_value(plain, arguments),
                     "[\"serve\",\"--token\",\"***\",\"--api-key=***\",\"--port=80\"]");
    cr_expect_str_eq(new_value(redacting, arguments),
                     "[\"***\",\"--token\",\"***\",\"--api-key=***\",\"--port=***\"]");

    const char *probe = new_value(plain, ",'readinessProbe':{'httpGet':{'port':80,'httpHeaders':"
                                         "[{'value':'abc','name':'X-Api-Key'}]}}");
    assert_lacks(probe, "abc");
    assert_contains(probe, "\"port\":80");
}

Test(privacy, a_quoted_value_is_masked_whatever_it_holds)
{
    cr_expect_str_eq(privacy_quote(plain, "    value: hunter2"), "    value: ***");
    cr_expect_str_eq(privacy_quote(plain, "  - --password=x"), "  - --password=***");
    cr_expect_str_eq(privacy_quote(plain, "  maxSurge: 0"), "  maxSurge: 0");
    cr_expect_str_eq(privacy_quote(redacting, "  args: [a, b]"), "  args: ***");
    cr_expect_str_eq(privacy_quote(redacting, "  - serve"), "  - ***");
    cr_expect_str_eq(privacy_quote(redacting, &"\":a"[1]), "***",
                     "what lies before a line is not read");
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
        const char *once = privacy_text(plain, buffer_text(&text));
        assert_masked(plain, once, once);
        buffer_free(&text);
    }
}
