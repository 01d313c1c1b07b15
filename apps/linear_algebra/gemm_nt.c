/* Product with a transposed right operand: both operands are read along rows. */
void gemm_nt(int n, const double a[restrict n * n], const double b[restrict n * n],
             double c[restrict n * n])
{
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[j * n + k];
            c[i * n + j] = sum;
        }
    }
}
