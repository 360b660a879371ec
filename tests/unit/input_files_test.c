#include "base/buffer.h"
#include "support/intake.h"

#include <criterion/criterion.h>
#include <unistd.h>

static void write_samples(void)
{
    scratch_file("a.yaml", pod_as_yaml("a"));
    scratch_file("b.json", pod_as_json("b"));
}

TestSuite(input_files, .init = write_samples, .timeout = 120);

/* 3,000 records that do not compress to nothing. */
static void write_log(void)
{
    struct buffer log = {0};
    for (unsigned i = 0; i < 3000; i++)
        buffer_format(&log, "%s\n",
                      audited_read(arena_format(test_arena(), "%x", i * 2654435761U)));
    scratch_file("log", buffer_finish(&log, test_arena()));
}

Test(input_files, a_missing_path_and_a_path_with_no_data_are_refused)
{
    assert_contains(intake_after(":", "a.yaml nowhere").refusal, "nowhere: No such file");
    assert_contains(intake_after("echo hello >note", "a.yaml note").refusal,
                    "note holds no Kubernetes");
    assert_contains(intake_after("mkdir bare", "a.yaml bare").refusal, "bare holds no Kubernetes");
    assert_clean(intake_after(": >empty; gzip -k empty", "a.yaml empty empty.gz"), "a");
}

Test(input_files, a_file_is_read_once_however_it_is_reached)
{
    assert_clean(intake_after("mkdir d; mv a.yaml d; ln -s .. d/up; ln -s d link; ln -s loop "
                              "d/loop; mkfifo d/pipe; rm b.json",
                              "d d/ link ./d/a.yaml d/a.yaml"),
                 "a");
}

Test(input_files, in_a_folder_damage_is_a_problem_and_other_files_are_skipped)
{
    scratch_file("d/README.md", "# Use\n\nRun: this\n```\napiVersion: v1\nkind: Pod\n```\n");
    scratch_file("d/deploy.sh", "#!/bin/sh\ncat <<E\napiVersion: v1\nkind: Pod\nE\n");
    scratch_file("d/tsconfig.json", "{\n  \"a\": 1, // why\n}\n");
    scratch_file("d/values.yaml", "image:\n  kind: {{ x }}\n");
    scratch_file("d/table.txt", "NAME   READY\nweb    1/1\n");
    scratch_file("d/.git/HEAD", pod_as_yaml("x"));
    scratch_file("d/1.yaml", "apiVersion apps/v1\nkind: Deployment\n");
    scratch_file("d/2.json", "{\n  \"apiVersion\": \"v1\",\n  \"ki");
    scratch_file("d/3.yaml", "---\n{\n  apiVersion: \"v1\",\n  kind: [\n");
    scratch_file("d/4.yaml", pod_as_yaml("{{ .Release.Name }}"));
    struct intake intake =
        intake_after("mv a.yaml d/no-extension; printf '\\0\\5\\26\\7Mac' >d/._a.json", "d");
    cr_assert_str_eq(intake.names, "a");
    for (int i = 1; i <= 4; i++)
        assert_contains(intake.problems, arena_format(test_arena(), "d/%d.", i));
    cr_assert_str_eq(
        intake.skipped,
        arena_format(test_arena(), "%s%s",
                     "d/._a.json: not Kubernetes data\nd/.git: version control's own data\n"
                     "d/README.md: not Kubernetes data\nd/deploy.sh: not Kubernetes data\n"
                     "d/table.txt: this is a table from `kubectl get`, which leaves out owners and "
                     "times; use `kubectl get deployments,replicasets,pods,events -o json`\n",
                     "d/tsconfig.json: not Kubernetes data\nd/values.yaml: not Kubernetes data\n"),
        "%s", intake.skipped);
}

Test(input_files, chart_templates_and_kustomize_patches_are_skipped)
{
    scratch_file("d/chart/Chart.yaml", "apiVersion: v2\nname: shop\n");
    scratch_file("d/chart/templates/t.yaml", pod_as_yaml("{{ .x }}"));
    scratch_file("d/rendered/templates/t.yaml", pod_as_yaml("rendered"));
    scratch_file("d/p1.yaml", pod_as_yaml("p1"));
    scratch_file("d/z/p2.yaml", pod_as_yaml("p2"));
    scratch_file("d/z/kustomization.yaml",
                 "patches:\n- path: ../p1.yaml\npatchesStrategicMerge: [p2.yaml]\n");
    struct intake intake =
        intake_after("tar -czf d/packed.tgz -C d chart/Chart.yaml chart/templates", "d");
    assert_clean(intake, "rendered");
    assert_contains(intake.skipped, "d/chart/templates: a Helm chart's");
    assert_contains(intake.skipped, "d/p1.yaml: a kustomize patch");
    assert_contains(intake_after(":", "d/chart").refusal, "helm template");
    assert_contains(intake_after(":", "d/packed.tgz").refusal, "helm template");
    assert_contains(intake_after(":", "a.yaml d/chart/templates/t.yaml").refusal, "unrendered");
}

