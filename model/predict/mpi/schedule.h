/* One rank's program as work and communication in order, loop by loop. */
#ifndef RC_PREDICT_MPI_SCHEDULE_H
#define RC_PREDICT_MPI_SCHEDULE_H

#include "model/predict/mpi/cost.h"
#include "model/workload/workload.h"

typedef struct {
    const rc_stmt *stmt;
    int last_id;  /**< Of the statements that it may overlap. */
    double count; /**< Executions in the whole call. */
    double neighbours, imbalance, moves_every;
    rc_step_cost costs[RC_MPI_FORM_COUNT]; /**< Means over the executions. */
} rc_mpi_step;

typedef enum {
    RC_EVENT_WORK,
    RC_EVENT_START,
    RC_EVENT_FINISH,
} rc_event_kind;

typedef struct {
    rc_event_kind kind;
    double position; /**< In the program. */
    double work_s;   /**< Of a rank with the mean load, over the whole call. */
    /** The step that starts or finishes; for work, the one whose imbalance it has, or NULL. */
    const rc_mpi_step *step;
} rc_event;

/** A loop that communicates, or what lies outside all such loops. */
typedef struct {
    double rounds;
    GArray *events; /**< Of rc_event, in order. */
} rc_cycle;

typedef struct {
    GPtrArray *cycles; /**< Of rc_cycle *. */
    double compute_s;
    double compute_j; /**< One rank's, above the idle node's. */
} rc_schedule_plan;

/** Builds the plan in `arena`. @return RC_EINVAL for a step whose formulas are out of range. */
rc_status rc_mpi_schedule(rc_arena *arena, rc_mpi_job *job, const rc_workload *workload,
                          rc_schedule_plan *plan, rc_error *err);

/** Plays a cycle out on the job's ranks: its time, and the mean time spent moving data. */
rc_mpi_times rc_mpi_replay(const rc_cycle *cycle, int ranks, rc_mpi_form form);

#endif
