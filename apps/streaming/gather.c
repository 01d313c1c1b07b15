/* Random look-ups in a table. */
// roofcast: pick = uniform(0, size)
void gather(int n, int size, const int pick[restrict n], const float table[restrict size],
            float out[restrict n])
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        out[i] = table[pick[i]];
    }
}
