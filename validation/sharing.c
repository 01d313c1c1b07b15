/* Tracks which parts of each array are out of date on which side of a split run. */
#include "validation/sharing.h"

#include <math.h>

enum {
    MAX_REMEMBERED_SPLITS = 20000
};

typedef struct {
    int64_t first, end;
} span;

struct rc_sharing {
    rc_arena *arena;
    const rc_binding *binding;
    const rc_usage *usage;
    double gpu_share;
    rc_sharing_copy copy;
    void *context;
    GArray **stale[2];         /* On the host, on the device; by variable id; of sorted spans. */
    const rc_stmt **finishers; /* By variable id: the kernel after which it stays as it is. */

    /* Repeated calls look their splits up, so that the analysis is not timed. */
    rc_arena *split_arena;
    GHashTable *splits;
    const rc_split *current;
    rc_split obstructed;
};

static void find_finishers(rc_sharing *sharing)
{
    const rc_descriptor *descriptor = sharing->binding->descriptor;
    guint count = descriptor->variables->len;
    for (int i = 0; i < descriptor->steps.count; i++) {
        const rc_stmt *step = descriptor->steps.items[i];
        g_autofree bool *written = g_new0(bool, count + 1);
        rc_stmts_mark_written((rc_stmts){&descriptor->steps.items[i], 1}, written);
        for (guint id = 0; id < count; id++)
            if (written[id] && rc_variable_is_input(rc_descriptor_variable(descriptor, id)))
                sharing->finishers[id] = step;
    }
}

rc_sharing *rc_sharing_create(const rc_binding *binding, const rc_usage *usage, double gpu_share,
                              rc_sharing_copy copy, void *context)
{
    guint count = binding->descriptor->variables->len;
    rc_arena *arena = rc_arena_create();
    rc_sharing *sharing = RC_NEW(arena, rc_sharing, 1);
    *sharing = (rc_sharing){
        .arena = arena,
        .binding = binding,
        .usage = usage,
        .gpu_share = gpu_share,
        .copy = copy,
        .context = context,
        .finishers = RC_NEW(arena, const rc_stmt *, count),
        .split_arena = rc_arena_create(),
        .splits =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
    };
    for (int side = 0; side < 2; side++) {
        sharing->stale[side] = RC_NEW(arena, GArray *, count);
        for (guint id = 0; id < count; id++)
            sharing->stale[side][id] = rc_arena_array(arena, sizeof(span));
    }
    find_finishers(sharing);
    return sharing;
}

void rc_sharing_destroy(rc_sharing *sharing)
{
    if (!sharing)
        return;
    g_hash_table_unref(sharing->splits);
    rc_arena_destroy(sharing->split_arena);
    rc_arena_destroy(sharing->arena);
}

void rc_sharing_begin(rc_sharing *sharing)
{
    for (int side = 0; side < 2; side++)
        for (guint id = 0; id < sharing->binding->descriptor->variables->len; id++)
            g_array_set_size(sharing->stale[side][id], 0);
}

static void mark_stale(rc_sharing *sharing, const rc_slice *slice, bool on_device)
{
    GArray *spans = sharing->stale[on_device][slice->array->id];
    span joined = {slice->first, slice->end};
    guint at = 0;
    while (at < spans->len && g_array_index(spans, span, at).end < joined.first)
        at++;
    while (at < spans->len && g_array_index(spans, span, at).first <= joined.end) {
        joined.first = MIN(joined.first, g_array_index(spans, span, at).first);
        joined.end = MAX(joined.end, g_array_index(spans, span, at).end);
        g_array_remove_index(spans, at);
    }
    g_array_insert_val(spans, at, joined);
}

/* Copies whatever of the slice is out of date on that side. */
static void refresh(rc_sharing *sharing, const rc_slice *slice, bool on_device)
{
    GArray *spans = sharing->stale[on_device][slice->array->id];
    for (guint at = 0; at < spans->len;) {
        span old = g_array_index(spans, span, at);
        span before = {old.first, MAX(old.first, slice->first)},
             after = {MIN(old.end, slice->end), old.end};
        if (before.end >= after.first) {
            at++;
            continue;
        }
        sharing->copy(sharing->context, slice->array, before.end, after.first, on_device);
        g_array_remove_index(spans, at);
        if (before.first < before.end)
            g_array_insert_vals(spans, at++, &before, 1);
        if (after.first < after.end)
            g_array_insert_vals(spans, at++, &after, 1);
    }
}

