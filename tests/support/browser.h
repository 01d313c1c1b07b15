/* Opening a report in headless Chromium. */
#ifndef RC_TESTS_BROWSER_H
#define RC_TESTS_BROWSER_H

/** Lays the page out, and fails the test if it refers to another file, has a script or an invalid
 *  coordinate, or has anything that sticks out of its chart. Skips the test without Chromium.
 *  @return The page's text as the browser holds it, hover text included; valid until exit. */
const char *browser_check_page(const char *path);

#endif
