/* Selects the stand-in drivers through the environment, and restores it. */
#include "tests/support/stand_in.h"

#include "device/discover.h"

static GHashTable *originals;

void stand_in_set(const char *variable, const char *value)
{
    if (!originals)
        originals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!g_hash_table_contains(originals, variable))
        g_hash_table_insert(originals, g_strdup(variable), g_strdup(g_getenv(variable)));
    g_setenv(variable, value, TRUE);
}

static void restore(void *variable, void *value, void *unused)
{
    (void)unused;
    if (value)
        g_setenv(variable, value, TRUE);
    else
        g_unsetenv(variable);
}

int stand_in_reset(void **state)
{
    (void)state;
    if (originals)
        g_hash_table_foreach(originals, restore, NULL);
    g_clear_pointer(&originals, g_hash_table_unref);
    return 0;
}

void stand_in_order(const char *name, const char *value)
{
    g_autofree char *variable = g_strconcat("STAND_IN_", name, NULL);
    stand_in_set(variable, value);
}

void stand_in_nvidia(void)
{
    const char *library = RC_BINARY_DIR "/libstand_in_nvidia.so";
    stand_in_set("ROOFCAST_CUDA_DRIVER", library);
    stand_in_set("ROOFCAST_NVRTC", library);
    stand_in_set("ROOFCAST_NVML", library);
}

void stand_in_opencl(void)
{
    require_device("opencl:0");
    stand_in_set("ROOFCAST_OPENCL", RC_BINARY_DIR "/libstand_in_opencl.so");
}

void require_device(const char *id)
{
    rc_device_facts facts;
    rc_error err;
    if (rc_discover_device(id, &facts, &err) == RC_OK)
        return;
    print_message("Skipped: %s\n", err.message);
    skip();
}
