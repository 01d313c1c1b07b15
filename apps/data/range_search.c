/* For each database record, the number of queries within a fixed radius. */
void range_search(int n, int queries, int dim, const float db[restrict n * dim],
                  const float query[restrict queries * dim], int hits[restrict n])
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        int found = 0;
        for (int q = 0; q < queries; q++) {
            float dist = 0;
            for (int d = 0; d < dim; d++) {
                float diff = db[i * dim + d] - query[q * dim + d];
                dist += diff * diff;
            }
            found += dist < 0.15f * dim;
        }
        hits[i] = found;
    }
}
