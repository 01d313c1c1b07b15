/* Allocates, fills and refills an application's inputs. */
#include "validation/instance.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "model/support/error.h"

enum {
    ALIGNMENT = 64,
    PART_BYTES = 4096, /* Threads share out an array by pages, much as a static schedule does. */
};

typedef struct {
    void *start;
    size_t bytes;
} mapping;

double rc_variable_bytes(const rc_binding *binding, const rc_variable *variable)
{
    if (variable->rank == 0)
        return rc_type_bytes(variable->type);
    if (variable->scope > RC_SCOPE_LOCAL)
        return 0;
    int element_bytes =
        variable->field_count ? variable->element_bytes : rc_type_bytes(variable->type);
    return (double)binding->elements[variable->id] * element_bytes;
}

/* The block ends at a forbidden page, so that a subscript that runs over is a crash. */
static rc_status allocate(rc_dataset *dataset, const rc_variable *array, size_t bytes, void **out,
                          rc_error *err)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t used = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    size_t open = (used + page - 1) / page * page;
    mapping block = {.bytes = open + 2 * page};
    block.start = mmap(NULL, block.bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block.start != MAP_FAILED)
        g_array_append_val(dataset->mappings, block);
    if (block.start == MAP_FAILED ||
        mprotect((char *)block.start + page, open, PROT_READ | PROT_WRITE) != 0)
        return RC_FAIL(err, RC_ENOMEM, "the host refused %zu bytes for %s", bytes, array->name);
    *out = (char *)block.start + page + open - used;
    return RC_OK;
}

static void in_parts(const rc_dataset *dataset, long parts, roofcast_part work, void *context)
{
    if (dataset->threads) {
        dataset->threads->in_parallel(parts, work, context);
        return;
    }
    for (long part = 0; part < parts; part++)
        work(part, context);
}

static void store(void *place, rc_type type, rc_value value)
{
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        float f32;
    } narrow;
    switch (rc_type_bytes(type)) {
    case 1:
        narrow.u8 = (uint8_t)value.integer;
        memcpy(place, &narrow, 1);
        break;
    case 2:
        narrow.u16 = (uint16_t)value.integer;
        memcpy(place, &narrow, 2);
        break;
    case 4:
        if (type == RC_F32)
            narrow.f32 = (float)value.real;
        else
            narrow.u32 = (uint32_t)value.integer;
        memcpy(place, &narrow, 4);
        break;
    default:
        memcpy(place, &value, 8);
    }
}

typedef struct {
    const rc_binding *binding;
    const rc_variable *array;
    char *data;
    int64_t element_bytes, part_elements;
} filling;

static void fill_record(const filling *f, int64_t element)
{
    for (int i = 0; i < f->array->field_count; i++) {
        const rc_field *field = &f->array->fields[i];
        char *place = f->data + element * f->element_bytes + field->offset_bytes;
        int count = MAX(field->count, 1);
        for (int k = 0; k < count; k++)
            store(place + k * rc_type_bytes(field->type), field->type,
                  rc_binding_element(f->binding, f->array, field, element * count + k));
    }
}

static void fill_part(long part, void *context)
{
    const filling *f = context;
    int64_t end = MIN((part + 1) * f->part_elements, f->binding->elements[f->array->id]);
    for (int64_t i = part * f->part_elements; i < end; i++) {
        if (f->array->field_count)
            fill_record(f, i);
        else
            store(f->data + i * f->element_bytes, f->array->type,
                  rc_binding_element(f->binding, f->array, NULL, i));
    }
}

