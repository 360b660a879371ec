/* Whether one loss that leaves a Deployment short counts against it. */
#ifndef ROLLAUDIT_EXPLAIN_LOSS_RULING_H
#define ROLLAUDIT_EXPLAIN_LOSS_RULING_H

#include "explain/shortfall.h"
#include "explain/time_index.h"

enum loss_ruling {
    RULING_EXCUSED, /* within the controller's rights, or not shown well enough to say */
    RULING_PLANNED, /* Recreate stops the old pods */
    RULING_HARM,
};

/* `shortfall` holds the loss and the counts at `step`, and `mishaps` the losses that led up to it
 * and that the controller did not cause. A ruling can lower its floor to one that the controller
 * may have seen, or shift the blame to a mishap. `sized_sets` is from time_index_of_sized_sets().
 */
enum loss_ruling rule_on_loss(const struct workload *workload, struct time_index *sized_sets,
                              const struct step *step, explanation_list mishaps,
                              struct shortfall *shortfall);

#endif
