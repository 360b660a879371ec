/* Times that follow the reader's choice of zone. The sentences of a story serve every format, so
 * their times are found again here by their shape. */
#include "report/html.h"

#include "base/span.h"
#include "base/zone.h"

#define DATE_SHAPE "0000-00-00 "
#define CLOCK_SHAPE "00:00:00"

void html_time(const struct view *view, moment at, unsigned parts)
{
    if (parts & TIME_DAY) {
        html_print(view, "<time datetime=\"%s\" data-day>%s</time>", moment_format(at).text,
                   zone_date(view->zone, at).text);
        return;
    }
    html_print(view, "<time datetime=\"%s\"%s%s>", moment_format(moment_whole_second(at)).text,
               parts & TIME_DATE ? " data-date" : "", parts & TIME_ZONE ? " data-zone" : "");
    if (parts & TIME_DATE)
        html_print(view, "%s ", zone_date(view->zone, at).text);
    html_print(view, "%s", zone_clock(view->zone, at).text);
    if (parts & TIME_ZONE)
        html_print(view, " %s", zone_abbreviation(view->zone, at));
    html_print(view, "</time>");
}

/* In a shape, 0 stands for any digit. */
static bool has_shape(const char *text, const char *shape)
{
    for (; *shape; text++, shape++) {
        if (*shape == '0' ? !is_digit(*text) : *text != *shape)
            return false;
    }
    return true;
}

static bool ends_word(const char *text)
{
    if (*text == '.' || *text == ':')
        text++;
    return !*text || strchr(" ,;)", *text);
}

/* Unknown if the zone's clocks show that time never, or twice. Neither text is terminated. */
static moment moment_shown(const struct view *view, const char *date, const char *clock)
{
    moment as_utc = moment_parse(span_of(arena_format(view->arena, "%.10sT%.8sZ", date, clock)));
    moment found[2];
    if (!moment_known(as_utc) || zone_moments(view->zone, moment_to_calendar(as_utc), found) != 1)
        return MOMENT_UNKNOWN;
    return found[0];
}

struct mention {
    moment at; /* unknown if there is no time here */
    unsigned parts;
    const char *end;
};

/* A time with no date is of the same day as `previous`. */
static struct mention read_mention(const struct view *view, const char *text, moment previous)
{
    struct mention mention = {.at = MOMENT_UNKNOWN};
    bool has_date = has_shape(text, DATE_SHAPE);
    const char *clock = has_date ? text + strlen(DATE_SHAPE) : text;
    if (has_shape(clock, CLOCK_SHAPE) && ends_word(clock + strlen(CLOCK_SHAPE)))
        mention.at =
            moment_shown(view, has_date ? text : zone_date(view->zone, previous).text, clock);
    if (!moment_known(mention.at))
        return mention;

    mention.parts = has_date ? TIME_DATE : 0;
    mention.end = clock + strlen(CLOCK_SHAPE);
    const char *zone = zone_abbreviation(view->zone, mention.at);
    if (*mention.end == ' ' && text_starts_with(mention.end + 1, zone)) {
        mention.parts |= TIME_ZONE;
        mention.end += 1 + strlen(zone);
    }
    return mention;
}

void html_prose(const struct view *view, const char *text)
{
    const char *written = text;
    moment previous = view->analysis->timeline->coverage.span.from;
    for (const char *at = text; at && *at; at++) {
        if (at < written || !is_digit(*at) || (at > text && at[-1] != ' ' && at[-1] != '('))
            continue;
        struct mention mention = read_mention(view, at, previous);
        if (!moment_known(mention.at))
            continue;
        html_print(view, "%s", arena_text(view->arena, written, (size_t)(at - written)));
        html_time(view, mention.at, mention.parts);
        written = mention.end;
        previous = mention.at;
    }
    html_print(view, "%s", written);
}
