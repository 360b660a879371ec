#include "explain/edit.h"
#include "support/program.h"
#include "support/tree.h"

#include <criterion/criterion.h>

TestSuite(edit, .timeout = 120);

#define LIMIT FIELD("spec", "hard", "requests.example.com/gpu")
#define WITH_LIMIT(count) tree("{'spec':{'hard':{'requests.example.com/gpu':" #count "}}}")

static const struct observation record = {.verb = VERB_PATCH};

static enum truth touches(struct edit edit, key_path path)
{
    edit.record = &record;
    edit.effect = EDIT_CHANGE;
    return edit_touches(&edit, path);
}

Test(edit, both_sides_decide_where_they_are_known)
{
    cr_expect_eq(touches((struct edit){.before = WITH_LIMIT(2), .after = WITH_LIMIT(1)}, LIMIT),
                 TRUTH_YES);
    cr_expect_eq(touches((struct edit){.before = WITH_LIMIT(2), .after = WITH_LIMIT(2)}, LIMIT),
                 TRUTH_NO);
    cr_expect_eq(touches((struct edit){.after = WITH_LIMIT(1)}, LIMIT), TRUTH_UNKNOWN);
}

Test(edit, the_change_of_a_lost_write_is_not_put_down_to_the_next)
{
    struct edit annotation = {.before = WITH_LIMIT(2),
                              .after = WITH_LIMIT(1),
                              .patch = tree("{'metadata':{'annotations':{'a':'b'}}}")};
    cr_expect_eq(touches(annotation, LIMIT), TRUTH_NO);
}

Test(edit, each_kind_of_patch_tells_its_fields)
{
    static const struct {
        const char *patch;
        enum truth touches;
    } cases[] = {
        {"{'spec':{'hard':{'requests.example.com/gpu':1}}}", TRUTH_YES},
        {"{'spec':{'hard':null}}", TRUTH_YES},
        {"{'spec':{'hard':{'pods':1}}}", TRUTH_NO},
        {"{'spec':{'$retainKeys':['scopes']}}", TRUTH_UNKNOWN},
        {"{'apiVersion':'v1','kind':'ResourceQuota','spec':{'hard':{'pods':1}}}", TRUTH_UNKNOWN},
        {"[{'op':'remove','path':'/spec/hard/requests.example.com~1gpu'}]", TRUTH_YES},
        {"[{'op':'replace','path':'/spec','value':{}}]", TRUTH_YES},
        {"[{'op':'test','path':'/spec','value':{}},{'op':'remove','path':'/spec/hard/pods'}]",
         TRUTH_NO},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(touches((struct edit){.patch = tree(cases[i].patch)}, LIMIT), cases[i].touches,
                     "%s", cases[i].patch);
}

Test(edit, with_no_body_the_field_manager_may_still_tell)
{
    cr_expect_eq(touches((struct edit){.manager = "kubectl-label"}, LIMIT), TRUTH_NO);
    cr_expect_eq(touches((struct edit){.manager = "kubectl-edit"}, LIMIT), TRUTH_UNKNOWN);
    cr_expect_eq(
        touches((struct edit){.owned = tree("{'f:spec':{'f:hard':{'f:pods':{}}}}")}, LIMIT),
        TRUTH_NO);
}

Test(edit, equal_labels_say_nothing_of_hidden_data)
{
    const struct node *labelled = tree("{'metadata':{'labels':{'a':'b'}}}");
    struct edit update = {.before = labelled, .after = labelled, .hides_data = true};
    cr_expect_eq(touches(update, FIELD("data")), TRUTH_UNKNOWN);
    cr_expect_eq(touches(update, FIELD("metadata", "labels")), TRUTH_NO);
}
