/* Particle-in-cell deposition: each particle adds its charge to the two nearest grid points. */
// roofcast: cell = uniform(0, cells)
void deposit_charge(long n, int cells, const int cell[n], const double offset[n],
                    double rho[cells + 1])
{
    long p;
#pragma omp parallel for
    for (p = 0; p < n; p++) {
        int c = cell[p];
        double w = offset[p];
#pragma omp atomic
        rho[c] += 1.0 - w;
#pragma omp atomic
        rho[c + 1] += w;
    }
}
