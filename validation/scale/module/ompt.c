/* An OMPT tool: each OpenMP parallel region becomes a region, without the time that its threads
 * wait at barriers, for tasks and for locks. */
#include <omp-tools.h>
#include <stdlib.h>

#include "roofcast/status.h"
#include "validation/scale/module/recorder.h"

RC_API ompt_start_tool_result_t *ompt_start_tool(unsigned int version, const char *runtime);

static void set_waiting(bool waiting)
{
    rc_recorder *recorder = rc_recorder_get();
    if (recorder)
        rc_recorder_set_waiting(recorder, waiting);
}

static void on_parallel_begin(ompt_data_t *task, const ompt_frame_t *frame, ompt_data_t *parallel,
                              unsigned int threads, int flags, const void *address)
{
    (void)task, (void)frame, (void)threads, (void)flags;
    rc_recorder *recorder = rc_recorder_get();
    parallel->ptr = recorder ? rc_recorder_find(recorder, NULL, address) : NULL;
}

/* A worker hears of a region's end only when the next one starts. It has been waiting all that
 * time, so its useful time is right; the region's own time is that of the team's leader. */
static void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
                             ompt_data_t *task, unsigned int threads, unsigned int index, int flags)
{
    (void)task, (void)threads;
    rc_recorder *recorder = rc_recorder_get();
    if (!recorder || ((unsigned)flags & ompt_task_initial))
        return;
    if (endpoint == ompt_scope_begin)
        rc_recorder_enter(recorder, parallel->ptr, index == 0);
    else if (recorder->depth > 0)
        rc_recorder_leave(recorder);
}

/* A task's value says whether it is waiting, since its thread may run others in the meantime. */
static void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
                    ompt_data_t *task, const void *address)
{
    (void)kind, (void)parallel, (void)address;
    if (task)
        task->value = endpoint == ompt_scope_begin;
    set_waiting(endpoint == ompt_scope_begin);
}

static void on_task_switch(ompt_data_t *prior, ompt_task_status_t status, ompt_data_t *next)
{
    (void)prior, (void)status;
    if (next)
        set_waiting(next->value != 0);
}

/* A test of a lock does not wait, and a nested lock's owner never hears that it has it again. */
static void on_mutex_wanted(ompt_mutex_t kind, unsigned int hint, unsigned int implementation,
                            ompt_wait_id_t id, const void *address)
{
    (void)hint, (void)implementation, (void)id, (void)address;
    if (kind == ompt_mutex_lock || kind == ompt_mutex_critical || kind == ompt_mutex_ordered)
        set_waiting(true);
}

static void on_mutex_acquired(ompt_mutex_t kind, ompt_wait_id_t id, const void *address)
{
    (void)kind, (void)id, (void)address;
    set_waiting(false);
}

static int initialize(ompt_function_lookup_t lookup, int device, ompt_data_t *tool)
{
    (void)device, (void)tool;
    ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
    set(ompt_callback_parallel_begin, (ompt_callback_t)on_parallel_begin);
    set(ompt_callback_implicit_task, (ompt_callback_t)on_implicit_task);
    set(ompt_callback_sync_region_wait, (ompt_callback_t)on_wait);
    set(ompt_callback_task_schedule, (ompt_callback_t)on_task_switch);
    set(ompt_callback_mutex_acquire, (ompt_callback_t)on_mutex_wanted);
    set(ompt_callback_mutex_acquired, (ompt_callback_t)on_mutex_acquired);
    return 1;
}

static void finalize(ompt_data_t *tool)
{
    (void)tool;
}

ompt_start_tool_result_t *ompt_start_tool(unsigned int version, const char *runtime)
{
    (void)version, (void)runtime;
    static ompt_start_tool_result_t tool = {.initialize = initialize, .finalize = finalize};
    return getenv(RC_TALLY_OMPT_VARIABLE) ? &tool : NULL;
}
