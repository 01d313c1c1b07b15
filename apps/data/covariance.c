/* The covariance of each pair of columns of centred data. */
void covariance(int n, int m, const double data[n][m], double cov[m][m])
{
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < m; i++) {
        for (int j = i; j < m; j++) {
            cov[i][j] = 0;
            for (int k = 0; k < n; k++)
                cov[i][j] += data[k][i] * data[k][j];
            cov[i][j] /= n - 1;
        }
    }
}
