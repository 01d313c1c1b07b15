/* An NVML for the first stand-in GPU, which draws $STAND_IN_WATTS and counts in steps of 20 ms. */
#include "model/support/clock.h"
#include "tests/device/stand_ins/faults.h"

enum {
    NOT_FOUND = 6,
};

int nvmlInit_v2(void)
{
    return FAULT();
}

int nvmlShutdown(void)
{
    return 0;
}

const char *nvmlErrorString(int result)
{
    return result == NOT_FOUND ? "Not Found" : "Not Supported";
}

int nvmlDeviceGetHandleByUUID(const char *uuid, void **device)
{
    *device = NULL;
    return g_str_equal(uuid, "GPU-00112233-4455-6677-8899-aabbccddeeff") ? 0 : NOT_FOUND;
}

int nvmlDeviceGetMigMode(void *device, unsigned *current, unsigned *pending)
{
    (void)device;
    *current = *pending = ordered("PARTITIONED", 0);
    return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *millijoules)
{
    (void)device;
    *millijoules = (unsigned long long)(50 * rc_clock_s()) * 20 * ordered("WATTS", 250);
    return FAULT();
}

int nvmlDeviceGetUtilizationRates(void *device, unsigned percent[2])
{
    (void)device;
    percent[0] = percent[1] = ordered("BUSY_PERCENT", 0);
    return 0;
}