static rc_status fill(rc_dataset *dataset, const rc_variable *input, rc_error *err)
{
    const rc_binding *binding = dataset->binding;
    void **data = &dataset->initial[input->id];
    if (input->rank == 0) {
        *data = RC_NEW(dataset->arena, rc_value, 1);
        store(*data, input->type, binding->values[input->id]);
        return RC_OK;
    }
    size_t bytes = (size_t)rc_variable_bytes(binding, input);
    rc_status status = allocate(dataset, input, bytes, data, err);
    if (status != RC_OK || bytes == 0)
        return status;
    int64_t elements = binding->elements[input->id];
    filling f = {.binding = binding, .array = input, .data = *data};
    f.element_bytes = (int64_t)bytes / elements;
    f.part_elements = MAX(PART_BYTES / f.element_bytes, 1);
    in_parts(dataset, (elements + f.part_elements - 1) / f.part_elements, fill_part, &f);
    return RC_OK;
}

rc_status rc_dataset_create(const rc_binding *binding, const rc_usage *usage,
                            const roofcast_exports *threads, rc_dataset **out, rc_error *err)
{
    const rc_descriptor *descriptor = binding->descriptor;
    rc_arena *arena = rc_arena_create();
    rc_dataset *dataset = RC_NEW(arena, rc_dataset, 1);
    *dataset = (rc_dataset){.binding = binding,
                            .usage = usage,
                            .threads = threads,
                            .initial = RC_NEW(arena, void *, descriptor->variables->len),
                            .mappings = rc_arena_array(arena, sizeof(mapping)),
                            .arena = arena};
    for (guint id = 0; id < descriptor->variables->len; id++) {
        const rc_variable *variable = rc_descriptor_variable(descriptor, id);
        rc_status status = rc_variable_is_input(variable) ? fill(dataset, variable, err) : RC_OK;
        if (status != RC_OK) {
            rc_dataset_destroy(dataset);
            return status;
        }
    }
    *out = dataset;
    return RC_OK;
}

void rc_dataset_destroy(rc_dataset *dataset)
{
    if (!dataset)
        return;
    for (guint i = 0; i < dataset->mappings->len; i++) {
        const mapping *block = &g_array_index(dataset->mappings, mapping, i);
        munmap(block->start, block->bytes);
    }
    rc_arena_destroy(dataset->arena);
}

/* ---- Instances ---- */

typedef struct {
    char *to;
    const char *from;
    size_t bytes;
} copying;

static void copy_part(long part, void *context)
{
    const copying *c = context;
    size_t start = (size_t)part * PART_BYTES;
    memcpy(c->to + start, c->from + start, MIN(c->bytes - start, (size_t)PART_BYTES));
}

static void restore(rc_instance *instance, const rc_variable *input)
{
    const rc_dataset *dataset = instance->dataset;
    copying c = {.to = instance->data[input->id],
                 .from = dataset->initial[input->id],
                 .bytes = (size_t)rc_variable_bytes(dataset->binding, input)};
    if (c.bytes <= PART_BYTES)
        memcpy(c.to, c.from, c.bytes);
    else
        in_parts(dataset, (long)((c.bytes + PART_BYTES - 1) / PART_BYTES), copy_part, &c);
}

/* Builds the tables of pointers, innermost first, through which the source reaches its rows. */
static rc_status build_rows(rc_instance *instance, const rc_variable *array, size_t *table_bytes,
                            rc_error *err)
{
    const rc_binding *binding = instance->dataset->binding;
    size_t count = (size_t)binding->elements[array->id];
    size_t entry_bytes = count ? (size_t)rc_variable_bytes(binding, array) / count : 0;
    char *below = instance->data[array->id];
    for (int d = array->rank - 1; d > 0; d--) {
        double extent = 0;
        void *table = NULL;
        rc_status status = rc_expr_evaluate(binding->descriptor, array->shape[d], array->line,
                                            binding->values, &extent, err);
        count = extent > 0 ? count / (size_t)extent : 0;
        if (status == RC_OK)
            status = allocate(instance->dataset, array, count * sizeof(char *), &table, err);
        if (status != RC_OK)
            return status;
        for (size_t i = 0; i < count; i++)
            ((char **)table)[i] = below + i * (size_t)extent * entry_bytes;
        below = table;
        entry_bytes = sizeof(char *);
    }
    instance->arguments[array->id] = below;
    *table_bytes = count * sizeof(char *);
    return RC_OK;
}

