/* Implicit diffusion down each column of an atmosphere, by the Thomas algorithm. No directives:
 * the columns are independent, and the levels are not. */
#define AT(k, i) ((k) * ncol + (i))

void vertical_diffusion(int ncol, int nlev, const double *kappa, double *work, double *temp)
{
    int i, k;
    double a, pivot;

    for (i = 0; i < ncol; i++) {
        pivot = 1.0 / (1.0 + 2.0 * kappa[AT(0, i)]);
        work[AT(0, i)] = -kappa[AT(0, i)] * pivot;
        temp[AT(0, i)] *= pivot;
        for (k = 1; k < nlev; k++) {
            a = -kappa[AT(k, i)];
            pivot = 1.0 / (1.0 - 2.0 * a - a * work[AT(k - 1, i)]);
            work[AT(k, i)] = a * pivot;
            temp[AT(k, i)] = (temp[AT(k, i)] - a * temp[AT(k - 1, i)]) * pivot;
        }
        for (k = nlev - 2; k >= 0; k--)
            temp[AT(k, i)] -= work[AT(k, i)] * temp[AT(k + 1, i)];
    }
}
