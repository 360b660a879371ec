#include "decode/evidence.h"

#include "decode/sink.h"

bool evidence_read(struct run *run, const struct input_request *request, struct evidence *evidence,
                   struct error *error)
{
    *evidence = (struct evidence){0};
    struct evidence_sink *sink = evidence_sink_new(run);
    if (request->will_extract)
        evidence_sink_keep_for_extract(sink);
    bool is_read = input_read(run, request, &(struct record_sink){evidence_sink_take, sink},
                              &evidence->inputs, error);
    evidence_sink_finish(sink, evidence);
    return is_read;
}
