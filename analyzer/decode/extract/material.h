/* What a reading keeps, beside the evidence, when an extract is to be made of it. */
#ifndef ROLLAUDIT_DECODE_EXTRACT_MATERIAL_H
#define ROLLAUDIT_DECODE_EXTRACT_MATERIAL_H

#include "../decoder.h"
#include "input/extract_format.h"

/* All of it is in the run's arena. */
struct extract_material {
    record_blocks blocks;
    struct key_set job_pods;
    LIST(struct open_stretch) stretches;
    digest_sets digests;
};

/* Keeps the loaded record, which made the decoder's observations and manifests from these on. */
void extract_keep(struct decoder *decoder, size_t first_observation, size_t first_manifest);

/* Takes in a line of an extract that tells of the records which it left out. */
enum uptake extract_take_summary(struct decoder *decoder, struct error *error);

#endif
