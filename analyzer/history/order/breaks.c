/* Finds where the log must lack a write: an update replaces a version that no write stored, or a
 * generation goes by unseen. */
#include "history/builder.h"

static int64_t generation_of(const struct observation *observation)
{
    const struct facts *facts = observation->facts;
    bool is_current =
        observation->body == BODY_STORED || observation->subresource == SUBRESOURCE_STATUS;
    return facts && is_current && (facts->known & FACT_GENERATION) ? facts->generation : 0;
}

bool skips_a_write(const struct builder *builder, const struct observation *earlier,
                   const struct observation *later)
{
    if (!observation_is_logged(later) || later->kind == KIND_POD || later->is_from_collection)
        return false;
    uint64_t version = stored_version(earlier);
    if (version && later->base_version > version &&
        (builder->status_logged & KIND_BIT(later->kind)))
        return true;
    int64_t before = generation_of(earlier), after = generation_of(later);
    bool can_raise = later->subresource != SUBRESOURCE_STATUS;
    return before > 0 && after > before && after - before > can_raise;
}

void find_breaks(struct builder *builder)
{
    for (size_t i = 0; i < builder->dossiers.count; i++) {
        const struct dossier *dossier = builder->dossiers.items[i];
        const entry_list *entries = &dossier->draft->entries;
        if (dossier->life.kind != KIND_DEPLOYMENT && dossier->life.kind != KIND_REPLICA_SET)
            continue;
        for (size_t j = 1; j < entries->count; j++) {
            const struct life_entry *earlier = &entries->items[j - 1], *later = &entries->items[j];
            if (!earlier->snapshot &&
                skips_a_write(builder, earlier->observation, later->observation)) {
                LIST_PUSH(&builder->scratch, builder->breaks,
                          (struct interval){earlier->at, later->at});
                dossier->draft->skips_writes = true;
            }
        }
    }
}