/* A global that holds its own data is used in place. It may be constant, and is then left alone. */
static rc_status adopt_storage(rc_instance *instance, const rc_variable *input,
                               const roofcast_global *global, rc_error *err)
{
    const rc_binding *binding = instance->dataset->binding;
    size_t bytes = (size_t)rc_variable_bytes(binding, input);
    if (bytes > global->size_bytes)
        return RC_FAIL(err, RC_EINVAL, "%s:%d: %s holds %lu bytes, but these sizes need %zu",
                       binding->descriptor->source, input->line, input->name, global->size_bytes,
                       bytes);
    instance->arguments[input->id] = instance->data[input->id] = global->address;
    if (memcmp(global->address, instance->dataset->initial[input->id], bytes) != 0)
        restore(instance, input);
    return RC_OK;
}

static rc_status bind(rc_instance *instance, const rc_variable *input,
                      const roofcast_global *global, rc_error *err)
{
    rc_dataset *dataset = instance->dataset;
    bool has_rows = input->pointer_rows && !instance->harness->port;
    if (global->address && !global->is_pointer && !has_rows)
        return adopt_storage(instance, input, global, err);

    void **data = &instance->data[input->id];
    size_t table_bytes = 0;
    rc_status status = RC_OK;
    *data = dataset->initial[input->id];
    if (input->rank > 0 && rc_usage_writes(dataset->usage, input)) {
        status =
            allocate(dataset, input, (size_t)rc_variable_bytes(dataset->binding, input), data, err);
        if (status == RC_OK)
            restore(instance, input);
    }
    instance->arguments[input->id] = *data;
    if (status == RC_OK && has_rows)
        status = build_rows(instance, input, &table_bytes, err);
    if (status == RC_OK && global->address && global->is_pointer)
        memcpy(global->address, &instance->arguments[input->id], sizeof(void *));
    else if (status == RC_OK && global->address && table_bytes > 0)
        memcpy(global->address, instance->arguments[input->id],
               MIN(table_bytes, global->size_bytes));
    return status;
}

rc_status rc_instance_create(rc_dataset *dataset, const rc_harness *harness, rc_instance **out,
                             rc_error *err)
{
    const rc_descriptor *descriptor = dataset->binding->descriptor;
    guint count = descriptor->variables->len;
    rc_instance *instance = RC_NEW(dataset->arena, rc_instance, 1);
    *instance = (rc_instance){.dataset = dataset,
                              .harness = harness,
                              .data = RC_NEW(dataset->arena, void *, count),
                              .arguments = RC_NEW(dataset->arena, void *, count)};
    roofcast_global *globals = RC_NEW(dataset->arena, roofcast_global, count);
    harness->exports.locate(globals);
    for (guint id = 0; id < count; id++) {
        const rc_variable *variable = rc_descriptor_variable(descriptor, id);
        rc_status status =
            rc_variable_is_input(variable) ? bind(instance, variable, &globals[id], err) : RC_OK;
        if (status != RC_OK)
            return status;
    }
    *out = instance;
    return RC_OK;
}

void rc_instance_refill(rc_instance *instance)
{
    const rc_dataset *dataset = instance->dataset;
    const rc_descriptor *descriptor = dataset->binding->descriptor;
    const rc_usage *usage = dataset->usage;
    for (guint id = 0; id < descriptor->variables->len; id++) {
        const rc_variable *variable = rc_descriptor_variable(descriptor, id);
        bool read = usage->host.uses[id].read || usage->on_device[id].read || variable->rank == 0;
        if (read && instance->data[id] != dataset->initial[id] && rc_usage_writes(usage, variable))
            restore(instance, variable);
    }
}