void rc_sharing_move(rc_sharing *sharing, const rc_variable *array, bool to_device)
{
    rc_slice whole = {.array = array, .end = sharing->binding->elements[array->id]};
    if (!to_device) {
        refresh(sharing, &whole, false);
        return;
    }
    g_array_set_size(sharing->stale[false][array->id], 0);
    mark_stale(sharing, &whole, true);
}

static const rc_split *find_split(rc_sharing *sharing, int kernel, int64_t trips,
                                  const double *scalars, size_t pair_count)
{
    const double launch[] = {kernel, (double)trips};
    GByteArray *bytes =
        g_byte_array_append(g_byte_array_new(), (const guint8 *)launch, sizeof launch);
    g_byte_array_append(bytes, (const guint8 *)scalars, (guint)(2 * pair_count * sizeof *scalars));
    g_autoptr(GBytes) key = g_byte_array_free_to_bytes(bytes);
    rc_split *split = g_hash_table_lookup(sharing->splits, key);
    if (split)
        return split;
    if (g_hash_table_size(sharing->splits) == MAX_REMEMBERED_SPLITS) {
        g_hash_table_remove_all(sharing->splits);
        rc_arena_destroy(sharing->split_arena);
        sharing->split_arena = rc_arena_create();
    }
    guint count = sharing->binding->descriptor->variables->len;
    double *values = RC_NEW(sharing->split_arena, double, count);
    for (guint id = 0; id < count; id++)
        values[id] = NAN;
    for (size_t i = 0; i < pair_count; i++)
        values[(size_t)scalars[2 * i]] = scalars[2 * i + 1];
    const rc_unit *unit = sharing->usage->kernels->pdata[kernel];
    split = RC_NEW(sharing->split_arena, rc_split, 1);
    *split = rc_split_launch(sharing->split_arena, sharing->binding, unit->stmt, values, trips,
                             sharing->gpu_share);
    if (split->obstacle && !sharing->obstructed.obstacle)
        sharing->obstructed = (rc_split){
            .stmt = unit->stmt, .obstacle = rc_arena_printf(sharing->arena, "%s", split->obstacle)};
    g_hash_table_insert(sharing->splits, g_steal_pointer(&key), split);
    return split;
}

/* A written slice may have gaps, so it is brought up to date like a read one. */
static void refresh_all(rc_sharing *sharing, const GArray *slices, bool on_device)
{
    for (guint i = 0; i < slices->len; i++)
        refresh(sharing, &g_array_index(slices, rc_slice, i), on_device);
}

static void outdate_other_side(rc_sharing *sharing, const GArray *slices, bool written_on_device)
{
    for (guint i = 0; i < slices->len; i++)
        if (g_array_index(slices, rc_slice, i).written)
            mark_stale(sharing, &g_array_index(slices, rc_slice, i), !written_on_device);
}

int64_t rc_sharing_divide(rc_sharing *sharing, int kernel, int64_t trips, const double *scalars,
                          size_t pair_count)
{
    const rc_split *split = sharing->current =
        find_split(sharing, kernel, trips, scalars, pair_count);
    refresh_all(sharing, split->cpu, false);
    if (split->gpu_trips == 0)
        outdate_other_side(sharing, split->cpu, false);
    return split->gpu_trips;
}

void rc_sharing_send(rc_sharing *sharing)
{
    refresh_all(sharing, sharing->current->gpu, true);
    outdate_other_side(sharing, sharing->current->gpu, true);
    outdate_other_side(sharing, sharing->current->cpu, false);
}

void rc_sharing_collect(rc_sharing *sharing)
{
    const rc_split *split = sharing->current;
    for (guint i = 0; i < split->gpu->len; i++) {
        const rc_slice *slice = &g_array_index(split->gpu, rc_slice, i);
        if (slice->written && sharing->finishers[slice->array->id] == split->stmt)
            refresh(sharing, slice, false);
    }
}

const rc_split *rc_sharing_obstructed(const rc_sharing *sharing)
{
    return sharing->obstructed.obstacle ? &sharing->obstructed : NULL;
}
