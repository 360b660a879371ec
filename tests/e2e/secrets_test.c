/* A token planted in every free-text field of the input is in no output of any command or format.
 * Commands and formats come from the program's own tables, so a new one is covered at once. */
#include "base/buffer.h"
#include "base/span.h"
#include "cli/command.h"
#include "support/program.h"

#include <criterion/criterion.h>
#include <stdlib.h>

/* A plain word, so that nothing but its place gives it away. */
#define TOKEN "quokka"

TestSuite(secrets, .timeout = 600);

static const struct recorded {
    const char *name, *log;
} recordings[] = {
    {"crashing", "recordings/crashloop-undo/audit.jsonl.gz"},
    {"bad-image", "recordings/bad-image/audit.jsonl.gz"},
    {"stateful", "workloads/sts-undo-stuck/audit.jsonl.gz"},
    {"daemons", "workloads/ds-bad-image/audit.jsonl.gz"},
    {"config", "origins/config-then-drain.jsonl.gz"},
};

/* Each "#" becomes a token of its own. */
static const char container_fields[] =
    "{'args':['#','--name=#','--name','#','-p#','-Dname=#','NAME=#','-#'],'command':['sh','-c','# "
    "#'],"
    "'env':[{'name':'MODE','value':'#'},{'name':'DB_PASSWORD','value':'" TOKEN "word'},"
    "{'name':'GREETING','value':'dear " TOKEN "'},{'name':'URL','value':'http://db:80/#'},"
    "{'name':'CONFIG','value':'{\\'name\\':\\'#\\'}'}],'workingDir':'/#',"
    "'terminationMessagePath':'/#','volumeMounts':[{'name':'v','mountPath':'/#','subPath':'#'}],"
    "'lifecycle':{'preStop':{'exec':{'command':['#']}},'postStart':{'httpGet':{'port':80,'host':'#'"
    "}}},"
    "'livenessProbe':{'httpGet':{'port':80,'path':'/#','httpHeaders':[{'name':'A','value':'#'}]}},"
    "'startupProbe':{'grpc':{'port':80,'service':'#'}},'futureField':{'more':['#']}}";

static const char pod_fields[] =
    "{'volumes':[{'name':'v','csi':{'driver':'d','volumeAttributes':{'name':'#'}}},"
    "{'name':'w','flexVolume':{'driver':'d','options':{'type':'#'}}},"
    "{'name':'x','hostPath':{'path':'/#'}},{'name':'y','gitRepo':{'repository':'#'}}],"
    "'dnsConfig':{'options':[{'name':'n','value':'#'}]}}";

static const char annotations[] =
    "{'example.com/name':'#','example.com/git-commit':'#','config':'{\\'image\\':\\'#\\'}',"
    "'kubernetes.io/change-cause':'set env A=# --from-literal=b=# -p# \\'#\\' #1 http://x/#',"
    "'ignore.rollaudit/pdb-missing':'see \\'#\\''}";

/* The ways in which servers quote what they were sent. */
static const char *const quotations[] = {
    "Invalid value: \"#\"",       "map[name:A value:# #]", "EnvVar{Name:\"A\", Value:\"#\"}",
    "{\"value\":\"#\"}",          "exec: \"# #\"",         "Get \"http://10.0.0.7/#?k=#\"",
    "command [login # #] failed", "A=# --name # '#'",      "#1 /etc/# u:#@db",
    ("it is " TOKEN "word"),      ("said dear " TOKEN)};

static uint64_t seed = 12;

static size_t random_below(size_t limit)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(seed >> 33) % limit;
}

/* Equal salts give equal tokens, so that a ReplicaSet's template stays equal to its owner's. */
static const char *with_tokens(const char *text, const char *salt)
{
    size_t letter = 0;
    for (const char *at = salt; *at; at++)
        letter += (unsigned char)*at;
    struct buffer out = {0};
    for (; *text; text++) {
        if (*text == '#')
            buffer_format(&out, TOKEN "%c", (int)('a' + letter++ % 26));
        else
            buffer_add_char(&out, *text);
    }
    return buffer_finish(&out, test_arena());
}

