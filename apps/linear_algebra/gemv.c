/* Matrix-vector product, parallel over rows. */
void gemv(int m, int n, const double a[restrict m * n], const double x[restrict n],
          double y[restrict m])
{
#pragma omp parallel for
    for (int i = 0; i < m; i++) {
        double sum = 0;
        for (int j = 0; j < n; j++)
            sum += a[i * n + j] * x[j];
        y[i] = sum;
    }
}
