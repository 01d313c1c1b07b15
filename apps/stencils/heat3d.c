/* One explicit step of the heat equation on a cube. */
void heat3d(int n, const float u[restrict n * n * n], float v[restrict n * n * n])
{
#pragma omp parallel for collapse(3)
    for (int z = 1; z < n - 1; z++) {
        for (int y = 1; y < n - 1; y++) {
            for (int x = 1; x < n - 1; x++) {
                int c = (z * n + y) * n + x;
                v[c] = 0.4f * u[c] + 0.1f * (u[c - 1] + u[c + 1] + u[c - n] + u[c + n] +
                                             u[c - n * n] + u[c + n * n]);
            }
        }
    }
}