static json_t *parse_with_tokens(const char *fields, const char *salt)
{
    char *text = arena_format(test_arena(), "%s", with_tokens(fields, salt));
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *parsed = json_loads(text, 0, NULL);
    cr_assert(parsed, "%s", text);
    return parsed;
}

static void add_fields(json_t *map, const char *fields, const char *salt)
{
    json_object_update_new(map, parse_with_tokens(fields, salt));
}

static void annotate(json_t *object, const char *salt)
{
    json_t *metadata = json_object_get(object, "metadata");
    if (!json_is_object(json_object_get(metadata, "annotations")))
        json_object_set_new(metadata, "annotations", json_object());
    add_fields(json_object_get(metadata, "annotations"), annotations, salt);
}

static json_t *quoting(const char *message)
{
    const char *quotation = quotations[random_below(COUNT_OF(quotations))];
    return json_sprintf("%s: %s", message, with_tokens(quotation, message));
}

static void plant(json_t *value)
{
    const char *key;
    size_t index;
    json_t *child;
    json_array_foreach(value, index, child) plant(child);
    json_object_foreach(value, key, child) plant(child);

    const char *image = json_string_value(at(value, "spec.containers.0.image"));
    if (image) {
        add_fields(at(value, "spec.containers.0"), container_fields, image);
        add_fields(at(value, "spec"), pod_fields, image);
    }
    image = text_or(image, json_string_value(at(value, "spec.template.spec.containers.0.image")));
    if (image)
        annotate(value, image);
    if (json_is_object(json_object_get(value, "data")))
        add_fields(at(value, "data"), "{'name':'#'}", "");
    const char *message = json_string_value(json_object_get(value, "message"));
    if (message)
        json_object_set_new(value, "message", quoting(message));
}

static void add_record(struct buffer *log, json_t *record)
{
    char *line = json_dumps(record, JSON_COMPACT);
    buffer_format(log, "%s\n", line);
    free(line);
}

/* The write again, refused once in each way. */
static void add_refusals(struct buffer *log, json_t *write)
{
    json_t *refused = json_deep_copy(write);
    for (size_t i = 0; i < COUNT_OF(quotations); i++) {
        json_t *status = json_pack("{ss ss si ss}", "kind", "Status", "status", "Failure", "code",
                                   422, "message", with_tokens(quotations[i], ""));
        json_object_set(refused, "responseStatus", status);
        json_object_set_new(refused, "responseObject", status);
        json_object_set_new(refused, "auditID",
                            json_sprintf("%s-%zu", text_at(write, "auditID"), i));
        add_record(log, refused);
    }
    json_decref(refused);
}

static bool is_clients_change(json_t *record)
{
    return text_equal(text_at(record, "verb"), "patch") && !at(record, "objectRef.subresource") &&
           at(record, "responseObject.spec.template");
}

/* Also keeps the first and the last version of each workload, for `--against` and as a manifest. */
static void plant_recording(const char *name, const char *path)
{
    struct buffer log = {0};
    json_t *first = NULL;
    json_t *last = NULL;
    struct span rest = span_of(shell("gzip -dc fixtures/%s", path).out);
    while (rest.length) {
        struct span line = take_line(&rest);
        json_t *record = json_loadb(line.data, line.length, 0, NULL);
        plant(record);
        add_record(&log, record);
        json_t *object = at(record, "responseObject");
        if (at(object, "spec.template") && !at(object, "metadata.ownerReferences")) {
            first = first ? first : json_incref(object);
            if (!json_equal(at(first, "spec.template"), at(object, "spec.template"))) {
                json_decref(last);
                last = json_incref(object);
            }
        }
        if (is_clients_change(record))
            add_refusals(&log, record);
        json_decref(record);
    }
    scratch_file(arena_format(test_arena(), "in/%s.log", name), buffer_finish(&log, test_arena()));

    json_t *versions[] = {first, last};
    for (size_t i = 0; last && i < COUNT_OF(versions); i++) {
        json_object_del(versions[i], "status");
        char *text = json_dumps(versions[i], JSON_INDENT(1));
        scratch_file(arena_format(test_arena(), "%s/%s.json", i ? "new" : "old", name), text);
        free(text);
    }
    json_decref(first);
    json_decref(last);
}

