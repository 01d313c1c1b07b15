/* A 27-point stencil with a weight for each neighbour. */
void box_stencil(int n, const double weight[restrict 3][3][3], const double in[restrict n][n][n],
                 double out[restrict n][n][n])
{
#pragma omp parallel for
    for (int z = 1; z < n - 1; z++)
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++) {
                double sum = 0;
                for (int c = 0; c < 3; c++)
                    for (int b = 0; b < 3; b++)
                        for (int a = 0; a < 3; a++)
                            sum += weight[c][b][a] * in[z + c - 1][y + b - 1][x + a - 1];
                out[z][y][x] = sum;
            }
}
