/* One figure to measure, and the rounds that measure them all. */
#ifndef RC_MICROBENCH_TRIAL_H
#define RC_MICROBENCH_TRIAL_H

#include "microbench/cpu/team.h"
#include "model/profile/ceilings.h"

enum {
    RC_MAX_VISITS = 40,
    RC_HEADLINE_VISITS = 4,
    RC_MAX_RIVALS = 3,
};

typedef struct rc_trial rc_trial;

/** How a trial runs. Only `run` is timed, and only it is required. */
typedef struct {
    /** On each thread, at the start of a visit. */
    void (*prepare)(rc_trial *trial, int thread);
    /** Does the trial's `work` `repeats` times over. @return Whether the result is right. */
    bool (*run)(rc_trial *trial, int thread, size_t repeats);
    /** At the end of a visit in which each thread did `repeats` in all. @return Likewise. */
    bool (*finish)(rc_trial *trial, size_t repeats);
    /** A run uses up what was prepared, so each is one repeat, prepared anew. */
    bool single_use;
} rc_trial_method;

struct rc_trial {
    /** Its name and unit; after rc_trials_summarise also its value, spread and note. A unit of "s"
     *  gives seconds per unit of work, and any other gives work per second. */
    rc_ceiling row;
    const rc_trial_method *method;
    void *setting; /**< The method's own. */
    int threads;
    double work;   /**< In one repeat, over all threads. */
    bool balanced; /**< Take rc_team_timing's balanced time, for cores of different speeds. */
    /** The least repeats of the warm-up, where one sample is too short to settle the caches. */
    size_t warming_repeats;
    /** A roof of the roofline. Neighbours only ever lower such a rate, so its figure is its best
     *  visit; any other figure is the median. */
    bool is_roof;
    bool is_headline; /**< Gets RC_HEADLINE_VISITS in each round. */
    /** For a roof, how many kernels compete for it; 0 stands for one. */
    int rivals;
    /** A trial whose time is subtracted from this one's. It has no variant, and no row. */
    const rc_trial *baseline;

    size_t repeats; /**< In one sample; found on the first visit. */
    int rival;      /**< The one to run; after rc_trials_summarise, the best. */
    double values[RC_MAX_RIVALS][RC_MAX_VISITS];
    int visits;
    bool wrong;
};

typedef struct {
    double sample_s; /**< A timed run is lengthened until it takes this long. */
    double budget_s; /**< No round beyond the least is begun that would end after this. */
    int min_rounds, max_rounds;
} rc_schedule;

/** Prepares the trial, warms it up, and records its fastest of a few samples: a brief disturbance
 *  only ever slows a sample down. */
void rc_trial_visit(rc_trial *trial, rc_team *team, double sample_s);

/** Runs `trial->repeats` once more, as prepared by the last visit. */
rc_team_timing rc_trial_sample(rc_trial *trial, rc_team *team);

/** Visits every rc_trial of the array once per round, so that the repeats of each are spaced over
 *  the whole run. `progress` may be NULL. */
void rc_trials_run(GPtrArray *trials, rc_team *team, const rc_schedule *schedule,
                   rc_progress_fn progress, void *context);

/** Fills in each row from the visits. */
void rc_trials_summarise(GPtrArray *trials);

/** The first trial of that name, or NULL. */
rc_trial *rc_trials_find(GPtrArray *trials, const char *test, const char *variant, double x);

#endif