/* Objects of other kinds, each created, updated and patched. */
static void write_other_writes(void)
{
    static const char *const objects[][4] = {
        {"example.com", "databases", "Database",
         "{'spec':{'dsn':'#','default':{'a':'#'},'users':[{'name':'a','pass':'#'}],'args':['#'],"
         "'values':{'name':'#'},'limits':{'a':'#'},'key':'#'}}"},
        {"", "secrets", "Secret", "{'data':{'name':'#'},'stringData':{'type':'#'}}"},
        {"", "configmaps", "ConfigMap", "{'data':{'image':'#'}}"},
        {"", "services", "Service", "{'spec':{'ports':[{'port':80,'appProtocol':'#'}]}}"},
        {"admissionregistration.k8s.io", "validatingwebhookconfigurations",
         "ValidatingWebhookConfiguration",
         "{'webhooks':[{'name':'a','clientConfig':{'url':'https://a/#','caBundle':'#'}}]}"},
        {"argoproj.io", "rollouts", "Rollout",
         "{'spec':{'template':{'spec':{'containers':[{'name':'a','image':'a:1'}]}},'strategy':"
         "{'canary':{'steps':[{'analysis':{'args':[{'name':'a','value':'#'}]}}]}}},"
         "'status':{'abort':true,'message':'RolloutAborted'}}"},
    };
    static const char *const verbs[] = {"create", "update", "patch"};
    struct buffer log = {0};
    for (size_t i = 0; i < COUNT_OF(objects) * COUNT_OF(verbs); i++) {
        const char *const *row = objects[i / COUNT_OF(verbs)];
        const char *verb = verbs[i % COUNT_OF(verbs)];
        json_t *body = parse_with_tokens(row[3], verb);
        json_object_update_new(body, json_pack("{so ss s{ss ss}}", "apiVersion",
                                               json_sprintf("%s%sv1", row[0], *row[0] ? "/" : ""),
                                               "kind", row[2], "metadata", "name", "other",
                                               "namespace", "bad-image"));
        plant(body);
        annotate(body, verb);
        json_t *record = parse_with_tokens(
            arena_format(test_arena(),
                         "{'kind':'Event','apiVersion':'audit.k8s.io/v1','auditID':'other-%zu',"
                         "'level':'RequestResponse','stage':'ResponseComplete','verb':'%s',"
                         "'requestURI':'/x?a=#','user':{'username':'ops','extra':{'a':['#']}},"
                         "'annotations':{'a':'#'},'responseStatus':{'code':200},"
                         "'objectRef':{'apiGroup':'%s','resource':'%s','namespace':'bad-image',"
                         "'name':'other'},'stageTimestamp':'2026-12-25T06:17:%02zuZ'}",
                         i, verb, row[0], row[1], i),
            "");
        json_object_set(record, "requestObject", body);
        if (!text_equal(verb, "patch"))
            json_object_set(record, "responseObject", body);
        add_record(&log, record);
        json_decref(record);
        json_decref(body);
    }
    scratch_file("in/others.log", buffer_finish(&log, test_arena()));
}

