#include "explain/stretch.h"

struct stretch stretch_ended(moment at, moment until)
{
    return (struct stretch){.at = at, .seen_until = GREATER(at, until), .has_ended = true};
}

struct stretch stretch_from(const struct history *history, moment at, moment cut)
{
    if (moment_known(cut))
        return stretch_ended(at, cut);
    return (struct stretch){.at = at, .seen_until = GREATER(at, history->end), .is_ongoing = true};
}

int64_t stretch_length(struct stretch stretch)
{
    bool is_known = moment_known(stretch.at) && moment_known(stretch.seen_until);
    return is_known ? stretch.seen_until - stretch.at : 0;
}
