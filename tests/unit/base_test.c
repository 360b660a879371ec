#include "base/audit_id.h"
#include "base/buffer.h"
#include "base/hash.h"
#include "base/moment.h"
#include "base/pattern.h"
#include "base/pool.h"
#include "base/run.h"
#include "base/table.h"
#include "support/program.h"

#include <criterion/criterion.h>
#include <time.h>

TestSuite(base, .timeout = 60);

Test(base, an_arena_keeps_what_it_adopts)
{
    struct arena arena = {0}, donor = {0};
    const char *ours = arena_format(&arena, "%d", 1);
    const char *long_text = arena_format(&donor, "%9000d", 2);
    arena_adopt(&arena, &donor);
    cr_assert_null(donor.blocks);
    cr_assert_str_eq(ours, "1");
    cr_assert_eq(strlen(long_text), 9000);
    arena_reset(&arena);
    cr_assert_eq(*ARENA_NEW(&arena, int64_t), 0);
    arena_free(&arena);
}

Test(base, a_buffer_grows_to_what_is_formatted)
{
    struct buffer text = {0};
    buffer_join(&text, ", ", "a");
    buffer_join(&text, ", ", "b");
    buffer_format(&text, "%500s", "c");
    cr_assert_eq(text.length, 504);
    buffer_truncate(&text, 4);
    cr_assert_str_eq(buffer_finish(&text, test_arena()), "a, b");
}

Test(base, a_table_keeps_the_order_of_insertion)
{
    static int values[1000];
    struct table table = {0};
    for (int key = 999; key >= 0; key--)
        *table_slot(test_arena(), &table, TABLE_KEY(key)) = &values[key];
    for (int key = 0; key < 1000; key++) {
        cr_assert_eq(table_get(&table, TABLE_KEY(key)), &values[key]);
        cr_assert_eq(table.entries.items[999 - key].value, &values[key]);
    }
    cr_assert_null(table_get(&table, "other", 5));
}

Test(base, a_large_table_keeps_its_entries_as_it_gives_memory_back)
{
    struct arena arena = {0};
    struct table table = {0};
    for (size_t key = 0; key < 50000; key++)
        *table_slot(&arena, &table, TABLE_KEY(key)) = arena_copy(&arena, &key, sizeof key);
    for (size_t key = 0; key < 50000; key++)
        cr_assert_eq(*(const size_t *)table_get(&table, TABLE_KEY(key)), key);
    arena_free(&arena);
}

struct ranked {
    unsigned key, place, padding;
};

static int by_key(const void *left, const void *right)
{
    return COMPARE(((const struct ranked *)left)->key, ((const struct ranked *)right)->key);
}

Test(base, a_sort_orders_any_disorder_and_keeps_equal_items_as_they_were)
{
    static struct ranked items[300];
    const unsigned disorders[] = {1, 3, 40, 100000};
    for (unsigned count = 0, random = 1; count < COUNT_OF(items); count += 1 + count / 8) {
        for (size_t d = 0; d < COUNT_OF(disorders); d++) {
            for (unsigned i = 0; i < count; i++) {
                random = random * 1103515245 + 12345;
                items[i] = (struct ranked){i / 2 + (random >> 8) % disorders[d], i, 0};
            }
            list_sort(items, count, sizeof *items, by_key);
            bool is_there[COUNT_OF(items)] = {0};
            for (unsigned i = 0; i < count; i++) {
                int order = i ? by_key(&items[i - 1], &items[i]) : -1;
                cr_assert(order < 0 || (order == 0 && items[i - 1].place < items[i].place));
                cr_assert_not(is_there[items[i].place]);
                is_there[items[i].place] = true;
            }
        }
    }
}

Test(base, every_byte_reaches_the_hash)
{
    char bytes[100] = {0};
    for (size_t length = 1; length <= sizeof bytes; length++) {
        uint64_t plain = hash_bytes(bytes, length);
        for (size_t i = 0; i < length; i++) {
            bytes[i] = 1;
            cr_assert_neq(hash_bytes(bytes, length), plain, "byte %zu of %zu", i, length);
            bytes[i] = 0;
        }
    }
    cr_assert_eq(hash_stable(HASH_STABLE_START, "a", 1), UINT64_C(0xaf63dc4c8601ec8c));
}

struct interning {
    struct symbols *symbols;
    symbol found[4][3000];
};

static void intern_all(void *context, size_t index, struct arena *arena)
{
    struct interning *job = context;
    for (size_t i = 0; i < COUNT_OF(job->found[0]); i++)
        job->found[index][i] = intern(job->symbols, arena_format(arena, "pod-%zu", i));
}

Test(base, threads_agree_on_symbols)
{
    struct run run = run_begin(4);
    struct interning *job = ARENA_NEW(&run.arena, struct interning);
    job->symbols = run.symbols;
    run_parallel(&run, 4, intern_all, job);
    for (size_t thread = 1; thread < 4; thread++)
        cr_assert_arr_eq(job->found[thread], job->found[0], sizeof job->found[0]);
    cr_assert(span_is(symbol_span(job->found[0][2999]), "pod-2999"));
    run_end(&run);
}

