/* What the case studies share: their options, their kernels, and the machines to predict for. */
#ifndef CASE_STUDY_H
#define CASE_STUDY_H

#include "cli/cli.h"
#include "roofcast/advise.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(rc_advice, rc_advice_destroy)

typedef struct {
    char **devices; /* Ended by NULL; never NULL itself. */
    char *descriptors;
    double budget_s;
    rc_profile *local;  /* This machine's profile, or NULL. */
    rc_profile *target; /* The machine whose GPU is in question. */
} study;

/* Reads the shared options and the program's `own`, leaving the operands in `argv`. */
rc_status study_begin(study *s, int *argc, char ***argv, const char *operands, const char *summary,
                      const GOptionEntry *own, rc_error *err);

/* Releases `s`, prints the error if there is one, and returns the exit status. */
int study_end(study *s, rc_status status, const rc_error *err);

/* Loads `function` from `source`, a path under apps/case_studies, or else from --descriptors. */
rc_status study_load(const study *s, const char *source, const char *function, rc_descriptor **out,
                     rc_error *err);

/* A table of advice for the target machine, with a row for each call of study_advise(). */
cli_table *study_advice_table(void);
rc_status study_advise(const study *s, const rc_descriptor *descriptor, const rc_size *sizes,
                       size_t size_count, cli_table *table, rc_error *err);
void study_print_advice(const study *s, const cli_table *table);

/* The kernels compute in whole numbers, so a port must match its original exactly. */
#define STUDY_EXACT 1e-300

#endif
