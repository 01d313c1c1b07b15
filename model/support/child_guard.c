/* Forks the guard and its worker. A parent-death signal alone would not do: it does not reach what
 * the worker starts, such as a compiler's passes. */
#include "model/support/child_guard.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "model/support/clock.h"
#include "model/support/file.h"

/* A process stuck inside a driver ignores even SIGKILL, and must not hold the caller for ever. */
static const double REAPING_LIMIT_S = 5;

static void keep_only(const int ends[RC_PIPE_COUNT])
{
    int moved[RC_PIPE_COUNT];
    for (int i = 0; i < RC_PIPE_COUNT; i++)
        moved[i] = fcntl(i ? ends[i] : open("/dev/null", O_RDONLY), F_DUPFD, RC_PIPE_COUNT);
    for (int i = 0; i < RC_PIPE_COUNT; i++)
        if (moved[i] < 0 || dup2(moved[i], i) < 0)
            _exit(EXIT_FAILURE);
    closefrom(RC_PIPE_COUNT);
    fcntl(RC_PIPE_MESSAGES, F_SETFD, FD_CLOEXEC);
}

/* If the worker calls exit(), the caller's own exit handlers and buffered output must not run. */
static void exit_at_once(int status, void *unused)
{
    (void)unused;
    _exit(status);
}

static void become_worker(void)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(RC_PIPE_ENDING);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    on_exit(exit_at_once, NULL);
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Leaves the worker unreaped, so that its id still names its group. Returns whether it ended. */
static bool await_end(pid_t worker, const sigset_t *signals)
{
    siginfo_t ended = {0};
    while (!ended.si_pid && sigwaitinfo(signals, NULL) != SIGTERM)
        waitid(P_PID, (id_t)worker, &ended, WEXITED | WNOHANG | WNOWAIT);
    return ended.si_pid != 0;
}

static int kill_group(pid_t worker, const sigset_t *signals)
{
    int worker_status = SIGKILL;
    kill(-worker, SIGKILL);
    kill(worker, SIGKILL);
    for (double deadline_s = rc_clock_s() + REAPING_LIMIT_S; rc_clock_s() < deadline_s;) {
        int status = 0;
        pid_t reaped = waitpid(-worker, &status, WNOHANG);
        if (reaped < 0)
            break;
        if (reaped == worker)
            worker_status = status;
        if (reaped == 0)
            sigtimedwait(signals, NULL, &(struct timespec){.tv_nsec = 10000000});
    }
    return worker_status;
}

static _Noreturn void guard(pid_t caller, void (*work)(const void *), const void *context,
                            const char *scratch_folder)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != caller)
        _exit(EXIT_FAILURE);

    double start_s = rc_clock_s();
    pid_t worker = fork();
    if (worker < 0)
        _exit(EXIT_FAILURE);
    if (worker == 0) {
        become_worker();
        work(context);
        _exit(EXIT_SUCCESS);
    }
    setpgid(worker, worker);
    bool ended = await_end(worker, &signals);
    rc_ending ending = {.wall_s = rc_clock_s() - start_s};
    ending.wait_status = kill_group(worker, &signals);
    if (scratch_folder && !ended)
        rc_folder_remove(scratch_folder);
    _exit(write(RC_PIPE_ENDING, &ending, sizeof ending) < 0 ? EXIT_FAILURE : EXIT_SUCCESS);
}

pid_t rc_guard_start(void (*work)(const void *context), const void *context,
                     const char *scratch_folder, int pipes[RC_PIPE_COUNT])
{
    int write_ends[RC_PIPE_COUNT] = {-1};
    int opened = 1;
    pipes[0] = -1;
    for (int ends[2]; opened < RC_PIPE_COUNT && pipe2(ends, O_CLOEXEC) == 0; opened++) {
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        pipes[opened] = ends[0];
        write_ends[opened] = ends[1];
    }

    /* The guard starts with all signals blocked, so that none of the caller's handlers runs. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t caller = getpid();
    pid_t id = opened == RC_PIPE_COUNT ? fork() : -1;
    if (id == 0) {
        keep_only(write_ends);
        guard(caller, work, context, scratch_folder);
    }
    int cause = errno;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    for (int i = 1; i < opened; i++) {
        close(write_ends[i]);
        if (id < 0)
            close(pipes[i]);
    }
    errno = cause;
    return id;
}
