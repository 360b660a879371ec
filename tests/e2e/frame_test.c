/* Flags, help, exit codes and streams: what all commands share. */
#include "cli/command.h"
#include "support/program.h"
#include "support/sample.h"

#include <criterion/criterion.h>

#define ON_TERMINAL "TERM=xterm /usr/bin/python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])'"

TestSuite(frame, .timeout = 120);

Test(frame, bad_usage_exits_2_and_says_what_was_meant)
{
    static const struct {
        const char *arguments, *says;
    } cases[] = {
        {"", "Usage:"},
        {"chek a.yaml", "did you mean \"check\"?"},
        {"a.yaml", "rollaudit check a.yaml"},
        {"-v", "a command is missing"},
        {"lint", "needs a path"},
        {"lint missing.yaml", "missing.yaml"},
        {"lint --fail-onn=error a.yaml", "did you mean --fail-on?"},
        {"lint -namespace shop a.yaml", "did you mean --namespace?"},
        {"lint -f a.yaml", "with no flag"},
        {"lint -o jsno a.yaml", "did you mean \"json\"?"},
        {"lint --fail-on warn a.yaml", "error, warning, note, never"},
        {"lint a.yaml -n", "--namespace needs a value"},
        {"lint --baseline --strict a.yaml", "--baseline needs a value"},
        {"lint --strict=maybe a.yaml", "true or false"},
        {"lint -n a -n b a.yaml", "only once"},
        {"lint --since 5m a.yaml", "a flag of check"},
        {"lint -j 0 a.yaml", "--jobs takes a number"},
        {"lint --kube-version 2.x a.yaml", "such as 1.29"},
        {"lint --now soon a.yaml", "--now takes a date"},
        {"lint -l 'a in (' a.yaml", "--selector"},
        {"lint -d shop/ a.yaml", "NAME or NAMESPACE/NAME"},
        {"lint -n mail -d shop/web a.yaml", "two namespaces"},
        {"lint --write-baseline - a.yaml", "needs a file"},
        {"history --diff 2 a.yaml", "is not two revisions"},
        {"batch --shard 0 a.yaml", "--shard takes I/N"},
        {"lint --only-new a.yaml", "needs --against"},
        {"lint --against - -", "standard input"},
        {"lint --output-file ./a.yaml a.yaml", "would overwrite the input"},
        {"lint --write-baseline a.yaml a.yaml", "would overwrite the input"},
        {"lint --output-file a.yaml .", "would overwrite the input"},
        {"lint --write-baseline *.yaml", "a.yaml holds Kubernetes objects"},
        {"lint --output-file no/such/folder a.yaml", "cannot write no/such/folder"},
        {"check --tz Mars/Olympus a.yaml", "Mars/Olympus"},
        {"rules outtage", "did you mean \"outage\"?"},
        {"rules outage outage", "does not expect"},
        {"completion csh", "bash, zsh, fish"},
    };
    SAMPLE("a.yaml", 0);
    SAMPLE("b.yaml", 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct result result = shell("cd $T && rollaudit %s", cases[i].arguments);
        cr_assert_eq(result.status, 2, "%s exited %d", cases[i].arguments, result.status);
        cr_assert_str_empty(result.out);
        assert_contains(result.err, cases[i].says);
    }
}

Test(frame, a_mistyped_deployment_is_one_error)
{
    const char *log = "fixtures/recordings/bad-image/audit.jsonl.gz";
    cr_assert_str_eq(shell("rollaudit timeline -d wbe %s", log).err,
                     "rollaudit: no Deployment \"wbe\" to show; the evidence has bad-image/web; "
                     "did you mean \"web\"?\n");
    cr_assert_str_eq(shell("rollaudit history --cluster eu -d web %s", log).err,
                     "rollaudit: no Deployment \"web\" in cluster \"eu\" to show; the evidence "
                     "has bad-image/web\n");
}

