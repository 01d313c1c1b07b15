/* Energy counters: RAPL through powercap for the host, and NVML for NVIDIA GPUs. */
#ifndef RC_DEVICE_ENERGY_METER_H
#define RC_DEVICE_ENERGY_METER_H

#include "device/backend.h"

typedef struct rc_meter rc_meter;

/** Opens the counter of a device: RAPL if it computes on the host's cores, else NVML, which is a
 *  driver and so belongs in a child process. A meter does not survive a fork.
 *  @return RC_EUNAVAILABLE, with the reason, if the counter is absent or forbidden. */
rc_status rc_meter_open(const rc_device_facts *device, rc_meter **out, rc_error *err);

/** Opens RAPL: all packages and their memory, each counted once. A thread polls the counters so
 *  that they cannot wrap unseen. The folder is $ROOFCAST_POWERCAP, or /sys/class/powercap. */
rc_status rc_meter_open_host(rc_meter **out, rc_error *err);
void rc_meter_close(rc_meter *meter);

/** Joules since the meter was opened, as of the counter's last update. */
rc_status rc_meter_read(rc_meter *meter, double *energy_j, rc_error *err);

/** One call of the work to measure; it returns when the work is done. */
typedef rc_status (*rc_meter_work)(void *context, rc_error *err);

typedef struct {
    double power_w;
    double energy_j; /**< Per call. */
    double time_s;   /**< Per call. */
} rc_meter_reading;

/** Repeats `work` for `duration_s` or more, and until the counter has moved often enough to
 *  resolve it. @return The work's failure, or RC_EUNAVAILABLE if the counter stands still. */
rc_status rc_meter_measure(rc_meter *meter, rc_meter_work work, void *context, double duration_s,
                           rc_meter_reading *out, rc_error *err);

#endif
