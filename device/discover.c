/* Lists devices from child processes, for the library and for its users. */
#include "device/discover.h"

#include "model/support/arena.h"
#include "model/support/child.h"
#include "model/support/error.h"
#include "roofcast/devices.h"

struct rc_device_list {
    rc_arena *arena;
    GArray *infos;
};

typedef struct {
    const rc_backend *backend;
    GArray *facts;
} inquiry;

rc_status rc_driver_time_limit(double *limit_s, rc_error *err)
{
    const char *text = g_getenv("ROOFCAST_DRIVER_TIMEOUT");
    char *end = NULL;
    double value_s = text && *text ? g_ascii_strtod(text, &end) : 30;
    if ((end && *end) || !(value_s > 0))
        return RC_FAIL(err, RC_EINVAL,
                       "ROOFCAST_DRIVER_TIMEOUT: expected a positive number of seconds, got \"%s\"",
                       text);
    *limit_s = value_s;
    return RC_OK;
}

static rc_status list_in_child(void *context, rc_channel *channel, rc_error *err)
{
    const inquiry *asked = context;
    g_autoptr(GArray) facts = g_array_new(FALSE, TRUE, sizeof(rc_device_facts));
    rc_status status = rc_backend_list(asked->backend, facts, err);
    if (status == RC_OK)
        rc_channel_send(channel, facts->data, facts->len * sizeof(rc_device_facts));
    return status;
}

static void receive_facts(void *context, const void *message, size_t size_bytes)
{
    const inquiry *asked = context;
    g_array_append_vals(asked->facts, message, size_bytes / sizeof(rc_device_facts));
}

rc_status rc_discover(const rc_backend *backend, GArray *facts, rc_error *err)
{
    g_autofree char *what = g_strdup_printf("listing the %s devices", backend->name);
    rc_child_task task = {.what = what,
                          .run = list_in_child,
                          .receive = receive_facts,
                          .context = &(inquiry){backend, facts}};
    rc_status status = rc_driver_time_limit(&task.time_limit_s, err);
    if (status != RC_OK)
        return status;
    return rc_child_call(&task, err) == RC_OK ? RC_OK : RC_EUNAVAILABLE;
}

rc_status rc_discover_device(const char *id, rc_device_facts *out, rc_error *err)
{
    return rc_device_look_up(id, rc_discover, out, err);
}

static void add_devices(rc_device_list *list, const rc_backend *backend, const GArray *facts)
{
    for (unsigned i = 0; i < facts->len; i++) {
        const rc_device_facts *each =
            rc_arena_copy(list->arena, &g_array_index(facts, rc_device_facts, i), 1, sizeof *each);
        rc_device_info info = {.id = each->id,
                               .interface = backend->name,
                               .name = each->name,
                               .driver = each->driver,
                               .is_host = each->is_host,
                               .has_f64 = each->has_f64,
                               .compute_units = each->multiprocessors,
                               .memory_bytes = (double)each->memory_bytes};
        g_array_append_val(list->infos, info);
    }
}

rc_status rc_device_list_create(rc_device_list **out, rc_error *err)
{
    double limit_s = 0;
    rc_status status = rc_driver_time_limit(&limit_s, err);
    if (status != RC_OK)
        return status;

    rc_arena *arena = rc_arena_create();
    rc_device_list *list = RC_NEW(arena, rc_device_list, 1);
    *list = (rc_device_list){arena, rc_arena_array(arena, sizeof(rc_device_info))};
    for (const rc_backend *const *backend = rc_backends; *backend; backend++) {
        g_autoptr(GArray) facts = g_array_new(FALSE, TRUE, sizeof(rc_device_facts));
        rc_error cause;
        if (rc_discover(*backend, facts, &cause) == RC_OK) {
            add_devices(list, *backend, facts);
            continue;
        }
        rc_device_info missing = {.id = (*backend)->name,
                                  .interface = (*backend)->name,
                                  .problem = rc_arena_printf(arena, "%s", cause.message)};
        g_array_append_val(list->infos, missing);
    }
    *out = list;
    return RC_OK;
}

void rc_device_list_destroy(rc_device_list *list)
{
    if (list)
        rc_arena_destroy(list->arena);
}

size_t rc_device_list_count(const rc_device_list *list)
{
    return list->infos->len;
}

const rc_device_info *rc_device_list_get(const rc_device_list *list, size_t index)
{
    return index < list->infos->len ? &g_array_index(list->infos, rc_device_info, index) : NULL;
}
