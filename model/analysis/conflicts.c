/* The dependence test for array elements. */
#include "model/analysis/conflicts.h"

#include "model/analysis/provisos.h"

static bool same_place(const rc_traced_access *a, const rc_traced_access *b)
{
    bool same = a->facts == b->facts && a->element->field == b->element->field &&
                rc_poly_equal(a->member, b->member);
    for (int i = 0; i < a->element->operand_count && same; i++)
        same = rc_poly_equal(a->subscripts[i], b->subscripts[i]);
    return same;
}

/* The accesses to the array, of which a write stands for all those like it. */
static GPtrArray *distinct(rc_tracer *trace, const GPtrArray *accesses, const rc_variable *array)
{
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < accesses->len; i++) {
        rc_traced_access *access = g_ptr_array_index(accesses, i);
        if (access->element->variable != array || !rc_algebra_spend(trace->algebra, kept->len))
            continue;
        guint at = 0;
        while (at < kept->len && !same_place(g_ptr_array_index(kept, at), access))
            at++;
        if (at == kept->len)
            g_ptr_array_add(kept, access);
        else if (access->writes)
            kept->pdata[at] = access;
    }
    return kept;
}

/* An array that is accessed is not empty, so no factor of an extent is zero. */
static const rc_facts *not_empty(rc_tracer *trace, const rc_variable *array)
{
    rc_algebra *algebra = trace->algebra;
    const rc_facts *facts = NULL;
    for (int i = 0; i < array->rank; i++) {
        const rc_poly *extent = rc_tracer_extent(trace, array, i);
        facts = rc_facts_add(algebra, facts, rc_poly_offset(algebra, extent, -1));
        for (int j = 0; extent && extent->count == 1 && j < extent->terms[0].degree; j++) {
            const rc_poly *factor = rc_poly_atom(algebra, extent->terms[0].factors[j]);
            if (rc_at_least(algebra, NULL, factor, 0))
                facts = rc_facts_add(algebra, facts, rc_poly_offset(algebra, factor, -1));
        }
    }
    return facts;
}

static bool differ(rc_tracer *trace, const rc_facts *known, const rc_traced_access *a,
                   const rc_traced_access *b)
{
    rc_algebra *algebra = trace->algebra;
    if (a->element->field != b->element->field)
        return true;
    int rank = a->element->operand_count;
    const rc_poly *flat_distance =
        rank > 1 ? rc_poly_subtract(algebra, rc_tracer_flat(trace, b), rc_tracer_flat(trace, a))
                 : NULL;
    bool began = rc_scratch_begin(algebra);
    const rc_facts *facts =
        rc_facts_join(algebra, known, rc_facts_join(algebra, a->facts, b->facts));
    bool proved = false;
    for (int i = 0; i < rank && !proved; i++)
        proved = rc_never_zero(algebra, facts,
                               rc_poly_subtract(algebra, b->subscripts[i], a->subscripts[i]));
    proved = proved ||
             rc_never_zero(algebra, facts, rc_poly_subtract(algebra, b->member, a->member)) ||
             rc_never_zero(algebra, facts, flat_distance);
    rc_scratch_end(algebra, began);
    return proved;
}

static bool differ_provided(rc_tracer *trace, const rc_facts *known, const rc_traced_access *a,
                            const rc_traced_access *b, GPtrArray *provisos)
{
    rc_algebra *algebra = trace->algebra;
    const rc_facts *facts =
        rc_facts_join(algebra, known, rc_facts_join(algebra, a->facts, b->facts));
    bool proved = false;
    for (int i = 0; provisos && i < a->element->operand_count && !proved; i++)
        proved = rc_provisos_separate(algebra, facts,
                                      rc_poly_subtract(algebra, b->subscripts[i], a->subscripts[i]),
                                      provisos);
    return proved;
}

rc_conflict rc_conflict_find(rc_tracer *trace, const rc_variable *array, const GPtrArray *earlier,
                             const GPtrArray *later, GPtrArray *provisos)
{
    g_autoptr(GPtrArray) firsts = distinct(trace, earlier, array);
    g_autoptr(GPtrArray) seconds = distinct(trace, later, array);
    const rc_facts *known = not_empty(trace, array);
    for (guint i = 0; i < firsts->len; i++) {
        const rc_traced_access *a = g_ptr_array_index(firsts, i);
        for (guint j = 0; j < seconds->len; j++) {
            const rc_traced_access *b = g_ptr_array_index(seconds, j);
            if ((a->writes || b->writes) && !differ(trace, known, a, b) &&
                !differ_provided(trace, known, a, b, provisos))
                return (rc_conflict){.earlier = a, .later = b};
        }
    }
    return (rc_conflict){0};
}
