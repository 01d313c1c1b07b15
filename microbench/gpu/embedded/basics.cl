/* Kernels that set up the others and time launching. */

KERNEL empty(void)
{
}

/* Fills `size` words. Each has `stride` in its low half, so that a sum shows how many were loaded,
 * and noise in its high half, so that wires switch as they do for real data. */
KERNEL fill(ARGUMENTS(u32, u32))
{
    if (ITEM < size)
        out[ITEM] = hash(ITEM) << 16 | stride;
}

/* Keeps every thread busy, and counts its rounds. */
KERNEL spin(ARGUMENTS(u32, u32))
{
    u32 x = ITEM, count = 0;
    for (; count < rounds; count++)
        x = hash(x + seed);
    sink[ITEM] = x << 16 | (count & 0xffffu);
}
