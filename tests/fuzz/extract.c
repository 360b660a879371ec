/* Extracts: any text that claims to be one, and the extract of whatever can be read. */
#include "analysis/extract_scope.h"
#include "fuzz/support/fuzz.h"
#include "fuzz/support/outputs.h"

#include <stdlib.h>

static struct analysis_request request_for(struct span bytes)
{
    static const char *const paths[] = {"-"};
    return (struct analysis_request){
        .input = {.paths = paths, .path_count = 1, .standard_input = bytes, .will_extract = true},
        .jobs = 1,
        .with_history = true};
}

static void read_again(struct analysis *source)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    struct filter everything = filter_none();
    struct extract_scope scope = extract_scope_of(source, &everything);
    extract_write(&source->evidence, &scope, out);
    fclose(out);

    struct analysis_request request = request_for((struct span){bytes, size});
    struct analysis copy;
    struct error error = {0};
    if (!analysis_read(&copy, &request, &error) ||
        copy.evidence.audit_records != source->evidence.audit_records ||
        copy.evidence.manifests.count > source->evidence.manifests.count)
        abort();
    analysis_end(&copy);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct analysis_request request = request_for(fuzz_span(data, size));
    struct analysis analysis;
    struct error error = {0};
    if (analysis_read(&analysis, &request, &error))
        read_again(&analysis);
    error_clear(&error);
    analysis_end(&analysis);
    fuzz_audit(&request, size);
    return 0;
}
