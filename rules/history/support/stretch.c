#include "rules/stretch.h"

#include "base/bisect.h"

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

const char *stretch_text(struct arena *arena, struct stretch stretch)
{
    int64_t length = stretch_length(stretch);
    if (stretch.has_ended)
        return arena_format(arena, " for %s", duration_format(length).text);
    if (length < SECOND)
        return stretch.is_ongoing ? " at the end of the evidence" : "";
    return arena_format(arena, " for at least %s%s", duration_format(length).text,
                        stretch.is_ongoing ? ", up to the end of the evidence" : "");
}

const struct teardown *life_teardown(const struct life *life)
{
    const struct history *history = life->history;
    size_t past;
    BISECT(past, history->teardowns.count,
           history->teardowns.items[past].until <= life->states.items[0].at);
    return past < history->teardowns.count ? &history->teardowns.items[past] : NULL;
}

moment life_doomed_at(const struct life *life)
{
    const struct teardown *teardown = life_teardown(life);
    return teardown ? teardown->at : MOMENT_NEVER;
}
