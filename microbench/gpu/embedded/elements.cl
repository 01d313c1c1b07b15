/* One element per thread, as in a plain port: `size` of them, `stride` apart where strided. */

#define ELEMENT_COPY(name, Type)                                                                   \
    KERNEL name(ARGUMENTS(Type, Type))                                                             \
    {                                                                                              \
        if (ITEM < size)                                                                           \
            out[ITEM] = in[ITEM];                                                                  \
    }

ELEMENT_COPY(copy_1B, u8)
ELEMENT_COPY(copy_4B, u32)
ELEMENT_COPY(copy_8B, u64)
ELEMENT_COPY(copy_16B, uint4)

/* A read stores nothing unless it meets an element that was not filled. */
KERNEL read_4B(ARGUMENTS(u32, u32))
{
    if (ITEM < size && (in[ITEM * stride] & 0xffffu) != FILLED)
        sink[0] = 1;
}

KERNEL read_8B(ARGUMENTS(u64, u64))
{
    if (ITEM < size && (in[ITEM] & 0xffff0000ffffUL) != FILLED * 0x100000001UL)
        sink[0] = 1;
}

KERNEL write_4B(ARGUMENTS(u32, u32))
{
    if (ITEM < size)
        out[ITEM * stride] = ITEM << 16 | FILLED;
}

KERNEL write_8B(ARGUMENTS(u64, u64))
{
    if (ITEM < size)
        out[ITEM] = (u64)ITEM << 32 | FILLED;
}
