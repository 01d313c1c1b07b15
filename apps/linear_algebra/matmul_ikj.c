/* Matrix product in the order that suits a CPU's caches and vector units. */
typedef float real;

void matmul_ikj(int n, const real *restrict a, const real *restrict b, real *restrict c)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            c[i * n + j] = 0;
        for (int k = 0; k < n; k++) {
            real aik = a[i * n + k];
            for (int j = 0; j < n; j++)
                c[i * n + j] += aik * b[k * n + j];
        }
    }
}
