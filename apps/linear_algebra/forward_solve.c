/* Solves (L + n I) x = b by forward substitution. Each row waits for those above it. */
void forward_solve(int n, const double L[n][n], const double b[n], double x[n])
{
    for (int i = 0; i < n; i++) {
        double known = 0.0;
#pragma omp parallel for reduction(+ : known)
        for (int j = 0; j < i; j++)
            known += L[i][j] * x[j];
        x[i] = (b[i] - known) / (L[i][i] + n);
    }
}
