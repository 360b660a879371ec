/* The frame of a page: its head with the styles and the script, its bar, and its foot. */
#include "report/html.h"

#include "base/zone.h"
#include "report/phrase.h"

extern const struct span asset_shell_css, asset_dom_js, asset_address_js, asset_folds_js,
    asset_time_js, asset_theme_js, asset_filter_js, asset_links_js, asset_lazy_js, asset_tooltip_js,
    asset_axis_js, asset_shell_js;

static const struct span *const shell_styles[] = {&asset_shell_css, NULL};
static const struct span *const shell_scripts[] = {
    &asset_dom_js,     &asset_address_js, &asset_folds_js, &asset_time_js,
    &asset_theme_js,   &asset_filter_js,  &asset_links_js, &asset_lazy_js,
    &asset_tooltip_js, &asset_axis_js,    &asset_shell_js, NULL,
};

static void write_policy(const struct view *view, const char *policy)
{
    fprintf(view->out, "<meta http-equiv=\"Content-Security-Policy\" content=\"%s\">\n", policy);
}

static void write_styles(const struct view *view, const struct span *const *styles)
{
    for (; *styles; styles++)
        fputs((*styles)->data, view->out);
}

/* Modules cannot import each other without a request, so they share one scope instead. */
static void write_module(const struct view *view, const char *text)
{
    while (*text) {
        if (text_starts_with(text, "export "))
            text += strlen("export ");
        bool is_import = text_starts_with(text, "import ");
        int length = (int)strcspn(text, is_import ? ";" : "\n");
        if (!is_import)
            fprintf(view->out, "%.*s\n", length, text);
        text += length + (text[length] != '\0');
    }
}

static void write_modules(const struct view *view, const struct span *const *modules)
{
    for (; *modules; modules++)
        write_module(view, (*modules)->data);
}

static void write_head(const struct view *view, const struct html_page *page)
{
    html_print(view, "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n");
    write_policy(view, "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
                       "img-src data:; base-uri 'none'; form-action 'none'");
    html_print(view,
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
               "<title>%s</title>\n<link rel=\"icon\" href=\"data:,\">\n<style>\n",
               page->title);
    write_styles(view, shell_styles);
    write_styles(view, page->styles);

    /* In a strict block, a name that two modules declare is an error and not a silent choice. */
    html_print(view, "</style>\n<script>\n\"use strict\";\n{\n");
    write_modules(view, shell_scripts);
    write_modules(view, page->scripts);
    html_print(view, "}\n</script>\n");

    /* Our script has run by now, and all text from the input but the title is still to come. */
    write_policy(view, "script-src 'none'");
    html_print(view, "</head>\n");
}

static void write_controls(const struct view *view, const struct html_page *page)
{
    moment end = view->analysis ? view->analysis->timeline->coverage.span.until : MOMENT_UNKNOWN;
    int64_t offset = zone_offset(view->zone, moment_known(end) ? end : 0);
    html_print(view,
               "<div class=\"controls needs-script\">\n"
               "<input id=\"filter\" name=\"filter\" type=\"search\" aria-label=\"Filter\" "
               "placeholder=\"%s\" "
               "autocomplete=\"off\">\n"
               "<select id=\"zone\" aria-label=\"Time zone\" autocomplete=\"off\">"
               "<option data-offset=\"%d\">%s</option></select>\n"
               "<select id=\"theme\" aria-label=\"Theme\" autocomplete=\"off\">"
               "<option value=\"system\">Auto</option><option value=\"light\">Light</option>"
               "<option value=\"dark\">Dark</option></select>\n</div>\n",
               page->filter_hint, (int)(offset / SECOND), zone_name(view->zone));
}

void html_begin(const struct view *view, const struct html_page *page)
{
    write_head(view, page);
    html_print(view, "<body>\n<header class=\"bar\"><div>\n<strong>rollaudit</strong>\n<nav>");
    for (size_t i = 0; i < page->links.count; i++)
        html_print(view, "<a href=\"#%s\">%s</a> ", page->links.items[i].id,
                   page->links.items[i].label);
    html_print(view, "</nav>\n");
    write_controls(view, page);
    html_print(view, "</div><div id=\"facets\"></div><p id=\"filter-status\" "
                     "role=\"status\"></p></header>\n<main>\n");
}

void html_end(const struct view *view)
{
    html_print(view,
               "</main>\n<footer>Made by rollaudit " ROLLAUDIT_VERSION ". %s</footer>\n"
               "<div id=\"tooltip\" role=\"status\"></div>\n</body>\n</html>\n",
               phrase_configuration(view));
}
