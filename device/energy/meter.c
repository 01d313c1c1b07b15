/* Turns a counter that moves in steps into the power and energy of repeated work. */
#include "device/energy/meter.h"

#include "device/energy/counter.h"
#include "model/support/clock.h"
#include "model/support/error.h"

enum {
    /* RAPL steps every millisecond, and NVML up to every 100 ms. The first step after work begins
     * partly counts what went before, so measuring starts there. */
    LEAST_STEPS = 4,
    SAMPLE_PERIOD_US = 1000,
    STANDSTILL_S = 2,
};

struct rc_meter {
    rc_counter counter;
    double origin_j;
};

typedef struct {
    double time_s;
    double energy_j;
} sample;

/* A thread watches for steps, since a reading can take longer than the work. */
typedef struct {
    rc_meter *meter;
    double duration_s;
    sample first_step, last_step;
    rc_status status;
    rc_error error;
    int finished; /* Atomic; either thread sets it. */
} watch;

static rc_status start_meter(rc_counter counter, rc_meter **out, rc_error *err)
{
    rc_meter meter = {.counter = counter};
    rc_status status = counter.read(counter.state, &meter.origin_j, err);
    if (status == RC_OK)
        *out = g_memdup2(&meter, sizeof meter);
    else
        counter.close(counter.state);
    return status;
}

rc_status rc_meter_open_host(rc_meter **out, rc_error *err)
{
    rc_counter counter;
    rc_status status = rc_rapl_open(&counter, err);
    return status == RC_OK ? start_meter(counter, out, err) : status;
}

rc_status rc_meter_open(const rc_device_facts *device, rc_meter **out, rc_error *err)
{
    if (device->is_host)
        return rc_meter_open_host(out, err);
    rc_counter counter;
    rc_status status = rc_nvml_open(device, &counter, err);
    return status == RC_OK ? start_meter(counter, out, err) : status;
}

void rc_meter_close(rc_meter *meter)
{
    if (!meter)
        return;
    meter->counter.close(meter->counter.state);
    g_free(meter);
}

rc_status rc_meter_read(rc_meter *meter, double *energy_j, rc_error *err)
{
    double now_j = 0;
    rc_status status = meter->counter.read(meter->counter.state, &now_j, err);
    if (status == RC_OK)
        *energy_j = now_j - meter->origin_j;
    return status;
}

static void *watch_steps(void *context)
{
    watch *seen = context;
    seen->last_step.time_s = rc_clock_s();
    seen->status = rc_meter_read(seen->meter, &seen->last_step.energy_j, &seen->error);
    for (int steps = 0; seen->status == RC_OK && !g_atomic_int_get(&seen->finished);) {
        g_usleep(SAMPLE_PERIOD_US);
        sample now = {.time_s = rc_clock_s(), .energy_j = seen->last_step.energy_j};
        seen->status = rc_meter_read(seen->meter, &now.energy_j, &seen->error);
        if (now.energy_j > seen->last_step.energy_j) {
            seen->last_step = now;
            if (++steps == 1)
                seen->first_step = now;
            if (steps >= LEAST_STEPS && now.time_s - seen->first_step.time_s >= seen->duration_s)
                break;
        } else if (now.time_s - seen->last_step.time_s > STANDSTILL_S) {
            seen->status = RC_FAIL(&seen->error, RC_EUNAVAILABLE,
                                   "the energy counter stood still for %d s", STANDSTILL_S);
        }
    }
    g_atomic_int_set(&seen->finished, 1);
    return NULL;
}

rc_status rc_meter_measure(rc_meter *meter, rc_meter_work work, void *context, double duration_s,
                           rc_meter_reading *out, rc_error *err)
{
    watch seen = {.meter = meter, .duration_s = duration_s};
    GThread *watcher = g_thread_new("meter", watch_steps, &seen);
    double start_s = rc_clock_s();
    int64_t calls = 0;
    rc_status status;
    do {
        status = work(context, err);
        calls++;
    } while (status == RC_OK && !g_atomic_int_get(&seen.finished));
    double time_s = (rc_clock_s() - start_s) / (double)calls;
    g_atomic_int_set(&seen.finished, 1);
    g_thread_join(watcher);

    if (status != RC_OK)
        return status;
    if (seen.status != RC_OK)
        return RC_FAIL(err, seen.status, "%s", seen.error.message);
    double power_w = (seen.last_step.energy_j - seen.first_step.energy_j) /
                     (seen.last_step.time_s - seen.first_step.time_s);
    *out = (rc_meter_reading){.power_w = power_w, .energy_j = power_w * time_s, .time_s = time_s};
    return RC_OK;
}
