#include "workloads/workloads.h"

#define MODEL(name) extern const struct workload_model model_##name;
#include "models.def"
#undef MODEL

const struct workload_model *workload_model_of(enum kind kind)
{
    static const struct workload_model *const models[] = {
#define MODEL(name) &model_##name,
#include "models.def"
#undef MODEL
    };
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (models[i]->kind == kind)
            return models[i];
    return NULL;
}
