/* The data of one case, and a loaded application that is bound to it. */
#ifndef RC_VALIDATION_INSTANCE_H
#define RC_VALIDATION_INSTANCE_H

#include "model/descriptor/binding.h"
#include "validation/harness.h"

/** The inputs before any call. */
typedef struct {
    const rc_binding *binding;
    const rc_usage *usage;
    const roofcast_exports
        *threads;   /**< What fills and refills the arrays; NULL for this thread. */
    void **initial; /**< By variable id: each input's bytes. */
    GArray *mappings;
    rc_arena *arena;
} rc_dataset;

/** Fills every input. @return RC_ENOMEM if the system refuses the memory. */
rc_status rc_dataset_create(const rc_binding *binding, const rc_usage *usage,
                            const roofcast_exports *threads, rc_dataset **out, rc_error *err);
void rc_dataset_destroy(rc_dataset *dataset);

/** A scalar's or an array's size; 0 for private and shared arrays. */
double rc_variable_bytes(const rc_binding *binding, const rc_variable *variable);

/** It has its own copy of whatever a call writes, and lives as long as its dataset. */
typedef struct {
    rc_dataset *dataset;
    const rc_harness *harness;
    void **data;      /**< By variable id: where the application finds each input. */
    void **arguments; /**< The same, but the table of rows for an array that is passed as one. */
    union {
        int64_t integer;
        double real;
    } result; /**< Holds the return value, in its own type. */
} rc_instance;

rc_status rc_instance_create(rc_dataset *dataset, const rc_harness *harness, rc_instance **out,
                             rc_error *err);

/** Restores what a call both reads and writes. */
void rc_instance_refill(rc_instance *instance);

static inline void rc_instance_call(rc_instance *instance)
{
    instance->harness->exports.call(instance->arguments, &instance->result);
}

/** The largest relative L2 difference between the outputs of two instances, each member of a record
 *  counting as one output. @param[out] name Of that output, if the result is not 0. */
double rc_instance_difference(const rc_instance *port, const rc_instance *original,
                              const char **name);

#endif