Test(base, the_calendar_agrees_with_the_c_library)
{
    for (time_t seconds = -62135596800; seconds < 253402300800; seconds += 7654321) {
        struct tm date;
        gmtime_r(&seconds, &date);
        const char *text =
            arena_format(test_arena(), "%04d-%02d-%02dT%02d:%02d:%02dZ", date.tm_year + 1900,
                         date.tm_mon + 1, date.tm_mday, date.tm_hour, date.tm_min, date.tm_sec);
        if (moment_parse(span_of(text)) != seconds * SECOND ||
            !text_equal(moment_format(seconds * SECOND).text, text))
            cr_assert_fail("%s", text);
    }
}

Test(base, times_take_fractions_and_offsets_and_nothing_else)
{
    moment parsed = moment_parse(span_of("2024-02-29T01:30:00.123456789+02:00"));
    cr_assert(text_equal(moment_format(parsed).text, "2024-02-28T23:30:00.123456Z"));
    const char *bad[] = {"2023-02-29T00:00:00Z",
                         "2024-01-01T24:00:00Z",
                         "2024-01-01T00:00:00",
                         "2024-01-01T00:00:00.Z",
                         "0000-01-01T00:00:00Z",
                         "20x4-01-01T00:00:00Z",
                         ""};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_assert_eq(moment_parse(span_of(bad[i])), MOMENT_UNKNOWN, "%s", bad[i]);
}

Test(base, durations_read_as_people_say_them)
{
    cr_assert(text_equal(duration_format(420 * MILLISECOND).text, "0.4 s"));
    cr_assert(text_equal(duration_format(10600 * MILLISECOND).text, "11 s"));
    cr_assert(text_equal(duration_format(125 * SECOND).text, "2 min 5 s"));
    cr_assert(text_equal(duration_format(48 * HOUR + MINUTE).text, "2 d"));
}

Test(base, integers_do_not_overflow)
{
    int64_t value;
    cr_assert(span_to_integer(span_of("-9223372036854775808"), &value) && value == INT64_MIN);
    cr_assert_not(span_to_integer(span_of("9223372036854775808"), &value));
    cr_assert_not(span_to_integer(span_of("-"), &value));
}

Test(base, only_a_near_word_is_suggested)
{
    const char *words[] = {"namespace", "output", "output-file"};
    cr_assert_str_eq(text_nearest("namesapce", words, 3), "namespace");
    cr_assert_str_eq(text_nearest("name", words, 3), "namespace");
    cr_assert_null(text_nearest("verbose", words, 3));
}

Test(base, a_runaway_match_is_unknown)
{
    struct pattern *pattern = pattern_builtin("^(a+)+(b)?$");
    struct span groups[2];
    cr_assert_eq(pattern_match(pattern, span_of("aa"), groups, 2), TRUTH_YES);
    cr_assert(span_is(groups[0], "aa") && !groups[1].data);
    cr_assert_eq(pattern_match(pattern, span_of("c"), NULL, 0), TRUTH_NO);
    cr_assert_eq(pattern_match(pattern, span_of("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaac"), NULL, 0),
                 TRUTH_UNKNOWN);
    pattern_free(pattern);
}

Test(base, the_tightest_cgroup_limit_counts)
{
    scratch_file("pod/cpu.max", "250000 100000\n");
    scratch_file("pod/app/cpu.max", "max 100000\n");
    scratch_file("old/cpu.cfs_quota_us", "50000\n");
    scratch_file("old/cpu.cfs_period_us", "100000\n");
    cr_assert_eq(pool_cgroup_limit(scratch_folder(), "/pod/app"), 3);
    cr_assert_eq(pool_cgroup_limit(scratch_folder(), "/old"), 1);
    cr_assert_eq(pool_cgroup_limit(scratch_folder(), "/"), 0);
}

Test(base, an_audit_id_comes_back_as_it_was)
{
    static const char *const ids[] = {
        "00000000-0000-0000-0000-000000000000", "ffffffff-ffff-ffff-ffff-ffffffffffff",
        "525e44c8-5e63-42bc-a7ea-f0d6bb39c0e5", "525e44c8-5e63-42bc-a7ea-f0d6bb39c0e4",
        "525E44C8-5E63-42BC-A7EA-F0D6BB39C0E5", "525e44c8_5e63-42bc-a7ea-f0d6bb39c0e5",
        "525e44c8-5e63-42bc-a7ea-f0d6bb39c0eg", "1"};
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        const char *kept = audit_id_keep(&arena, span_of(ids[i]));
        char room[UUID_LENGTH + 1];
        cr_expect_str_eq(audit_id_text(kept, room), ids[i]);
        cr_expect_eq(strlen(kept) < strlen(ids[i]), i < 4, "%s", ids[i]);
    }
    arena_free(&arena);
}
