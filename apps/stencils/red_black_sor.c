/* Over-relaxed Gauss-Seidel for Poisson's equation, on alternating colours of a chessboard. */
void red_black_sor(int n, int sweeps, double phi[n][n], const double source[n][n])
{
    const double omega = 1.5;
#pragma omp parallel
    for (int s = 0; s < sweeps; s++) {
        for (int colour = 0; colour < 2; colour++) {
#pragma omp for
            for (int i = 1; i < n - 1; i++) {
                for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2) {
                    double around = phi[i - 1][j] + phi[i + 1][j] + phi[i][j - 1] + phi[i][j + 1];
                    phi[i][j] += omega * (0.25 * (around - source[i][j]) - phi[i][j]);
                }
            }
        }
    }
}