Test(frame, times_reach_into_the_past_of_a_dump)
{
    const char *dump = "fixtures/recordings/crashloop-undo/dump.json.gz";
    json_t *state = shell_json("rollaudit state -o json --at 06:17:20 %s", dump);
    cr_assert_str_eq(text_at(state, "deployments.0.name"), "web");
    cr_assert(json_is_null(at(state, "deployments.0.counts.desired")),
              "the undo may have changed it");
    cr_assert(json_is_null(at(state, "deployments.0.counts.ready")));
    json_t *history = shell_json("rollaudit history -o json --around 06:17 %s", dump);
    cr_assert_eq(json_array_size(at(history, "deployments.0.rollouts")), 3);
    assert_contains(shell("rollaudit report -o markdown --until 06:17:20 %s", dump).out,
                    "2026-12-25 06:17:04 to 06:17:20 UTC");
    assert_contains(shell("rollaudit state --at 06:00 %s", dump).err,
                    "outside the evidence, which covers 2026-12-25 06:17:04 to 06:17:45 UTC");
}

Test(frame, no_output_replaces_a_file_that_is_read)
{
    static const char *const commands[] = {
        "lint --against old --output-file old/a.yaml in/a.yaml",
        "check --output-file in/broken.yaml in",
        "check --output-file bundle/objects/a.yaml bundle",
        "batch --output-file old/a.yaml .",
        "lint --write-baseline known.json --output-file ./known.json old",
    };
    SAMPLE("old/a.yaml", 0);
    SAMPLE("in/a.yaml", 0);
    SAMPLE("bundle/objects/a.yaml", 0);
    scratch_file("bundle/capture-time", "2027-03-05T02:00:00Z\n");
    scratch_file("in/broken.yaml", "apiVersion: apps/v1\nkind: Deployment\nspec: [\n");
    const char *checksums = "cd $T && find . -type f | sort | xargs cksum";
    const char *before = shell("%s", checksums).out;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct result result = shell("cd $T && rollaudit %s", commands[i]);
        cr_assert_eq(result.status, 2, "%s", commands[i]);
        assert_contains(result.err, "rollaudit: --output-file ");
        cr_assert_str_eq(shell("%s", checksums).out, before, "%s", commands[i]);
    }
}

Test(frame, a_report_among_the_inputs_replaces_the_last_one)
{
    SAMPLE("bundle/objects/a.yaml", 0);
    scratch_file("bundle/capture-time", "2027-03-05T02:00:00Z\n");
    SAMPLE("plain/a.yaml", 0);
    for (int run = 0; run < 2; run++) {
        cr_assert_eq(shell("cd $T/bundle && rollaudit report --output-file out.html .").status, 0);
        cr_assert_eq(shell("cd $T/plain && rollaudit lint -o json --output-file out .").status, 1);
        cr_assert_eq(shell("cd $T && rollaudit lint -o json --against bundle --output-file "
                           "bundle/lint.json plain")
                         .status,
                     1);
        cr_assert_eq(
            shell("cd $T && rollaudit batch -o json --output-file plain/trend.json .").status, 1);
    }
}

Test(frame, flags_are_read_as_kubectl_reads_them)
{
    static const char *const spellings[] = {
        "lint -ojson -nshop ./-a.yaml",
        "lint ./-a.yaml -o=json --namespace shop",
        "lint --output=json -vn shop ./-a.yaml",
        "-n shop --format json lint ./-a.yaml --strict=false",
        "lint -o text -o json -- -a.yaml",
        "lint -o json --output-file - - <./-a.yaml",
    };
    SAMPLE("-a.yaml", 0);
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        cr_assert_eq(
            findings_of(shell_json("cd $T && rollaudit %s", spellings[i]), "image-tag-mutable"), 1,
            "%s", spellings[i]);
}

Test(frame, help_and_the_man_page_cover_every_command_and_flag)
{
    const char *overview = shell("rollaudit --help").out;
    struct result manual = shell("rollaudit manual | groff -man -ww -Tascii -P-cbou");
    cr_assert_str_empty(manual.err);
    for (size_t i = 0; command_at(i); i++) {
        const struct command *command = command_at(i);
        assert_contains(overview, command->name);
        assert_contains(manual.out, arena_format(test_arena(), "rollaudit %s ", command->name));
        struct result help = shell("rollaudit %s --help", command->name);
        cr_assert_eq(help.status, 0);
        assert_contains(help.out, "Examples:");
        for (enum option option = 0; option < OPTION_COUNT; option++) {
            const char *flag = arena_format(test_arena(), "--%s", flag_of(option)->name);
            if (command_takes(command, option)) {
                assert_contains(help.out, flag);
                assert_contains(manual.out, flag);
            }
        }
    }
    cr_assert_str_eq(shell("rollaudit help lint").out, shell("rollaudit lint -h").out);
    cr_assert_str_eq(shell("rollaudit --version").out, "rollaudit " ROLLAUDIT_VERSION "\n");
}

