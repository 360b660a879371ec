#include "support/manifests.h"

#include "doc/yaml.h"
#include "support/program.h"

#include <criterion/criterion.h>

/* Lives as long as the test's process. */
static struct run *test_run(void)
{
    static struct run run;
    if (!run.symbols)
        run = run_begin(1);
    return &run;
}

static symbol symbol_at(const struct node *node, const char *path, const char *fallback)
{
    return intern(test_run()->symbols, text_or(node_scalar(node_at(node, path)), fallback));
}

struct object manifest_object(const struct node *root)
{
    symbol from = symbol_at(root, "from", NULL);
    struct object object = {
        .origin = !from                     ? ORIGIN_MANIFEST
                  : text_equal(from, "log") ? ORIGIN_LOG
                                            : ORIGIN_DUMP,
        .kind_name = symbol_at(root, "kind", NULL),
        .api_version = symbol_at(root, "apiVersion", NULL),
        .name = symbol_at(root, "metadata.name", NULL),
        .root = root,
        .source = {.file = symbol_at(root, "file", "test.yaml"), .line = root->line},
    };
    object.kind = kind_of_manifest(span_of(object.api_version), span_of(object.kind_name));
    if (kind_is_namespaced(object.kind))
        object.namespace = symbol_at(root, "metadata.namespace", "default");
    const struct node *reference = node_child(node_at(root, "metadata.ownerReferences"), 0);
    if (reference) {
        struct owner owner = {symbol_at(reference, "kind", NULL),
                              symbol_at(reference, "name", NULL), NULL};
        object.owner = arena_copy(test_arena(), &owner, sizeof owner);
    }
    return object;
}

object_list manifest_objects(const char *yaml)
{
    struct yaml_documents documents;
    bool is_read = nodes_from_yaml(test_arena(), span_of(yaml), NULL, &documents);
    cr_assert(is_read, "line %u: %s in\n%s", documents.fault.line, documents.fault.cause, yaml);
    object_list objects = {0};
    for (size_t i = 0; i < documents.roots.count; i++)
        LIST_PUSH(test_arena(), objects, manifest_object(documents.roots.items[i]));
    return objects;
}

struct verdicts manifest_verdicts(const char *rule_id, const char *yaml,
                                  struct rule_settings settings)
{
    const struct rule *rule = rule_id ? rule_find(rule_id) : NULL;
    cr_assert(rule || !rule_id, "there is no rule %s", rule_id);
    object_list objects = manifest_objects(yaml);
    struct verdicts all = {.arena = test_arena()}, kept = all;
    rules_judge_objects(&objects, &settings, 1, &all);
    for (size_t i = 0; i < all.findings.count; i++) {
        if (!rule || all.findings.items[i]->rule == rule)
            LIST_PUSH(kept.arena, kept.findings, all.findings.items[i]);
    }
    for (size_t i = 0; i < all.unknowns.count; i++) {
        if (!rule || all.unknowns.items[i].rule == rule)
            LIST_PUSH(kept.arena, kept.unknowns, all.unknowns.items[i]);
    }
    return kept;
}

void manifest_cases(const char *rule_id, const struct manifest_case *cases, size_t count)
{
    for (const struct manifest_case *each = cases; each < cases + count; each++) {
        struct verdicts verdicts =
            manifest_verdicts(rule_id, each->yaml, (struct rule_settings){0});
        const char *got = verdicts.unknowns.count ? UNKNOWN : QUIET;
        for (size_t i = 0; i < verdicts.findings.count; i++) {
            const struct finding *finding = verdicts.findings.items[i];
            got = arena_format(test_arena(), "%s%s: %s\n", got, severity_name(finding->severity),
                               finding->message);
        }
        bool is_silent = text_equal(each->expected, QUIET) || text_equal(each->expected, UNKNOWN);
        bool agrees = is_silent ? text_equal(got, each->expected)
                                : verdicts.findings.count == 1 && strstr(got, each->expected);
        cr_expect(agrees, "%s: expected \"%s\", got \"%s\" for\n%s", rule_id, each->expected, got,
                  each->yaml);
    }
}
