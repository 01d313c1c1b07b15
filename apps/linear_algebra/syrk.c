/* The lower triangle of C := A A^T + C / 2. The rows differ in length, and so in work. */
void syrk(int n, int k, const double *A, double *C)
{
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
        for (int j = 0; j <= i; ++j) {
            double acc = 0.5 * C[i * n + j];
            for (int p = 0; p < k; ++p)
                acc += A[i * k + p] * A[j * k + p];
            C[i * n + j] = acc;
        }
    }
}
