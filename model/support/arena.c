#include "model/support/arena.h"

#include <stdarg.h>
#include <string.h>

struct rc_arena {
    GPtrArray *blocks;
    GPtrArray *pointer_arrays;
    GPtrArray *arrays;
};

rc_arena *rc_arena_create(void)
{
    rc_arena *arena = g_new(rc_arena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    arena->pointer_arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    arena->arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    return arena;
}

void rc_arena_destroy(rc_arena *arena)
{
    if (!arena)
        return;
    g_ptr_array_unref(arena->arrays);
    g_ptr_array_unref(arena->pointer_arrays);
    g_ptr_array_unref(arena->blocks);
    g_free(arena);
}

static void *keep(GPtrArray *owner, void *object)
{
    g_ptr_array_add(owner, object);
    return object;
}

void *rc_arena_alloc(rc_arena *arena, size_t count, size_t element_bytes)
{
    return keep(arena->blocks, g_malloc0_n(MAX(count, 1), element_bytes));
}

void *rc_arena_copy(rc_arena *arena, const void *elements, size_t count, size_t element_bytes)
{
    void *copy = rc_arena_alloc(arena, count, element_bytes);
    if (count > 0)
        memcpy(copy, elements, count * element_bytes);
    return copy;
}

char *rc_arena_printf(rc_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return keep(arena->blocks, text);
}

GPtrArray *rc_arena_pointers(rc_arena *arena)
{
    return keep(arena->pointer_arrays, g_ptr_array_new());
}

GArray *rc_arena_array(rc_arena *arena, size_t element_bytes)
{
    return keep(arena->arrays, g_array_new(FALSE, TRUE, (guint)element_bytes));
}
