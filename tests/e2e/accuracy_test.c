/* The reconstruction against what really happened, for each kind of evidence. Each test prints its
 * row of the table in docs/accuracy.md, and fails if the row has got worse. */
#include "base/text.h"
#include "support/recording.h"

#include <criterion/criterion.h>
#include <stdio.h>

TestSuite(accuracy, .timeout = 300);

static bool has_finding(json_t *report, const char *rule, const char *name)
{
    json_t *findings = at(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        if (text_equal(text_at(finding, "rule"), rule) &&
            text_equal(text_at(finding, "name"), name))
            return true;
    }
    return false;
}

/* Poorer evidence may show a harm in its milder form, but none that the whole does not. */
static void expect_no_false_alarm(const char *folder, const char *paths)
{
    json_t *whole = shell_json("rollaudit check -o json %s/*.gz", folder);
    json_t *findings = at(shell_json("rollaudit check -o json %s", paths), "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        const char *rule = text_at(finding, "rule"), *name = text_at(finding, "name");
        const char *graver = text_equal(rule, "rollout-failing")        ? "rollout-stalled"
                             : text_equal(rule, "unavailable-exceeded") ? "outage"
                                                                        : rule;
        cr_expect(!text_equal(text_at(finding, "group"), "history") ||
                      text_equal(text_at(finding, "severity"), "note") ||
                      has_finding(whole, rule, name) || has_finding(whole, graver, name),
                  "%s: %s", folder, text_at(finding, "message"));
    }
}

struct bar {
    const char *evidence;
    bool is_whole; /* so it is held to the bounds too, and to stretches of 1 s and not 3 s */
    unsigned most_unknown, most_wrong;
};

static void measure(struct bar bar, struct mishap mishap)
{
    text_list folders = recordings_all();
    struct marks marks = {0};
    for (size_t i = 0; i < folders.count; i++) {
        const char *paths = recording_evidence(folders.items[i], mishap);
        recording_mark(folders.items[i], shell_json("rollaudit timeline -o json %s", paths),
                       bar.is_whole ? 1 : 3, bar.is_whole, &marks);
        expect_no_false_alarm(folders.items[i], paths);
    }
    fprintf(stderr, "%s: %u right, %u unknown, %u wrong\n", bar.evidence, marks.right,
            marks.unknown, marks.wrong);
    cr_expect(marks.right && marks.unknown <= bar.most_unknown && marks.wrong <= bar.most_wrong);
}

Test(accuracy, responses)
{
    measure((struct bar){"a log with responses", true, 0, 0}, (struct mishap){0});
}

Test(accuracy, responses_and_a_dump)
{
    measure((struct bar){"that, with the last dump and Events", true, 0, 0},
            (struct mishap){.with_dump = true});
}

Test(accuracy, a_clouds_policy)
{
    measure((struct bar){"a cloud's default policy", true, 0, 0},
            (struct mishap){.cut = CUT_KUBELETS_ANSWERS});
}

Test(accuracy, skewed_clocks)
{
    measure((struct bar){"three API servers, one 4 s fast", false, 0, 0},
            (struct mishap){.servers = 3, .ahead_seconds = {0, 4, 0}});
}

Test(accuracy, requests)
{
    measure((struct bar){"requests only", false, 0, 0},
            (struct mishap){.cut = CUT_ANSWERS, .with_dump = true});
}

Test(accuracy, lost_records)
{
    measure((struct bar){"a cloud's log that lost one record in twenty", false, 14, 4},
            (struct mishap){.cut = CUT_KUBELETS_ANSWERS, .lost_percent = 5, .with_dump = true});
}

Test(accuracy, a_late_log)
{
    measure((struct bar){"the last two thirds of a log", false, 51, 0},
            (struct mishap){.cut = CUT_FIRST_THIRD, .with_dump = true});
}

Test(accuracy, no_bodies)
{
    measure((struct bar){"no bodies", false, 209, 0},
            (struct mishap){.cut = CUT_BODIES, .with_dump = true});
}

Test(accuracy, no_bodies_and_lost_records)
{
    measure((struct bar){"no bodies, and one record in twenty lost", false, 313, 1},
            (struct mishap){.cut = CUT_BODIES, .lost_percent = 5, .with_dump = true});
}

Test(accuracy, no_bodies_and_skewed_clocks)
{
    measure((struct bar){"no bodies, and one of three API servers 4 s fast", false, 209, 0},
            (struct mishap){CUT_BODIES, .servers = 3, .ahead_seconds = {0, 4}, .with_dump = true});
}

Test(accuracy, requests_and_skewed_clocks)
{
    measure((struct bar){"requests only, and one of three API servers 4 s fast", false, 0, 0},
            (struct mishap){CUT_ANSWERS, .servers = 3, .ahead_seconds = {0, 4}, .with_dump = true});
}

Test(accuracy, no_log)
{
    measure((struct bar){"no log", false, 334, 3},
            (struct mishap){.cut = CUT_EVERYTHING, .with_dump = true});
}
