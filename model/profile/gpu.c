/* The time of a copy over a GPU's link. */
#include "model/profile/gpu.h"

#include <math.h>

double rc_transfer_s(const rc_transfer_cost *transfer, double bytes)
{
    const rc_curve *times = &transfer->time_s_by_bytes;
    if (times->count == 0)
        return transfer->latency_s.value + bytes / transfer->bytes_per_s.value;
    double beyond = fmax(0, bytes - times->x[times->count - 1]);
    return rc_curve_at(times, bytes) + beyond / transfer->bytes_per_s.value;
}
