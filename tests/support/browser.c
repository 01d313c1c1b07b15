/* Opening a report in headless Chromium. */
#include "tests/support/browser.h"

#include <string.h>

#include "tests/support/check.h"

/* Replaces the page with its faults, then its text, percent-encoded so that it comes back whole. */
static const char inspector[] =
    "<script>\n"
    "const faults = [];\n"
    "const me = document.currentScript;\n"
    "me.remove();\n"
    "for (const e of document.querySelectorAll('script,link,img,iframe,[src],[href]'))\n"
    "  faults.push('not self-contained: ' + e.outerHTML);\n"
    "for (const e of document.querySelectorAll('details')) e.open = true;\n"
    "for (const chart of document.querySelectorAll('figure > svg')) {\n"
    "  const frame = chart.getBoundingClientRect();\n"
    "  for (const e of chart.querySelectorAll('text,rect,path,polyline')) {\n"
    "    const box = e.getBoundingClientRect();\n"
    "    if ([...e.attributes].some(a => /nan|inf/i.test(a.value)))\n"
    "      faults.push('invalid coordinate: ' + e.outerHTML);\n"
    "    if (box.width + box.height > 0 && (box.left < frame.left - 3 ||\n"
    "        box.right > frame.right + 3 || box.top < frame.top - 3 ||\n"
    "        box.bottom > frame.bottom + 3))\n"
    "      faults.push('outside its chart: ' + e.outerHTML);\n"
    "  }\n"
    "}\n"
    "const text = faults.join('\\n') + '\\f' + document.body.textContent;\n"
    "document.documentElement.textContent = 'INSPECTED:' + encodeURIComponent(text);\n"
    "</script>\n";

/* A copy of the page that may run the inspector, which its own policy forbids. */
static char *inspected_copy_uri(const char *path)
{
    g_autofree char *original = NULL;
    assert_true(g_file_get_contents(path, &original, NULL, NULL));
    g_autoptr(GString) html = g_string_new(original);
    assert_int_equal(g_string_replace(html, "default-src 'none';",
                                      "default-src 'none';script-src 'unsafe-inline';", 1),
                     1);
    g_string_append(html, inspector);
    return g_filename_to_uri(scratch_file("inspected.html", html->str), NULL, NULL);
}

static const char *find_chromium(void)
{
    g_autofree char *program = g_find_program_in_path("chromium");
    return g_intern_string(program);
}

const char *browser_check_page(const char *path)
{
    const char *chromium = find_chromium();
    if (!chromium)
        skip();
    g_autofree char *uri = inspected_copy_uri(path);
    g_autofree char *profile =
        g_strconcat("--user-data-dir=", scratch_file("chromium", NULL), NULL);
    /* Chromium's sandbox refuses to start as root, which is how containers run tests. */
    const char *argv[] = {chromium,
                          "--headless",
                          "--no-sandbox",
                          "--disable-gpu",
                          "--disable-background-networking",
                          "--host-resolver-rules=MAP * ~NOTFOUND",
                          "--window-size=1280,900",
                          profile,
                          "--dump-dom",
                          uri,
                          NULL};
    g_autofree char *dom = NULL;
    g_autofree char *messages = NULL;
    assert_true(g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &dom,
                             &messages, NULL, NULL));
    const char *start = strstr(dom, ">INSPECTED:");
    if (!start)
        check_fail(__FILE__, __LINE__, "Chromium did not open the page: %s", messages);
    start = strchr(start, ':') + 1;
    g_autofree char *report = g_uri_unescape_segment(start, strchr(start, '<'), NULL);
    if (report[0] != '\f')
        check_fail(__FILE__, __LINE__, "%.*s", (int)strcspn(report, "\f"), report);
    return g_intern_string(report + 1);
}
