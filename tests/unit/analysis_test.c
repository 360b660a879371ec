/* The small pure parts of analysis/, and the paths and escaping that they rest on. */
#include "analysis/baseline.h"
#include "analysis/fingerprint.h"
#include "analysis/glob.h"
#include "base/path.h"
#include "report/escape.h"
#include "support/program.h"

#include <criterion/criterion.h>

TestSuite(analysis, .timeout = 120);

Test(analysis, globs)
{
    static const struct {
        enum glob_reach reach;
        const char *glob, *text;
        bool matches;
    } cases[] = {
        {GLOB_WHOLE, "dev-*", "dev-anna", true},
        {GLOB_WHOLE, "dev", "dev-anna", false},
        {GLOB_WHOLE, "a.b", "axb", false},
        {GLOB_WHOLE, "web", "web\n", false},
        {GLOB_PATH, "vendor", "a/vendor/b.yaml", true},
        {GLOB_PATH, "vendor/", "a/vendor/b.yaml", true},
        {GLOB_PATH, "vendor", "a/vendors/b.yaml", false},
        {GLOB_PATH, "/vendor", "a/vendor/b.yaml", false},
        {GLOB_PATH, "./vendor", "vendor/b.yaml", true},
        {GLOB_PATH, "a/*.yaml", "a/b/c.yaml", false},
        {GLOB_PATH, "a/**/*.yaml", "a/c.yaml", true},
        {GLOB_PATH, "a/**/*.yaml", "a/b/b/c.yaml", true},
        {GLOB_PATH, "b/c", "a/b/c", false},
        {GLOB_PATH, "*.tgz", "a/chart.tgz!web/a.yaml", true},
        {GLOB_INSIDE, "rendered/{env}", "/ci/rendered/prod/a.yaml", true},
        {GLOB_INSIDE, "rendered/{env}", "unrendered/prod/a.yaml", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct pattern *glob = glob_compile(cases[i].glob, cases[i].reach, &(struct error){0});
        cr_assert_eq(glob_matches(glob, cases[i].text), cases[i].matches, "%s on %s", cases[i].glob,
                     cases[i].text);
        pattern_free(glob);
    }
}

Test(analysis, paths)
{
    cr_assert_str_eq(path_resolve(test_arena(), "/a/b", "../c/.//d/"), "/a/c/d");
    cr_assert_str_eq(path_resolve(test_arena(), "/a", "../../.."), "/");
    cr_assert_str_eq(path_resolve(test_arena(), "/a", "/b"), "/b");
    cr_assert_str_eq(path_within("/a", "/a/b"), "b");
    cr_assert_str_eq(path_within("/", "/a"), "a");
    cr_assert_null(path_within("/a", "/ab"));
}

/* Users store these. The values are FNV-1a of the parts, each with its terminator. */
Test(analysis, fingerprints_never_change)
{
    struct finding finding = {
        .rule = &(struct rule){.id = "outage", .group = GROUP_HISTORY},
        .subject = {.kind = "Deployment", .namespace = "shop", .name = "web", .uid = "u"},
        .at = 100 * SECOND + 5};
    cr_assert_str_eq(fingerprint_of(test_arena(), &finding), "v1-b1b511ff3adcd14c");
    finding.is_by_revision = true;
    finding.revision = 2;
    cr_assert_str_eq(fingerprint_of(test_arena(), &finding), "v1-a7f8250fbd2702f3");
    finding.rule = &(struct rule){.id = "pdb-missing", .group = GROUP_MANIFEST};
    cr_assert_str_eq(fingerprint_of(test_arena(), &finding), "v1-7c18374e0e9a121d");
}

Test(analysis, a_baselined_note_that_turns_into_a_warning_is_new)
{
    struct finding finding = {.rule = &(struct rule){.id = "a"}, .fingerprint = "v1-0"};
    finding_list findings = {0};
    LIST_PUSH(test_arena(), findings, &finding);
    const struct baseline *baseline =
        baseline_of(test_arena(), &findings, (baseline_entry_list){0});
    size_t uses = 0;
    finding.severity = SEVERITY_WARNING;
    cr_assert_not(baseline_absorbs(baseline, test_arena(), &uses, &finding));
    finding.severity = SEVERITY_NOTE;
    cr_assert(baseline_absorbs(baseline, test_arena(), &uses, &finding));
    cr_assert_not(baseline_absorbs(baseline, test_arena(), &uses, &finding));
}

Test(analysis, escaping)
{
    static const struct {
        enum markup markup;
        const char *text, *escaped;
    } cases[] = {
        {MARKUP_TERMINAL, "é→\033\n\xff\xc0\x80\xed\xa0\x80",
         "é→\\x1b\\n\\xff\\xc0\\x80\\xed\\xa0\\x80"},
        {MARKUP_TERMINAL, "cut \xe2\x86", "cut \\xe2\\x86"},
        {MARKUP_XML, "<a b='c'>&\xef\xbf\xbf", "&lt;a b=&#39;c&#39;&gt;&amp;\\uffff"},
        {MARKUP_MARKDOWN, "a|b *c* http://d", "a\\|b \\*c\\* http\\://d"},
        {MARKUP_MARKDOWN, "@team", "@&#8288;team"},
        {MARKUP_MARKDOWN_CODE, "a``b", "``` a``b ```"},
        {MARKUP_WORKFLOW_MESSAGE, "5%, a:b", "5%25, a:b"},
        {MARKUP_WORKFLOW_PROPERTY, "5%, a:b", "5%25%2C a%3Ab"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_str_eq(escaped(test_arena(), cases[i].markup, cases[i].text), cases[i].escaped);
}
