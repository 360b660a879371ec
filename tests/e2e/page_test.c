/* The HTML review as a file. tests/browser/ tests what a browser makes of it. */
#include "base/list.h"
#include "base/text.h"
#include "support/program.h"

#include <criterion/criterion.h>

#define OUTAGE "fixtures/recordings/no-probe-outage"

TestSuite(page, .timeout = 120);

static const char *page_of(const char *arguments)
{
    struct result result = shell("rollaudit report --output-file $T/page.html %s", arguments);
    cr_assert_eq(result.status, 0, "%s: %s", arguments, result.err);
    return shell("cat $T/page.html").out;
}

Test(page, is_whole_for_every_kind_of_evidence)
{
    static const char *const inputs[] = {
        "fixtures/recordings/*/audit.jsonl.gz",
        "fixtures/recordings/*/dump*.json.gz",
        "fixtures/recordings/*/events.json.gz",
        ("--since 06:18:20 --until 06:18:21 " OUTAGE),
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        const char *page = page_of(inputs[i]);
        assert_contains(page, "<figure class=\"chart");
        cr_assert(text_ends_with(page, "</html>\n"));
    }
}

Test(page, is_the_same_whatever_the_threads_and_the_order)
{
    const char *first = page_of("-j 1 " OUTAGE " fixtures/recordings/node-lost");
    cr_assert(text_equal(first, page_of("-j 4 fixtures/recordings/node-lost " OUTAGE)));
}

Test(page, marks_a_time_in_the_verdict_with_its_moment)
{
    assert_contains(page_of("--tz America/Los_Angeles " OUTAGE),
                    "from <time datetime=\"2026-12-25T06:18:33Z\">22:18:33</time>");
}

Test(page, says_at_the_top_that_input_was_damaged)
{
    assert_lacks(page_of(OUTAGE), "could not be read");
    scratch_file("cut.jsonl", "{\"kind\":\"Event\",\"apiVersion\":\"audit.k8s.io/v1\",\"audit\n");
    shell("gzip -dc " OUTAGE "/audit.jsonl.gz | cat - $T/cut.jsonl >$T/log.jsonl");
    assert_contains(page_of("$T/log.jsonl"), "href=\"#evidence\">Part of the input could not be");
}

Test(page, names_the_configuration_that_it_used)
{
    assert_lacks(page_of(OUTAGE), "Configuration:");
    const char *path = scratch_file("own.yaml", "version: 1\n");
    assert_contains(page_of("--config $T/own.yaml " OUTAGE), path);
    assert_contains(shell("rollaudit batch -o html --config $T/own.yaml " OUTAGE).out, path);
}
