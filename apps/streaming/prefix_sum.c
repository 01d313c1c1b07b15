/* An inclusive scan in three passes: each block's sum, a serial scan of those, then each block. */
#define BLOCK 256

void prefix_sum(long blocks, const double in[blocks * BLOCK], double carry[blocks],
                double out[blocks * BLOCK])
{
#pragma omp parallel for
    for (long b = 0; b < blocks; b++) {
        double sum = 0;
        for (int i = 0; i < BLOCK; i++)
            sum += in[b * BLOCK + i];
        carry[b] = sum;
    }

    double before = 0;
    for (long b = 0; b < blocks; b++) {
        double sum = carry[b];
        carry[b] = before;
        before += sum;
    }

#pragma omp parallel for
    for (long b = 0; b < blocks; b++) {
        double sum = carry[b];
        for (int i = 0; i < BLOCK; i++) {
            sum += in[b * BLOCK + i];
            out[b * BLOCK + i] = sum;
        }
    }
}
