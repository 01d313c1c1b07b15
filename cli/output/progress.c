/* Progress on standard error: a bar on a terminal, and nothing elsewhere. */
#include "cli/output/progress.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/message.h"

#define ERASE_LINE "\r\033[K"

static bool on_terminal(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void cli_progress(double fraction, const char *stage, void *context)
{
    (void)context;
    if (!on_terminal())
        return;
    static const char bar[] = "########################";
    int bar_width = sizeof bar - 1;
    fraction = fmin(fmax(fraction, 0), 1);
    g_autofree char *name = g_strdelimit(cli_printable(stage ? stage : ""), "\n\t", ' ');
    g_autofree char *line = g_strdup_printf("[%-*.*s] %3.0f%% %s", bar_width,
                                            (int)(fraction * bar_width), bar, 100 * fraction, name);

    /* A line that wrapped could not be erased. */
    struct winsize window = {0};
    long room =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
    if (g_utf8_strlen(line, -1) >= room)
        *g_utf8_offset_to_pointer(line, room - 1) = '\0';
    fprintf(stderr, ERASE_LINE "%s", line);
}

void cli_progress_end(void)
{
    if (on_terminal())
        fputs(ERASE_LINE, stderr);
}