Test(input_files, utf16_is_read_with_or_without_its_mark)
{
    scratch_file("c", pod_as_json("\xc3\xa9\xf0\x9f\x9a\x80"));
    assert_clean(
        intake_after("for e in UTF-16 UTF-16LE UTF-16BE; do iconv -f UTF-8 -t $e c >$e; done; "
                     "iconv -t UTF-16BE a.yaml | gzip >y",
                     "UTF-16 UTF-16LE UTF-16BE y"),
        "\xc3\xa9\xf0\x9f\x9a\x80 \xc3\xa9\xf0\x9f\x9a\x80 \xc3\xa9\xf0\x9f\x9a\x80 a");
    assert_contains(intake_after("iconv -t UTF-32 a.yaml >wide", "wide").refusal, "UTF-32");
}

Test(input_files, every_compression_and_archive_is_known_by_its_bytes)
{
    static const char *const commands[] = {"tar -cf x a.yaml b.json",
                                           "tar -czf x ./a.yaml ./b.json",
                                           "tar -cf - a.yaml b.json | xz >x",
                                           "tar -cf - a.yaml b.json | zstd >x",
                                           "tar -cf - a.yaml b.json | bzip2 >x",
                                           "zip -q - a.yaml b.json | cat >x",
                                           "{ tar -czf - a.yaml; tar -czf - b.json; } >x"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct intake intake = intake_after(commands[i], "x");
        assert_clean(intake, "a b");
        cr_assert_str_eq(intake.records.items[1].source.file, "x!b.json");
    }
    assert_clean(intake_after("xz <a.yaml >x; bzip2 <b.json | zstd >y", "x y"), "a b");
    assert_contains(
        intake_after("cp a.yaml \xc3\xa9; LC_ALL=C.UTF-8 zip -q z.zip \xc3\xa9", "z.zip")
            .records.items[0]
            .source.file,
        "!\xc3\xa9");
}

Test(input_files, archives_nest_up_to_the_limit)
{
    struct intake intake = intake_after("gzip a.yaml; tar -cf 1 a.yaml.gz; zip -q 2.zip 1; tar "
                                        "-czf 3 2.zip; tar -cf 4 3; tar -cf 5 4",
                                        "4");
    cr_assert_str_eq(intake.records.items[0].source.file, "4!3!2.zip!1!a.yaml.gz");
    assert_contains(intake_after(":", "5").refusal,
                    "5!4!3!2.zip!1: archives are nested deeper than the limit of 4");
    assert_contains(
        intake_after("for i in $(seq 17); do gzip <b.json >t; mv t b.json; done", "b.json").refusal,
        "limit of 16");
}

Test(input_files, gzip_damage_is_reported_and_the_rest_is_used)
{
    write_log();
    struct intake intake =
        intake_after("gzip -c log log >two; { cat two; head -c 999 /dev/zero; } >padded", "padded");
    cr_assert_eq(intake.records.count, 6000);
    cr_assert_str_eq(intake.problems, "");

    intake = intake_after("gzip <log >one; head -c $(($(wc -c <one) / 2)) one >cut", "cut");
    cr_assert(intake.records.count > 1000 && intake.records.count < 2000);
    assert_contains(intake.problems,
                    arena_format(test_arena(), "cut:%zu: the gzip data is truncated",
                                 intake.records.count + 1));

    const char *spoil = "{ head -c $(($(wc -c <one) - 8)) one; printf XXXX; tail -c 4 one; } >sum";
    assert_contains(intake_after(spoil, "sum").problems, "checksum is wrong");
    assert_contains(intake_after("cat one a.yaml >junk", "junk").problems, "other bytes follow");
    shell("cd \"$T\"; tar -czf one log");
    assert_contains(intake_after(spoil, "sum").problems, "sum:0: the gzip checksum is wrong");
    assert_contains(intake_after("mkdir d; cp a.yaml d; head -c 12 one >d/stub", "d").problems,
                    "d/stub:");
}

Test(input_files, archive_damage_is_named_and_the_rest_is_used)
{
    write_log();
    struct intake intake = intake_after("tar -cf - a.yaml log b.json | head -c 500000 >cut", "cut");
    cr_assert(text_starts_with(intake.names, "a 0 "));
    assert_contains(intake.problems, "cut!log:");

    intake = intake_after(
        "tar -cf bad a.yaml log b.json; printf XX | dd of=bad bs=1 seek=1030 conv=notrunc", "bad");
    cr_assert_str_eq(intake.names, "a b");
    assert_contains(intake.problems, "bad:0: the archive is damaged");

    intake = intake_after(
        "zip -q z.zip log b.json; printf XXXXXXXX | dd of=z.zip bs=1 seek=9000 conv=notrunc",
        "z.zip");
    assert_contains(intake.problems, "z.zip!log:");
    assert_contains(intake.names, "b 0 ");
}

