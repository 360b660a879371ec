#include "report/prose.h"
#include "support/program.h"

#include <criterion/criterion.h>

TestSuite(prose, .timeout = 60);

Test(prose, width_counts_columns)
{
    cr_expect_eq(prose_width("3 → 0"), 5);
    cr_expect_eq(prose_width("山田@x"), 6);
    cr_expect_eq(prose_width("e\xcc\x81"), 1, "a combining accent fills none");
    cr_expect_eq(prose_width("\xff"), 1);
}

Test(prose, wide_characters_are_cut_and_wrapped_by_columns)
{
    cr_expect_str_eq(prose_shorten(test_arena(), "山田太郎", 6), "山田…");
    cr_expect_str_eq(prose_shorten(test_arena(), "山田太郎", 8), "山田太郎");
    text_list lines = prose_wrap(test_arena(), "山田 太郎", 8);
    cr_assert_eq(lines.count, 2);
    cr_expect_str_eq(lines.items[1], "太郎");
}
