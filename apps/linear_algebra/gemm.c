/* Matrix product, one dot product per element. */
void gemm(int n, const float a[restrict n * n], const float b[restrict n * n],
          float c[restrict n * n])
{
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
    }
}