Test(frame, the_docs_name_every_command_and_flag)
{
    const char *page = shell("cat docs/commands.md").out;
    for (size_t i = 0; command_at(i); i++)
        cr_assert(strstr(page, arena_format(test_arena(), "`%s", command_at(i)->name)),
                  "docs/commands.md lacks %s", command_at(i)->name);
    for (enum option option = 0; option < OPTION_COUNT; option++)
        cr_assert(strstr(page, arena_format(test_arena(), "--%s", flag_of(option)->name)),
                  "docs/commands.md lacks --%s", flag_of(option)->name);
}

Test(frame, the_rule_reference_is_current)
{
    cr_assert_eq(shell("rollaudit rules --no-config -o markdown | cmp - docs/rules.md").status, 0,
                 "run `make docs`");
}

Test(frame, rules_lists_and_explains)
{
    assert_conforms("rules", "rollaudit rules -o json");
    cr_assert_eq(json_array_size(at(shell_json("rollaudit rules -o json"), "rules")), rule_count());
    assert_contains(shell("rollaudit rules").out, "rollout-stalled");
    const char *explained = shell("rollaudit rules image-tag-mutable").out;
    assert_contains(explained, "Why: ");
    assert_contains(explained, "It fires on:");
}

static const char *bash_completes(const char *words)
{
    return shell("bash -c 'source <(rollaudit completion bash); COMP_WORDS=(rollaudit %s); "
                 "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _rollaudit; echo \"${COMPREPLY[@]}\"'",
                 words)
        .out;
}

Test(frame, bash_completes_commands_flags_and_values)
{
    cr_assert_str_eq(bash_completes("li"), "lint\n");
    cr_assert_str_eq(bash_completes("lint --fail"), "--fail-on --fail-on-unknown\n");
    cr_assert_str_eq(bash_completes("lint -o git"), "github gitlab\n");
    cr_assert_str_eq(bash_completes("lint --output = sa"), "sarif\n");
    cr_assert_str_eq(bash_completes("rules outa"), "outage\n");
}

Test(frame, fish_completes_and_zsh_parses)
{
    if (shell("command -v fish && command -v zsh").status != 0)
        cr_skip_test("fish or zsh is not installed");
    assert_contains(shell("HOME=$T fish -c 'rollaudit completion fish | source; "
                          "complete -C \"rollaudit lint -o sa\"'")
                        .out,
                    "sarif");
    cr_assert_eq(shell("rollaudit completion zsh >$T/_rollaudit && zsh -n $T/_rollaudit").status,
                 0);
}

Test(frame, the_exit_status_follows_fail_on)
{
    SAMPLE("warning.yaml", 0);
    SAMPLE("note.yaml", .image = "web:1.0", .resources = "{}");
    cr_assert_eq(shell("rollaudit lint $T/warning.yaml").status, 1);
    cr_assert_eq(shell("rollaudit lint --fail-on error $T/warning.yaml").status, 0);
    cr_assert_eq(shell("rollaudit lint --fail-on never $T/warning.yaml").status, 0);
    cr_assert_eq(shell("rollaudit lint -n other $T/warning.yaml").status, 2);
    cr_assert_eq(shell("rollaudit lint $T/note.yaml").status, 0);
    cr_assert_eq(shell("rollaudit lint --fail-on note $T/note.yaml").status, 1);
}

Test(frame, a_problem_stops_lint_but_not_check)
{
    SAMPLE("in/sound.yaml", .image = "web:1.0");
    scratch_file("in/broken.yaml", "apiVersion: apps/v1\nkind: Deployment\nspec: [\n");
    struct result check = shell("rollaudit check $T/in");
    cr_assert_eq(check.status, 0);
    assert_contains(check.err, "broken.yaml:");
    assert_contains(check.out, "part of the input could not be read");
    cr_assert_eq(shell("rollaudit check --strict $T/in").status, 2);
    struct result lint = shell("rollaudit lint $T/in");
    cr_assert_eq(lint.status, 2);
    assert_contains(lint.err, "broken.yaml:");
    cr_assert_eq(shell("rollaudit lint --against $T/in $T/in/sound.yaml").status, 2);
}

