#include "rules/node_text.h"

#include "base/buffer.h"
#include "explain/harm.h"
#include "explain/nodes.h"
#include "rules/rule.h"

enum { NAMED_NODES = 8 };

/* The last moment of the finding's time at which the fewest pods were ready. */
static moment worst_moment(const struct workload *workload, const struct finding *finding)
{
    moment until = finding->is_ongoing ? MOMENT_NEVER : GREATER(finding->at, finding->until);
    const struct sample *first = workload_sample_at(workload, finding->at), *worst = NULL;
    const struct sample *end = workload->samples.items + workload->samples.count;
    for (const struct sample *sample = first ? first : workload->samples.items;
         sample < end && (sample->at < until || sample == first); sample++) {
        if (amount_known(sample->counts.ready) &&
            (!worst || finding->is_ongoing || sample->counts.ready <= worst->counts.ready))
            worst = sample;
    }
    return worst ? worst->at : MOMENT_UNKNOWN;
}

static const char *nodes_text(struct arena *arena, text_list nodes)
{
    struct buffer text = {0};
    for (size_t i = 0; i < nodes.count && i < NAMED_NODES; i++)
        buffer_join(&text, ", ", nodes.items[i]);
    if (nodes.count > NAMED_NODES)
        buffer_format(&text, " and %zu more nodes", nodes.count - NAMED_NODES);
    return buffer_finish(&text, arena);
}

void findings_name_nodes(struct verdicts *out, const struct workload *workload)
{
    if (!workload->kind->pins_pods || !out->findings.count)
        return;
    struct arena scratch = {0};
    struct time_index index = time_index_of_nodes(&scratch, workload);
    for (size_t i = 0; i < out->findings.count; i++) {
        struct finding *finding = out->findings.items[i];
        enum harm_kind kind = finding->harm ? finding->harm->kind : HARM_OTHER;
        moment at = kind == HARM_LOSS || (kind == HARM_ROLLOUT && finding->rule->is_standing)
                        ? worst_moment(workload, finding)
                        : MOMENT_UNKNOWN;
        text_list nodes =
            moment_known(at) ? nodes_without_ready_pod(&index, workload, at) : (text_list){0};
        if (nodes.count)
            finding->detail =
                arena_format(out->arena, "%s%sno ready pod on %s", text_or(finding->detail, ""),
                             finding->detail ? "; " : "", nodes_text(&scratch, nodes));
    }
    arena_free(&scratch);
}
