/* A pool of pinned threads with a spinning start line. */
#include "microbench/cpu/team.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "model/support/clock.h"
#include "model/support/error.h"

/* Threads spin long enough to bridge two samples of one trial, so that cores do not idle between
 * them. Gathering a larger team takes longer. */
static const double SPIN_S = 100e-6, SPIN_PER_THREAD_S = 2e-6;

enum {
    MAX_CPUS = 1 << 14,
};

typedef struct {
    rc_team *team;
    int index;
    pthread_t thread;
    sem_t go;
    bool correct;
    double start_s, end_s;
} member;

struct rc_team {
    const rc_topology *topology;
    cpu_set_t *caller_affinity;
    member *members;
    int size;
    atomic_bool pinned;

    rc_team_job job; /* NULL ends the threads. */
    void *context;
    int threads;
    atomic_int arrived;
    sem_t done;
};

static void wait_for(const rc_team *team, sem_t *signal)
{
    double until_s = rc_clock_s() + SPIN_S + SPIN_PER_THREAD_S * team->topology->threads;
    while (rc_clock_s() < until_s)
        if (sem_trywait(signal) == 0)
            return;
    while (sem_wait(signal) != 0)
        continue; /* Interrupted by a signal. */
}

static void do_part(member *self)
{
    rc_team *team = self->team;
    atomic_fetch_add(&team->arrived, 1);
    double until_s = rc_clock_s() + SPIN_S;
    while (atomic_load(&team->arrived) < team->threads)
        if (!atomic_load(&team->pinned) && rc_clock_s() > until_s)
            sched_yield(); /* The missing thread may be waiting for this very core. */
    self->start_s = rc_clock_s();
    self->correct = team->job(team->context, self->index);
    self->end_s = rc_clock_s();
}

static void pin(rc_team *team, int index)
{
    if (!rc_topology_pin(team->topology, index))
        atomic_store(&team->pinned, false);
}

static void *serve(void *argument)
{
    member *self = argument;
    rc_team *team = self->team;
    pin(team, self->index);
    sem_post(&team->done);
    for (wait_for(team, &self->go); team->job; wait_for(team, &self->go)) {
        do_part(self);
        sem_post(&team->done);
    }
    return NULL;
}

rc_status rc_team_create(const rc_topology *topology, rc_team **out, rc_error *err)
{
    rc_team *team = g_new0(rc_team, 1);
    team->topology = topology;
    team->caller_affinity = g_malloc0(CPU_ALLOC_SIZE(MAX_CPUS));
    sched_getaffinity(0, CPU_ALLOC_SIZE(MAX_CPUS), team->caller_affinity);
    team->members = g_new0(member, (unsigned)topology->threads);
    team->members[0].team = team;
    atomic_init(&team->pinned, true);
    sem_init(&team->done, 0, 0);
    for (team->size = 1; team->size < topology->threads; team->size++) {
        member *next = &team->members[team->size];
        *next = (member){.team = team, .index = team->size};
        sem_init(&next->go, 0, 0);
        int cause = pthread_create(&next->thread, NULL, serve, next);
        if (cause != 0) {
            rc_team_destroy(team);
            return RC_FAIL(err, RC_EUNAVAILABLE, "cannot start %d threads: %s", topology->threads,
                           g_strerror(cause));
        }
        wait_for(team, &team->done);
    }
    pin(team, 0);
    *out = team;
    return RC_OK;
}

void rc_team_destroy(rc_team *team)
{
    if (!team)
        return;
    team->job = NULL;
    for (int i = 1; i < team->size; i++) {
        sem_post(&team->members[i].go);
        pthread_join(team->members[i].thread, NULL);
        sem_destroy(&team->members[i].go);
    }
    rc_team_unpin_caller(team);
    sem_destroy(&team->done);
    g_free(team->caller_affinity);
    g_free(team->members);
    g_free(team);
}

bool rc_team_is_pinned(const rc_team *team)
{
    return atomic_load(&team->pinned);
}

void rc_team_unpin_caller(const rc_team *team)
{
    sched_setaffinity(0, CPU_ALLOC_SIZE(MAX_CPUS), team->caller_affinity);
}

rc_team_timing rc_team_run(rc_team *team, int threads, rc_team_job job, void *context)
{
    g_assert(threads >= 1 && threads <= team->size);
    team->job = job;
    team->context = context;
    team->threads = threads;
    atomic_store(&team->arrived, 0);
    for (int i = 1; i < threads; i++)
        sem_post(&team->members[i].go);
    do_part(&team->members[0]);
    for (int i = 1; i < threads; i++)
        wait_for(team, &team->done);

    bool correct = true;
    double start_s = INFINITY, end_s = -INFINITY, parts_per_s = 0;
    for (const member *part = team->members; part < team->members + threads; part++) {
        correct = correct && part->correct;
        start_s = fmin(start_s, part->start_s);
        end_s = fmax(end_s, part->end_s);
        parts_per_s += 1 / (part->end_s - part->start_s);
    }
    return (rc_team_timing){correct, end_s - start_s, threads / parts_per_s};
}
