/* The arithmetic kernel for one precision, which loops.inc includes once for each.
 * REAL is the type of a lane, and TYPED(name) adds the precision to a name. */

RC_SPECIALISED TYPED(vector) TYPED(take_step)(rc_step step, TYPED(vector) x, TYPED(vector) factor,
                                              TYPED(vector) offset)
{
    switch (step) {
    case RC_STEP_FMA:
        return TYPED(multiply_add)(x, factor, x);
    case RC_STEP_ADD:
        return x + offset;
    case RC_STEP_MUL:
        return x * factor;
    case RC_STEP_DIVIDE:
        return factor / x + offset;
    default:
        return TYPED(square_root)(x) + offset;
    }
}

RC_SPECIALISED double TYPED(run_chains)(rc_step step, int chains, size_t steps)
{
    const TYPED(vector) zero = {0};
    double constant = step == RC_STEP_DIVIDE ? RC_NUMERATOR : RC_GROWTH + (step == RC_STEP_MUL);
    TYPED(vector) factor = zero + (REAL)constant, offset = zero + (REAL)RC_OFFSET;
    RC_HIDE_REAL(factor);
    RC_HIDE_REAL(offset);

    TYPED(vector) x[CHAINS];
    RC_UNROLLED
    for (int chain = 0; chain < chains; chain++)
        x[chain] = zero + (REAL)(1 + chain);
    for (size_t i = 0; i < steps; i++) {
        RC_UNROLLED
        for (int chain = 0; chain < chains; chain++)
            x[chain] = TYPED(take_step)(step, x[chain], factor, offset);
    }

    TYPED(vector) sum = zero;
    RC_UNROLLED
    for (int chain = 0; chain < chains; chain++)
        sum += x[chain];
    REAL lane;
    memcpy(&lane, &sum, sizeof lane);
    return lane;
}

RC_SPECIALISED double TYPED(run_step)(rc_step step, bool dependent, size_t steps)
{
    return dependent ? TYPED(run_chains)(step, 1, steps) : TYPED(run_chains)(step, CHAINS, steps);
}

static double TYPED(arithmetic)(rc_step step, bool dependent, size_t steps)
{
    switch (step) {
    case RC_STEP_FMA:
        return TYPED(run_step)(RC_STEP_FMA, dependent, steps);
    case RC_STEP_ADD:
        return TYPED(run_step)(RC_STEP_ADD, dependent, steps);
    case RC_STEP_MUL:
        return TYPED(run_step)(RC_STEP_MUL, dependent, steps);
    case RC_STEP_DIVIDE:
        return TYPED(run_step)(RC_STEP_DIVIDE, dependent, steps);
    default:
        return TYPED(run_step)(RC_STEP_SQRT, dependent, steps);
    }
}
