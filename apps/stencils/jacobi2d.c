/* Five-point relaxation, two sweeps per step. */
void jacobi2d(int n, int steps, double a[restrict n * n], double b[restrict n * n])
{
    for (int t = 0; t < steps; t++) {
#pragma omp parallel for collapse(2)
        for (int i = 1; i < n - 1; i++) {
            for (int j = 1; j < n - 1; j++) {
                b[i * n + j] = 0.25 * (a[i * n + j - 1] + a[i * n + j + 1] + a[(i - 1) * n + j] +
                                       a[(i + 1) * n + j]);
            }
        }
#pragma omp parallel for collapse(2)
        for (int i = 1; i < n - 1; i++) {
            for (int j = 1; j < n - 1; j++) {
                a[i * n + j] = 0.25 * (b[i * n + j - 1] + b[i * n + j + 1] + b[(i - 1) * n + j] +
                                       b[(i + 1) * n + j]);
            }
        }
    }
}
