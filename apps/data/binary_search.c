/* Position of each query in a sorted column. */
// roofcast: keys = ramp(0, 2)
// roofcast: query = uniform(0, 2 * n)
void binary_search(int n, int queries, const int keys[restrict n],
                   const int query[restrict queries], int position[restrict queries])
{
#pragma omp parallel for
    for (int q = 0; q < queries; q++) {
        int lo = 0, hi = n;
        while (lo < hi) {
            int mid = (lo + hi) / 2;
            if (keys[mid] < query[q])
                lo = mid + 1;
            else
                hi = mid;
        }
        position[q] = lo;
    }
}
