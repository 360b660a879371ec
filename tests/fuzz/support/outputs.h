/* Runs what follows an analysis, and checks what must hold of any output. */
#ifndef ROLLAUDIT_TESTS_FUZZ_OUTPUTS_H
#define ROLLAUDIT_TESTS_FUZZ_OUTPUTS_H

#include "report/view.h"

struct fuzz_output {
    void (*write)(const struct view *view);
    bool is_json;
};

/* Gives the view a stream and a gate. The output must be UTF-8 with no escape byte, or JSON. */
void fuzz_write(struct fuzz_output output, struct view view);

/* Reads and judges. One output for each input keeps the search quick, and `choice` picks it. */
void fuzz_audit(const struct analysis_request *request, size_t choice);

#endif