Test(input_files, a_collectors_output_is_one_capture_as_a_folder_or_an_archive)
{
    scratch_file("g/timestamp", "2026-01-02 05:04:05.5 +0200 CEST m=+1.4\n");
    scratch_file("g/image/cluster-scoped-resources/config.openshift.io/clusterversions.yaml",
                 "items:\n- spec: {clusterID: c1}\n");
    scratch_file("g/image/namespaces/n/core/pods.yaml", pod_as_yaml("a"));
    scratch_file("g/image/namespaces/n/pods/b/b.yaml", pod_as_yaml("b"));
    scratch_file("g/image/namespaces/n/pods/b/c/c/logs/current.log", pod_as_json("logged"));
    scratch_file("g/image/namespaces/n/route.openshift.io/routes.yaml", pod_as_yaml("c"));
    const struct intake intakes[] = {intake_after(":", "g"),
                                     intake_after("tar -czf g.tgz g", "g.tgz")};
    for (size_t i = 0; i < COUNT_OF(intakes); i++) {
        assert_clean(intakes[i], "a b c");
        const struct record *records = intakes[i].records.items;
        cr_assert_str_eq(records[0].capture->name, i ? "g.tgz!g/image" : "g/image");
        cr_assert_str_eq(records[1].capture->name, records[0].capture->name);
        for (size_t k = 0; k < 3; k++) {
            cr_assert_str_eq(records[k].capture->cluster, "c1");
            cr_assert_str_eq(moment_format(records[k].capture->taken_at).text,
                             "2026-01-02T03:04:05.500000Z");
        }
    }
}

Test(input_files, any_group_of_workloads_marks_a_must_gather)
{
    static const char *const groups[] = {"apps", "autoscaling", "batch", "core", "policy"};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        const char *command = arena_format(
            test_arena(), "G=%s; mkdir -p $G/namespaces/n/$G; cp a.yaml $G/*/n/$G", groups[i]);
        cr_assert_str_eq(intake_after(command, groups[i]).records.items[0].capture->name,
                         groups[i]);
    }
}

Test(input_files, other_files_are_a_capture_each)
{
    scratch_file("timestamp", "2026-01-02 05:04:05.5 +0200 CEST\n");
    struct intake intake = intake_after("tar -cf x timestamp a.yaml b.json", "x");
    cr_assert_eq(intake.inputs.captures.count, 2);
    cr_assert_eq(intake.records.items[0].capture->taken_at, MOMENT_UNKNOWN);

    intake = intake_after(
        "echo 2026-01-02T03:04:05Z >capture-time; tar -cf x capture-time a.yaml b.json", "x");
    cr_assert_eq(intake.inputs.captures.count, 1);
    cr_assert_str_eq(moment_format(intake.records.items[1].capture->taken_at).text,
                     "2026-01-02T03:04:05Z");
}

Test(input_files, a_support_bundle_is_dated_only_where_its_name_and_its_headers_agree)
{
    scratch_file("support-bundle-2026-01-02T05_04_05/cluster-resources/namespaces.json",
                 "{\"kind\":\"NamespaceList\",\"items\":[{\"metadata\":{\"name\":\"kube-system\","
                 "\"uid\":\"u1\"}}]}");
    struct intake intake =
        intake_after("TZ=UTC touch -t 202601020304.09 s*/*/*; tar -cf x support*", "x");
    cr_assert_str_eq(intake.records.items[0].capture->cluster, "u1");
    cr_assert_str_eq(moment_format(intake.records.items[0].capture->taken_at).text,
                     "2026-01-02T03:04:09Z");

    intake = intake_after("touch -t 202603010000 s*/*/*; tar -cf x support*", "x");
    cr_assert_eq(intake.records.items[0].capture->taken_at, MOMENT_UNKNOWN);
}

static enum uptake take_and_truncate(void *context, unsigned worker, const struct record *record,
                                     struct error *error)
{
    (void)worker, (void)record, (void)error;
    cr_assert_eq(truncate(context, 0), 0);
    return UPTAKE_TAKEN;
}

Test(input_files, a_file_that_shrinks_is_a_problem)
{
    write_log();
    const char *path = arena_format(test_arena(), "%s/log", scratch_folder());
    struct run run = run_begin(1);
    struct inputs inputs;
    struct error error = {0};
    cr_assert(input_read(&run, &(struct input_request){.paths = &path, .path_count = 1},
                         &(struct record_sink){take_and_truncate, (void *)path}, &inputs, &error));
    assert_contains(LIST_LAST(inputs.problems).message, "shrank");
    run_end(&run);
}