/* What the API server would refuse, and its own message quote. */
static void write_invalid_manifests(void)
{
    static const char manifest[] =
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: invalid, annotations: {a: [#]}}\n"
        "spec:\n  template:\n    spec:\n      containers:\n"
        "      - name: a\n        image: a:1\n        args: #\n        command: [{a: #}, [#]]\n"
        "        env:\n        - A=#\n        - B=#:\n        - {name: C, value:#}\n"
        "        - {name: D, value: #, valueFrom: {}}\n        - {name: E=#}\n"
        "        volumeMounts:\n        - {name: none, mountPath: /#, subPath: /../#}\n"
        "        - {name: v, mountPath: /same/" TOKEN
        "}\n        - {name: v, mountPath: /same/" TOKEN "}\n"
        "        readinessProbe: {httpGet: {port: 0, path: #, httpHeaders: [{name: 'A: #'}]}}\n"
        "      volumes:\n      - {name: v, hostPath: {path: ../#}}\n"
        "      - {name: w, nfs: {server: a, path: #}}\n";
    scratch_file("new/invalid.yaml", with_tokens(manifest, ""));
}

/* Each rule's finding quotes its line. */
static void write_house_rules(void)
{
    static const char *const fields[] = {
        "spec.containers[*].env[*].value",   "spec.containers[*].args",
        "spec.containers[*].args[*]",        "spec.containers[*].livenessProbe.httpGet.path",
        "metadata.annotations.config",       "spec.volumes[*].csi.volumeAttributes.name",
        "spec.containers[*].volumeMounts[*]"};
    struct buffer config = {0};
    buffer_add_text(&config, "version: 1\nhouseRules:\n");
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        buffer_format(&config,
                      "- {id: house-%zu, kinds: Deployment, field: 'spec.template.%s', "
                      "mustMatch: ^never, message: m}\n",
                      i, fields[i]);
    scratch_file(".rollaudit.yaml", buffer_finish(&config, test_arena()));
}

static void plant_everything(void)
{
    for (size_t i = 0; i < COUNT_OF(recordings); i++)
        plant_recording(recordings[i].name, recordings[i].log);
    write_other_writes();
    write_invalid_manifests();
    write_house_rules();
}

/* Gives the number of outputs that hold the token. */
static size_t run_everything(const char *flags, bool may_show)
{
    size_t shown = 0;
    for (size_t i = 0; command_at(i); i++) {
        const struct command *command = command_at(i);
        for (const struct format *format = command->formats;
             command->reads_paths && format && format->name; format++) {
            bool compares = option_set_holds(command->options, OPTION_AGAINST);
            bool reads_logs = !compares || option_set_holds(command->options, OPTION_SINCE);
            const char *line = arena_format(
                test_arena(), "rollaudit %s -v -o %s %s %s %s %s", command->name, format->name,
                flags,
                option_set_holds(command->options, OPTION_AT) ? "--at 2026-12-25T06:17:30Z" : "",
                compares ? "--against old new" : "", reads_logs ? "in" : "");
            struct result result = shell("cd $T && %s", line);
            cr_assert_leq(result.status, 1, "%s: %s", line, result.err);
            const char *leak = strstr(result.out, TOKEN);
            leak = leak ? leak : strstr(result.err, TOKEN);
            cr_expect(may_show || !leak, "%s shows %.160s", line, leak);
            shown += leak != NULL;
        }
    }
    return shown;
}

Test(secrets, the_default_shows_none, .init = plant_everything)
{
    run_everything("", false);
    static const char *const others[] = {"history --diff 1,2 in/bad-image.log",
                                         "history --diff 1,2 in/stateful.log",
                                         ("extract --output-file saved in && rollaudit timeline -v "
                                          "saved && rollaudit changes -v saved")};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_lacks(shell("cd $T && (rollaudit %s) 2>&1", others[i]).out, TOKEN);
}

Test(secrets, redaction_shows_none_whatever_else_is_asked, .init = plant_everything)
{
    run_everything("--redact --show-values", false);
}

/* Which also proves that the tokens are where outputs would find them. */
Test(secrets, they_are_shown_on_request_but_for_credentials, .init = plant_everything)
{
    cr_assert_geq(run_everything("--show-values", true), 15);
    assert_lacks(shell("cd $T && rollaudit timeline -v --show-values in").out, TOKEN "word");
}

Test(secrets, stored_files_hold_none_even_where_values_are_shown, .init = plant_everything)
{
    struct result result = shell("cd $T && rollaudit batch --show-values --results kept in new; "
                                 "rollaudit check --show-values --write-baseline kept/baseline in "
                                 "new >/dev/null; find kept -type f -exec cat {} +");
    assert_contains(result.out, "change-refused");
    assert_contains(result.out, "house-0");
    const char *leak = strstr(result.out, TOKEN);
    cr_assert_null(leak, "%.160s", leak);
    assert_contains(result.err, "values stay hidden");
}

Test(secrets, what_is_left_still_tells_what_happened, .init = plant_everything)
{
    const char *text = shell("cd $T && rollaudit timeline -v in | tr -s ' \\n' ' '").out;
    assert_contains(text, "registry.example.com/shop/web:3.0.0");
    assert_contains(shell("cd $T && rollaudit changes -v in").out, "dsn changed");
    assert_contains(text, "env MODE changed (masked)");
    assert_contains(text, "Failed to pull image \"registry.example.com/shop/web:2.0.0\"");
}

Test(secrets, a_word_that_is_a_hidden_value_is_hidden_in_prose)
{
    scratch_file(
        "dump.yaml",
        "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n  uid: u\n"
        "  creationTimestamp: 2026-03-01T10:00:00Z\n  annotations:\n    phrase: wombat\n"
        "    deployment.kubernetes.io/revision: '1'\n"
        "    kubernetes.io/change-cause: give the controller memory, " TOKEN
        ", emu, 4711 and wombat\n"
        "spec:\n  template: {spec: {containers: [{name: a, args: [controller, memory], env: ["
        "{name: A, value: " TOKEN "}, {name: B, value: emu}, {name: PIN, value: '4711'}]}]}}\n"
        "---\napiVersion: apps/v1\nkind: ReplicaSet\nmetadata:\n  name: web-1\n  uid: r\n"
        "  creationTimestamp: 2026-03-01T10:00:00Z\n"
        "  ownerReferences: [{kind: Deployment, name: web, uid: u, controller: true}]\n"
        "  annotations:\n    deployment.kubernetes.io/revision: '1'\n"
        "    kubernetes.io/change-cause: give the controller memory, " TOKEN
        ", emu, 4711 and wombat\n");
    assert_contains(shell("rollaudit history $T/dump.yaml").out,
                    "give the controller memory, ***, ***, *** and ***");
}

Test(secrets, the_error_for_a_damaged_file_quotes_none)
{
    static const char *const values[] = {
        "*#", "!# x: y", "&# [", "\"#",     "'#",      "#: #: #", "\"\\#\"", "{#",
        "@#", "|#",      "%#",   "{{ # }}", "!!int #", "[#]",     "{#: #}",  "\xe2\x80\x9c#"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        scratch_file("a.yaml",
                     arena_format(test_arena(),
                                  "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n"
                                  "  containers:\n  - name: a\n    env:\n    - name: A\n"
                                  "      value: %s\n",
                                  with_tokens(values[i], "")));
        assert_lacks(shell("rollaudit lint -v $T/a.yaml 2>&1").out, TOKEN);
    }
    scratch_file("a.json", with_tokens("{\"kind\":\"Pod\",\"apiVersion\":\"v1\",\"spec\":#}", ""));
    assert_lacks(shell("rollaudit check $T/a.json 2>&1").out, TOKEN);
}

Test(secrets, what_a_renderer_says_of_a_value_is_masked)
{
    scratch_file("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}\n");
    scratch_file("chart/values.yaml", "word: " TOKEN "\n");
    scratch_file("chart/templates/a.yaml", "{{ fail (printf \"cannot use %q\" .Values.word) }}\n");
    const char *text = shell("rollaudit lint $T/chart 2>&1 | tr -s ' \\n' ' '").out;
    assert_contains(text, "cannot use \"***\"");
    assert_lacks(text, TOKEN);
}
