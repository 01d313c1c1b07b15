/* The diffusion coefficient of speckle-reducing anisotropic smoothing. */
void speckle_diffusion(int n, const float image[n][n], float coefficient[n][n])
{
#pragma omp parallel for
    for (int i = 1; i < n - 1; i++) {
        for (int j = 1; j < n - 1; j++) {
            float centre = image[i][j] + 1;
            float north = image[i - 1][j] - image[i][j], south = image[i + 1][j] - image[i][j];
            float west = image[i][j - 1] - image[i][j], east = image[i][j + 1] - image[i][j];
            float gradient =
                (north * north + south * south + west * west + east * east) / (centre * centre);
            float laplacian = (north + south + west + east) / centre;
            float scale = 1 + 0.25 * laplacian;
            float variation = (0.5 * gradient - laplacian * laplacian / 16) / (scale * scale);
            coefficient[i][j] = 1.0 / (1.0 + variation);
        }
    }
}
