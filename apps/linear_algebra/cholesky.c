/* Left-looking Cholesky factorisation of A + n I, in A's lower triangle. */
#include <math.h>

static double row_product(const double *u, const double *v, int length)
{
    double sum = 0.0;
    for (int k = 0; k < length; k++)
        sum += u[k] * v[k];
    return sum;
}

void cholesky(int n, double a[n * n])
{
    for (int j = 0; j < n; j++) {
        const double diagonal = sqrt(a[j * n + j] + n - row_product(&a[j * n], &a[j * n], j));
        a[j * n + j] = diagonal;
#pragma omp parallel for
        for (int i = j + 1; i < n; i++)
            a[i * n + j] = (a[i * n + j] - row_product(&a[i * n], &a[j * n], j)) / diagonal;
    }
}
