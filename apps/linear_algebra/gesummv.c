/* y = alpha A x + beta B x, with its accumulators in arrays. No directives. */
void gesummv(int n, double A[n][n], double B[n][n], double tmp[n], double x[n], double y[n])
{
    for (int i = 0; i < n; i++) {
        tmp[i] = 0;
        y[i] = 0;
        for (int j = 0; j < n; j++) {
            tmp[i] = A[i][j] * x[j] + tmp[i];
            y[i] = B[i][j] * x[j] + y[i];
        }
        y[i] = 1.5 * tmp[i] + 1.2 * y[i];
    }
}
