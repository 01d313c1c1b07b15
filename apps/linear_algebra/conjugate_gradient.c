/* Conjugate gradients on a tridiagonal operator that is never stored, starting from x = 0. */
static double inner(int n, const double *u, const double *v)
{
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += u[i] * v[i];
    return sum;
}

static void apply(int n, const double *v, double *result)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        double left = i > 0 ? v[i - 1] : 0;
        double right = i < n - 1 ? v[i + 1] : 0;
        result[i] = 2.01 * v[i] - left - right;
    }
}

void conjugate_gradient(int n, int iterations, const double b[n], double x[n], double r[n],
                        double p[n], double q[n])
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        x[i] = 0;
        r[i] = p[i] = b[i];
    }
    double rr = inner(n, r, r);
    for (int it = 0; it < iterations; it++) {
        apply(n, p, q);
        double alpha = rr / inner(n, p, q);
#pragma omp parallel for
        for (int i = 0; i < n; i++) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
        }
        double rr_next = inner(n, r, r);
        double beta = rr_next / rr;
        rr = rr_next;
#pragma omp parallel for
        for (int i = 0; i < n; i++)
            p[i] = r[i] + beta * p[i];
    }
}
