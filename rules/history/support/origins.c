#include "rules/origins.h"

#include "advice.h"
#include "base/bisect.h"
#include "base/table.h"

static struct interval time_of(const struct finding *finding)
{
    return (struct interval){finding->at,
                             moment_known(finding->until) ? finding->until : MOMENT_NEVER};
}

/* Taking something down is a note, until another workload fails of it. */
static void raise_takedowns(struct arena *arena, finding_list findings)
{
    struct table harmful = {0};
    for (size_t i = 0; i < findings.count; i++) {
        const struct harm *harm = findings.items[i]->harm;
        for (size_t o = 0; harm && !harm->is_removal && o < harm->origins.count; o++) {
            const struct edit *edit = harm->origins.items[o].edit;
            if (edit && findings.items[i]->severity > SEVERITY_NOTE)
                *table_slot(arena, &harmful, TABLE_KEY(edit->record)) = findings.items[i];
        }
    }
    for (size_t i = 0; i < findings.count; i++) {
        struct finding *finding = findings.items[i];
        if (finding->harm && finding->harm->is_removal &&
            table_get(&harmful, TABLE_KEY(finding->harm->write)))
            finding->severity = GREATER(finding->severity, SEVERITY_WARNING);
    }
}

/* A note is no harm, and its actor is all there is to say of it, unless a fault lay behind it. */
static void spare_notes(finding_list findings)
{
    for (size_t i = 0; i < findings.count; i++) {
        struct harm *harm = findings.items[i]->harm;
        if (harm && harm->origins.count && findings.items[i]->severity == SEVERITY_NOTE &&
            (harm->kind == HARM_WRITE || harm->origins.items[0].role == ORIGIN_TRIGGER))
            harm->origins = (origin_list){0};
    }
}

/* The guilty write may seem to come after the harm, or be one that is left out of a mixture. */
static bool has_all_candidates(const struct coverage *coverage, symbol cluster)
{
    size_t i;
    BISECT(i, coverage->clusters.count,
           text_compare(coverage->clusters.items[i]->cluster, cluster) < 0);
    const struct cluster_coverage *own =
        i < coverage->clusters.count ? coverage->clusters.items[i] : NULL;
    return !own || !(own->doubted_clocks.count || (own->mixture && own->mixture->unplaced));
}

void rules_trace_origins(struct arena *arena, const struct timeline *timeline,
                         finding_list findings)
{
    struct tracer *tracer = tracer_new(arena, timeline);
    for (size_t i = 0; i < findings.count; i++) {
        struct finding *finding = findings.items[i];
        if (!finding->harm)
            continue;
        if (has_all_candidates(&timeline->coverage, finding->subject.cluster))
            finding->harm->origins = origins_of_harm(tracer, finding->harm, time_of(finding));
        finding->harm->journal = tracer_journal(tracer);
        origins_correct_impact(arena, finding->harm);
        finding->fix = text_or(advice_for(arena, finding->harm), finding->fix);
    }
    raise_takedowns(arena, findings);
    spare_notes(findings);
}
