/* The stored results of `batch`, one a line and each given a true checksum, to the trend. */
#include "analysis/privacy.h"
#include "fuzz/support/fuzz.h"
#include "fuzz/support/outputs.h"
#include "report/trend_formats.h"

#define MOST_RESULTS 4

static void store(struct arena *arena, struct span text)
{
    for (int i = 0; i < MOST_RESULTS; i++) {
        struct buffer sealed = {0};
        result_seal(&sealed, take_line(&text));
        fuzz_file(arena, arena_format(arena, "%016d.json", i), buffer_span(&sealed));
        buffer_free(&sealed);
    }
}

static void show(struct batch *batch, const struct filter *filter, size_t choice)
{
    static const struct fuzz_output outputs[] = {
        {trend_write_text, false}, {trend_write_json, true},  {trend_write_ndjson, false},
        {trend_write_csv, false},  {trend_write_html, false},
    };
    struct trend_request request = {.filter = filter,
                                    .compare_to = batch->snapshots.items[0]->taken_at,
                                    .grouping = (enum grouping)(choice / 5 % (GROUPING_LABEL + 1)),
                                    .label = "app"};
    struct privacy *privacy = privacy_new(NULL, DISCLOSE_DEFAULT);
    fuzz_write(outputs[choice % COUNT_OF(outputs)],
               (struct view){.arena = &batch->run.arena,
                             .filter = filter,
                             .privacy = privacy,
                             .trend = trend_build(batch, &request),
                             .verbose = choice & 1});
    privacy_free(privacy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    store(&arena, fuzz_span(data, size));

    struct filter filter = filter_none();
    struct batch_request request = {.inventory = &(struct inventory){0},
                                    .results = fuzz_folder(),
                                    .analysis.jobs = 1,
                                    .policy = &(struct policy){.filter = &filter},
                                    .disclosure = size & 2 ? DISCLOSE_REDACTED : DISCLOSE_DEFAULT};
    struct batch batch;
    struct error error = {0};
    if (batch_run(&batch, &request, &error) && batch.snapshots.count)
        show(&batch, &filter, size);
    batch_end(&batch);
    error_clear(&error);
    arena_free(&arena);
    return 0;
}
