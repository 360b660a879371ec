/* What the two halves of the summary share. Sentences go to the story, and live in the arena. */
#ifndef ROLLAUDIT_REPORT_SPEECH_H
#define ROLLAUDIT_REPORT_SPEECH_H

#include "telling.h"

struct speech {
    const struct view *view;
    struct arena *arena;
    struct story *story;
    bool is_retold; /* what is being said, by an incident */
};

/* Adds a sentence, and gives it its full stop. */
void PRINTF_LIKE(2, 3) say(struct speech *speech, const char *format, ...);

/* Tells the first few that are of the severity `least` or worse. */
void say_findings(struct speech *speech, const story_findings *findings, enum severity least);

/* Tells how the workload was hit. With `has_rivals`, others were hit too. */
void say_worst(struct speech *speech, const struct chapter *chapter, bool has_rivals);

#endif
