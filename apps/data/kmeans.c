/* Assigns each point, stored by coordinate, to its nearest centre. */
void kmeans(int n, int centres, int dim, const float point[restrict dim * n],
            const float centre[restrict centres * dim], int label[restrict n])
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        float best = 1e30f;
        int nearest = 0;
        for (int c = 0; c < centres; c++) {
            float dist = 0;
            for (int d = 0; d < dim; d++) {
                float diff = point[d * n + i] - centre[c * dim + d];
                dist += diff * diff;
            }
            if (dist < best) {
                best = dist;
                nearest = c;
            }
        }
        label[i] = nearest;
    }
}
