/* Text from the input stays text in every output format. A new format needs a row in `outputs`. */
#include "base/utf8.h"
#include "cli/command.h"
#include "support/program.h"

#include <criterion/criterion.h>

/* As it stands in a JSON string. Each piece would act in some format if it were not escaped. */
#define MARKED                                                                                     \
    "=canary\\u001b[31m\\u0007\\r\\n::error::x%0A<script>\\\"'&]]><!--`|[l](http://"               \
    "x)*e*\\u202e\\u009b"

TestSuite(text_stays_text, .timeout = 120);

enum reader { TERMINAL, JSON, NDJSON, CSV, XML, HTML, MARKDOWN, WORKFLOW };

static const struct output {
    const char *command, *format, *flags;
    enum reader reader;
} outputs[] = {
    {"check", "text", "-v", TERMINAL},
    {"check", "json", "", JSON},
    {"check", "sarif", "", JSON},
    {"check", "junit", "", XML},
    {"check", "github", "", WORKFLOW},
    {"check", "gitlab", "", JSON},
    {"check", "markdown", "", MARKDOWN},
    {"lint", "text", "-v", TERMINAL},
    {"lint", "markdown", "", MARKDOWN},
    {"timeline", "text", "-v", TERMINAL},
    {"timeline", "json", "", JSON},
    {"timeline", "markdown", "", MARKDOWN},
    {"changes", "text", "-v", TERMINAL},
    {"changes", "json", "", JSON},
    {"changes", "markdown", "", MARKDOWN},
    {"history", "text", "-v", TERMINAL},
    {"history", "json", "", JSON},
    {"state", "text", "--at 06:18:30", TERMINAL},
    {"state", "json", "--at 06:18:30", JSON},
    {"report", "html", "", HTML},
    {"report", "markdown", "", MARKDOWN},
    {"plan", "text", "-v", TERMINAL},
    {"plan", "json", "", JSON},
    {"plan", "markdown", "", MARKDOWN},
    {"batch", "text", "-v --layout '{cluster}' --group-by label:app", TERMINAL},
    {"batch", "json", "--layout '{cluster}'", JSON},
    {"batch", "ndjson", "--layout '{cluster}'", NDJSON},
    {"batch", "csv", "--layout '{cluster}'", CSV},
    {"batch", "html", "--layout '{cluster}' --group-by label:app", HTML},
};

/* A recording with the text in its users, images and Deployment's name, and a manifest with it in
 * its own name too. */
static void write_inputs(void)
{
    scratch_file("marked", MARKED);
    scratch_file(
        "in/a\033[31m<script>`\n::error::\xff.json",
        "{\"apiVersion\": \"apps/v1\", \"kind\": \"Deployment\",\n"
        "\"metadata\": {\"name\": \"" MARKED "\", \"annotations\": {\"ignore.rollaudit/" MARKED
        "\": \"\"}},\n\"spec\": {\"template\": {\"spec\": {\"containers\": [{\"name\": \"" MARKED
        "\",\n\"image\": \"web:latest\"}]}}}}\n");
    struct result made = shell(
        "text=$(sed 's/[\\\\&/]/\\\\&/g' $T/marked) && "
        "gzip -dc fixtures/recordings/no-probe-outage/audit.jsonl.gz | sed -e "
        "\"s/ci:deployer/$text/g; s/web:4.0.0/$text/g; s/\\\"web\\\"/\\\"$text\\\"/g\" >$T/in/log");
    cr_assert_eq(made.status, 0, "%s", made.err);
}

static void assert_no_control(const char *text)
{
    for (struct span rest = span_of(text); rest.length;) {
        uint32_t code = utf8_take(&rest);
        bool is_control = code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x202e;
        cr_assert(code != UTF8_INVALID && (!is_control || code == '\n'), "U+%04X in:\n%s", code,
                  text);
    }
    assert_lacks(text, "\n::error::");
}

static void assert_stays_text(enum reader reader, const char *text)
{
    if (reader != JSON && reader != NDJSON)
        assert_no_control(text);
    switch (reader) {
    case TERMINAL:
        break;
    case JSON:
        shell_json("cat $T/output");
        break;
    case NDJSON:
        shell_json("sed '1s/^/[/; $!s/$/,/; $s/$/]/' $T/output");
        break;
    case CSV:
        /* Every row is as wide as the first, and no cell is a formula. */
        cr_assert_str_eq(shell("python3 -c 'import csv, sys; rows = list(csv.reader(sys.stdin)); "
                               "print(len({len(row) for row in rows}), any(cell.startswith("
                               "tuple(\"=+-@\")) for row in rows for cell in row))' <$T/output")
                             .out,
                         "1 False\n");
        break;
    case XML:
        cr_assert_str_eq(shell("xmllint --xpath 'count(//script | //comment())' $T/output").out,
                         "0\n");
        break;
    case HTML:
        assert_lacks(text, "%0A<script");
        assert_lacks(text, "]]><!--");
        break;
    case MARKDOWN: {
        const char *page = shell("cmark-gfm --unsafe -e table -e autolink $T/output").out;
        static const char *const made[] = {"<script", "<!--", "href=\"http://x", "<em>e"};
        for (size_t i = 0; i < COUNT_OF(made); i++)
            assert_lacks(page, made[i]);
        break;
    }
    case WORKFLOW:
        assert_lacks(text, "x%0A<");
        cr_assert_str_empty(shell("grep -v '^::[a-z]* \\|^Verdict: \\|^Left out: ' $T/output").out);
        break;
    }
}

Test(text_stays_text, in_every_format)
{
    write_inputs();
    for (const struct output *output = outputs; output < outputs + COUNT_OF(outputs); output++) {
        struct result result = shell("rollaudit %s -o %s %s --output-file $T/output $T/in",
                                     output->command, output->format, output->flags);
        cr_assert_leq(result.status, 1, "%s -o %s: %s", output->command, output->format,
                      result.err);
        assert_no_control(result.err);
        const char *text = shell("cat $T/output").out;
        assert_contains(text, "canary");
        assert_stays_text(output->reader, text);
    }
}

/* Commands that share a format share its row. */
static bool has_row(const struct format *format)
{
    for (const struct output *output = outputs; output < outputs + COUNT_OF(outputs); output++) {
        const struct command *command = command_find(output->command, &(struct error){0});
        for (const struct format *own = command->formats; own->name; own++)
            if (own->write == format->write && text_equal(own->name, output->format))
                return true;
    }
    return false;
}

Test(text_stays_text, no_format_is_left_out)
{
    for (size_t i = 0; command_at(i); i++) {
        const struct command *command = command_at(i);
        for (const struct format *format = command->formats;
             command->reads_paths && format && format->name; format++)
            cr_expect(has_row(format), "%s -o %s needs a row", command->name, format->name);
    }
}

Test(text_stays_text, in_errors)
{
    struct result result = shell("rollaudit lint \"$(printf 'no\\033[31m\\n::error::file')\"");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "no\\x1b[31m");
    assert_no_control(result.err);
}