Test(frame, an_output_file_that_is_standard_output_is_appended_to)
{
    SAMPLE("a.yaml", 0);
    const char *log =
        shell("cd $T && { echo before; rollaudit lint --output-file /dev/stdout a.yaml; "
              "echo after; } >>log; cat log")
            .out;
    assert_contains(log, "before\nVerdict: 1 warning");
    assert_contains(log, "after\n");
    log = shell("cd $T && rollaudit lint --output-file /dev/stderr a.yaml 2>>log; cat log").out;
    assert_contains(log, "after\nVerdict: 1 warning");
    assert_contains(shell("cd $T && rollaudit lint --write-baseline b --output-file - a.yaml").out,
                    "Verdict: 1 warning");
    cr_assert_eq(
        shell("rollaudit lint --write-baseline /dev/null --output-file /dev/null $T/a.yaml").status,
        0);
}

Test(frame, colour_is_for_a_terminal)
{
    SAMPLE("a.yaml", 0);
    assert_lacks(shell("rollaudit lint $T/a.yaml").out, "\033[");
    assert_contains(shell("NO_COLOR=1 rollaudit lint --color always $T/a.yaml").out, "\033[");
    assert_contains(shell("NO_COLOR= " ON_TERMINAL " rollaudit lint $T/a.yaml").out, "\033[1;33m");
    assert_lacks(shell("NO_COLOR=1 " ON_TERMINAL " rollaudit lint $T/a.yaml").out, "\033[1;33m");
}

Test(frame, a_closed_pipe_ends_quietly_and_keeps_the_verdict)
{
    SAMPLE("a.yaml", 0);
    struct result result = shell("mkfifo $T/pipe && exec 3<>$T/pipe 4>$T/pipe 3<&- && "
                                 "rollaudit lint -o sarif $T/a.yaml >&4");
    cr_assert_eq(result.status, 1);
    cr_assert_str_empty(result.err);
}

Test(frame, a_full_disk_is_an_error)
{
    if (shell("test -c /dev/full").status != 0)
        cr_skip_test("there is no /dev/full");
    struct result result = shell("rollaudit rules >/dev/full");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "No space left");
}

/* A sanitized program cannot start under a memory limit, so its allocator is told to refuse. */
Test(frame, exhausted_memory_exits_2_and_leaves_no_file)
{
    SAMPLE("a.yaml", 0);
    struct result result = shell(
        "cd $T && { cat a.yaml; printf 'padding: '; head -c 100000000 /dev/zero | tr '\\0' x; } | "
        "(\n"
        "if ASAN_OPTIONS=help=1 rollaudit --version 2>&1 | grep -q allocator_may_return_null; "
        "then\n"
        "  export "
        "ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=16:log_path=../asan\n"
        "else ulimit -v 150000; fi\n"
        "rollaudit lint -j 1 --output-file out -)");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "out of memory");
    cr_assert_str_eq(shell("ls -A $T").out, "a.yaml\n");
}

Test(frame, progress_shows_on_a_terminal_after_a_second)
{
    SAMPLE("a.yaml", 0);
    const char *slow = "sh -c '{ cat $T/a.yaml; sleep 3; } | rollaudit lint -'";
    assert_contains(shell(ON_TERMINAL " %s", slow).out, "\r\033[Kreading: ");
    cr_assert_str_empty(shell("%s", slow).err);
}

Test(frame, an_output_file_appears_whole_or_not_at_all)
{
    scratch_file("out/rules.md", "old");
    struct result cut =
        shell(UNCOUNTED "ulimit -f 2; rollaudit rules -o markdown --output-file $T/out/rules.md");
    cr_assert_eq(cut.status, 2);
    assert_contains(cut.err, "cannot write");
    cr_assert_str_eq(shell("cd $T/out && cat rules.md && ls -A").out, "oldrules.md\n");

    struct result whole = shell("cd $T/out && chmod 600 rules.md && ln -s rules.md link && "
                                "rollaudit rules --output-file link && test -L link && "
                                "rollaudit rules | cmp - rules.md && ls -l rules.md");
    assert_contains(whole.out, "-rw-------");
}
