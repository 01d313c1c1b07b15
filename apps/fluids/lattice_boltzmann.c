/* One stream-and-collide step of a D2Q9 lattice Boltzmann solver on a periodic grid. */
enum {
    Q = 9
};

static const int cx[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int cy[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const double weight[Q] = {4. / 9,  1. / 9,  1. / 9,  1. / 9, 1. / 9,
                                 1. / 36, 1. / 36, 1. / 36, 1. / 36};

void lattice_boltzmann(int nx, int ny, const double src[Q][ny][nx], double dst[Q][ny][nx])
{
    const double omega = 1.2;
#pragma omp parallel for collapse(2)
    for (int y = 0; y < ny; y++)
        for (int x = 0; x < nx; x++) {
            double f[Q], rho = 0, ux = 0, uy = 0;
            for (int q = 0; q < Q; q++) {
                f[q] = src[q][(y - cy[q] + ny) % ny][(x - cx[q] + nx) % nx];
                rho += f[q];
                ux += cx[q] * f[q];
                uy += cy[q] * f[q];
            }
            ux /= rho;
            uy /= rho;
            for (int q = 0; q < Q; q++) {
                double cu = 3 * (cx[q] * ux + cy[q] * uy);
                double feq = weight[q] * rho * (1 + cu + 0.5 * cu * cu - 1.5 * (ux * ux + uy * uy));
                dst[q][y][x] = f[q] + omega * (feq - f[q]);
            }
        }
}
