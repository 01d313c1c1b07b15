#include "model/workload/assumptions.h"

void rc_assumptions_add(GPtrArray *assumptions, const char *text)
{
    if (!g_ptr_array_find_with_equal_func(assumptions, text, g_str_equal, NULL))
        g_ptr_array_add(assumptions, (gpointer)text);
}

static const char *about_contents(rc_arena *arena, const rc_node *load)
{
    const rc_variable *array = load->access->array;
    const rc_contents *contents =
        load->access->field ? &load->access->field->contents : &array->contents;
    if (contents->kind != RC_CONTENTS_DEFAULT)
        return NULL;
    return rc_arena_printf(arena,
                           "`%s` steers a branch or an address and is taken to be uniform in "
                           "[0, %d)%s; say otherwise with `// roofcast: %s = uniform(low, high)`",
                           array->name, rc_type_is_real(load->type) ? 1 : 256,
                           load->unknown ? ", even after the code writes it" : "", array->name);
}

static const char *about_node(rc_arena *arena, const rc_node *node)
{
    if (node->kind == RC_NODE_LOAD && node->steers)
        return about_contents(arena, node);
    if (node->kind == RC_NODE_IF && node->unknown && !node->odds && !node->block->region) {
        const rc_loop *loop = node->block->loop;
        if (!loop || loop->exits->len == 0)
            return rc_arena_printf(arena,
                                   "line %d: this test depends on results: it is taken to hold "
                                   "half the time, and never to end the call; say otherwise with "
                                   "`// roofcast: odds = P`",
                                   node->line);
        if (!loop->trips)
            return rc_arena_printf(arena,
                                   "line %d: results are taken never to end this loop early; say "
                                   "otherwise with `// roofcast: trips = N`",
                                   loop->node->line);
    }
    if (node->kind == RC_NODE_LOOP && node->region && node->stmt->serial_because)
        return rc_arena_printf(arena, "line %d: this loop stays serial: %s", node->line,
                               node->stmt->serial_because);
    return NULL;
}

static bool guesses_work(const rc_node *node)
{
    if (node->kind == RC_NODE_KERNEL)
        return node->stmt->kernel->counts != NULL;
    if (node->kind == RC_NODE_LOOP)
        return node->loop->trips || node->unknown;
    return node->kind == RC_NODE_OPAQUE || node->odds ||
           (node->kind == RC_NODE_IF && node->unknown && rc_node_is_exit(node));
}

void rc_workload_list_assumptions(rc_workload *workload)
{
    const rc_node *overrun = workload->overrun;
    if (overrun)
        rc_assumptions_add(
            workload->assumptions,
            rc_arena_printf(workload->arena,
                            "line %d: these sizes reach past the end of `%s`, so the "
                            "bytes are too few; an extent that is a macro is set with -D",
                            overrun->line, overrun->access->array->name));
    const GPtrArray *inherited[] = {workload->descriptor->assumptions,
                                    workload->binding->assumptions};
    for (size_t list = 0; list < G_N_ELEMENTS(inherited); list++)
        for (guint i = 0; i < inherited[list]->len; i++)
            rc_assumptions_add(workload->assumptions, g_ptr_array_index(inherited[list], i));
    for (guint id = 0; id < workload->graph->nodes->len; id++) {
        const rc_node *node = rc_graph_node(workload->graph, id);
        const char *text = about_node(workload->arena, node);
        workload->guessed_work |= guesses_work(node);
        if (text)
            rc_assumptions_add(workload->assumptions, text);
    }
}
