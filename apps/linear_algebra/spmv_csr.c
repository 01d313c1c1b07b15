/* Sparse matrix-vector product in compressed rows. */
// roofcast: start = ramp(0, width)
// roofcast: column = uniform(0, n)
void spmv_csr(int n, int width, const int start[restrict n + 1],
              const int column[restrict n * width], const double value[restrict n * width],
              const double x[restrict n], double y[restrict n])
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = start[i]; k < start[i + 1]; k++)
            sum += value[k] * x[column[k]];
        y[i] = sum;
    }
}
