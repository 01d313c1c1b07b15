/* An NVIDIA board's energy and utilisation, from NVML. */
#include "device/energy/counter.h"

#include "device/loader.h"
#include "model/support/error.h"

typedef struct {
    int (*nvmlInit_v2)(void);
    int (*nvmlShutdown)(void);
    const char *(*nvmlErrorString)(int result);
    int (*nvmlDeviceGetHandleByUUID)(const char *uuid, void **device);
    int (*nvmlDeviceGetMigMode)(void *device, unsigned *current, unsigned *pending);
    int (*nvmlDeviceGetTotalEnergyConsumption)(void *device, unsigned long long *millijoules);
    int (*nvmlDeviceGetUtilizationRates)(void *device, unsigned kernel_and_memory_percent[2]);
    void *device;
} board;

static const rc_symbol symbols[] = {
    RC_SYMBOL(board, nvmlInit_v2),
    RC_SYMBOL(board, nvmlShutdown),
    RC_SYMBOL(board, nvmlErrorString),
    RC_SYMBOL(board, nvmlDeviceGetHandleByUUID),
    RC_SYMBOL(board, nvmlDeviceGetMigMode),
    RC_SYMBOL(board, nvmlDeviceGetTotalEnergyConsumption),
    RC_SYMBOL(board, nvmlDeviceGetUtilizationRates),
    {0},
};

static const rc_library library = {
    .what = "NVML",
    .variable = "ROOFCAST_NVML",
    .files = (const char *const[]){"libnvidia-ml.so.1", NULL},
    .remedy = "only NVIDIA GPUs have their energy read: install their driver",
    .symbols = symbols,
};

static rc_status check(const board *gpu, int result, const char *action, rc_error *err)
{
    return result == 0 ? RC_OK
                       : RC_FAIL(err, RC_EUNAVAILABLE, "NVML cannot %s: %s", action,
                                 gpu->nvmlErrorString(result));
}

/* By UUID, since NVML numbers GPUs in another order than CUDA and OpenCL do. */
static rc_status find_board(const rc_device_facts *device, board *gpu, rc_error *err)
{
    rc_status status = rc_library_load(&library, gpu, err);
    if (status == RC_OK)
        status = check(gpu, gpu->nvmlInit_v2(), "start", err);
    if (status != RC_OK)
        return status;

    g_autoptr(GString) uuid = g_string_new("GPU");
    for (int i = 0; i < 16; i++)
        g_string_append_printf(uuid, "%s%02x", i % 2 == 0 && i != 2 && i <= 10 ? "-" : "",
                               device->uuid[i]);
    status =
        check(gpu, gpu->nvmlDeviceGetHandleByUUID(uuid->str, &gpu->device), "find this GPU", err);
    unsigned partitioned = 0, pending = 0;
    if (status == RC_OK && gpu->nvmlDeviceGetMigMode(gpu->device, &partitioned, &pending) == 0 &&
        partitioned)
        status = RC_FAIL(err, RC_EUNAVAILABLE,
                         "the GPU is partitioned (MIG), and its counters cover the whole board");
    if (status != RC_OK)
        gpu->nvmlShutdown();
    return status;
}

static rc_status nvml_read(void *state, double *energy_j, rc_error *err)
{
    const board *gpu = state;
    unsigned long long energy_mj = 0;
    int result = gpu->nvmlDeviceGetTotalEnergyConsumption(gpu->device, &energy_mj);
    if (result == 0)
        *energy_j = 1e-3 * (double)energy_mj;
    return check(gpu, result, "read this GPU's energy", err);
}

static void nvml_close(void *state)
{
    board *gpu = state;
    gpu->nvmlShutdown();
    g_free(gpu);
}

rc_status rc_nvml_open(const rc_device_facts *device, rc_counter *out, rc_error *err)
{
    board gpu;
    rc_status status = find_board(device, &gpu, err);
    if (status == RC_OK)
        *out = (rc_counter){
            .read = nvml_read, .close = nvml_close, .state = g_memdup2(&gpu, sizeof gpu)};
    return status;
}

rc_status rc_nvml_utilisation(const rc_device_facts *device, double *fraction, rc_error *err)
{
    board gpu;
    rc_status status = find_board(device, &gpu, err);
    if (status != RC_OK)
        return status;
    unsigned percent[2] = {0};
    status = check(&gpu, gpu.nvmlDeviceGetUtilizationRates(gpu.device, percent),
                   "read this GPU's utilisation", err);
    if (status == RC_OK)
        *fraction = 0.01 * percent[0];
    gpu.nvmlShutdown();
    return status;
}
