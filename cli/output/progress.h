/* Progress on standard error: a bar on a terminal, and nothing elsewhere. */
#ifndef CLI_OUTPUT_PROGRESS_H
#define CLI_OUTPUT_PROGRESS_H

/** An rc_progress_fn; `context` is not used. */
void cli_progress(double fraction, const char *stage, void *context);

/** Erases the bar. Call it before printing anything else. */
void cli_progress_end(void);

#endif
