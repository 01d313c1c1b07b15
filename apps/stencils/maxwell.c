/* Staggered-grid electromagnetic wave in two dimensions. */
void maxwell(int n, int steps, float ex[restrict n * n], float ey[restrict n * n],
             float hz[restrict n * n])
{
    for (int t = 0; t < steps; t++) {
#pragma omp parallel for collapse(2)
        for (int i = 1; i < n; i++) {
            for (int j = 1; j < n; j++) {
                int c = i * n + j;
                ex[c] += 0.3f * (hz[c] - hz[c - n]);
                ey[c] -= 0.3f * (hz[c] - hz[c - 1]);
            }
        }
#pragma omp parallel for collapse(2)
        for (int i = 0; i < n - 1; i++) {
            for (int j = 0; j < n - 1; j++) {
                int c = i * n + j;
                hz[c] += 0.3f * (ex[c + n] - ex[c] - ey[c + 1] + ey[c]);
            }
        }
    }
}
