/* A bitonic sorting network. n is a power of two. */
void bitonic_sort(int n, float key[n])
{
    for (int run = 2; run <= n; run <<= 1) {
        for (int gap = run >> 1; gap > 0; gap >>= 1) {
#pragma omp parallel for
            for (int pair = 0; pair < n / 2; pair++) {
                int i = 2 * pair - (pair & (gap - 1));
                float u = key[i], v = key[i + gap];
                float low = u < v ? u : v;
                float high = u < v ? v : u;
                int ascending = (i & run) == 0;
                key[i] = ascending ? low : high;
                key[i + gap] = ascending ? high : low;
            }
        }
    }
}
