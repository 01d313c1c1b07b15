/* Evaluates one polynomial at many points. */
void horner(int n, int degree, const double coeff[restrict degree], const double x[restrict n],
            double y[restrict n])
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        double value = 0;
        for (int k = 0; k < degree; k++)
            value = value * x[i] + coeff[k];
        y[i] = value;
    }
}
