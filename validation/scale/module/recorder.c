/* The marks: a stack of open regions for each thread, and tallies of bounded size. */
#include "validation/scale/module/recorder.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "model/support/random.h"
#include "roofcast/region.h"

enum {
    MAX_NAME_BYTES = 255
};

/* NULL unless the program uses OpenMP. */
extern int omp_in_parallel(void) __attribute__((weak));

static struct {
    char *folder; /* NULL outside a sweep. */
    pthread_mutex_t lock;
    pthread_key_t thread_exit;
    rc_mark root;
    size_t mark_count;
    rc_recorder *recorders[RC_TALLY_MAX_THREADS];
    size_t recorder_count;
    atomic_ulong dropped, unmatched;
    /* The first thread's open region, which other threads' outermost regions lie within. */
    _Alignas(64) _Atomic(rc_mark *) context;
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local rc_recorder *own;

/* ---- Threads ---- */

/* A new thread takes over the recorder of one that has ended, so that a program which starts its
 * threads afresh for each step has as many workers as run at once. */
static rc_recorder *claim_recorder(void)
{
    pthread_mutex_lock(&shared.lock);
    size_t number = 0;
    while (number < shared.recorder_count && shared.recorders[number]->in_use)
        number++;
    if (number == shared.recorder_count && number < RC_TALLY_MAX_THREADS) {
        shared.recorders[number] = calloc(1, sizeof(rc_recorder));
        shared.recorder_count += shared.recorders[number] != NULL;
    }
    rc_recorder *recorder = number < shared.recorder_count ? shared.recorders[number] : NULL;
    if (recorder) {
        recorder->number = number;
        recorder->in_use = true;
        pthread_setspecific(shared.thread_exit, recorder);
    } else {
        shared.dropped++;
    }
    pthread_mutex_unlock(&shared.lock);
    return recorder;
}

rc_recorder *rc_recorder_get(void)
{
    if (!own && shared.folder)
        own = claim_recorder();
    return own;
}

static void close_regions(rc_recorder *recorder)
{
    for (size_t depth = recorder->depth; depth > 0; depth--) {
        const rc_mark *mark = depth <= RC_TALLY_MAX_DEPTH ? recorder->frames[depth - 1].mark : NULL;
        shared.unmatched += mark && mark->name;
        rc_recorder_leave(recorder);
    }
    recorder->waiting_since_ns = 0;
}

static void release_recorder(void *ended)
{
    rc_recorder *recorder = ended;
    pthread_mutex_lock(&shared.lock);
    close_regions(recorder);
    recorder->in_use = recorder->number == 0;
    pthread_mutex_unlock(&shared.lock);
    own = NULL;
}

/* ---- The tree ---- */

static bool is_named(const rc_mark *mark, const char *name, const void *address)
{
    if (!name)
        return !mark->name && mark->address == address;
    return mark->name && strncmp(mark->name, name, MAX_NAME_BYTES) == 0;
}

static rc_mark *child_of(rc_mark *parent, const char *name, const void *address)
{
    rc_mark *child = parent->first_child;
    while (child && !is_named(child, name, address))
        child = child->next_sibling;
    return child;
}

static rc_mark *add_child(rc_mark *parent, const char *name, const void *address)
{
    pthread_mutex_lock(&shared.lock);
    rc_mark *child = child_of(parent, name, address);
    size_t name_bytes = name ? strnlen(name, MAX_NAME_BYTES) : 0;
    if (!child && shared.mark_count < RC_TALLY_MAX_REGIONS) {
        child = calloc(1, sizeof *child + name_bytes + 1);
        if (child) {
            child->parent = parent;
            child->name = name ? memcpy(child + 1, name, name_bytes) : NULL;
            child->address = address;
            child->index = ++shared.mark_count;
            child->next_sibling = parent->first_child;
            parent->first_child = child;
        }
    }
    pthread_mutex_unlock(&shared.lock);
    return child;
}

static bool in_openmp_team(void)
{
    return omp_in_parallel && omp_in_parallel();
}

/* The parent of another thread's outermost region. Within an OpenMP team it is known exactly. With
 * plain threads the first may be a worker too, and so be in this region, or in one beside it. */
static rc_mark *inherited_parent(const char *name)
{
    rc_mark *context = shared.context;
    if (!name || in_openmp_team())
        return context;
    for (rc_mark *mark = context; mark->parent; mark = mark->parent)
        if (mark->shared || is_named(mark, name, NULL))
            context = mark->parent;
    if (context->parent && !child_of(context, name, NULL) && child_of(context->parent, name, NULL))
        return context->parent;
    return context;
}

rc_mark *rc_recorder_find(rc_recorder *recorder, const char *name, const void *address)
{
    if (recorder->depth >= RC_TALLY_MAX_DEPTH)
        return NULL;
    rc_mark *parent = recorder->depth    ? recorder->frames[recorder->depth - 1].mark
                      : recorder->number ? inherited_parent(name)
                                         : &shared.root;
    if (!parent)
        return NULL;
    /* A name's address is only a hint, since its buffer may hold another name by now. */
    size_t hint = ((uintptr_t)name + (uintptr_t)address + 31 * parent->index) % RC_RECENT_MARKS;
    rc_mark *mark = recorder->recent[hint];
    if (mark && mark->parent == parent && is_named(mark, name, address))
        return mark;
    mark = child_of(parent, name, address);
    recorder->recent[hint] = mark ? mark : add_child(parent, name, address);
    return recorder->recent[hint];
}

/* ---- Visits ---- */

/* Which of two neighbouring samples survives at `level`. It is the same on every thread, so that
 * they keep the same visits, and random, so that no period in the program is favoured. */
static uint64_t survivor(unsigned level, uint64_t slot)
{
    return 2 * slot + (rc_random_bits(level, slot) & 1U);
}

static void keep_sample(rc_account *account, uint64_t useful_ns)
{
    rc_tally *tally = &account->tally;
    account->samples_ns[tally->sample_count++] = (float)useful_ns;
    if (tally->sample_count == RC_TALLY_SAMPLES) {
        account->level++;
        tally->sample_count /= 2;
        for (size_t slot = 0; slot < tally->sample_count; slot++)
            account->samples_ns[slot] = account->samples_ns[survivor(account->level, slot)];
    }
    account->next_sampled = tally->sample_count;
    for (unsigned level = account->level; level > 0; level--)
        account->next_sampled = survivor(level, account->next_sampled);
}

static uint64_t waited_until(const rc_recorder *recorder, uint64_t now_ns)
{
    return recorder->waited_ns +
           (recorder->waiting_since_ns ? now_ns - recorder->waiting_since_ns : 0);
}

void rc_recorder_set_waiting(rc_recorder *recorder, bool waiting)
{
    if (waiting == (recorder->waiting_since_ns != 0))
        return;
    uint64_t now_ns = rc_now_ns();
    recorder->waited_ns = waited_until(recorder, now_ns);
    recorder->waiting_since_ns = waiting ? now_ns : 0;
}

static void publish_context(const rc_recorder *recorder, rc_mark *mark)
{
    if (recorder->number == 0 && !in_openmp_team())
        atomic_store_explicit(&shared.context, mark, memory_order_release);
}

void rc_recorder_enter(rc_recorder *recorder, rc_mark *mark, bool leads)
{
    if (mark && !recorder->accounts[mark->index]) {
        recorder->accounts[mark->index] = calloc(1, sizeof(rc_account));
        if (recorder->number)
            mark->shared = true;
    }
    if (recorder->depth >= RC_TALLY_MAX_DEPTH || (mark && !recorder->accounts[mark->index]))
        mark = NULL;
    if (!mark)
        shared.dropped++;
    else if (mark->name)
        publish_context(recorder, mark);
    if (recorder->depth++ >= RC_TALLY_MAX_DEPTH)
        return;
    uint64_t now_ns = rc_now_ns();
    recorder->frames[recorder->depth - 1] =
        (rc_frame){mark, now_ns, waited_until(recorder, now_ns), leads};
}

void rc_recorder_leave(rc_recorder *recorder)
{
    uint64_t now_ns = rc_now_ns();
    if (recorder->depth == 0) {
        shared.unmatched++;
        return;
    }
    recorder->depth--;
    if (recorder->depth >= RC_TALLY_MAX_DEPTH || !recorder->frames[recorder->depth].mark)
        return;
    const rc_frame *frame = &recorder->frames[recorder->depth];
    rc_account *account = recorder->accounts[frame->mark->index];
    rc_tally *tally = &account->tally;
    uint64_t elapsed_ns = now_ns - frame->start_ns;
    uint64_t useful_ns = elapsed_ns - (waited_until(recorder, now_ns) - frame->waited_before_ns);
    /* To the regions around a team, its leader's waiting is part of the time that the team takes.
     */
    if (frame->leads)
        recorder->waited_ns = frame->waited_before_ns;
    if (tally->visits == 0) {
        account->mark = frame->mark;
        tally->thread = recorder->number;
        tally->first_ns = frame->start_ns;
    }
    tally->last_ns = now_ns;
    tally->useful_ns += useful_ns;
    tally->led_ns += frame->leads ? elapsed_ns : 0;
    if (tally->visits++ == account->next_sampled)
        keep_sample(account, useful_ns);
    if (frame->mark->name)
        publish_context(recorder, frame->mark->parent);
}

void rc_region_begin(const char *name)
{
    rc_recorder *recorder = rc_recorder_get();
    if (recorder)
        rc_recorder_enter(recorder, rc_recorder_find(recorder, name && *name ? name : "?", NULL),
                          false);
}

void rc_region_end(void)
{
    rc_recorder *recorder = rc_recorder_get();
    if (recorder)
        rc_recorder_leave(recorder);
}

/* ---- The process ---- */

/* A forked copy holds its parent's tallies, and must not report them a second time. */
static void stop_recording(void)
{
    shared.folder = NULL;
    own = NULL;
}

__attribute__((constructor)) static void start(void)
{
    const char *folder = getenv(RC_TALLY_FOLDER_VARIABLE);
    if (!folder || pthread_key_create(&shared.thread_exit, release_recorder) != 0)
        return;
    shared.context = &shared.root;
    shared.folder = strdup(folder);
    pthread_atfork(NULL, NULL, stop_recording);
    rc_recorder_get();
}

/* OpenMP's workers are still in their last barrier at this point, so their regions are open. */
__attribute__((destructor)) static void finish(void)
{
    if (!shared.folder)
        return;
    pthread_mutex_lock(&shared.lock);
    for (size_t i = 0; i < shared.recorder_count; i++)
        if (shared.recorders[i] == own || shared.recorders[i]->waiting_since_ns)
            close_regions(shared.recorders[i]);
    if (shared.mark_count || shared.unmatched)
        rc_recorders_save(
            shared.folder, shared.recorders, shared.recorder_count,
            (rc_tally_header){.dropped = shared.dropped, .unmatched = shared.unmatched});
    pthread_mutex_unlock(&shared.lock);
}
