/* One step of the acoustic wave equation, eighth order in space: a 25-point stencil. */
#define RADIUS 4

void acoustic_wave(int n, const float u[n][n][n], const float velocity[n][n][n],
                   float previous[n][n][n])
{
    const float c[RADIUS + 1] = {-205.f / 72, 8.f / 5, -1.f / 5, 8.f / 315, -1.f / 560};

#pragma omp parallel for collapse(3)
    for (int z = RADIUS; z < n - RADIUS; z++)
        for (int y = RADIUS; y < n - RADIUS; y++)
            for (int x = RADIUS; x < n - RADIUS; x++) {
                float laplacian = 3 * c[0] * u[z][y][x];
                for (int r = 1; r <= RADIUS; r++)
                    laplacian += c[r] * (u[z][y][x - r] + u[z][y][x + r] + u[z][y - r][x] +
                                         u[z][y + r][x] + u[z - r][y][x] + u[z + r][y][x]);
                previous[z][y][x] =
                    2 * u[z][y][x] - previous[z][y][x] + 0.1f * velocity[z][y][x] * laplacian;
            }
}
