#include "kube/termination.h"

#include "base/list.h"
#include "doc/json.h"
#include "support/program.h"

#include <criterion/criterion.h>

TestSuite(termination, .timeout = 60);

static int64_t seconds_in(const char *script)
{
    struct buffer hook = {0};
    buffer_add_text(&hook, "{\"exec\":{\"command\":[\"sh\",\"-c\",");
    json_text_quote(&hook, span_of(script));
    buffer_add_text(&hook, "]}}");
    const char *json = buffer_finish(&hook, test_arena());
    return hook_sleep_seconds(node_from_json(test_arena(), span_of(json), NULL));
}

Test(termination, only_a_sleep_that_the_shell_waits_for_counts)
{
    static const struct {
        const char *script;
        int64_t seconds;
    } cases[] = {
        {"sleep 5; drain && sleep 1m", 65},
        {"# drain; sleep 60\nsleep 5", 5},
        {"sleep 5 # it's (was) && sleep 60\nsleep 2", 7},
        {"echo a#b; sleep 5", 5},
        {"echo 'drain; sleep 60 '; sleep 5", 5},
        {"ssh db \"drain \\\" && sleep 60 \"; sleep 5", 5},
        {"echo 'open; sleep 60", 0},
        {"echo \\\n sleep 60", 0},
        {"sleep 5; cat > later <<END\nsleep 60\nEND", 5},
        {"sleep 60 && drain & sleep 5", 5},
        {"sleep 60 >/dev/null 2>&1", 60},
        {"sleep 5 || sleep 60", 5},
        {"sleep 5 && exit 0; sleep 60", 5},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(seconds_in(cases[i].script), cases[i].seconds, "%s", cases[i].script);
}
